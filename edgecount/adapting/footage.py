"""Folders, videos and orthomosaics as still frames, and choosing the varied ones among them."""

import logging
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from edgecount.data.folders import child, images_in, natural_order
from edgecount_runtime.detection import Box, Grid
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import (
    IMAGE_SUFFIXES,
    OpenedImage,
    Scaling,
    image_size,
    list_images,
    open_image,
    read_image,
)
from edgecount_runtime.system import write_file
from edgecount_runtime.video import Frame, Gap, read_video
from edgecount_runtime.zones import ZoneRaster, Zones

log = logging.getLogger(__name__)

Item = TypeVar("Item")

_VIDEO_SUFFIX = re.compile(r"\.(avi|h26[45]|hevc|m2ts|m4v|mkv|mov|mp4|mpe?g|m?ts|webm|wmv)", re.I)
_NAMED_GAPS = 5  # of one video
MOST_CANDIDATES, DEFAULT_FRAMES, _FEWEST_FRAMES = 200, 60, 8
_LIVE = re.compile(r"(rtsps?|rtmp|https?|udp):/|/dev/video", re.IGNORECASE)
_MOST_WHOLE = 9e6  # pixels, which a 4K frame is just under
_MOST_LABELLED = 2.1e6  # pixels of a frame as the teacher sees it, where its time is limited
_PIECE, _LARGEST_PIECE = 1024, 4096  # a side, as the network sees it and as it is stored
_GUESSED = 0.5  # the scale of a large image that does not state its own, until it is measured
_ZONE_MARGIN = 0.02  # of the longer side: an object on a zone's edge must be learnt whole


class Sampling(NamedTuple):
    """How a video's frames are taken."""

    rate: float = 2.0  # frames a second, at most
    most: int = MOST_CANDIDATES


# A bundle labels at next to no cost, and its student has new classes to learn.
DENSELY = Sampling(8.0, 400)


@dataclass(frozen=True)
class Shot:
    """One frame as a file. `layout` has the zones of its image, of which it shows `window`."""

    name: str
    image: Path
    layout: ZoneRaster | None = None
    window: Box | None = None

    def wanted(self) -> np.ndarray | None:
        """H×W booleans, true in and around the zones; None without zones."""
        if self.layout is None:
            return None
        box = self.window or self.layout.image
        shape = box.bottom - box.top, box.right - box.left
        inside = self.layout.runs(box).mask(*shape).astype(np.uint8)
        reach = 2 * round(_ZONE_MARGIN * max(shape)) + 1
        return cv2.dilate(inside, np.ones((reach, reach), np.uint8)).astype(bool)

    def extent(self) -> Sequence[int]:
        """The left, top, width and height of what is wanted."""
        if (wanted := self.wanted()) is None:
            return 0, 0, *image_size(self.image)
        return cv2.boundingRect(wanted.view(np.uint8))


def files_of(source: Path, outputs: Sequence[Path] = ()) -> dict[str, Path]:
    """The images and videos that a path stands for, by name and in the order of their names.

    `outputs` are folders of our own that may lie inside it, and hold no footage.
    """
    if source.is_file():
        return {source.stem.lstrip("."): source}
    if _LIVE.match(source.as_posix()) and not source.is_dir():
        raise EdgecountError("a live camera cannot be learnt from; record a video, and give that")
    if not source.is_dir():
        raise EdgecountError(f"{source}: no such file or folder; give images or a video")
    folder = images if (images := child(source, "images")).is_dir() else source
    with videos_unlogged():
        files = images_in(folder)
    files |= _videos_in(folder, files)
    ours = [path.resolve() for path in outputs if folder.resolve() in path.resolve().parents]
    files = {n: p for n, p in files.items() if not any(map(p.resolve().is_relative_to, ours))}
    if not files:
        raise EdgecountError(f"{source} holds no images or videos; check the path")
    return files


def _videos_in(folder: Path, images: Iterable[str]) -> dict[str, Path]:
    """A video that shares its name with another file is told apart by its suffix."""
    named = (path for path in folder.rglob("*") if _VIDEO_SUFFIX.fullmatch(path.suffix))
    paths = sorted(
        (path.relative_to(folder) for path in named if path.is_file()), key=natural_order
    )
    shown = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    stems = [path.with_suffix("").as_posix() for path in shown]
    uses = Counter(name.casefold() for name in (*images, *stems))
    return {
        stem if uses[stem.casefold()] == 1 else path.as_posix(): folder / path
        for stem, path in zip(stems, shown, strict=True)
    }


