"""A teacher for any kind of object, from a few images in which each one is dotted or boxed."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import nn

from edgecount.data import Sample
from edgecount.teacher.backbone import STRIDE, Backbone
from edgecount.teacher.head import CachedFeatures, TeacherHead, fit_head, read_crops
from edgecount.teacher.labelling import DOUBTFUL, SURE, Teacher
from edgecount.training.crops import CropSampler
from edgecount.training.mix import Example
from edgecount_runtime.bundle import PeakDecoder
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import Scaling, read_image

CROPS, STEPS = 64, 140
_CROP_SIDE, _SIDE = 192, 256  # of a crop to learn from, and of a window that measures size
_ZOOM = (0.8, 1.3)
_BOX_SIZE, _DOT_SIZE = 32.0, 24.0  # pixels that an object is brought to
_LEAST_GAP = 20.0  # pixels between close neighbours, so that each has a peak of its own
_FACTORS = (1 / 16, 4.0)
_DROPPED = 0.5
_TRIAL_SIDE = 1024
_BARS = (0.15, 0.45)  # the least and greatest score that an object may need
_DOUBTED = 0.75  # of that score: weaker peaks are background
_PROBES = 4  # windows that measure the size of dotted objects


class _Committee(TeacherHead):
    """The mean of several heads, with scores rescaled so that `bar` is the usual threshold."""

    def __init__(self, heads: Sequence[TeacherHead], bar: float) -> None:
        first = heads[0]
        super().__init__(first.channels, first.head.classes, "log_size" in first.head.outputs)
        self.members, self.bar = nn.ModuleList(heads), bar

    def forward(self, image: torch.Tensor) -> tuple[torch.Tensor, ...]:
        outputs = zip(*(member(image) for member in self.members), strict=True)
        maps = self.head.named(tuple(torch.stack(output).mean(0) for output in outputs))
        steps = (0, _DOUBTED * self.bar, self.bar, 1), (0, DOUBTFUL, SURE, 1)
        maps["score"] = torch.from_numpy(np.interp(maps["score"].float().cpu(), *steps))
        return tuple(maps.values())


def teacher_from_examples(
    backbone: Backbone, examples: Sequence[Example], classes: Sequence[str], seed: int = 0
) -> Teacher:
    """Fit new heads to the examples, each at its own `scale`.

    A head is too sure of the objects that it was shown. So each of two is kept from one example,
    which then tells the score at which its misses and its false objects balance.
    """
    torch.manual_seed(seed)
    zoomed = [Example.of(example, zoom=_ZOOM) for example in examples]
    sampler = CropSampler(zoomed, _CROP_SIDE, STRIDE, np.random.default_rng(seed))
    readings, heads, trials = read_crops(backbone, sampler, CROPS), [], []
    judges = sorted(range(len(examples)), key=lambda index: -len(examples[index].points))[:2]
    judges = [index for index in judges if len(examples[index].points)]
    for judge in judges:
        head = TeacherHead(backbone.channels, classes, sizes=box_size(examples) is not None)
        # Whole features are dropped, or a few dozen objects would be learnt by heart.
        head.squeeze.insert(0, nn.Dropout2d(_DROPPED))
        shown = _without(readings, judge) if len(judges) > 1 else readings
        heads.append(fit_head(head, shown, STEPS, seed))
        trials.append(_trial(Teacher(backbone, heads[-1]), examples[judge]))
    scores, counts = zip(*trials, strict=True)
    return Teacher(backbone, _Committee(heads, balance(np.concatenate(scores), sum(counts))))


def _without(readings: CachedFeatures, example: int) -> CachedFeatures:
    """All of them, if the other examples are too small to have given many crops."""
    spots = [crop.spots[0] for crop in readings.crops]
    kept = [index for index, spot in enumerate(spots) if not spot or spot.sample != example]
    if len(kept) < len(spots) / 5:
        return readings
    return CachedFeatures([readings.features[n] for n in kept], [readings.crops[n] for n in kept])


def _trial(teacher: Teacher, example: Example) -> tuple[np.ndarray, int]:
    """The scores of its peaks, and the number of dots, in the labelled part of one window."""
    image, points = example.pixels(), example.points * example.scale
    corner = _corner(image, points[len(points) // 2], _TRIAL_SIDE)
    window = image[corner[1] :, corner[0] :][:_TRIAL_SIDE, :_TRIAL_SIDE]
    found = PeakDecoder(_BARS[0] / 2).objects(teacher.maps(window), STRIDE)
    found = points_within(found.shifted(corner).scaled(1 / example.scale), example.region())
    return found.score, int(((points >= corner) & (points < corner + _TRIAL_SIDE)).all(1).sum())


def balance(scores: np.ndarray, count: int) -> float:
    """The threshold that leaves `count` of these scores, as far as that is a sane one."""
    falling = np.pad(np.sort(scores)[::-1], (0, count + 1))
    return float(np.clip(falling[count - 1 : count + 1].mean(), *_BARS))


def _corner(image: np.ndarray, centre: np.ndarray, side: int) -> np.ndarray:
    """The left and top of a window that is as nearly centred as the image allows."""
    room = np.maximum(np.array(image.shape[1::-1]) - side, 0)
    return np.asarray((centre - side / 2).clip(0, room), int)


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
    left, top = _corner(image, centre * factor, _SIDE)
    window = image[top : top + _SIDE, left : left + _SIDE]
    padding = [(0, -length % STRIDE) for length in window.shape[:2]]
    features = backbone.features(np.pad(window, [*padding, (0, 0)], "edge")).float().cpu().numpy()
    rows, columns = np.indices(features.shape[1:]).reshape(2, -1)
    cells = (np.column_stack([columns, rows]) + 0.5) * STRIDE + (left, top)
    return features.reshape(len(features), -1).T, KDTree(sample.points * factor).query(cells)[0]
