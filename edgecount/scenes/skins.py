"""Real vehicles in the place of drawn ones. One with the same silhouette has much the same pose."""

import cv2
import numpy as np

from edgecount.scenes.camera import Camera
from edgecount.scenes.shapes import Solid, Sprite

_BEARINGS = np.arange(16) * np.pi / 8
_DIRECTIONS = np.array([np.cos(_BEARINGS), np.sin(_BEARINGS)])
_CHOICE = 0.012  # of the skins, the most alike
_LEAST_CHOICE = 6
_WORST_FIT = 0.09  # of a vehicle's size, on average around its outline
_MOST_ENLARGED = 1.3
_BLACK, _HAZIEST, _LEAST_CONTRAST = 25, 95, 50  # grey levels
_LONGEST = 160  # pixels that are kept


class Skins:
    """The cut-outs of one class."""

    def __init__(self) -> None:
        self._pictures: list[np.ndarray] = []  # RGBA
        self._shapes, self._widths = np.zeros((0, len(_BEARINGS))), np.zeros(0)

    def add(self, image: np.ndarray, outline: np.ndarray) -> None:
        """Cut out the vehicle in this polygon, and its mirror image, unless glare hides it."""
        left, top, width, height = cv2.boundingRect(outline.astype(np.int32))
        picture = cv2.cvtColor(image[top : top + height, left : left + width], cv2.COLOR_RGB2RGBA)
        alpha = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillPoly(alpha, [(outline - (left, top)).astype(np.int32)], (255,), cv2.LINE_AA)
        black, white = np.percentile(picture[alpha > 0, :3].mean(axis=1), [4, 96])
        if black > _HAZIEST or white - black < _LEAST_CONTRAST:
            return
        haze = max(black - _BLACK, 0)  # which belongs to its old scene
        picture = cv2.addWeighted(
            picture, 255 / (255 - haze), picture, 0, -haze * 255 / (255 - haze)
        )
        picture[..., 3] = alpha
        shrink = min(_LONGEST / max(width, height), 1)
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        self._pictures += [picture, picture[:, ::-1]]
        self._shapes = np.vstack([self._shapes, _shape(outline), _shape(outline * (-1, 1))])
        self._widths = np.append(self._widths, [picture.shape[1]] * 2)

    def worn_by(self, rng: np.random.Generator, camera: Camera, drawn: Solid) -> Solid | Sprite:
        """A sprite that fills the drawn vehicle's box, or that vehicle if no skin fits."""
        outline = camera.project(drawn.outline)
        (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
        misfits = abs(self._shapes - _shape(outline)).mean(axis=1)
        misfits[self._widths * _MOST_ENLARGED < right - left] = np.inf
        best = np.argsort(misfits)[: max(round(_CHOICE * len(misfits)), _LEAST_CHOICE)]
        best = best[misfits[best] < _WORST_FIT]
        if not len(best):
            return drawn
        size = np.ceil(np.array([right - left, bottom - top]) * 2).astype(int).tolist()
        picture = cv2.resize(self._pictures[rng.choice(best)], size, interpolation=cv2.INTER_AREA)
        picture = cv2.multiply(picture, np.append(np.full(3, rng.uniform(0.7, 1.2)), 1))
        box = np.array([[left, top], [right, top], [left, bottom]])
        corners = camera.at_depth(box, float(camera.depths(drawn.outline).mean()))
        return Sprite(picture, corners, drawn.outline, True, drawn.class_id)


def _shape(outline: np.ndarray) -> np.ndarray:
    """How far a silhouette reaches in each direction, whatever its place and size."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    return ((outline - (low + high) / 2) @ _DIRECTIONS).max(axis=0) / np.sqrt((high - low).prod())