@contextmanager
def unlogged(logger: str, words: str) -> Iterator[None]:
    """Drop a logger's lines that hold these words."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return words not in record.getMessage()

    logging.getLogger(logger).addFilter(is_wanted)
    try:
        yield
    finally:
        logging.getLogger(logger).removeFilter(is_wanted)


def videos_unlogged() -> AbstractContextManager[None]:
    """Listing a folder's images warns that its videos are passed over, but here they are used."""
    return unlogged(list_images.__module__, "is a video file")


def shots_of(
    files: dict[str, Path],
    scratch: Path,
    zones: Zones | None = None,
    gsd: float | None = None,
    missing: list[str] | None = None,
    sampling: Sampling = Sampling(),  # noqa: B008
) -> list[Shot]:
    """Frames in order of time. Videos and very large images are cut up, into `scratch`.

    `gsd` is the model's, which says how large an image on a map will be once it is rescaled.
    `missing` gets a line for each video of which a part gave no frames.
    """
    shots = []
    for name, path in files.items():
        if path.suffix.lower() not in IMAGE_SUFFIXES:
            frames = video_frames(name, path, scratch, sampling.most, missing, sampling.rate)
            shots += [_whole_shot(*frame, zones) for frame in frames.items()]
            continue
        with open_image(path) as opened:
            factor = opened.measured.gsd / gsd if gsd and opened.measured.gsd else _GUESSED
            whole, pixels = Shot(name, path, _layout(opened, zones)), opened.width * opened.height
        fits = pixels * max(factor, 0.25) ** 2 <= _MOST_WHOLE
        shots += [whole] if fits else _pieces(whole, factor, scratch)
    if shared := [name for name, uses in Counter(s.name for s in shots).items() if uses > 1]:
        raise EdgecountError(f"two frames would both be labelled as {shared[0]}; rename that file")
    return shots


def affordable(
    shots: Sequence[Shot], pixels: float, factor_of: Callable[[Path], float], scratch: Path
) -> list[Shot]:
    """Varied frames that hold about so many pixels to label, once `factor_of` has resized them.

    Large frames are cut up, since parts of many teach more than the whole of one or two.
    """

    def cost(shot: Shot) -> float:
        return math.prod(shot.extent()[2:]) * factor_of(shot.image) ** 2

    def parts(shot: Shot) -> Iterable[Shot]:
        fits = cost(shot) <= _MOST_LABELLED
        return [shot] if fits else _pieces(shot, factor_of(shot.image), scratch)

    if max(map(cost, spread(shots, _FEWEST_FRAMES))) > _MOST_LABELLED:
        shots = [part for shot in varied(shots, 2 * _FEWEST_FRAMES) for part in parts(shot)]
    usual = float(np.mean([cost(shot) for shot in spread(shots, _FEWEST_FRAMES)]))
    return varied(shots, int(np.clip(pixels / max(usual, 1), _FEWEST_FRAMES, DEFAULT_FRAMES)))


def _whole_shot(name: str, image: Path, zones: Zones | None) -> Shot:
    with open_image(image) as opened:
        return Shot(name, image, _layout(opened, zones))


def _layout(opened: OpenedImage, zones: Zones | None) -> ZoneRaster | None:
    if zones is None or not zones.zones:
        return None
    return zones.place(opened.source(1.0), opened.raster.ground if opened.raster else None)


def video_frames(
    name: str,
    video: Path,
    folder: Path,
    most: int,
    missing: list[str] | None = None,
    rate: float = Sampling().rate,
) -> dict[str, Path]:
    """Evenly spaced frames, in one pass: the spacing doubles whenever there are too many."""
    kept: list[Path] = []
    spacing = 1
    for index, frame in enumerate(_frames_of(video, rate, [] if missing is None else missing)):
        if index % spacing:
            continue
        kept.append(save_jpeg(folder / f"{name}-{frame.number:06d}.jpg", frame.pixels))
        if len(kept) > most:
            for path in kept[1::2]:
                path.unlink()
            kept, spacing = kept[::2], 2 * spacing
    return {path.relative_to(folder).with_suffix("").as_posix(): path for path in kept}


