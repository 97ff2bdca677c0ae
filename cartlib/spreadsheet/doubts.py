"""What cannot be read without asking, and how to answer."""

from cartlib.support.language import say, sentences


def refusal(phrase: str, /, **values: object) -> ValueError:
    """Why a file cannot be used, in the reader's language."""
    return ValueError(say(phrase, **values))


class Doubt(ValueError):
    """`answers` holds each way to read it, with its words for the picker's menu."""

    def __init__(self, problem: str, advice: str, answers: dict[str, str]) -> None:
        super().__init__(sentences(problem, advice))
        self.problem, self.answers = problem, answers


def option(name: str, value: str) -> str:
    """A way out of an error, spelled for both Python and the command line."""
    in_python = [value] if name == "categories" else value
    return say("{a} (in cartlib draw, {b})", a=f"{name}={in_python!r}", b=f'--{name} "{value}"')
