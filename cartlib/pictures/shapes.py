"""The shapes that pictures are made of. Lengths are in points, and y grows downwards."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from cartlib.pictures.palette import INK

Point = tuple[float, float]
Size = tuple[float, float]
SMALL = 11  # The size of the small print.
SMALLEST_TEXT = 9
AnyShape = TypeVar("AnyShape")


def changed(shape: AnyShape, **changes: object) -> AnyShape:
    """Like `dataclasses.replace`, but quicker: one step of a slider makes thousands."""
    copy = object.__new__(type(shape))
    vars(copy).update(vars(shape), **changes)
    return copy


@dataclass(frozen=True, kw_only=True)
class Look:
    """How a shape is painted. Shapes with the same `link` light up together on hover."""

    fill: str | None = None
    stroke: str | None = None
    stroke_width: float = 1.0
    dashed: bool = False
    opacity: float = 1.0
    link: str | None = None


@dataclass(frozen=True)
class Box(Look):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0.0


@dataclass(frozen=True)
class Line(Look):
    """Straight strokes through the points; with a fill, a polygon."""

    points: tuple[Point, ...]


@dataclass(frozen=True)
class Dots(Look):
    """The same marker, one of `palette.MARKERS`, at each point."""

    points: tuple[Point, ...]
    marker: str = "o"
    size: float = 6.0


@dataclass(frozen=True)
class Text:
    """One line of literal text, centred vertically on y. Upright text reads bottom to top."""

    x: float
    y: float
    text: str
    size: float = 12.0
    colour: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False
    upright: bool = False
    link = None  # Text never lights up.


Shape = Box | Line | Dots | Text


def moved(shape: Shape, dx: float, dy: float) -> Shape:
    if isinstance(shape, Line | Dots):
        return changed(shape, points=tuple((x + dx, y + dy) for x, y in shape.points))
    return changed(shape, x=shape.x + dx, y=shape.y + dy)


def magnified(shape: Shape, zoom: float) -> Shape:
    lengths = {"x", "y", "width", "height", "radius", "size", "stroke_width"}
    changes = {name: value * zoom for name, value in vars(shape).items() if name in lengths}
    if isinstance(shape, Line | Dots):
        changes["points"] = tuple((x * zoom, y * zoom) for x, y in shape.points)
    return changed(shape, **changes)
