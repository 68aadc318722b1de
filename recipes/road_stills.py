"""Labelling a road camera's still in enlarged windows, since DETR misses small vehicles in queues.

    python recipes/road_stills.py DOWNLOADS STILL...

DETR also draws boxes on bare road beside a queue, so `vehicles-open` must second each of them. The
labels are added to recipes/labels/stills.jsonl. Trucks and buses get no class, since DETR mixes
them up with each other and with vans: check them on a contact sheet, and give them a score of 100.
"""

import itertools
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from detr import Detr
from model_labels import Record, label_once
from street_labels import distinct

from edgecount.checkpoint import load_checkpoint, peak_decoder
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount.networks import CountingNetwork
from edgecount.teacher import Labels, overlaps
from edgecount.training.devices import as_input, fast_arithmetic, place
from edgecount.training.validation import predict_maps
from edgecount_runtime import Objects
from edgecount_runtime.images import read_image

_WINDOW, _STARTS = 0.4, (0.0, 0.3, 0.6)  # shares of the still's sides
_WINDOW_WIDTH = 800  # pixels, as DETR sees it
_SMALLEST = 20  # pixels in a window
_SURE, _VERY_SURE = 0.85, 0.97  # DETR's scores
_SECONDED, _NOT_DENIED, _SUSPECTED = 0.3, 0.15, 0.45  # the student's
_BESIDE = 30  # pixels
_CHIP = 96  # pixels, half of which a vehicle fills


def closer_guesses(detr: Detr, pixels: np.ndarray, suspects: Objects) -> Objects:
    """DETR's whole vehicles in each window whose middle has `suspects`. Tiny ones are unsure."""
    whole = np.array(pixels.shape[1::-1])
    size, found = (whole * _WINDOW).astype(int), []
    zoom = _WINDOW_WIDTH / size[0]
    thirds = (suspects.xy * 3 // whole).clip(0, 2)
    for third in itertools.product(range(3), repeat=2):
        if not (thirds == third).all(axis=1).any():
            continue
        left, top = corner = (whole * np.take(_STARTS, third)).astype(int)
        window = pixels[top : top + size[1], left : left + size[0]]
        guesses = detr.vehicles(cv2.resize(window, None, fx=zoom, fy=zoom, interpolation=2))
        guesses.score[np.sqrt(guesses.size.prod(axis=1)) < _SMALLEST] *= 0.7
        guesses = guesses[guesses.score > 0.3].scaled(1 / zoom)
        boxes = guesses.xyxy
        cut = (boxes[:, :2] < 3) & (corner > 0) | (boxes[:, 2:] > size - 3) & (np.array(third) < 2)
        found.append(guesses[~cut.any(axis=1)].shifted(corner))
    return Objects.concatenate(found)


def judged(guesses: Objects, own: Objects, student: CountingNetwork, pixels: np.ndarray) -> Labels:
    """From DETR's guesses, and the student's `own` finds."""
    guesses = distinct(guesses[guesses.score > 0.4])
    support = _support(student, pixels, guesses)
    needed = np.where(guesses.score > _VERY_SURE, _NOT_DENIED, _SECONDED)
    sure = (guesses.score > _SURE) & (support > needed)
    # What lies within a surer vehicle of much its size is the same one again.
    shared = overlaps(guesses, guesses, of_smaller=True) > 0.8
    sure &= ~(shared & (overlaps(guesses, guesses) > 0.3) & sure & _surer(guesses)).any(axis=1)
    objects = guesses[sure]
    objects.class_id[objects.class_id > 0] = UNKNOWN_CLASS
    # Far from all of DETR's guesses, a find of the student's is a marking or a sign.
    beside = (
        (abs(own.xy[:, None] - guesses.xy) < guesses.size / 2 + _BESIDE).all(axis=2).any(axis=1)
    )
    rest = Objects.concatenate([guesses[~sure], own[beside]])
    rest = rest[overlaps(rest, objects).max(axis=1, initial=0) < 0.4]
    return Labels(objects, Objects.of(rest.xy, rest.size * 1.2 + 12))


def _surer(guesses: Objects) -> np.ndarray:
    return guesses.score > guesses.score[:, None]


@torch.no_grad()
def _support(student: CountingNetwork, pixels: np.ndarray, guesses: Objects) -> np.ndarray:
    """The student's score at each guess, seen at the size that suits it."""
    scores = []
    for centre, size in zip(guesses.xy, guesses.size, strict=True):
        side = max(round(2 * size.max()), _CHIP // 3)
        chip = cv2.resize(cv2.getRectSubPix(pixels, (side, side), centre.tolist()), (_CHIP, _CHIP))
        with fast_arithmetic(student.device):
            maps = student.head.named(student.eval()(as_input(chip[None], student.device)))
        scores.append(float(maps["score"][0, 0, 5:7, 5:7].max()))
    return np.array(scores)


def main(downloads: str, *stills: str) -> None:
    detr, student = Detr(), place(load_checkpoint("vehicles-open").network)

    def label(name: str) -> Record:
        pixels = read_image(Path(downloads, name))
        own = peak_decoder(student, _SUSPECTED).objects(
            predict_maps(student, pixels), student.stride
        )
        whole = detr.vehicles(pixels)
        whole.score[np.sqrt(whole.size.prod(axis=1)) < _SMALLEST] *= 0.6
        closer = closer_guesses(detr, pixels, Objects.concatenate([own, whole[whole.score > 0.6]]))
        objects, doubts = judged(Objects.concatenate([whole, closer]), own, student, pixels)
        return Record.of(name, objects, np.hstack([doubts.xy, doubts.size]))

    label_once("stills", stills, label)


if __name__ == "__main__":
    main(*sys.argv[1:])
