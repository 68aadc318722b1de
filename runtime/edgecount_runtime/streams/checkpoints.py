"""What a count knew at some frame, kept so that a later run can go on from exactly there.

A checkpoint is a cache, which only the code that wrote it reads, and which lies in the user's own
state folder. It holds a pickle, and so never travels with the records.
"""

import hashlib
import io
import os
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.system.files import StateFile

_FORMAT_VERSION = 1


class Checkpoint(msgspec.Struct, kw_only=True):
    format_version: int = _FORMAT_VERSION
    job: str  # a digest of all that decides the records
    code: str = ""  # and one of the program, whose objects `state` holds
    source: bytes = b""  # as the records name it
    length: int = 0  # bytes of records until then
    tail: bytes = b""  # the last of them
    elapsed: float = 0.0
    state: bytes = b""
    finished: bool = False


class RunState:
    """The objects of a run that remember earlier frames.

    Args:
        kept: Their attributes are saved, and put back in place.
        stages: Each saves what it chooses to.
        shared: Large or unchanging objects that those refer to, which a later run has too.
    """

    def __init__(
        self, kept: Sequence[object], stages: Sequence[Stage], shared: Sequence[object]
    ) -> None:
        self._kept, self._stages = kept, stages
        self._known = [each for each in (*kept, *stages, *shared) if each is not None]

    def dump(self) -> bytes:
        places = {id(each): place for place, each in enumerate(self._known)}

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                return places.get(id(value))

        own = [stage.checkpoint() for stage in self._stages]
        Pickler(data := io.BytesIO()).dump(([vars(each) for each in self._kept], own))
        return data.getvalue()

    def restore(self, data: bytes) -> None:
        known = self._known

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: Any) -> object:
                return known[place]

        attributes, own = Unpickler(io.BytesIO(data)).load()
        for each, values in zip(self._kept, attributes, strict=True):
            vars(each).update(values)
        for stage, saved in zip(self._stages, own, strict=True):
            stage.resume(saved)


class CheckpointFile:
    """The one that belongs to an output, or to one `stream` in it."""

    def __init__(self, output: Path, stream: str) -> None:
        key = os.fsencode(f"{output.resolve()}\n{stream}")
        self._file = StateFile("checkpoints", key, "this count cannot go on after a kill")

    def read(self) -> Checkpoint | None:
        try:
            if hasattr(os, "getuid") and self._file.path.stat().st_uid != os.getuid():
                return None
            found = msgspec.msgpack.decode(self._file.path.read_bytes(), type=Checkpoint)
        except (OSError, msgspec.DecodeError):
            return None
        return found if found.format_version == _FORMAT_VERSION else None

    def write(self, checkpoint: Checkpoint) -> None:
        self._file.write(checkpoint)


def code_digest() -> str:
    """It differs after any upgrade."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
