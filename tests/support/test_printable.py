"""A script's `print` works whatever its stdout can encode."""

import io
import sys

import pytest

from cartlib.support.wording import printable


@pytest.mark.parametrize(
    ("encoding", "expected"), [("cp1252", "`- é <= 2 -> a"), ("utf-8", "└─ é ≤ 2 → a")]
)
def test_symbols_change_only_where_they_cannot_be_written(monkeypatch, encoding, expected):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    print(printable("└─ é ≤ 2 → a"), end="", flush=True)
    assert sys.stdout.buffer.getvalue().decode(encoding) == expected
