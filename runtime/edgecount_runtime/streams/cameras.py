"""Several cameras in one process: the file that lists them, and their records as one stream."""

import logging
import os
import queue
import stat
import threading
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.budget import advised_budget
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import BudgetError, EdgecountError, one_line
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.session import unknown_spaces
from edgecount_runtime.streams.sharing import CameraEngine, SharedEngine
from edgecount_runtime.streams.watching import watch
from edgecount_runtime.system.options import PathName, wrong_argument
from edgecount_runtime.system.times import time_keys
from edgecount_runtime.video import is_url

log = logging.getLogger(__name__)

_FORMAT_VERSION = 1
_MOST_CAMERAS = 64
_POLL = 0.1  # seconds; a signal handler cannot wake a queue
_FOR_WATCH = ("raw", "fps", "source_fps", "smooth", "timeout", "interval", "hold", "reuse")
_FOR_ONE_CAMERA = (
    "video",
    "heatmaps",
    "point_files",
    "stages",
    "mavlink",
    "gimbal",
    "gimbal_frame",
)

Records = Generator[Record, None, None]
Arrival = tuple[str, Record | Exception]  # from the camera of this name


class Camera(msgspec.Struct, forbid_unknown_fields=True):
    """One camera of `watch_cameras`. What is None is as the counter, or that call, has it.

    Attributes:
        name: Its records have this as `camera`.
        source: As for `watch`.
        zones, scale, gsd: As for `load`.
        topic: Where the command line publishes its records. By default its name, below the topic
            of the broker's address.
        raw, fps, source_fps, smooth, timeout, interval, hold, reuse: As for `watch`.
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


class _CameraFile(msgspec.Struct, forbid_unknown_fields=True):
    camera: list[Camera]
    format_version: int = _FORMAT_VERSION


def read_cameras(path: PathName) -> list[Camera]:
    """The `[[camera]]` tables of a TOML file. Paths in it start from the file's own folder."""
    path = Path(path)
    try:
        found = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=_CameraFile)
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error
    except UnicodeDecodeError as error:
        raise EdgecountError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise EdgecountError(
            f"{path} is no list of cameras ({one_line(error)}); give each a [[camera]] table with "
            f"a name and a source, and any of: {', '.join(Camera.__struct_fields__[2:])}. "
            "Text goes in quotes, and numbers do not"
        ) from error
    if found.format_version > _FORMAT_VERSION:
        raise EdgecountError(f"{path} has a newer format version; upgrade edgecount")
    for camera in found.camera:
        if not (isinstance(camera.source, str) and isinstance(camera.zones, str | None)):
            raise EdgecountError(f"{path}: the source and zones of '{camera.name}' must be text")
        if camera.source != "-" and not is_url(camera.source):
            camera.source = str(path.parent / camera.source)
        camera.zones = camera.zones and path.parent / camera.zones
    _check_names(found.camera)
    return found.camera


def watch_cameras(
    counter: Counter,
    cameras: PathName | Sequence[Camera],
    *,
    stop: threading.Event | None = None,
    **options: Any,
) -> Records:
    """Count several streams with one engine and one memory budget, and yield all their records.

    They are those of `watch`, with the key `camera`. A camera that is lost or slow holds up no
    other. One that fails for good after its first record gives a last `gap`, and its error is
    raised when the others have ended.

    Args:
        counter: From `load`. Its zones and scale serve the cameras that have none of their own.
        cameras: A TOML file with a `[[camera]]` table for each, or a list of `Camera`.
        stop: Set it to end the run.
        options: Those of `watch`, for every camera, but not `video`, `heatmaps`, `stages` or
            those of an autopilot.
    """
    if not isinstance(counter, Counter):
        raise EdgecountError("watch_cameras() takes a counter first; call load() for one")
    if isinstance(cameras, str | os.PathLike):
        cameras = read_cameras(cameras)
    if not isinstance(cameras, list | tuple) or not all(isinstance(c, Camera) for c in cameras):
        raise wrong_argument("cameras", "a list of Camera", cameras)
    WatchOptions(stop=stop, **options)  # so that a mistake here is not blamed on a camera
    _check_names(cameras)
    _check_sources(cameras)
    if given := [name for name in _FOR_ONE_CAMERA if options.get(name)]:
        raise EdgecountError(f"`{given[0]}` is for one camera; watch that one on its own")
    counter.budget.load_opencv()
    counting = {}
    for camera in cameras:
        with _naming(camera.name), counter.budget.charging(f"zones of {camera.name}"):
            scaled = counter.options.at_scale(camera.scale, camera.gsd)
            counting[camera.name] = scaled.within(camera.zones or None)
    shared, ending = SharedEngine(counter, len(cameras)), threading.Event()
    streams = {}
    for camera in cameras:
        own = options | {
            name: value for name in _FOR_WATCH if (value := getattr(camera, name)) is not None
        }
        decodes = isinstance(camera.source, str | os.PathLike) and not own.get("raw")
        model, budget = counter.model.on(CameraEngine(shared)), shared.budget(decodes)
        with _naming(camera.name):
            its_counter = Counter(model, budget, counting[camera.name])
            streams[camera.name] = watch(its_counter, camera.source, stop=ending, **own)
    return _merged(streams, shared, stop or threading.Event(), ending)


