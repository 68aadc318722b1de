"""A site's cameras, and the file that lists them."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from edgecount_runtime.bundle.shipped import shipped_folder
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.outputs.text import printable
from edgecount_runtime.system.options import PathName, wrong_argument
from edgecount_runtime.video import is_url

_FORMAT_VERSION = 1
_MOST_CAMERAS = 64


class Camera(msgspec.Struct, forbid_unknown_fields=True):
    """One camera of `watch_cameras`. What is None is as the counter, or that call, has it.

    Attributes:
        name: Its records have this as `camera`.
        source: As for `watch`.
        zones, scale, gsd, model: As for `load`. Cameras that name one model share its engine.
        topic: Where its records are published. By default its name, below the topic of `mqtt`.
        raw, fps, source_fps, smooth, timeout, interval, hold, reuse, every_frame: As for `watch`.
    """

    name: str
    source: Any
    zones: Any = None
    scale: float | None = None
    gsd: float | None = None
    topic: str | None = None
    raw: str | None = None
    fps: float | None = None
    source_fps: float | None = None
    smooth: float | None = None
    timeout: float | None = None
    interval: float | None = None
    hold: float | None = None
    reuse: bool | None = None
    every_frame: bool | None = None
    model: Any = None

    def watch_options(self) -> dict[str, Any]:
        given = msgspec.structs.asdict(self)
        for name in ("name", "source", "zones", "scale", "gsd", "topic", "model"):
            del given[name]
        return {name: value for name, value in given.items() if value is not None}


class Mistake(NamedTuple):
    """In place of a camera whose table is wrong. One that lacks a name is given its number."""

    name: str
    error: EdgecountError
    is_named: bool


Listed = Camera | Mistake


class _CameraFile(msgspec.Struct, forbid_unknown_fields=True):
    camera: list[dict[str, Any]]
    format_version: int = _FORMAT_VERSION


def read_cameras(path: PathName, *, skip_wrong: bool = False) -> list[Camera]:
    """The `[[camera]]` tables of a TOML file. Paths in it start from the file's own folder.

    A table that is wrong is an error, or with `skip_wrong` is left out.
    """
    listed = list_cameras(path)
    for each in listed:
        if isinstance(each, Mistake) and not skip_wrong:
            raise each.error
    return [each for each in listed if isinstance(each, Camera)]


def list_cameras(cameras: PathName | Sequence[Camera]) -> list[Listed]:
    """It raises only for a fault that no one camera can be blamed for."""
    if isinstance(cameras, str | os.PathLike):
        path = Path(cameras)
        listed = [_camera(table, place, path) for place, table in enumerate(_tables(path), 1)]
    elif isinstance(cameras, list | tuple) and all(isinstance(c, Camera) for c in cameras):
        listed = [msgspec.structs.replace(camera) for camera in cameras]  # a reload compares them
    else:
        raise wrong_argument("cameras", "a list of Camera", cameras)
    _check_names(listed)
    _check_sources([each for each in listed if isinstance(each, Camera)])
    return listed


def _tables(path: Path) -> list[dict[str, Any]]:
    try:
        found = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_CameraFile)
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error
    except UnicodeDecodeError as error:
        raise EdgecountError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise _malformed(f"{path} is no list of cameras", error) from error
    if found.format_version > _FORMAT_VERSION:
        raise EdgecountError(f"{path} has a newer format version; upgrade edgecount")
    return found.camera


def _camera(table: dict[str, Any], place: int, path: Path) -> Listed:
    is_named = isinstance(name := table.get("name"), str)
    name = str(name) if is_named else f"number {place}"
    try:
        camera = msgspec.convert(table, Camera)
    except msgspec.ValidationError as error:
        return Mistake(name, _malformed(f"{path}: its table is wrong", error), is_named)
    paths = (camera.source, camera.zones, camera.model)
    if not all(isinstance(each, str | None) and "\0" not in (each or "") for each in paths):
        problem = f"{path}: a source, zones and a model must be text; put each in quotes"
        return Mistake(name, EdgecountError(problem), is_named)
    if camera.source != "-" and not is_url(camera.source):
        camera.source = str(path.parent / camera.source)
    camera.zones = camera.zones and path.parent / camera.zones
    if camera.model and not shipped_folder(camera.model) and camera.model != "vehicles":
        camera.model = path.parent / camera.model
    return camera


def _malformed(what: str, error: Exception) -> EdgecountError:
    return EdgecountError(
        f"{what} ({one_line(error)}); give each [[camera]] a name and a source, and any of: "
        f"{', '.join(Camera.__struct_fields__[2:])}. Text goes in quotes, and numbers do not"
    )


def _check_names(cameras: Sequence[Listed]) -> None:
    if not 0 < len(cameras) <= _MOST_CAMERAS:
        raise EdgecountError(f"there are {len(cameras)} cameras; list 1 to {_MOST_CAMERAS}")
    names = [camera.name for camera in cameras]
    for name in names:
        if not (isinstance(name, str) and name.splitlines() == [name]) or names.count(name) > 1:
            shown = one_line(printable(str(name)), 60)
            raise EdgecountError(
                f"each camera needs a name of its own, in one line; rename '{shown}'"
            )


def _check_sources(cameras: Sequence[Camera]) -> None:
    readers: dict[object, str] = {}
    for camera in cameras:
        key = exclusive(camera.source)
        if key and readers.setdefault(key, camera.name) != camera.name:
            raise EdgecountError(
                f"the cameras '{readers[key]}' and '{camera.name}' have one source, and each would "
                "get only some of its frames; list it once, with its zones and lines in one file"
            )


def exclusive(source: object) -> object | None:
    """The identity of a source that gives each frame to only one reader, such as a pipe."""
    if not isinstance(source, str | os.PathLike):
        return id(source) if isinstance(source, Iterator) else None
    try:
        status = os.fstat(0) if source == "-" else Path(source).stat()
    except (OSError, ValueError):  # an address, or a mistake that `watch` will name
        return None
    is_file = stat.S_ISREG(status.st_mode) and source != "-"
    return None if is_file else (status.st_dev, status.st_ino)
