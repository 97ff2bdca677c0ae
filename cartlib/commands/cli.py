"""The `cartlib` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from cartlib import __version__
from cartlib.support.language import LANGUAGES, speaking

# Each module offers add_arguments(parser) and run(arguments), and is imported only when used.
COMMANDS = {
    "draw": ("cartlib.commands.draw", "turn a spreadsheet into a pruned tree and its picture"),
    "worksheet": ("cartlib.commands.worksheet", "write a printable worksheet and its answers"),
    "mark": ("cartlib.commands.mark", "mark a folder of handed-in exercises"),
    "export": ("cartlib.commands.site", "save the course as web pages that work offline"),
}
COMMAND_LIST = "\n".join(f"  {name:<11}{job}" for name, (_, job) in COMMANDS.items())
HELP = f"""\
usage: cartlib [FOLDER] [--language zh] [JupyterLab arguments]
       cartlib COMMAND ...
       cartlib --version

Open the course on decision trees in JupyterLab.

The lessons are copied to FOLDER (default: ./cart-course), and files already there
are kept. In a checkout, with no FOLDER, the checkout itself is opened. FOLDER comes
first; the rest goes to JupyterLab, as in: cartlib my-course --no-browser --port 9999
With --language zh, the course opens in Chinese.

commands (each has its own --help):
{COMMAND_LIST}"""


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes have no ≤, and no Chinese.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        dispatch(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        print("cartlib: stopped.", file=sys.stderr)
        return 130
    except Exception as error:
        expected = isinstance(error, ValueError | OSError)
        message = str(error) if expected else f"{type(error).__name__}: {error}"
        print("cartlib:", *message.splitlines(), file=sys.stderr)
        return 1
    return 0


def dispatch(words: list[str]) -> None:
    parser = OneLineParser(prog="cartlib", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=LANGUAGES)
    options, rest = parser.parse_known_args(words)
    first = rest[0] if rest else ""
    if first in COMMANDS:
        words.remove(first)
        run_command(first, words)
    elif first == "help" or {"-h", "--help"} & set(rest):
        print(HELP)
    elif first == "--version":
        print("cartlib", __version__)
    else:
        # Only the first word can be the folder: in `--port 9999`, 9999 belongs to JupyterLab.
        folder = None if not first or first.startswith("-") else rest.pop(0)
        if folder is not None:
            check_not_a_mistyped_command(folder)
        from cartlib.commands.launcher import launch

        with speaking(options.language):
            launch(folder, rest)


def run_command(name: str, words: list[str]) -> None:
    module_name, job = COMMANDS[name]
    module = import_module(module_name)
    parser = OneLineParser(prog=f"cartlib {name}", description=f"{job.capitalize()}.")
    module.add_arguments(parser)
    arguments = parser.parse_args(words)
    with speaking(vars(arguments).get("language")):
        module.run(arguments)


def check_not_a_mistyped_command(folder: str) -> None:
    close = get_close_matches(folder.lower(), COMMANDS, cutoff=0.75)
    if close and Path(folder).name == folder and not Path(folder).is_dir():
        raise ValueError(
            f"There is no command {folder!r}. Did you mean {close[0]!r}? "
            f"For a folder of that name, write ./{folder}"
        )
