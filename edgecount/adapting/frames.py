"""Labelled frames: fitting them to the zones and to memory, and holding some out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edgecount.adapting.footage import Shot, shots_of
from edgecount.data import Sample
from edgecount_runtime import EdgecountError
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import hold_out
from edgecount_runtime.system import write_file
from edgecount_runtime.zones import Zones

FEWEST_TO_JUDGE = 4  # with fewer frames from a person, all of them are needed for learning
_HELD_OUT = 0.25
TOO_FEW = "there are too few frames to learn from some and be judged on others; give more"


def judging_split(frames: Sequence[Sample], examples: int) -> tuple[list[Sample], list[Sample]]:
    """Keep the latest frames back, since a frame's neighbours are nearly the same picture.

    A person's frames judge if there are enough. `examples` more images will be learnt from.
    """
    people = [frame for frame in frames if not frame.model_labelled]
    taught = [frame for frame in frames if frame.model_labelled]
    judges = people if len(people) >= FEWEST_TO_JUDGE or not taught else taught
    share = max(_HELD_OUT, 2 / len(judges)) if len(judges) >= FEWEST_TO_JUDGE else _HELD_OUT
    held = hold_out(judges, share)[1]
    training = [frame for frame in frames if frame not in held]
    if not held or not (training or examples):
        raise EdgecountError(TOO_FEW)
    return training, held


def fitted(sample: Sample, zones: Zones | None, gsd: float | None, scratch: Path) -> list[Sample]:
    """A sample with what lies outside the zones masked, and in pieces if it is very large."""
    shots = shots_of({sample.image.stem: sample.image}, scratch, zones, gsd)
    if all(shot.image == sample.image and shot.layout is None for shot in shots):
        return [sample]
    region = sample.region()
    return [_part(sample, region, shot, scratch / f"{n}.png") for n, shot in enumerate(shots)]


def _part(sample: Sample, region: np.ndarray | None, shot: Shot, mask: Path) -> Sample:
    left, top, right, bottom = shot.window or (0, 0, sample.width, sample.height)
    width, height = size = right - left, bottom - top
    wanted = np.ones((height, width), bool) if (own := shot.wanted()) is None else own
    if region is not None:
        wanted &= region[top:bottom, left:right]
    write_file(mask, cv2.imencode(".png", wanted * np.uint8(255))[1].tobytes())
    objects = sample.objects.shifted((-left, -top))
    objects = objects[np.flatnonzero(((objects.xy >= 0) & (objects.xy < size)).all(axis=1))]
    objects = points_within(objects, wanted)
    return replace(
        Sample(shot.image, width, height, objects.xy, mask=mask, group=sample.group),
        sizes=None if sample.sizes is None else objects.size,
        class_ids=None if sample.class_ids is None else objects.class_id,
        model_labelled=sample.model_labelled,
    )
