"""One image's dots, mask and mark of review, as they lie in the workspace."""

import csv
import io
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import msgspec
import numpy as np

from edgecount.apps.studio.workspace import Workspace
from edgecount.data import (
    mark_model_labelled,
    mark_reviewed,
    objects_csv,
    read_labelling,
    read_mask,
    read_points,
    read_table,
    write_labels,
    write_mask,
)
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.images import image_size
from edgecount_runtime.system import write_file

Point = tuple[float, float]

_MOST_MASKED = 200e6  # pixels: a mask is as large as its image, and is held whole
_OWN_COLUMNS = {"x", "y", "class", "score", "width", "height"}


class Dot(msgspec.Struct, omit_defaults=True):
    x: float
    y: float
    name: str  # of its class; empty if it has none
    score: float = 1.0
    width: float = math.nan
    height: float = math.nan
    others: dict[str, str] = {}  # the columns that a user has added to the file


class _Stored(NamedTuple):
    dots: bytes | None
    mask: bytes | None  # None for a white one too, which an image gets when another is painted
    reviewed: bool


class ImageLabels:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self.name, self.image, self._workspace = name, workspace.image(name), workspace
        self._root = root = workspace.root
        self._dots, self._mask = _label_file(root, name), root / "masks" / f"{name}.png"

    @property
    def exist(self) -> bool:
        return self._dots.is_file()

    @property
    def reviewed(self) -> bool:
        labelling = read_labelling(self._root)
        return self.exist and not (labelling and labelling.covers(self.image))

    def dots(self) -> list[Dot]:
        """All that are stored, with those that the mask hides."""
        given = read_points(self._dots)
        dots = dots_of(given.objects, given.keys)
        header, *rows = [row.fields for row in read_table(self._dots)[0]] or [[]]
        plain = [name.lower().removeprefix("# ") for name in header]
        others = {n: header[n] for n, name in enumerate(plain) if name not in _OWN_COLUMNS}
        if len(header) > 2 and others:
            for dot, row in zip(dots, rows, strict=True):
                dot.others = {name: "".join(row[n : n + 1]) for n, name in others.items()}
        return dots

    def region(self) -> np.ndarray | None:
        """H×W booleans, false where the image is ignored. None if it is nowhere."""
        return _region(self._mask, self._mask.read_bytes()) if self._mask.is_file() else None

    def hidden(self, dots: Sequence[Dot]) -> list[bool]:
        """Which dots the commands leave out, since they lie under the mask."""
        if (region := self.region()) is None or not dots:
            return [False] * len(dots)
        pixels = np.array([(dot.y, dot.x) for dot in dots]).clip(0, np.subtract(region.shape, 1))
        return [not kept for kept in region[tuple(pixels.astype(int).T)]]

    def painted(self, stroke: Sequence[Point], radius: float, ignores: bool) -> np.ndarray:
        """The region after a stroke of a round brush."""
        width, height = image_size(self.image)
        if width * height > _MOST_MASKED:
            raise EdgecountError(f"{self.image.name} is too large for a mask; draw zones instead")
        region = self.region()
        canvas = np.ones((height, width), np.uint8) if region is None else region.astype(np.uint8)
        path = np.array([stroke[0], *stroke]).astype(np.int32)
        cv2.polylines(canvas, [path], False, int(not ignores), max(round(2 * radius), 1))
        return canvas.view(bool)

    def write(
        self, dots: Sequence[Dot], reviewed: bool, model: str, region: np.ndarray | None = None
    ) -> None:
        """Until they are reviewed, labels count as `model`'s. With no `region`, the mask stays."""
        if not read_labelling(self._root):
            names = [name for name, state in states(self._workspace).items() if state == "reviewed"]
            earlier = [self._workspace.images[name] for name in names]
            mark_model_labelled(self._root, model, reviewed=earlier)
        classes = {name: n for n, name in enumerate(dict.fromkeys(d.name for d in dots if d.name))}
        objects = Objects.of(
            [(dot.x, dot.y) for dot in dots],
            [(dot.width, dot.height) for dot in dots],
            [classes.get(dot.name, -1) for dot in dots],
            [dot.score for dot in dots],
        )
        write_labels(self._root, self.name, self.image, objects, list(classes), region=region)
        if any(dot.others for dot in dots):
            write_file(self._dots, _with_others(objects_csv(objects, list(classes)), dots))
        mark_reviewed(self._root, self.image, reviewed)

    def snapshot(self) -> _Stored:
        mask = None if self.region() is None else self._mask.read_bytes()
        return _Stored(self._dots.read_bytes() if self.exist else None, mask, self.reviewed)

    def restore(self, snapshot: _Stored) -> None:
        if snapshot.mask is not None:
            write_file(self._mask, snapshot.mask)
        elif snapshot.dots is not None:
            write_mask(self._root, self.name, None, image_size(self.image))
        if snapshot.dots is not None:
            write_file(self._dots, snapshot.dots)
        else:
            self._dots.unlink(missing_ok=True)
            if snapshot.mask is None:
                self._mask.unlink(missing_ok=True)
        mark_reviewed(self._root, self.image, snapshot.reviewed)


def states(workspace: Workspace) -> dict[str, str]:
    """Each image is "unlabelled", "labelled" but not reviewed, or "reviewed"."""
    labelling = read_labelling(workspace.root)

    def state(name: str, image: Path) -> str:
        if not _label_file(workspace.root, name).is_file():
            return "unlabelled"
        return "labelled" if labelling and labelling.covers(image) else "reviewed"

    return {name: state(name, image) for name, image in workspace.images.items()}


def dots_of(objects: Objects, names: Sequence[str]) -> list[Dot]:
    """Rounded as they will be stored, so that a dot's place tells it from the others."""
    columns = objects.xy.astype(float).round(2), objects.score, objects.size
    rows = zip(*(column.tolist() for column in columns), names, strict=True)
    return [Dot(x, y, name, score, *size) for (x, y), score, size, name in rows]


def _label_file(root: Path, name: str) -> Path:
    return root / "labels" / f"{name}.csv"


@lru_cache(maxsize=2)
def _region(path: Path, content: bytes) -> np.ndarray | None:
    """`content` is there to be the cache's key."""
    region = read_mask(path)
    return None if region.all() else region


def _with_others(table: str, dots: Sequence[Dot]) -> str:
    names = list(dict.fromkeys(name for dot in dots for name in dot.others))
    added = [names, *([dot.others.get(name, "") for name in names] for dot in dots)]
    rows, text = csv.reader(io.StringIO(table)), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(own + more for own, more in zip(rows, added, strict=True))
    return text.getvalue()
