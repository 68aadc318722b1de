"""A camera with its model and zones loaded, ready to be tried or watched; and `check_cameras`."""

import os
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.outputs.text import printable
from edgecount_runtime.store.overlap import SiteTotal
from edgecount_runtime.streams.cameras import Camera, Listed, Mistake, list_cameras
from edgecount_runtime.streams.delivery import (
    FOR_DELIVERY,
    Post,
    camera_topic,
    check_delivery,
    check_topics,
)
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.resources import ModelKey, Resources
from edgecount_runtime.streams.watching import watch
from edgecount_runtime.system import PathName, sha256

Records = Generator[Record, None, None]

_WRITING = ("video", "heatmaps", "point_files", "tracks", "crops", "output", "stages", "mavlink")
_FOR_ONE_CAMERA = (*_WRITING, "gimbal", "gimbal_frame", "start", "time_zone")
_MOST_GAPS = 3  # before a camera's first frame, when it is tried
_AT_ONCE = 8  # cameras that are tried


@dataclass(frozen=True)
class Plan:
    """`keywords` are for `watch`, and `settings` all that it was made from, files' contents too."""

    camera: Camera
    counter: Counter
    keywords: Mapping[str, Any]
    model: ModelKey
    settings: object
    post: Post

    def open(self, stop: threading.Event, stages: Sequence[Stage] = ()) -> Records:
        return watch(self.counter, self.camera.source, stop=stop, stages=stages, **self.keywords)

    def first_count(self, stop: threading.Event) -> Record:
        """It raises if the camera gives no frame that can be counted."""
        reasons = []
        with closing(self.open(stop)) as records:
            for record in records:
                if record["type"] == "count":
                    return record
                reasons += [record["reason"]] if record["type"] == "gap" else []
                if len(reasons) == _MOST_GAPS:
                    break
        raise EdgecountError(
            f"no frame was counted ({[*reasons, 'it ended'][0]}); check its source"
        )


class Planner:
    """`keywords` are those of `watch_cameras`."""

    def __init__(self, counter: Counter, listed: Sequence[Listed], keywords: Mapping[str, Any]):
        self.resources, self._mqtt = Resources(counter, listed), keywords.get("mqtt")
        self._keywords = {key: keywords[key] for key in keywords if key not in FOR_DELIVERY}

    def has_made(self, plan: Plan, camera: Camera) -> bool:
        """Whether this plan is of the camera as it is now."""
        return bool(plan.settings == self._settings(camera))

    def _settings(self, camera: Camera) -> object:
        zones = camera.zones
        if isinstance(zones, str | os.PathLike):
            with suppress(OSError):  # reading the zones says what is wrong
                zones = sha256(Path(zones))
        source = (
            camera.source if isinstance(camera.source, str | os.PathLike) else id(camera.source)
        )
        same = msgspec.structs.replace(camera, source=source, zones=zones, model=None)
        return same, self.resources.model_key(camera)

    def plan(self, camera: Listed) -> Plan:
        if isinstance(camera, Mistake):
            raise camera.error
        keywords, settings = self._keywords | camera.watch_options(), self._settings(camera)
        options, model = WatchOptions(**keywords), self.resources.model_key(camera)
        topic = self._mqtt and camera_topic(self._mqtt, camera.name, camera.topic)
        counter = self.resources.counter_for(camera, model, decodes=not options.raw)
        if counter.zones:
            counter.zones.check_classes(counter.classes)
        post = Post.of(counter, options, topic)
        return Plan(camera, counter, keywords, model, settings, post)


def checked_list(
    counter: Counter, cameras: PathName | Sequence[Camera], keywords: Mapping[str, Any]
) -> list[Listed]:
    """The cameras, once all is known to be right that no one of them can be blamed for."""
    if not isinstance(counter, Counter):
        raise EdgecountError("the cameras need a counter first; call load() for one")
    listed = list_cameras(cameras)
    WatchOptions(**keywords)
    if given := [name for name in _FOR_ONE_CAMERA if keywords.get(name)]:
        raise EdgecountError(f"`{given[0]}` is for one camera; watch that one on its own")
    if keywords.get("mqtt"):
        check_topics(keywords["mqtt"], [each for each in listed if isinstance(each, Camera)])
    return listed


def explained(error: Exception) -> str:
    """In one line. The text of an error that is not ours may hold an address."""
    if isinstance(error, EdgecountError):
        return one_line(printable(str(error)), 600)
    return f"it failed ({type(error).__name__})"


def check_cameras(
    counter: Counter, cameras: PathName | Sequence[Camera], **options: Any
) -> Iterator[Record]:
    """Try each camera's settings, zones and model on one frame, and start and write nothing.

    It yields a `check` record for each camera, with `passed`, and either an `error` or the frame's
    size, `model`, `count` and `spaces`. `shared_bays` names the bays that count once with another
    camera's.

    Args:
        counter, cameras, options: As for `watch_cameras`.
    """
    stop = options.pop("stop", None) or threading.Event()
    listed = checked_list(counter, cameras, options)
    check_delivery(WatchOptions(**options))
    planner, plans = Planner(counter, listed, options), dict[str, Plan | Exception]()
    for camera in listed:
        try:
            plans[camera.name] = planner.plan(camera)
        except EdgecountError as error:
            plans[camera.name] = error
    ready = {name: plan for name, plan in plans.items() if isinstance(plan, Plan)}
    planner.resources.divide([plan.counter for plan in ready.values()], len(listed))
    shared = SiteTotal({name: plan.post.capacities for name, plan in ready.items()}).shared

    def check(name: str) -> Record:
        record: Record = {"type": "check", "camera": name}
        try:
            if isinstance(plan := plans[name], Exception):
                raise plan
            seen = plan.first_count(stop)
        except EdgecountError as error:
            return record | {"passed": False, "error": explained(error)}
        keys = ("source", "width", "height", "model", "count", "spaces")
        record |= {"passed": True} | {key: seen[key] for key in keys if key in seen}
        return record | {"shared_bays": sorted(shared & plan.post.capacities.keys())}

    try:
        with ThreadPoolExecutor(_AT_ONCE) as threads:
            yield from threads.map(check, plans)
    finally:
        planner.resources.keep_only(())
