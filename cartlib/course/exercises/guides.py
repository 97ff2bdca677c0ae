"""The words of the checks, which are data: the TOML files in `words/`, in every language.

`engine.py` says how to write one. `common.toml` serves every exercise.
"""

import re
import tomllib
from pathlib import Path
from typing import Any

from cartlib.support.language import SPOKEN, phrases, say

Guide = dict[str, Any]
FILES = sorted(Path(__file__).with_name("words").glob("*.toml"))
TABLES = [tomllib.loads(file.read_text("utf-8")) for file in FILES]
HINTS = {name: hint for table in TABLES for name, hint in table.pop("hints", {}).items()}
GUIDES: dict[str, Guide] = {name: guide for table in TABLES for name, guide in table.items()}
COMMON = GUIDES.pop("common")


def spoken(words: dict[str, Any]) -> str:
    """The text in the present language. A named hint stays in English until it is shown."""
    if "hint" in words:
        return HINTS[words["hint"]]["en"]
    return words.get(SPOKEN.get(), words["en"])


def translated(hint: str) -> str:
    """Not `say`, because a hint may quote a learner's code, with its braces."""
    named = (spoken(words) for words in HINTS.values() if words["en"] == hint)
    return next(named, phrases(SPOKEN.get()).get(hint, hint))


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
