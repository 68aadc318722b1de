"""What a person made of a survey's objects, and finding each of them again after a rerun.

Numbers, positions and the objects themselves may all change. So a correction names its place in
the photos, which stay as they are, and keeps a picture of it for when there are none in common.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import cv2
import msgspec
import numpy as np
from scipy.spatial import KDTree

from edgecount.apps.surveys.findings import Findings, Found, SiteMap, as_jpeg
from edgecount.apps.surveys.sites import CROP, CROP_METRES, cut
from edgecount.tables import printable
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import decode_versioned, write_file

FILE = "corrections.json"
FORMAT_VERSION = 1

Verdict = Literal["accepted", "rejected", "added"]

_REACH, _REACH_SHARE = 1.5, 0.3  # metres, or of its length, by which a rerun may move an object
_CLEAR = 20.0  # metres to a neighbour, beyond which it does not matter
_SAME_PLACE = 0.01  # metres
_MOST_ANCHORS = 6
_LOOK, _LOOK_CELL = 40, 0.25  # the pixels on a side of a place's picture, and the metres of each
_SEARCH = 120  # such pixels, on each side of where it was
_ALIKE, _AS_GOOD = 0.85, 0.02  # correlations


class Anchor(msgspec.Struct, frozen=True):
    """A place in a photo."""

    photo: str
    time: datetime | None
    size: tuple[int, int]
    pixel: tuple[float, float]


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One correction, as its file has it.

    Attributes:
        class_name: The one that the person gave, if any.
        found_as: The model's class at the time, or the person's for an added object.
        clear: The metres to the nearest other object, which must never be taken for this one.
        map: A digest of the mosaic on which it was made.
        look: A JPEG of the place.
    """

    id: str
    verdict: Verdict
    class_name: str | None = msgspec.field(name="class", default=None)
    found_as: str
    longitude: Annotated[float, msgspec.Meta(ge=-180, le=180)]
    latitude: Annotated[float, msgspec.Meta(ge=-90, le=90)]
    clear: float
    map: str
    anchors: tuple[Anchor, ...]
    look: bytes


class _File(msgspec.Struct):
    format_version: int
    objects: list[Entry]


class Place(NamedTuple):
    site: int
    ground: tuple[float, float]  # in the site's metres


def read_corrections(folder: Path) -> list[Entry]:
    path = folder / FILE
    try:
        return decode_versioned(path.read_bytes(), _File, FORMAT_VERSION, path).objects
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error


def write_corrections(folder: Path, entries: Sequence[Entry]) -> None:
    """One on each line, so that two versions can be compared."""
    lines = b",\n".join(map(msgspec.json.encode, entries))
    write_file(
        folder / FILE, b'{"format_version": %d, "objects": [\n%b\n]}\n' % (FORMAT_VERSION, lines)
    )


