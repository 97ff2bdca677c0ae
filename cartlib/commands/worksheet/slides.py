"""Slides as plain data, and that data written as a PowerPoint file. Lengths are in points."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain, pairwise
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

from matplotlib import get_data_path
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from cartlib.pictures.fonts import text_width, wrapped
from cartlib.pictures.paint_matplotlib import png_bytes
from cartlib.pictures.palette import FAINT, INK, class_colour, tint
from cartlib.support.language import SPOKEN, say
from cartlib.working.page import Block, Figure, Formula, Grid, width

SIZES = range(24, 13, -1)  # Text is as large as fits, down to 14 points.
LEFT, TOP, WIDTH, HEIGHT, GAP = 40, 92, 880, 430, 24
NARROWEST_TEXT, SMALLEST_FIGURE, LEADING = 240.0, (310.0, 220.0), 1.2
WINNER, MISTAKE = "#d9f0e3", "#fbe0dd"
# Slides are in Arial, since every office suite has it or its twin. Its widths are Helvetica's.
METRICS = Path(get_data_path(), "fonts/pdfcorefonts/Helvetica-Bold.afm").read_text("utf-8")
EMS = {chr(int(c)): int(n) / 1000 for c, n in re.findall(r"C (\d+) ; WX (\d+)", METRICS)[:95]}
EMS |= {"“": 1, "”": 1}  # Among Chinese they are square.


class Slide(NamedTuple):
    title: str
    main: Sequence[Block]  # From the top down...
    side: Sequence[Block] = ()  # ...and the same on their right.
    notes: str = ""


def span(text: str, size: int) -> float:
    """The width of one line, were it bold. Office puts a gap between Chinese and letters."""
    n_gaps = sum(width(a) != width(b) for a, b in pairwise(text))
    return size * (sum(EMS.get(c) or text_width(c, 1) for c in text) + n_gaps / 4)


def lines_of(text: str, room: float, size: int) -> list[str]:
    """Prose is never broken inside a sum. A formula is broken at =, or else between terms."""
    if not isinstance(text, Formula):
        measured = room * text_width(text, size) / span(text, size)
        paragraphs = glued(text).split("\n")
        return [line for each in paragraphs for line in wrapped(each, measured, size, most=99)]
    if span(text, size) <= room:
        return [text]
    lines = []
    for side in re.split(" (?== )", text, maxsplit=2):
        terms = (term.replace(" ", "\xa0") for term in re.split(r" (?=[+−] )(?![^(]*\))", side))
        n_letters = int(len(side) * room / span(side, size))
        lines += wrap(" ".join(terms), n_letters, break_long_words=False)
    return lines


def glued(text: str) -> str:
    return re.sub(" ([−+×÷≤]) ", "\xa0\\1\xa0", text)


def measure(grid: Grid, size: int) -> tuple[list[float], list[float]]:
    """Each column's width and each row's height. No cell wraps, and a short table is airier."""
    rows = [[cell.split("\n") for cell in row] for row in (grid.headings, *grid.rows)]
    texts = [[line for cell in column for line in cell] for column in zip(*rows, strict=True)]
    widths = [max(span(line, size) for line in column) + 1.1 * size for column in texts]
    heights = [LEADING * size * max(map(len, row)) for row in rows]
    air = min(max((0.8 * HEIGHT - sum(heights)) / len(rows), size / 5), size / 2)
    return widths, [height + air for height in heights]


def boxes(slide: Slide, size: int) -> list[tuple[Block, list[float]]]:
    """Each block with its left, top, width and height; or none, if they do not all fit."""
    grids = [sum(measure(each, size)[0]) for each in slide.main if isinstance(each, Grid)]
    main = max([*grids, 0.4 * WIDTH * (len(slide.main) > 1)]) if grids else 0.6 * WIDTH
    main, placed = main if slide.side else WIDTH, []
    for blocks, left, room in (
        (slide.main, 0.0, main),
        (slide.side, main + GAP, WIDTH - main - GAP),
    ):
        top = 0.0
        for block in blocks:
            needed, height = SMALLEST_FIGURE[0], max(HEIGHT - top, SMALLEST_FIGURE[1])
            if isinstance(block, Grid):
                needed, height = map(sum, measure(block, size))
            elif isinstance(block, str):
                lines = lines_of(block, max(room, NARROWEST_TEXT), size)
                needed = max(NARROWEST_TEXT, *(span(line, size) - size for line in lines))
                height = LEADING * size * len(lines)
            if needed > room or left + room > WIDTH + 1 or top + height > HEIGHT:
                return []
            placed.append((block, [LEFT + left, TOP + top, room, height]))
            top += height + 0.6 * size
    return placed


def text_size(slide: Slide) -> int:
    return next((size for size in SIZES if boxes(slide, size)), 0)


def write(frame: Any, text: str, size: int, bold: bool = False) -> None:
    frame.text, frame.word_wrap = text, True
    for paragraph in frame.paragraphs:
        paragraph.line_spacing, paragraph.font.size = Pt(LEADING * size), Pt(size)
        for run in paragraph.runs:
            run.font.size, run.font.bold = Pt(size), bold
            run.font.color.rgb = RGBColor.from_string(INK[1:])


def fill_table(table: Any, grid: Grid, size: int) -> None:
    widths, heights = measure(grid, size)
    picked = MISTAKE if grid.kind == "mistakes" else WINNER
    for column, length in zip(table.columns, widths, strict=True):
        column.width = Pt(length)
    for n, (row, texts) in enumerate(zip(table.rows, [grid.headings, *grid.rows], strict=True)):
        row.height, is_best = Pt(heights[n]), n - 1 in grid.bold
        fills = [FAINT if n == 0 else picked if is_best else "#f8f9fa"] * len(texts)
        if n and texts[-1] in grid.classes:
            fills[-1] = tint(class_colour(grid.classes.index(texts[-1])), 0.3)
        for cell, text, fill in zip(row.cells, texts, fills, strict=True):
            write(cell.text_frame, text, size, bold=n == 0 or is_best)
            cell.margin_left, cell.vertical_anchor = Pt(size / 3), MSO_ANCHOR.MIDDLE
            cell.margin_right = cell.margin_top = cell.margin_bottom = 0
            cell.fill.solid()
            cell.fill.fore_color.rgb = RGBColor.from_string(fill[1:])


def add_slide(file: Any, slide: Slide) -> None:
    if not (size := text_size(slide)):
        raise ValueError(say(
            "The slide “{title}” does not fit. Take fewer rows with --rows, or fewer columns "
            "with --ignore.", title=slide.title,
        ))  # fmt: skip
    page = file.slides.add_slide(file.slide_layouts.get_by_name("Title Only"))
    page.shapes.title.text, page.notes_slide.notes_text_frame.text = slide.title, slide.notes
    if span(slide.title, 28) > WIDTH:  # It takes two lines.
        write(page.shapes.title.text_frame, slide.title.replace(" = ", "\xa0=\xa0"), 22, True)
    for block, box in boxes(slide, size):
        place = [Pt(length) for length in box]
        if isinstance(block, Grid):
            shape = page.shapes.add_table(len(block.rows) + 1, len(block.headings), *place)
            fill_table(shape.table, block, size)
        elif isinstance(block, Figure):
            picture = block.picture(size=(box[2], box[3]), legend=False)
            shape = page.shapes.add_picture(BytesIO(png_bytes(picture)), *place)
            shape.element.xpath(".//p:cNvPr")[0].set("descr", picture.alt)
        elif isinstance(block, str):
            frame = page.shapes.add_textbox(*place).text_frame
            frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
            lines = lines_of(block, box[2], size) if isinstance(block, Formula) else [block]
            write(frame, glued("\n".join(lines)), size)


def widescreen() -> Any:
    """An empty file at 16:9, whose titles are bold and on the left."""
    file: Any = Presentation()
    file.slide_width, file.slide_height, master = Pt(960), Pt(540), file.slide_master
    for layout in *file.slide_layouts, master:  # They come made for 4:3.
        for shape in (each for each in layout.placeholders if each.element.xpath(".//a:xfrm")):
            shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme.blob = theme.blob.replace(b"Calibri", b"Arial")
    title = master.placeholders[0]
    title.left, title.top, title.width, title.height = map(Pt, (LEFT - 7, 16, WIDTH, 66))
    (style,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    style.set("algn", "l")
    style.xpath("*[@sz]")[0].attrib.update({"sz": "2800", "b": "1"})
    return file


def deck(title: str, contents: str, slides: Iterable[Slide]) -> bytes:
    file, language = widescreen(), SPOKEN.get().replace("zh", "zh-CN").replace("en", "en-GB")
    heading, subheading = file.slides.add_slide(file.slide_layouts[0]).placeholders
    write(heading.text_frame, title, 44, bold=True)
    write(subheading.text_frame, contents, 20)
    heading.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
    for slide in slides:
        add_slide(file, slide)
    for run in chain(*(page.element.xpath(".//a:r") for page in file.slides)):
        run.get_or_add_rPr().set("lang", language)  # Or Chinese may get a Japanese typeface.
    about = file.core_properties
    about.title, about.last_modified_by, about.comments = title, "", ""
    file.save(content := BytesIO())
    return content.getvalue()
