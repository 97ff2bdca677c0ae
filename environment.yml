# conda env create -f environment.yml
# conda activate cartlib
# cartlib
name: cartlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13  # Binder ignores a range, and would choose a Python that is too old.
  - beautifulsoup4>=4.12
  - chardet>=5.2
  - graphviz  # The dot program; python-graphviz is the package that calls it.
  - python-graphviz>=0.20.1
  - ipykernel>=6.17
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_client>=7.4.9
  - jupyter_core>=5.7
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert-core>=7.16.6
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1.2
  - pandas>=2.2.2
  - pandoc  # For worksheets in Word and LaTeX.
  - pillow>=10.3
  - platformdirs>=4
  - pygments>=2.18
  - python-pptx>=1.0
  - pyzmq>=26
  - scikit-learn>=1.6
  - scipy>=1.13
  - traitlets>=5.7
  - xlrd>=2.0.1
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pip
  - pip:
      - --editable .
