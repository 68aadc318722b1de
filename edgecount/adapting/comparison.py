"""Before and after, on the frames that were held out: the figures, the verdict and the page."""

import base64
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import msgspec
import numpy as np

from edgecount.adapting.footage import spread
from edgecount.adapting.subject import LabelTask
from edgecount.checkpoint import readout_of
from edgecount.data import Sample
from edgecount.training.validation import predict_maps
from edgecount_runtime import load
from edgecount_runtime.bundle import PeakDecoder
from edgecount_runtime.detection import cell_coverage, points_within
from edgecount_runtime.images import Scaling, read_image
from edgecount_runtime.metrics import counted_blocks
from edgecount_runtime.outputs.pages import write_page

_SHOWN, _PICTURE_WIDTH = 8, 900


class Score(msgspec.Struct):
    """One model on the held-out frames."""

    model: str
    mae: float
    counts: list[float]


class Comparison(msgspec.Struct):
    """`earlier` is the bundle that was at the output already, if there was one."""

    scored_against: str  # "people", or "teacher"
    images: list[str]
    labelled: list[int]
    before: Score
    after: Score
    earlier: Score | None = None

    @property
    def improved(self) -> bool:
        return self.after.mae < self.before.mae

    @property
    def replaces(self) -> bool:
        return self.earlier is None or self.after.mae < self.earlier.mae

    @property
    def verdict(self) -> str:
        judge = "a person's" if self.scored_against == "people" else "the teacher's"
        frames = f"{len(self.images)} held-out frame{'s' * (len(self.images) > 1)}"
        text = (
            f"The new model is {'better' if self.improved else 'no better'} than "
            f"{self.before.model}: MAE {self.after.mae:.2f} against {self.before.mae:.2f}, "
            f"on {frames} with {judge} labels."
        )
        if self.earlier and not self.replaces:
            text += f" It does not beat {self.earlier.model} ({self.earlier.mae:.2f}), which stays."
        return text


class Seen(NamedTuple):
    """What a model made of each frame, inside its labelled region."""

    score: Score
    points: list[np.ndarray]


def seen_by_bundle(bundle: str | Path, name: str, frames: Sequence[Sample]) -> Seen:
    """Through the runtime, as a device would count."""
    with load(bundle, max_memory="2G") as counter:

        def look(frame: Sample, region: np.ndarray | None) -> tuple[float, np.ndarray]:
            result = counter.count(frame.image)
            points = np.zeros((0, 2)) if result.points is None else result.points
            return counted_blocks(result, region).sum(), points

        return _seen(name, frames, look)


def seen_by_start(subject: LabelTask, name: str, frames: Sequence[Sample]) -> Seen:
    """For a starting checkpoint, which has no bundle."""
    network, metadata = subject.start.network, subject.start.metadata
    readout = readout_of(metadata.readout, metadata.peak_threshold)

    def look(frame: Sample, region: np.ndarray | None) -> tuple[float, np.ndarray]:
        pixels = subject.pixels(frame.image)
        maps, weights = predict_maps(network, pixels), np.ones(1)
        if region is not None:
            scaled = cv2.resize(region.view(np.uint8), pixels.shape[1::-1]).view(bool)
            weights = readout.weights(cell_coverage(scaled, network.stride))
        points = np.zeros((0, 2))
        if "score" in maps:
            points = PeakDecoder(metadata.peak_threshold).objects(maps, network.stride).xy
        return (readout.cells(maps) * weights).sum(), points * frame.width / pixels.shape[1]

    return _seen(name, frames, look)


def _seen(
    name: str,
    frames: Sequence[Sample],
    look: Callable[[Sample, np.ndarray | None], tuple[float, np.ndarray]],
) -> Seen:
    counts, points = [], []
    for frame in frames:
        region = frame.region()
        count, found = look(frame, region)
        counts.append(float(count))
        points.append(points_within(found.clip(0, (frame.width - 1, frame.height - 1)), region))
    errors = np.subtract(counts, [len(frame.points) for frame in frames])
    return Seen(Score(name, float(np.abs(errors).mean()), counts), points)


def write_comparison(
    path: Path, comparison: Comparison, frames: Sequence[Sample], before: Seen, after: Seen
) -> None:
    """A page that needs no other file and no script. It shows the frames themselves."""
    shown = [
        {"index": index, "frame": frames[index], "picture": _picture(frames[index])}
        for index in spread(range(len(frames)), _SHOWN)
    ]
    template = Path(__file__).with_name("comparison.html")
    write_page(path, template, comparison=comparison, shown=shown, before=before, after=after)


def _picture(frame: Sample) -> str:
    """The frame as base 64, with what was not scored darkened."""
    pixels = read_image(frame.image, Scaling(factor=min(1.0, _PICTURE_WIDTH / frame.width)))
    if (region := frame.region()) is not None:
        kept = cv2.resize(region.view(np.uint8), pixels.shape[1::-1])[..., None]
        pixels = np.where(kept, pixels, pixels // 3)
    return base64.b64encode(cv2.imencode(".jpg", pixels[..., ::-1])[1].tobytes()).decode()
