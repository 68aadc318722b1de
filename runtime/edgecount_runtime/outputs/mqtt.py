"""Publishing records to an MQTT broker, which may be away for a while."""

import hashlib
import json
import logging
import os
import socket
import sys
import threading
from collections import deque
from collections.abc import Mapping
from itertools import count
from types import TracebackType
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from edgecount_runtime.errors import EdgecountError, one_line, require
from edgecount_runtime.outputs.state import StateKeeper, discovery_messages

log = logging.getLogger(__name__)

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_IN_FLIGHT = 20  # handed to the client and not yet acknowledged
_KEEP_ALIVE = 15  # seconds; the broker sends the will after one and a half of these
_TIME_TO_FLUSH = 5.0
_IDS_IN_USE: set[str] = set()  # in this process


class Address(NamedTuple):
    host: str
    port: int
    topic: str
    tls: bool


def parse_address(url: str) -> Address:
    """No message repeats the address, in case it holds a password."""
    if "@" in url:
        raise EdgecountError(
            "the MQTT address holds a login, which others could see; "
            "set EDGECOUNT_MQTT_USERNAME and EDGECOUNT_MQTT_PASSWORD instead"
        )
    try:
        parts = urlsplit(url, allow_fragments=False)
        port, host = parts.port or _PORTS[parts.scheme], parts.hostname or ""
        valid = parts.scheme in _PORTS and host.encode("idna") and not parts.query
    except (ValueError, KeyError):
        valid = False
    if not valid:
        raise EdgecountError("that is not an MQTT address; write it like mqtts://host:8883/topic")
    topic = unquote(parts.path).strip("/") or "edgecount"
    if set(topic) & set("+#") or topic.startswith("$") or not topic.isprintable():
        raise EdgecountError("a topic to publish on cannot hold + or #, or start with $; rename it")
    return Address(host, port, topic, parts.scheme == "mqtts")


