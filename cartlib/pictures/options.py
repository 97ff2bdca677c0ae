"""The options that the public drawing functions share. `plot_tree` explains each one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from matplotlib.colors import is_color_like, to_hex

from cartlib.pictures.palette import class_colour, greys
from cartlib.support.checks import check_choice
from cartlib.support.trees import Tree

HIDEABLE = ("questions", "answers", "counts", "impurity", "predictions", "legend")


class Looks(TypedDict, total=False):
    """The options that suit a tree and its decision regions alike."""

    hide: str | Collection[str] | None
    colors: str | Sequence[Any] | Mapping[Any, Any] | None
    class_names: Sequence[str] | Mapping[Any, str] | None
    node_ids: bool
    language: str | None
    legend: bool


class Options(Looks, total=False):
    max_depth: int | None
    node: int
    size: tuple[float, float] | str | None
    highlight: Any
    data: tuple[Any, Any] | None
    alpha: float | None
    cost: str
    strengths: bool


def check_options(options: Mapping[str, object], kind: type = Options) -> None:
    known = kind.__annotations__
    for name in options:
        if name == "feature_names":
            raise TypeError("To name features, draw from_sklearn(model, feature_names).")
        if name not in known:
            raise TypeError(f"There is no option {name!r}. The options are {', '.join(known)}.")


def hidden_parts(hide: Any, legend: bool) -> set[str]:
    parts = [] if hide is None else list(hide) if is_several(hide) else [hide]
    for part in parts:
        check_choice("hide", part, HIDEABLE)
    return {*parts} if legend else {*parts, "legend"}


def is_several(given: Any) -> bool:
    return isinstance(given, Collection) and not isinstance(given, str)


def for_each_class(option: str, given: Any, classes: tuple, usual: Sequence[Any]) -> list[Any]:
    """A value for each class, from a list of them all or a dict of some."""
    labels = [str(label) for label in classes]
    if isinstance(given, Mapping):
        given = {str(label): value for label, value in given.items()}
        if given.keys() <= set(labels):
            return [given.get(label, x) for label, x in zip(labels, usual, strict=True)]
    elif is_several(given) and len(given) == len(labels):
        return list(given)
    raise ValueError(
        f"{option} must be a list with one entry for each of the classes {labels}, "
        f"or a dict with those as its keys; got {given!r}."
    )


def with_class_names(tree: Tree, names: Any) -> Tree:
    if names is None:
        return tree
    if tree.classes is None:
        raise ValueError("This tree predicts a number, so it takes no class_names.")
    return replace(
        tree, classes=tuple(for_each_class("class_names", names, tree.classes, tree.classes))
    )


def chosen_colours(tree: Tree, colors: Any) -> list[str]:
    """A colour for each class or, in regression, the one colour to make shades of."""
    usual = [class_colour(position) for position in range(len(tree.classes or [0]))]
    if colors is None:
        return usual
    if isinstance(colors, str) and colors in ("grey", "gray"):
        return greys(len(usual))
    chosen = list(colors) if is_several(colors) else [colors]
    if tree.classes is not None:
        chosen = for_each_class("colors, unless it is 'grey',", colors, tree.classes, usual)
    elif len(chosen) != 1 or isinstance(colors, Mapping):
        raise ValueError("This tree predicts a number, so colors must be one colour.")
    for colour in chosen:
        if not is_color_like(colour):
            raise ValueError(f"colors takes names like 'teal' or '#008080'; got {colour!r}.")
    return [to_hex(colour) for colour in chosen]
