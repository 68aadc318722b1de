"""Zhang, Li, Wang and Yang, 2015: a network on patches, tuned to a scene that has no labels."""

import copy
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import nn

from edgecount.data import Sample, draw_targets, read_perspective
from edgecount.networks import conv_block
from edgecount.studies.methods import Estimate, Estimator, Task
from edgecount.studies.methods.descent import descend, schedule_of
from edgecount.training import Schedule, as_input, fast_arithmetic, relight
from edgecount_calibration import spread
from edgecount_runtime.images import read_image

SIDE, STRIDE = 72, 4  # pixels of a patch as the network sees it, and of a cell
_CELLS, _SIGMA = SIDE // STRIDE, 4.0
# What a patch covers, with a perspective map and without. Shrunk by exactly 2, it would be sharper
# than the patches of mixed sizes that are learnt from, and be counted higher.
_METRES, _USUAL_SIDE = 3.0, 150
_STEPS, _RATE, _BATCH = 2000, 0.01, 32
_PATCHES_PER_STEP, _MOST_PATCHES = 8, 20_000
_ROUND, _DENSITY_STEPS = 100, 75  # in each round, the count is the objective of the other steps
_TUNING, _TUNING_RATE = 0.15, 0.001  # a share of the budget
_SCENE_FRAMES, _NEIGHBOURS = 10, 5
_CPU = torch.device("cpu")

Square = tuple[int, int, int]  # left, top, side


class Patches(NamedTuple):
    pixels: np.ndarray  # N×SIDE×SIDE×3
    density: np.ndarray  # N×cells×cells, like the next
    labelled: np.ndarray


class PatchNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = nn.Sequential(
            conv_block(3, 16, 6, stride=2, padding=2),
            conv_block(16, 32, 4, stride=2, padding=1),
            conv_block(32, 32, 5),
            conv_block(32, 32, 3),
            conv_block(32, 32, 3),
        )
        self.density = nn.Conv2d(32, 1, 1)

    def forward(self, pixels: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """Each patch's density, and its mean features."""
        with fast_arithmetic(_CPU):
            features = self.blocks(as_input(pixels, _CPU) - 0.5).float()
        # Most cells are empty, so the density starts low.
        density = nn.functional.softplus(self.density(features) - 4)
        return density[:, 0], features.mean(dim=(2, 3))


def fit(task: Task) -> Estimator:
    return adapted(*trained(task), task)


def fit_unadapted(task: Task) -> Estimator:
    return partial(estimate, trained(task)[0])


def trained(task: Task) -> tuple[PatchNetwork, Patches]:
    torch.manual_seed(task.seed)
    rng, schedule = np.random.default_rng(task.seed), schedule_of(task, _STEPS, _RATE)
    count = min(_PATCHES_PER_STEP * (schedule.steps or _MOST_PATCHES), _MOST_PATCHES)
    network, patches = PatchNetwork(), draw_patches([*task.train, *task.val], count, rng)
    train(network.train(), patches, schedule, rng)
    return network.eval(), patches


def adapted(network: PatchNetwork, patches: Patches, task: Task) -> Estimator:
    """Each scene among the unlabelled images gets a copy of its own."""
    rng, schedule = np.random.default_rng(task.seed), schedule_of(task, _STEPS, _TUNING_RATE)
    scenes, tuned = dict.fromkeys(sample.group for sample in task.unlabelled), {}
    for group in scenes:
        scene = [sample for sample in task.unlabelled if sample.group == group]
        chosen, tuned[group] = retrieve(network, patches, scene), copy.deepcopy(network)
        retrieved = Patches(*(part[chosen] for part in patches))
        train(tuned[group], retrieved, schedule.part(_TUNING), rng)
    return lambda sample: estimate(tuned[sample.group], sample)


def train(
    network: PatchNetwork, patches: Patches, schedule: Schedule, rng: np.random.Generator
) -> None:
    def loss_at(step: int) -> torch.Tensor:
        chosen, mirror = rng.integers(len(patches.pixels), size=_BATCH), rng.choice([-1, 1])
        pixels, density, labelled = (part[chosen][:, :, ::mirror].copy() for part in patches)
        found, _ = network(np.stack([relight(patch, rng) for patch in pixels]))
        return switching_loss(found, torch.tensor(density), torch.tensor(labelled), step)

    hidden = [weight for weight in network.blocks.parameters() if weight.ndim == 4]
    descend(network.parameters(), loss_at, schedule, hidden)


def switching_loss(
    found: torch.Tensor, density: torch.Tensor, labelled: torch.Tensor, step: int
) -> torch.Tensor:
    """The cells' errors and the count's take turns, and the density goes first.

    Both are Poisson losses. With the paper's squares, a few packed patches drown the others.
    """
    found, density = found * labelled, density * labelled
    if step % _ROUND >= _DENSITY_STEPS:
        found, density = found.sum(dim=(1, 2)), density.sum(dim=(1, 2))
    return nn.functional.poisson_nll_loss(found, density, log_input=False, reduction="sum")


@torch.no_grad()
def retrieve(network: PatchNetwork, patches: Patches, scene: Sequence[Sample]) -> np.ndarray:
    """For each of the scene's patches, the training patches of most like density and looks."""
    shown = np.concatenate([_covering(sample)[1] for sample in spread(scene, _SCENE_FRAMES)])
    (guessed, wanted), (_, offered) = (
        _described(network, shown),
        _described(network, patches.pixels),
    )
    known = torch.tensor(patches.density.sum(axis=(1, 2)))
    looks = torch.cdist(wanted, offered)
    distances = looks / (looks.mean() + 1e-9) + (guessed.log1p()[:, None] - known.log1p()).abs()
    return distances.topk(min(_NEIGHBOURS, len(known)), largest=False).indices.flatten().numpy()


def _described(network: PatchNetwork, pixels: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    parts = (network(pixels[first : first + _BATCH]) for first in range(0, len(pixels), _BATCH))
    densities, looks = zip(*parts, strict=True)
    return torch.cat(densities).sum(dim=(1, 2)), torch.cat(looks)


@torch.no_grad()
def estimate(network: PatchNetwork, sample: Sample) -> Estimate:
    """The mean of the patches' densities, which overlap by half."""
    squares, pixels = _covering(sample)
    total, covers = np.zeros((2, sample.height, sample.width), np.float32)
    for (left, top, side), cells in zip(squares, network(pixels)[0].numpy(), strict=True):
        window = np.s_[top : top + side, left : left + side]
        total[window] += cv2.resize(cells, (side, side)) * (_CELLS / side) ** 2
        covers[window] += 1
    return Estimate(total / covers.clip(min=1))


def draw_patches(samples: Sequence[Sample], count: int, rng: np.random.Generator) -> Patches:
    chosen = spread(samples, count)
    drawn = (patch for s in chosen for patch in _random_patches(s, count // len(chosen), rng))
    return Patches(*map(np.stack, zip(*drawn, strict=True)))


def _random_patches(
    sample: Sample, count: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, ...]]:
    image, region = read_image(sample.image), sample.region()
    inside = np.ones(image.shape[:2], np.uint8) if region is None else region.view(np.uint8)
    sides, size = _sides(sample), np.array([sample.width, sample.height])
    for centre in rng.random((count, 2)) * size:
        side = min(int(sides[int(centre[1])] * rng.uniform(0.7, 1.4)), *size)
        left, top = (centre - side / 2).clip(0, size - side).astype(int)
        points = (sample.points - (left, top)) * SIDE / side
        points = points[((points >= 0) & (points < SIDE)).all(axis=1)]
        labelled = _cut(inside, (left, top, side), _CELLS)
        density, _ = draw_targets(points, np.full(len(points), _SIGMA), labelled, STRIDE)
        yield _cut(image, (left, top, side), SIDE), density, labelled


def _covering(sample: Sample) -> tuple[list[Square], np.ndarray]:
    sides, squares, row = _sides(sample), [], 0
    while True:
        side = sides[min(row + sides[row] // 2, sample.height - 1)]
        top, room = min(row, sample.height - side), sample.width - side
        lefts = np.linspace(0, room, -(-2 * room // side) + 1).astype(int)
        squares += [(left, top, side) for left in lefts]
        if top + side == sample.height:
            break
        row += max(side // 2, 1)
    image = read_image(sample.image)
    return squares, np.stack([_cut(image, square, SIDE) for square in squares])


def _sides(sample: Sample) -> np.ndarray:
    """For each row of the image, the side of a patch that is centred on it."""
    sides = np.full(sample.height, _USUAL_SIDE)
    if (scale := read_perspective(sample)) is not None:
        sides = _METRES * scale.mean(axis=1)[np.arange(sample.height) * len(scale) // sample.height]
    return np.minimum(sides.clip(min=SIDE // 2), min(sample.width, sample.height)).astype(int)


def _cut(image: np.ndarray, square: Square, size: int) -> np.ndarray:
    left, top, side = square
    window = image[top : top + side, left : left + side]
    return cv2.resize(window, (size, size), interpolation=cv2.INTER_AREA)
