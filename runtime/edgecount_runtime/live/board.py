"""What the live page knows. A record is only noted, and all else is done when someone asks."""

import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from edgecount_runtime.detection.result import Record
from edgecount_runtime.live.charts import SITE, Charts
from edgecount_runtime.live.viewer import Viewer
from edgecount_runtime.outputs.state import StateKeeper
from edgecount_runtime.store.overlap import SiteTotal
from edgecount_runtime.system import PathName
from edgecount_runtime.system.times import iso_time

_BAY_MARKS = {False: "f", True: "t", None: "u"}


@dataclass
class Watched:
    """One camera. `tally` has its frames, dropped frames and gaps."""

    capacity: int = 0
    patience: float = 0.0
    latest: Record | None = None
    heard_at: float = field(default_factory=time.monotonic)
    totals: Mapping[str, Any] = field(default_factory=dict)
    tally: Counter[str] = field(default_factory=Counter)

    @property
    def age(self) -> float:
        return time.monotonic() - self.heard_at

    def current(self) -> Record:
        """Its latest frame or gap. One that is too old says nothing of the present."""
        if self.latest and self.age <= self.patience:
            return self.latest
        reason = "it has fallen silent" if self.age > self.patience else "it is starting"
        spaces = {"capacity": self.capacity, "taken": 0, "free": 0, "unknown": self.capacity}
        return {"count": None, "reason": reason} | ({"spaces": spaces} if self.capacity else {})

    def trouble(self) -> str | None:
        record = self.current()
        return record.get("reason") or record.get("fault")


class Board:
    """One thread calls `arrange` and `add`, and any other may read. Charts begin with `store`."""

    def __init__(self, store: PathName | None = None) -> None:
        self.cameras: dict[str, Watched] = {}
        self.viewers: dict[str, Viewer] = {}
        self.charts, self._total = Charts(store), SiteTotal({})

    def viewer(self, camera: str) -> Viewer:
        """The stage that lets the page see this camera's frames."""
        self.viewers[camera] = viewer = Viewer()
        return viewer

    def arrange(
        self,
        capacities: Mapping[str, int],
        patience: Mapping[str, float],
        total: SiteTotal,
        unchanged: Collection[str],
    ) -> None:
        for name in self.cameras.keys() - capacities.keys():
            self.viewers.pop(name, None)
        self.cameras = {
            name: self.cameras[name] if name in unchanged else Watched(capacity, patience[name])
            for name, capacity in capacities.items()
        }
        self._total = total

    def add(self, name: str, record: Record) -> None:
        camera, kind = self.cameras[name], record["type"]
        if kind in ("count", "gap"):
            camera.latest, camera.heard_at = record, time.monotonic()
            camera.totals = record.get("totals", camera.totals)
            camera.tally[kind] += 1
            camera.tally["dropped"] += record.get("dropped", 0)
            if self._total.capacity:
                self.charts.add_spaces(SITE, self._total.spaces)
        self.charts.add(name, record)

    def total(self) -> Record:
        silent = [name for name, camera in self.cameras.items() if camera.age > camera.patience]
        return self._total.state(silent)

    def state(self) -> Record:
        """The site's spaces, and each camera's state as MQTT retains it."""
        cameras = {}
        for name, camera in self.cameras.items():
            keeper = StateKeeper()
            keeper.update({"totals": camera.totals} | camera.current())
            cameras[name] = keeper.state
        return self.total() | {"cameras": cameras, "time": iso_time(time.time())}

    def health(self) -> Record:
        """It is `down` if no camera counts. One lost camera is no cause to restart the rest."""
        cameras = self.cameras
        troubles = {name: trouble for name in cameras if (trouble := cameras[name].trouble())}
        records = [camera.current() for camera in cameras.values()]
        unwritten = sorted({output for each in records for output in each.get("unwritten", ())})
        counting = sum(record.get("type") == "count" for record in records)
        status = "down" if not counting else "degraded" if troubles or unwritten else "ok"
        figures = {"status": status, "cameras": len(cameras), "counting": counting}
        return figures | {"troubles": troubles, "unwritten": unwritten}

    def overview(self) -> Record:
        """What the page asks for again and again, so a bay is one letter."""
        cameras = [self._card(name, camera) for name, camera in self.cameras.items()]
        return self.total() | {"health": self.health(), "cameras": cameras}

    def _card(self, name: str, camera: Watched) -> Record:
        record, viewer = camera.current(), self.viewers.get(name)
        card = {key: record.get(key) for key in ("count", "spaces", "reason", "fault", "model")}
        card |= {"name": name, "age": round(camera.age, 1), "totals": camera.totals}
        zones = record.get("zones", {})
        bays = "".join(
            _BAY_MARKS[zone["occupied"]] for zone in zones.values() if "occupied" in zone
        )
        areas = {
            name: [zone.get(key) for key in ("count", "taken", "capacity")]
            for name, zone in zones.items()
            if "occupied" not in zone
        }
        card |= {"bays": bays, "areas": areas, "licence": record.get("licence")}
        return card | (viewer.describe() if viewer else {})
