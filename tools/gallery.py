"""Write docs/gallery.md and its pictures by running the calls that the page shows."""

import argparse
import ast
import contextlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from PIL import Image

from cartlib.pictures.paint_matplotlib import png_bytes
from cartlib.support.files import write_whole

DOCS = Path(__file__).resolve().parent.parent / "docs"
DPI = 144
SHOWN_DPI = 96

INTRODUCTION = """\
# Gallery

`python tools/gallery.py` makes this page by running its code.
"""
SET_UP = """\
from cartlib import (
    CARTClassifier, CARTRegressor, ID3Classifier, alpha_slider, cross_validate_pruning,
    depth_slider, grow_forest, load_dataset, plot_regions, plot_tree, save_growth, save_tree,
)"""
REFERENCE = """\
## Options

`plot_tree`, `save_tree` and `save_growth` take all of these. `to_graphviz` and
`engine="graphviz"` take all but `size` and `data`. `plot_regions` takes the last six.

| option | effect |
|---|---|
| `size=(w, h)` | Exactly this many points, 72 to an inch. `"slide"` is 960 × 540. |
| `max_depth=3` | Three splits on a path. With no `size`, the picture grows to hold them. |
| `node=7` | The subtree under `tree.nodes[7]`. |
| `highlight=row` | Lights the path of a list, dict, Series or one-row table. |
| `data=(X, y)` | Draws each split on its feature's values. A scatter shows up to 300 rows. |
| `alpha=0.01`, `cost=` | Greys what `prune` would remove. |
| `strengths=True` | Gives g(t) on every internal node. |
| `legend=False` | Leaves out the legend. |
| `hide=[...]` | Leaves blanks to write in. |
| `colors=` | `"grey"`, or a list or dict of colours by class. One colour for regression. |
| `class_names=` | Names to show for the classes, in a list or a dict. |
| `node_ids=True` | Numbers every node, as `node=` and `explain` do. |
| `language="zh"` | The language of every word that is not from your table. |

## What `hide` hides

Hidden text is in no part of the file, and a blank's length says nothing about its answer.

| value | blanks | also removes | in `plot_regions` |
|---|---|---|---|
| `"questions"` | each split | | no boundaries or regions |
| `"answers"` | each branch's label | | |
| `"counts"` | rows, weights, class counts | the bars; all branches are equally thick | |
| `"impurity"` | Gini, entropy or MSE | | |
| `"predictions"` | each leaf's class or mean | bars, fills, other nodes' means | no fills |
| `"legend"` | | the legend | the same |

`data=` would give all but the impurity and the legend away, so it is refused with the others.

## Reading a picture

- "Yes" is on the left: for a threshold, and for a feature of yes/no, y/n, True/False, T/F,
  是/否 or 有/无. Node numbers follow the stored order, so a left child can have the higher one.
- A leaf without room for its counts says "19 of 20" if it is mixed. In a bar, a rare class is
  drawn wide enough to see.
- With class or sample weights, the numbers beside the markers are weights, and say so.
- In a scikit-learn tree, "or missing" marks where a missing value goes.
- Every picture has alt text in a notebook, and a title and a description in SVG.

## Sizes and files

- Text is at least 9 pt, and 12 pt on a slide (14 for an ensemble). To keep it so, cards drop
  their impurity, then their counts; then the purest subtrees fold. A larger `size` brings
  them back.
- With no `size`, a picture is at most 660 × 640 pt in a notebook and 1100 × 900 pt in a file.
  `max_depth` lifts that limit, and a notebook will shrink what is wider than its page.
- A name longer than three lines loses its middle words. `to_rules` prints it whole.
- `save_growth` replaces or removes only its own unedited frames. If any other file has a
  frame's name, it raises `FileExistsError` and changes nothing.
- `save_tree` writes `.png`, `.svg`, `.pdf` or `.dot`, whole or not at all. Unless you give
  `dpi`, a PNG has at least 200 dpi and enough pixels to fill a 1920 × 1080 screen; a slide is
  3840 × 2160.
- Graphviz folds past 63 nodes, or 511 with `max_depth`. Its PNGs have 200 dpi, and shrink
  to stay within 10,000 pixels each way.
- Chinese, Japanese and Korean use an installed font such as Noto Sans CJK, PingFang or
  Microsoft YaHei. If none has a character, one warning says what to install. An SVG uses its
  reader's fonts; a PDF carries its own.
"""


