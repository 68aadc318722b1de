"""Steadying counts over time, so that a sign does not flicker."""

import math

from edgecount_runtime.result import Record
from edgecount_runtime.zones import occupancy


class Smoother:
    """An exponential average. It is linear, so zones that partition the frame still add up."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._elapsed = seconds, 0.0
        self._levels: dict[str | None, float] = {}

    def forget(self) -> None:
        self._levels.clear()

    def smoothed(self, record: Record) -> Record:
        kept = math.exp((self._elapsed - record["elapsed"]) / self._seconds)
        self._elapsed = record["elapsed"]

        def level(name: str | None, count: float) -> float:
            self._levels[name] = count + kept * (self._levels.get(name, count) - count)
            return self._levels[name]

        record = record | {"count": level(None, record["count"]), "raw_count": record["count"]}
        if "zones" in record:
            record["zones"] = {
                name: zone | occupancy(level(name, zone["count"]), zone.get("capacity"))
                for name, zone in record["zones"].items()
            }
        return record
