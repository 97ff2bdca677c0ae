"""Paint a picture as SVG: quick enough to do on every step of a slider."""

from functools import cache
from html import escape
from zlib import crc32

import numpy as np

from cartlib.pictures.fonts import CJK_FAMILIES, FAMILY, one_line
from cartlib.pictures.paint_matplotlib import BASELINE, DASHES, PIXELS_PER_POINT, marker_path
from cartlib.pictures.palette import INK, PAPER
from cartlib.pictures.picture import Picture
from cartlib.pictures.shapes import Box, Dots, Line, Look, Shape, Text

# Verdana, which Windows and macOS have, is as wide as the font that text is measured in.
FONTS = ", ".join(f"'{name}'" for name in (FAMILY, "Verdana", *CJK_FAMILIES)) + ", sans-serif"


def to_svg(picture: Picture, styled: bool = True) -> str:
    """An <svg> element for a file or for HTML. If not `styled`, the page must hold `style`."""
    links = link_numbers(picture)
    body = "".join(element(shape, links.get(shape.link)) for shape in picture.shapes)
    # Styles inside HTML reach the whole page, so each picture's rules name that picture.
    scope = f"cartlib-{crc32(body.encode()):08x}"
    rules = style(f".{scope}", len(links)) if styled else ""
    width, height = picture.width, picture.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{scope}" role="img" '
        f'width="{width * PIXELS_PER_POINT:.0f}" height="{height * PIXELS_PER_POINT:.0f}" '
        f'viewBox="0 0 {width:g} {height:g}" font-family="{FONTS}" stroke-linejoin="round" '
        f'text-rendering="geometricPrecision">{title_and_desc(picture.alt)}{rules}'
        f'<rect width="{width:g}" height="{height:g}" fill="{PAPER}"/>{body}</svg>'
    )


def title_and_desc(alt: str) -> str:
    title, desc = (escape(one_line(text)) for text in (alt.partition("\n")[0], alt))
    return f"<title>{title}</title><desc>{desc}</desc>"


def link_numbers(picture: Picture) -> dict[str | None, int]:
    links = dict.fromkeys(shape.link for shape in picture.shapes if shape.link)
    return {link: number for number, link in enumerate(links)}


def style(svg: str, n_links: int) -> str:
    """The rules that light linked shapes together, in the pictures that `svg` selects."""
    # Only linked shapes catch the pointer, so a rectangle lights up under its dots.
    rules = f"{svg} text{{white-space:pre}}"
    if n_links:
        lit = (f"{svg}:has(.link-{n}:hover) .link-{n}" for n in range(n_links))
        rules += (
            f"{svg} *{{pointer-events:none}}"
            f"{svg} [data-link]{{pointer-events:visiblePainted;cursor:default}}"
            f"{','.join(lit)}{{stroke:{INK};stroke-width:3px}}"  # Red is for what is marked.
        )
    return f"<style>{rules}</style>"


def element(shape: Shape, link_number: int | None) -> str:
    link = f' class="link-{link_number}" data-link="{escape(shape.link)}"' if shape.link else ""
    match shape:
        case Text():
            return text_element(shape)
        case Box():
            return (
                f'<rect x="{shape.x:.2f}" y="{shape.y:.2f}" width="{shape.width:.2f}" '
                f'height="{shape.height:.2f}" rx="{shape.radius:g}"{look(shape)}{link}/>'
            )
        case Line():
            tag = "polygon" if shape.fill else "polyline"
            points = " ".join(f"{x:.2f},{y:.2f}" for x, y in shape.points)
            return f'<{tag} points="{points}"{look(shape)}{link}/>'
        case Dots():
            outline = marker_outline(shape.marker, shape.size)
            dots = "".join(f'<path d="M{x:.1f} {y:.1f}{outline}"/>' for x, y in shape.points)
            return f"<g{look(shape)}{link}>{dots}</g>"


def text_element(text: Text) -> str:
    weight = ' font-weight="bold"' if text.bold else ""
    turn = f' transform="rotate(-90 {text.x:.2f} {text.y:.2f})"' if text.upright else ""
    return (
        f'<text x="{text.x:.2f}" y="{text.y + BASELINE * text.size:.2f}" '
        f'font-size="{text.size:.4g}" fill="{escape(text.colour)}" text-anchor="{text.anchor}"'
        f"{weight}{turn}>{escape(one_line(text.text))}</text>"
    )


def look(shape: Look) -> str:
    attributes = f' fill="{escape(shape.fill or "none")}"'
    if shape.stroke:
        attributes += (
            f' stroke="{escape(shape.stroke)}" stroke-width="{shape.stroke_width:.3g}"'
        )
    if shape.dashed:
        attributes += f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"'
    if shape.opacity < 1:
        attributes += f' fill-opacity="{shape.opacity:g}" stroke-opacity="{shape.opacity:g}"'
    return attributes


@cache
def marker_outline(marker: str, size: float) -> str:
    """Path commands that draw a marker around the current point."""
    if marker == "o":
        r = size / 2
        return f"m{-r:g} 0a{r:g} {r:g} 0 1 0 {size:g} 0a{r:g} {r:g} 0 1 0 {-size:g} 0z"
    corners = np.asarray(marker_path(marker).to_polygons()[0])[:-1] * [size, -size]
    steps = [corners[0], *(corners[1:] - corners[:-1])]
    return "m" + " ".join(f"{dx:.2f} {dy:.2f}" for dx, dy in steps) + "z"