class Example(NamedTuple):
    name: str
    title: str
    words: str
    code: str  # Its last statement gives the picture.


EXAMPLES = [
    Example(
        "loan", "A tree",
        "Branches carry the answers and thicken with their rows; the bar is the class mix.\n"
        "A model on a cell's last line shows this too.",
        'loan = CARTClassifier().fit(*load_dataset("loan"))\nplot_tree(loan)',
    ),
    Example(
        "path", "One row's path",
        "For a missing value, the branch names the surrogate.",
        'X, y = load_dataset("penguins")\npenguins = CARTClassifier(max_depth=2).fit(X, y)\n'
        'row = X.iloc[200].to_dict() | {"flipper_length_mm": None}\n'
        "plot_tree(penguins, highlight=row)",
    ),
    Example(
        "data", "The rows behind each split",
        "The black line is the split. Each plot spans the values that reach its node.",
        "plot_tree(penguins, data=(X, y))",
    ),
    Example(
        "regression", "Regression",
        "Darker leaves predict more. Flat lines are means; the plots share a target scale.",
        'X, y = load_dataset("diabetes")\n'
        "plot_tree(CARTRegressor(max_depth=2).fit(X, y), data=(X, y))",
    ),
    Example(
        "folded", "A tree too large for its page",
        "Dashed stubs are folded subtrees. `node=` opens one.",
        "plot_tree(CARTRegressor().fit(X, y))",
    ),
    Example(
        "pruning", "What pruning removes",
        "A node whose g(t) is at most alpha becomes a leaf, and all below it is grey.",
        'iris = CARTClassifier().fit(*load_dataset("iris"))\nplot_tree(iris, alpha=0.015)',
    ),
    Example(
        "exam", "An exam question",
        "The same call without `hide` gives the key.",
        'plot_tree(loan, hide=["impurity", "predictions"])',
    ),
    Example(
        "blank", "A tree to fill in", "Only the classes are left.",
        'plot_tree(loan, hide=["questions", "answers", "counts", "impurity", "legend"])',
    ),
    Example(
        "colours", "Your own colours and names", "Each takes a list, or a dict by class.",
        'plot_tree(loan, colors={"no": "firebrick", "yes": "teal"},\n'
        '          class_names=["refuse", "lend"])',
    ),
    Example(
        "grey", "For print, with node numbers",
        "Markers tell the classes apart.",
        'plot_tree(iris, max_depth=2, colors="grey", node_ids=True)',
    ),
    Example(
        "imported", "A scikit-learn tree",
        "This one has class weights and missing values.",
        'from sklearn.tree import DecisionTreeClassifier\nX, y = load_dataset("penguins")\n'
        'model = DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0)\n'
        'plot_tree(model.fit(X[["bill_length_mm", "flipper_length_mm"]], y))',
    ),
    Example(
        "pipeline", "A tuned pipeline, on a slide",
        "It reads in the table's own columns and units.",
        "from sklearn.compose import make_column_transformer\n"
        "from sklearn.impute import SimpleImputer\n"
        "from sklearn.model_selection import GridSearchCV\n"
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import OneHotEncoder, StandardScaler\n\n"
        "columns = make_column_transformer(\n"
        '    (OneHotEncoder(handle_unknown="ignore"), ["Home", "Marital", "Records", "Job"]),\n'
        "    remainder=make_pipeline(SimpleImputer(), StandardScaler()),\n)\n"
        "pipeline = make_pipeline(columns, DecisionTreeClassifier(random_state=0))\n"
        'sizes = {"decisiontreeclassifier__max_leaf_nodes": [3, 5, 7]}\n'
        'search = GridSearchCV(pipeline, sizes).fit(*load_dataset("credit"))\n'
        'save_tree(search, "tuned.png", size="slide", dpi=96)',
    ),
    Example(
        "ensemble", "An ensemble",
        "The first three trees, and how all of them vote.",
        "plot_tree(grow_forest(X, y, max_depth=2), highlight=X.iloc[30])",
    ),
    Example(
        "multiway", "More than two branches", "For ID3 and C4.5.",
        'plot_tree(ID3Classifier().fit(*load_dataset("weather")))',
    ),
    Example(
        "slide", "A slide, in Chinese", "There is no font to set.",
        'chinese = CARTClassifier().fit(*load_dataset("loan_zh"))\n'
        'save_tree(chinese, "slide.png", size="slide", dpi=96, language="zh")',
    ),
    Example(
        "growth", "One split at a time",
        "Numbered files for slides, here side by side.",
        'save_growth(loan, "loan.png", size=(220, 290), dpi=144)',
    ),
    Example(
        "graphviz", "Through Graphviz",
        "This alone needs the Graphviz program. `to_graphviz(loan).source` is the DOT text.",
        'save_tree(loan, "loan.png", engine="graphviz", dpi=144)',
    ),
    Example(
        "regions", "Decision regions",
        "Each leaf is an exact rectangle.",
        'X, y = load_dataset("moons")\n'
        'plot_regions(CARTClassifier(max_depth=4).fit(X, y), X, y)',
    ),
    Example(
        "boundaries", "Decision regions for an exam",
        "What does each leaf predict?",
        "small = CARTClassifier(max_depth=2).fit(X, y)\n"
        'plot_regions(small, X, y, hide="predictions", colors="grey", node_ids=True)',
    ),
    Example(
        "forest", "The regions of an ensemble",
        "Ours or scikit-learn's, on a 100 × 100 grid.",
        "plot_regions(grow_forest(X, y), X, y)",
    ),
    Example(
        "depth_slider", "The depth slider",
        "Point at a leaf to light its rectangle.",
        "depth_slider(X, y)",
    ),
    Example(
        "alpha_slider", "The alpha slider",
        "Each step prunes the weakest link, which is outlined.",
        "alpha_slider(X, y, max_depth=3)",
    ),
    Example(
        "scores", "Choosing alpha", "Each subtree's cross-validated error, and two choices.",
        "cross_validate_pruning(CARTClassifier(), X, y).plot()",
    ),
]  # fmt: skip


