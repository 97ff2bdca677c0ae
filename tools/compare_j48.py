"""Compare C45Classifier with Weka's J48, by their leaves and their training predictions.

    python tools/compare_j48.py [FILE.arff | FILE.csv ...]   the last column is the class
    python tools/compare_j48.py --freeze                     rewrite tests/general/j48.json

With no files it uses the tables that cartlib and scikit-learn ship. Rows with a missing
value are dropped. It needs Java and Weka: `apt-get install weka`.
"""

import json
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import pandas as pd
from scipy.io import arff
from sklearn import datasets

from cartlib import C45Classifier, load_dataset

J48 = ["java", "-cp", "/usr/share/java/weka.jar", "weka.classifiers.trees.J48"]
FROZEN = Path(__file__).parent.parent / "tests/general/j48.json"
OURS = ["loan", "weather", "watermelon", "penguins", "credit", "iris", "moons"]
SKLEARN = ["wine", "breast_cancer", "digits"]
# J48's options, by the `confidence` that means the same.
OPTIONS = {0.25: ["-C", "0.25"], 0.05: ["-C", "0.05"], None: ["-U"]}


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """A table's complete rows, with each class as its position in sorted order."""
    if name in OURS:
        table = pd.concat(load_dataset(name), axis=1)
    elif name in SKLEARN:
        table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    elif name.endswith(".arff"):
        table = pd.DataFrame(arff.loadarff(name)[0]).replace(b"?", None)
        table = table.map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)
    else:
        table = pd.read_csv(name)
    table = table.dropna()
    return table.iloc[:, :-1], pd.Series(pd.factorize(table.iloc[:, -1], sort=True)[0])


def as_arff(X: pd.DataFrame, y: pd.Series) -> str:
    """Categories are declared in cartlib's order, so that both programs break ties alike."""
    lines, columns = ["@relation table"], []
    for j, (_, values) in enumerate([*X.items(), ("class", y.astype("category"))]):
        kind = "numeric"
        if values.dtype.kind not in "iuf":
            values, categories = pd.factorize(values, sort=True)
            kind = "{" + ",".join(map(str, range(len(categories)))) + "}"
        lines.append(f"@attribute x{j} {kind}")
        columns.append(map(str, values))
    return "\n".join([*lines, "@data", *map(",".join, zip(*columns, strict=True))])


def run_j48(X: pd.DataFrame, y: pd.Series, options: list[str]) -> tuple[int, list[int]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.arff")
        file.write_text(as_arff(X, y), "utf-8")
        command = [*J48, *options, "-t", str(file), "-T", str(file)]
        tree = subprocess.check_output(command, text=True)
        rows = subprocess.check_output([*command, "-p", "0"], text=True)
    said = re.findall(r"^ *\d+ +\d+:\S+ +\d+:(\d+)", rows, flags=re.M)
    return int(re.findall(r"Number of Leaves\s*:\s*(\d+)", tree)[0]), list(map(int, said))


def fingerprint(predictions: list[int]) -> int:
    return zlib.crc32(bytes(predictions))


def main(arguments: list[str]) -> None:
    freeze, figures = arguments == ["--freeze"], []
    for name in OURS + SKLEARN if freeze or not arguments else arguments:
        X, y = load(name)
        for confidence, options in OPTIONS.items():
            leaves, said = run_j48(X, y, options)
            model = C45Classifier(confidence=confidence).fit(X, y)
            print(
                f"{Path(name).stem:18} {len(y):5} rows, confidence {confidence!s:4}: "
                f"{model.get_n_leaves():4} leaves, J48 {leaves:4}; "
                f"{(model.predict(X) != said).sum()} predictions differ"
            )
            figures.append(json.dumps([name, confidence, leaves, fingerprint(said)]))
    if freeze:
        FROZEN.write_text("[\n" + ",\n".join(figures) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
