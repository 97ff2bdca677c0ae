"""A tree's picture on matplotlib axes, in a notebook, or in a file."""

import re
from os import PathLike
from os.path import lexists
from pathlib import Path
from typing import Any, Unpack
from zlib import crc32

from matplotlib.axes import Axes

from cartlib.models.any_model import ensemble_of, tree_of
from cartlib.pictures import dot
from cartlib.pictures.options import Options, check_options
from cartlib.pictures.paint_matplotlib import notebook_png, paint, pdf_bytes, png_bytes
from cartlib.pictures.paint_svg import to_svg
from cartlib.pictures.picture import Picture
from cartlib.pictures.tree_picture import SLIDE, SMALLEST_SHEET, Size, node_boxes, tree_picture
from cartlib.support.checks import check_choice, check_number
from cartlib.support.files import destination, write_together, write_whole
from cartlib.tree import Node

FILE_PAGE = (1100.0, 900.0)  # A file is not held to the width of a notebook.
SLIDE_DPI = 288  # 3840 by 2160.
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
SHARP_PIXELS = 1920  # The width of a projector.


def plot_tree(model: Any, ax: Axes | None = None, **options: Unpack[Options]) -> Axes:
    """Draw a tree. If it is too large, subtrees are folded into stubs: text stays legible.

    One of our ensembles shows its first three trees, and with `highlight=` how they all vote.

    - `max_depth=3` shows three splits on each path, however large that makes the picture.
    - `node=7` shows the subtree under node 7, which is `tree.nodes[7]`.
    - `size=(width, height)` in points, or `"slide"` for 16:9, fixes the size.
    - `highlight=row` lights one row's path, and says where a surrogate answered for it.
    - `data=(X, y)` draws in each internal node its feature's values, and the split.
    - `alpha=0.01` greys what `prune(tree, alpha, cost)` would remove, and gives its g(t).
    - `strengths=True` gives g(t) for every internal node.
    - `legend=False` leaves the legend out.
    - `hide=["counts", "predictions"]` leaves blanks to write in. It also takes "questions",
      "answers", "impurity" and "legend".
    - `colors=` is a list or dict of colours by class, or "grey" for print.
    - `class_names=` is a list or dict of names to show for the classes.
    - `node_ids=True` numbers every node, as `node=` does.
    - `language="zh"` words the picture in Chinese.

    >>> from matplotlib.figure import Figure
    >>> from cartlib import CARTClassifier, load_dataset
    >>> X, y = load_dataset("loan")
    >>> ax = plot_tree(CARTClassifier().fit(X, y), Figure().subplots(), highlight=X.iloc[2])
    """
    check_options(options)
    tree = ensemble_of(model) or tree_of(model)

    def fitted(room: Size) -> Picture:
        width, height = (max(length, SMALLEST_SHEET) for length in room)
        return tree_picture(tree, **options | {"size": (width, height)})

    return paint(tree_picture(tree, **options), ax, None if options.get("size") else fitted)


def notebook_picture(model: Any) -> tuple[dict[str, str], dict[str, Any]]:
    """What a notebook shows for a tree or a fitted model."""
    data, metadata = notebook_png(tree_picture(model))
    return data | {"text/plain": repr(model)}, metadata


def save_tree(
    model: Any, path: str | PathLike[str], *, dpi: float | None = None,
    engine: str = "cartlib", **options: Unpack[Options],
) -> Path:  # fmt: skip
    """Save a tree as PNG, SVG, PDF or DOT, by the suffix of `path`, and return the path.

    It takes the options of `plot_tree`. A PNG is sharp on a projector unless `dpi` says
    otherwise. `engine="graphviz"` has the Graphviz program do the drawing. A file of the same
    name is replaced, but only once the new one is complete.

    >>> from tempfile import TemporaryDirectory
    >>> from cartlib import CARTClassifier, load_dataset
    >>> model = CARTClassifier().fit(*load_dataset("loan"))
    >>> with TemporaryDirectory() as folder:
    ...     save_tree(model, f"{folder}/loan.png", size="slide").name
    'loan.png'
    """
    check_options(options)
    check_choice("engine", engine, ("cartlib", "graphviz"))
    check_dpi(dpi)
    kind = kind_of(path, ("png", "svg", "pdf", "dot"))
    if kind == "dot" or engine == "graphviz":
        source = dot.to_graphviz(model, **options)
        content = (
            source.source.encode() if kind == "dot" else dot.render(source, kind, dpi or 200)
        )
        return write_whole(path, content)
    picture = tree_picture(model, page=FILE_PAGE, **options)
    return write_whole(path, picture_bytes(picture, kind, dpi))


