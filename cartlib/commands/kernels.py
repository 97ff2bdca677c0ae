"""The one way to run a notebook's cells: in a quiet, fresh kernel of this Python."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbformat import NotebookNode

SECONDS_PER_CELL = 600


@contextmanager
def fresh_kernel(
    notebook: NotebookNode, cwd: Path, env: dict[str, str] | None = None, **options: Any
) -> Iterator[NotebookClient]:
    """A client to call `execute_cell(cell, index)` on. The options are NotebookClient's.

    However the block ends, Ctrl+C included, the kernel is killed. (The client's own
    `execute` would swallow Ctrl+C.) Each thread may have a kernel of its own.
    """
    # With no folders to search, the only kernel is this Python, which is sure to have cartlib.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if zmq.has("curve"):
        kernel.transport_encryption = "auto"  # Without it, every kernel prints a warning.
    client = NotebookClient(notebook, kernel, shutdown_kernel="immediate", **options)
    # On Windows' default loop, the Proactor, ZeroMQ prints a warning.
    loop = ensure_event_loop(prefer_selector_loop=True)
    # A cell that Ctrl+C left waiting would report, with a traceback, that its kernel died.
    loop.set_exception_handler(lambda *_: None)
    quiet = {"stdout": DEVNULL, "stderr": DEVNULL}
    with (
        asyncio.Runner(loop_factory=lambda: loop),  # On leaving, it ends every task.
        client.setup_kernel(
            cwd=str(cwd), env=os.environ | (env or {}), cleanup_kc=True, **quiet
        ),
    ):
        yield client


def run_notebook(notebook: NotebookNode, cwd: Path, **options: Any) -> None:
    """Give every code cell its outputs. A cell that fails raises CellExecutionError."""
    options |= {"timeout": SECONDS_PER_CELL, "record_timing": False, "coalesce_streams": True}
    with fresh_kernel(notebook, cwd, **options) as client:
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index, client.code_cells_executed + 1)
