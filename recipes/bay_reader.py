"""Train the bay reader, in the folder that prepare.py wrote.

    python bay_reader.py DOWNLOADS OUTPUT

It learns from the outlines of ACPDS's training lots, in acpds/annotations.json. Bays that are drawn
around other sets' vehicles, and beside them, teach it other views and ways of drawing.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from edgecount.data import Sample, read_dataset
from edgecount.networks import conv_block
from edgecount.training.devices import as_input, fast_arithmetic
from edgecount.training.optimizer import RelativeMuon
from edgecount_runtime.geometry.tiling import Span, Tile
from edgecount_runtime.images import read_image
from edgecount_runtime.zones.bay_reader import LAYERS, SIDE, frames_of, sample

Examples = Iterator[tuple[np.ndarray, np.ndarray]]  # patches, and whether each is taken

STEPS, BATCH, RATE = 8000, 64, 0.03
VIEWS = 20  # of each of ACPDS's bays
# Each folder's most images, and the taken bays that are drawn on each.
BOXED = {
    "overhead": (66, 40),
    "streets-above": (315, 8),
    "roads": (190, 8),
    "expressways": (164, 6),
    "scenes": (300, 12),
    "close-ups": (200, 6),
}
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
rng = np.random.default_rng(0)


def patches_of(image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """With the outlines a little off, as people draw them."""
    slips = rng.normal(0, 0.04, corners.shape) + rng.normal(0, 0.04, (len(corners), 1, 2))
    frames = frames_of(corners + slips @ frames_of(corners)[:, 1:])
    frames[:, 1:] *= np.exp(rng.normal(0, 0.07, (len(corners), 1, 1)))
    patches = np.zeros((len(corners), SIDE, SIDE, 3), np.uint8)
    sample(frames, image, Tile(*(Span(0, side, 0, side) for side in image.shape[1::-1])), patches)
    return patches


def outlined(folder: Path) -> Examples:
    lots = json.loads((folder / "annotations.json").read_bytes())["train"]
    columns = (lots[key] for key in ("file_names", "rois_list", "occupancy_list"))
    for name, corners, taken in zip(*columns, strict=True):
        image = read_image(folder / "train" / "images" / f"{Path(name).stem}.jpg")
        half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for view in [image, image, image, half] * (VIEWS // 4):
            yield patches_of(view, np.array(corners) * view.shape[1::-1]), np.array(taken)


def boxed(folder: str, images: int, bays: int) -> Examples:
    for each in read_dataset(folder).split("all")[:images]:
        objects = each.objects[each.objects.size.min(axis=1) > 9]
        if len(objects):
            chosen, taken = objects[rng.integers(len(objects), size=3 * bays)], np.arange(3 * bays)
            size, taken = chosen.size * rng.uniform(1, 1.4, (3 * bays, 2)), taken < bays
            xy = chosen.xy + ~taken[:, None] * size * rng.integers(-2, 3, (3 * bays, 2))
            kept = taken | is_free(each, xy, size)
            corners = xy[:, None] + _SQUARE * size[:, None]
            yield patches_of(read_image(each.image), corners[kept]), taken[kept]


def is_free(each: Sample, xy: np.ndarray, size: np.ndarray) -> np.ndarray:
    low, high = np.hsplit(each.objects.xyxy, 2)
    shared = np.minimum((xy + size / 2)[:, None], high) - np.maximum((xy - size / 2)[:, None], low)
    free = np.nansum(shared.clip(0).prod(axis=2), axis=1) < 0.2 * size.prod(axis=1)
    x, y = xy.astype(int).clip(0, (each.width - 1, each.height - 1)).T
    region = each.region()
    return free & (abs(xy.T - (x, y)) < 1).all(axis=0) & (True if region is None else region[y, x])


def relit(images: torch.Tensor) -> torch.Tensor:
    grey, shape = images.mean(dim=1, keepdim=True), (len(images), 1, 1, 1)
    images = (grey + (images - grey) * (1.8 * torch.rand(shape) - 0.3)).clamp(0, 1)
    gain = 0.25 * torch.randn(shape) + 0.06 * torch.randn(len(images), 3, 1, 1)
    return (images ** (0.25 * torch.randn(shape)).exp() * gain.exp()).clamp(0, 1)


def fit(patches: np.ndarray, taken: np.ndarray) -> nn.Sequential:
    blocks, inputs = [], 3
    for kernel, stride, outputs in LAYERS[:-1]:
        blocks.append(conv_block(inputs, inputs := outputs, kernel, stride, int(kernel == 3)))
    network = nn.Sequential(*blocks, nn.Conv2d(inputs, 1, 1)).to(memory_format=torch.channels_last)
    rest = [*network[-1].parameters(), *(p for block in blocks for p in block[1].parameters())]
    optimizers = RelativeMuon([block[0].weight for block in blocks]), torch.optim.Adam(rest)
    for step in range(STEPS):
        chosen = rng.integers(len(patches), size=BATCH)
        images = as_input(patches[chosen], torch.device("cpu"))
        images[::2] = images[::2].flip(3)
        with fast_arithmetic(images.device):
            odds = network(relit(images)).flatten()
        wanted = torch.from_numpy(taken[chosen]) * 0.98 + 0.01
        network.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(odds.float(), wanted).backward()
        rate = RATE * min((step + 1) / 20, 1) * (1 - step / STEPS)
        for optimizer, share in zip(optimizers, (1, 0.3), strict=True):
            optimizer.param_groups[0]["lr"] = rate * share
            optimizer.step()
    return network.eval()


def main(downloads: Path, output: Path) -> None:
    torch.manual_seed(0)
    examples = [*outlined(downloads / "acpds")]
    examples += [each for folder, amounts in BOXED.items() for each in boxed(folder, *amounts)]
    *blocks, last = fit(*map(np.concatenate, zip(*examples, strict=True)))
    layers = [*(nn.utils.fuse_conv_bn_eval(*block[:2]) for block in blocks), last]
    values = [part for each in layers for part in (each.weight.permute(2, 3, 1, 0), each.bias)]
    torch.cat([part.flatten() for part in values]).detach().numpy().astype("<f2").tofile(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
