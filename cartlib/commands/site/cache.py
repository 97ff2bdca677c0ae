"""What one export remembers for the next: each notebook's outputs, and the site that it wrote.

Everything is filed under a digest of what it came from, so nothing stale is ever found.
"""

import shutil
import sys
import time
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

from platformdirs import user_cache_path

from cartlib.commands.launcher import files_below, visible
from cartlib.course.datasets import COURSE, PACKAGE
from cartlib.support.files import write_whole

SECONDS_KEPT = 90 * 24 * 60 * 60


def digests(folder: Path) -> dict[str, str]:
    """A digest of each visible file in or below the folder, by its path from there."""
    return {
        file.relative_to(folder).as_posix(): sha256(file.read_bytes()).hexdigest()
        for file in files_below(folder)
    }


def software() -> list[object]:
    """Everything outside the course that a notebook's outputs depend on."""
    ours = {name: d for name, d in digests(PACKAGE).items() if not name.startswith("_bundled")}
    others = sorted(f"{package.name} {package.version}" for package in distributions())
    return [sys.version, shutil.which("dot"), ours, others, digests(COURSE / "data")]


def entry(*origin: object) -> Path:
    return user_cache_path("cartlib") / sha256(repr(origin).encode()).hexdigest()


def remember(place: Path, content: bytes) -> None:
    with suppress(OSError):  # With no room for a cache, the next export is merely slow.
        place.parent.mkdir(parents=True, exist_ok=True)
        write_whole(place, content)
        for old in visible(place.parent):
            if old.stat().st_mtime < time.time() - SECONDS_KEPT:
                old.unlink()
