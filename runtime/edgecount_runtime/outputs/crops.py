"""One picture of each crossing, so that a person can check it."""

from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.analytics import Tracks
from edgecount_runtime.analytics.stages import FrameResult, Stage
from edgecount_runtime.images import as_bgr
from edgecount_runtime.outputs import drawing
from edgecount_runtime.outputs.disk import Storage
from edgecount_runtime.system import MIB, write_file

_MARGIN = 0.4  # of a box's longer side, all round it
_LONGEST_SIDE = 256
_QUALITY = 85

Key = tuple[int, int]  # a track, and a frame in which it stepped over a line


class Crops(Stage):
    """Writes the pictures that `Flow` asks for. `cap` is as for `Storage`.

    A crossing is reported seconds after it happened, so its picture is kept until then.
    """

    every_frame = False

    def __init__(self, folder: Path, cap: int | None) -> None:
        self._folder, self._storage = folder, Storage(folder, "crops", cap)
        self._latest: dict[int, np.ndarray] = {}  # by track
        self._kept: dict[Key, np.ndarray] = {}

    def memory(self, width: int, height: int) -> int:
        return 3 * width * height + 12 * MIB

    def keep(self, seen: FrameResult, near: Tracks, wanted: set[Key]) -> None:
        """Take the tracks that may cross soon, and forget all pictures that are not `wanted`.

        A vehicle may be hidden as it crosses, or out of the picture. Its last sight serves then.
        """
        assert seen.tracks is not None
        missing = {track for track, _ in wanted - self._kept.keys()}
        shown = near + seen.tracks[np.isin(seen.tracks.id, list(missing))]
        self._latest = {n: self._latest[n] for n in shown.id.tolist() if n in self._latest}
        shown = shown[np.isfinite(shown.box[:, 0]) | ~np.isin(shown.id, list(self._latest))]
        pixels = as_bgr(seen.frame.pixels, seen.pixel_format) if len(shown) else np.zeros(0)
        for track, box, xy, size in zip(shown.id, shown.box, shown.xy, shown.size, strict=True):
            expected = np.concatenate([xy - size / 2, xy + size / 2])
            self._latest[int(track)] = _cropped(pixels, np.where(np.isnan(box), expected, box))
        pictures = ((key, self._kept.get(key, self._latest.get(key[0]))) for key in wanted)
        self._kept = {key: picture for key, picture in pictures if picture is not None}

    def write(self, key: Key, name: str) -> str | None:
        """The picture's path, or None if it could not be written."""
        path, picture = self._folder / f"{name}.jpg", self._kept.get(key)
        if picture is None:
            return None

        def save() -> list[Path]:
            _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])
            write_file(path, data.tobytes())
            return [path]

        return str(path) if self._storage.is_ready() and self._storage.store(save) else None

    def checkpoint(self) -> object:
        return self._latest, self._kept

    def resume(self, saved: tuple[dict[int, np.ndarray], dict[Key, np.ndarray]]) -> None:
        self._latest, self._kept = saved

    def close(self) -> None:
        self._storage.close()


def _cropped(pixels: np.ndarray, box: np.ndarray) -> np.ndarray:
    """With the box drawn in, since a neighbour may be in the picture too."""
    corners, size = box.reshape(2, 2), np.array(pixels.shape[1::-1])
    margin = _MARGIN * np.ptp(corners, axis=0).max()
    low = (corners[0] - margin).clip(0, size - 1).astype(int)
    high = (corners[1] + margin).clip(low + 1, size).astype(int)
    zoom = _LONGEST_SIDE / (high - low).max()
    crop = cv2.resize(
        pixels[low[1] : high[1], low[0] : high[0]],
        np.maximum((high - low) * zoom, 1).round().astype(int).tolist(),
        interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR,
    )
    first, last = ((corners - low) * zoom).round().astype(int).tolist()
    cv2.rectangle(crop, first, last, drawing.class_colour(0))
    return crop
