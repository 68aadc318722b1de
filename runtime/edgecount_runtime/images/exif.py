"""What a photo's EXIF and DJI's XMP say of where, when and from how high it was taken."""

import math
import re
from datetime import datetime
from typing import Any

from edgecount_runtime.images.scale import Measured

_MOST_TILT = 15  # degrees from straight down; beyond it the far side is at another scale
_LOWEST = 5  # metres; a lower figure says more about the take-off point than about the ground
_METRES_PER_UNIT = {2: 0.0254, 3: 0.01, 4: 0.001}
_TAGS = (
    *("ifd2-DateTimeOriginal", "ifd2-OffsetTimeOriginal", "ifd2-DigitalZoomRatio"),
    *("ifd2-FocalLength", "ifd2-FocalLengthIn35mmFilm"),
    *("ifd2-FocalPlaneXResolution", "ifd2-FocalPlaneResolutionUnit"),
    *("ifd3-GPSLatitude", "ifd3-GPSLatitudeRef", "ifd3-GPSLongitude", "ifd3-GPSLongitudeRef"),
)


class Photo:
    def __init__(self, header: Any) -> None:
        """`header` is a libvips image."""
        self._sides = sorted((header.width, header.height))
        self._exif = {tag: _value(header, f"exif-{tag}") for tag in _TAGS}
        xmp = header.get("xmp-data") if header.get_typeof("xmp-data") else b""
        # DJI writes attributes, and editors may save them again as elements.
        found = re.findall(rb"drone-dji:(\w+)\s*(?:=\s*[\"']|>)\s*([-+]?\d+(?:\.\d+)?)", xmp)
        self._dji = {name.decode(): float(value) for name, value in found}

    def facts(self) -> dict[str, float | str]:
        """Those of `latitude`, `longitude` and `time` that the photo holds."""
        facts: dict[str, float | str] = {}
        latitude, longitude = self._degrees("Latitude", "S"), self._degrees("Longitude", "W")
        # A camera with no fix writes zeros.
        if latitude is not None and longitude is not None and (latitude or longitude):
            facts = {"latitude": round(latitude, 8), "longitude": round(longitude, 8)}
        try:
            taken = datetime.strptime(self._exif["ifd2-DateTimeOriginal"], "%Y:%m:%d %H:%M:%S")
        except ValueError:
            return facts
        offset = re.fullmatch(r"[-+]\d\d:\d\d", self._exif["ifd2-OffsetTimeOriginal"])
        return facts | {"time": taken.isoformat() + (offset[0] if offset else "")}

    def measure(self) -> Measured:
        """The ground sample distance at the centre, for level ground at the take-off's height."""
        height, pitch = self._dji.get("RelativeAltitude"), self._dji.get("GimbalPitchDegree")
        if height is None:
            return Measured()
        if pitch is None:
            return Measured(doubt="it does not say where the camera pointed")
        tilt = abs(pitch + 90)
        if tilt > _MOST_TILT:
            return Measured(doubt=f"the view is oblique ({tilt:.0f}° from straight down)")
        if height < _LOWEST:
            return Measured(doubt=f"it was taken only {height:g} m above the take-off point")
        if self._number("ifd2-DigitalZoomRatio") > 1:
            return Measured(doubt="it was taken with digital zoom")
        focal_length = self._focal_length()
        if not focal_length:
            return Measured(doubt="it does not give the lens and the sensor's size")
        return Measured(height / math.cos(math.radians(tilt)) / focal_length, "photo")

    def _focal_length(self) -> float:
        """In pixels, or zero."""
        short, long = self._sides
        if equivalent := self._number("ifd2-FocalLengthIn35mmFilm"):
            # The equivalent is by the diagonal. A 16:9 photo is cut from a 4:3 sensor.
            film_width = 36.0 if abs(long / short - 1.5) < 0.05 else 34.6
            return long * equivalent / film_width
        unit = _METRES_PER_UNIT.get(int(self._number("ifd2-FocalPlaneResolutionUnit")) or 2)
        per_metre = self._number("ifd2-FocalPlaneXResolution") / unit if unit else 0
        return self._number("ifd2-FocalLength") / 1000 * per_metre

    def _degrees(self, axis: str, negative: str) -> float | None:
        parts = self._numbers(f"ifd3-GPS{axis}")
        if not parts:
            return None
        sign = -1 if self._exif[f"ifd3-GPS{axis}Ref"] == negative else 1
        return sign * sum(part / 60**place for place, part in enumerate(parts))

    def _number(self, tag: str) -> float:
        return next(iter(self._numbers(tag)), 0.0)

    def _numbers(self, tag: str) -> list[float]:
        fractions = re.findall(r"(\d+)(?:/(\d+))?", self._exif[tag])
        return [int(top) / (int(bottom or 1) or 1) for top, bottom in fractions]


def _value(header: Any, field: str) -> str:
    """libvips gives the value, and then a description in brackets."""
    try:
        return header.get(field).partition(" (")[0].strip() if header.get_typeof(field) else ""
    except UnicodeDecodeError:
        return ""
