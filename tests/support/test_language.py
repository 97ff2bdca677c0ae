"""Every phrase that the code says is in every language's table, and nothing else is."""

import ast
import re
import tomllib
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from pathlib import Path
from string import Formatter

import pytest

import cartlib
from cartlib.pictures import fonts
from cartlib.pictures.paint_svg import to_svg
from cartlib.support.language import LANGUAGES, PHRASES, phrases, say, speaking
from cartlib.support.targets import IMPURITY_NAMES

PACKAGE = Path(cartlib.__file__).parent


def said_in(path):
    for call in ast.walk(ast.parse(path.read_text("utf-8"))):
        name = getattr(getattr(call, "func", None), "id", None)
        words = (
            [x.value for x in getattr(call, "args", ()) if isinstance(x, ast.Constant)]
            if name
            else []
        )
        if name == "say" and words:
            yield words[0]
        elif name == "counted" and words:
            yield from (f"{{n}} {word}" for word in [*words, words[0] + "s"][:2])


def said():
    return {*IMPURITY_NAMES.values(), *(x for p in PACKAGE.rglob("*.py") for x in said_in(p))}


def written():
    """Every string in the package, since a phrase may be kept as data and said later."""
    trees = (ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py"))
    return {x.value for tree in trees for x in ast.walk(tree) if isinstance(x, ast.Constant)}


def blanks(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_table_has_each_phrase_with_its_blanks(language):
    table = phrases(language)
    assert said() - set(table) == set()
    assert set(table) - said() - written() == set()
    for file in PHRASES.glob(f"{language}/*.toml"):  # No two files disagree.
        assert tomllib.loads(file.read_text("utf-8")).items() - table.items() == set()
    assert [phrase for phrase in table if blanks(phrase) != blanks(table[phrase])] == []


def test_a_language_lasts_only_as_long_as_its_block():
    with speaking("zh"), speaking(None):
        assert say("yes") == "是"
    assert say("yes") == "yes"
    with pytest.raises(ValueError, match="en, zh"), speaking("fr"):
        pass


def english_in(text):
    return re.findall(
        r"[A-Za-z]{2,}",
        re.sub(r"<style.*?</style>|<[^>]*>|&\w+;|log₂|C4\.5|CART", " ", text, flags=re.S),
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["loan_zh", "arm_length_zh", "watermelon"])
@pytest.mark.chinese_font
def test_a_chinese_table_gives_no_english(name, tmp_path):
    X, y = cartlib.load_dataset(name)
    kind = cartlib.CARTRegressor if name == "arm_length_zh" else cartlib.CARTClassifier
    X = X.rename(columns=lambda column: column.split("（")[0])
    model, zh = kind().fit(X, y), {"language": "zh"}
    options = {"highlight": X.iloc[0], "node_ids": True, "strengths": True, **zh}
    sliders = cartlib.depth_slider(X, y, **zh), cartlib.alpha_slider(X, y, **zh)
    working = cartlib.show_working(X, y, **zh)
    texts = [
        cartlib.to_text(model, **zh),
        cartlib.to_rules(model, **zh),
        cartlib.explain(model, X.iloc[0], **zh),
        cartlib.save_tree(model, tmp_path / "t.svg", **options).read_text("utf-8"),
        str(working),
        working.html(),
        *(to_svg(slider.picture()) for slider in sliders),
    ]
    if kind is cartlib.CARTClassifier:
        texts.append(str(cartlib.show_working(X, y, "gain_ratio", multiway=True, **zh)))
    assert [word for text in texts for word in english_in(text)] == []
    assert "个叶结点" in texts[6] and english_in(cartlib.to_text(model))


@pytest.fixture
def english_afterwards():
    yield
    cartlib.set_language("en")


@pytest.mark.chinese_font
def test_set_language_holds_in_other_threads_and_contexts(english_afterwards):
    Context().run(cartlib.set_language, "zh")  # As a notebook runs a cell.
    with ThreadPoolExecutor() as pool:
        assert pool.submit(say, "yes").result() == Context().run(say, "yes") == "是"
    tree = cartlib.grow_tree([[1], [2]], ["猫", "狗"])
    assert "预测" in cartlib.to_text(tree) and "predict" in cartlib.to_text(tree, language="en")
    with pytest.raises(ValueError, match="en, zh"):
        cartlib.set_language("cn")
    assert say("yes") == "是"


def test_set_language_names_the_font_to_install(english_afterwards, monkeypatch):
    monkeypatch.setattr(fonts, "family_for", lambda c: fonts.FAMILY if c.isascii() else None)
    with pytest.warns(UserWarning, match="请安装 Noto Sans CJK"):
        cartlib.set_language("zh")
    monkeypatch.setattr("sys.platform", "emscripten")
    with warnings.catch_warnings(action="error"):
        cartlib.set_language("zh")
