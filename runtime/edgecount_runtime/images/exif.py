"""What a photo's EXIF and XMP say of where, when, from how high and through what it was taken."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from edgecount_runtime.images.scale import StatedGsd

_MOST_TILT = 15  # degrees from straight down; beyond it the far side is at another scale
_HEIGHTS = (5, 10_000)  # metres; a lower figure says more about the take-off than about the ground
_FOCAL_LENGTHS = (0.1, 100)  # in picture widths, from a fisheye to a long telephoto lens
_METRES_PER_UNIT = {2: 0.0254, 3: 0.01, 4: 0.001}
_EXIF = (
    *("ifd0-Make", "ifd0-Model", "ifd2-DateTimeOriginal", "ifd2-OffsetTimeOriginal"),
    *("ifd2-DigitalZoomRatio", "ifd2-FocalLength", "ifd2-FocalLengthIn35mmFilm"),
    *("ifd2-FocalPlaneXResolution", "ifd2-FocalPlaneResolutionUnit"),
    *("ifd2-PixelXDimension", "ifd2-PixelYDimension", "ifd3-GPSAltitude", "ifd3-GPSAltitudeRef"),
    *("ifd3-GPSLatitude", "ifd3-GPSLatitudeRef", "ifd3-GPSLongitude", "ifd3-GPSLongitudeRef"),
)
# XMP by prefix: "drone" is Autel's, and "Camera" is Pix4D's, which many makers write.
_DRONE_PREFIXES = ("drone-dji:", "drone:", "drone-parrot:", "drone-skydio:", "Camera:")
_HEIGHT_TAGS = (
    "drone-dji:RelativeAltitude",
    "drone:RelativeAltitude",
    "drone-skydio:RelativeAltitude",
    "Camera:AboveGroundAltitude",
)
_SIGNED_TAGS = {
    "Latitude": ("drone-dji:GpsLatitude", "drone-dji:Latitude"),
    # Some of DJI's firmware misspells it.
    "Longitude": ("drone-dji:GpsLongitude", "drone-dji:GpsLongtitude", "drone-dji:Longitude"),
}
_ANGLE_TAGS = (  # each has a pitch of -90 when it looks straight down
    "drone-dji:Gimbal{}Degree",
    "drone:Gimbal{}Degree",
    "drone-parrot:Camera{}Degree",
    "drone-skydio:CameraOrientationNED/{}",
)
# Drone cameras whose sensor is 3:2, and the pictures that they cut from it. Most others are 4:3.
_THREE_BY_TWO_MODELS = ("FC6310", "FC6510", "FC6540", "FC3411", "L1D-20c", "ZenmuseP1", "XT705")
_THREE_BY_TWO_CUTS = {(3648, 4864), (3078, 5472), (3076, 5472)}

_NAME = r"[A-Za-z][\w-]{0,40}:\w{1,60}"
_SKYDIO_CAMERA = "drone-skydio:CameraOrientationNED"


class PhotoPose(NamedTuple):
    """Where a camera was and where it pointed. What the photo does not say is None."""

    latitude: float | None = None
    longitude: float | None = None
    height: float | None = None  # metres above the take-off point or the ground
    altitude: float | None = None  # metres above the sea
    heading: float | None = None  # degrees clockwise from north
    pitch: float | None = None  # degrees; 0 is level, and -90 is straight down
    roll: float | None = None
    focal_length: float | None = None  # in this file's pixels


@dataclass(frozen=True)
class Photo:
    """`tags` has EXIF by its bare names ("Model"), and XMP with its prefixes ("Camera:Pitch")."""

    tags: Mapping[str, str]
    width: int
    height: int

    @classmethod
    def read(cls, header: Any) -> "Photo":
        """`header` is a libvips image."""
        tags = {tag.partition("-")[2]: _exif_value(header, f"exif-{tag}") for tag in _EXIF}
        if header.get_typeof("xmp-data"):
            tags |= read_xmp(header.get("xmp-data"))
        return cls({tag: text for tag, text in tags.items() if text}, header.width, header.height)

    @cached_property
    def pose(self) -> PhotoPose:
        altitude = self._number("GPSAltitude")
        if altitude and self.tags.get("GPSAltitudeRef", "").startswith(("1", "Sea level ref")):
            altitude = -altitude  # libexif's words for "below the sea"
        return PhotoPose(
            *self._position(),
            self._number(*_HEIGHT_TAGS),
            altitude,
            *self._angles(),
            self._focal_length(),
        )

    def facts(self) -> dict[str, float | str]:
        """Those of `latitude`, `longitude` and `time` that the photo holds."""
        facts: dict[str, float | str] = {}
        latitude, longitude = self._position()
        if latitude is not None and longitude is not None:
            facts = {"latitude": round(latitude, 8), "longitude": round(longitude, 8)}
        try:
            taken = datetime.strptime(self.tags.get("DateTimeOriginal", ""), "%Y:%m:%d %H:%M:%S")
        except ValueError:
            return facts
        offset = re.fullmatch(r"[-+]\d\d:\d\d", self.tags.get("OffsetTimeOriginal", ""))
        return facts | {"time": taken.isoformat() + (offset[0] if offset else "")}

    def measure(self, nadir: bool = False) -> StatedGsd:
        """The ground sample distance at the centre, for level ground at the take-off's height.

        With `nadir`, a camera that does not say where it pointed looks straight down.
        """
        pose = self.pose
        if pose.height is None:
            from_drone = any(tag.startswith(_DRONE_PREFIXES) for tag in self.tags)
            if from_drone or pose.latitude is not None:
                return StatedGsd(warning="it does not give its height above the ground")
            return StatedGsd()
        tilt = 0.0 if pose.pitch is None else abs(pose.pitch + 90)
        if warning := self._warning(pose.height, tilt):
            return StatedGsd(warning=warning)
        if pose.focal_length is None:
            return StatedGsd(warning="it does not give the lens and the sensor's size")
        gsd = pose.height / math.cos(math.radians(tilt)) / pose.focal_length
        if pose.pitch is None and not nadir:
            downwards = f"straight down would be {gsd:.3g} m per pixel"
            return StatedGsd(warning=f"it does not say where the camera pointed ({downwards})")
        return StatedGsd(gsd, "photo")

    def _warning(self, height: float, tilt: float) -> str:
        if tilt > _MOST_TILT:
            return f"the view is oblique ({tilt:.0f}° from straight down)"
        if not _HEIGHTS[0] <= height <= _HEIGHTS[1]:
            return f"it says that it was taken {height:g} m above the take-off point"
        if (self._number("DigitalZoomRatio") or 1) > 1:
            return "it was taken with digital zoom"
        short, long = self._original_sides()
        reshaped = abs(long / short * min(self._size) / max(self._size) - 1) > 0.01
        if reshaped or self.tags.get("crs:HasCrop") == "True":
            return "it was cropped after it was taken"
        return ""

    def _position(self) -> tuple[float | None, float | None]:
        latitude, longitude = self._degrees("Latitude", "NS"), self._degrees("Longitude", "EW")
        if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
            return None, None
        # A camera with no fix writes zeros.
        return (latitude, longitude) if latitude or longitude else (None, None)

    def _angles(self) -> tuple[float | None, float | None, float | None]:
        for pattern in (*_ANGLE_TAGS, "Camera:{}"):
            yaw, pitch, roll = (self._number(pattern.format(a)) for a in ("Yaw", "Pitch", "Roll"))
            if pitch is None:
                continue
            if pattern == "Camera:{}":
                # Pix4D's 0 is straight down. Some makers write -90 for that, all the same.
                return yaw, pitch if pitch < -45 else pitch - 90, roll
            if yaw == pitch == roll == 0:  # DJI's Minis write zeros wherever the gimbal points
                return self._number("drone-dji:FlightYawDegree"), None, None
            return yaw, pitch, roll
        return None, None, None

    def _focal_length(self) -> float | None:
        long = max(self._size)
        for pixels in (self._calibrated(), self._from_equivalent(), self._from_sensor()):
            if _FOCAL_LENGTHS[0] <= pixels / long <= _FOCAL_LENGTHS[1]:
                return pixels
        return None

    def _calibrated(self) -> float:
        """DJI's mapping drones state it in pixels of the whole sensor, and its centre too."""
        focal_length, x, y = (
            self._number(f"drone-dji:Calibrated{name}") or 0
            for name in ("FocalLength", "OpticalCenterX", "OpticalCenterY")
        )
        short, long = self._original_sides()
        # A picture of another shape is cut from the sensor, and keeps one of its sides.
        full_size = abs(2 * x / long - 1) < 0.02 or abs(2 * y / short - 1) < 0.02
        return focal_length * max(self._size) / long if full_size else 0

    def _from_equivalent(self) -> float:
        """The 35 mm equivalent is by the diagonal of the whole sensor, whatever is cut from it."""
        short, long = sorted(self._size)
        three_by_two = (
            abs(long / short - 1.5) < 0.05
            or self._original_sides() in _THREE_BY_TWO_CUTS
            or self.tags.get("Model", "").startswith(_THREE_BY_TWO_MODELS)
        )
        shape, film_width = (3 / 2, 36.0) if three_by_two else (4 / 3, 34.6)
        sensor_width = short * shape if long / short < shape - 0.05 else long
        return sensor_width * (self._number("FocalLengthIn35mmFilm") or 0) / film_width

    def _from_sensor(self) -> float:
        unit = _METRES_PER_UNIT.get(int(self._number("FocalPlaneResolutionUnit") or 2))
        per_metre = (self._number("FocalPlaneXResolution") or 0) / unit if unit else 0
        resized = max(self._size) / self._original_sides()[1]
        return (self._number("FocalLength") or 0) / 1000 * per_metre * resized

    @property
    def _size(self) -> tuple[int, int]:
        return self.width, self.height

    def _original_sides(self) -> tuple[float, float]:
        """The short and the long one, before any program that left the tags alone resized it."""
        sides = [self._number(f"Pixel{axis}Dimension") or 0 for axis in "XY"]
        short, long = sorted(sides if min(sides) >= 1 else self._size)
        return short, long

    def _degrees(self, axis: str, hemispheres: str) -> float | None:
        """None without a hemisphere, since a guess may put the photo on another continent."""
        parts = self._numbers(f"GPS{axis}")[:3]
        degrees = sum(abs(part) / 60**place for place, part in enumerate(parts))
        hemisphere = self.tags.get(f"GPS{axis}Ref", "")[:1].upper()
        if parts and (hemisphere == hemispheres[1] or min(parts) < 0):
            return -degrees
        if parts and hemisphere == hemispheres[0]:
            return degrees
        return self._number(*_SIGNED_TAGS[axis])

    def _number(self, *tags: str) -> float | None:
        """From the first of these tags that holds one."""
        return next((number for tag in tags for number in self._numbers(tag)), None)

    def _numbers(self, tag: str) -> list[float]:
        """Decimals and fractions; none at all if the tag holds anything else."""
        try:
            fractions = [word.partition("/") for word in self.tags.get(tag, "").split()]
            numbers = [float(top) / (float(bottom or 1) or 1) for top, _, bottom in fractions]
        except ValueError:
            return []
        return numbers if all(abs(number) < 1e12 for number in numbers) else []


