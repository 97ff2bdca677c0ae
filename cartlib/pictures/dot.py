"""A tree in Graphviz's DOT language, with the words and colours of the other pictures."""

import math
import re
import shutil
import sys
from html import escape
from typing import Any, Unpack

import graphviz

from cartlib.pictures import cards, fonts, palette
from cartlib.pictures.folding import gathered_branches
from cartlib.pictures.options import Options, check_options
from cartlib.pictures.paint_matplotlib import png_output
from cartlib.pictures.paint_svg import title_and_desc
from cartlib.pictures.palette import ACCENT, FAINT, GREY, INK, MUTED, PAPER, tint
from cartlib.pictures.scene import BLANK, Scene
from cartlib.support.language import say, speaking
from cartlib.tree import Node
from cartlib.words.nodes import quantity

INSTALL = (
    "The Graphviz program, dot, cannot run in a browser. "
    if sys.platform == "emscripten"
    else "The Graphviz program, dot, is not installed. Install it with "
    "`conda install graphviz`, `sudo apt install graphviz`, `brew install graphviz` or "
    "`winget install graphviz`. "
) + "save_tree's default engine does not need it."
MOST_BRANCHES = 40
USUAL_NODES = 63  # About as many as can be read at once.
MOST_NODES = 511  # dot is slow over many more.
LARGEST_PNG = 10_000  # Pixels each way.
BAR_WIDTH = 80
GLYPHS = dict(zip(palette.MARKERS, "●▲■◆▼✚✖◀▶⬟", strict=True))


class Source(graphviz.Source):
    """DOT text that knows what it shows."""

    alt = ""

    def _repr_mimebundle_(self, **_: object) -> Any:
        if shutil.which("dot") is None:
            return {"text/plain": INSTALL}
        return png_output(render(self, "png", 192), self.alt)


def to_graphviz(model: Any, **options: Unpack[Options]) -> Source:
    """The tree for the graphviz package: `.source` is its DOT text, and `.render()` draws it.

    It takes the options of `plot_tree`, except `size` and `data`. Subtrees are folded past 63
    nodes, or past 511 if you give `max_depth`. Only drawing needs the Graphviz program.

    >>> from cartlib import grow_tree
    >>> "x0 ≤ 1.5?" in to_graphviz(grow_tree([[1], [2]], ["cat", "dog"])).source
    True
    """
    check_options(options)
    settings: dict[str, Any] = {**options}
    for name in ("data", "size"):
        if settings.pop(name, None) is not None:
            raise ValueError(f"Graphviz pictures take no {name}. Use the default engine.")
    with speaking(settings.pop("language", None)):
        return source_of(Scene(model, **settings))


def source_of(scene: Scene) -> Source:
    most_nodes = USUAL_NODES if scene.max_depth == math.inf else MOST_NODES
    lines, opened, queue = [], {}, [(scene.top, 0)]
    for number, (node, depth) in enumerate(queue):  # Breadth first: the queue grows.
        if node.rule and node.children and depth < scene.max_depth and len(queue) < most_nodes:
            opened[node] = gathered_branches(scene, node, MOST_BRANCHES)
        lines.append(f"{number} [{node_attributes(scene, node, node in opened)}]")
        for child, answer in opened.get(node, ()):
            lines.append(f"{number} -> {len(queue)} [{edge_attributes(scene, child, answer)}]")
            queue.append((child, depth + 1))
    font = f'fontname="{fonts.FAMILY}", fontsize=11, fontcolor="{INK}"'
    key = "" if "legend" in scene.hide else f", label=<{legend_label(scene)}>"
    defaults = [
        f'graph [{font}, bgcolor="{PAPER}", ordering=out, pad=0.15, ranksep=0.3{key}]',
        f'node [{font}, shape=box, margin="0.08,0.04"]',
        f"edge [{font}, arrowhead=none]",
    ]
    body = "".join(f"  {line}\n" for line in defaults + lines)
    source = Source(f"digraph tree {{\n{body}}}\n")
    source.alt = scene.description(opened)
    return source


def literal(text: str, width: float = 220) -> str:
    """Text for an HTML-like label. dot reads a backslash even there, as in \\N for a name."""
    lines = fonts.wrapped(text, width, 11, most=4)
    return "<br/>".join(escape(line).replace("\\", "\\\\") or " " for line in lines)


def stacked(lines: list[str], spacing: int = 3) -> str:
    tall = ' height="24" valign="bottom"'  # Handwriting is taller than print.
    rows = "".join(f"<tr><td{tall * (BLANK in line)}>{line}</td></tr>" for line in lines)
    return f'<table border="0" cellspacing="{spacing}" cellpadding="0">{rows}</table>'


