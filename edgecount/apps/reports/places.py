"""Where a manual count was made: which line, direction or movement of the records it names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from unicodedata import normalize

import numpy as np

from edgecount.apps.reports.cameras import Camera
from edgecount.apps.reports.manual import Tally
from edgecount.apps.reports.movements import Arm
from edgecount.apps.reports.records import Way
from edgecount.apps.reports.summary import Summary

_SHORT = {"nb": "northbound", "eb": "eastbound", "sb": "southbound", "wb": "westbound"}
_SHORT |= {"inbound": "in", "outbound": "out"}
_FILLERS = ("both", "ways", "all", "from", "to")


@dataclass(frozen=True, eq=False)
class Place:
    """Some directions over lines, or else one movement."""

    name: str
    camera: Camera
    ways: Sequence[Way] = ()
    turn: tuple[Arm, Arm] | None = None

    def tables(self, summary: Summary) -> tuple[np.ndarray, np.ndarray]:
        """Its vehicles as intervals × classes, and each interval's coverage."""
        if self.turn:
            return summary.movement(*self.turn)
        counts = np.nansum([summary.crossings[way] for way in self.ways], axis=0)
        return counts, np.min([summary.coverage[way] for way in self.ways], axis=0)


class Places:
    def __init__(self, cameras: Sequence[Camera]) -> None:
        self._places: dict[str, list[Place]] = defaultdict(list)
        for camera in cameras:
            prefix = f"{camera.history.name}: " if len(cameras) > 1 else ""
            for place, names in _places(camera, prefix):
                for key in {_key(name) for name in names}:
                    self._places[key].append(place)

    def knows(self, text: str) -> bool:
        return bool(_key(text)) and _key(text) in self._places

    def find(self, tally: Tally) -> Place:
        labels = dict(tally.place)
        camera, text = labels.pop("camera", None), " ".join(labels.values())
        found = self._places.get(_key(text), [])
        if len(found) > 1 and camera:
            found = [place for place in found if place.camera.history.name == camera]
        if len(found) == 1:
            return found[0]
        known = found or [place for places in self._places.values() for place in places]
        names = ", ".join(list(dict.fromkeys(place.name for place in known))[:12])
        if found:
            problem = f"it could be any of {names}; name the camera and the line in columns"
        else:
            problem = f"the records have no '{text:.60}'; they have {names}"
        raise tally.row.line.error(problem)


def _places(camera: Camera, prefix: str) -> Iterator[tuple[Place, list[str]]]:
    """Each with what people may call it. With no name at all, it is every vehicle."""
    ways, junction = list(camera.history.ways), camera.junction
    arms = junction.arms if junction.is_linked else []
    sides = {arm.inward: "in" for arm in arms} | {arm.outward: "out" for arm in arms}
    for way in ways:
        names = [" ".join(way), way[1]]
        if way in sides and not any((way[0], side) in ways for side in ("in", "out")):
            names.append(f"{way[0]} {sides[way]}")
        yield Place(prefix + names[-1 if len(names) > 2 else 0], camera, [way]), names
    for origin, destination in product(arms, repeat=2):
        name = f"{origin.name} to {destination.name}"
        yield Place(prefix + name, camera, turn=(origin, destination)), [name]
    for line in dict.fromkeys(line for line, _ in ways):
        # An arm's vehicles are those that come by it.
        entering = [arm.inward for arm in arms if arm.name == line]
        name = f"from {line}" if entering else line
        yield Place(prefix + name, camera, entering or [w for w in ways if w[0] == line]), [line]
    yield Place(f"{prefix}all vehicles", camera, [arm.inward for arm in arms] or ways), [""]


def _key(text: str) -> str:
    words = re.findall(r"[^\W_]+", normalize("NFKC", text).casefold())
    return " ".join(_SHORT.get(word, word) for word in words if word not in _FILLERS)
