"""The view that a camera's zones and lines belong to, kept from one run to the next."""

import math
import os
import time
from contextlib import suppress
from typing import Annotated

import msgspec

from edgecount_runtime.system.files import StateFile
from edgecount_runtime.zones import Zones

_FORMAT_VERSION = 1
_PAUSE = 600.0  # seconds between writes that can wait, to spare a memory card
_RECENT = 1800.0  # seconds
_Shift = Annotated[list[float], msgspec.Meta(min_length=2, max_length=2)]


class HomeView(msgspec.Struct):
    """A small grey `picture`, with the view's shift when that was taken and at present."""

    picture: bytes
    base: _Shift
    shift: _Shift
    moved: bool
    format_version: int = _FORMAT_VERSION


class HomeViewFile:
    """Zones or lines that were drawn again have another file, and so start from what is seen."""

    def __init__(self, source: str, zones: Zones) -> None:
        places = [list(map(float, zone.shape.bounds())) for zone in zones.zones]
        places += [line.points.ravel().tolist() for line in zones.lines]
        key = ascii([source, zones.path and str(zones.path.resolve()), sorted(places)])
        loss = "a move of the camera will be forgotten at a restart"
        self._file = StateFile("views", key.encode(), loss)
        self._saved: HomeView | None = None
        self._saved_at = -math.inf

    def read(self, pixels: int) -> HomeView | None:
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            view = msgspec.msgpack.decode(self._file.path.read_bytes(), type=HomeView)
            is_sound = len(view.picture) == pixels and math.hypot(*view.base, *view.shift) < pixels
            if view.format_version == _FORMAT_VERSION and is_sound:
                self._saved = view
        return self._saved

    def is_recent(self) -> bool:
        """Whether the last run saw it so lately that the light is much the same."""
        with suppress(OSError):
            return 0 <= time.time() - self._file.path.stat().st_mtime < _RECENT
        return False

    def write(self, view: HomeView, at_once: bool) -> None:
        """That the camera has moved never waits, since a kill must not lose it."""
        at_once |= view.moved and not (self._saved and self._saved.moved)
        if not (at_once or time.monotonic() - self._saved_at > _PAUSE):
            return
        is_same, self._saved, self._saved_at = view == self._saved, view, time.monotonic()
        if is_same:
            with suppress(OSError):  # its time is all that `is_recent` needs
                return os.utime(self._file.path)
        self._file.write(view)
