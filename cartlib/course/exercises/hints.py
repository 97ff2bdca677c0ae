"""What we say about each mistake: `hints.STRICT` is the English of that hint in `words/`."""

from cartlib.course.exercises.guides import HINTS


def __getattr__(name: str) -> str:
    if name not in HINTS:
        raise AttributeError(f"No file in words/ has a hint called {name}.")
    return HINTS[name]["en"]
