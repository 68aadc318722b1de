"""The contract of an engine that makes its own tiles from NV12 frames, and finds their peaks."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

Outputs = dict[str, np.ndarray]  # name → channels × rows × columns of cells


class PeakMaps(Outputs):
    """A tile's maps with only its peaks above `faintest`, and zero in every other cell.

    No peak hides another, so a read-out finds in these what it would in the whole maps.
    """

    def __init__(self, maps: Outputs, faintest: float, whole: Callable[[], Outputs]) -> None:
        super().__init__(maps)
        self.faintest, self.whole = faintest, whole


def down_to(maps: Outputs, threshold: float) -> Outputs:
    """Maps that hold every peak above this score."""
    return maps.whole() if isinstance(maps, PeakMaps) and threshold < maps.faintest else maps


class FrameEngine(Protocol):
    """What it returns is valid until it next runs.

    Attributes:
        agrees: By the sizes of a frame and of its resized image, whether it gave there what the
            CPU does. That is for its caller to fill in.
    """

    agrees: dict[tuple[int, ...], bool]

    def load(self, planes: Sequence[np.ndarray]) -> None:
        """Take a frame's brightness and its colours, each as height × width × channels."""

    def halve(self, times: Sequence[int]) -> None:
        """Make the next tiles from the frame's planes, each halved so many times."""

    def run(
        self, rows: np.ndarray, columns: np.ndarray, padding: int, faintest: float | None
    ) -> Outputs:
        """The outputs for the tile that these taps describe. `PeakMaps` need a `faintest`."""

    def pixels(self) -> np.ndarray:
        """The tile that the network was last given."""
