"""The `view` record: a small picture of what the camera sees, and where its lines lie."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edgecount_runtime.analytics.stages import FrameResult
from edgecount_runtime.detection.result import Record
from edgecount_runtime.images import as_bgr
from edgecount_runtime.system.times import time_keys
from edgecount_runtime.zones import Line, counted_classes

_LONGEST_SIDE = 640
_MOST_BYTES = 30_000  # 40 kB as text; the journal cuts a line at 48 KiB
_QUALITIES = (80, 65, 50, 35, 20, 10, 1)
_LEGIBLE = 90  # pixels; on a wider vehicle a plate or a face may be made out


@dataclass(frozen=True)
class View:
    record: Record

    @classmethod
    def of(
        cls,
        source: str,
        seen: FrameResult,
        lines: Sequence[Line],
        classes: Sequence[str],
        projection: np.ndarray | None,
    ) -> "View":
        drawn = {line.name: _described(line, classes, projection) for line in lines}
        record: Record = {"type": "view", "source": source}
        record |= time_keys(seen.frame.time, seen.frame.elapsed)
        size = {"width": seen.result.width, "height": seen.result.height}
        return cls(record | size | {"classes": [*classes], "lines": drawn, "picture": _small(seen)})

    def to_record(self) -> Record:
        return self.record


def _described(line: Line, classes: Sequence[str], projection: np.ndarray | None) -> Record:
    metres = None
    if projection is not None:
        corners = np.linalg.solve(projection[:, [0, 1, 3]], np.insert(line.points, 2, 1, axis=1).T)
        if (corners[2] > 0).all():
            metres = (corners[:2] / corners[2]).T.round(2).tolist()
    return {
        "points": line.points.round(1).tolist(),
        "forward_name": line.forward,
        "backward_name": line.backward,
        "classes": [classes[n] for n in np.flatnonzero(counted_classes([line], classes)).tolist()],
        "metres": metres,
    }


def _small(seen: FrameResult) -> str:
    import cv2  # it is slow to import

    pixels = as_bgr(seen.frame.pixels, seen.pixel_format)
    zoom = min(_LONGEST_SIDE / max(pixels.shape), 1)
    size = [max(round(side * zoom), 1) for side in pixels.shape[1::-1]]
    picture = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    boxes = np.nan_to_num(seen.tracks.box * zoom) if seen.tracks else np.zeros((0, 4))
    for left, top, right, bottom in boxes.clip(0).astype(int).tolist():
        if (part := picture[top:bottom, left:right]).size and right - left > _LEGIBLE:
            part[:] = cv2.blur(part, ((right - left) // 20,) * 2)
    for quality in _QUALITIES:
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
        if len(data) <= _MOST_BYTES:
            break
    return base64.b64encode(data.tobytes()).decode()