class MqttPublisher:
    """Sends records to an MQTT broker. `publish` never waits for it.

    Records go to the address's topic. TOPIC/state keeps the latest state, and TOPIC/status keeps
    `online` or `offline`.

    Args:
        url: Such as "mqtts://host:8883/topic". The login comes from the environment.
        queue_size: How many of the newest records are kept while the broker is away.
        changes_only: Leave out the `count` and `gap` records that do not change the state.
        home_assistant: Announce the state's sensors to Home Assistant.
        name: What tells this publisher from others on this host and topic, also after a restart.
            By default the program's command line.
    """

    def __init__(
        self,
        url: str,
        queue_size: int = 1000,
        *,
        changes_only: bool = False,
        home_assistant: bool = False,
        name: str | None = None,
    ) -> None:
        self._address = parse_address(url)
        self._name = f"MQTT broker {self._address.host}:{self._address.port}"
        self._status_topic = f"{self._address.topic}/status"
        self._changes_only, self._home_assistant = changes_only, home_assistant
        self._keeper, self._announced = StateKeeper(), False
        self._queue: deque[str] = deque(maxlen=queue_size)
        self._retained: dict[str, str] = {}  # by topic
        self._stale: dict[str, None] = {}  # the topics of those that have yet to be sent, in order
        self._changed = threading.Condition()
        self._in_flight: dict[int, bool] = {}  # by message id: whether it is a record
        self._early: set[int] = set()  # acknowledged before the client had given us their ids
        self._in_hand: list[bool] = []  # the same for the one that the client is being given
        self._discarded, self._closed, self._trouble = 0, False, ""
        self._disconnected = threading.Event()
        self._id = _client_id(self._address.topic, name)
        self._client = self._make_client()
        _IDS_IN_USE.add(self._id)
        self._client.connect_async(self._address.host, self._address.port, _KEEP_ALIVE)
        self._client.loop_start()
        # A thread of its own: the client calls back holding locks that its `publish` takes.
        threading.Thread(target=self._send, name="edgecount-mqtt", daemon=True).start()

    def publish(self, record: Mapping[str, object]) -> None:
        """Queue one record, as `watch` yields it."""
        with self._changed:
            if record.get("type") in ("count", "gap"):
                if self._keeper.update(record):
                    self._retain_state()
                elif self._changes_only:
                    return
            if len(self._queue) == self._queue.maxlen:
                if not self._discarded:
                    log.warning("%s: the queue is full, so old records are dropped", self._name)
                self._discarded += 1
            self._queue.append(json.dumps(record))
            self._changed.notify_all()

    def close(self, timeout: float = _TIME_TO_FLUSH) -> int:
        """Send what is left, sign off, and return how many records never reached the broker."""
        with self._changed:
            if self._closed:
                return self._unsent()
            self._changed.wait_for(self._is_flushed, timeout)
            self._closed = True
            self._changed.notify_all()
            unsent = self._unsent()
        connected = self._client.is_connected()
        if connected:  # a clean disconnection cancels the will
            self._client.publish(self._status_topic, "offline", qos=1, retain=True)
        self._client.disconnect()
        if connected:
            self._disconnected.wait(timeout)
        _IDS_IN_USE.discard(self._id)
        return unsent

    def __enter__(self) -> "MqttPublisher":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _unsent(self) -> int:
        on_the_way = sum(self._in_flight.values()) + sum(self._in_hand)
        return self._discarded + len(self._queue) + on_the_way

    def _is_flushed(self) -> bool:
        return not (self._queue or self._stale or self._in_hand or self._in_flight)

    def _make_client(self) -> Any:
        paho = require("paho.mqtt.client", "mqtt")
        client = paho.Client(paho.CallbackAPIVersion.VERSION2, self._id)
        if username := _setting("USERNAME"):
            client.username_pw_set(username, _setting("PASSWORD"))
        if self._address.tls:
            client.tls_set_context(_tls_context())
        client.will_set(self._status_topic, "offline", qos=1, retain=True)
        client.max_inflight_messages_set(0)  # limited here, so that a status never has to queue
        client.reconnect_delay_set(1, 30)
        client.on_connect, client.on_connect_fail = self._on_connect, self._on_connect_fail
        client.on_publish, client.on_disconnect = self._on_publish, self._on_disconnect
        return client

    def _send(self) -> None:
        state_topic = ""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._can_send())
                if self._closed:
                    return
                # In turns, so that neither holds the other back.
                is_record = bool(self._queue) and (not self._stale or bool(state_topic))
                state_topic = "" if is_record else next(iter(self._stale))
                self._stale.pop(state_topic, None)
                payload = self._queue.popleft() if is_record else self._retained[state_topic]
                self._in_hand = [is_record]
            # With no connection, the client keeps the message and sends it on the next one.
            topic = state_topic or self._address.topic
            sent = self._client.publish(topic, payload, qos=1, retain=not is_record)
            self._handed_over(sent.mid, is_record)

    def _can_send(self) -> bool:
        return bool(self._queue or self._stale) and len(self._in_flight) < _IN_FLIGHT

    def _handed_over(self, message_id: int, is_record: bool) -> None:
        with self._changed:
            if message_id not in self._early:
                self._in_flight[message_id] = is_record
            self._early.clear()
            self._in_hand = []
            self._changed.notify_all()

    def _retain_state(self) -> None:
        topic, state = self._address.topic, self._keeper.state
        messages = {f"{topic}/state": json.dumps(state)}
        if self._home_assistant and not self._announced and state["count"] is not None:
            messages = dict(discovery_messages(topic, state)) | messages
            self._announced = True
        self._retained |= messages
        self._stale |= dict.fromkeys(messages)

    def _on_connect(self, client: Any, _data: Any, _flags: Any, reason: Any, _more: Any) -> None:
        if reason.is_failure:
            self._report(f"refused ({reason}); check EDGECOUNT_MQTT_USERNAME and its password")
            return
        if self._trouble:
            log.info("%s: connected", self._name)
        self._trouble = ""
        self._disconnected.clear()
        client.publish(self._status_topic, "online", qos=1, retain=True)
        with self._changed:  # a broker that was restarted may have forgotten them
            self._stale |= dict.fromkeys(self._retained)
            self._changed.notify_all()

    def _on_connect_fail(self, _client: Any, _data: Any) -> None:
        cause = sys.exc_info()[1]  # the client calls this while it handles the error
        self._report(f"cannot connect ({one_line(cause or 'no answer', 160)}); trying again")

    def _on_disconnect(self, *_details: Any) -> None:
        self._disconnected.set()
        if not (self._closed or self._trouble):
            self._report("the connection was lost; trying again")

    def _on_publish(self, _client: Any, _data: Any, message_id: int, *_details: Any) -> None:
        with self._changed:
            if not self._closed and self._in_flight.pop(message_id, None) is None and self._in_hand:
                self._early.add(message_id)
            self._changed.notify_all()

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("%s: %s", self._name, trouble)
        self._trouble = trouble


def _client_id(topic: str, name: str | None) -> str:
    """The same for each connection, so that the broker ends a dead one before ours is online."""
    if given := _setting("CLIENT_ID"):
        return given
    identity = (socket.gethostname(), topic, sys.argv if name is None else name)
    digests = (hashlib.sha256(repr((*identity, number)).encode()) for number in count())
    # 23 letters and digits are what every broker must accept.
    ids = (f"edgecount{digest.hexdigest()[:14]}" for digest in digests)
    return next(each for each in ids if each not in _IDS_IN_USE)


def _setting(name: str) -> str | None:
    return os.environ.get(f"EDGECOUNT_MQTT_{name}") or None


def _tls_context() -> Any:
    import ssl

    try:
        context = ssl.create_default_context(cafile=_setting("CA"))
        if certificate := _setting("CERT"):
            context.load_cert_chain(certificate, _setting("KEY"))
    except OSError as error:
        raise EdgecountError(
            f"a TLS file cannot be read ({one_line(error)}); "
            "check that EDGECOUNT_MQTT_CA, _CERT and _KEY name PEM files"
        ) from error
    return context
