"""Choosing the language of the whole course."""

import sys

from cartlib.pictures.fonts import warn_of_missing_glyphs
from cartlib.support.checks import check_choice
from cartlib.support.language import LANGUAGES, SPOKEN, say


def set_language(language: str) -> None:
    """From now on, word pictures, widgets, tables and hints in "en" or "zh".

    A call's own `language=` still wins. If no font can draw the language, a warning says
    what to install.

    >>> from cartlib import grow_tree, to_rules
    >>> set_language("zh")
    >>> print(to_rules(grow_tree([[1]], ["猫"])))
    一律预测：猫（1 个样本：“猫”1 个）
    >>> set_language("en")
    """
    check_choice("language", language, LANGUAGES)
    SPOKEN.default = language
    if sys.platform != "emscripten":  # There the browser draws, with its own fonts.
        warn_of_missing_glyphs(say("Gini"))
