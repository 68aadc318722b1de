"""Telling that a camera cannot see, so that its frames are gaps and not counts of zero."""

import cv2
import numpy as np

from edgecount_runtime.images.arrays import checked_frame, frame_size
from edgecount_runtime.images.blank import SMALLEST, blankness
from edgecount_runtime.video import Frame, is_garbled

_GARBLED = "the picture is garbled, as when a key frame is lost or damaged"

_WIDEST = 640  # frames are judged on a sample of their pixels
_CAPTIONS = 0.12  # of the height, at the top and bottom, where a camera prints its name and clock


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
        if min(grey.shape) >= SMALLEST and (reason := blankness(middle)):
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
