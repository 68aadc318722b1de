"""Correcting a survey, and writing the files that follow from it."""

import math
import os
import threading
from pathlib import Path

import msgspec

from edgecount.apps.reports import Correction
from edgecount.apps.surveys import corrections, findings
from edgecount.apps.surveys.corrections import Entry, Places, read_corrections, write_corrections
from edgecount.apps.surveys.findings import Findings
from edgecount.apps.surveys.report import write_report
from edgecount.apps.surveys.results import Survey, SurveyObject, write_objects
from edgecount.apps.surveys.revision import Revision
from edgecount.apps.surveys.zoning import GroundZones
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import PathName, checked, file_stamp, wrong_argument


class SurveyReview:
    """The folder that `survey` wrote, and a person's corrections of it.

    Each correction is saved at once, and the report and the files of objects are written again.
    To make many, give each `write=False`, and call `write` after the last.
    """

    @checked
    def __init__(self, folder: PathName) -> None:
        self.folder, self._lock = Path(folder), threading.RLock()
        self._run: object = None  # the stamps of the two files, as they were last read
        self._corrections: object = None
        self.revision()

    @property
    def survey(self) -> Survey:
        """The corrected result."""
        return self.revision().survey

    @property
    def objects(self) -> list[SurveyObject]:
        """All of them, with the doubtful, the rejected and those in no zone."""
        return [found.item for found in self.revision().objects]

    @property
    def unmatched(self) -> list[Entry]:
        """The corrections that fit nothing in this run. They stay until they are forgotten."""
        return self.revision().unmatched

    def correct(self, id: int, correction: Correction | None, *, write: bool = True) -> None:
        """Accept, reclass or reject an object, or with None take that back.

        An added object is removed by a rejection, as by None.
        """
        self.store(*self.judged(id, correction), write=write)

    @checked
    def add(
        self, longitude: float, latitude: float, class_name: str, *, write: bool = True
    ) -> SurveyObject:
        """Add an object that the model missed."""
        entry = self.added(_new_id(), longitude, latitude, class_name)
        self.store(entry.id, entry, write=write)
        revision = self.revision()
        return next(revision.objects[n - 1].item for n, e in revision.entries.items() if e == entry)

    def forget(self, entry: Entry, *, write: bool = True) -> None:
        """Drop one of the `unmatched`."""
        self.store(entry.id, None, write=write)

    def write(self) -> Survey:
        """Write report.html, objects.geojson, objects.csv, objects.kml and doubtful.geojson."""
        revision = self.revision()
        write_objects(self.folder, revision.findings.overview.title, revision.survey)
        write_report(self.folder / "report.html", revision)
        return revision.survey

    def revision(self) -> Revision:
        """As the files are now: another run or another program may have written them."""
        with self._lock:
            if not (run := file_stamp(self.folder / findings.FILE)):
                raise EdgecountError(
                    f"{self.folder} has no {findings.FILE}, which an earlier version did not "
                    f"write; run edgecount survey PHOTOS -o {self.folder} again"
                )
            if run != self._run:
                found = Findings(self.folder)
                self._basis = found, Places(found), GroundZones.of(found.overview.zones)
                self._run = run
            if (stamps := (run, file_stamp(self.folder / corrections.FILE))) != self._corrections:
                self._stored = {entry.id: entry for entry in read_corrections(self.folder)}
                self._revision = Revision(*self._basis, list(self._stored.values()))
                self._corrections = stamps
            return self._revision

    def judged(self, id: int, correction: Correction | None) -> tuple[str, Entry | None]:
        """The arguments of `store` that `correct` amounts to."""
        revision = self.revision()
        if not (isinstance(id, int) and 1 <= id <= len(revision.objects)):
            raise wrong_argument("id", "that of an object of the survey", id)
        earlier = revision.entries.get(id)
        entry_id = earlier.id if earlier else _new_id()
        if correction is None or (revision.is_added(id) and correction.verdict == "rejected"):
            return entry_id, None
        name = self._spelt(correction.class_name) if correction.class_name else None
        if earlier and revision.is_added(id):
            return entry_id, msgspec.structs.replace(earlier, class_name=name or earlier.class_name)
        item, site, *_ = revision.findings.objects[id - 1]
        place = revision.places.of(site, (item.longitude, item.latitude))
        entry = revision.places.entry(entry_id, place, correction.verdict, name, item.class_name)
        return entry_id, entry

    def added(self, entry_id: str, longitude: float, latitude: float, class_name: str) -> Entry:
        """The entry that `add` stores."""
        places, name = self.revision().places, self._spelt(class_name)
        place = (
            places.seen_at((longitude, latitude)) if math.isfinite(longitude + latitude) else None
        )
        if place is None:
            raise EdgecountError(
                f"no photo shows latitude {latitude:.6f}, longitude {longitude:.6f}; "
                "add the object where the mosaic shows it"
            )
        return places.entry(entry_id, place, "added", name, name)

    def stored(self, entry_id: str) -> Entry | None:
        with self._lock:
            self.revision()
            return self._stored.get(entry_id)

    def store(self, entry_id: str, entry: Entry | None, *, write: bool = True) -> None:
        with self._lock:
            if self.stored(entry_id) != entry:
                entries = self._stored | {entry_id: entry}
                write_corrections(self.folder, [each for each in entries.values() if each])
                self._corrections = None
        if write:
            self.write()

    def _spelt(self, name: str) -> str:
        """As the survey has it, so that "Car" is no second class."""
        name = (Correction("accepted", name).class_name or "").strip()
        return next((n for n in self.revision().classes if n.casefold() == name.casefold()), name)


def _new_id() -> str:
    return os.urandom(8).hex()
