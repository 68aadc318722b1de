"""A survey's result: what the model found, with a person's corrections applied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edgecount.apps.surveys import merging
from edgecount.apps.surveys.corrections import FILE, Entry, Places
from edgecount.apps.surveys.findings import Findings, Found
from edgecount.apps.surveys.results import Corrected, Survey, SurveyObject
from edgecount.apps.surveys.zoning import GroundZones
from edgecount_runtime import Objects
from edgecount_runtime.bundle import class_table

# What another flight shows has left, or come since, and so says nothing of a bay.
_MAY_BE_THERE = (merging.FEW_VIEWS, merging.OTHER_PHOTOS)


class Revision:
    """One run with one set of corrections. It does not change, so threads may share it.

    Attributes:
        objects: All of them in the order of their ids, with the rejected and those in no zone.
        entries: The correction of each that has one, by its id.
        unmatched: The corrections that fit nothing.
    """

    def __init__(
        self, findings: Findings, places: Places, zones: GroundZones | None, stored: Sequence[Entry]
    ) -> None:
        self.findings, self.places, self.zones = findings, places, zones
        self.entries, self.unmatched = places.match(stored), list[Entry]()
        self.objects = list(findings.objects)
        for id, entry in self.entries.items():
            self.objects[id - 1] = _corrected(self.objects[id - 1], entry)
        matched = {entry.id for entry in self.entries.values()}
        for entry in stored:
            if entry.id not in matched:
                self._add(entry)
        self._table = list(findings.overview.classes)
        names = [row.name for row in self._table]
        given = dict.fromkeys(found.item.class_name for found in self.objects)
        self._table += [class_table([*names, name])[-1] for name in given if name not in names]
        self.classes = [row.name for row in self._table]
        if zones:
            self._apply_zones(zones)
        self.survey = self._survey()

    def is_added(self, id: int) -> bool:
        return id > len(self.findings.objects)

    def is_listed(self, item: SurveyObject) -> bool:
        """With zones, the outputs hold only what is in one."""
        return bool(item.zones or not self.zones)

    def is_counted(self, item: SurveyObject) -> bool:
        return self.is_listed(item) and _is_there(item)

    def crop(self, id: int) -> bytes:
        if not self.is_added(id):
            return self.findings.picture(f"crop {id}")
        item, site, *_ = self.objects[id - 1]
        return self.places.crop(self.places.of(site, (item.longitude, item.latitude)))

    def _add(self, entry: Entry) -> None:
        """What a person saw is there, whether or not this run's model finds it."""
        place = self.places.locate(entry)
        if place is None or entry.verdict == "rejected":
            self.unmatched.append(entry)
            return
        id, (longitude, latitude) = len(self.objects) + 1, self.places.degrees(place)
        name = entry.class_name or entry.found_as
        item = SurveyObject(id, longitude, latitude, name, None, [], 0, [], review="added")
        within = self.zones.around(np.array([[longitude, latitude]]))[0] if self.zones else ()
        self.objects.append(Found(item, place.site, 0, within))
        self.entries[id] = entry

    def _apply_zones(self, zones: GroundZones) -> None:
        """A zone may count only some classes."""
        changed = [self.objects[id - 1] for id in self.entries]
        names = [found.item.class_name for found in changed]
        holders = zones.holding([found.within for found in changed], names, self.classes)
        for found, own in zip(changed, holders, strict=True):
            self.objects[found.item.id - 1] = found._replace(item=replace(found.item, zones=own))

    def _survey(self) -> Survey:
        overview = self.findings.overview
        counted = [found for found in self.objects if self.is_counted(found.item)]
        classes = Counter(found.item.class_name for found in counted)
        sites = Counter(found.site for found in counted)
        return Survey(
            objects=[found.item for found in counted],
            doubtful=[item for item, *_ in self.objects if item.doubt and self.is_listed(item)],
            classes={name: classes[name] for name in self.classes},
            zones=self._zone_records(self.zones) if self.zones else {},
            photos=[name for site in overview.maps for name, *_ in site.footprints],
            left_out=overview.left_out,
            sites=[site.summary | {"count": sites[n]} for n, site in enumerate(overview.maps)],
            warnings=overview.warnings + self._warnings(),
            model=overview.model,
            corrected=self._corrected() if self.entries or self.unmatched else None,
        )

    def _zone_records(self, zones: GroundZones) -> dict[str, dict[str, Any]]:
        """Of objects in the zones or not: one that is just outside a bay may still take it."""
        present = [item for item, *_ in self.objects if _is_there(item)]
        doubtful = [item for item, *_ in self.objects if item.doubt in _MAY_BE_THERE]
        coverage = [zone.coverage for zone in self.findings.overview.zones]
        holders = [item.zones for item in present]
        objects = self._in_degrees(present), self._in_degrees(doubtful)
        return zones.report(*objects, holders, self._table, coverage)

    def _in_degrees(self, items: list[SurveyObject]) -> Objects:
        return Objects.of(
            [(item.longitude, item.latitude) for item in items],
            class_id=[self.classes.index(item.class_name) for item in items],
            score=[item.score or 1 for item in items],
        )

    def _corrected(self) -> Corrected:
        originals = self.findings.objects
        checked = [self.objects[id - 1].item for id in sorted(self.entries)]
        return Corrected(
            model_count=sum(self.is_counted(found.item) for found in originals),
            checked=len(checked),
            accepted=[
                item
                for item in checked
                if item.review == "accepted" and originals[item.id - 1].item.doubt
            ],
            rejected=[item for item in checked if item.review == "rejected"],
            added=[item for item in checked if item.review == "added"],
            reclassed=[item for item in checked if item.model_class],
            unmatched=list(map(describe, self.unmatched)),
        )

    def _warnings(self) -> list[str]:
        warnings = []
        if self.unmatched:
            warnings.append(
                f"corrections that fit nothing in this survey are not applied: "
                f"{len(self.unmatched)}; the report lists them, and they stay in {FILE}"
            )
        added = (entry for id, entry in self.entries.items() if self.is_added(id))
        if missed := sum(entry.verdict == "accepted" for entry in added):
            warnings.append(
                f"accepted objects that this run does not find are counted as added: {missed}"
            )
        return warnings


def describe(entry: Entry) -> str:
    name = entry.class_name or entry.found_as
    return (
        f"{name} {entry.verdict} at latitude {entry.latitude:.6f}, longitude {entry.longitude:.6f}"
    )


def _is_there(item: SurveyObject) -> bool:
    return not item.doubt and item.review != "rejected"


def _corrected(found: Found, entry: Entry) -> Found:
    if entry.verdict == "rejected":
        return found._replace(item=replace(found.item, doubt="", review="rejected"))
    item = replace(found.item, doubt="", review="accepted")
    if entry.class_name not in (None, item.class_name):
        item = replace(item, class_name=entry.class_name or "", model_class=item.class_name)
    return found._replace(item=item)
