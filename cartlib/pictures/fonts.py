"""How wide text is, and whether a font can draw it."""

import re
import warnings
from functools import cache, lru_cache
from itertools import accumulate, takewhile
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from cartlib.support.language import say

# It comes with matplotlib, so a layout is the same on every machine.
FAMILY = "DejaVu Sans"
CJK_FAMILIES = (
    *("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei"),
    *("Hiragino Sans GB", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "SimHei"),
)
FALLBACKS = (
    *CJK_FAMILIES, "Noto Sans SC", "WenQuanYi Zen Hei", "Yu Gothic", "Malgun Gothic",
    "Arial Unicode MS", "Nirmala UI", "Leelawadee UI", "Noto Sans Devanagari", "Noto Sans Thai",
)  # fmt: skip
FIRST_CJK = "\u2e80"  # Scripts from here on may break between any two characters.
# Up to the last such break. No line ends on an opening mark, or starts with a closing one.
CJK_LINE = re.compile(rf"(.*[{FIRST_CJK}-\uffff])(?<![（《「])[^，。、；：？！）》」”]")
LONGEST_WORD, LONGEST_CJK_WORD = 24, 12
MOST_WASTED = 3  # To break at a space, Chinese may leave this many characters' room unused.
NO_GLYPH = "□"
CONTROL_CHARACTERS = dict.fromkeys(
    [*range(32), *range(127, 160), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " "
)


def one_line(text: str) -> str:
    """The text with a space for each line break or other control character."""
    return text.translate(CONTROL_CHARACTERS)


@cache
def main_font(bold: bool) -> FT2Font:
    file = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    font = FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", file)))
    font.set_size(100, 72)
    return font


@cache
def character_width(character: str, bold: bool) -> float:
    font = main_font(bold)
    if not font.get_char_index(ord(character)):
        return 1.0  # Chinese, Japanese and Korean characters are square.
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


@lru_cache(maxsize=20_000)
def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width of one line of text, in points."""
    return size * sum(character_width(character, bold) for character in one_line(text))


def fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many of its characters fit in this width; at least one."""
    ends = accumulate(size * character_width(character, bold) for character in text)
    return max(1, sum(1 for _ in takewhile(lambda end: end <= width, ends)))


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """The text, with "…" for its middle if it is too wide: names often differ at the end."""
    if text_width(text, size, bold) <= width:
        return text
    words, kept = re.findall(r"[ _/-]*[^ _/-]+", text), ""
    for n in range(1, len(words)):  # Whole words, from each end in turn.
        longer = "".join([*words[: (n + 1) // 2], "…", *words[len(words) - n // 2 :]])
        if text_width(longer, size, bold) > width:
            break
        kept = longer
    if kept:
        return kept
    half = (width - text_width("…", size, bold)) / 2
    head, tail = (fitting(end, half, size, bold) for end in (text, text[::-1]))
    return f"{text[:head].rstrip()}…{text[-tail:].lstrip()}"


def wrapped(
    text: str, width: float, size: float, bold: bool = False, most: int = 3
) -> list[str]:
    """The text in at most `most` lines, broken between words where it can be.

    A word may stick out past `width`, which reads better than a broken one.
    """
    lines: list[str] = []
    rest = one_line(text).strip()
    while len(lines) < most - 1 and text_width(rest, size, bold) > width:
        end = fitting(rest, width, size, bold)
        breaks = [rest.rfind(" ", 0, end + 1), *(rest.rfind(c, 0, end) + 1 for c in "_-/")]
        name, word = rest.split(" ")[0], re.split(r" |(?<=[_/-])", rest)[0]
        is_clause = max(name) >= FIRST_CJK and len(name) > LONGEST_CJK_WORD
        cjk = CJK_LINE.match(rest[: end + 1])
        if not lines and not is_clause and width < text_width(name, size, bold) <= 1.25 * width:
            end = len(name)
        elif cjk and (max(breaks) <= 0 or len(cjk[1]) > max(breaks) + MOST_WASTED):
            end = len(cjk[1])
        elif max(breaks) > 0:
            end = max(breaks)
        elif len(word) <= LONGEST_WORD and max(word) < FIRST_CJK:
            end = len(word)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*lines, shortened(rest, width, size, bold)] if rest or not lines else lines


@cache
def nearest_weight(family: str, bold: bool) -> str | int:
    """The weight to ask for: matplotlib complains about one that a family lacks."""
    entries = (entry for entry in font_manager.fontManager.ttflist if entry.name == family)
    weights = {int(font_manager.weight_dict.get(str(e.weight), e.weight)) for e in entries}
    nearest = min(sorted(weights), key=lambda weight: abs(weight - (700 if bold else 400)))
    # By name, since matplotlib 3.10 cannot write SVG text whose weight is a number.
    return next((name for name, x in font_manager.weight_dict.items() if x == nearest), nearest)


@cache
def family_for(character: str) -> str | None:
    """The first of our fonts that is installed and can draw this character."""
    installed = font_manager.get_font_names()
    for name in (name for name in (FAMILY, *FALLBACKS) if name in installed):
        wanted = font_manager.FontProperties(family=[name], weight=nearest_weight(name, False))
        if font_manager.get_font(font_manager.findfont(wanted)).get_char_index(ord(character)):
            return name
    return None


def drawable(text: str) -> str:
    """The text on one line, with a box for each character that no font has."""
    return "".join(c if family_for(c) else NO_GLYPH for c in one_line(text))


def warn_of_missing_glyphs(text: str) -> None:
    """One warning for a whole picture, however many of its characters cannot be drawn."""
    if missing := sorted(c for c in set(one_line(text)) if not family_for(c)):
        advice = say(
            "No installed font can draw {characters}, so boxes are shown. For Chinese, "
            "Japanese or Korean, install Noto Sans CJK (on Debian or Colab: sudo apt install "
            "fonts-noto-cjk), delete fontlist-*.json in {folder}, then restart Python.",
            characters="".join(missing[:12]),
            folder=matplotlib.get_cachedir(),
        )
        warnings.warn(advice, stacklevel=3)
