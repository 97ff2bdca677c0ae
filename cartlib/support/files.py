"""Writing files so that nothing is lost."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from os import PathLike
from os.path import lexists, realpath
from pathlib import Path
from uuid import uuid4

from cartlib.support.language import say


def cannot_write(path: Path, why: str) -> str:
    return say("Cannot write {path}: {why}.", path=path, why=why)


def destination(path: str | PathLike[str]) -> Path:
    """The path with any `~` spelled out, once it is known to be a place for a file."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        why = say("there is no folder {folder}", folder=path.parent)
        raise FileNotFoundError(cannot_write(path, why))
    if path.is_dir():
        raise IsADirectoryError(cannot_write(path, say("it is a folder")))
    return path


def write_whole(path: str | PathLike[str], content: bytes) -> Path:
    """Write all of the content or none of it: a failure leaves any older file as it was."""
    path = destination(path)
    write_together({path: content})
    return path


def write_together(files: Mapping[Path, bytes]) -> None:
    """Every file is drafted before any takes its place, so a full disk changes none of them."""
    real = {path: Path(realpath(path)) for path in files}  # A link stays a link.
    # Not in a temporary folder: on Windows the file would stay private to its owner.
    drafts = {path: real[path].with_name(f".cartlib-{uuid4().hex}") for path in files}
    try:
        for path, draft in drafts.items():
            draft.write_bytes(files[path])
        for path, draft in drafts.items():
            draft.replace(real[path])
    except OSError as error:
        raise type(error)(cannot_write(path, error.strerror or str(error))) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def unused_name(path: str | PathLike[str]) -> Path:
    """tree.png if no file has that name, or else tree-2.png, tree-3.png and so on."""
    path = Path(path).expanduser()
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not lexists(name))