class Places:
    """Ties corrections to the ground and the objects of one run."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._maps = findings, findings.overview.maps
        self._objects: list[list[Found]] = [[] for _ in self._maps]
        for found in findings.objects:
            self._objects[found.site].append(found)
        self._shots = defaultdict(list)
        for number, site in enumerate(self._maps):
            for photo, shot in enumerate(site.shots):
                self._shots[shot.time, shot.size].append((number, photo, printable(shot.name)))
        self._pixels, self._tree = lru_cache(2)(findings.pixels), cache(self._make_tree)
        self.digest, self.locate = cache(self._digest), cache(self._locate)
        self._candidates = cache(self._near)

    def of(self, site: int, degrees: Sequence[float]) -> Place:
        return Place(site, tuple(self._maps[site].frame.metres(degrees).tolist()))

    def seen_at(self, degrees: Sequence[float]) -> Place | None:
        """None where no photo shows the ground."""
        for number, site in enumerate(self._maps):
            x, y = site.pixels(degrees)
            is_on_map = 0 <= x < site.grid.width and 0 <= y < site.grid.height
            if is_on_map and self._pixels(f"seen {number}")[int(y), int(x)]:
                return self.of(number, degrees)
        return None

    def degrees(self, place: Place) -> list[float]:
        return self._maps[place.site].frame.degrees(place.ground).round(8).tolist()

    def crop(self, place: Place) -> bytes:
        """From the mosaic, for an object that the model did not find."""
        return as_jpeg(self._cut(place, CROP_METRES, CROP))

    def entry(
        self, id: str, place: Place, verdict: Verdict, class_name: str | None, found_as: str
    ) -> Entry:
        longitude, latitude = self.degrees(place)
        rank = 1 if verdict == "added" else 2  # an object's nearest is itself
        clear = min(float(self._tree(place.site).query(place.ground, [rank])[0][0]), _CLEAR)
        return Entry(
            id=id,
            verdict=verdict,
            class_name=class_name,
            found_as=found_as,
            longitude=longitude,
            latitude=latitude,
            clear=round(clear, 2),
            map=self.digest(place.site),
            anchors=_anchors(self._maps[place.site], np.array(place.ground)),
            look=as_jpeg(self._cut(place, _LOOK * _LOOK_CELL, _LOOK)),
        )

    def match(self, entries: Sequence[Entry]) -> dict[int, Entry]:
        """By the objects' ids. Each correction gets one object at most, the best pairs first."""
        pairs = [(*each, entry) for entry in entries for each in self._candidates(entry)]
        matched, used = dict[int, Entry](), set()
        for _, id, entry in sorted(pairs, key=lambda pair: pair[:2]):
            if id not in matched and entry.id not in used:
                matched[id] = entry
                used.add(entry.id)
        return matched

    def _near(self, entry: Entry) -> list[tuple[tuple[float, ...], int]]:
        """The objects that it may mean, each after a key by which the best sorts first."""
        if not (place := self.locate(entry)):
            return []
        candidates, tree = list[tuple[tuple[float, ...], int]](), self._tree(place.site)
        for index in tree.query_ball_point(place.ground, entry.clear / 2 + _SAME_PLACE):
            item, _, length, _ = self._objects[place.site][index]
            distance = float(np.hypot(*(tree.data[index] - place.ground)))
            if distance <= max(_REACH, _REACH_SHARE * length):
                # Where one vehicle gives two objects, the one that is counted stands for it.
                is_second = bool(item.doubt) and distance > _SAME_PLACE
                key = (is_second, round(distance, 2), item.class_name != entry.found_as)
                candidates.append((key, item.id))
        return candidates

    def _locate(self, entry: Entry) -> Place | None:
        """Where it lies in this run, if that shows the same place as it was."""
        degrees = (entry.longitude, entry.latitude)
        for site in range(len(self._maps)):
            if entry.map == self.digest(site):
                return self.of(site, degrees)
        if places := [place for anchor in entry.anchors if (place := self._project(anchor))]:
            site = places[0].site
            middle = np.median([place.ground for place in places if place.site == site], axis=0)
            return Place(site, tuple(middle.tolist()))
        looks = (self._look_for(entry, self.of(site, degrees)) for site in range(len(self._maps)))
        return next(filter(None, looks), None)

    def _project(self, anchor: Anchor) -> Place | None:
        """A photo is known by its time, and by its name where that does not settle it."""
        shots = self._shots.get((anchor.time, anchor.size), [])
        if len(shots) > 1 or anchor.time is None:
            name = Path(anchor.photo).name
            shots = [shot for shot in shots if Path(shot[2]).name == name]
        if len(shots) != 1:
            return None
        site, photo, _ = shots[0]
        ground = self._maps[site].cameras.plane(photo).to_ground(np.array([anchor.pixel]))
        return Place(site, tuple(ground[0].tolist()))

    def _look_for(self, entry: Entry, near: Place) -> Place | None:
        """The nearest of the places that look most like it."""
        look = cv2.imdecode(np.frombuffer(entry.look or b"\0", np.uint8), cv2.IMREAD_COLOR)
        if look is None or look.shape[:2] != (_LOOK, _LOOK) or look.std(axis=(0, 1)).max() < 1:
            return None
        side = _LOOK + 2 * _SEARCH
        around = self._cut(near, side * _LOOK_CELL, side)
        likeness = cv2.matchTemplate(around, look, cv2.TM_CCOEFF_NORMED)
        if likeness.max() < _ALIKE:
            return None
        is_peak = likeness == cv2.dilate(likeness, np.ones((5, 5), np.uint8))
        steps = np.argwhere(is_peak & (likeness >= likeness.max() - _AS_GOOD)) - _SEARCH
        down, right = steps[np.hypot(*steps.T).argmin()] * _LOOK_CELL
        return Place(near.site, (near.ground[0] + right, near.ground[1] - down))

    def _cut(self, place: Place, metres: float, size: int) -> np.ndarray:
        grid = self._maps[place.site].grid
        middle = grid.pixels(np.array(place.ground))
        return cut(self._pixels(f"map {place.site}"), middle, metres / grid.cell, size)

    def _make_tree(self, site: int) -> KDTree:
        degrees = [(found.item.longitude, found.item.latitude) for found in self._objects[site]]
        return KDTree(self._maps[site].frame.metres(np.reshape(degrees, (-1, 2))))

    def _digest(self, site: int) -> str:
        placement = repr((self._maps[site].frame, self._maps[site].grid)).encode()
        return hashlib.sha256(placement + self._findings.picture(f"map {site}")).hexdigest()[:16]


def _anchors(site: SiteMap, ground: np.ndarray) -> tuple[Anchor, ...]:
    """In the photos that have the place furthest from their edges."""
    if not site.shots:
        return ()
    photos = np.arange(len(site.shots))
    places = np.tile(ground, (len(photos), 1))
    # A lens's model folds far-off ground back into the picture.
    pixels = site.cameras.plane(photos).to_pixels(places)
    is_true = np.hypot(*(site.cameras.plane(photos).to_ground(pixels) - ground).T) < _REACH
    depths = np.where(is_true, site.cameras.inside(photos, places), 0)
    best = [photo for photo in np.argsort(-depths)[:_MOST_ANCHORS].tolist() if depths[photo] > 0]
    shots = ((site.shots[photo], tuple(pixels[photo].round(1).tolist())) for photo in best)
    return tuple(Anchor(printable(shot.name), shot.time, shot.size, xy) for shot, xy in shots)
