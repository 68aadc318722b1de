"""A survey from start to end: read, place, count, merge, and write."""

import logging
import time
from collections import Counter as Occurrences
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from edgecount.apps.surveys.folders import Files, find_files, into_sites, sort_out
from edgecount.apps.surveys.merging import merge
from edgecount.apps.surveys.orthomosaics import Orthomosaic
from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto, read_photo
from edgecount.apps.surveys.placing import Placed, place
from edgecount.apps.surveys.positions import with_positions
from edgecount.apps.surveys.report import write_report
from edgecount.apps.surveys.results import Survey, write_objects
from edgecount.apps.surveys.sites import PhotoSite, Site
from edgecount.apps.surveys.totals import total
from edgecount.apps.surveys.videos import video_photos
from edgecount.apps.surveys.workspace import Workspace, open_workspace
from edgecount.apps.surveys.zoning import GroundZones
from edgecount.progress import progress_bar
from edgecount_runtime import BudgetError, Counter, EdgecountError, ImageError, Objects
from edgecount_runtime.ground import focal_pixels
from edgecount_runtime.images import Scaling
from edgecount_runtime.system import MIB, WriteError, check_writable_file, release_freed_memory
from edgecount_runtime.system.arguments import PathName, check_path, check_positive

log = logging.getLogger(__name__)

Advance = Callable[[float], None]  # takes the share of a stage that is done

# Where each stage starts and ends on the progress bar.
_STAGES = {
    "reading": (0.0, 0.3),
    "placing": (0.3, 0.45),
    "counting": (0.45, 0.8),
    "merging": (0.8, 0.82),
    "reporting": (0.82, 1.0),
}
# What a survey holds beside the counter. Placing is over before the sightings are merged.
_MAP_MEMORY, _PHOTO_MEMORY, _SIGHTING_MEMORY = 64 * MIB, 64_000, 600


def survey(
    counter: Counter,
    photos: PathName,
    output: PathName,
    *,
    positions: PathName | None = None,
    height: float | None = None,
    focal_length: float | None = None,
) -> Survey:
    """Count each object once in the overlapping photos of a drone flight.

    Args:
        counter: From `edgecount_runtime.load`. Its zones are in longitude and latitude.
        photos: A folder of photos, a DJI video with its .SRT file beside it, or a GeoTIFF.
        output: The folder for objects.geojson, objects.csv, doubtful.geojson and report.html.
            A survey that was interrupted goes on from where it stopped.
        positions: A file like OpenDroneMap's geo.txt, which overrides the photos' own tags.
            By default, a geo.txt in the folder of photos.
        height: Metres above the ground, for photos that do not state theirs.
        focal_length: The lens in millimetres, as a 35 mm equivalent, in place of the photos' own.

    Raises:
        EdgecountError: If no photo can be placed. Other faults of a file only leave it out.
    """
    check_positive("height", height)
    check_positive("focal_length", focal_length)
    for name, path in (("photos", photos), ("output", output), ("positions", positions)):
        check_path(name, path)
    source, folder = Path(photos), Path(output)
    zones = GroundZones(counter.zones) if counter.zones and counter.zones.zones else None
    files = find_files(source)
    if positions is not None:
        files.positions = Path(positions)
    check_writable_file(folder / "report.html")
    with open_workspace(folder) as workspace, progress_bar("Surveying") as show, _warning_once():
        job = _Job(_without_zones(counter), source, workspace, zones, show, files.left_out)
        if files.orthomosaics:
            sites = [job.orthomosaic(*files.orthomosaics.popitem())]
        else:
            sites = job.photo_sites(job.read(files, height, focal_length))
        with job.stage("reporting") as advance:
            classes = counter.classes
            result, maps = total(sites, job.left_out, zones, classes, counter.describe())
            write_report(
                folder / "report.html", source.resolve().name, result, maps, zones, advance
            )
            write_objects(folder, result)
    for warning in result.warnings:
        log.warning("%s", warning)
    return replace(result, seconds=job.seconds)


@contextmanager
def _warning_once() -> Iterator[None]:
    """What is amiss with one photo's scale is amiss with hundreds."""
    logger, said = logging.getLogger(Scaling.__module__), set()

    def is_new(record: logging.LogRecord) -> bool:
        new = record.msg not in said
        said.add(record.msg)
        return new

    logger.addFilter(is_new)
    try:
        yield
    finally:
        logger.removeFilter(is_new)


def _without_zones(counter: Counter) -> Counter:
    """They are applied on the ground, after the photos are merged."""
    view = counter.holding(0)
    view.zones = None
    return view


