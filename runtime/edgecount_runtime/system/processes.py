"""Calling a function in a process of its own, where a crash or a heap of memory harms nothing."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import psutil

from edgecount_runtime.errors import EdgecountError, one_line

Value = TypeVar("Value")

DEFAULT_TIMEOUT = 30.0  # seconds for one step, such as importing a library or counting a photo
BUILD_TIMEOUT = 2 * 3600.0  # building a TensorRT engine takes many minutes on a small board

# multiprocessing would import the caller's main script again, or fork a live CUDA context.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m._serve()"


class CrashError(EdgecountError):
    """The process ended without an answer."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}; run edgecount doctor to check the install"


class HangError(CrashError):
    """The process gave no answer in time."""

    def __str__(self) -> str:
        return f"{self.cause}; restart the device if its driver is stuck, or else raise `timeout`"


def run_in_subprocess(
    task: str, function: Callable[..., Value], *arguments: object, timeout: float = BUILD_TIMEOUT
) -> Value:
    """An EdgecountError comes back as it was raised. Any other failure is a CrashError."""
    process = subprocess.Popen(
        [sys.executable, "-c", _CHILD, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
    )
    try:
        answer, messages = process.communicate(pickle.dumps((function, arguments)), timeout)
    except subprocess.TimeoutExpired:
        raise HangError(f"{task} gave no answer in {timeout:.0f} s") from None
    finally:
        _end(process)
    if process.returncode or not answer:
        raise CrashError(f"{task} {_cause(process.returncode, messages)}")
    outcome = pickle.loads(answer)
    if isinstance(outcome, EdgecountError):
        raise outcome
    return outcome


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With the processes that it started. One that is stuck in the kernel is not waited for."""
    if process.poll() is not None:
        return
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    process.kill()
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=2)


def _cause(status: int, messages: bytes) -> str:
    if status < 0:
        return f"crashed ({signal.strsignal(-status)})"
    last_line = messages.decode(errors="replace").strip().rpartition("\n")[2]
    return f"failed ({one_line(last_line) or f'status {status}'})"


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
