"""Steadying counts over time, so that a sign does not flicker."""

import math
from dataclasses import replace

from edgecount_runtime.analytics.stages import CAMERA_MOVED, FrameResult, Stage
from edgecount_runtime.detection.result import Record
from edgecount_runtime.video import Gap
from edgecount_runtime.zones import occupancy


class Smoother(Stage):
    """An exponential average. It is linear, so classes and zones still add up."""

    every_frame = False

    def __init__(self, seconds: float) -> None:
        self._seconds, self._elapsed, self._kept = seconds, 0.0, 0.0
        self._levels: dict[tuple[str | None, str | None], float] = {}  # by zone and class

    def reset(self, gap: Gap) -> None:
        self._levels.clear()

    def update(self, seen: FrameResult) -> None:
        self._kept = math.exp((self._elapsed - seen.frame.elapsed) / self._seconds)
        self._elapsed, raw = seen.frame.elapsed, seen.result
        seen.keys["raw_count"] = seen.keys.get("count", raw.count)
        if seen.fault == CAMERA_MOVED or seen.keys["raw_count"] is None:
            self._levels.clear()
            return
        seen.result = replace(
            raw,
            count=self._level(None, None, raw.count),
            classes=self._classes(None, raw.classes),
            zones={name: self._zone(name, zone) for name, zone in raw.zones.items()},
        )

    def _zone(self, name: str, zone: Record) -> Record:
        if zone["count"] is None:
            return zone
        level = self._level(name, None, zone["count"])
        zone = zone | occupancy(level, zone.get("capacity"), zone.get("unknown", 0))
        if "classes" in zone:
            zone["classes"] = self._classes(name, zone["classes"])
        return zone

    def _classes(self, zone: str | None, counts: dict[str, float]) -> dict[str, float]:
        return {name: self._level(zone, name, count) for name, count in counts.items()}

    def _level(self, zone: str | None, class_name: str | None, count: float) -> float:
        key = (zone, class_name)
        self._levels[key] = count + self._kept * (self._levels.get(key, count) - count)
        return self._levels[key]