def read_xmp(packet: bytes) -> dict[str, str]:
    """The simple properties, whether written as attributes or as elements.

    By pattern, since cameras write packets that an XML parser refuses.
    """
    text = packet.decode(errors="replace")
    tags = _properties(text)
    # Skydio has a Pitch in each of several structures, and the camera's is the one that matters.
    camera = text.partition(f"<{_SKYDIO_CAMERA}")[2].partition(f"</{_SKYDIO_CAMERA}")[0]
    for name, value in _properties(camera).items():
        tags[f"{_SKYDIO_CAMERA}/{name.partition(':')[2]}"] = value
    return tags


def _properties(text: str) -> dict[str, str]:
    # Elements are found apart from attributes, since one's start tag may hold the others.
    attributes = re.findall(rf"""\s({_NAME})\s*=\s*["']([^"'<]*)""", text)
    elements = re.findall(rf"<({_NAME})(?:\s[^<>]*)?>([^<]*)", text)
    found = reversed(attributes + elements)  # so that the first of a name wins
    return {name: value.strip() for name, value in found if value.strip()}


def _exif_value(header: Any, field: str) -> str:
    """libvips gives the value, and then a description in brackets."""
    try:
        return header.get(field).partition(" (")[0].strip() if header.get_typeof(field) else ""
    except UnicodeDecodeError:
        return ""
