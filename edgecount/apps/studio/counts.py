"""What the model makes of the workspace: each image's objects, its zones, and a video's lines."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from edgecount_runtime import Counter, EdgecountError, Objects, load, watch
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.zones import Zones

_MEMORY = "2G"  # a workstation has it, and an orthomosaic's objects need it


@dataclass(frozen=True)
class ImageCount:
    count: float
    objects: Objects

    @property
    def uncertainty(self) -> float:
        """Roughly how many objects are in question: weak ones, and count that has no object."""
        weak = np.clip(2 - 3 * self.objects.score, 0, 1).sum()
        return float(weak + abs(self.count - len(self.objects)))


@dataclass
class Crossings:
    """A pass over the video, as far as it has come."""

    lines: str  # what it was started for
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # by line and direction
    seconds: float = 0.0
    done: bool = False
    error: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)


class Counts:
    """Counts every image in the background, so that the doubtful ones can be shown first."""

    def __init__(self, model: str | Path, images: dict[str, Path], video: Path | None) -> None:
        self.counter: Counter = load(model, max_memory=_MEMORY)
        self.predictions: dict[str, ImageCount] = {}
        self.failures: dict[str, str] = {}
        self._images, self._video = images, video
        self._crossings = Crossings("")
        self._closed, self._turn = threading.Event(), threading.Lock()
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

    def prediction(self, name: str) -> ImageCount:
        with self._turn:
            if name not in self.predictions:
                result = self.counter.count(self._images[name])
                objects = Objects.of() if result.objects is None else result.objects
                self.predictions[name] = ImageCount(result.count, objects)
            return self.predictions[name]

    def in_zones(self, name: str, zones: Zones | None) -> dict[str, Any]:
        """The zones' figures and the spaces, as `count --zones` gives them."""
        if zones is None or not zones.zones:
            return {"zones": {}, "spaces": None}
        result = self.counter.count(self._images[name], zones=zones)
        return {"zones": result.zones, "spaces": result.spaces}

    def crossings(self, zones: Zones | None) -> Crossings | None:
        """The lines' counts so far. The video is counted again whenever the lines have changed."""
        if self._video is None or zones is None or not zones.lines:
            self._crossings.stop.set()
            self._crossings = Crossings("")
            return None
        lines = replace(zones, zones=[])
        if (drawn := repr(lines.to_geojson())) != self._crossings.lines:
            self._crossings.stop.set()
            self._crossings = run = Crossings(drawn)
            self._threads.append(
                threading.Thread(target=self._watch, args=(lines, run), daemon=True)
            )
            self._threads[-1].start()
        return self._crossings

    def _count_all(self) -> None:
        for name in self._images:
            if self._closed.wait(0.01):  # which also lets the image on show go first
                return
            try:
                self.prediction(name)
            except EdgecountError as error:
                self.failures[name] = str(error)

    def _watch(self, lines: Zones, run: Crossings) -> None:
        assert self._video
        shared = self.counter
        counter = Counter(shared.model, shared.budget, shared.options.within(lines))
        run.counts = {line.name: {line.forward: 0, line.backward: 0} for line in lines.lines}
        try:
            for record in watch(counter, self._video, stop=run.stop):
                run.seconds = max(run.seconds, record.get("elapsed", 0.0))
                if record["type"] == "crossing":
                    run.counts[record["line"]][record["direction"]] += 1
        except EdgecountError as error:
            run.error = str(error)
        run.done = True
