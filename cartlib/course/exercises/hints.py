"""The words of the checks, from `words/`. `engine.py` says how to write those files."""

import re
import tomllib
from pathlib import Path
from typing import Any

from cartlib.support.language import SPOKEN, say

Guide = dict[str, Any]
FILES = sorted(Path(__file__).with_name("words").glob("*.toml"))
TABLES = [tomllib.loads(file.read_text("utf-8")) for file in FILES]
HINTS = {name: hint for table in TABLES for name, hint in table.pop("hints", {}).items()}
GUIDES: dict[str, Guide] = {name: guide for table in TABLES for name, guide in table.items()}
COMMON = GUIDES.pop("common")


def __getattr__(name: str) -> str:
    """`hints.STRICT` is the English of the hint of that name."""
    if name not in HINTS:
        raise AttributeError(f"No file in words/ has a hint called {name}.")
    return HINTS[name]["en"]


def spoken(words: dict[str, Any]) -> str:
    """The text in the present language. A named hint stays in English until it is shown."""
    if "hint" in words:
        return HINTS[words["hint"]]["en"]
    return words.get(SPOKEN.get(), words["en"])


def translated(hint: str) -> str:
    """A named hint in the present language. Any other is in that language already."""
    return next((spoken(words) for words in HINTS.values() if words["en"] == hint), hint)


def way_to_start(guide: Guide) -> str:
    step = say("First step: {step}", step=spoken(guide["first_step"]))
    place = {"lesson": guide["section"]["lesson"], "section": spoken(guide["section"])}
    return step + "\n" + say('Reread "{section}" in lesson {lesson}.', **place)


def first_sign(signs: list[dict], gave: str, code: str, vague: bool = False) -> str:
    """The hint of the first sign whose patterns are found, with their groups filled in."""
    for sign in signs:
        in_outcome = re.search(sign.get("gave", ""), gave)
        in_code = re.search(sign.get("code", ""), code, re.DOTALL)
        if in_outcome and in_code and sign.get("vague", False) == vague:
            return spoken(sign).format(*in_outcome.groups(), *in_code.groups())
    return ""