def check_dpi(dpi: float | None) -> None:
    if dpi is not None:
        check_number("dpi", dpi, 10)


def kind_of(path: str | PathLike[str], kinds: tuple[str, ...]) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in kinds:
        endings = ", ".join(f".{each}" for each in kinds)
        raise ValueError(f"Cannot tell how to save {path}: end its name in one of {endings}.")
    return kind


def picture_bytes(picture: Picture, kind: str, dpi: float | None) -> bytes:
    if kind == "svg":
        return to_svg(picture).encode()
    if kind == "pdf":
        return pdf_bytes(picture)
    if (picture.width, picture.height) == SLIDE:
        return png_bytes(picture, dpi or SLIDE_DPI)
    # Enough to fill a projector's screen in one direction or the other.
    filling = 72 * SHARP_PIXELS / max(picture.width, picture.height * 16 / 9)
    return png_bytes(picture, dpi or max(200, round(filling + 0.5)))


def save_growth(
    model: Any, path: str | PathLike[str], *, dpi: float | None = None,
    **options: Unpack[Options],
) -> list[Path]:  # fmt: skip
    """Save numbered pictures that add one split at a time, with every node staying in place.

    For "tree.png" they are tree-00.png (a lone leaf), tree-01.png and so on, in the order in
    which `grow_tree` makes its splits. It takes the options of `plot_tree`. Its own earlier
    frames are replaced or removed. Any other file in the way is an error, and nothing changes.

    >>> from tempfile import TemporaryDirectory
    >>> from cartlib import CARTClassifier, load_dataset
    >>> model = CARTClassifier().fit(*load_dataset("loan"))
    >>> with TemporaryDirectory() as folder:
    ...     [file.name for file in save_growth(model, f"{folder}/loan.png")]
    ['loan-00.png', 'loan-01.png', 'loan-02.png']
    """
    check_options(options)
    check_dpi(dpi)
    tree, path, kind = tree_of(model), destination(path), kind_of(path, ("png", "svg", "pdf"))

    def step(asked: list[Node]) -> Picture:
        return tree_picture(tree, page=FILE_PAGE, shown=set(asked), **options)

    drawn = node_boxes(tree, step(list(tree.nodes)))
    questions = [node for node in tree.nodes if node.children and node in drawn]
    digits = max(2, len(str(len(questions))))
    names = [path.with_stem(f"{path.stem}-{n:0{digits}}") for n in range(len(questions) + 1)]
    earlier = {file for file in path.parent.iterdir() if is_own_frame(file, path, kind)}
    for name in names:
        if lexists(name) and name not in earlier:
            raise FileExistsError(
                f"{name} is in the way: save_growth did not write it, or it was changed since. "
                "Move it, or choose another name. Nothing was saved."
            )
    frames = {}
    for n, name in enumerate(names):
        body = picture_bytes(step(questions[:n]), kind, dpi).removesuffix(PNG_END)
        frames[name] = body + frame_seal(body, kind, n)
    write_together(frames)
    for file in earlier - set(names):
        file.unlink()
    return names


def frame_seal(body: bytes, kind: str, number: int) -> bytes:
    """The end of a frame's file: a comment with its number and its checksum."""
    note = b"cartlib frame %d, checksum %08x" % (number, crc32(body))
    if kind != "png":
        return b"<!-- %b -->" % note if kind == "svg" else b"%% %b\n" % note
    chunk = b"tEXtComment\0" + note
    return (len(chunk) - 4).to_bytes(4) + chunk + crc32(chunk).to_bytes(4) + PNG_END


def is_own_frame(file: Path, path: Path, kind: str) -> bool:
    """A name such as tree-07.png proves nothing, so a frame is known by its unbroken seal."""
    match = re.fullmatch(rf"{re.escape(path.stem)}-(\d\d+){re.escape(path.suffix)}", file.name)
    if not match or not file.is_file():
        return False
    content, number = file.read_bytes(), int(match[1])
    body = content[: -len(frame_seal(b"", kind, number))]
    return content == body + frame_seal(body, kind, number)
