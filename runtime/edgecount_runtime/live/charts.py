"""The last day in steps of five minutes, for each camera and for the site."""

import math
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.store import State, StoreReader, Stream, mean_spaces
from edgecount_runtime.store.format import WHOLE_FRAME
from edgecount_runtime.system import PathName

SITE = ""  # in place of a camera's name
STEP = 300  # seconds

_STEPS = 25 * 3600 // STEP  # the day on which clocks go back has 25 hours

Series = dict[int, list[float]]  # by step: a sum, and the number of its terms


class Charts:
    """Each has some of the series `taken`, `unknown`, `count` and `crossings`."""

    def __init__(self, store: PathName | None) -> None:
        self._store, self._started = store, time.time()
        self._series: dict[tuple[str, str], Series] = {}
        self._step, self._lock = 0, threading.Lock()

    def add(self, camera: str, record: Mapping[str, Any]) -> None:
        if record["type"] == "crossing":
            self._note(camera, "crossings", 1)
        elif spaces := record.get("spaces"):
            self.add_spaces(camera, spaces)
        elif "totals" in record:
            self._note(camera, "crossings", 0)
        elif record.get("count") is not None:
            self._note(camera, "count", record["count"])

    def add_spaces(self, camera: str, spaces: Mapping[str, int]) -> None:
        self._note(camera, "taken", spaces["taken"])
        self._note(camera, "unknown", spaces["unknown"])

    def since(self, start: float) -> dict[str, dict[str, list[float | None]]]:
        """A value for each step from this time until now. One in which nothing ran is None."""
        with self._lock:
            if store := self._store:
                self._store = None
                with suppress(EdgecountError), StoreReader(store) as reader:
                    self._recall(reader)
        now, charts = int(time.time() // STEP), dict[str, dict[str, list[float | None]]]()
        steps = range(max(math.ceil(start / STEP), now - _STEPS), now + 1)
        for (camera, kind), series in list(self._series.items()):
            found, is_sum = (series.get(step) for step in steps), kind == "crossings"
            charts.setdefault(camera, {})[kind] = [
                round(each[0] / (1 if is_sum else each[1]), 1) if each else None for each in found
            ]
        return charts

    def _note(self, camera: str, kind: str, value: float) -> None:
        step = int(time.time() // STEP)
        if step != self._step:
            self._step = step
            for series in list(self._series.values()):
                for old in [each for each in list(series) if not step - _STEPS <= each <= step]:
                    del series[old]
        self._put(camera, kind, step, value)

    def _put(self, camera: str, kind: str, step: int, value: float) -> None:
        terms = self._series.setdefault((camera, kind), {}).setdefault(step, [0, 1e-9])
        terms[0] += value
        terms[1] += 1

    def _recall(self, store: StoreReader) -> None:
        """What earlier runs saw."""
        last = int(self._started // STEP)
        edges = np.arange(last - _STEPS, last + 1) * float(STEP)
        times = (edges[0], self._started)
        for stream in store.streams(*times):
            if not stream.recorded:
                zones, states = store.zones(stream, *times), store.states(stream, *times)
                self._recall_levels(stream.name, zones, states, edges)
                self._recall_crossings(store, stream, *times)
        self._recall_levels(SITE, *store.site(*times), edges)

    def _recall_levels(
        self, name: str, zones: Mapping[str, int | None], states: Iterable[State], edges: np.ndarray
    ) -> None:
        capacity = sum(size or 0 for size in zones.values())
        wanted = (s for s in states if (s.capacity if capacity else s.zone == WHOLE_FRAME))
        for edge, level, known in zip(edges, *mean_spaces(wanted, edges), strict=False):
            step = int(edge // STEP)
            if known > 1e-6 and capacity:
                self._put(name, "taken", step, level)
                self._put(name, "unknown", step, capacity - known)
            elif known > 1e-6:
                self._put(name, "count", step, level / known)

    def _recall_crossings(
        self, store: StoreReader, stream: Stream, start: float, end: float
    ) -> None:
        for record in store.records(stream, start, end):
            if record["type"] == "crossing":
                step = int(datetime.fromisoformat(record["time"]).timestamp() // STEP)
                self._put(stream.name, "crossings", step, 1)
