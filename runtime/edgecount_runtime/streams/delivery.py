"""Where a run's records go beside the caller: to the store, to MQTT and to the live page."""

import logging
import sys
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from edgecount_runtime.analytics.stages import Stage
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.options import CountOptions
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.result import Record
from edgecount_runtime.errors import EdgecountError, require
from edgecount_runtime.live import Board, parse_listener
from edgecount_runtime.outputs.mqtt import MqttPublisher, parse_address
from edgecount_runtime.store import Store
from edgecount_runtime.store.format import open_to_read
from edgecount_runtime.store.overlap import SiteTotal
from edgecount_runtime.streams.cameras import Camera, Listed
from edgecount_runtime.streams.options import WatchOptions
from edgecount_runtime.system import WriteError

log = logging.getLogger(__name__)

FOR_DELIVERY = ("store", "keep", "serve", "mqtt", "mqtt_changes", "home_assistant")

_LONGEST_SILENCE = 45.0  # seconds; even a camera that has failed gives a gap more often
_TIME_TO_LEAVE = 1.0  # seconds, for the publisher of a camera that a reload takes away


class Post(NamedTuple):
    """What the outputs need to know of a camera before its first record.

    Attributes:
        capacities: Of its zones that have one.
        topic: Its own on the broker.
        patience: The seconds after which its last record no longer holds.
        is_missing: Whether its zones are not known, so that the site's total may lack some spaces.
    """

    capacities: Mapping[str, int]
    topic: str | None
    patience: float = _LONGEST_SILENCE
    is_missing: bool = False

    @classmethod
    def of(cls, counter: Counter, options: WatchOptions, topic: str | None) -> "Post":
        patience = _LONGEST_SILENCE + options.timeout + 1 / (options.fps or 1)
        return cls(capacities(counter.options), topic, patience)


def capacities(options: CountOptions) -> dict[str, int]:
    zones = options.zones.zones if options.zones else []
    return {zone.name: size for zone in zones if (size := int(zone.capacity or 0))}


def camera_topic(url: str, name: str, topic: str | None) -> str:
    return parse_address(_address(url, topic or f"{parse_address(url).topic}/{name}")).topic


def check_topics(url: str, cameras: Sequence[Camera]) -> None:
    base = parse_address(url).topic
    topics = [(camera.topic or f"{base}/{camera.name}").strip("/") for camera in cameras]
    if len(set(topics)) < len(topics):
        raise EdgecountError(
            "two cameras have one topic, and would overwrite each other's state; change one"
        )


def check_delivery(options: WatchOptions) -> None:
    """Raise what can be known to be wrong without opening a port, a connection or a store."""
    if options.serve is not None:
        parse_listener(options.serve)
    if options.mqtt:
        parse_address(options.mqtt)
        require("paho.mqtt.client", "mqtt")
    elif options.mqtt_changes or options.home_assistant:
        raise EdgecountError("`mqtt_changes` and `home_assistant` need a broker; give `mqtt`")
    if options.store and Path(options.store).is_file() and Path(options.store).stat().st_size:
        open_to_read(Path(options.store), may_be_empty=True).close()


