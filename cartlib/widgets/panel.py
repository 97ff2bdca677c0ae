"""What each of our widgets needs: room on the page, safe callbacks, saving and a still."""

import sys
from collections.abc import Callable
from html import escape
from pathlib import Path

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import Javascript

from cartlib.pictures.paint_matplotlib import notebook_png, png_bytes
from cartlib.pictures.picture import Picture
from cartlib.support.files import unused_name, write_whole
from cartlib.support.language import SPOKEN, say, speaking
from cartlib.widgets.downloads import download, is_remote

SAVED_DPI = 240
WIDGET = "application/vnd.jupyter.widget-view+json"
STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


def plain_text(text: str = "", **layout: str) -> widgets.HTML:
    # A Label, or a widget's description, would read "$5 or $6" as a formula.
    return widgets.HTML(escape(text), layout=layout).add_class("cartlib-words")


class Panel(widgets.VBox):
    """The outermost box of a slider, the table picker or the tree builder.

    It keeps to the language in which it was made. Put its `status` next to its buttons.
    """

    def __init__(self, *children: widgets.Widget) -> None:
        self.language, self.is_busy = SPOKEN.get(), False
        advice = say("To use the controls, run this cell and the cells above it.")
        self.advice = f"<b>{escape(advice)}</b>"
        self.status = plain_text().add_class("cartlib-status")
        stopped = widgets.HTML(self.advice + STYLE).add_class("cartlib-stopped")
        super().__init__([stopped, *children])
        self.add_class("cartlib-panel")
        if sys.platform == "emscripten":  # Elsewhere, ipywidgets 7 may fail to show an Output.
            self.scripts = widgets.Output(layout={"display": "none"})
            self.children = (self.scripts, *self.children)

    def guarded(self, action: Callable[[], object]) -> Callable[..., None]:
        """A callback that shows its errors, and ignores the changes that another one makes."""

        def callback(*_: object) -> None:
            if self.is_busy:
                return
            self.is_busy = True
            self.report("")
            try:
                with speaking(self.language):
                    action()
            except Exception as error:
                self.report(str(error))  # Few people look in JupyterLab's log.
                if not isinstance(error, ValueError | OSError):  # Not the user's to mend.
                    raise
            finally:
                self.is_busy = False

        return callback

    def button(self, text: str, action: Callable[[], object], **look: str) -> widgets.Button:
        layout = {"width": "auto", "flex": "0 0 auto"}
        button = widgets.Button(description=text, layout=layout, **look)
        button.on_click(self.guarded(action))
        return button

    def report(self, message: str) -> None:
        self.status.value = escape(message)

    def publish_still(self, image: str, update: bool = False) -> None:
        """Put this HTML in the notebook, for when the kernel has gone."""
        html = f'{STYLE}<div class="cartlib-still">{self.advice}<div hidden>{image}</div></div>'
        if shell := get_ipython():
            shell.display_pub.publish(
                {"text/html": html}, {"cartlib_still": True},
                transient={"display_id": self.model_id}, update=update,
            )  # fmt: skip

    def bundle(self, picture: Picture | None, text: str) -> tuple[dict, dict]:
        """What `_repr_mimebundle_` returns: the widget, and a PNG for a reader with no kernel.

        For a widget that was saved, JupyterLab ignores the PNG and says "model not found".
        So a still is shown first, and the style sheet hides whichever of the two is not needed.
        """
        data, metadata = notebook_png(picture) if picture else ({}, {})
        self.publish_still(data.get("text/html", ""))
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        return {WIDGET: view, **data, "text/plain": text}, metadata

    def save_png(self, picture: Picture, stem: str) -> str:
        """Save under a name that is not taken, and give a sentence that says where."""
        name, png = f"{stem}.png", png_bytes(picture, SAVED_DPI)
        if is_remote():
            download(name, png, self.run_script)
            return say("Sent {name} to your downloads", name=name)
        try:
            path = write_whole(unused_name(name), png)
        except OSError as error:
            return say("Not saved: {reason}", reason=error)
        return say("Saved {name} in {folder}", name=path.name, folder=path.resolve().parent)

    def run_script(self, script: Javascript) -> None:
        self.scripts.append_display_data(script)
        self.scripts.outputs = ()  # Or it would run again whenever the panel was shown.
