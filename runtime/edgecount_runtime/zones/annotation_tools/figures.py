"""Shapes on an image, in pixels, whichever tool they were drawn in."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime.errors import EdgecountError, one_line

FARTHEST = 1e9  # beyond any image or map
_ELLIPSE_CORNERS = 64

# An extent is known only by points that span it, as a painted mask or a skeleton is.
Kind = Literal["area", "line", "dots", "extent"]


@dataclass(frozen=True, eq=False)
class Figure:
    kind: Kind
    points: np.ndarray  # N×2: an area's or a line's corners, or the dots
    label: str = ""
    properties: dict[str, Any] = field(default_factory=dict)
    group: str = ""  # shared by the parts of one object

    def __post_init__(self) -> None:
        if self.points.shape[1:] != (2,) or not self.points.size:
            raise ValueError("its points are not pairs of x and y")
        if not (np.abs(self.points) < FARTHEST).all():
            raise ValueError("a coordinate is not a finite number")


@dataclass(frozen=True)
class Page:
    """One image's figures. None stands for an image that nobody has worked on."""

    image: str  # its name or address, as the tool knew it
    figures: Sequence[Figure] | None
    size: tuple[int, int] | None = None
    subset: str = ""


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Report whatever cannot be understood in the block as a fault at this place in a file."""
    try:
        with np.errstate(all="ignore"):  # what is not finite is refused as a figure is made
            yield
    except EdgecountError as error:
        raise EdgecountError(f"{place}, {error}") from None
    except KeyError as error:
        raise EdgecountError(f"{place}: {error} is missing; correct or remove it") from error
    except (ValueError, TypeError, OverflowError, msgspec.ValidationError) as error:
        raise EdgecountError(f"{place}: {one_line(error, 150)}; correct or remove it") from error


def stated_size(width: Any, height: Any) -> tuple[int, int] | None:
    size = int(float(width or 0)), int(float(height or 0))
    return size if min(size) > 0 else None  # some tools write zeros


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def ellipse(x: float, y: float, radius_x: float, radius_y: float, degrees: float = 0) -> np.ndarray:
    angles = np.arange(_ELLIPSE_CORNERS) * (2 * np.pi / _ELLIPSE_CORNERS)
    corners = np.column_stack([x + radius_x * np.cos(angles), y + radius_y * np.sin(angles)])
    return turned(corners, degrees, (x, y))


def turned(points: np.ndarray, degrees: float, pivot: ArrayLike) -> np.ndarray:
    """Clockwise on the screen, as all of these tools measure it."""
    if not degrees:
        return points
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return (points - np.asarray(pivot)) @ np.array([[cos, sin], [-sin, cos]]) + np.asarray(pivot)
