"""The outlines of boxed vehicles, by SAM (Kirillov et al., 2023), to cut them out for scenes.

Only images that recipes/labels lacks need the model, and with it the `transformers` package.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
import torch
from model_labels import Record, label_once, stored

from edgecount.data import Sample
from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD
from edgecount.teacher import overlaps
from edgecount.training.devices import as_input, fast_arithmetic
from edgecount_runtime import Objects
from edgecount_runtime.images import read_image

_PATCH = 16  # pixels
_GRID, _SHEET = 8, 1024  # the model reads a sheet of many chips for the price of one image
_CHIP, _SURROUND = _SHEET // _GRID, 1.25
_SMALLEST, _MOST_OVERLAP = 34, 0.35
_LEAST_CONVEX, _LEAST_SPAN = 0.92, 0.8  # or something stands in front, or a part is missing


def outlined(folder: str, samples: Sequence[Sample]) -> Iterator[tuple[Sample, list[list[int]]]]:
    """Each sample with its outlines: a class, and then x and y of each corner."""
    named = {f"{folder}/{sample.image.stem}": sample for sample in samples}
    new: dict[str, list[list[int]]] = {name: [] for name in named if name not in stored("outlines")}
    chips = [(name, *chip) for name in new for chip in _chips(named[name])]
    for start in range(0, len(chips), _GRID**2):
        names, pixels, objects = zip(*chips[start : start + _GRID**2], strict=True)
        for name, own, mask in zip(names, objects, _masks(pixels, objects), strict=True):
            new[name] += _outline(mask, own)
    known = label_once("outlines", named, lambda name: Record(name, [], outlines=new[name]))
    return ((sample, known[name].outlines) for name, sample in named.items())


def _chips(sample: Sample) -> Iterator[tuple[np.ndarray, Objects]]:
    image, objects = read_image(sample.image), sample.objects
    boxes, covered = objects.xyxy, np.nan_to_num(overlaps(objects, objects, of_smaller=True))
    whole = (boxes[:, :2] > 2) & (boxes[:, 2:] < (sample.width - 2, sample.height - 2))
    nearer = boxes[:, 3] > boxes[:, 3, None]
    good = whole.all(axis=1) & ((covered * nearer).sum(axis=1) < _MOST_OVERLAP)
    good &= (objects.class_id >= 0) & (objects.size.prod(axis=1) > _SMALLEST**2)
    for row in np.flatnonzero(good):
        side = round(objects.size[row].max() * _SURROUND)
        chip = cv2.getRectSubPix(image, (side, side), (objects.xy[row] - 0.5).tolist())
        yield cv2.resize(chip, (_CHIP, _CHIP), interpolation=cv2.INTER_AREA), objects[row]


@torch.no_grad()
def _masks(chips: Sequence[np.ndarray], objects: Sequence[Objects]) -> Iterator[np.ndarray]:
    sheet, boxes = np.zeros((_SHEET, _SHEET, 3), np.uint8), []
    corners = [np.array(divmod(number, _GRID)) * _CHIP for number in range(len(chips))]
    for chip, own, (left, top) in zip(chips, objects, corners, strict=True):
        sheet[top : top + _CHIP, left : left + _CHIP] = chip
        size = own.size / own.size.max() / _SURROUND * _CHIP
        boxes.append(Objects.of([left + _CHIP / 2, top + _CHIP / 2], size).xyxy[0].tolist())
    mean, std = (torch.tensor(values).view(3, 1, 1) for values in (IMAGENET_MEAN, IMAGENET_STD))
    image = (as_input(sheet[None], torch.device("cpu")) - mean) / std
    with fast_arithmetic(image.device):
        sam = _sam()
        features = sam.get_image_embeddings(image)
        places = sam.get_image_wide_positional_embeddings()
        for box, corner in zip(boxes, corners, strict=True):
            prompt, bias = sam.prompt_encoder(None, None, torch.tensor(box).view(1, 1, 4), None)
            # The decoder is shown only this chip's cells, which is many times quicker.
            columns, rows = (slice(at // _PATCH, (at + _CHIP) // _PATCH) for at in corner)
            own = [cells[..., rows, columns] for cells in (features, places, bias)]
            logits = sam.mask_decoder(own[0], own[1], prompt, own[2], multimask_output=False)[0]
            yield cv2.resize(logits[0, 0, 0].float().numpy(), (_CHIP, _CHIP)) > 0


def _outline(mask: np.ndarray, own: Objects) -> list[list[int]]:
    """None if the mask is not that of a whole vehicle."""
    contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[
        0
    ]
    if not contours:
        return []
    contour = max(contours, key=cv2.contourArea)
    corners = cv2.approxPolyDP(contour, 1.8, True)[:, 0]
    corners = own.xy + (corners / _CHIP - 0.5) * own.size.max() * _SURROUND
    spans = np.ptp(corners, axis=0) / own.size[0]
    convex = cv2.contourArea(contour) > _LEAST_CONVEX * cv2.contourArea(cv2.convexHull(contour))
    if not (convex and (spans > _LEAST_SPAN).all() and (spans < 1 / _LEAST_SPAN).all()):
        return []
    return [[int(own.class_id[0]), *corners.clip(0).round().astype(int).ravel().tolist()]]


@functools.cache
def _sam() -> Any:
    from transformers import SamModel

    return SamModel.from_pretrained("facebook/sam-vit-base", use_kernels=False).eval()
