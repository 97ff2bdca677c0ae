"""A slider for a page with no kernel: pictures drawn ahead, for page.js to swap."""

import json
from html import escape
from itertools import product
from math import prod

from cartlib.pictures.paint_svg import to_svg
from cartlib.support.language import say
from cartlib.widgets.slider import Control, Slider

MOST_FRAMES = 200  # A control that would take a slider past this stays where it starts.


def live_controls(slider: Slider) -> list[Control]:
    """The main control, and as many of the others as there is room for."""
    live = [slider.controls[0]]
    for control in slider.controls[1:]:
        if prod(len(each.values) for each in [*live, control]) <= MOST_FRAMES:
            live.append(control)
    return live


def slider_html(slider: Slider) -> str:
    live = live_controls(slider)
    frames = {}  # Keyed by the position of each live control, as in "3,0".
    for positions in product(*(range(len(control.values)) for control in live)):
        settings = {c.name: c.values[p] for c, p in zip(live, positions, strict=True)}
        frames[",".join(map(str, positions))] = to_svg(slider.picture(**settings))
    controls = "".join(
        control_html(control) if control in live else fixed_html(control)
        for control in slider.controls
    )
    # Inside a script element, only "</script" and "<!--" are more than text.
    data = json.dumps(frames, ensure_ascii=False)
    data = data.replace("</", "<\\/").replace("<!", "\\u003c!")
    return (
        f'<div class="slider"><div class="controls">{controls}</div>'
        f'<div class="screen">{to_svg(slider.picture())}</div>'
        f'<script type="application/json">{data}</script></div>'
    )


def control_html(control: Control) -> str:
    name, start = escape(control.label), control.start_index
    if control.kind == "choice":
        options = "".join(
            f'<option value="{position}"{" selected" * (position == start)}>{escape(label)}'
            "</option>"
            for position, label in enumerate(control.labels)
        )
        return f'<label>{name} <select autocomplete="off">{options}</select></label>'
    shared = f'value="{start}" data-labels="{escape(json.dumps(control.labels))}"'
    width = min(max(map(len, control.labels)), 40) + 1
    readout = f'<output style="min-width: {width}ch">{escape(control.labels[start])}</output>'
    if control.kind == "button":
        return f"<span><button {shared}>{name}</button>{readout}</span>"
    track = f'<input type="range" max="{len(control.values) - 1}" {shared} autocomplete="off">'
    return f"<label>{name} {track}{readout}</label>"


def fixed_html(control: Control) -> str:
    label, value = control.label, control.labels[control.start_index]
    words = say("{label}: {value} (moves only in the notebook)", label=label, value=value)
    return f'<span class="fixed">{escape(words)}</span>'
