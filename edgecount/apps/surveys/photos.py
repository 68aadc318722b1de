"""One photo of a survey, and what its tags say of where it was taken."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from edgecount_runtime.ground import Attitude
from edgecount_runtime.images import PhotoPose, open_image

# DJI ends a thermal photo's name with _T, and a band's with _MS_G; Parrot's end like _NIR.
_OTHER_BANDS = re.compile(r"_(T|MS_\w+|GRE|RED|REG|NIR)$", re.IGNORECASE)
_THERMAL_SIZES = {(640, 512), (336, 256), (160, 120)}


@dataclass(frozen=True)
class SurveyPhoto:
    """What is not known is None."""

    name: str  # as the outputs give it
    path: Path
    size: tuple[int, int]
    longitude: float | None = None
    latitude: float | None = None
    height: float | None = None  # above the take-off point or the ground
    altitude: float | None = None  # above any level that a whole flight shares, such as the sea
    heading: float | None = None
    pitch_roll: tuple[float, float] | None = None  # as in `Attitude`
    focal_length: float | None = None  # in pixels
    time: datetime | None = None
    in_colour: bool = True  # not thermal, nor one band of several
    flight: int = 0
    sound_fix: bool = True  # or else its position is only that of a neighbour
    no_hemisphere: bool = False  # it has a position, but not its signs

    @property
    def place(self) -> tuple[float, float]:
        assert self.longitude is not None and self.latitude is not None
        return self.longitude, self.latitude

    @property
    def order(self) -> tuple[datetime, Path]:
        """A key that sorts photos as they were taken."""
        return self.time or datetime.min, self.path

    def facing(self, attitude: Attitude | None) -> "SurveyPhoto":
        """With these angles, if there are any."""
        return replace(self, heading=attitude[0], pitch_roll=attitude[1:]) if attitude else self


class LeftOut(NamedTuple):
    """A file that takes no part in the total."""

    source: str
    reason: str


def read_photo(name: str, path: Path) -> SurveyPhoto:
    with open_image(path) as opened:
        pose, tags, size = opened.pose, opened.tags, (opened.width, opened.height)
        time = opened.photo.get("time")
    attitude = _attitude(pose, tags)
    zoom = _digital_zoom(tags)
    return SurveyPhoto(
        *(name, path, size, pose.longitude, pose.latitude, pose.height, pose.altitude),
        heading=attitude.heading if attitude and pose.heading is not None else pose.heading,
        pitch_roll=attitude and attitude[1:],
        focal_length=pose.focal_length if zoom <= 1 else None,
        time=datetime.fromisoformat(str(time)).replace(tzinfo=None) if time else None,
        in_colour=not _is_other_band(path, size, tags),
        no_hemisphere="GPSLatitude" in tags
        and not {"GPSLatitudeRef", "GPSLongitudeRef"} <= set(tags),
    )


def too_oblique(tilt: float) -> str:
    return f"the view is oblique ({tilt:.0f}° from straight down)"


def too_low(height: float) -> str:
    return f"it was taken only {height:.1f} m up, as in a take-off or landing"


def _attitude(pose: PhotoPose, tags: Mapping[str, str]) -> Attitude | None:
    if pose.pitch is None:
        return None
    yaw, roll = pose.heading or 0.0, pose.roll or 0.0
    with suppress(KeyError, ValueError):
        # Pix4D's angles are an aircraft's: looking down, its roll is a tilt and not a turn.
        if abs(float(tags["Camera:Pitch"]) - (pose.pitch + 90)) < 1e-6:
            return Attitude(yaw, pose.pitch + 90, roll)
    return Attitude.of_gimbal(yaw, pose.pitch, roll)


def _digital_zoom(tags: Mapping[str, str]) -> float:
    """Makers differ on whether the stated focal length includes it."""
    top, _, bottom = tags.get("DigitalZoomRatio", "1").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        return float(top) / float(bottom or 1)
    return 1.0


def _is_other_band(path: Path, size: tuple[int, int], tags: Mapping[str, str]) -> bool:
    band = tags.get("drone-dji:BandName") or tags.get("Camera:BandName") or "RGB"
    return (
        band.upper() != "RGB"
        or tags.get("drone-dji:ImageSource") == "InfraredCamera"
        or bool(_OTHER_BANDS.search(path.stem))
        or size in _THERMAL_SIZES
    )
