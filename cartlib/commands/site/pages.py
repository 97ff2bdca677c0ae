"""Each notebook as one HTML file, with its style, script, outputs and formulas inside it."""

import json
import logging
import re
import shutil
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_output
from pygments.formatters import HtmlFormatter
from traitlets.config import Config

from cartlib.commands.launcher import files_below, lessons_folder
from cartlib.commands.site.course import TEXTS
from cartlib.commands.site.formulas import to_mathml
from cartlib.commands.site.reading import fold_checks, mark_instructions
from cartlib.commands.site.running import Runner
from cartlib.pictures.fonts import family_for
from cartlib.support.language import SPOKEN, say

FORMATS = ["text/html", "text/markdown", "image/svg+xml", "image/png", "image/jpeg"]
WIDGET = "application/vnd.jupyter.widget-view+json"
ASSETS = Path(__file__).parent


class Renderer(IPythonRenderer):
    """nbconvert leaves formulas for MathJax to fetch and draw. Browsers draw MathML alone."""

    def paragraph(self, text: str) -> str:
        return super().paragraph(mark_instructions(text))

    def block_text(self, text: str) -> str:  # An item of a list.
        return mark_instructions(text)

    def inline_math(self, body: str) -> str:
        return to_mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return to_mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        # No embed_images: it closes each tag where it stands, so <details> would hide nothing.
        attachments = context.get("cell", {}).get("attachments", {})
        renderer = Renderer(escape=False, attachments=attachments)
        return MarkdownWithMath(renderer).render(source)


@cache
def shared_exporter() -> Exporter:
    priority = {"display_data_priority": [*FORMATS, "text/plain"]}  # No widgets.
    exporter = Exporter(template_name="basic", config=Config(NbConvertBase=priority))
    exporter.log = logging.Logger(__name__, logging.ERROR)
    # A link to files/a.pdf means just that; nbconvert would drop the folder's name.
    exporter.register_filter("strip_files_prefix", lambda html: html)
    return exporter


def write_pages(texts: dict[Path, NotebookNode], course: Path, site: Path) -> None:
    """A page for each notebook in or below the lessons' folder, and a list of them all."""
    if not all(map(family_for, say("Decision trees"))):
        raise ValueError("No installed font can draw the pictures. Install Noto Sans CJK.")
    home = lessons_folder()
    notebooks = {x.relative_to(home): texts[x] for x in texts if x.is_relative_to(home)}
    names = sorted(notebooks, key=lambda name: (name.parent, name))
    taken = {Path("index"): "the list of contents"}
    for name in names:
        if (owner := taken.setdefault(name.with_suffix(""), str(name))) != str(name):
            raise ValueError(f"Rename {name}: {name.stem}.html is {owner}.")
    for file in files_below(course):
        publish(file, course, site)
    runner = Runner(course)
    for number, name in enumerate(names, start=1):
        print(f"[{number}/{len(names)}] {name.as_posix()}", flush=True)
        runner.fill(notebooks[name], home / name)
        html = notebook_page(notebooks[name], course, name, site)
        (site / name.with_suffix(".html")).write_text(html, encoding="utf-8")
    titles = {name: title_of(notebooks[name], name) for name in names}
    (site / "index.html").write_text(contents_page(titles), encoding="utf-8")


def publish(file: Path, course: Path, site: Path) -> Path:
    """Give a file's place in the site. Unless it is to be a page, copy it there."""
    home = course / lessons_folder()
    is_page = file.suffix in TEXTS and file.is_relative_to(home)
    place = file.relative_to(home) if is_page else "files" / file.relative_to(course)
    (site / place).parent.mkdir(parents=True, exist_ok=True)
    if is_page:
        return place.with_suffix(".html")
    shutil.copyfile(file, site / place)
    return place


