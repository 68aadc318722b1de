"""What a layout's files say, before the images are opened and the classes chosen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime import Objects

NO_CLASS = ""
PERSON = "person"


class Annotation(NamedTuple):
    """One object, by its centre. A dot has no size."""

    key: str  # of its class, in `Contents.classes`
    x: float
    y: float
    width: float = math.nan
    height: float = math.nan
    score: float = 1.0

    @classmethod
    def around(cls, key: str, corners: ArrayLike, score: float = 1.0) -> "Annotation":
        """The upright box that holds these x, y points."""
        points = np.array(corners, float).reshape(-1, 2)
        low, high = points.min(axis=0), points.max(axis=0)
        (x, y), (width, height) = (low + high) / 2, high - low
        return cls(key, x, y, width, height, score)

    def turned(self, degrees: float) -> "Annotation":
        """The upright box that holds this one, once it is turned about its centre."""
        cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
        return self._replace(
            width=self.width * cos + self.height * sin, height=self.width * sin + self.height * cos
        )


@dataclass(frozen=True, eq=False)
class Annotations:
    """One image's objects, whose classes are not numbered yet."""

    objects: Objects = field(default_factory=Objects.of)
    keys: Sequence[str] = ()  # one for each object
    sized: bool = False  # whether they are boxes, which an image with no objects cannot show
    relative: bool = False  # fractions of the image's width and height, not pixels

    @classmethod
    def of(cls, rows: Sequence[Annotation], relative: bool = False) -> "Annotations":
        table = np.array([row[1:] for row in rows], float).reshape(-1, 5)
        objects = Objects.of(table[:, :2], table[:, 2:4], score=table[:, 4])
        sized = not rows or not np.isnan(objects.size).all()
        return cls(objects, [row.key for row in rows], sized, relative)

    @classmethod
    def dots(cls, points: ArrayLike, key: str) -> "Annotations":
        objects = Objects.of(points)
        return cls(objects, [key] * len(objects))

    @classmethod
    def boxes(cls, boxes: ArrayLike, keys: Sequence[str]) -> "Annotations":
        """From rows of left, top, width, height."""
        rows = np.array(boxes, float).reshape(-1, 4)
        return cls(Objects.of(rows[:, :2] + rows[:, 2:] / 2, rows[:, 2:]), keys, sized=True)


class Ignored(NamedTuple):
    """A rectangle whose objects are not labelled."""

    box: Sequence[float]  # left, top, width, height
    key: str | None = None  # the one class that it applies to; None for all


@dataclass(frozen=True, eq=False)
class Labels:
    """All that is said about one image."""

    image: Path
    annotations: Annotations = field(default_factory=Annotations)
    mask: Path | None = None
    ignored: Sequence[Ignored] = ()
    group: str = ""
    stated_size: tuple[int, int] | None = None  # the image's, according to the label file
    missing: str = ""  # if nobody labelled the image, what it lacks: "label file (a.txt)"
    exemplars: Sequence[Sequence[float]] = ()  # left, top, width, height
    perspective: Path | None = None


@dataclass(frozen=True)
class Contents:
    splits: dict[str, list[Labels]]
    # Each class's number (or its name, in formats without numbers) and its name.
    classes: dict[str, str] = field(default_factory=dict)
    tool: str = ""  # the one that wrote the files, where a layout reads those of several

    @classmethod
    def named(
        cls, splits: dict[str, list[Labels]], listed: Iterable[str] = (), tool: str = ""
    ) -> "Contents":
        """For a format that knows classes by name: those that it lists, then any others."""
        others = sorted(used_keys(splits) - {NO_CLASS})
        return cls(splits, {name: name for name in (*listed, *others)}, tool)


def used_keys(splits: dict[str, list[Labels]]) -> set[str]:
    return {key for split in splits.values() for labels in split for key in labels.annotations.keys}
