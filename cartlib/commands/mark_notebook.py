"""Running one handed-in notebook, a statement at a time, and checking its answers."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from cartlib.commands.kernels import SECONDS_PER_CELL, fresh_kernel
from cartlib.commands.mark_guard import ATTEMPT
from cartlib.commands.mark_reading import Answer, Cell, answers_in, defines, given_texts
from cartlib.course.exercises import EXERCISES
from cartlib.course.exercises.engine import Status, Verdict
from cartlib.course.exercises.running import STOPPED

# The notebook's own checks, shell commands and installs.
NOT_RUN = re.compile(r"check\(|get_ipython\(\)\.(system|run_line_magic\('(pip|conda))")
# Under no name, since a student's code may reuse any.
MARKING = "__import__('importlib').import_module('cartlib.course.exercises.marking')"
GUARD = "__import__('importlib').import_module('cartlib.commands.mark_guard').guard"
SLOW_STEP = 6  # An import or a check gets this many times the limit of a statement.
BEST_FIRST = [Status.PASSED, Status.FAILED, Status.NOT_ATTEMPTED]


class Step(NamedTuple):
    cell: int
    code: str
    checks: Answer | None = None  # None for the student's own statement.


@dataclass
class Marks:
    verdicts: dict[Answer, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def by_sheet(self) -> dict[str, dict[str, Verdict]]:
        """Of an exercise's answers under different names, the best counts."""
        sheets: dict[str, dict[str, Verdict]] = {}
        for (sheet, name, _), verdict in self.verdicts.items():
            rival = sheets.setdefault(sheet, {}).get(name, verdict)
            sheets[sheet][name] = min(verdict, rival, key=lambda v: BEST_FIRST.index(v.status))
        return sheets


def steps_for(cells: list[Cell], marks: Marks) -> list[Step]:
    """An answer is checked where it is written, and again at the end, after late helpers."""
    steps, last, written = [], {}, set[Answer]()
    for answer in answers_in(cells):
        if answer.name not in EXERCISES:
            marks.notes.append(f"No exercise is called {answer.name!r}, so it was not marked.")
            continue
        absent = f"The student has not defined {answer.variable}."
        marks.verdicts[answer] = Verdict(Status.NOT_ATTEMPTED, absent)
        last[answer] = Step(0, f"{MARKING}.mark({answer.name!r}, {answer.variable})", answer)
    for number, cell in enumerate(cells, 1):
        marks.notes += [f"Cell {number} {cell.note}."] if cell.note else []
        not_run = "" if cell.statements or cell.text in given_texts() else cell.text
        for answer in (answer for answer in last if defines(not_run, answer.variable)):
            if cell.kind == "code":
                marks.verdicts[answer] = Verdict(Status.FAILED, f"Cell {number} {cell.note}.")
            else:
                where = f"a {cell.kind.title()} cell ({number})"
                marks.notes.append(f"{answer.variable} is in {where}, and only code cells run.")
        for statement in (s for s in cell.statements if not NOT_RUN.match(s)):
            here = [answer for answer in last if defines(statement, answer.variable)]
            if statement in given_texts() and written.intersection(here):
                continue  # The exercise as it came must not replace the student's work.
            steps.append(Step(number, statement))
            written.update(here)
            last |= {answer: last[answer]._replace(cell=number) for answer in here}
        steps += [step for step in last.values() if step.cell == number]
    return [*steps, *last.values()]


def run_steps(steps: list[Step], marks: Marks, seconds: int) -> Step | None:
    """Run them in a fresh kernel and an empty folder. Give the step that lost the kernel."""
    notebook, settled = new_notebook(cells=[new_code_cell()]), set()
    scratch = TemporaryDirectory(prefix="cartlib-mark-", ignore_cleanup_errors=True)
    # Temporary files stay in the folder, and `n_jobs=-1` starts no other process.
    env = {"TMPDIR": os.path.realpath(scratch.name), "JOBLIB_MULTIPROCESSING": "0"}
    with scratch, fresh_kernel(notebook, Path(scratch.name), env) as client:
        prepare = f"{MARKING}.prepare(get_ipython()); {GUARD}(get_ipython())"
        client.timeout = SECONDS_PER_CELL
        client.execute_cell(new_code_cell(prepare), 0)  # If this fails, nothing else runs.
        client.allow_errors = True
        for step in (step for step in steps if step not in settled):
            is_slow = step.checks or re.search("import[ _]|set_language", step.code)
            client.timeout = seconds * (SLOW_STEP if is_slow else 1)
            place = f"Cell {step.cell}, at `{step.code.splitlines()[0][:40]}`,"
            who, cell = step.checks.name if step.checks else place, new_code_cell(step.code)
            try:
                client.execute_cell(cell, 0)
            except (CellTimeoutError, DeadKernelError) as error:
                died = isinstance(error, DeadKernelError)
                fate = "crashed Python" if died else f"was stopped after {client.timeout} s"
                marks.notes.append(f"{who} {fate}.")
                if step.checks:
                    marks.verdicts[step.checks] = Verdict(Status.FAILED, f"It {fate}.")
                return step
            finally:
                deeds = [x.data[ATTEMPT] for x in cell.outputs if ATTEMPT in x.get("data", {})]
                marks.notes += [f"{who} was not allowed to {deed}." for deed in deeds]
            for output in cell.outputs:
                if step.checks and (sent := output.get("data", {}).get("application/json")):
                    new, old = Verdict(Status[sent[0]], *sent[1:]), marks.verdicts[step.checks]
                    if new.status is not Status.NOT_ATTEMPTED or new.status is old.status:
                        marks.verdicts[step.checks] = new
                    if new.status is Status.PASSED or STOPPED in new.detail:
                        settled.add(step)
                elif output.output_type == "error" and not (step.checks or deeds):
                    marks.notes.append(f"{place} raised {output.ename}: {output.evalue[:100]}")
    return None


def mark_notebook(cells: list[Cell] | Exception, seconds: int) -> Marks:
    """A file that could not be read comes as its error."""
    try:
        if isinstance(cells, Exception):
            raise ValueError(cells)
        steps = steps_for(cells, marks := Marks())
        while stopped := run_steps(steps, marks, seconds):
            steps = [step for step in steps if step != stopped]
    except (ValueError, OSError, RuntimeError, CellExecutionError) as error:
        return Marks(notes=[f"Not marked: {error}."])
    return marks
