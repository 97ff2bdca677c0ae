"""What a live site's kernel runs before the first cell."""


def _let_the_browser_draw_text() -> None:
    """matplotlib has no Chinese font here, but the browser has the system's, for any script."""
    # All is inside a function, since this file's names would be the learner's too.
    from logging import getLogger
    from typing import Any

    # This notice would stand, in red, under the first picture of every lesson.
    getLogger("matplotlib.font_manager").addFilter(lambda note: "font cache" not in note.msg)

    import numpy as np
    from js import OffscreenCanvas
    from matplotlib.backends.backend_agg import RendererAgg as Agg

    from cartlib.pictures import fonts, paint_svg

    own_measure, own_draw = Agg.get_text_width_height_descent, Agg.draw_text

    def is_drawable(text: str) -> bool:
        return all(fonts.main_font(False).get_char_index(ord(letter)) for letter in text)

    def canvas(agg: Agg, font: Any, width: int = 1, height: int = 1) -> Any:
        pen = OffscreenCanvas.new(width, height).getContext("2d")
        pixels = agg.points_to_pixels(font.get_size())
        pen.font = f"{font.get_weight()} {pixels}px {paint_svg.FONTS}"
        return pen

    def measure(agg: Agg, text: str, font: Any, ismath: bool) -> Any:
        if ismath or is_drawable(text):
            return own_measure(agg, text, font, ismath)
        box = canvas(agg, font).measureText(text)
        above, below = int(box.actualBoundingBoxAscent), int(box.actualBoundingBoxDescent)
        return int(box.width) + 2, above + below + 2, below + 1

    def draw(agg: Any, gc: Any, x: float, y: float, text: str, font: Any, angle: float,
             ismath: bool = False, mtext: Any = None) -> None:  # fmt: skip
        if ismath or is_drawable(text):
            return own_draw(agg, gc, x, y, text, font, angle, ismath, mtext)
        width, height, below = measure(agg, text, font, False)
        pen = canvas(agg, font, width, height)
        pen.fillText(text, 0, height - below)
        rgba = np.frombuffer(pen.getImageData(0, 0, width, height).data.to_bytes(), np.uint8)
        x, y = x + below * np.sin(np.radians(angle)), y + below * np.cos(np.radians(angle))
        ink = rgba[3::4].reshape(height, width).copy()
        agg._renderer.draw_text_image(ink, round(x), round(y), angle, gc)

    Agg.get_text_width_height_descent, Agg.draw_text = measure, draw  # type: ignore
    fonts.family_for = lambda _: fonts.FAMILY  # type: ignore[assignment]


def _survive_accidents() -> None:
    import os
    import sys
    from importlib.resources import files

    from js import eval as run_js

    # Past about 700 calls, the browser's own stack may overflow, and that kills Python.
    sys.setrecursionlimit(500)
    guard = run_js(files("cartlib").joinpath("commands/site/worker.js").read_text("utf-8"))
    guard(os.environ["CARTLIB_FLOOD_NOTICE"])


if __name__ == "__main__":
    _survive_accidents()
    _let_the_browser_draw_text()
