"""What the model makes of the workspace, by the same calls as `count` and `watch` make."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from edgecount.apps.studio.labels import Dot, dots_of
from edgecount.apps.studio.workspace import Workspace
from edgecount_runtime import Counter, EdgecountError, Result, load, watch
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.metrics import counted_blocks
from edgecount_runtime.system import PathName
from edgecount_runtime.zones import Zones, read_zones

_MEMORY = "2G"  # a workstation has it, and an orthomosaic's objects need it


@dataclass
class Crossings:
    """A pass over the video, as far as it has come."""

    zones: Zones | None = None  # what it was started for
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # by line and direction
    seconds: float = 0.0
    done: bool = False
    error: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)


class Counts:
    """Counts every image in the background, so that the doubtful ones can be shown first."""

    def __init__(self, model: PathName, workspace: Workspace) -> None:
        self.counter: Counter = load(model, max_memory=_MEMORY)
        self.results: dict[str, Result] = {}
        self.failures: dict[str, str] = {}
        self._workspace, self._crossings = workspace, Crossings()
        self._zones: tuple[bytes, Zones] | None = None
        self._zoned: tuple[str, Zones, Result] | None = None
        self._closed, self._turn = threading.Event(), threading.RLock()
        self._threads = [threading.Thread(target=self._count_all, daemon=True)]
        self._threads[0].start()

    @property
    def name(self) -> str:
        return self.counter.bundle.name

    @property
    def terms(self) -> Provenance:
        manifest = self.counter.bundle.manifest
        licences = [name for name in manifest.licence.split(" AND ") if name != "unspecified"]
        return Provenance(tuple(licences), tuple(manifest.credits))

    def close(self) -> None:
        self._closed.set()
        self._crossings.stop.set()
        for thread in self._threads:
            thread.join()
        self.counter.close()

    def result(self, name: str) -> Result | None:
        """It waits for the count. None if that fails, and then `failures` says why."""
        if name in self.results:
            return self.results[name]
        with self._turn:
            try:
                if name not in self.results:
                    result = self.counter.count(self._workspace.image(name))
                    self.results[name] = (
                        replace(result, density=None) if result.counts_objects else result
                    )
                    self.failures.pop(name, None)
            except EdgecountError as error:
                self.failures[name] = str(error)
            return self.results.get(name)

    def dots(self, result: Result | None) -> list[Dot]:
        if result is None or result.objects is None:
            return []
        classes = [*self.counter.classes, ""]
        return dots_of(result.objects, [classes[number] for number in result.objects.class_id])

    def doubt(self, name: str) -> float | None:
        """Roughly how many objects are in question: weak ones, and count that has no object."""
        if (result := self.results.get(name)) is None:
            return None
        scores = np.zeros(0) if result.objects is None else result.objects.score
        return float(np.clip(2 - 3 * scores, 0, 1).sum() + abs(result.count - len(scores)))

    def outside_mask(self, name: str, region: np.ndarray | None) -> float:
        """The count that `evaluate` compares with this image's labels."""
        if (result := self.result(name)) is None:
            raise EdgecountError(self.failures[name])
        return result.count if region is None else float(counted_blocks(result, region).sum())

    def in_zones(self, name: str, file: Path | None) -> dict[str, Any]:
        """What `count --zones` gives for an image, and `watch --zones` so far for the video."""
        with self._turn:
            zones = self._read(file) if file else None
            run, result = self._follow(zones), None
            if zones and zones.zones:
                if not (self._zoned and self._zoned[0] == name and self._zoned[1] is zones):
                    image = self._workspace.image(name)
                    self._zoned = name, zones, self.counter.count(image, zones=zones)
                result = self._zoned[2]
        keys = "counts", "seconds", "done", "error"
        return {
            "zones": result.zones if result else {},
            "spaces": result and result.spaces,
            "found": self.dots(result or self.result(name)),
            "crossings": {key: getattr(run, key) for key in keys} if run.zones else None,
        }

    def _read(self, file: Path) -> Zones:
        content = file.read_bytes()
        if self._zones is None or self._zones[0] != content:
            self._zones = content, read_zones(file)
        return self._zones[1]

    def _follow(self, zones: Zones | None) -> Crossings:
        """The video is counted again whenever the file has changed."""
        wanted = zones if self._workspace.video and zones and zones.lines else None
        if wanted is not self._crossings.zones:
            self._crossings.stop.set()
            self._crossings = run = Crossings(wanted)
            if wanted:
                run.counts = {
                    line.name: {line.forward: 0, line.backward: 0} for line in wanted.lines
                }
                thread = threading.Thread(
                    target=self._watch, args=(replace(wanted), run), daemon=True
                )
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
                thread.start()
        return self._crossings

    def _count_all(self) -> None:
        for name in self._workspace.images:
            if self._closed.wait(0.01):  # which also lets the image on show go first
                return
            self.result(name)

    def _watch(self, zones: Zones, run: Crossings) -> None:
        shared, video = self.counter, self._workspace.video
        assert video
        try:
            counter = Counter(shared.model, shared.budget, shared.options.within(zones))
            for record in watch(counter, video, stop=run.stop):
                run.seconds = max(run.seconds, record.get("elapsed", 0.0))
                if record["type"] == "crossing":
                    run.counts[record["line"]][record["direction"]] += 1
        except EdgecountError as error:
            run.error = str(error)
        finally:
            run.done = True
