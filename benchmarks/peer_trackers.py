"""ByteTrack and norfair behind our tracker's interface, so that one line counter serves all."""

from dataclasses import dataclass
from types import SimpleNamespace

import norfair
import numpy as np
from ultralytics.engine.results import Boxes
from ultralytics.trackers import BYTETracker

from edgecount_runtime import Objects
from edgecount_runtime.analytics import Tracks

PATIENCE = 1.2  # seconds that a hidden track is kept, as ours is


@dataclass
class _Track:
    xy: np.ndarray
    velocity: np.ndarray
    size: np.ndarray
    origin: np.ndarray
    seen: float
    hits: int
    votes: np.ndarray


class _Peer:
    """A subclass says which track each object belongs to, and this keeps the rest."""

    def __init__(self, classes: int) -> None:
        self._classes, self._tracks = classes, dict[int, _Track]()

    def identify(self, objects: Objects) -> dict[int, int]:
        """Each track's row among the objects."""
        raise NotImplementedError

    def update(self, objects: Objects, time: float) -> Tracks:
        for number, row in self.identify(objects).items():
            xy, size, votes = objects.xy[row], objects.size[row], np.zeros(self._classes)
            # A peer reports a track once it believes in it, so its first hit is not seen here.
            new = _Track(xy, np.zeros(2), size, xy, time - 1, 1, votes)
            track = self._tracks.setdefault(number, new)
            track.velocity += 0.3 * ((xy - track.xy) / (time - track.seen) - track.velocity)
            track.xy, track.size, track.seen, track.hits = xy, size, time, track.hits + 1
            track.votes[objects.class_id[row]] += objects.score[row]
        self._tracks = {n: each for n, each in self._tracks.items() if time - each.seen <= PATIENCE}
        columns = {
            name: np.array([getattr(track, name) for track in self._tracks.values()])
            for name in _Track.__annotations__
        }
        for name in ("xy", "velocity", "size", "origin"):
            columns[name] = columns[name].reshape(-1, 2)
        ids = np.array(list(self._tracks), int)
        unused = {"variance": np.zeros((len(ids), 3)), "arriving": np.zeros(len(ids), bool)}
        unused["box"] = np.full((len(ids), 4), np.nan)
        return Tracks(id=ids, course=columns["velocity"], **unused, **columns)


class ByteTrack(_Peer):
    """Ultralytics', with its own settings but for the model's threshold."""

    def __init__(self, threshold: float, classes: int, rate: float) -> None:
        super().__init__(classes)
        scores = {"track_high_thresh": threshold, "new_track_thresh": threshold}
        others = {"track_low_thresh": 0.1, "match_thresh": 0.8, "fuse_score": True}
        patience = round(PATIENCE * rate)
        self._tracker = BYTETracker(SimpleNamespace(**scores, **others, track_buffer=patience))

    def identify(self, objects: Objects) -> dict[int, int]:
        boxes = Boxes(np.column_stack([objects.xyxy, objects.score, objects.class_id]), (0, 0))
        return {int(row[4]): int(row[7]) for row in self._tracker.update(boxes)}


class Norfair(_Peer):
    """By the overlap of boxes, and with the strong detections only."""

    def __init__(self, threshold: float, classes: int, rate: float) -> None:
        super().__init__(classes)
        self._threshold = threshold
        self._tracker = norfair.Tracker("iou", 0.9, round(PATIENCE * rate), initialization_delay=1)

    def identify(self, objects: Objects) -> dict[int, int]:
        boxes, strong = (
            objects.xyxy.reshape(-1, 2, 2),
            np.flatnonzero(objects.score >= self._threshold),
        )
        given = [norfair.Detection(boxes[row], data=(objects, row)) for row in strong]
        latest = {track.id: track.last_detection.data for track in self._tracker.update(given)}
        return {number: row for number, (among, row) in latest.items() if among is objects}


TRACKERS = {"ByteTrack": ByteTrack, "norfair": Norfair}
