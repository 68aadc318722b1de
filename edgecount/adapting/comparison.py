"""Before and after, on the frames that were held out: the figures, the verdict and the page."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import msgspec
import numpy as np

from edgecount.adapting.bundle_teacher import BundleTeacher
from edgecount.adapting.start import MEMORY, load_anyway
from edgecount.adapting.task import LabelTask
from edgecount.adapting.tradeoff import Tradeoff, speeds, tradeoff
from edgecount.adapting.training_set import TrainingSet
from edgecount.data import Sample
from edgecount_runtime import BundleError, Counter, Objects, load
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import Scaling, read_image
from edgecount_runtime.metrics import counted_blocks, match_points
from edgecount_runtime.outputs.pages import write_page

_SHOWN, _PICTURE_WIDTH = 8, 900
# In objects, and as a share of the count. On so few frames, less is chance: a vehicle that stands
# on a zone's edge is in for one model and out for the next.
_PLAIN_HARM = (1.0, 0.1)
_SAME_PLACE = 16  # of the network's pixels, within which two finds are one object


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
    earlier: Score | None
    changed: list[int]  # in each frame, masked places too: objects that only one of the two finds
    held_out: bool  # false for a person's frames that were learnt from, and refute the new model
    tradeoff: Tradeoff | None = None  # if a bundle was the teacher

    @property
    def outcome(self) -> str:
        """Agreeing with the teacher is no proof of counting well, so that decides nothing."""
        if self.scored_against != "people":
            return "undecided"
        gain = self.before.mae - self.after.mae
        return "better" if gain > 0 else "worse" if gain < 0 else "no better"

    @property
    def improved(self) -> bool | None:
        return None if self.outcome == "undecided" else self.outcome == "better"

    @property
    def beats_earlier(self) -> bool:
        return self.earlier is None or self.after.mae < self.earlier.mae

    @property
    def replaces(self) -> bool:
        return self.outcome != "worse" and self.beats_earlier

    @property
    def verdict(self) -> str:
        kind = "held-out" if self.held_out else "training"
        frames = f"{len(self.images)} {kind} frame{'s' * (len(self.images) > 1)}"
        if self.outcome == "undecided" and self.tradeoff:
            text = f"Its accuracy is undecided, since none of the {frames} has a person's labels."
        elif self.outcome == "undecided":
            text = (
                f"Whether the new model is better than {self.before.model} is undecided, since no "
                f"held-out frame has a person's labels. The two differ in {sum(self.changed)} "
                f"objects on {frames}."
            )
        else:
            text = (
                f"The new model is {self.outcome} than {self.before.model}: MAE "
                f"{self.after.mae:.2f} against {self.before.mae:.2f}, on {frames} with a person's "
                "labels."
            )
        if self.earlier and not self.beats_earlier:
            text += f" It does not beat {self.earlier.model} ({self.earlier.mae:.2f}), which stays."
        return f"{self.tradeoff.verdict} {text}" if self.tradeoff else text


class _Seen(NamedTuple):
    """What a model made of each frame. The score is of the labelled part alone."""

    score: Score
    objects: list[Objects]
    totals: list[float]
    scale: float


def compare(
    task: LabelTask, new: Path, output: Path, training_set: TrainingSet, page: Path
) -> Comparison:
    """Score the bundle `new` against the starting model and any at `output`, and write the page."""
    start, held_out = task.start, training_set.held_out
    # Too few to hold any out, a person's frames cannot show a gain, but they can show plain harm.
    people = [frame for frame in training_set.training if not frame.model_labelled]
    trials = [people, held_out] if people and held_out[0].model_labelled else [held_out]
    with start.counter() as old, load_anyway(new) as adapted:
        for frames in trials:
            before, after = _seen(old, start.name, frames), _seen(adapted, new.name, frames)
            usual = np.mean([len(frame.points) for frame in frames])
            if after.score.mae > before.score.mae + _PLAIN_HARM[0] + _PLAIN_HARM[1] * usual:
                break
    beside, traded = before, None
    if task.bundle:
        beside, traded = _beside_teacher(task.bundle, new, frames, after)
    comparison = Comparison(
        "teacher" if frames[0].model_labelled else "people",
        [frame.image.name for frame in frames],
        [len(frame.points) for frame in frames],
        *(before.score, after.score, _earlier(output, frames)),
        changed=[_changed(beside, after, index) for index in range(len(frames))],
        held_out=frames is held_out,
        tradeoff=traded,
    )
    _write_page(page, comparison, frames, beside, after)
    return comparison


def _beside_teacher(
    teacher: BundleTeacher, new: Path, frames: Sequence[Sample], student: _Seen
) -> tuple[_Seen, Tradeoff]:
    with teacher.counter(threads=1) as slow, load_anyway(new, threads=1) as fast:
        times = speeds([slow, fast], frames)
        # Its labels are at the scale that suits a piece of a large image, and need no new count.
        found = [
            frame.objects if frame.model_labelled else teacher.taught(slow.count(frame.image))
            for frame in frames
        ]
    pairs = [
        (points_within(theirs, region), points_within(ours, region))
        for theirs, ours, region in zip(
            found, student.objects, map(Sample.region, frames), strict=True
        )
    ]
    score = _score(teacher.name, [len(taught) for taught, _ in pairs], frames)
    seen = _Seen(score, found, [len(objects) for objects in found], student.scale)
    return seen, tradeoff(teacher.name, teacher.classes, pairs, *times)


def _earlier(output: Path, frames: Sequence[Sample]) -> Score | None:
    try:
        with load(output, max_memory=MEMORY) as counter:
            return _seen(counter, f"the earlier {output.resolve().name}", frames).score
    except BundleError:  # there is none, or none worth keeping
        return None


def _seen(counter: Counter, name: str, frames: Sequence[Sample]) -> _Seen:
    counts, objects, totals = [], [], []
    for frame in frames:
        result = counter.count(frame.image)
        counts.append(float(counted_blocks(result, frame.region()).sum()))
        objects.append(result.objects or Objects.of())
        totals.append(result.count)
    return _Seen(_score(name, counts, frames), objects, totals, result.scale)


def _score(name: str, counts: list[float], frames: Sequence[Sample]) -> Score:
    errors = np.subtract(counts, [len(frame.points) for frame in frames])
    return Score(name, float(np.abs(errors).mean()), counts)


def _changed(before: _Seen, after: _Seen, index: int) -> int:
    """For models that find no positions, it is the difference of their counts."""
    old, new = before.objects[index].xy, after.objects[index].xy
    shared = len(match_points(old, new, _SAME_PLACE / after.scale)[0])
    gap = abs(before.totals[index] - after.totals[index])
    return max(len(old) + len(new) - 2 * shared, round(gap))


def _write_page(
    path: Path, comparison: Comparison, frames: Sequence[Sample], before: _Seen, after: _Seen
) -> None:
    """A page that needs no other file and no script. It shows the frames themselves."""
    most_changed = sorted(range(len(frames)), key=lambda index: -comparison.changed[index])
    shown = [
        {"index": index, "frame": frames[index], "picture": _picture(frames[index])}
        for index in most_changed[:_SHOWN]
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
