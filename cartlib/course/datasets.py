"""The tables that the lessons use. All of them load with no network."""

import tomllib
from pathlib import Path

import pandas as pd
from sklearn import datasets

from cartlib.support.checks import check_choice

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries notebooks/ and data/ inside the package; a checkout has them beside it.
COURSE = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

FILES_AND_TARGETS = {
    "loan": ("loan.csv", "approved"),
    "loan_zh": ("cart_data.xlsx", "类别"),
    "arm_length": ("arm_length.csv", "height_m"),
    "arm_length_zh": ("cart_re.csv", "身高（m）"),
    "weather": ("weather.csv", "play"),
    "watermelon": ("watermelon.csv", "好瓜"),
    "penguins": ("penguins.csv", "species"),
    "credit": ("credit.csv", "Status"),
    "concrete": ("concrete.csv", "compressive_strength"),
}
CHINESE = tomllib.loads(Path(__file__).with_name("names_zh.toml").read_text("utf-8"))


def load_dataset(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """One of the course's tables as (X, y).

    The names are loan, arm_length, weather, watermelon, penguins, credit, concrete, iris,
    diabetes and moons. Add _zh for Chinese, to any but watermelon and moons.

    >>> X, y = load_dataset("weather")
    >>> X.shape, y.name
    ((14, 4), 'play')
    """
    translated = [f"{english}_zh" for english in CHINESE]
    check_choice("name", name, (*FILES_AND_TARGETS, "iris", "diabetes", "moons", *translated))
    if name in translated:
        english = name.removesuffix("_zh")
        (X, y), words = load_dataset(english), CHINESE[english]
        return X.rename(columns=words).replace(words), y.rename(words[y.name]).replace(words)
    if name == "iris":
        iris = datasets.load_iris(as_frame=True)
        return iris.data, pd.Series(iris.target_names[iris.target], name="species")
    if name == "diabetes":
        X, y = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
        return X, y.rename("progression")
    if name == "moons":
        X, y = datasets.make_moons(300, noise=0.35, random_state=42)
        return pd.DataFrame(X, columns=["x0", "x1"]), pd.Series(y, name="moon")
    file, target = FILES_AND_TARGETS[name]
    read = pd.read_excel if file.endswith(".xlsx") else pd.read_csv
    table = read(COURSE / "data" / file)
    if name == "loan_zh":  # Sorted by name, the ages would be 中年, 老年, 青年.
        table["年龄"] = pd.Categorical(table["年龄"], table["年龄"].unique())
    # A penguin's year of measuring and a melon's number say nothing about bird or fruit.
    return table.drop(columns=[target, "year", "编号"], errors="ignore"), table[target]
