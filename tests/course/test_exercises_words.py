"""Every exercise has its words in every language, and they agree with the lessons."""

import re

import nbformat
import pytest
from build_chinese import in_chinese
from build_notebooks import LESSONS

from cartlib.course.exercises import EXERCISES, verdict_for
from cartlib.course.exercises.engine import ByHand, Status
from cartlib.course.exercises.hints import COMMON, FILES, GUIDES, HINTS, spoken
from cartlib.course.exercises.values import AnySuch
from cartlib.support.language import LANGUAGES, speaking

SIGNS = [sign for guide in [COMMON, *GUIDES.values()] for sign in guide.get("signs", [])]
SLIPS = [(name, slip) for name, guide in GUIDES.items() for slip in guide.get("slips", [])]


def headings(path):
    cells = nbformat.read(path, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"^##+ (.*)", text, re.MULTILINE)


def test_every_exercise_has_a_guide():
    assert set(GUIDES) == set(EXERCISES)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_section_to_reread_is_a_heading_of_its_lesson(lesson):
    real = list(zip(headings(lesson), headings(in_chinese(lesson)), strict=True))
    sections = [guide["section"] for guide in GUIDES.values()]
    named = {(s["en"], s["zh"]) for s in sections if s["lesson"] == lesson.name[:2]}
    assert named - set(real) == set()
    assert {s["lesson"] for s in sections} <= {path.name[:2] for path in LESSONS}


def test_every_text_is_in_every_language():
    steps = [guide["first_step"] for guide in GUIDES.values()]
    for words in [*HINTS.values(), *steps, *SIGNS, *(slip for _, slip in SLIPS)]:
        assert words.get("hint") in HINTS or words.keys() >= set(LANGUAGES), words


def test_each_hint_is_defined_once_and_used():
    tables = "".join(file.read_text("utf-8") for file in FILES)
    code = "".join(file.read_text("utf-8") for file in FILES[0].parents[1].glob("*.py"))
    assert sorted(re.findall(r"^([A-Z_]+)\.en =", tables, re.MULTILINE)) == sorted(HINTS)
    used = re.findall(r'(?:hints\.|hint = ")([A-Z_]+)', code + tables)
    assert set(HINTS) == set(used)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_signs_blanks_are_its_groups(language):
    for sign in SIGNS:
        n_groups = sum(re.compile(sign.get(key, "")).groups for key in ("gave", "code"))
        with speaking(language):
            blanks = {int(blank) for blank in re.findall(r"\{(\w*)\}", spoken(sign))}
        assert blanks == set(range(n_groups)), sign


def right_answers(name):
    parts = {key: part.right for key, part in EXERCISES[name].parts.items()}
    return {key: v.example if isinstance(v, AnySuch) else v for key, v in parts.items()}


def test_every_listed_slip_on_paper_is_wrong_and_gets_its_own_words():
    for name, slip in SLIPS:
        for key, value in ((k, v) for k, values in slip["when"].items() for v in values):
            verdict = verdict_for(name, right_answers(name) | {key: value})
            assert (verdict.status, verdict.mistake) == (Status.FAILED, spoken(slip)), key


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", [n for n, e in EXERCISES.items() if isinstance(e, ByHand)][:3])
def test_an_answer_that_fits_no_mistake_gets_a_first_step_and_a_section(name, language):
    key, guide = next(iter(EXERCISES[name].parts)), GUIDES[name]
    with speaking(language):
        verdict = verdict_for(name, right_answers(name) | {key: 123.456})
    assert verdict.mistake == "" and guide["first_step"][language] in str(verdict)
    assert guide["section"][language] in str(verdict).splitlines()[-1]
