"""Telling that a camera cannot see, so that its frames are gaps and not counts of zero."""

import cv2
import numpy as np

from edgecount_runtime.images.arrays import checked_frame, frame_size
from edgecount_runtime.video import Frame, is_garbled

_GARBLED = "the picture is garbled, as when a key frame is lost or damaged"

_WIDEST = 640  # frames are judged on a sample of their pixels
_SMALLEST = 32  # pixels a side; less shows too little to judge
_CAPTIONS = 0.12  # of the height, at the top and bottom, where a camera prints its name and clock
_CELLS = 80  # across the thumbnail, whose averaging takes out the sensor's noise
_BLACK = 32  # the brightest mean that is called black
_FAINTEST_EDGE = 1.5  # grey levels
_FAINTEST_SHARE = 0.025  # of the mean brightness, which vignetting and blur stay under


class CameraHealth:
    """Judges a stream's frames in turn.

    Args:
        frozen_after: Seconds after which a picture that stays exactly the same is frozen. No
            sensor gives that, however still the scene. None for a recording.
    """

    def __init__(self, pixel_format: str, frozen_after: float | None) -> None:
        self._pixel_format, self._frozen_after = pixel_format, frozen_after
        self._last, self._changed = np.zeros(0, np.uint8), 0.0
        self.grey: np.ndarray | None = None  # the sample of the last frame

    def gap_reason(self, frame: Frame) -> str | None:
        """Why this frame cannot be counted, if it cannot."""
        grey = self.grey = sampled_grey(frame.pixels, self._pixel_format)
        if frame.damaged or is_garbled(frame.pixels, grey):
            return _GARBLED
        middle = without_captions(grey)
        if min(grey.shape) >= _SMALLEST and (reason := blankness(middle)):
            return reason
        if not np.array_equal(middle, self._last):
            self._last, self._changed = middle, frame.elapsed
        if self._frozen_after and frame.elapsed - self._changed >= self._frozen_after:
            return f"the picture has been frozen for {self._frozen_after:g} s"
        return None


def sampled_grey(frame: np.ndarray, pixel_format: str, widest: int = _WIDEST) -> np.ndarray:
    """The brightness of every so many pixels, with none averaged."""
    width, height = frame_size(frame, pixel_format)
    step = -(-width // widest)
    pixels = checked_frame(frame, pixel_format)[:height]
    size = (-(-width // step), -(-height // step))
    sample = cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST)
    if sample.ndim == 2:
        return sample
    return cv2.cvtColor(sample, cv2.COLOR_BGR2GRAY if pixel_format == "bgr" else cv2.COLOR_RGB2GRAY)


def without_captions(grey: np.ndarray) -> np.ndarray:
    margin = round(_CAPTIONS * len(grey))
    return grey[margin : len(grey) - margin]


def blankness(grey: np.ndarray) -> str | None:
    """Why a grey picture shows nothing, if it does not.

    Even a dark or misty scene has a few edges that stand out of its noise.
    """
    cell = min(max(grey.shape[1] // _CELLS, 4), len(grey) // 4)
    rows, columns = grey.shape[0] // cell, grey.shape[1] // cell
    whole = grey[: rows * cell, : columns * cell].astype(np.float32)
    cells = cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)
    edges = np.abs(cells - cv2.blur(cells, (3, 3)))[1:-1, 1:-1]
    strongest, brightness = float(edges.max()), float(cells.mean())
    if strongest > 80:
        return None
    # Neighbours differ by about the noise, and a cell averages that over its side.
    noise = float(cv2.absdiff(grey[::4, 1:], grey[::4, :-1]).mean())
    floor = max(_FAINTEST_EDGE, _FAINTEST_SHARE * brightness, 5 * noise / cell)
    # Noise that a codec has blurred is as strong everywhere, and a scene's edges are not.
    only_grain = strongest < 7 * float(np.median(edges)) and strongest < 3 * floor
    if strongest > floor and not only_grain:
        return None
    if brightness < _BLACK:
        return "the picture is black"
    return "the picture is only noise" if noise > 20 else "the picture is blank; is it covered?"
