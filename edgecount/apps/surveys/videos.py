"""A recording as photos: a frame each time that the drone has moved on."""

import math
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto
from edgecount.apps.surveys.workspace import Arrays, Workspace, file_key
from edgecount_runtime import EdgecountError
from edgecount_runtime.ground import LOWEST, LocalFrame, focal_pixels
from edgecount_runtime.system import sha256, write_file
from edgecount_runtime.telemetry import Cue, FlightLog, find_subtitles
from edgecount_runtime.video import Gap, read_video

_STEP = 0.2  # of the height, which leaves about three quarters of a frame in the next
_LONGEST_STEP = 0.25  # of the picture's long side, whatever the log says
_USUAL_HEIGHT = 40.0
_RATE = 5.0  # frames a second to choose from
_THUMBNAIL = 128  # pixels on the long side
_LAST_CUE = 2.0  # seconds by which the log of a whole video may outlast it


def video_photos(
    name: str, path: Path, workspace: Workspace, advance: Callable[[float], None]
) -> tuple[list[SurveyPhoto], list[LeftOut]]:
    """The frames to use, and the parts that give none."""
    subtitles = find_subtitles(path)
    if not subtitles:
        raise EdgecountError(
            f"{path} has no {path.stem}.SRT beside it to give its positions; "
            "copy that from the drone, or extract the video's subtitles with ffmpeg"
        )
    log = FlightLog(subtitles)
    key = f"video {file_key(path)} {file_key(subtitles)}"
    folder = workspace.folder_for(key)

    def are_whole(frames: Arrays) -> bool:
        paths = [_frame_path(folder, row[0]) for row in frames["taken"]]
        return [sha256(path) for path in paths if path.is_file()] == frames["digests"].tolist()

    frames = workspace.recall(key, lambda: _extract(path, log, folder, advance), are_whole)
    photos = []
    for seconds, width, height in frames["taken"].tolist():
        cue, size = log.at(seconds), (int(width), int(height))
        assert cue
        photo = SurveyPhoto(
            *(f"{name}#t={seconds:.2f}", _frame_path(folder, seconds), size),
            *(cue.longitude, cue.latitude, cue.height, cue.altitude),
            focal_length=focal_pixels(cue.focal_length, size) if cue.focal_length else None,
            time=cue.time,
        )
        photos.append(photo.facing(cue.attitude))
    gaps = zip(frames["gaps"].tolist(), frames["reasons"].tolist(), strict=True)
    return photos, [LeftOut(f"{name}#t={a:.2f},{b:.2f}", reason) for (a, b), reason in gaps]


def _extract(
    path: Path, log: FlightLog, folder: Path, advance: Callable[[float], None]
) -> dict[str, list]:
    taken: list[tuple[float, int, int]] = []
    gaps: list[list[float]] = []
    reasons: list[str] = []

    def add_gap(start: float, end: float, reason: str) -> None:
        if reasons[-1:] == [reason] and start - gaps[-1][1] <= 1:
            gaps[-1][1] = end
        else:
            gaps.append([start, end])
            reasons.append(reason)

    odometer, last, reached = _Odometer(), None, 0.0
    for frame in read_video(path, _RATE):
        advance(min(frame.elapsed / (log.cues[-1].end or 1), 1))
        reached = frame.elapsed
        if isinstance(frame, Gap):
            reached = frame.until or reached
            add_gap(frame.elapsed, reached, frame.reason)
        elif frame.damaged:
            add_gap(reached, reached, "the picture is garbled")
        elif (cue := log.at(reached)) is None:
            add_gap(reached, reached, "the .SRT file gives no position for this part")
        elif odometer.has_moved_on(frame.pixels) or last is None or _moved(last, cue):
            jpeg = cv2.imencode(".jpg", frame.pixels, (cv2.IMWRITE_JPEG_QUALITY, 95))[1]
            write_file(_frame_path(folder, reached), jpeg.tobytes())
            taken.append((reached, frame.pixels.shape[1], frame.pixels.shape[0]))
            last, odometer.way = cue, np.zeros(2)
    if log.cues[-1].end > reached + _LAST_CUE:
        add_gap(reached, log.cues[-1].end, "the video ends before its .SRT file; copy it again")
    digests = [sha256(_frame_path(folder, row[0])) for row in taken]
    return {"taken": taken, "digests": digests, "gaps": gaps, "reasons": reasons}


class _Odometer:
    """How far the picture itself has moved, since a stuck GPS would ask for no more frames."""

    def __init__(self) -> None:
        self.way, self._last = np.zeros(2), np.zeros(0, np.float32)

    def has_moved_on(self, bgr: np.ndarray) -> bool:
        grey, factor = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), _THUMBNAIL / max(bgr.shape)
        small = cv2.resize(grey, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        if small.shape == self._last.shape:
            shift, agreement = cv2.phaseCorrelate(self._last, small.astype(np.float32))
            self.way += np.multiply(shift, agreement > 0.1)
        self._last = small.astype(np.float32)
        return math.hypot(*self.way) > _LONGEST_STEP * _THUMBNAIL


def _moved(last: Cue, cue: Cue) -> bool:
    """Whether the log says that the view has changed, by flying, climbing or turning."""
    height = last.height if last.height and last.height >= LOWEST else _USUAL_HEIGHT
    along = LocalFrame(last.longitude, last.latitude).metres((cue.longitude, cue.latitude))
    if math.hypot(*along, (cue.height or 0) - (last.height or 0)) > _STEP * height:
        return True
    if not (last.attitude and cue.attitude):
        return False
    turn = abs((cue.attitude.heading - last.attitude.heading + 180) % 360 - 180)
    return turn > 45 or abs(cue.attitude.tilt - last.attitude.tilt) > 15


def _frame_path(folder: Path, seconds: float) -> Path:
    return folder / f"{seconds:09.3f}.jpg"
