"""Pages as HTML or Markdown, Markdown through pandoc, and problems as a Moodle quiz."""

import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from html import escape
from pathlib import Path
from shutil import which
from string import Template
from subprocess import PIPE, run
from tempfile import TemporaryDirectory
from unicodedata import bidirectional

from cartlib.commands.worksheet.layouts import with_marks
from cartlib.commands.worksheet.problems import Problem
from cartlib.pictures.fonts import FIRST_CJK, main_font
from cartlib.pictures.paint_matplotlib import png_bytes
from cartlib.pictures.paint_svg import to_svg
from cartlib.support.files import write_together
from cartlib.support.language import SPOKEN, say
from cartlib.support.wording import format_number
from cartlib.working.page import Block, Figure, Formula, Grid, Section, as_html

TEMPLATES = Path(__file__).with_name("templates")
PAGE = 490, 600  # The most room for a picture, in points.
OLDEST_PANDOC = 2, 17
FRACTION = re.compile(r"(\d+(?:\.\d+)?)/(\d+(?:\.\d+)?)")


def fill_in(template: str, **values: str) -> str:
    return Template((TEMPLATES / template).read_text("utf-8")).substitute(values)


def pictures_folder(path: Path) -> Path:
    return path.with_name(re.sub(r"\W", "-", path.stem) + "-pictures")  # LaTeX trips on # or %.


def check_pandoc(ending: str) -> None:
    about = run(["pandoc", "--version"], capture_output=True).stdout if which("pandoc") else b""
    if tuple(map(int, re.findall(rb"\d+", about)[:2])) < OLDEST_PANDOC:
        raise OSError(say(
            "A {ending} file needs the pandoc program, version 2.17 or later; found {found}. "
            "Run `conda install -c conda-forge pandoc`, or see pandoc.org. Without it, use "
            "-o FILE.md or FILE.html.",
            ending=ending, found=about.partition(b"\n")[0].decode().strip() or say("none"),
        ))  # fmt: skip


def needs_ctex(text: str) -> bool:
    """Whether there is Chinese. It refuses what LaTeX would drop, or print backwards."""
    fonts, letters = (main_font(False), main_font(True)), set(text) - set("\n\t")
    others = {c for c in letters if not all(font.get_char_index(ord(c)) for font in fonts)}
    lost = {c for c in others if c < FIRST_CJK or not c.encode("gb2312", "ignore")}
    if lost := lost | {c for c in letters if bidirectional(c) in ("R", "AL")}:
        raise ValueError(say(
            "A .tex paper cannot print {characters}. Use -o FILE.docx or FILE.html.",
            characters=" ".join(f"{c} (U+{ord(c):04X})" for c in sorted(lost)[:12]),
        ))  # fmt: skip
    return bool(others)


def html(title: str, pages: list[Section]) -> str:
    body = ""
    for page in pages:
        content = as_html(page.blocks, lambda figure: to_svg(figure.picture(page=PAGE)))
        body += f"<article><h1>{escape(page.title)}</h1>{content}</article>\n"
    return fill_in("paper.html", language=SPOKEN.get(), title=escape(title), pages=body)


def inline(text: str) -> str:
    plain = re.sub(r"[\\`*_{}\[\]<>#|$~^@&]", r"\\\g<0>", text)
    if isinstance(text, Formula):
        plain = FRACTION.sub(r"$\\frac{\1}{\2}$", plain)
    return "<br>".join(line.strip() or "&nbsp;" for line in re.split("\r\n?|\n", plain))


def markdown(block: Block, draw: Callable[[Figure], str], level: str = "#") -> str:
    if isinstance(block, Section):
        body = (markdown(each, draw, level + "#") for each in block.blocks)
        return "\n\n".join([f"{level} {inline(block.title)}", *body])
    if isinstance(block, Grid):
        rows = [list(map(inline, row)) for row in (block.headings, *block.rows)]
        for n in block.bold:
            rows[n + 1] = [f"**{cell}**" for cell in rows[n + 1]]
        rows.insert(1, ["---"] * len(block.headings))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return draw(block) if isinstance(block, Figure) else inline(block)


