name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: uv run pytest

  browser:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian, whose packages .ci/run installs.
    timeout-minutes: 90
    env:
      CARTLIB_PYODIDE: /tmp/pyodide
      PYODIDE: 0.27.7
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update -qq
      - run: >-
          apt-get install -y -qq --no-install-recommends
          graphviz chromium pandoc fonts-noto-cjk fonts-dejavu-core
      - name: Fetch Pyodide from its makers
        run: >-
          curl --fail --location
          "https://github.com/pyodide/pyodide/releases/download/$PYODIDE/pyodide-$PYODIDE.tar.bz2"
          | tar --extract --bzip2 --directory /tmp
      - run: pip install uv
      - run: uv run pytest -m "browser and not colab" --dist load
