"""`watch_cameras`: a thread for each camera, and one more that starts, replaces and ends them."""

import logging
import os
import queue
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.budget import advised_budget
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import BudgetError, EdgecountError
from edgecount_runtime.streams.cameras import Camera, Listed, Mistake, exclusive
from edgecount_runtime.streams.delivery import Delivery, Post
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.streams.plans import Plan, Planner, Records, checked_list, explained
from edgecount_runtime.streams.session import unknown_spaces
from edgecount_runtime.system import PathName
from edgecount_runtime.system.times import time_keys
from edgecount_runtime.video import is_url, without_secrets

log = logging.getLogger(__name__)

_POLL = 0.1  # seconds; a signal handler cannot wake a queue
_RETRY = 30.0  # seconds between a failed camera's gaps, and between attempts to start it
_BACKLOG = 128  # records


def watch_cameras(
    counter: Counter,
    cameras: PathName | Sequence[Camera],
    *,
    stop: threading.Event | None = None,
    reload: threading.Event | None = None,
    **options: Any,
) -> Records:
    """Count several streams in one memory budget, and yield all their records.

    They are those of `watch`, with the key `camera`. Where there are spaces, each `count` and `gap`
    has the total of all cameras as `site`. A camera that is lost, slow or set up wrongly holds up
    no other. One that fails gives `gap` records, and its error is raised if the others all end.

    Args:
        counter: From `load`. Its model, zones and scale serve the cameras that name none.
        cameras: A TOML file with a `[[camera]]` table for each, or a list of `Camera`.
        stop: Set it to end the run.
        reload: Set it to read `cameras` again. Only those whose settings, zones or model have
            changed start anew, and one keeps its old settings if the new ones do not work.
        options: Those of `watch`, for every camera, but not `video`, `heatmaps`, `stages` or
            those of an autopilot.
    """
    listed = checked_list(counter, cameras, options | {"stop": stop})
    fleet = _Fleet(counter, cameras, options, reload or threading.Event())
    return fleet.records(listed, stop or threading.Event())


class _Roster(NamedTuple):
    posts: dict[str, Post]


@dataclass
class _Slot:
    """One camera of the list. It has no `plan` if it could not be set up."""

    listed: Listed
    post: Post
    plan: Plan | None = None
    thread: threading.Thread | None = None
    ending: threading.Event = field(default_factory=threading.Event)
    error: Exception | None = None
    last: Record | None = None  # its newest frame or gap
    heard_at: float = field(default_factory=time.monotonic)
    size: tuple[int, int] | None = None

    @property
    def is_running(self) -> bool:
        return bool(self.thread and self.thread.is_alive())

    def end(self) -> None:
        self.ending.set()
        if self.thread:
            self.thread.join()


