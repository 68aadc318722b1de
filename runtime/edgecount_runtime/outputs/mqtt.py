"""Publishing records to an MQTT broker, which may be away for a while."""

import hashlib
import json
import logging
import math
import os
import socket
import sys
import threading
import time
from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from edgecount_runtime.errors import EdgecountError, one_line, require
from edgecount_runtime.outputs.outbox import Message, Outbox, own_spool
from edgecount_runtime.outputs.state import StateKeeper, discovery_filter, discovery_messages
from edgecount_runtime.store import Store
from edgecount_runtime.store.spool import LASTING

log = logging.getLogger(__name__)

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_IN_FLIGHT = 20  # handed to the client and not yet acknowledged
_KEEP_ALIVE = 15  # seconds; the broker sends the will after one and a half of these
_TIME_TO_FLUSH = 5.0
_LONGEST_SILENCE = 60.0  # seconds of a stream, when only changes are sent
_IDS_IN_USE: set[str] = set()  # in this process


class Address(NamedTuple):
    host: str
    port: int
    topic: str
    tls: bool


Sent = tuple[str, Message]  # with its topic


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
    `online` or `offline`. Crossings and flows wait on the disk, so the next publisher to this
    address sends those that this one could not.

    Args:
        url: Such as "mqtts://host:8883/topic". The login comes from the environment.
        queue_size: How many of the newest counts and gaps are kept while the broker is away.
        changes_only: Leave out the `count` and `gap` records that do not change the state, but for
            one a minute and the last.
        home_assistant: Announce the state's sensors to Home Assistant.
        name: What tells this publisher from others on this host and topic, also after a restart.
            By default the program's command line.
        store: `publish` adds each record to this, and sends from it, with a `change` record for
            each change of state. Without one, records wait under XDG_STATE_HOME.
    """

    def __init__(
        self,
        url: str,
        queue_size: int = 1000,
        *,
        changes_only: bool = False,
        home_assistant: bool = False,
        name: str | None = None,
        store: Store | None = None,
    ) -> None:
        self._address = parse_address(url)
        self._name = f"MQTT broker {self._address.host}:{self._address.port}"
        topic = self._address.topic
        self._state_topic, self._status_topic = f"{topic}/state", f"{topic}/status"
        self._changes_only, self._home_assistant = changes_only, home_assistant
        self._keeper, self._sent_at = StateKeeper(), 0.0
        self._left_out: Mapping[str, object] | None = None  # the last frame's, if it was
        self._sensors: set[str] = set()  # the topics that announce ours
        self._layout: object = None  # what they were made for
        self._old_sensors: set[str] = set()  # those that the broker kept for this device
        # By topic. The last run's state is replaced before this one is online.
        self._retained = {self._state_topic: '{"count": null}', self._status_topic: "online"}
        self._stale: dict[str, None] = {}  # the topics of those that have yet to be sent, in order
        self._changed = threading.Condition()
        self._in_flight: dict[int, Sent] = {}  # by message id
        self._acknowledged: list[int] = []  # perhaps before the client has given us their ids
        self._deadline = math.inf  # for sending, once it is being closed
        self._unsent, self._trouble = 0, ""
        self._disconnected = threading.Event()
        self._id = _client_id(self._address.topic, name)
        self._client = self._make_client()
        self._spool = None if store else own_spool(f"mqtt-{_digest(self._address[:3])}.sqlite")
        self._outbox = Outbox(store or self._spool, topic, queue_size)
        _IDS_IN_USE.add(self._id)
        # A thread of its own: the client calls back holding locks that its `publish` takes.
        self._sender = threading.Thread(target=self._send, name="edgecount-mqtt", daemon=True)
        self._sender.start()
        self._client.connect_async(self._address.host, self._address.port, _KEEP_ALIVE)
        self._client.loop_start()

    @property
    def _closed(self) -> bool:
        return self._deadline < math.inf

    def publish(self, record: Mapping[str, object]) -> None:
        """Queue one record, as `watch` yields it."""
        with self._changed:
            if not self._closed:
                self._outbox.store(record)
                if record.get("type") not in LASTING and self._is_news(record):
                    self._outbox.hold(record)
                self._changed.notify_all()

    def publish_site(self, total: Mapping[str, Any] | None, time: str) -> None:
        """Keep a site's total as this topic's state."""
        with self._changed:
            if total and {**total, "time": time} != self._keeper.state | {"time": time}:
                self._keeper.state = {**total, "time": time}
                self._retain_state()
            self._changed.notify_all()

    def close(self, timeout: float = _TIME_TO_FLUSH) -> int:
        """Send what is left, sign off, and return how many records have not reached the broker."""
        with self._changed:
            if self._closed:
                return self._unsent
            if self._left_out:  # it tells how long the last state lasted
                self._outbox.hold(self._left_out)
            self._deadline = time.monotonic() + min(timeout, threading.TIMEOUT_MAX)
            self._changed.notify_all()
        self._sender.join()
        on_the_way = [topic for topic, _ in self._in_flight.values()]
        self._unsent = self._outbox.untaken() + on_the_way.count(self._address.topic)
        if self._spool:
            self._spool.close()
        connected = self._client.is_connected()
        if connected:  # a clean disconnection cancels the will
            self._client.publish(self._status_topic, "offline", qos=1, retain=True)
        self._client.disconnect()
        if connected:
            self._disconnected.wait(timeout)
        _IDS_IN_USE.discard(self._id)
        return self._unsent

    def __enter__(self) -> "MqttPublisher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_news(self, record: Mapping[str, Any]) -> bool:
        if record.get("type") not in ("count", "gap"):
            return True
        if changed := self._keeper.update(record):
            self._retain_state()
        elapsed = record.get("elapsed", 0.0)
        if changed or not self._changes_only or abs(elapsed - self._sent_at) >= _LONGEST_SILENCE:
            self._sent_at, self._left_out = elapsed, None
        else:
            self._left_out = record
        return self._left_out is None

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
        client.on_message = self._on_announcement
        return client

    def _send(self) -> None:
        retain = False
        while sent := self._wait_for_next(records_first=retain):
            topic, message = sent
            retain = topic != self._address.topic
            # With no connection, the client keeps the message and sends it on the next one.
            self._in_flight[self._client.publish(topic, message.payload, 1, retain).mid] = sent

    def _wait_for_next(self, records_first: bool) -> Sent | None:
        """None once it is closed, and all is delivered or the time is up."""
        with self._changed:
            while True:
                while self._acknowledged:
                    if sent := self._in_flight.pop(self._acknowledged.pop(), None):
                        self._outbox.delivered(sent[1])
                if (left := self._deadline - time.monotonic()) <= 0:
                    return None
                if (sent := self._next(records_first)) or (self._closed and not self._in_flight):
                    return sent
                self._changed.wait(left if self._closed else None)

    def _next(self, records_first: bool) -> Sent | None:
        """Records and retained messages take turns, so that neither holds the other back."""
        if len(self._in_flight) >= _IN_FLIGHT:
            return None
        topic = next(iter(self._stale), None)
        # After a lost connection the client repeats what is in flight, perhaps after a newer one.
        if any(topic == busy for busy, _ in self._in_flight.values()):
            topic = None
        if (records_first or topic is None) and (message := self._outbox.take()):
            return self._address.topic, message
        if topic is None:
            return None
        del self._stale[topic]
        return topic, Message(self._retained[topic])

    def _retain(self, messages: Mapping[str, str]) -> None:
        self._retained |= messages
        self._stale |= dict.fromkeys(messages)
        self._changed.notify_all()

    def _retain_state(self) -> None:
        state = self._keeper.state
        layout = ("spaces" in state, list(state.get("zones", ())), list(state.get("totals", ())))
        if self._home_assistant and "reason" not in state and layout != self._layout:
            announcements = dict(discovery_messages(self._address.topic, state))
            self._old_sensors |= self._sensors  # a reload may have taken zones away
            self._sensors, self._layout = set(announcements), layout
            self._retain(announcements)
            self._remove_old_sensors()
        self._retain({self._state_topic: json.dumps(state)})

    def _remove_old_sensors(self) -> None:
        if self._sensors:
            self._retain(dict.fromkeys(self._old_sensors - self._sensors, ""))
            self._old_sensors.clear()

    def _on_announcement(self, _client: Any, _data: Any, message: Any) -> None:
        if message.retain and message.payload:
            with self._changed:
                self._old_sensors.add(message.topic)
                self._remove_old_sensors()

    def _on_connect(self, client: Any, _data: Any, _flags: Any, reason: Any, _more: Any) -> None:
        if reason.is_failure:
            self._report(f"refused ({reason}); check EDGECOUNT_MQTT_USERNAME and its password")
            return
        if self._trouble:
            log.info("%s: connected", self._name)
        self._trouble = ""
        self._disconnected.clear()
        if self._home_assistant:
            client.subscribe(discovery_filter(self._address.topic))
        with self._changed:  # a broker that was restarted may have forgotten them
            self._retain(dict(self._retained))

    def _on_connect_fail(self, _client: Any, _data: Any) -> None:
        cause = sys.exc_info()[1]  # the client calls this while it handles the error
        self._report(f"cannot connect ({one_line(cause or 'no answer', 160)}); trying again")

    def _on_disconnect(self, *_details: Any) -> None:
        self._disconnected.set()
        if self._sender.is_alive() and not self._trouble:
            self._report("the connection was lost; trying again")

    def _on_publish(self, _client: Any, _data: Any, message_id: int, *_details: Any) -> None:
        with self._changed:
            self._acknowledged.append(message_id)
            self._changed.notify_all()

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("%s: %s", self._name, trouble)
        self._trouble = trouble


def _client_id(topic: str, name: str | None) -> str:
    """The same for each connection, so that the broker ends a dead one before ours is online."""
    if given := _setting("CLIENT_ID"):  # a broker lets only one client have an id
        ids = (f"{given}-{number}" if number > 1 else given for number in count(1))
    else:  # 23 letters and digits are what every broker must accept
        identity = (socket.gethostname(), topic, sys.argv if name is None else name)
        ids = (f"edgecount{_digest((*identity, number))}" for number in count())
    return next(each for each in ids if each not in _IDS_IN_USE)


def _digest(values: tuple[object, ...]) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:14]


def _setting(name: str) -> str | None:
    return os.environ.get(f"EDGECOUNT_MQTT_{name}") or None


def _tls_context() -> Any:
    import ssl

    try:
        context = ssl.create_default_context(cafile=_setting("CA"))
        if _setting("CA"):  # from Python 3.13, an authority with no key usage would be refused
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if certificate := _setting("CERT"):
            context.load_cert_chain(certificate, _setting("KEY"))
    except OSError as error:
        raise EdgecountError(
            f"a TLS file cannot be read ({one_line(error)}); "
            "check that EDGECOUNT_MQTT_CA, _CERT and _KEY name PEM files"
        ) from error
    return context