def _frames_of(video: Path, rate: float, missing: list[str]) -> Iterator[Frame]:
    spans: list[list[float]] = []
    was_whole = True
    for item in read_video(video, rate):
        if isinstance(item, Frame) and not item.damaged:
            was_whole = True
            yield item
            continue
        if was_whole:
            spans.append([item.elapsed, item.elapsed])
        until = item.until if isinstance(item, Gap) else None
        spans[-1][1], was_whole = until or item.elapsed + 1 / rate, False
    if spans:
        named = ", ".join(f"{start:.1f} to {end:.1f} s" for start, end in spans[:_NAMED_GAPS])
        more = f", and {len(spans) - _NAMED_GAPS} more parts" * (len(spans) > _NAMED_GAPS)
        missing.append(f"{video} has no whole frames from {named}{more}")
        log.warning("%s", missing[-1])


def _pieces(shot: Shot, factor: float, folder: Path) -> Iterator[Shot]:
    layout, (x, y) = shot.layout, shot.window[:2] if shot.window else (0, 0)
    side = min(round(_PIECE / factor), _LARGEST_PIECE)

    def placed(box: Box) -> Box:
        return Box(box.left + x, box.top + y, box.right + x, box.bottom + y)

    def choose(boxes: list[Box]) -> list[Box]:
        wanted = [box for box in boxes if layout is None or layout.touches(placed(box))]
        return spread(wanted, MOST_CANDIDATES)

    with open_image(shot.image) as opened:
        size = _even_part(opened.width, side), _even_part(opened.height, side)
        for box, pixels in windows_of(opened, size, choose):
            if pixels.any():
                name = f"{shot.name}-{box.top:06d}-{box.left:06d}"
                image = save_jpeg(folder / f"{name}.jpg", pixels[..., ::-1])
                yield Shot(name, image, layout, placed(box))


def windows_of(
    opened: OpenedImage, size: tuple[int, int], choose: Callable[[list[Box]], list[Box]] = list
) -> Iterator[tuple[Box, np.ndarray]]:
    """Parts of an image of any size, on a grid from its corner. Transparent pixels are black."""
    source = opened.source(1.0)
    whole = source.width, source.height
    tiles = Grid(alignment=1, halo=0).tiles(*whole, *map(min, size, whole))
    boxes = {t: Box(t.x.core_start, t.y.core_start, t.x.core_stop, t.y.core_stop) for t in tiles}
    chosen = set(choose(list(boxes.values())))
    for tile in source.in_order(tile for tile in tiles if boxes[tile] in chosen):
        box = boxes[tile]
        pixels = source.tile_pixels(tile)[box.top - tile.y.start :, box.left - tile.x.start :]
        yield box, pixels[..., :3] * (pixels[..., 3:] > 0) if source.has_alpha else pixels


def _even_part(length: int, most: int) -> int:
    return math.ceil(length / math.ceil(length / most))


def save_jpeg(path: Path, bgr: np.ndarray) -> Path:
    full_colour = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
    settings = [cv2.IMWRITE_JPEG_QUALITY, 95, *full_colour]
    write_file(path, cv2.imencode(".jpg", bgr, settings)[1].tobytes())
    return path


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spaced."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[index] for index in places.round().astype(int)]


def varied(shots: Sequence[Shot], count: int) -> list[Shot]:
    """Each next frame is the one least like those chosen so far, in looks and in time."""
    if len(shots) <= count:
        return list(shots)
    shots = spread(shots, max(MOST_CANDIDATES, count))
    looks = np.array([_thumbnail(shot.image).ravel() for shot in shots], np.float32)
    looks /= max(float(np.linalg.norm(looks.std(axis=0))), 1e-6)
    times = np.linspace(0, 4, len(shots), dtype=np.float32)
    places = np.column_stack([looks, times])
    chosen, distances = [0], np.full(len(shots), np.inf)
    while len(chosen) < count:
        distances = np.minimum(distances, np.linalg.norm(places - places[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return [shots[index] for index in sorted(chosen)]


def _thumbnail(image: Path) -> np.ndarray:
    pixels = read_image(image, Scaling(factor=1 / 8))
    return cv2.resize(pixels, (32, 24), interpolation=cv2.INTER_AREA)
