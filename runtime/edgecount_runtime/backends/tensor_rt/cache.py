"""Engines on disk: built once for a model, a GPU and a version, and checked before each use."""

import hashlib
import logging
import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil

from edgecount_runtime.backends.disk_cache import trim_cache
from edgecount_runtime.backends.tensor_rt.building import Recipe, build_plan
from edgecount_runtime.backends.tensor_rt.cuda import Gpu
from edgecount_runtime.backends.tensor_rt.library import import_tensorrt
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.files import check_writable_file, replacing, sha256
from edgecount_runtime.system.memory import available_memory, format_size
from edgecount_runtime.system.processes import CrashError, run_in_subprocess

log = logging.getLogger(__name__)

_OUR_FILES = "[fi]*-????????????????.[pt]*"  # as `_entry` names them; the C library has its own
_OVER_LIMIT = "over its memory limit"
_SECONDS_BETWEEN_LOOKS = 0.02


class _Header(msgspec.Struct):
    tensorrt: str
    key: str
    sha256: str  # of what follows, since TensorRT trusts an engine and may crash on a bad one


@dataclass(frozen=True)
class _Entry:
    """A file of one line of JSON and then TensorRT's bytes, so that it is replaced in one step."""

    path: Path
    key: str
    version: str

    def read(self) -> bytes:
        """Empty when the file is missing, stale or damaged."""
        try:
            line, _, content = self.path.read_bytes().partition(b"\n")
            header = msgspec.json.decode(line, type=_Header)
        except (FileNotFoundError, NotADirectoryError):
            return b""
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return self._refuse("is unreadable")
        if header.tensorrt != self.version:
            return self._refuse(f"is from TensorRT {header.tensorrt}, and this is {self.version}")
        if header != self._header(content):
            return self._refuse("is damaged")
        with suppress(OSError):
            self.path.touch()  # so that the engines in use are the last to be removed
        return content

    def write(self, content: bytes) -> None:
        with replacing(self.path) as scratch:
            scratch.write_bytes(msgspec.json.encode(self._header(content)) + b"\n" + content)

    def _header(self, content: bytes) -> _Header:
        return _Header(self.version, self.key, hashlib.sha256(content).hexdigest())

    def _refuse(self, reason: str) -> bytes:
        log.warning("%s %s, so it will be made again", self.path, reason)
        return b""


class PlanCache:
    def __init__(self, folder: Path | None, recipe: Recipe, gpu: Gpu, version: str) -> None:
        self._folder = folder or _default_folder()
        self._recipe, self._gpu = recipe, gpu
        model = f"{sha256(recipe.file)} {recipe.precision} on {gpu.model}"
        shapes = recipe.inputs or [tuple(profile) for profile in recipe.profiles]
        # Without the workspace, so that an engine built under a large budget serves a smaller one.
        self._plan = self._entry(f"{model} for {shapes}", "plan", version)
        self._timings = self._entry(model, "timings", version)

    def stored(self) -> bytes:
        """The engine, or nothing if it must be built."""
        return self._plan.read()

    def build(self, max_memory: int | None) -> bytes:
        """In another process, since the builder never gives its memory back.

        That process may hold `max_memory` bytes, and never more than the machine has free.
        """
        try:
            check_writable_file(self._plan.path)
        except (OSError, EdgecountError) as error:
            raise EdgecountError(
                f"the TensorRT engine cannot be kept in {self._folder}; give a writable `cache_dir`"
            ) from error
        log.info("Building a TensorRT engine in %s; this can take minutes, once", self._folder)
        limit = min(max_memory or available_memory(), available_memory())
        arguments = (self._recipe, self._gpu.number, self._timings.read(), limit)
        try:
            plan, timings = run_in_subprocess("TensorRT's builder", _build_on_gpu, *arguments)
        except CrashError as error:
            if _OVER_LIMIT not in error.cause:
                raise
            raise EdgecountError(
                f"TensorRT needs more than {format_size(limit)} to build its engine; close other "
                "programs, and run edgecount verify once without `max_memory` to build it"
            ) from None
        self._timings.write(timings)
        self._plan.write(plan)
        trim_cache(self._folder, _OUR_FILES)
        return plan

    def _entry(self, key: str, suffix: str, version: str) -> _Entry:
        name = f"{self._recipe.precision}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.{suffix}"
        return _Entry(self._folder / name, key, version)


def _default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "edgecount")


def _build_on_gpu(recipe: Recipe, number: int, timings: bytes, limit: int) -> tuple[bytes, bytes]:
    _end_process_above(limit)
    Gpu(number).select()
    return build_plan(import_tensorrt(), recipe, timings)


def _end_process_above(limit: int) -> None:
    """By watching, since CUDA reserves far more address space than an rlimit could allow.

    The libraries' own pages are not counted: the kernel drops those when it needs the room.
    """

    def watch() -> None:
        process = psutil.Process()
        while (held := process.memory_info()).rss - getattr(held, "shared", 0) <= limit:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os.write(2, f"\n{_OVER_LIMIT}\n".encode())
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
