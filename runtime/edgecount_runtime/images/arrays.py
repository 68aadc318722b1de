"""Frames that are already in memory."""

import os
import re

import numpy as np

from edgecount_runtime.errors import ImageError, one_line

PLANAR_FORMATS = ("nv12", "i420")  # full-size brightness, and below it colour at half the size
PIXEL_FORMATS = ("rgb", "bgr", "grey", *PLANAR_FORMATS)
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*", b"MM\0*", b"RIFF")
# These are long enough never to be the first pixels of a picture.
_SURE_SIGNATURE = re.compile(rb"(?s)\xff\xd8\xff...(JFIF|Exif)|\x89PNG\r\n|RIFF....WEBP")
_LONGEST_LINE = 1024
_DECODE = "decode them first, as cv2.imdecode does, or give the file's path"
_GIVE = "give a file's path, or a uint8 array"


def checked_frame(frame: object, pixel_format: str) -> np.ndarray:
    """The frame as height × width × channels, with no pixel copied."""
    if pixel_format not in PIXEL_FORMATS:
        raise ImageError(
            f"unknown pixel format '{pixel_format}'; choose from: {', '.join(PIXEL_FORMATS)}"
        )
    # A PIL image's palette indices or CMYK inks would pass for grey or RGBA.
    if getattr(frame, "mode", "RGB") not in ("RGB", "RGBA", "L") and hasattr(frame, "convert"):
        raise ImageError("only RGB, RGBA and L pictures are clear; call .convert('RGB') first")
    pixels = _as_array(frame)
    if pixels.dtype != np.uint8:
        raise ImageError(f"the range of {pixels.dtype} pixels is ambiguous; give uint8, 0 to 255")
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    channels = (1, 3, 4) if pixel_format in ("rgb", "bgr") else (1,)
    planar = pixel_format in PLANAR_FORMATS
    fits = pixels.ndim == 3 and pixels.shape[2] in channels and pixels.size
    if not fits or (planar and (pixels.shape[0] % 3 or pixels.shape[1] % 2)):
        remedy = "1.5 × height rows of an even width" if planar else "height × width × channels"
        raise ImageError(f"shape {np.shape(pixels)} is no {pixel_format} image; give {remedy}")
    return pixels


def _as_array(frame: object) -> np.ndarray:
    if isinstance(frame, bytes | bytearray):
        raise ImageError(f"these are bytes, not pixels; {_DECODE}")
    try:
        pixels = np.asarray(frame)
    except (ValueError, TypeError, RuntimeError) as error:  # ragged rows, or a tensor on a GPU
        raise ImageError(f"this is no array of pixels ({one_line(error, 80)}); {_GIVE}") from error
    if not pixels.ndim:
        raise ImageError(f"a {type(frame).__name__} is no image; {_GIVE}")
    if pixels.size and isinstance(pixels.flat[0], str | os.PathLike):
        raise ImageError("these are paths, not pixels; give one at a time, or call count_each")
    if pixels.dtype == np.uint8 and _is_undecoded(pixels):
        raise ImageError(f"shape {pixels.shape} is undecoded bytes, not pixels; {_DECODE}")
    if pixels.ndim == 2 and pixels.shape[0] > _LONGEST_LINE and pixels.shape[1] in (3, 4):
        raise ImageError(f"shape {pixels.shape} is a list of pixels; reshape it to their rows")
    return pixels


def _is_undecoded(pixels: np.ndarray) -> bool:
    """OpenCV hands over an encoded or packed frame as one row or one column."""
    start = pixels.flat[:12].tobytes()
    if pixels.size == max(pixels.shape):
        return pixels.size > _LONGEST_LINE or start.startswith(_SIGNATURES)
    return bool(_SURE_SIGNATURE.match(start))


def frame_size(frame: object, pixel_format: str) -> tuple[int, int]:
    rows, columns = checked_frame(frame, pixel_format).shape[:2]
    return columns, rows * 2 // 3 if pixel_format in PLANAR_FORMATS else rows


def as_rgb(frame: object, pixel_format: str) -> np.ndarray:
    """An H×W×3 RGB or H×W×4 RGBA array."""
    pixels = checked_frame(frame, pixel_format)
    if pixel_format != "rgb":
        return _convert(pixels, pixel_format, "RGB")
    return pixels if pixels.shape[2] > 1 else np.broadcast_to(pixels, (*pixels.shape[:2], 3))


def as_bgr(frame: object, pixel_format: str) -> np.ndarray:
    pixels = checked_frame(frame, pixel_format)
    if pixel_format != "bgr" or pixels.shape[2] == 1:
        pixels = _convert(pixels, pixel_format, "BGR")
    return pixels[..., :3]


def bgr_to_rgb(pixels: np.ndarray, out: np.ndarray) -> np.ndarray:
    import cv2

    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, out)


def planes(pixels: np.ndarray, pixel_format: str) -> list[np.ndarray]:
    """A planar frame's brightness, and then its colours. NV12's are one array of pairs."""
    width, height = frame_size(pixels, pixel_format)
    colours = pixels[height:]
    if pixel_format == "nv12":
        return [pixels[:height], colours.reshape(height // 2, width // 2, 2)]
    return [pixels[:height], *colours.reshape(2, height // 2, width // 2, 1)]


def planes_to_rgb(
    brightness: np.ndarray, colours: list[np.ndarray], out: np.ndarray | None = None
) -> np.ndarray:
    """An odd side is made even."""
    import cv2

    pairs = colours[0] if len(colours) == 1 else cv2.merge(colours)
    rows, columns = brightness.shape[:2]
    if rows % 2 or columns % 2:
        brightness = np.pad(brightness, ((0, rows % 2), (0, columns % 2), (0, 0)))
    return cv2.cvtColorTwoPlane(brightness, pairs, cv2.COLOR_YUV2RGB_NV12, out)


def _convert(pixels: np.ndarray, pixel_format: str, target: str) -> np.ndarray:
    import cv2  # ten times as fast as numpy at this, but slow to import

    if pixel_format in PLANAR_FORMATS:
        code = f"YUV2{target}_{pixel_format.upper()}"
    else:
        code = {1: "GRAY2RGB", 3: "BGR2RGB", 4: "BGRA2RGBA"}[pixels.shape[2]]
    return cv2.cvtColor(pixels, getattr(cv2, f"COLOR_{code}"))