def _check_names(cameras: Sequence[Camera]) -> None:
    if not 0 < len(cameras) <= _MOST_CAMERAS:
        raise EdgecountError(f"there are {len(cameras)} cameras; list 1 to {_MOST_CAMERAS}")
    names = [camera.name for camera in cameras]
    for name in names:
        if not name or names.count(name) > 1:
            raise EdgecountError(f"each camera needs a name of its own; rename '{name}'")


def _check_sources(cameras: Sequence[Camera]) -> None:
    readers: dict[object, str] = {}
    for camera in cameras:
        if (key := _exclusive(camera.source)) and readers.setdefault(
            key, camera.name
        ) != camera.name:
            raise EdgecountError(
                f"the cameras '{readers[key]}' and '{camera.name}' have one source, and each would "
                "get only some of its frames; list it once, with its zones and lines in one file"
            )


def _exclusive(source: object) -> object | None:
    """The identity of a source that gives each frame to only one reader, such as a pipe."""
    if not isinstance(source, str | os.PathLike):
        return id(source) if isinstance(source, Iterator) else None
    try:
        status = os.fstat(0) if source == "-" else Path(source).stat()
    except (OSError, ValueError):  # an address, or a mistake that `watch` will name
        return None
    is_file = stat.S_ISREG(status.st_mode) and source != "-"
    return None if is_file else (status.st_dev, status.st_ino)


@contextmanager
def _naming(camera: str) -> Iterator[None]:
    try:
        yield
    except EdgecountError as error:
        raise type(error)(f"camera '{camera}': {error}") from error


def _merged(
    streams: Mapping[str, Records],
    shared: SharedEngine,
    stop: threading.Event,
    ending: threading.Event,
) -> Records:
    arrivals = _arrivals(streams, stop, ending)
    last: dict[str, Record] = {}  # each camera's newest frame or gap
    failure: Exception | None = None
    with shared, closing(arrivals):
        for name, arrived in arrivals:
            if not isinstance(arrived, Exception):
                if arrived["type"] in ("count", "gap"):
                    last[name] = arrived
                yield arrived | {"camera": name}
            elif name in last and isinstance(arrived, EdgecountError):
                log.warning("camera '%s' has stopped: %s", name, arrived)
                failure = failure or type(arrived)(f"camera '{name}': {arrived}")
                yield _last_gap(last[name], str(arrived)) | {"camera": name}
            else:  # a mistake in the set-up
                if isinstance(arrived, BudgetError):
                    name, arrived = _neediest(name, arrived, arrivals, streams.keys() - last.keys())
                with _naming(name):
                    raise arrived
    if failure:
        raise failure


def _neediest(
    name: str, error: BudgetError, arrivals: Iterator[Arrival], unheard: set[str]
) -> tuple[str, BudgetError]:
    """Each camera has its say first, so that the budget that is advised serves them all."""
    refusals, unheard = {name: error}, unheard - {name}
    while unheard and (arrival := next(arrivals, None)):
        name, arrived = arrival
        unheard.discard(name)
        if isinstance(arrived, BudgetError):
            refusals[name] = arrived
    return max(refusals.items(), key=lambda refusal: advised_budget(refusal[1]))


def _arrivals(
    streams: Mapping[str, Records], stop: threading.Event, ending: threading.Event
) -> Generator[Arrival, None, None]:
    """Each stream runs in a thread. However this ends, it waits for them to close."""
    arrived: queue.Queue[tuple[str, Record | Exception | None]] = queue.Queue(2 * len(streams))

    def read(name: str) -> None:
        try:
            for record in streams[name]:
                arrived.put((name, record))
        except Exception as error:  # raised again in the caller's thread
            arrived.put((name, error))
        arrived.put((name, None))

    for name in streams:
        threading.Thread(target=read, args=(name,), name="edgecount-camera", daemon=True).start()
    running = len(streams)
    try:
        while running:
            if stop.is_set():
                ending.set()
            try:
                name, item = arrived.get(timeout=_POLL)
            except queue.Empty:
                continue
            if item is None:
                running -= 1
            else:
                yield name, item
    finally:
        ending.set()
        while running:
            running -= arrived.get()[1] is None


def _last_gap(last: Record, reason: str) -> Record:
    gap = {"type": "gap", "source": last["source"], "count": None, "reason": reason}
    gap |= time_keys(time.time(), last.get("until") or last["elapsed"])
    if "spaces" in last:
        gap["spaces"] = unknown_spaces(last["spaces"]["capacity"])
    return gap | {"recorded": True} if "recorded" in last else gap
