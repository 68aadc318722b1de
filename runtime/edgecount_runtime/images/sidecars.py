"""Georeferencing that lies beside an image: a world file, a .prj, or GDAL's .aux.xml."""

import math
from pathlib import Path
from typing import NamedTuple

_MOST_BYTES = 1 << 20

Transform = tuple[float, float, float, float, float, float]


class Sidecar(NamedTuple):
    path: Path
    transform: Transform | None  # x = a·column + b·row + c, y = d·column + e·row + f
    projection: str  # as WKT; empty if no file gives it

    def warning(self) -> str:
        """Why it gives no scale by itself."""
        if self.transform is None:
            return f"the georeferencing in {self.path.name} is not understood"
        size = math.hypot(self.transform[0], self.transform[3])
        lacking = "needs the geo extra" if self.projection else "has no .prj file to name the unit"
        return f"{self.path.name} gives pixels of {size:.3g} map units, but {lacking}"


def read_sidecar(image: Path) -> Sidecar | None:
    """None if nothing beside the image places it on a map."""
    notes = _beside(image, image.suffix + ".aux.xml")
    transform, projection = _read_notes(notes) if notes else (None, "")
    if notes and transform:
        return Sidecar(notes, transform, projection or read_projection(image))
    ending = image.suffix[1:]
    if world := _beside(image, f".{ending[:1]}{ending[-1:]}w", f".{ending}w", ".wld"):
        return Sidecar(world, _read_world_file(world), projection or read_projection(image))
    # Control points, or MapInfo's table.
    other = notes if notes and "<GCPList" in _text(notes) else _beside(image, ".tab")
    return Sidecar(other, None, "") if other else None


def read_projection(image: Path) -> str:
    file = _beside(image, ".prj")
    return _text(file).strip() if file else ""


def _read_world_file(path: Path) -> Transform | None:
    """It places the first pixel's centre, where a transform places its corner."""
    numbers = _six_numbers(_text(path).replace(",", ".").split())
    if numbers is None:
        return None
    a, d, b, e, x, y = numbers
    return a, b, x - (a + b) / 2, d, e, y - (d + e) / 2


def _read_notes(path: Path) -> tuple[Transform | None, str]:
    from xml.etree import ElementTree  # few images have such a file

    try:
        root = ElementTree.fromstring(_text(path))
    except ElementTree.ParseError:
        return None, ""
    projection = root.findtext("SRS", "").strip()
    numbers = _six_numbers(root.findtext("GeoTransform", "").split(","))
    if numbers is None:
        return None, projection
    c, a, b, f, d, e = numbers
    return (a, b, c, d, e, f), projection


def _six_numbers(words: list[str]) -> list[float] | None:
    try:
        numbers = [float(word) for word in words]
    except ValueError:
        return None
    return numbers if len(numbers) == 6 and all(map(math.isfinite, numbers)) else None


def _beside(image: Path, *endings: str) -> Path | None:
    names = (image.stem + case for end in endings for case in (end, end.lower(), end.upper()))
    try:
        return next(filter(Path.is_file, map(image.with_name, dict.fromkeys(names))), None)
    except (OSError, ValueError):  # such a name would be too long
        return None


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_MOST_BYTES)
    except OSError:
        return ""
