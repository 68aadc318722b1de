"""A recording as photos: a frame each time that the drone has moved on."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2

from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto
from edgecount.apps.surveys.workspace import Workspace, file_key
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground import LOWEST, LocalFrame, focal_pixels
from edgecount_runtime.ground.telemetry import Cue, FlightLog, find_subtitles
from edgecount_runtime.streams import recorded_frames
from edgecount_runtime.system import write_file

_STEP = 0.2  # of the height, which leaves about three quarters of a frame in the next
_USUAL_HEIGHT = 40.0
_RATE = 5.0  # frames a second to choose from


def video_photos(
    name: str, path: Path, workspace: Workspace, advance: Callable[[float], None]
) -> tuple[list[SurveyPhoto], list[LeftOut]]:
    subtitles = find_subtitles(path)
    if not subtitles:
        raise EdgecountError(
            f"{path} has no {path.stem}.SRT beside it to give its positions; "
            "copy that from the drone, or extract the video's subtitles with ffmpeg"
        )
    log = FlightLog(subtitles)
    key = f"video {file_key(path)} {file_key(subtitles)}"
    folder = workspace.folder_for(key)
    frames = workspace.recall(key, lambda: _extract(path, log, folder, advance))
    photos = []
    for seconds, width, height in frames["taken"].tolist():
        cue, size = log.at(seconds), (int(width), int(height))
        assert cue
        photo = SurveyPhoto(
            f"{name}#t={seconds:.2f}", _frame_path(folder, seconds), size, *cue[2:6]
        )
        if cue.attitude:
            photo = replace(photo, heading=cue.attitude.heading, pitch_roll=cue.attitude[1:])
        focal_length = focal_pixels(cue.focal_length, size) if cue.focal_length else None
        photos.append(replace(photo, focal_length=focal_length, time=cue.time))
    reason = f"{subtitles.name} gives no position for this part"
    gaps = [LeftOut(f"{name}#t={a:.2f},{b:.2f}", reason) for a, b in frames["gaps"].tolist()]
    return photos, gaps


def _extract(
    path: Path, log: FlightLog, folder: Path, advance: Callable[[float], None]
) -> dict[str, list]:
    taken: list[tuple[float, int, int]] = []
    gaps: list[list[float]] = []
    last, in_gap = None, False
    for frame in recorded_frames(path, _RATE):
        advance(min(frame.elapsed / (log.cues[-1].end or 1), 1))
        cue = log.at(frame.elapsed)
        if cue is None:
            if not in_gap:
                gaps.append([frame.elapsed, frame.elapsed])
            gaps[-1][1] = frame.elapsed
        elif last is None or _moved(last, cue):
            jpeg = cv2.imencode(".jpg", frame.pixels, (cv2.IMWRITE_JPEG_QUALITY, 95))[1]
            write_file(_frame_path(folder, frame.elapsed), jpeg.tobytes())
            taken.append((frame.elapsed, frame.pixels.shape[1], frame.pixels.shape[0]))
            last = cue
        in_gap = cue is None
    return {"taken": taken, "gaps": gaps}


def _moved(last: Cue, cue: Cue) -> bool:
    """Whether the view has changed enough, by flying, climbing or turning the camera."""
    height = _USUAL_HEIGHT if last.height is None else max(last.height, LOWEST)
    along = LocalFrame(last.longitude, last.latitude).metres((cue.longitude, cue.latitude))
    if math.hypot(*along, (cue.height or 0) - (last.height or 0)) > _STEP * height:
        return True
    if not (last.attitude and cue.attitude):
        return False
    turn = abs((cue.attitude.heading - last.attitude.heading + 180) % 360 - 180)
    return turn > 45 or abs(cue.attitude.tilt - last.attitude.tilt) > 15


def _frame_path(folder: Path, seconds: float) -> Path:
    return folder / f"{seconds:09.3f}.jpg"