def bar_table(scene: Scene, node: Node, is_grey: bool) -> str:
    """Its width is fixed, since dot would share out any more equally among the classes."""
    parts = [
        (max(round(wide), 1), fill) for wide, fill in cards.bar_parts(scene, node, BAR_WIDTH)
    ]
    cells = "".join(
        f'<td bgcolor="{GREY if is_grey else fill}" width="{wide}" height="6"></td>'
        for wide, fill in parts
    )
    return (
        f'<table border="0" cellspacing="0" cellpadding="0" fixedsize="true" '
        f'width="{sum(wide for wide, _ in parts)}" height="6"><tr>{cells}</tr></table>'
    )


def with_glyph(scene: Scene, position: int | None, text: str, is_grey: bool = False) -> str:
    if position is None:
        return literal(text)
    colour = GREY if is_grey else scene.colours[position]
    glyph = GLYPHS[palette.class_marker(position)]
    return f'<font color="{colour}">{glyph}</font> {literal(text)}'


def node_attributes(scene: Scene, node: Node, is_open: bool) -> str:
    tree, is_grey = scene.tree, node in scene.removed
    style, fill, stroke = "rounded,filled", PAPER, MUTED
    is_stub = not is_open and not node.is_leaf
    if is_stub:
        title, notes = scene.folded(node), cards.stub_facts(scene, node, 2)
        style += ",dashed"
    else:
        title = scene.question(node) if is_open else scene.prediction(node)
        notes = cards.facts(scene, node, 2, node.is_leaf)
    if node.is_leaf:
        fill, stroke = FAINT if is_grey else scene.colour(node), scene.border(node)
    rows = [f'<font point-size="13"><b>{literal(title)}</b></font>']
    if tree.classes is not None and cards.has_bar(scene, node):
        rows.append(bar_table(scene, node, is_grey))
    if mix := cards.class_counts(scene, node):
        rows.append("  ".join(with_glyph(scene, k, count, is_grey) for k, count in mix))
    rows += map(literal, cards.note_lines(notes, 200))
    if node in scene.strengths:
        rows.append(scene.strength(node))
    is_lit = scene.is_lit(node)
    return (
        f'label=<{stacked(rows)}>, style="{style}", '
        f'fillcolor="{fill}", color="{ACCENT if is_lit else GREY if is_grey else stroke}", '
        f'penwidth={2.4 if is_lit else 1.1}, fontcolor="{tint(MUTED, 0.8) if is_grey else INK}"'
    )


def edge_attributes(scene: Scene, child: Node, answer: str) -> str:
    is_lit, is_grey = child in scene.path, child in scene.removed
    label = stacked(
        [literal(text, 150) for text in (answer, scene.path.get(child)) if text] or [""], 4
    )
    return (
        f'label=<{label}>, color="{cards.edge_colour(scene, child)}", '
        f"penwidth={1.1 + 7 * scene.share(child):.1f}, "
        f'fontcolor="{ACCENT if is_lit else tint(MUTED, 0.8) if is_grey else INK}"'
    )


def legend_label(scene: Scene) -> str:
    tree = scene.tree
    if tree.classes is None:
        scale = say("{target}: darker is larger", target=literal(quantity(tree), 400))
        return f"<br/>{scale}"
    keys = [with_glyph(scene, k, str(label)) for k, label in enumerate(tree.classes[:30])]
    if len(keys) < len(tree.classes):
        keys.append(say("and {n} more", n=f"{len(tree.classes) - len(keys):,}"))
    lines = ("   ".join(keys[start : start + 6]) for start in range(0, len(keys), 6))
    name = literal(tree.target or say("class"))
    return "<br/>" + say("{name}: {value}", name=name, value="  " + "<br/>".join(lines))


def render(source: Source, kind: str, dpi: float) -> bytes:
    """The bytes of a PNG, SVG or PDF, drawn by the Graphviz program."""
    if shutil.which("dot") is None:
        raise RuntimeError(INSTALL)
    fonts.warn_of_missing_glyphs(source.source)  # dot would draw boxes and say nothing.
    text = source.source
    if kind == "png":
        text = text.replace("graph [", f"graph [dpi={dpi}, size={LARGEST_PNG / dpi:f}, ", 1)
    drawn = bytes(graphviz.Source(text).pipe(format=kind))
    if kind == "svg":
        # dot titles each part with its name in the DOT text, which means nothing to a reader.
        drawn = re.sub(rb"<title>.*?</title>", b"", drawn)
        heading = b' role="img">' + title_and_desc(source.alt).encode()
        drawn = re.sub(rb"(<svg[^>]*)>", lambda tag: tag[1] + heading, drawn, count=1)
    return drawn
