"""Making a notebook read as a page, where every output is already there and no code runs."""

import re
from itertools import takewhile

from bs4 import BeautifulSoup, Tag

from cartlib.support.language import say

PREDICT = re.compile(r"Predict\b|想一想")
WRITE_HERE = re.compile(r"(<em>)?(Double-click|双击)")
# How the course, in each language, asks a reader to run or edit code, or to click in Jupyter.
NEEDS_KERNEL = re.compile(
    r"(^|\b(then|and|or|to|please) |[,:;] )"
    r"(re)?run (it|them|the|this|all|each|every|just|import)\b"
    r"|^(then )?(try it\.|change (the code|scikit)|add lines|open your)|first upload"
    r"|\breplace (each \.\.\.|the line)|旁边打开|上传到|浏览器还?会下载"
    r"|save png|▸|■|▶|\b(press|click) (upload|keep|restart)|\brun (all|its) cell"
    r"|(请先?|[；，]再|重新|从头开始|点击)运行|^(试一试|改一改)|保存图片|换成你的|点击?上传|运行所在",
    re.IGNORECASE,
)
# Not a full stop inside a tag, or in code.
SENTENCE_END = re.compile(r"((?:[.?!](?=\s)|[。？！])(?![^<]*(?:>|</code>))\s*)")


def mark_instructions(paragraph: str) -> str:
    """Label the first sentence, in this HTML, that a page's reader cannot follow."""
    if WRITE_HERE.match(paragraph):
        return ""
    pieces = SENTENCE_END.split(paragraph)
    for number, piece in enumerate(pieces):
        if NEEDS_KERNEL.search(re.sub("<[^>]*>", "", piece)):
            pieces.insert(number, f'<span class="needs">{say("In the notebook")}</span> ')
            break
    return "".join(pieces)


def fold_checks(body: BeautifulSoup) -> None:
    """Fold the rest of a section after a Predict's answer: its outputs would give that away."""
    for wrapper in body.select(".text_cell, .text_cell > .inner_cell, .text_cell_render"):
        wrapper.unwrap()  # A question or a heading may come in the middle of a cell.
    for question in filter(is_question, body("p", recursive=False)):
        rest = list(takewhile(continues, question.find_next_siblings()))
        answer = next((n for n, block in enumerate(rest) if block.name == "details"), -1)
        blocks = rest[answer + 1 :]
        if any(block.select(".output_subarea") for block in blocks):
            fold = blocks[0].wrap(body.new_tag("details", attrs={"class": "check"}))
            summary = body.new_tag("summary")
            summary.string = say("Check your prediction, and read on")
            fold.extend([summary, *blocks])


def is_question(block: Tag) -> bool:
    return any(PREDICT.match(bold.text) for bold in block("strong", recursive=False))


def continues(block: Tag) -> bool:
    return not (re.fullmatch("h[1-6]", block.name) or is_question(block))
