"""A survey's objects, as the review page corrects them."""

import hashlib
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, NoReturn

import msgspec

from edgecount.apps.studio.history import Change, StaleError
from edgecount.apps.studio.review.subject import Json, Judge, OneCorrection
from edgecount.apps.surveys import corrections
from edgecount.apps.surveys.findings import Findings, Found
from edgecount.apps.surveys.report import zone_outlines
from edgecount.apps.surveys.review import SurveyReview
from edgecount.apps.surveys.revision import Revision, describe
from edgecount.tables import printable


class Add(msgspec.Struct, tag=True):
    """The page chooses the key, so that it can go on with the object before it has an answer."""

    key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")]
    edition: str
    site: Annotated[int, msgspec.Meta(ge=0)]
    point: tuple[float, float]  # in the pixels of the site's map
    class_name: str = msgspec.field(name="class")


class Forget(msgspec.Struct, tag=True):
    """Drops a correction that fits nothing."""

    key: str


class SurveySubject:
    """A found object's key holds its run's edition, since a rerun gives its number to another."""

    pause = 0.2

    def __init__(self, folder: Path) -> None:
        self.review, self.output, self.work = SurveyReview(folder), folder, str(folder.resolve())

    def listing(self) -> Json:
        revision = self.review.revision()
        findings, edition = revision.findings, _edition(revision.findings)

        def order(found: Found) -> tuple[bool, bool, float]:
            """The likeliest of the doubtful, and then the least certain of the counted."""
            item = found.item
            certainty = -item.certainty if item.doubt else item.certainty
            return not revision.is_listed(item), not item.doubt, certainty

        maps = [
            {
                "picture": f"{edition}-map-{number}",
                "size": (site.grid.width, site.grid.height),
                "zones": [
                    ring.round(1).tolist()
                    for rings in zone_outlines(site, revision.zones).values()
                    for ring in rings
                ],
            }
            for number, site in enumerate(findings.overview.maps)
        ]
        return {
            "kind": "survey",
            "edition": edition,
            "title": printable(findings.overview.title),
            "maps": maps,
            "items": [_item(revision, found) for found in sorted(findings.objects, key=order)],
        }

    def state(self) -> Json:
        revision = self.review.revision()
        survey, marks, added = revision.survey, {}, []
        for id, entry in revision.entries.items():
            found = revision.objects[id - 1]
            name = found.item.class_name if entry.class_name else None
            marks[_key(revision, id)] = (
                found.item.review,
                name,
                not revision.is_listed(found.item),
            )
            added += [_item(revision, found)] if revision.is_added(id) else []
        spaces = survey.spaces
        words = "{free} of {capacity} spaces are free, and {unknown} unknown."
        return {
            "edition": _edition(revision.findings),
            "marks": marks,
            "added": added,
            "count": survey.count,
            "checked": len(marks),
            "classes": list(survey.classes.items()),
            "notes": [words.format(**{"unknown": 0} | spaces)] if spaces else [],
            "unmatched": [(entry.id, describe(entry)) for entry in revision.unmatched],
        }

    def change(self, command: Json) -> Change:
        order, revision = msgspec.convert(command, Judge | Add | Forget), self.review.revision()
        entry_id, entry, title = order.key, None, "forgetting a correction"
        if isinstance(order, Judge):
            id = _id(revision, order.key) or _stale()
            entry_id, entry = self.review.judged(id, order.correction)
            title = order.title(f"object {id}")
        elif isinstance(order, Add):
            maps = revision.findings.overview.maps
            if order.edition != _edition(revision.findings) or order.site >= len(maps):
                _stale()
            longitude, latitude = maps[order.site].degrees(order.point).tolist()
            entry = self.review.added(entry_id, longitude, latitude, order.class_name)
            title = "adding an object"
        elif all(each.id != entry_id for each in revision.unmatched):
            _stale()
        store = partial(self.review.store, entry_id, write=False)
        part = OneCorrection(partial(self.review.stored, entry_id), store)
        return Change(title, part, partial(store, entry), {"key": order.key})

    def picture(self, name: str) -> bytes | None:
        revision = self.review.revision()
        for number in range(len(revision.findings.overview.maps)):
            if name == f"{_edition(revision.findings)}-map-{number}":
                return revision.findings.picture(f"map {number}")
        id = _id(revision, name)
        return revision.crop(id) if id else None

    def is_stale(self) -> bool:
        stored, page = self.output / corrections.FILE, self.output / "report.html"
        if not (stored.is_file() and page.is_file()):
            return stored.is_file()
        return stored.stat().st_mtime_ns >= page.stat().st_mtime_ns

    def write(self) -> None:
        self.review.write()


def _item(revision: Revision, found: Found) -> Json:
    item, site = found.item, revision.findings.overview.maps[found.site]
    seen = f"Its score is {item.score or 0:.2f}, in {len(item.photos)} of {item.views} photos."
    zones = f" It is in {', '.join(item.zones)}." if item.zones else ""
    return {
        "key": _key(revision, item.id),
        "name": f"{item.id}",
        "class": item.class_name,
        "doubt": item.doubt,
        "outside": not revision.is_listed(item),
        "about": (seen if item.photos else "The model does not find it.") + zones,
        "site": found.site,
        "point": site.pixels((item.longitude, item.latitude)).round(1).tolist(),
    }


def _key(revision: Revision, id: int) -> str:
    if revision.is_added(id):
        return revision.entries[id].id
    return f"{_edition(revision.findings)}-{id}"


def _id(revision: Revision, key: str) -> int | None:
    number = key.removeprefix(f"{_edition(revision.findings)}-")
    if number != key and number.isdecimal() and 0 < int(number) <= len(revision.findings.objects):
        return int(number)
    return next((id for id, entry in revision.entries.items() if entry.id == key), None)


@lru_cache(1)
def _edition(findings: Findings) -> str:
    digest = hashlib.sha256(ascii(findings.overview).encode())
    for found in findings.objects:
        digest.update(ascii(found).encode())
    return digest.hexdigest()[:12]


def _stale() -> NoReturn:
    raise StaleError("the survey or its corrections have changed since; look at it again")
