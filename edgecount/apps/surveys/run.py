"""A survey from start to end: read, place, count, merge, and write."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from edgecount.apps.surveys.corrections import read_corrections
from edgecount.apps.surveys.findings import Overview, save_findings
from edgecount.apps.surveys.fixes import without_strays
from edgecount.apps.surveys.folders import (
    Files,
    find_files,
    into_sites,
    sort_out,
    without_take_offs,
)
from edgecount.apps.surveys.merging import Merged, merge
from edgecount.apps.surveys.mosaics import draw_sites
from edgecount.apps.surveys.orthomosaics import Orthomosaic
from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto, read_photo
from edgecount.apps.surveys.placing import Placed, place
from edgecount.apps.surveys.positions import compare_with_tags, with_positions
from edgecount.apps.surveys.results import Survey, summarise
from edgecount.apps.surveys.review import SurveyReview
from edgecount.apps.surveys.sites import PhotoSite, Site
from edgecount.apps.surveys.totals import map_sites, number_objects
from edgecount.apps.surveys.videos import video_photos
from edgecount.apps.surveys.workspace import Workspace, open_workspace
from edgecount.apps.surveys.zoning import GroundZones
from edgecount.progress import progress_bar
from edgecount_runtime import BudgetError, Counter, EdgecountError, ImageError, Objects
from edgecount_runtime.ground import focal_pixels, size_error
from edgecount_runtime.images import Scaling
from edgecount_runtime.system import (
    MIB,
    PathName,
    Positive,
    WriteError,
    check_writable_file,
    checked,
    release_freed_memory,
)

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
_FEW_FEATURES = 100  # of a photo; even bare asphalt has several times as many
_IF_OBLIQUE = (
    "make an orthomosaic of the photos, as OpenDroneMap does, and survey that GeoTIFF; "
    "or fly again with the camera straight down"
)


@checked
def survey(
    counter: Counter,
    photos: PathName,
    output: PathName,
    *,
    positions: PathName | None = None,
    height: Positive | None = None,
    focal_length: Positive | None = None,
) -> Survey:
    """Count each object once in the overlapping photos of a drone flight.

    Args:
        counter: From `edgecount_runtime.load`. Its zones are in longitude and latitude.
        photos: A folder of photos, a DJI video with its .SRT file beside it, or a GeoTIFF.
        output: The folder for report.html, mosaic.tif, and the objects as GeoJSON, KML and CSV.
            A survey that was interrupted goes on from where it stopped, and the corrections that
            a person made there are applied.
        positions: A file like OpenDroneMap's geo.txt, which overrides the photos' own tags.
            By default, a geo.txt in the folder of photos.
        height: The flight's metres above the ground, in place of what the photos state.
        focal_length: The lens in millimetres, as a 35 mm equivalent, in place of the photos' own.

    Raises:
        EdgecountError: If no photo can be placed. Other faults of a file only leave it out.
    """
    source, folder = Path(photos), Path(output)
    zones = GroundZones(counter.zones) if counter.zones and counter.zones.zones else None
    files = find_files(source)
    if positions is not None:
        files.positions = Path(positions)
    check_writable_file(folder / "report.html")
    read_corrections(folder)  # a damaged file is refused before the slow work
    with open_workspace(folder) as workspace, progress_bar("Surveying") as show, _warning_once():
        job = _Job(counter, source, workspace, zones, height, show, files.left_out)
        if files.orthomosaics:
            sites = [job.orthomosaic(*files.orthomosaics.popitem())]
        else:
            sites = job.photo_sites(job.read(files, focal_length))
        with job.stage("reporting") as advance:
            job.save(folder, sites, advance)
            sites.clear()  # the findings take their place in memory
            result = SurveyReview(folder).write()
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


@dataclass
class _Job:
    counter: Counter
    source: Path
    workspace: Workspace
    zones: GroundZones | None
    height: float | None
    show: Callable[[float, str], None]
    left_out: list[LeftOut]
    warnings: list[str] = field(default_factory=list)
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

    def read(self, files: Files, focal_length: float | None) -> list[SurveyPhoto]:
        """The photos that have a position, look down, and show something."""
        with self.stage("reading") as advance:
            photos = self._tagged(files, advance)
            if files.positions:
                tagged, photos = photos, with_positions(photos, files.positions)
                self.warnings += compare_with_tags(tagged, photos, files.positions)
            if focal_length:
                photos = [
                    replace(p, focal_length=focal_pixels(focal_length, p.size)) for p in photos
                ]
            photos, unusable = sort_out(photos, self.height)
            self.left_out += unusable
            if self.zones and photos:
                self.zones.check_near(np.array([photo.place for photo in photos]))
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
        with self.stage("placing") as advance:
            groups = into_sites(without_strays(photos, self.workspace.match)) if photos else []
            placed = list(map(self._place, groups, _shares(advance, groups)))
            self.workspace.features.cache_clear()
        with self.stage("counting") as advance:
            parts = _shares(advance, [site.photos for site in placed])
            counted = list(map(self._count, placed, parts))
        if reused := sum(len(site.photos) for site in placed) - self.workspace.counted:
            log.info("%d photos were counted by an earlier run", reused)
        with self.stage("merging"):
            sites: list[Site] = [
                PhotoSite(site, merge(site.cameras, found, site.blocks, site.flights))
                for site, found in counted
                if found
            ]
        if not sites:
            raise self._nothing_to_survey()
        return sites

    def save(self, folder: Path, sites: list[Site], advance: Advance) -> None:
        table = list(self.counter.detector.classes)
        maps, zones, warnings = map_sites(sites, self.zones)
        title, model = self.source.resolve().name, self.counter.describe()
        warnings = self.warnings + warnings
        if sum("oblique" in item.reason for item in self.left_out) > sum(
            len(s.names) for s in sites
        ):
            warnings.append(f"most of the photos are oblique, and are left out; {_IF_OBLIQUE}")
        overview = Overview(title, model, table, maps, zones, sorted(self.left_out), warnings)
        numbered = number_objects(sites, self.zones, [row.name for row in table])
        by_site: dict[Site, dict[int, Merged]] = {site: {} for site in sites}
        for found, merged in numbered:
            by_site[sites[found.site]][found.item.id] = merged
        pictures = draw_sites(folder, self.source, by_site, advance)
        save_findings(folder, overview, (found for found, _ in numbered), pictures)

    def _tagged(self, files: Files, advance: Advance) -> list[SurveyPhoto]:
        photos = []
        for name, path in files.photos.items():
            with self._leaving_out(name, path):
                photos.append(read_photo(name, path))
        for name, path in files.videos.items():
            with self._leaving_out(name, path, EdgecountError):
                frames, gaps = video_photos(name, path, self.workspace, advance)
                photos += frames
                self.left_out += gaps
                if gaps:
                    self.warnings.append(f"parts of {name} are left out, so the site may hold more")
        return photos

    def _place(self, photos: list[SurveyPhoto], advance: Advance) -> Placed:
        photos, take_offs = without_take_offs(photos)
        site, unplaced = place(photos, self.workspace.match, self.height, advance)
        self.left_out += take_offs + unplaced
        return site

    def _count(self, site: Placed, advance: Advance) -> tuple[Placed, list[Objects]]:
        """Only the photos whose objects, or lack of them, are evidence."""
        found: list[Objects] = []
        reasons = []
        for photo, gsd, loose in zip(site.photos, site.cameras.gsds, site.loose, strict=True):
            advance(len(found) / len(site.photos))
            try:
                objects = self._objects(photo.path, float(gsd))
                reason = self._blurred(photo) if loose and not len(objects) else ""
            except BudgetError:
                raise
            except ImageError as error:
                objects, reason = Objects.of([]), _reason(error, photo.path)
            found.append(objects)
            reasons.append(reason)
        if not (self.height or site.measured.all()):
            reasons = [
                a or b for a, b in zip(reasons, self._wrong_heights(site, found), strict=True)
            ]
        site, left_out = site.without(reasons)
        self.left_out += left_out
        return site, [objects for objects, reason in zip(found, reasons, strict=True) if not reason]

    def _blurred(self, photo: SurveyPhoto) -> str:
        sharp = len(self.workspace.features(photo).points) >= _FEW_FEATURES
        return "" if sharp else "it shows too little detail to tell that its ground is empty"

    def _wrong_heights(self, site: Placed, found: list[Objects]) -> list[str]:
        """Where only a stated height gives the scale, the objects' sizes must bear it out."""
        scaling, reasons = self.counter.scaling, np.full(len(found), "", object)
        for flight in set(site.flights[~site.measured]):
            own = np.flatnonzero((site.flights == flight) & ~site.measured)
            metres = np.concatenate([found[row].size * site.cameras.gsds[row] for row in own])
            error = size_error(metres, 1, scaling.object_size, scaling.model_gsd) or 1
            if error != 1:
                stated = np.median(site.cameras.poses[own, 2])
                reasons[own] = (
                    f"by its objects' sizes it was taken about {stated / error:.0f} m above the "
                    f"ground, and not {stated:.0f} m; give `height`"
                )
        return reasons.tolist()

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
        """Without the zones, which are applied on the ground after the photos are merged."""
        growing = max(self.photos * _PHOTO_MEMORY, self.sightings * _SIGHTING_MEMORY)
        budget = self.counter.budget.holding(_MAP_MEMORY + growing)
        return Counter(self.counter.model, budget, replace(self.counter.options, zones=None))

    @contextmanager
    def _leaving_out(
        self, name: str, path: Path, fault: type[EdgecountError] = ImageError
    ) -> Iterator[None]:
        try:
            yield
        except (BudgetError, WriteError):  # no fault of the file's, and it would change the total
            raise
        except fault as error:
            self.left_out.append(LeftOut(name, _reason(error, path)))

    def _nothing_to_survey(self) -> EdgecountError:
        if not self.left_out:
            return EdgecountError(
                f"{self.source} holds no photos, video or GeoTIFF; check the path"
            )
        lines = summarise(self.left_out)[:3]
        if any("oblique" in item.reason for item in self.left_out):
            lines.append(f"For an oblique flight, {_IF_OBLIQUE}")
        return EdgecountError(
            f"{self.source}: no photo can be placed on the ground. " + ". ".join(lines)
        )


def _shares(advance: Advance, groups: list[list[SurveyPhoto]]) -> Iterator[Advance]:
    """A stage's progress, divided among groups of photos."""
    everything, before = sum(map(len, groups)), 0

    def share(start: int, size: int) -> Advance:
        return lambda done: advance((start + done * size) / everything)

    for group in groups:
        yield share(before, len(group))
        before += len(group)


def _reason(error: EdgecountError, path: Path) -> str:
    return str(error).removeprefix(f"{path}: ").replace(str(path), "it", 1)