def run(example: Example, names: dict[str, Any]) -> Image.Image:
    *steps, last = map(ast.unparse, ast.parse(example.code).body)
    exec("\n".join(steps), names)
    result = eval(last, names)
    if isinstance(result, Axes):
        plt.savefig(file := BytesIO(), dpi=DPI)
        plt.close()
        return Image.open(file)
    if isinstance(result, Path | list):
        files = result if isinstance(result, list) else [result]
        return in_a_row([Image.open(BytesIO(file.read_bytes())) for file in files])
    return Image.open(BytesIO(png_bytes(result.picture(), DPI)))


def in_a_row(images: list[Image.Image]) -> Image.Image:
    width, height = images[0].size
    row = Image.new("RGB", (width * len(images), height))
    for n, image in enumerate(images):
        row.paste(image, (n * width, 0))
    return row


def small_png(image: Image.Image) -> bytes:
    image = image.convert("RGB").quantize(
        256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    image.save(file := BytesIO(), "png", optimize=True)
    return file.getvalue()


def section(example: Example, width: int) -> str:
    return (
        f"## {example.title}\n\n{example.words}\n\n```python\n{example.code}\n```\n\n"
        f'<img src="pictures/{example.name}.png" width="{width}" alt="{example.title}">\n'
    )


def write_gallery(docs: Path) -> None:
    names: dict[str, Any] = {}
    exec(SET_UP, names)
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        images = {example: run(example, names) for example in EXAMPLES}
    (docs / "pictures").mkdir(parents=True, exist_ok=True)
    parts = [INTRODUCTION, f"```python\n{SET_UP}\n```\n"]
    for example, image in images.items():
        write_whole(docs / "pictures" / f"{example.name}.png", small_png(image))
        parts.append(section(example, image.width * SHOWN_DPI // DPI))
    write_whole(docs / "gallery.md", "\n".join([*parts, REFERENCE]).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DOCS, help="default: docs")
    plt.switch_backend("Agg")
    write_gallery(parser.parse_args().folder.resolve())