class Delivery:
    """One thread calls `arrange` and `send`, while it is `running`.

    With `is_site`, records get the total of all cameras, and the broker's own topic has it too.
    """

    def __init__(self, options: WatchOptions, budget: Budget, is_site: bool = False) -> None:
        check_delivery(options)
        self._options, self._budget, self._is_site = options, budget, is_site
        self._store: Store | None = None
        self._board = None if options.serve is None else Board(options.store)
        self._publishers: dict[str, MqttPublisher] = {}  # by topic
        self._site_topic = ""
        self._posts: Mapping[str, Post] = {}
        self._latest: dict[str, Record] = {}
        self._total, self._lost_part = SiteTotal({}), False

    def stages(self, camera: str) -> list[Stage]:
        return [self._board.viewer(camera)] if self._board else []

    def stand_in(self, listed: Listed, default: CountOptions) -> Post:
        """For a camera that cannot be set up. Its spaces, or those it last had, are unknown."""
        topic = None
        with suppress(EdgecountError):
            url, own = self._options.mqtt, getattr(listed, "topic", None)
            topic = url and camera_topic(url, listed.name, own)
        if isinstance(listed, Camera):
            with suppress(EdgecountError, OSError):
                return Post(capacities(default.within(listed.zones or None)), topic)
        last = self._store.capacities(listed.name) if self._store else {}
        return Post(last, topic, is_missing=not last)

    def of_one(
        self, name: str, counter: Counter, records: Generator[Record, None, None]
    ) -> Generator[Record, None, None]:
        """A single camera's records, each sent before it is yielded."""
        options = self._options
        if not (options.store or options.mqtt or self._board):
            yield from records
            return
        topic = options.mqtt and parse_address(options.mqtt).topic
        with self.running(options.stop or threading.Event()), closing(records):
            with self._budget.charging("publishers"):
                self.arrange({name: Post.of(counter, options, topic)})
            for record in records:
                yield self.send(name, record)

    @contextmanager
    def running(self, stop: threading.Event) -> Iterator[None]:
        options = self._options
        with ExitStack() as stack:
            with self._budget.charging("outputs"):
                if self._board and options.serve is not None:
                    from edgecount_runtime.live.server import serving

                    stack.enter_context(serving(self._board, options.serve))
                if options.store:
                    self._store = stack.enter_context(Store(options.store, options.keep))
            try:
                yield
            finally:
                unsent = self._close(list(self._publishers))
        if self._lost_part:
            raise WriteError(f"{options.store} lacks part of the recording; see the warning above")
        problem = f"{unsent} records did not reach the MQTT broker"
        if unsent and not stop.is_set():
            raise EdgecountError(
                f"{problem}; check it. The next run sends the crossings and flows among them"
            )
        if unsent:
            log.warning(problem)

    def arrange(self, posts: Mapping[str, Post]) -> None:
        """These are the cameras from now on."""
        unchanged = {name for name in self._latest if self._posts.get(name) is posts.get(name)}
        self._latest = {name: self._latest[name] for name in unchanged}
        self._posts = posts
        self._total = SiteTotal({name: post.capacities for name, post in posts.items()})
        self._total.missing = [name for name, post in posts.items() if post.is_missing]
        for name, record in self._latest.items():
            self._total.update(name, record)
        if self._board:
            patience = {name: post.patience for name, post in posts.items()}
            sizes = {name: sum(post.capacities.values()) for name, post in posts.items()}
            self._board.arrange(sizes, patience, self._total, unchanged)
        if self._options.mqtt:
            self._arrange_publishers(self._options.mqtt)

    def send(self, camera: str, record: Record) -> Record:
        """Returns the record, with what it has gained."""
        is_frame = record["type"] in ("count", "gap")
        if is_frame:
            self._latest[camera] = record
            self._total.update(camera, record)
            if self._is_site and self._total.capacity:
                record["site"] = dict(self._total.spaces)
                if self._total.missing:
                    record["site_incomplete"] = list(self._total.missing)
                if site := self._publishers.get(self._site_topic):
                    site.publish_site(self._total.state(), record["time"])
        if publisher := self._publishers.get(self._posts[camera].topic or ""):
            publisher.publish(record)  # and so to the store
        elif self._store:
            self._store.add(record)
        if self._store and self._store.failing and is_frame:
            record["unwritten"] = [*record.get("unwritten", ()), "store"]
            self._lost_part |= "recorded" in record
        if self._board:
            self._board.add(camera, record)
        return record

    def _arrange_publishers(self, url: str) -> None:
        names = {post.topic: name for name, post in self._posts.items() if post.topic}
        base = parse_address(url).topic
        while self._is_site and base in names:  # a camera has taken it for its own
            base += "/site"
        self._close(self._publishers.keys() - {base, *names}, _TIME_TO_LEAVE)
        # What a camera that has left the list could not send goes out on the site's topic.
        has_orphans = self._store and self._store.redirect(base, names)
        if self._is_site and (has_orphans or self._total.capacity):
            names[base], self._site_topic = "site", base
        for topic in [topic for topic in names if topic not in self._publishers]:
            self._publishers[topic] = MqttPublisher(
                _address(url, topic),
                changes_only=self._options.mqtt_changes,
                home_assistant=self._options.home_assistant,
                name=names[topic],
                store=self._store,
            )
        if site := self._publishers.get(self._site_topic):
            site.publish_site(None, "")  # it may have been given something to send

    def _close(self, topics: Iterable[str], *timeout: float) -> int:
        """All at once, since each waits for a broker that is away. Returns what was not sent."""
        leaving = [self._publishers.pop(topic) for topic in list(topics)]
        if sys.is_finalizing():  # a program has ended with its run open, and no thread runs
            return 0
        with ThreadPoolExecutor(len(leaving) or 1) as threads:
            return sum(threads.map(lambda publisher: publisher.close(*timeout), leaving))


def _address(url: str, topic: str) -> str:
    return "/".join([*url.split("/")[:3], quote(topic)])