class _Fleet:
    def __init__(
        self,
        counter: Counter,
        cameras: PathName | Sequence[Camera],
        keywords: Mapping[str, Any],
        reload: threading.Event,
    ) -> None:
        self._counter, self._keywords, self._reload = counter, keywords, reload
        self._read = partial(checked_list, counter, cameras, keywords)
        self._delivery = Delivery(WatchOptions(**keywords), counter.budget, is_site=True)
        self._arrived: queue.Queue[Record | _Roster | None] = queue.Queue(_BACKLOG)
        self._slots: dict[str, _Slot] = {}
        self._ending, self._crash = threading.Event(), list[Exception]()

    def records(self, listed: Sequence[Listed], stop: threading.Event) -> Records:
        with self._delivery.running(stop), closing(self._arrivals(listed, stop)) as records:
            yield from records
        failures = {name: slot.error for name, slot in self._slots.items() if slot.error}
        if self._crash:
            raise self._crash[0]
        if failures and not stop.is_set():
            # The budget that is advised must serve them all.
            name, error = max(failures.items(), key=lambda each: _advised(each[1]))
            if not isinstance(error, EdgecountError):
                raise error
            raise type(error)(f"camera '{name}': {explained(error)}") from error

    def _arrivals(self, listed: Sequence[Listed], stop: threading.Event) -> Records:
        """However this ends, it waits for the cameras, and their last records are delivered."""
        self._planner = Planner(self._counter, listed, self._keywords)
        threading.Thread(target=self._manage, args=[listed], daemon=True).start()
        arrivals = iter(partial(self._next, stop), None)
        try:
            for record in arrivals:  # noqa: UP028 (closing this must not close `arrivals`)
                yield record
        finally:
            self._end()
            while not sys.is_finalizing() and next(arrivals, None):  # by then no thread runs
                pass

    def _next(self, stop: threading.Event) -> Record | None:
        while True:
            if stop.is_set():
                self._end()
            try:
                arrived = self._arrived.get(timeout=_POLL)
            except queue.Empty:
                continue
            if not isinstance(arrived, _Roster):
                return arrived and self._delivery.send(arrived["camera"], arrived)
            self._delivery.arrange(arrived.posts)

    def _end(self) -> None:
        self._ending.set()
        for slot in list(self._slots.values()):
            slot.ending.set()

    # All that follows runs in the managing thread, so that loading a model holds up no camera.

    def _manage(self, listed: Sequence[Listed]) -> None:
        try:
            self._start_all(listed)
            while any(slot.is_running for slot in self._slots.values()):
                if self._ending.wait(_POLL):
                    break
                if self._reload.is_set():
                    self._reload.clear()
                    self._apply_changes()
                for slot in list(self._slots.values()):
                    if slot.error and time.monotonic() - slot.heard_at > _RETRY:
                        self._retry(slot)
        except Exception as error:  # raised again in the caller's thread
            self._crash.append(error)
        finally:
            self._end()
            for slot in self._slots.values():
                slot.end()
            self._planner.resources.keep_only(())
            self._arrived.put(None)

    def _start_all(self, listed: Sequence[Listed]) -> None:
        self._slots = {each.name: self._prepared(each) for each in listed}
        if any(slot.plan for slot in self._slots.values()):
            self._announce()
            for slot in self._slots.values():
                self._start(slot)

    def _prepared(self, listed: Listed) -> _Slot:
        try:
            plan = self._planner.plan(listed)
            plan.open(self._ending).close()  # it checks the source's kind, and connects to nothing
        except (EdgecountError, OSError) as error:
            return _Slot(
                listed, self._delivery.stand_in(listed, self._counter.options), error=error
            )
        return _Slot(listed, plan.post, plan)

    def _announce(self) -> None:
        plans = [slot.plan for slot in self._slots.values() if slot.plan]
        self._planner.resources.divide([plan.counter for plan in plans], len(self._slots))
        self._arrived.put(_Roster({name: slot.post for name, slot in self._slots.items()}))

    def _start(self, slot: _Slot, known: str = "") -> None:
        """`known` is a failure that has been logged already."""
        if slot.error:
            self._fail(slot, slot.error, known)
        else:
            name = f"camera '{slot.listed.name}'"  # what it logs can then be told from the others'
            slot.thread = threading.Thread(None, self._watch, name, [slot, known], daemon=True)
            slot.thread.start()

    def _watch(self, slot: _Slot, known: str) -> None:
        assert slot.plan
        name, source = slot.listed.name, slot.plan.camera.source
        try:
            for record in slot.plan.open(slot.ending, self._delivery.stages(name)):
                if record["type"] in ("count", "gap"):
                    slot.last, slot.heard_at = record, time.monotonic()
                if record["type"] == "count":
                    slot.size = record["width"], record["height"]
                self._arrived.put(record | {"camera": name})
        except Exception as error:  # raised again in the caller's thread, if the others end too
            self._fail(slot, error, known)
        else:
            if _is_pipe(source) and not (slot.ending.is_set() or "recorded" in (slot.last or {})):
                self._report_gap(slot, "the source has ended")

    def _fail(self, slot: _Slot, error: Exception, known: str) -> None:
        if (reason := explained(error)) != known:
            log.warning("camera '%s' is not counting: %s", slot.listed.name, reason)
        self._report_gap(slot, reason)
        slot.error = error

    def _report_gap(self, slot: _Slot, reason: str) -> None:
        last, now = slot.last or {}, time.monotonic()
        gap = {"type": "gap", "source": last.get("source") or _source_name(slot.listed)}
        gap |= {"count": None, "reason": reason}
        gap |= time_keys(time.time(), last.get("elapsed", 0) + now - slot.heard_at)
        if "recorded" in last:  # whose own time stands still
            kept = ("time", "elapsed", "until", "recorded", "clock")
            gap |= {key: last[key] for key in kept if key in last}
        if capacity := sum(slot.post.capacities.values()):
            gap["spaces"] = unknown_spaces(capacity)
        slot.last, slot.heard_at = gap, now
        self._arrived.put(gap | {"camera": slot.listed.name})

    def _retry(self, slot: _Slot) -> None:
        """A camera may show another picture by now. A file would only be counted twice."""
        known, source = explained(slot.error or Exception()), getattr(slot.listed, "source", "")
        if not (callable(source) or is_url(str(source)) or str(source).startswith("/dev/v")):
            self._report_gap(slot, known)
        elif slot.plan:
            slot.end()
            slot.ending, slot.error = threading.Event(), None
            self._start(slot, known)
        else:
            self._replace(self._prepared(slot.listed), known)

    def _apply_changes(self) -> None:
        try:
            listed = self._read()
        except EdgecountError as error:
            log.warning("nothing was reloaded, and all goes on as before: %s", error)
            return
        self._planner.resources.expect(listed)
        names = [each.name for each in listed]
        # A table that has lost its name may be that of a camera which seems to be gone.
        nameless = [each for each in listed if isinstance(each, Mistake) and not each.is_named]
        gone = [] if nameless else [name for name in self._slots if name not in names]
        for each in nameless:
            log.warning("camera %s is left as it was: %s", each.name, explained(each.error))
            listed.remove(each)
        for name in gone:
            self._slots.pop(name).end()
        changed = [each.name for each in listed if not self._ending.is_set() and self._apply(each)]
        self._slots = {
            name: self._slots[name] for name in names if name in self._slots
        } | self._slots
        self._announce()
        self._planner.resources.keep_only([s.plan.model for s in self._slots.values() if s.plan])
        changes = [
            *(f"'{name}' started" for name in changed),
            *(f"'{name}' removed" for name in gone),
        ]
        log.info("reloaded: %s", ", ".join(changes) or "no camera was changed")

    def _apply(self, listed: Listed) -> bool:
        """Whether it was started with new settings."""
        old = self._slots.get(listed.name)
        working = old.plan if old and not old.error else None
        try:
            if working and isinstance(listed, Camera) and self._planner.has_made(working, listed):
                return False
            new = self._prepared(listed)
            if working and old and old.is_running:
                self._try(new, old, working)
            others = [s.plan.counter for s in self._slots.values() if s.plan and s is not old]
            if new.plan or not old:
                self._planner.resources.check_room(others, len(self._slots) + (old is None))
        except (EdgecountError, OSError) as error:
            what = "keeps its old settings" if old else "was not added"
            log.warning("camera '%s' %s: %s", listed.name, what, explained(error))
            return False
        self._replace(new)
        return not new.error

    def _try(self, new: _Slot, old: _Slot, working: Plan) -> None:
        """Raise if the new settings would not count, while the old ones go on."""
        if not new.plan:
            raise new.error or AssertionError
        source = new.plan.camera.source
        if source is working.camera.source or str(source) == str(working.camera.source):
            if _is_pipe(source) or not (callable(source) or isinstance(source, str | os.PathLike)):
                raise EdgecountError("its source cannot be opened twice; restart to change it")
            if old.size:  # a camera may serve only one connection
                new.plan.counter.count(np.zeros((*old.size[::-1], 3), np.uint8), name="its picture")
        elif old.last and old.last["type"] == "count" and not _is_pipe(source):
            new.plan.first_count(self._ending)

    def _replace(self, new: _Slot, known: str = "") -> None:
        if old := self._slots.get(new.listed.name):
            old.end()
            if new.error:
                new.last, new.heard_at = old.last, old.heard_at
                if new.post.is_missing or new.post == old.post:
                    new.post = old.post
        self._slots[new.listed.name] = new
        self._announce()
        self._start(new, known)


def _advised(error: Exception) -> int:
    return advised_budget(error) if isinstance(error, BudgetError) else 0


def _is_pipe(source: object) -> bool:
    is_path = isinstance(source, str | os.PathLike) and exclusive(source)
    return bool(is_path and (source == "-" or Path(str(source)).is_fifo()))


def _source_name(listed: Listed) -> str:
    source = getattr(listed, "source", "")
    return without_secrets(os.fspath(source)) if isinstance(source, str | os.PathLike) else "frames"
