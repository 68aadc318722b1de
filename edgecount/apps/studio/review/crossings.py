"""The crossings of a road, as the review page corrects them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec

from edgecount.apps.reports import CrossingReview, ListedCrossing, remaking
from edgecount.apps.reports.writing import remake_report, report
from edgecount.apps.studio.history import Change, StaleError
from edgecount.apps.studio.review.subject import Json, Judge, OneCorrection
from edgecount.tables import printable
from edgecount_runtime import EdgecountError

_TOGETHER = 0.5  # seconds
_MILE = 1.609344  # kilometres


class CrossingsSubject:
    """Of records or a store, or of all those that a report's folder was made of."""

    pause = 1.5  # a long count's workbook takes seconds, which the next keys would share

    def __init__(self, source: Path) -> None:
        self._records, self.output = [source], source
        if source.is_dir():
            self._records = remaking.records_of(source)
        else:
            own = source.with_name(f"{source.name}.report")
            self.output = remaking.latest_report(source) or own
        if missing := [path for path in self._records if not path.is_file()]:
            raise EdgecountError(
                f"{source} was made of {missing[0]}, which is not there; put it back, "
                f"or run edgecount report RECORDS -o {source} again"
            )
        options = remaking.read_recipe(self.output).options if self._has_recipe() else None
        self._in_miles = bool(options and options.units == "imperial")
        zone = options.time_zone if options else None
        self._reviews = [CrossingReview(path, zone) for path in self._records]
        self._crossings = {c.id: (each, c) for each in self._reviews for c in each.crossings}
        if not self._crossings:
            raise EdgecountError(
                f"{source} holds no crossings; give edgecount watch a line in its `zones` file"
            )
        self.work, self._title = str(self._records[0].resolve()), source.resolve().name
        self._edition = hashlib.sha256(" ".join(self._crossings).encode()).hexdigest()[:12]
        self._totals = Counter(crossing.class_name for _, crossing in self._crossings.values())
        self._vehicles = defaultdict[tuple[CrossingReview, str], list[ListedCrossing]](list)
        for review, crossing in self._crossings.values():
            self._vehicles[review, crossing.vehicle].append(crossing)
        self.state()  # a damaged file of corrections is refused at once

    def listing(self) -> Json:
        pairs = sorted(self._crossings.values(), key=lambda pair: pair[1].time)
        doubts = {
            key: why for each in self._reviews for key, why in _doubts(each.crossings).items()
        }
        several = len({crossing.camera for _, crossing in pairs}) > 1
        items = [
            {
                "key": crossing.id,
                "name": _clock(crossing.moment or crossing.elapsed),
                "class": crossing.class_name,
                "doubt": doubts.get(crossing.id, ""),
                "way": f"{crossing.camera}: " * several + f"{crossing.line}, {crossing.direction}",
                "about": self._about(crossing),
                "blind": crossing.crop is None,
                "rank": rank,
            }
            for rank, (_, crossing) in enumerate(pairs)
        ]
        items.sort(key=lambda item: not item["doubt"])
        about = {"kind": "crossings", "edition": self._edition, "title": printable(self._title)}
        return about | {"maps": [], "items": items}

    def state(self) -> Json:
        marks: dict[str, tuple[str | None, str | None]] = {}
        for review in self._reviews:
            corrections = review.corrections
            marks |= {id: (each.verdict, None) for id, each in corrections.items()}
            for vehicle, name in review.given_classes.items():
                for crossing in self._vehicles[review, vehicle]:
                    marks[crossing.id] = (marks.get(crossing.id, (None,))[0], name)
        classes = Counter({name: 0 for each in self._reviews for name in each.classes})
        classes.update(self._totals)
        for id, (verdict, given) in marks.items():
            found = self._crossings[id][1].class_name
            classes[found] -= 1
            classes[given or found] += verdict != "rejected"
        return {
            "edition": self._edition,
            "marks": marks,
            "added": [],
            "count": classes.total(),
            "checked": sum(verdict is not None for verdict, _ in marks.values()),
            "classes": list(classes.items()),
            "notes": self._notes(),
            "unmatched": [],
        }

    def change(self, command: Json) -> Change:
        order = msgspec.convert(command, Judge)
        if order.key not in self._crossings:
            raise StaleError("these records do not hold that crossing; load the page again")
        review, crossing = self._crossings[order.key]
        correct = partial(review.correct, order.key)
        part = OneCorrection(partial(review.correction, order.key), correct)
        title = order.title(f"the crossing at {_clock(crossing.moment or crossing.elapsed)}")
        return Change(title, part, partial(correct, order.correction), {"key": order.key})

    def picture(self, name: str) -> bytes | None:
        with suppress(KeyError, OSError):  # `watch` deletes old crops to keep within its disk
            crop = self._crossings[name][1].crop
            return crop.read_bytes() if crop else None
        return None

    def is_stale(self) -> bool:
        if not self._has_recipe():
            return any(review.path.is_file() for review in self._reviews)
        made_with = remaking.read_recipe(self.output).corrections
        return made_with != remaking.corrections_digest(self._records)

    def write(self) -> None:
        if self._has_recipe():
            remake_report(self.output)
        else:
            report(self._records, self.output)

    def _has_recipe(self) -> bool:
        return (self.output / remaking.FILE).is_file()

    def _about(self, crossing: ListedCrossing) -> str:
        words = [f"{crossing.moment:%Y-%m-%d}"] if crossing.moment else []
        if (speed := crossing.speed) is not None:
            words.append(f"{speed / _MILE:.0f} mph" if self._in_miles else f"{speed:.0f} km/h")
        return ", ".join([*words, f"track {crossing.track}"])

    def _notes(self) -> list[str]:
        notes = []
        if lost := sum(review.unmatched for review in self._reviews):
            notes.append(
                f"Corrections that fit no crossing of these records: {lost}. They stay in the file."
            )
        if not any(crossing.crop for _, crossing in self._crossings.values()):
            notes.append(
                "No crop is to be found. Give edgecount watch --crops, to see each vehicle."
            )
        return notes


def _doubts(crossings: Sequence[ListedCrossing]) -> dict[str, str]:
    """Records hold no score, so these are the signs of one vehicle that is counted twice."""
    by_way, by_vehicle, doubts = defaultdict(list), defaultdict(list), {}
    for each in crossings:
        by_way[each.camera, each.line, each.direction].append(each)
        by_vehicle[each.vehicle, each.line].append(each)
    for own in by_way.values():
        for first, second in pairwise(own):
            if second.time - first.time <= _TOGETHER:
                doubts[first.id] = doubts[second.id] = "another crosses within half a second"
    for own in by_vehicle.values():
        if len(own) > 1:
            doubts |= {each.id: "it crosses this line more than once" for each in own}
    return doubts


def _clock(moment: datetime | float) -> str:
    if isinstance(moment, datetime):
        return f"{moment:%H:%M:%S}"
    return str(timedelta(seconds=int(moment)))
