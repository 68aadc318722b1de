"""Losses on N×1×H×W maps. Each is a sum over the batch."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch.nn import functional

from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.networks.base import PEAK_SPACING
from edgecount.training.mesa import worst_box
from edgecount.training.point_losses import bayesian_loss, dm_count_loss, per_object_l1_loss

_TINY = 1e-7
_BLOCK = 8  # cells
# Squared errors of a density are tiny. This brings them level with the score's loss.
_SQUARES_WEIGHT = 10.0
_WHOLE_WEIGHT, _SHAPE_WEIGHT = 2.0, 0.25
_NEAR_CENTRE = 0.2  # of an object's Gaussian, within which its peak may lie
_UNTRAINED_SCORE = 0.01  # so that nearness decides until the scores mean something
_BESIDE = 0.25  # of the blame, for a cell that an object's own peak will hide
_ATTRIBUTE_WEIGHTS = {"offset": 0.5, "log_size": 1.0, "class_logits": 2.0}

NamedMaps = Mapping[str, torch.Tensor]


class Truth(NamedTuple):
    density: torch.Tensor
    sharper: torch.Tensor  # N×levels×H×W, ending in the bare dots; only the composition loss's
    points: Sequence[torch.Tensor]  # each crop's x, y in pixels
    stride: int
    labelled: torch.Tensor
    emphasis: torch.Tensor  # N×1×1×1
    score: torch.Tensor
    attributes: torch.Tensor  # N×6×H×W, as `draw_attributes` gives them


def density_loss(density: torch.Tensor, target: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """Poisson deviance per cell says where the mass goes; L1 on block sums says how much."""
    positive = density.clamp(min=0)
    deviance = density.abs() - target + torch.xlogy(target, (target + _TINY) / (positive + _TINY))
    errors = (density - target) * weight
    blocks = functional.avg_pool2d(errors, _BLOCK, _BLOCK // 2, divisor_override=4)
    return (deviance * weight).sum() + blocks.abs().sum()


def peak_loss(score: torch.Tensor, target: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """Focal loss on centre cells, which goes easy on the cells next to them."""
    return _focal(score, target == 1, (1 - target) ** 4, weight)


def matched_peak_loss(maps: NamedMaps, truth: Truth, weight: torch.Tensor) -> torch.Tensor:
    """Focal loss on what the peaks read-out counts: one cell for each object, and no other peak.

    Which cell holds a centre is often a toss-up, and under `peak_loss` that lowers the scores of
    sure objects. Here the network picks the cell itself, and a second peak on an object is false.
    """
    score = maps["score"]
    with torch.no_grad():
        matched, rivals = _best_cells(score, truth), _rivals(maps, truth.stride)
        beside = (rivals & (_around(matched.float()) > 0)).any(dim=2)
        hidden = (rivals & (_around(score) > score[:, :, None])).any(dim=2)
    blame = torch.where(hidden, (1 - truth.score) ** 4, 1.0) * torch.where(beside, _BESIDE, 1.0)
    return _focal(score, matched, blame, weight)


def _around(maps: torch.Tensor) -> torch.Tensor:
    """N×C×9×H×W: each cell's window of 3×3."""
    padded, (rows, columns) = functional.pad(maps, (1, 1, 1, 1)), maps.shape[2:]
    windows = [padded[..., y : y + rows, x : x + columns] for y in range(3) for x in range(3)]
    return torch.stack(windows, dim=2)


