"""Calling a function in a process of its own, where a crash or a heap of memory harms nothing."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from edgecount_runtime.errors import EdgecountError, one_line

Value = TypeVar("Value")

# multiprocessing would import the caller's main script again, or fork a live CUDA context.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m._serve()"


class CrashError(EdgecountError):
    """The process ended without an answer."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}; run edgecount doctor to check the install"


def run_in_subprocess(task: str, function: Callable[..., Value], *arguments: object) -> Value:
    """An EdgecountError comes back as it was raised. Any other failure is a CrashError."""
    done = subprocess.run(
        [sys.executable, "-c", _CHILD, *sys.path],
        input=pickle.dumps((function, arguments)),
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        capture_output=True,
        check=False,
    )
    if done.returncode or not done.stdout:
        raise CrashError(f"{task} {_cause(done)}")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, EdgecountError):
        raise outcome
    return outcome


def _cause(done: "subprocess.CompletedProcess[bytes]") -> str:
    if done.returncode < 0:
        return f"crashed ({signal.strsignal(-done.returncode)})"
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return f"failed ({one_line(last_line) or f'status {done.returncode}'})"


def _serve() -> None:
    # Native libraries print to standard output, so the answer gets a descriptor of its own.
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            outcome = function(*arguments)
        except EdgecountError as error:
            outcome = error
        pickle.dump(outcome, answer)