@dataclass
class _Job:
    counter: Counter
    source: Path
    workspace: Workspace
    zones: GroundZones | None
    show: Callable[[float, str], None]
    left_out: list[LeftOut]
    seconds: dict[str, float] = field(default_factory=dict)
    photos: int = 0
    sightings: int = 0

    @contextmanager
    def stage(self, name: str) -> Iterator[Advance]:
        (start, end), started = _STAGES[name], time.perf_counter()
        yield lambda done: self.show(start + done * (end - start), name)
        release_freed_memory()
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - started

    def orthomosaic(self, name: str, path: Path) -> Site:
        site = Orthomosaic(name, path)
        if self.zones:
            self.zones.check_near(site.frame.degrees(site.footprints[0]))
        with self.stage("counting") as advance:
            advance(0)
            site.add(self._objects(path, None))
        return site

    def read(
        self, files: Files, height: float | None, focal_length: float | None
    ) -> list[SurveyPhoto]:
        """The photos that have a position, look down, and can be decoded."""
        with self.stage("reading") as advance:
            photos = []
            for name, path in files.photos.items():
                with self._leaving_out(name, path):
                    photos.append(read_photo(name, path))
            for name, path in files.videos.items():
                with self._leaving_out(name, path, EdgecountError):
                    frames, gaps = video_photos(name, path, self.workspace, advance)
                    photos += frames
                    self.left_out += gaps
            if files.positions:
                photos = with_positions(photos, files.positions)
            if focal_length:
                photos = [
                    replace(s, focal_length=focal_pixels(focal_length, s.size)) for s in photos
                ]
            photos, unusable = sort_out(photos, height)
            self.left_out += unusable
            if self.zones and photos:
                self.zones.check_near(np.array([(s.longitude, s.latitude) for s in photos]))
            self.photos = len(photos)
            if photos and self._within_budget().budget.room <= 0:
                self._within_budget().count(photos[0].path)  # it refuses, and names what would do
            readable = []
            for done, photo in enumerate(photos):
                advance(done / len(photos))
                with self._leaving_out(photo.name, photo.path):
                    self.workspace.features(photo)
                    readable.append(photo)
        return readable

    def photo_sites(self, photos: list[SurveyPhoto]) -> list[Site]:
        placed = []
        with self.stage("placing") as advance:
            groups = into_sites(photos) if photos else []
            for group, part in zip(groups, _shares(advance, groups), strict=True):
                site, unplaced = place(group, self.workspace.match, part)
                placed += [site] if site.photos else []
                self.left_out += unplaced
            self.workspace.features.cache_clear()
        if not placed:
            raise self._nothing_to_survey()
        with self.stage("counting") as advance:
            parts = _shares(advance, [site.photos for site in placed])
            found = [self._count(site, part) for site, part in zip(placed, parts, strict=True)]
        if reused := sum(len(site.photos) for site in placed) - self.workspace.counted:
            log.info("%d photos were counted by an earlier run", reused)
        with self.stage("merging"):
            return [_merged(site, objects) for site, objects in zip(placed, found, strict=True)]

    def _count(self, site: Placed, advance: Advance) -> list[Objects | None]:
        found: list[Objects | None] = []
        for done, (photo, gsd) in enumerate(zip(site.photos, site.cameras.gsds, strict=True)):
            advance(done / len(site.photos))
            found.append(None)
            with self._leaving_out(photo.name, photo.path):
                found[-1] = self._objects(photo.path, float(gsd))
        if all(objects is None for objects in found):
            raise self._nothing_to_survey()
        return found

    def _objects(self, path: Path, gsd: float | None) -> Objects:
        objects = self.workspace.count(self._within_budget(), path, gsd)
        self.sightings += len(objects)
        if (budget := self._within_budget().budget).room < 0:
            raise BudgetError(
                f"the objects found so far need more than {budget.limit // MIB}M; raise "
                "`max_memory`, and the survey goes on from here"
            )
        return objects

    def _within_budget(self) -> Counter:
        growing = max(self.photos * _PHOTO_MEMORY, self.sightings * _SIGHTING_MEMORY)
        return self.counter.holding(_MAP_MEMORY + growing)

    @contextmanager
    def _leaving_out(
        self, name: str, path: Path, fault: type[EdgecountError] = ImageError
    ) -> Iterator[None]:
        try:
            yield
        except (BudgetError, WriteError):  # no fault of the file's, and it would change the total
            raise
        except fault as error:
            reason = str(error).removeprefix(f"{path}: ").replace(str(path), "it", 1)
            self.left_out.append(LeftOut(name, reason))

    def _nothing_to_survey(self) -> EdgecountError:
        if not self.left_out:
            return EdgecountError(
                f"{self.source} holds no photos, video or GeoTIFF; check the path"
            )
        return EdgecountError(
            f"{self.source}: no photo can be placed on the ground. "
            + ". ".join(summarise(self.left_out)[:3])
        )


def summarise(left_out: list[LeftOut]) -> list[str]:
    """A line for each kind of reason, the commonest first."""
    kinds = Occurrences(map(_kind, left_out))
    first = {_kind(item): item for item in reversed(left_out)}
    return [
        f"{first[kind].source}{f' and {count - 1} like it' * (count > 1)}: {first[kind].reason}"
        for kind, count in kinds.most_common()
    ]


def _kind(item: LeftOut) -> str:
    """A reason without its numbers and file names."""
    return " ".join(word for word in item.reason.split() if word.strip(",;").isalpha())


def _shares(advance: Advance, groups: list[list[SurveyPhoto]]) -> Iterator[Advance]:
    """A stage's progress, divided among groups of photos."""
    everything, before = sum(map(len, groups)), 0

    def share(start: int, size: int) -> Advance:
        return lambda done: advance((start + done * size) / everything)

    for group in groups:
        yield share(before, len(group))
        before += len(group)


def _merged(site: Placed, found: list[Objects | None]) -> Site:
    """A photo that could not be counted is no evidence of empty ground."""
    site = site.take(np.flatnonzero([objects is not None for objects in found]))
    counted = [objects for objects in found if objects is not None]
    flights = np.array([photo.flight for photo in site.photos])
    return PhotoSite(site, merge(site.cameras, counted, site.blocks, flights))