def _rivals(maps: NamedMaps, stride: int) -> torch.Tensor:
    """Which of a cell's neighbours describe its object, as the runtime judges, and may hide it."""
    if "log_size" not in maps:
        return torch.ones((), dtype=torch.bool, device=maps["score"].device)
    offset, nine = maps["offset"], torch.arange(9, device=maps["offset"].device)
    steps = torch.stack([nine % 3, nine // 3])[..., None, None] - 1
    apart = (_around(offset) + steps - offset[:, :, None]).abs() * stride
    return (apart < PEAK_SPACING * _around(maps["log_size"].exp())).all(dim=1, keepdim=True)


def _best_cells(score: torch.Tensor, truth: Truth) -> torch.Tensor:
    """Marks, for each object, the cell that is best for its score and its nearness together."""
    rows, columns = (torch.arange(length, device=score.device) for length in score.shape[2:])
    # Each cell's offset leads to its object's centre, whose cell names the object.
    across = (columns + 0.5 + truth.attributes[:, 1]).long().clamp(0, len(columns) - 1)
    down = (rows[:, None] + 0.5 + truth.attributes[:, 2]).long().clamp(0, len(rows) - 1)
    owner = (down * len(columns) + across).flatten(1)
    nearness = truth.score.sqrt() * (truth.score > _NEAR_CENTRE) * truth.labelled
    fitness = ((score + _UNTRAINED_SCORE) * nearness).flatten(1)
    best = torch.zeros_like(fitness).scatter_reduce(1, owner, fitness, "amax")
    return ((fitness > 0) & (fitness == best.gather(1, owner))).view_as(score)


def _focal(
    score: torch.Tensor, wanted: torch.Tensor, blame: torch.Tensor, weight: torch.Tensor
) -> torch.Tensor:
    hit = -((1 - score) ** 2) * (score + _TINY).log()
    miss = -blame * score**2 * (1 - score + _TINY).log()
    return (torch.where(wanted, hit, miss) * weight).sum()


def attribute_loss(maps: NamedMaps, attributes: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """Offsets, sizes and classes around each object, where the labels have them."""
    share, offset, log_size, class_id = attributes.split([1, 2, 2, 1], dim=1)
    errors = {}
    if "offset" in maps:
        errors["offset"] = (maps["offset"] - offset).abs()
    if "log_size" in maps:
        errors["log_size"] = (maps["log_size"] - log_size.nan_to_num()).abs() * log_size.isfinite()
    if "class_logits" in maps:
        errors["class_logits"] = functional.cross_entropy(
            maps["class_logits"],
            class_id[:, 0].long(),
            ignore_index=UNKNOWN_CLASS,
            reduction="none",
        )[:, None]
    return _weighted(errors, share * weight)


def distillation_loss(student: NamedMaps, teacher: NamedMaps, weight: torch.Tensor) -> torch.Tensor:
    """Match a teacher's maps, whatever the labels say."""
    density = teacher["density"].clamp(min=0)
    loss = density_loss(student["density"], density, weight)
    if "score" in teacher:
        score, taught = student["score"], teacher["score"]
        cross = functional.binary_cross_entropy(score, taught, reduction="none")
        entropy = functional.binary_cross_entropy(taught, taught, reduction="none")
        loss = loss + ((cross - entropy) * weight).sum()
    errors = {
        name: (student[name] - teacher[name]).abs()
        for name in ("offset", "log_size")
        if name in teacher
    }
    if "class_logits" in teacher:
        own, wanted = (maps["class_logits"].log_softmax(dim=1) for maps in (student, teacher))
        errors["class_logits"] = functional.kl_div(own, wanted, reduction="none", log_target=True)
    return loss + _weighted(errors, density * weight)


def _weighted(errors: NamedMaps, weight: torch.Tensor) -> torch.Tensor:
    terms = (_ATTRIBUTE_WEIGHTS[name] * (error * weight).sum() for name, error in errors.items())
    return sum(terms, weight.new_zeros(()))


def _poisson(density: torch.Tensor, truth: Truth) -> torch.Tensor:
    return density_loss(density, truth.density, truth.labelled * truth.emphasis)


def _whole(density: torch.Tensor, truth: Truth) -> torch.Tensor:
    """A little of the Poisson loss keeps the mass on the centres, and the gradients alive."""
    crops = zip((density * truth.labelled)[:, 0], truth.density[:, 0], truth.points, strict=True)
    losses = torch.stack([per_object_l1_loss(*crop, truth.stride) for crop in crops])
    whole = losses @ truth.emphasis.flatten()
    return _WHOLE_WEIGHT * whole + _SHAPE_WEIGHT * _poisson(density, truth)


def _pixel(density: torch.Tensor, truth: Truth) -> torch.Tensor:
    return _SQUARES_WEIGHT * ((density - truth.density) ** 2 * truth.labelled).sum()


def _composition(density: torch.Tensor, truth: Truth) -> torch.Tensor:
    """Idrees et al., 2018, with one output for all levels of sharpness and for the count."""
    levels = torch.cat([truth.density, truth.sharper], dim=1)
    squares = ((density - levels) ** 2 * truth.labelled).mean(dim=1).sum()
    count_errors = ((density - truth.density) * truth.labelled).sum(dim=(1, 2, 3))
    return _SQUARES_WEIGHT * squares + count_errors.abs().sum()


def _mesa(density: torch.Tensor, truth: Truth) -> torch.Tensor:
    errors = ((density - truth.density) * truth.labelled)[:, 0]
    boxes = map(worst_box, errors.detach().float().cpu().numpy())
    return (
        torch.stack([crop[box].sum() for crop, box in zip(errors, boxes, strict=True)]).abs().sum()
    )


def _by_crop(
    loss: Callable[[torch.Tensor, torch.Tensor, int], torch.Tensor],
    density: torch.Tensor,
    truth: Truth,
) -> torch.Tensor:
    """These need mass that is never negative, which a linear output layer does not ensure."""
    density = (density * truth.labelled)[:, 0]
    crops = zip(density.clamp(min=0), truth.points, strict=True)
    losses = torch.stack([loss(cells, points, truth.stride) for cells, points in crops])
    return losses.sum() + functional.relu(-density).sum()


LOSSES: dict[str, Callable[[torch.Tensor, Truth], torch.Tensor]] = {
    "poisson": _poisson,
    "whole": _whole,
    "pixel": _pixel,
    "bayesian": partial(_by_crop, partial(bayesian_loss, background=False)),
    "bayesian-background": partial(_by_crop, partial(bayesian_loss, background=True)),
    "dm-count": partial(_by_crop, dm_count_loss),
    "composition": _composition,
    "mesa": _mesa,
}
