"""A slider is a pure function from its settings to a picture, and the controls that set it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from html import escape
from typing import Any, Literal

import ipywidgets as widgets

from cartlib.pictures.fonts import text_width
from cartlib.pictures.paint_svg import link_numbers, style, to_svg
from cartlib.pictures.picture import Picture
from cartlib.support.checks import check_choice
from cartlib.support.language import SPOKEN, say, speaking
from cartlib.widgets.panel import Panel, plain_text

USUAL_LINKS = 48  # More nodes than a slider usually has room for.


class Control:
    """One setting of a slider. `options` lists its values, or maps a label to each value.

    A "slider" is dragged, a "choice" drops down, and a "button" steps to the next option.
    """

    def __init__(
        self,
        name: str,
        label: str,
        options: Iterable[Any] | Mapping[str, Any],
        start: Any = None,
        kind: Literal["slider", "choice", "button"] = "slider",
    ) -> None:
        check_choice("kind", kind, ("slider", "choice", "button"))
        self.name, self.label, self.kind = name, label, kind
        if isinstance(options, Mapping):
            self.labels, self.values = [str(key) for key in options], list(options.values())
        else:
            self.values = list(options)
            self.labels = [f"{x:g}" if isinstance(x, float) else str(x) for x in self.values]
        if not self.values:
            raise ValueError(f"The control {name!r} has no options.")
        if start is not None and start not in self.values:
            raise ValueError(f"The control {name!r} cannot start at {start!r}: not an option.")
        self.start_index = 0 if start is None else self.values.index(start)
        self.start = self.values[self.start_index]


class Slider:
    """Controls above a picture. `draw(**settings)` must always give the same size of picture.

    The first control is the main one. `name` is the stem of the files that Save PNG writes.
    It keeps to the language that was being spoken when it was made.
    """

    def __init__(
        self, draw: Callable[..., Picture], *controls: Control, name: str = "picture",
        task: str = "",
    ) -> None:  # fmt: skip
        if not controls:
            raise ValueError("A slider needs at least one control.")
        self.draw, self.controls, self.name = draw, controls, name
        self.language, self.task = SPOKEN.get(), task

    def picture(self, **settings: Any) -> Picture:
        """The picture for these settings, with any other control at its start."""
        starts = {control.name: control.start for control in self.controls}
        for name in settings:
            check_choice("A setting", name, tuple(starts))
        with speaking(self.language):
            return self.draw(**starts | settings)

    def frames(self, **others: Any) -> list[tuple[str, Picture]]:
        """The label and the picture for each option of the main control."""
        main = self.controls[0]
        options = zip(main.labels, main.values, strict=True)
        return [(label, self.picture(**others, **{main.name: x})) for label, x in options]

    @cached_property
    def widget(self) -> "SliderWidget":
        """The live controls and picture, made when they are first shown."""
        with speaking(self.language):
            return SliderWidget(self)

    def __repr__(self) -> str:
        labels = [control.label for control in self.controls]
        return f"<Slider: {', '.join(filter(None, [*labels, self.task]))}>"

    def _repr_mimebundle_(self, **_: object) -> Any:
        return self.widget.bundle(self.picture(), repr(self))


class SliderWidget(Panel):
    """Each move replaces the SVG inside one HTML widget, so nothing flickers or piles up."""

    def __init__(self, slider: Slider) -> None:
        super().__init__()
        self.slider = slider
        self.inputs = {control.name: selector(control) for control in slider.controls}
        for chooser in self.inputs.values():
            chooser.observe(self.guarded(self.redraw), "index")
        self.screen = widgets.HTML().add_class("cartlib-picture")
        self.rules = widgets.HTML(layout={"display": "none"})
        self.save_button = self.button(say("Save PNG"), self.save).add_class("cartlib-save")
        controls = [labelled(each, self.inputs[each.name]) for each in slider.controls]
        # One row for everything, so that the picture and its cell fit on a slide.
        self.row = widgets.HBox([*controls, self.save_button], layout={"flex_flow": "row wrap"})
        self.children += (self.row, self.status, self.screen, self.rules)
        self.add_class("cartlib-slider")
        self.redraw()

    def picture(self) -> Picture:
        """The picture for the controls as they stand."""
        controls = self.slider.controls
        return self.slider.picture(
            **{each.name: each.values[self.inputs[each.name].index] for each in controls}
        )

    def redraw(self) -> None:
        picture = self.picture()
        # A new <style> makes the browser restyle the whole page, so this one seldom changes.
        n_links = max(len(link_numbers(picture)), USUAL_LINKS)
        self.rules.value = style(".cartlib-slider svg", n_links)
        self.screen.value = to_svg(picture, styled=False)

    def save(self) -> None:
        self.report(self.save_png(self.picture(), self.slider.name))


def selector(control: Control) -> Any:
    """The widget whose `index` is the position of the chosen option."""
    options = [(label, position) for position, label in enumerate(control.labels)]
    shared = {"options": options, "index": control.start_index}
    if control.kind == "slider":
        chooser = widgets.SelectionSlider(**shared, readout=False)
        chooser.layout = {"width": "auto", "flex": "1 1 110px", "margin": "2px 10px"}
    else:
        chooser = widgets.Dropdown(**shared, layout={"width": "auto", "max_width": "420px"})
    chooser.tooltip = control.label  # ipywidgets 7 does not take this as an argument.
    return chooser


def labelled(control: Control, chooser: Any) -> widgets.HBox:
    """One control as it appears: its name, what moves it, and where it stands."""
    # A readout that changed width would shift the track under the pointer.
    widest = max(text_width(label[:40], 15) for label in control.labels)
    readout = plain_text(chooser.label, width=f"{widest + 8:.0f}px", flex="0 0 auto")

    def show(_: object) -> None:
        readout.value = escape(control.labels[chooser.index])

    def step(_: object) -> None:
        chooser.index = (chooser.index + 1) % len(control.values)

    chooser.observe(show, "index")
    name = plain_text(control.label, flex="0 0 auto")
    layout = {"margin": "0 14px 0 0"}
    if control.kind == "button":
        button = widgets.Button(description=control.label, layout={"width": "auto"})
        button.on_click(step)
        parts = [button, readout]
    elif control.kind == "choice":
        parts = [name, chooser]
    else:
        parts = [name, chooser, readout]
        layout |= {"flex": "1 1 auto", "max_width": "620px"}
    return widgets.HBox(parts, layout=layout).add_class("cartlib-control")
