"""A source that does not wait: read in a thread, so that only its newest frame is counted."""

import threading
import time
from collections.abc import Iterator

import numpy as np

from edgecount_runtime.video.frames import Frame, Gap, Picture, Sampler, SourceLost, VideoSource

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 30.0  # seconds between attempts to connect
_POLL = 0.1  # a signal handler cannot notify a condition, so `stop` is looked at this often
_PATIENCE = 2.0  # for the reader at the end; it may be stuck inside a driver
_SNAPSHOT_PERIOD = 1.0  # seconds between requests for a picture, where no rate was chosen


class Receiver:
    """With `drop` off, the reader waits for the counter instead, but stalls are still reported."""

    def __init__(
        self, feed: VideoSource, timeout: float, drop: bool, sampler: Sampler | None = None
    ) -> None:
        self._feed, self._timeout, self._drop = feed, timeout, drop
        self._sampler = sampler or Sampler()
        self._rate, self._spared = self._sampler.rate, 0.0  # when a frame last came unneeded
        self._changed = threading.Condition()
        self._waiting: list[Frame | Gap] = []  # at most one of each, in the order they came
        self._received = self._dropped = 0
        self._finished = False
        self._error: Exception | None = None
        self._closing = threading.Event()
        self._started = self._due = time.monotonic()  # no frame is wanted before it is due
        self._asked, self._last_gap = self._started, 0.0

    def items(self, stop: threading.Event) -> Iterator[Frame | Gap]:
        reader = threading.Thread(target=self._read, name="edgecount-frames", daemon=True)
        reader.start()
        try:
            while item := self._next(stop):
                yield item
                while not stop.is_set() and (left := self._due - time.monotonic()) > 0:
                    time.sleep(min(left, _POLL))
        finally:
            with self._changed:
                self._closing.set()
                self._changed.notify_all()
            reader.join(_PATIENCE)
        if self._error and not stop.is_set():
            raise self._error

    def _next(self, stop: threading.Event) -> Frame | Gap | None:
        asked = time.monotonic()
        with self._changed:
            while not (self._waiting or self._finished or stop.is_set()):
                if time.monotonic() >= max(asked, self._spared) + self._timeout:
                    return self._gap(f"no frame for {self._timeout:g} s")
                self._changed.wait(_POLL)
            if stop.is_set() or not self._waiting:
                return None
            item = self._waiting.pop(0)
            self._changed.notify_all()
            if isinstance(item, Frame):
                item, self._dropped = item._replace(dropped=self._dropped), 0
                self._sampler.last = item.elapsed
                if self._rate:
                    # Waiting for the next frame to come must not slow the rate.
                    late = time.monotonic() - self._due
                    self._due += 1 / self._rate + (late if late > 0.5 / self._rate else 0)
            return item

    def _read(self) -> None:
        try:
            if self._feed.reconnects:
                self._read_for_ever()
            else:
                self._read_once()
        except Exception as error:  # raised again in the caller's thread
            self._error = error
        with self._changed:
            self._finished = True
            self._changed.notify_all()

    def _read_for_ever(self) -> None:
        pause = _FIRST_PAUSE
        while not self._closing.is_set():
            before, reason = self._received, "the source closed"
            try:
                self._read_once()
            except SourceLost as lost:
                reason = str(lost)
            except OSError as error:  # its text may hold the address
                reason = f"the source failed ({type(error).__name__})"
            with self._changed:
                self._offer(self._gap(reason))
            pause = _FIRST_PAUSE if self._received > before else min(2 * pause, _LONGEST_PAUSE)
            self._closing.wait(pause)

    def _read_once(self) -> None:
        assert self._feed.connect
        for arrived in self._feed.connect():
            if arrived is None:
                self._wait_until_wanted()
            elif not (isinstance(arrived, Picture) and arrived.repeated):
                self._receive(arrived)
            if self._closing.is_set():
                return

    def _wait_until_wanted(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting or self._closing.is_set())
        period = min(_SNAPSHOT_PERIOD, self._timeout / 2)
        due = self._due if self._rate else self._asked + period
        self._closing.wait(due - time.monotonic())
        self._asked = time.monotonic()

    def _receive(self, arrived: np.ndarray | Picture) -> None:
        frame: Frame | None = None
        late = arrived.late if isinstance(arrived, Picture) else 0
        is_early = self._sampler.is_sparing and not self._sampler.is_due(self._now()[0] - late)
        if is_early or (isinstance(arrived, Picture) and arrived.skipped):
            self._received, self._spared = self._received + 1, time.monotonic()
            return
        if isinstance(arrived, np.ndarray):
            frame = Frame(arrived, self._received, *self._now())
        elif time.monotonic() >= self._due:
            elapsed, now = self._now()
            frame = arrived.frame(self._received, elapsed - late, now - late)
        with self._changed:
            # Its time has been reported as unseen, and times must not go back.
            if frame and self._drop and frame.elapsed < self._last_gap:
                frame = None
            while self._waiting and not self._drop and not self._closing.is_set():
                self._changed.wait()
            self._dropped += not frame or any(isinstance(item, Frame) for item in self._waiting)
            if frame:
                self._offer(frame)
            self._received += 1

    def _offer(self, item: Frame | Gap) -> None:
        self._waiting = [old for old in self._waiting if type(old) is not type(item)] + [item]
        self._changed.notify_all()

    def _gap(self, reason: str) -> Gap:
        gap = Gap(reason, *self._now())
        self._last_gap = gap.elapsed
        return gap

    def _now(self) -> tuple[float, float]:
        rate = self._feed.rate
        return self._received / rate if rate else time.monotonic() - self._started, time.time()
