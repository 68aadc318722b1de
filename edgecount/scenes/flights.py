"""A simulated drone flight over a flat picture: overlapping photos, with a drone's own errors."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pyvips

from edgecount_runtime.ground import Attitude, LocalFrame, focal_pixels, rays, rotations

_COARSE = 8  # pixels between the rays that are traced; the rest are interpolated


class Exposure(NamedTuple):
    east: float  # metres from the middle of the picture of the ground
    north: float
    height: float
    attitude: Attitude


@dataclass(frozen=True)
class Flight:
    """Strips to the east and back, at the height from which photos keep the ground's own scale.

    Errors are standard deviations, drawn anew for each photo.
    """

    ground: np.ndarray  # H×W×3 RGB, north up
    gsd: float  # its metres per pixel
    size: tuple[int, int] = (640, 480)  # of a photo
    zoom: float = 1.0  # a photo's pixels for each of the ground's
    overlap: tuple[float, float] = (0.7, 0.6)  # along a strip, and between strips
    gps_error: float = 1.5  # metres, east and north each
    heading_error: float = 3.0  # degrees
    lens: int = 24  # mm, 35 mm equivalent
    origin: LocalFrame = LocalFrame(8.55, 47.37)  # noqa: RUF009
    start: datetime = datetime(2025, 6, 1, 12)
    terrain: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None  # east, north → rise

    def metres(self, pixels: np.ndarray) -> np.ndarray:
        """Where N×2 pixels of the ground's picture lie."""
        return (pixels - np.divide(self.ground.shape[1::-1], 2)) * (self.gsd, -self.gsd)

    def exposures(self, rng: np.random.Generator) -> Iterator[Exposure]:
        """The true poses. The outermost photos reach a quarter of their size past the ground."""
        across, along = np.multiply(self.size, self.gsd / self.zoom)
        height = focal_pixels(self.lens, self.size) * self.gsd / self.zoom
        rows, columns = self.ground.shape[:2]
        easts = _stations(columns * self.gsd - along / 2, along * (1 - self.overlap[0]))
        norths = _stations(rows * self.gsd - across / 2, across * (1 - self.overlap[1]))
        for strip, north in enumerate(norths):
            for east in easts[:: -1 if strip % 2 else 1]:
                attitude = Attitude(*rng.normal((-90 if strip % 2 else 90, 0, 0), (2, 0.7, 0.7)))
                x, y, z = rng.normal((east, north, height), 0.4)
                yield Exposure(x, y, z, attitude)

    def photograph(self, rng: np.random.Generator, exposure: Exposure) -> np.ndarray:
        """Beyond the picture of the ground there is plain grey."""
        xs, ys = ((np.arange(-1, side / _COARSE + 1) + 0.5) * _COARSE for side in self.size)
        pixels = np.stack(np.meshgrid(xs, ys), axis=-1) - np.divide(self.size, 2)
        turn = rotations(np.radians(exposure.attitude))
        ray = rays(turn, pixels / focal_pixels(self.lens, self.size))
        rise = np.zeros(ray.shape[:2])
        for _ in range(8 if self.terrain else 1):
            hits = exposure[:2] + ray[..., :2] * ((exposure.height - rise) / ray[..., 2])[..., None]
            rise = self.terrain(hits[..., 0], hits[..., 1]) if self.terrain else rise
        places = hits / (self.gsd, -self.gsd) + np.divide(self.ground.shape[1::-1], 2) - 0.5
        places = cv2.resize(places.astype(np.float32), None, fx=_COARSE, fy=_COARSE)
        places = places[_COARSE:, _COARSE:][: self.size[1], : self.size[0]]
        photo = cv2.remap(self.ground, places, None, cv2.INTER_CUBIC, borderValue=(110,) * 3)
        grain = rng.standard_normal((*photo.shape[:2], 1), np.float32) * 2
        return (photo * np.float32(rng.uniform(0.92, 1.08)) + grain).clip(0, 255).astype(np.uint8)

    def write(self, folder: Path, rng: np.random.Generator) -> list[Path]:
        """Write JPEGs with the tags of a DJI drone."""
        folder.mkdir(parents=True, exist_ok=True)
        paths = []
        for number, exposure in enumerate(self.exposures(rng)):
            paths.append(folder / f"DJI_{number + 1:04d}.JPG")
            place = self.origin.degrees(rng.normal(exposure[:2], self.gps_error))
            xmp = {
                "drone-dji:RelativeAltitude": rng.normal(exposure.height, 0.3),
                "drone-dji:GimbalYawDegree": rng.normal(exposure.attitude[0], self.heading_error),
                "drone-dji:GimbalPitchDegree": -90.0,
                "drone-dji:GimbalRollDegree": 0.0,
            }
            time = self.start + timedelta(seconds=2 * number)
            write_photo(paths[-1], self.photograph(rng, exposure), place, xmp, self.lens, time)
        return paths


def write_photo(
    path: Path,
    pixels: np.ndarray,
    place: np.ndarray | None,
    xmp: dict[str, float],
    lens: int = 24,
    time: datetime | None = None,
) -> None:
    """A JPEG with a longitude and latitude, if any, and XMP properties such as `Camera:Yaw`."""
    exif = {"ifd2-FocalLengthIn35mmFilm": str(lens)}
    if time:
        exif["ifd2-DateTimeOriginal"] = f"{time:%Y:%m:%d %H:%M:%S}"
    if place is not None:
        for axis, signs, degrees in zip(
            ("Longitude", "Latitude"), ("EW", "NS"), place, strict=True
        ):
            minutes, seconds = divmod(round(abs(degrees) * 3600e4), 600_000)
            exif[f"ifd3-GPS{axis}"] = f"{minutes // 60}/1 {minutes % 60}/1 {seconds}/10000"
            exif[f"ifd3-GPS{axis}Ref"] = signs[int(degrees < 0)]
    image = pyvips.Image.new_from_array(pixels).copy()
    for tag, value in exif.items():
        image.set_type(pyvips.GValue.gstr_type, f"exif-{tag}", value)
    properties = " ".join(f'{name}="{value:+.2f}"' for name, value in xmp.items())
    image.set_type(pyvips.GValue.blob_type, "xmp-data", _XMP.format(properties).encode())
    path.write_bytes(image.jpegsave_buffer(Q=90))


_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description '
    'xmlns:drone-dji="http://www.dji.com/drone-dji/1.0/" '
    'xmlns:Camera="http://pix4d.com/camera/1.0/" {}/></rdf:RDF></x:xmpmeta>'
)


def _stations(length: float, step: float) -> np.ndarray:
    length = max(length, 0)
    return np.linspace(-length / 2, length / 2, math.ceil(length / step - 1e-9) + 1)
