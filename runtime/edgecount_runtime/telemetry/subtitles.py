"""The flight log that a DJI drone writes beside a video, as subtitles in an .SRT file."""

import bisect
import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground import Attitude, LocalFrame

_NUMBER = r"([-+]?\d{1,9}(?:\.\d+)?)"
_CLOCK = r"(\d\d):(\d\d):(\d\d)[,.](\d{1,3})"
_TIMES = re.compile(rf"{_CLOCK} *--> *{_CLOCK}")
_DATE = re.compile(r"(\d{4})[-.](\d\d?)[-.](\d\d?) (\d\d?):(\d\d):(\d\d)")
_GPS = re.compile(rf"(?:GPS|RTK) ?\({_NUMBER}, ?{_NUMBER}(, ?{_NUMBER}M)?")
_PITCH_ROLL_YAW = re.compile(rf"G\.PRY \({_NUMBER}\D?, {_NUMBER}\D?, {_NUMBER}")
_LONGEST_CUE = 2000  # characters; DJI's have about 400
_OLDEST = 1.0  # seconds after its end for which a subtitle still stands


class Cue(NamedTuple):
    """One subtitle. What it does not state is None."""

    start: float  # seconds into the video
    end: float
    longitude: float
    latitude: float
    height: float | None  # above the take-off point
    altitude: float | None  # above some other level
    attitude: Attitude | None
    focal_length: float | None  # 35 mm equivalent
    time: datetime | None


class FlightLog:
    """The subtitles that hold a position."""

    def __init__(self, path: Path) -> None:
        blocks = re.split(r"\n\s*\n", path.read_text(encoding="utf-8-sig", errors="replace"))
        cues = (_cue(block[:_LONGEST_CUE]) for block in blocks)
        self.cues = sorted(filter(None, cues), key=lambda cue: cue.start)
        if not self.cues:
            raise EdgecountError(
                f"{path} holds no GPS position; give the .SRT file as the drone wrote it"
            )

    def at(self, seconds: float) -> Cue | None:
        """The subtitle of this moment, or None where the log has a gap."""
        index = bisect.bisect_right(self.cues, seconds + 1e-3, key=lambda cue: cue.start) - 1
        if index < 0 or seconds > self.cues[index].end + _OLDEST:
            return None
        cue, following = self.cues[index], self.cues[index + 1 : index + 2]
        if following and cue.start < seconds and following[0].start <= cue.end + _OLDEST:
            return _between(cue, following[0], seconds)
        return cue


def find_subtitles(video: Path) -> Path | None:
    beside = (video.parent / (video.stem + suffix) for suffix in (".SRT", ".srt"))
    return next(filter(os.path.isfile, beside), None)


def _between(cue: Cue, following: Cue, seconds: float) -> Cue:
    """Many drones write one subtitle a second, in which time they fly ten metres."""
    share = (seconds - cue.start) / (following.start - cue.start)
    frame = LocalFrame(cue.longitude, cue.latitude)
    moved = frame.metres((following.longitude, following.latitude)) * share
    longitude, latitude = frame.degrees(moved).tolist()
    if cue.height is not None and following.height is not None:
        cue = cue._replace(height=cue.height + (following.height - cue.height) * share)
    return cue._replace(longitude=longitude, latitude=latitude)


def _cue(text: str) -> Cue | None:
    times, place = _TIMES.search(text), _place(text)
    if not times or not place:
        return None
    start, end = _seconds(*times.groups()[:4]), _seconds(*times.groups()[4:])
    height = _field(text, "rel_alt|BAROMETER|Hb|H")
    altitude = _field(text, "abs_alt|altitude")
    return Cue(start, end, *place, height, altitude, _attitude(text), _lens(text), _time(text))


def _lens(text: str) -> float | None:
    """None under digital zoom, since drones differ on whether the focal length includes that."""
    zoom = _field(text, "dzoom_ratio|DZOOM") or 1
    if (zoom / 10_000 if zoom > 1000 else zoom) > 1:  # some write 10000 for none
        return None
    focal_length = _field(text, "focal_len")
    if focal_length and not re.search(r"focal_len ?: ?\d+\.", text):
        return focal_length / 10  # older drones write 240 for 24 mm
    return focal_length


def _place(text: str) -> tuple[float, float] | None:
    longitude, latitude = _field(text, "longt?itude"), _field(text, "latitude")  # DJI's spelling
    if gps := _GPS.search(text):
        longitude, latitude = float(gps[1]), float(gps[2])
        if gps[3]:  # a Matrice ends with metres, not satellites, and puts latitude first
            longitude, latitude = latitude, longitude
    # A drone with no fix writes zeros.
    if longitude is None or latitude is None or not (longitude or latitude):
        return None
    return (longitude, latitude) if abs(longitude) <= 180 and abs(latitude) < 90 else None


def _attitude(text: str) -> Attitude | None:
    yaw, pitch, roll = (_field(text, f"gb_{name}") for name in ("yaw", "pitch", "roll"))
    if angles := _PITCH_ROLL_YAW.search(text):
        pitch, roll, yaw = map(float, angles.groups())
    if yaw is None or pitch is None or not (yaw or pitch or roll):
        return None
    return Attitude.of_gimbal(yaw, pitch, roll or 0.0)


def _field(text: str, names: str) -> float | None:
    found = re.search(rf"\b(?:{names}) ?[: ] ?{_NUMBER}", text)
    return float(found[1]) if found else None


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _time(text: str) -> datetime | None:
    if found := _DATE.search(text):
        year, month, day, hour, minute, second = map(int, found.groups())
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute, second)
    return None