def notebook_page(notebook: NotebookNode, course: Path, name: Path, site: Path) -> str:
    """The page for a notebook that has been run."""
    notebook.metadata.setdefault("language_info", {"name": "python"})
    notebook.cells = [
        cell for cell in notebook.cells if "notebook-only" not in cell.metadata.get("tags", [])
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [still for output in cell.outputs for still in stills(output)]
    body = BeautifulSoup(shared_exporter().from_notebook_node(notebook)[0], "html.parser")
    relink(body, course, name, site)
    fold_checks(body)
    home = f'<a href="{to_top(name)}index.html">{say("Decision trees: contents")}</a>'
    return page(title_of(notebook, name), f"<nav>{home}</nav><main>{body}</main>")


def stills(output: NotebookNode) -> list[NotebookNode]:
    """An output for a page with no kernel: a widget says so, over its picture if it has one."""
    if WIDGET not in output.get("data", {}):
        return [] if "cartlib_still" in output.get("metadata", {}) else [output]
    # An unused builder's picture is little but the steps for using it.
    is_builder = output.data.get("text/plain", "").startswith("<TreeBuilder")
    picture = [output] if "image/png" in output.data and not is_builder else []
    if picture:
        note = say("This is a still picture. Its controls work only in the notebook.")
    else:
        note = say("The controls that belong here work only in the notebook.")
    return [new_output("display_data", {"text/html": f'<p class="still">{note}</p>'}), *picture]


def to_top(name: Path) -> str:
    return "../" * len(name.parent.parts)


def relink(body: BeautifulSoup, course: Path, name: Path, site: Path) -> None:
    """Point links at pages, bring other linked files along, and leave no link dead."""
    for element in body.select("a[href], img[src]"):
        attribute = "href" if element.name == "a" else "src"
        address = urlsplit(str(element[attribute]))
        if address.scheme or address.netloc or not address.path:
            continue
        target = (course / lessons_folder() / name.parent / unquote(address.path)).resolve()
        if not (target.is_relative_to(course) and target.is_file()):
            if element.name == "img":
                print(f"    This picture was not found, so it is left out: {address.path}")
            element.name, element.attrs = "span", {"class": "absent"}
            subject = "" if element.text else say("a picture")
            element.append(subject + say(" (not in these pages)"))
            continue
        path = to_top(name) + quote(publish(target, course, site).as_posix())
        element[attribute] = address._replace(path=path).geturl()


def title_of(notebook: NotebookNode, name: Path) -> str:
    """The first heading, or else the file's name."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].replace("`", "") if heading else name.stem


def folder_words() -> dict[str, str]:
    return {"exercises": say("Exercises"), "solutions": say("Solutions")}


def contents_page(titles: dict[Path, str]) -> str:
    """A row for each title, with links to the notebooks of the same name in other folders."""
    rows: dict[str, list[str]] = {}
    for name, title in titles.items():
        row = rows.setdefault(name.name, [])
        words = folder_words().get(name.parent.name, name.parent.name) if row else title
        href = quote(name.with_suffix(".html").as_posix())
        row.append(f'<td><a href="{href}">{escape(words)}</a></td>')
    table = "".join(f"<tr>{''.join(row)}</tr>" for row in rows.values())
    title = say("Decision trees")
    about = say(
        "These pages need no Python and no network. The code has been run for you, and the "
        "sliders move. To change the code, or have an exercise checked, use the notebooks."
    )
    return page(title, f"<main><h1>{title}</h1><p>{about}</p><table>{table}</table></main>")


def page(title: str, body: str) -> str:
    style, script = ((ASSETS / name).read_text("utf-8") for name in ("page.css", "page.js"))
    if "<math" in body:  # In an ordinary font, a root does not stretch and an index is flat.
        font = b64encode((ASSETS / "math.woff2").read_bytes()).decode()
        address = f"data:font/woff2;base64,{font}"
        style += f"@font-face {{font-family: Formulas; src: url({address})}}"
    zoom = [say("Enlarge the picture"), say("Swipe sideways, or tap here to see all of it")]
    words = json.dumps({"zoom": zoom, "swipe": say("Swipe sideways for the rest")})
    colours = HtmlFormatter().get_token_style_defs(".highlight")
    return (
        f'<!DOCTYPE html>\n<html lang="{SPOKEN.get()}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}{''.join(colours)}</style></head>\n"
        f"<body>{body}<script>{{const WORDS = {words};\n{script}}}</script></body></html>\n"
    )
