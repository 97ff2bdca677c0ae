"""Axes made of shapes, for the panels of a slider."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.ticker import MaxNLocator

from cartlib.pictures.fonts import shortened, text_width
from cartlib.pictures.palette import ACCENT, COLOURS, FAINT, GREY, INK, MUTED, PAPER
from cartlib.pictures.picture import Picture, above, key_rows
from cartlib.pictures.shapes import Box, Dots, Line, Point, Shape, Size, Text, moved
from cartlib.support.language import listed, say
from cartlib.support.wording import counted, format_number

Range = tuple[float, float]
Ticks = Iterable[float] | Mapping[float, str]
TICK_TEXT, LABEL_TEXT, TITLE_TEXT = 10, 11, 12
MOST_NOTES = 16  # Alt text is read aloud, so it cannot list everything.
KEY_ROW = 14  # The height of one row of the legend.


def padded(values: Any, share: float = 0.05) -> Range:
    """A range that holds these values with a little room at each end. NaN is ignored."""
    values = np.asarray(values, dtype=float)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    room = high * share - low * share
    if room <= abs(low) * 1e-14:  # One value, or values too close for a tick to fit between.
        room = max(abs(low) * share, 0.5)
    return low - room, high + room


def legend_width(labels: Iterable[str]) -> float:
    """How wide a chart must be to list these in one row."""
    return sum(27 + text_width(label, TICK_TEXT) for label in labels)


def tick_labels(ticks: Ticks | None, span: Range, most: int) -> dict[float, str]:
    """The ticks inside the span with their labels; round numbers if none are given."""
    low, high = sorted(span)
    if ticks is None:
        ticks = MaxNLocator(max(most, 3), steps=[1, 2, 5, 10]).tick_values(low, high)
    if not isinstance(ticks, Mapping):
        # Adding 0.0 turns a rounded -0 into 0.
        places = 6 - math.floor(math.log10(high - low))
        ticks = {tick: f"{round(float(tick), places) + 0.0:.12g}" for tick in ticks}
    slack = (high - low) * 1e-9
    return {
        tick: str(label).replace("-", "−", 1) if str(label).startswith("-") else str(label)
        for tick, label in ticks.items()
        if low - slack <= tick <= high + slack
    }


class Chart:
    """A panel of a fixed size. Its methods take data values and draw in the order called.

    Anything given a `label` is listed in a legend under the title, for which `legend_rows`
    keeps room. Ticks are a list of numbers, or a mapping from number to label. The alt text
    lists the `notes`, to which each line, set of dots or bars, and piece of text adds one.
    """

    def __init__(
        self,
        size: Size,
        x: Range,
        y: Range,
        *,
        title: str = "",
        x_label: str = "",
        y_label: str = "",
        x_ticks: Ticks | None = None,
        y_ticks: Ticks | None = None,
        legend_rows: int = 0,
        grid: bool = False,
    ) -> None:
        if x[0] == x[1] or y[0] == y[1]:
            raise ValueError(f"A chart's ranges need two different ends; got {x} and {y}.")
        self.width, self.height = size
        self.x_range, self.y_range = x, y
        self.title, self.x_label, self.y_label = title, x_label, y_label
        self.legend_rows = legend_rows
        self.top = (20 if title else 4) + KEY_ROW * legend_rows + 4
        self.bottom = self.height - 19 - (15 if x_label else 0)
        labels = tick_labels(y_ticks, y, int(self.bottom - self.top) // 28)
        self.y_ticks = {at: shortened(s, self.width / 3, TICK_TEXT) for at, s in labels.items()}
        widest = max((text_width(s, TICK_TEXT) for s in self.y_ticks.values()), default=0)
        self.left = widest + 9 + (16 if y_label else 0)
        self.right = self.width - 8
        self.x_ticks = tick_labels(x_ticks, x, int(self.right - self.left) // 36)
        self.shapes: list[Shape] = []
        self.keys: list[tuple[str, Shape]] = []  # Each sample is drawn around (0, 0).
        self.notes: list[str] = []
        for tick in self.y_ticks if grid else ():
            self.add(Line(self.points(x, (tick, tick)), stroke=FAINT, stroke_width=0.8))

    def point(self, x: float, y: float) -> Point:
        """Where a data point lies on the panel, for shapes of your own (see `add`)."""
        (x0, x1), (y0, y1) = self.x_range, self.y_range
        across, up = (float(x) - x0) / (x1 - x0), (float(y) - y0) / (y1 - y0)
        return (
            self.left + across * (self.right - self.left),
            self.bottom - up * (self.bottom - self.top),
        )

    def points(self, xs: Iterable[float], ys: Iterable[float]) -> tuple[Point, ...]:
        return tuple(self.point(x, y) for x, y in zip(xs, ys, strict=True))

    def place(self, x: float, y: float) -> str:
        """A data point in words, by its ticks' labels if it has any."""
        axes = (self.x_ticks, float(x)), (self.y_ticks, float(y))
        return f"({', '.join(ticks.get(at) or format_number(at, 3) for ticks, at in axes)})"

    def note(self, label: str | None, words: str) -> None:
        self.notes.append(say("{name}: {value}", name=label, value=words) if label else words)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def key(self, label: str | None, sample: Shape) -> None:
        """List a sample, drawn around (0, 0), in the legend."""
        if label is not None:
            if not self.legend_rows:
                raise ValueError(f"No room for the label {label!r}: pass legend_rows=1.")
            self.keys.append((label, sample))

    def line(
        self, xs: Iterable[float], ys: Iterable[float], colour: str = COLOURS[0], *,
        width: float = 2, label: str | None = None, **look: Any,
    ) -> None:  # fmt: skip
        look |= {"stroke": colour, "stroke_width": width}
        xs, ys = list(xs), list(ys)
        self.add(Line(self.points(xs, ys), **look))
        if xs:
            turns = sorted({0, int(np.argmin(ys)), int(np.argmax(ys)), len(xs) - 1})
            places = listed(self.place(xs[n], ys[n]) for n in turns)
            self.note(label, say("a line through {places}", places=places))
        self.key(label, Line(((-7, 0), (7, 0)), **look))

    def dots(
        self, xs: Iterable[float], ys: Iterable[float], colour: str = COLOURS[0], *,
        marker: str = "o", size: float = 6, label: str | None = None, **look: Any,
    ) -> None:  # fmt: skip
        look = {"fill": colour, "stroke": PAPER, "stroke_width": 0.4, **look}
        xs, ys = list(xs), list(ys)
        self.add(Dots(self.points(xs, ys), marker, size, **look))
        if xs:
            one = say("a point at {place}", place=self.place(xs[0], ys[0]))
            self.note(label, one if len(xs) == 1 else counted(len(xs), "point"))
        self.key(label, Dots(((0, 0),), marker, 7, **look))

    def box(self, x: Range, y: Range, fill: str | None, **look: Any) -> None:
        """A rectangle between these values, cut off at the axes."""
        xs = np.clip(x, min(self.x_range), max(self.x_range))
        ys = np.clip(y, min(self.y_range), max(self.y_range))
        corners = self.points(xs, ys)
        (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
        self.add(Box(left, top, right - left, bottom - top, fill=fill, **look))

    def bars(
        self, xs: Iterable[float], heights: Iterable[float], colour: str = COLOURS[0], *,
        width: float = 0.8, label: str | None = None,
    ) -> None:  # fmt: skip
        """Upright bars from zero, `width` wide in data units."""
        tips = []
        for x, height in zip(xs, heights, strict=True):
            tips.append(self.place(x, height))
            self.box((x - width / 2, x + width / 2), (0, height), colour)
        each = say("bars to {places}", places=listed(tips))
        self.note(label, each if 0 < len(tips) <= MOST_NOTES else counted(len(tips), "bar"))
        self.key(label, Box(-5, -5, 10, 10, fill=colour))

    def vline(self, x: float, colour: str = ACCENT, *, width: float = 1.5, **look: Any) -> None:
        self.line((x, x), self.y_range, colour, width=width, **look)

    def hline(self, y: float, colour: str = ACCENT, *, width: float = 1.5, **look: Any) -> None:
        self.line(self.x_range, (y, y), colour, width=width, **look)

    def text(
        self, x: float, y: float, text: str, colour: str = INK, *,
        dx: float = 0, dy: float = 0, size: float = LABEL_TEXT, bold: bool = False,
        anchor: Literal["start", "middle", "end"] = "middle",
    ) -> None:  # fmt: skip
        """Words at a data point, nudged by (dx, dy) points and kept on the panel."""
        across, down = self.point(x, y)
        width = text_width(text, size, bold)
        before = width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        across = min(max(across + dx, before + 1), self.width - (width - before) - 1)
        self.add(Text(across, down + dy, text, size, colour, anchor, bold))
        self.notes.append(text)

    def picture(self) -> Picture:
        shapes = (*self.shapes, *self.axes(), *self.headings(), *self.legend())
        return Picture(self.width, self.height, shapes, self.description())

    def description(self) -> str:
        lines = [say("Chart: {title}.", title=self.title) if self.title else say("Chart.")]
        if self.x_label or self.y_label:
            across, up = self.x_label or "–", self.y_label or "–"
            lines.append(say("Across: {x}. Up: {y}.", x=across, y=up))
        keys = [key for key, _ in self.keys if not any(key in note for note in self.notes)]
        if notes := keys + self.notes:
            first = notes[:MOST_NOTES] + ["…"] * (len(notes) > MOST_NOTES)
            lines.append(say("It shows {things}.", things=say("; ").join(first)))
        return "\n".join(lines)

    def axes(self) -> list[Shape]:
        corner = ((self.left, self.top), (self.left, self.bottom), (self.right, self.bottom))
        shapes: list[Shape] = [Line(corner, stroke=GREY)]
        taken = -math.inf  # A label that would touch the one before it is left out.
        for at, label in sorted((self.point(x, 0)[0], s) for x, s in self.x_ticks.items()):
            label = shortened(label, self.width / 2, TICK_TEXT)
            half = text_width(label, TICK_TEXT) / 2
            middle = min(max(at, half), self.width - half)
            if middle - half >= taken + 4:
                taken = middle + half
                shapes.append(Line(((at, self.bottom), (at, self.bottom + 3)), stroke=GREY))
                shapes.append(Text(middle, self.bottom + 11, label, TICK_TEXT, MUTED))
        taken = -math.inf
        for at, label in sorted((self.point(0, y)[1], s) for y, s in self.y_ticks.items()):
            if at >= taken + TICK_TEXT + 2:
                taken = at
                shapes.append(Line(((self.left - 3, at), (self.left, at)), stroke=GREY))
                shapes.append(Text(self.left - 5, at, label, TICK_TEXT, MUTED, "end"))
        return shapes

    def headings(self) -> list[Shape]:
        wide, tall = self.right - self.left, self.bottom - self.top
        title = shortened(self.title, self.width - 6, TITLE_TEXT, bold=True)
        x_label = shortened(self.x_label, wide + 14, LABEL_TEXT)
        y_label = shortened(self.y_label, self.height - self.top, LABEL_TEXT)
        reach = max(tall, text_width(y_label, LABEL_TEXT))  # A long one runs on below the axis.
        texts = [
            Text(self.width / 2, 11, title, TITLE_TEXT, bold=True),
            Text(self.left + wide / 2, self.height - 9, x_label, LABEL_TEXT),
            Text(9, self.top + reach / 2, y_label, LABEL_TEXT, upright=True),
        ]
        return [text for text in texts if text.text]

    def legend(self) -> list[Shape]:
        if not self.keys:
            return []
        keys = []
        for label, sample in self.keys:
            label = shortened(label, self.width - 40, TICK_TEXT)
            shapes = moved(sample, 7, 7), Text(17, 7, label, TICK_TEXT, anchor="start")
            keys.append(Picture(17 + text_width(label, TICK_TEXT), KEY_ROW, shapes))
        rows = above(*key_rows(keys, self.width - 8, self.legend_rows, TICK_TEXT))
        return rows.at(min(self.left, self.width - 4 - rows.width), self.top - 4 - rows.height)


def bar_chart(
    size: Size, span: Range, bars: Sequence[tuple[str, float, str, str]], **headings: Any
) -> Chart:
    """A bar for each (name, value, the value in words, colour), from the top down."""
    names = {place: name for place, (name, *_) in enumerate(bars)}
    chart = Chart(size, span, (len(bars) - 0.4, -0.6), y_ticks=names, **headings)
    for place, (name, value, words, colour) in enumerate(bars):
        chart.box((0, value), (place - 0.31, place + 0.31), colour)
        chart.text(max(value, 0), place, words, dx=4, anchor="start", size=TICK_TEXT)
        chart.notes[-1] = say("{name}: {value}", name=name, value=words)
    chart.add(Line(chart.points((0, 0), chart.y_range), stroke=GREY))
    return chart
