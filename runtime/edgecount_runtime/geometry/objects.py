"""Where objects are and what they are: one type for labels, tiles and results."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime.errors import EdgecountError


@dataclass(frozen=True, eq=False)
class Objects:
    """Parallel arrays with one row for each object. Indexing works as it does on an array.

    Attributes:
        xy: N×2 centres in pixels, with (0, 0) at the top-left corner of the first pixel.
        size: N×2 widths and heights in pixels, NaN where they are not known.
        class_id: N indices into the class names of the model or data set.
        score: N confidences from 0 to 1. A person's label has 1.
    """

    xy: np.ndarray
    size: np.ndarray
    class_id: np.ndarray
    score: np.ndarray

    @classmethod
    def of(
        cls,
        xy: ArrayLike = (),
        size: ArrayLike | None = None,
        class_id: ArrayLike | None = None,
        score: ArrayLike | None = None,
    ) -> "Objects":
        """Objects from plain lists: by default none, of no known size, class 0 and score 1."""
        centres = _column("xy", xy, float, (-1, 2))
        count = len(centres)
        return cls(
            centres,
            np.full((count, 2), np.nan)
            if size is None
            else _column("size", size, float, (count, 2)),
            np.zeros(count, int)
            if class_id is None
            else _column("class_id", class_id, int, (count,)),
            np.ones(count) if score is None else _column("score", score, float, (count,)),
        )

    @classmethod
    def concatenate(cls, parts: Iterable["Objects"]) -> "Objects":
        """The objects of all `parts`, in order."""
        every = list(parts) or [cls.of()]
        return cls(
            np.concatenate([part.xy for part in every]),
            np.concatenate([part.size for part in every]),
            np.concatenate([part.class_id for part in every]),
            np.concatenate([part.score for part in every]),
        )

    def __len__(self) -> int:
        return len(self.xy)

    def __getitem__(self, index: int | slice | list[int] | np.ndarray) -> "Objects":
        rows = [index] if isinstance(index, int | np.integer) else index
        return Objects(self.xy[rows], self.size[rows], self.class_id[rows], self.score[rows])

    @property
    def xyxy(self) -> np.ndarray:
        """N×4 boxes as left, top, right, bottom. One of unknown size is a point."""
        half = np.nan_to_num(self.size) / 2
        return np.hstack([self.xy - half, self.xy + half])

    def scaled(self, factor: float | tuple[float, float]) -> "Objects":
        """The same objects in an image that is `factor` times as large."""
        return Objects(self.xy * factor, self.size * factor, self.class_id, self.score)

    def shifted(self, offset: ArrayLike) -> "Objects":
        """The same objects, moved by `offset`, an x and a y."""
        return Objects(self.xy + np.asarray(offset), self.size, self.class_id, self.score)


def _column(name: str, values: ArrayLike, kind: type, shape: tuple[int, ...]) -> np.ndarray:
    try:
        return np.array(values, kind).reshape(shape)
    except (TypeError, ValueError):
        each = "a pair of numbers" if len(shape) == 2 else "a number"
        raise EdgecountError(f"`{name}` must hold {each} for each object") from None
