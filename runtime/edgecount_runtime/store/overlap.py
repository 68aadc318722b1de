"""A site's total, in which a bay that several cameras see counts once."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

Spaces = dict[str, int]  # capacity, taken, free and unknown

# What edgecount itself calls a shape that nobody has named, and a mask's colours.
_UNNAMED = re.compile(r"(zone|row)(-\d+)+|red|green|blue|yellow|magenta|cyan|white")
# A GIS's ids, and an annotation tool's label with the number that it got.
_NUMBERED = re.compile(
    r"((?:parking)?[-_ ]?(?:bay|space|spot|slot|stall|car|polygon|shape)?)[-_ ]?(\d{1,9})", re.I
)


def shared_names(cameras: Mapping[str, Iterable[str]]) -> set[str]:
    """Of each camera's bays' names, those that stand for one bay in several cameras.

    Names that are only alike are left out: those that edgecount gives by default, and plain
    numbers, as in `7` or `bay-7`, that several cameras count from the start.
    """
    names = Counter(name for bays in cameras.values() for name in set(bays))
    repeated = {name for name, times in names.items() if times > 1 and not _UNNAMED.fullmatch(name)}
    numbered = {name: found for name in repeated if (found := _NUMBERED.fullmatch(name))}
    restarted = {found[1] for found in numbered.values() if int(found[2]) <= 1}
    return repeated - {name for name, found in numbered.items() if found[1] in restarted}


def agreed(views: Iterable[bool | None]) -> bool | None:
    """Whether a bay is taken, as most of the cameras that can see it say. A tie is unknown."""
    lead = sum(1 if view else -1 for view in views if view is not None)
    return lead > 0 if lead else None


class SiteTotal:
    """The spaces of all cameras, by their latest records. Any thread may ask for them.

    Attributes:
        missing: The cameras whose zones are not known, and whose spaces it therefore lacks.
    """

    def __init__(self, cameras: Mapping[str, Mapping[str, int]]) -> None:
        """`cameras` gives the capacity of each one's zones. All are unknown until it has spoken."""
        bays = {name: [z for z in own if own[z] == 1] for name, own in cameras.items()}
        self.shared = shared_names(bays)
        self._overlaps = {name: [z for z in own if z in self.shared] for name, own in bays.items()}
        repeats = sum(map(len, self._overlaps.values())) - len(self.shared)
        self.capacity = sum(sum(own.values()) for own in cameras.values()) - repeats
        self._seen: dict[str, tuple[int, int, list[bool | None]]] = dict.fromkeys(
            cameras, (0, 0, [])
        )
        self.spaces, self.missing = self.without(()), list[str]()

    def state(self, silent: Collection[str] = ()) -> dict[str, Any]:
        """As `/state` and MQTT give it."""
        spaces = self.without(silent) if silent else self.spaces
        return {"spaces": spaces} | ({"incomplete": self.missing} if self.missing else {})

    def update(self, camera: str, record: Mapping[str, Any]) -> None:
        zones, spaces = record.get("zones"), record.get("spaces")
        seen: tuple[int, int, list[bool | None]] = (0, 0, [])
        if zones and spaces:
            views = [zones[bay]["occupied"] for bay in self._overlaps[camera]]
            seen = (spaces["taken"] - views.count(True), spaces["free"] - views.count(False), views)
        if seen != self._seen[camera]:
            self._seen[camera] = seen
            self.spaces = self.without(())

    def without(self, silent: Collection[str]) -> Spaces:
        """The total, if these cameras' last records no longer hold."""
        taken = free = 0
        views: dict[str, list[bool | None]] = {bay: [] for bay in self.shared}
        for camera, (own_taken, own_free, own_views) in self._seen.items():
            if camera not in silent:
                taken, free = taken + own_taken, free + own_free
                for bay, view in zip(self._overlaps[camera], own_views, strict=False):
                    views[bay].append(view)
        states = [agreed(each) for each in views.values()]
        taken, free = taken + states.count(True), free + states.count(False)
        unknown = self.capacity - taken - free
        return {"capacity": self.capacity, "taken": taken, "free": free, "unknown": unknown}
