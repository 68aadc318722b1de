"""Telling that a picture shows nothing."""

import cv2
import numpy as np

SMALLEST = 32  # pixels a side; less shows too little to judge
_CELLS = 80  # across the thumbnail, whose averaging takes out the sensor's noise
_BLACK = 32  # the brightest mean that is called black
_FAINTEST_EDGE = 1.5  # grey levels
_FAINTEST_SHARE = 0.025  # of the mean brightness, which vignetting and blur stay under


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
