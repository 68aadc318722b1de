"""A teacher for any kind of object, from a few images in which each one is dotted or boxed."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial import KDTree

from edgecount.data import Sample
from edgecount.teacher.backbone import STRIDE, Backbone
from edgecount.teacher.head import TeacherHead, fit_head, read_crops
from edgecount.teacher.labelling import DOUBTFUL, SURE, Maps, Teacher
from edgecount.training.crops import CropSampler
from edgecount.training.mix import Example
from edgecount_runtime.images import Scaling, read_image

CROPS, STEPS = 64, 200
_CROP_SIDE, _SIDE = 192, 256  # of a crop to learn from, and of a window that measures size
_ZOOM = (0.8, 1.3)
_BOX_SIZE, _DOT_SIZE = 32.0, 24.0  # pixels that an object is brought to
_LEAST_GAP = 20.0  # pixels between close neighbours, so that each has a peak of its own
_FACTORS = (1 / 16, 4.0)
_PROBES = 4  # windows that measure the size of dotted objects
_DOUBTFUL, _SURE = 0.17, 0.22  # near the score at which misses and false objects balance


class FittedTeacher(Teacher):
    """A head that has seen so few objects gives low scores to new ones, so they are raised."""

    def maps(self, image: np.ndarray) -> Maps:
        maps = super().maps(image)
        score = np.interp(maps["score"], (0, _DOUBTFUL, _SURE, 1), (0, DOUBTFUL, SURE, 1))
        return maps | {"score": score.astype(np.float32)}


def teacher_from_examples(
    backbone: Backbone, examples: Sequence[Example], classes: Sequence[str], seed: int = 0
) -> Teacher:
    """Fit a new head to the examples, each at its own `scale`."""
    torch.manual_seed(seed)
    zoomed = [Example.of(example, zoom=_ZOOM) for example in examples]
    sampler = CropSampler(zoomed, _CROP_SIDE, STRIDE, np.random.default_rng(seed))
    head = TeacherHead(backbone.channels, classes, sizes=box_size(examples) is not None)
    return FittedTeacher(
        backbone, fit_head(head, read_crops(backbone, sampler, CROPS), STEPS, seed)
    )


def box_size(samples: Sequence[Sample]) -> float | None:
    """The usual object's size in pixels, if the labels are boxes."""
    sizes = np.sqrt(np.concatenate([sample.objects.size.prod(axis=1) for sample in samples]))
    return float(np.median(sizes[sizes > 0])) if (sizes > 0).any() else None


def scale_for(samples: Sequence[Sample], backbone: Backbone | None) -> float:
    """The factor that suits these objects. Without a backbone, dots tell only their spacing."""
    gaps = np.concatenate([_gaps(sample) for sample in samples])
    least = _LEAST_GAP / max(float(np.percentile(gaps, 30)), 1.0)
    if size := box_size(samples):
        factor = _BOX_SIZE / size
    elif backbone is None:
        factor = 1.0
    else:
        factor = 2 * least
        for _ in range(2):  # an object shows its size best when it covers a few cells
            factor = float(np.clip(factor, *_FACTORS))
            factor *= _DOT_SIZE / _dotted_size(backbone, samples, factor)
    return float(np.clip(max(factor, least), *_FACTORS))


def _gaps(sample: Sample) -> np.ndarray:
    """From each dot to the nearest other."""
    gaps = KDTree(sample.points).query(sample.points, k=2)[0][:, 1]
    return gaps.clip(max=min(sample.width, sample.height) / 2)


def _dotted_size(backbone: Backbone, samples: Sequence[Sample], factor: float) -> float:
    """Twice the distance from a dot at which cells stop resembling the dotted ones."""
    dots = [(sample, point) for sample in samples for point in sample.points]
    chosen = np.unique(np.linspace(0, len(dots) - 1, _PROBES + 2)[1:-1].astype(int))
    probes = [_probe(backbone, *dots[index], factor) for index in chosen]
    features, distances = map(np.concatenate, zip(*probes, strict=True))
    features -= features[distances >= np.median(distances)].mean(axis=0)
    dotted = features[distances < 0.75 * STRIDE].mean(axis=0)
    likeness = features @ dotted / max(dotted @ dotted, 1e-9)
    order = distances.argsort()
    # The disc that holds the most cells that are more like the object than like the ground.
    radius = distances[order][np.cumsum(likeness[order] - 0.5).argmax()]
    return float(np.clip(2 * radius, STRIDE, _SIDE / 2))


def _probe(
    backbone: Backbone, sample: Sample, centre: np.ndarray, factor: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's features in a window around one dot, and its distance from the nearest dot."""
    image = read_image(sample.image, Scaling(factor=factor))
    room = np.maximum(np.array(image.shape[1::-1]) - _SIDE, 0)
    left, top = (centre * factor - _SIDE / 2).clip(0, room).astype(int)
    window = image[top : top + _SIDE, left : left + _SIDE]
    padding = [(0, -length % STRIDE) for length in window.shape[:2]]
    features = backbone.features(np.pad(window, [*padding, (0, 0)], "edge")).float().cpu().numpy()
    rows, columns = np.indices(features.shape[1:]).reshape(2, -1)
    cells = (np.column_stack([columns, rows]) + 0.5) * STRIDE + (left, top)
    return features.reshape(len(features), -1).T, KDTree(sample.points * factor).query(cells)[0]