def converted(text: str, pictures: dict[str, bytes], name: str) -> bytes:
    command = ["pandoc", f"--defaults={TEMPLATES / 'pandoc.yaml'}", f"--output={name}"]
    if name.endswith(".tex"):
        command += ["--to=latex-smart", f"--template={TEMPLATES / 'paper.latex'}"]
        command.append(f"--metadata=chinese:{needs_ctex(text)}")
    with TemporaryDirectory() as folder:
        write_all({Path(folder, link): png for link, png in pictures.items()})
        if (done := run(command, input=text.encode(), stderr=PIPE, cwd=folder)).returncode:
            raise OSError(f"pandoc failed: {done.stderr.decode(errors='replace')}")
        return Path(folder, name).read_bytes()


def files(title: str, pages: list[Section], path: Path) -> dict[Path, bytes]:
    """A document in the format that its ending names, with any pictures that it links to."""
    if path.suffix in (".html", ".htm"):
        return {path: html(title, pages).encode()}
    pictures: dict[str, bytes] = {}

    def draw(figure: Figure) -> str:
        link = f"{pictures_folder(path).name}/{len(pictures) + 1}.png"
        pictures[link] = png_bytes(picture := figure.picture(page=PAGE))
        return f"![{inline(' '.join(picture.alt.split()))}]({link})"

    text = "\n\n".join(markdown(page, draw) for page in pages) + "\n"
    content = text.encode() if path.suffix == ".md" else converted(text, pictures, path.name)
    beside = {} if path.suffix == ".docx" else pictures
    return {path: content} | {path.parent / link: png for link, png in beside.items()}


def write_all(files: dict[Path, bytes]) -> None:
    """All of them or none: sheets are no use without their keys and pictures."""
    with ExitStack() as undo:
        for folder in {path.parent for path in files if not path.parent.exists()}:
            folder.mkdir()
            undo.callback(folder.rmdir)
        write_together(files)
        undo.pop_all()


def moodle_text(blocks: Iterable[Block]) -> str:
    ruled = re.sub("<table[^>]*>", '<table border="1" cellpadding="4">', as_html(blocks))
    # Outside such a span, Moodle turns (y) into an emoticon, even in a picture's alt text.
    kept = re.sub("(?<=>)(<img[^>]*>|[^<]+)", r'<span class="nolink">\1</span>', ruled)
    return kept.replace("{", "&#123;")  # A brace would start an answer box.


def cloze(problem: Problem, variant: int) -> str:
    """One question, with a box for each answer, and the working as its feedback."""
    rule = say("Answer in decimals, to {n} places.", n=problem.places)
    text = moodle_text([*problem.given, rule])
    for part in (part for part in problem.parts if part.answers):
        text += moodle_text([with_marks(part.question, part.marks)])
        for label, right, tolerance in part.answers:
            values = "~".join(
                f"={format_number(float(x), 8)}:{format_number(float(tolerance))}"
                for x in right
            )
            text += moodle_text([label]).replace("</p>", f" {{1:NUMERICAL:{values}}}</p>")
    name, feedback = f"{problem.title} ({variant})", moodle_text(problem.worked)
    return fill_in("question.xml", name=name, text=escape(text), feedback=escape(feedback))


def quiz(title: str, students: list[list[Problem]], seed: int) -> str:
    """A category for each problem, which holds every student's variant of it."""
    entries = f"<!-- seed {seed} -->\n"  # Moodle does not import a comment.
    top = escape(title).replace("/", "//")  # One slash would start a subcategory.
    for variants in zip(*students, strict=True):
        entries += fill_in("category.xml", top=top, name=variants[0].title)
        entries += "".join(cloze(problem, n) for n, problem in enumerate(variants, start=1))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n{entries}</quiz>\n'
