"""An autopilot over MAVLink: the camera's pose comes in, and the count goes out.

pymavlink is under the LGPL. It is an optional dependency that is only imported, never copied.
"""

import itertools
import math
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_args

import numpy as np

from edgecount_runtime.errors import EdgecountError, one_line, require
from edgecount_runtime.ground import Attitude, Pose
from edgecount_runtime.system.options import Count, Positive, checked, wrong_argument
from edgecount_runtime.telemetry.gimbals import (
    GimbalFrame,
    gimbal_attitude,
    look_alike,
    stated_frame,
)

# pymavlink would also take the name of a log to replay, or of a program to run.
_ADDRESS = re.compile(r"(udp|udpin|udpout|tcp):[\w.-]+:(\d{1,5})|(/dev/[\w./-]+|COM\d+)(,\d+)?")
_POSITION, _ATTITUDE = "GLOBAL_POSITION_INT", "ATTITUDE"
_GIMBAL, _FIX = "GIMBAL_DEVICE_ATTITUDE_STATUS", "GPS_RAW_INT"
_INTERVALS = {_POSITION: 0.1, _ATTITUDE: 0.1, _GIMBAL: 0.1, _FIX: 1.0}  # seconds, as asked for
_HISTORY = 256  # messages of each kind, for a frame that waited to be counted
_FIX_AGE = 5.0  # seconds; the GPS's own state comes seldom
_NAME = b"count"
_BETWEEN_COUNTS = 0.2  # seconds; one for each frame would take a sixth of a telemetry radio
_NOBODY = (-1, -1)

History = deque[tuple[float, Any]]  # messages, and when each came


class NoPose(EdgecountError):
    """The camera's pose at some moment is not known. `status` says why in a word or two."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class Autopilot:
    """A link to an autopilot, which a thread reads until `close`, and reopens if it is lost.

    The camera is fixed to look down, with the top of its picture forward, unless a gimbal
    reports its own attitude.

    Args:
        address: udpin:HOST:PORT to listen, udpout:HOST:PORT, tcp:HOST:PORT, or a serial port
            such as /dev/ttyTHS1,921600.
        max_age: Seconds between a frame and the nearest message, beyond which that is stale.
        gimbal: The device id of the gimbal that carries the camera, if there are several.
        gimbal_frame: What its angles are measured from, in place of what its messages say.
    """

    @checked
    def __init__(
        self,
        address: str,
        max_age: Positive = 1.0,
        gimbal: Count | None = None,
        gimbal_frame: GimbalFrame | None = None,
    ) -> None:
        check_address(address)
        if gimbal_frame not in (None, *get_args(GimbalFrame)):
            raise wrong_argument("gimbal_frame", "earth, heading or aircraft", gimbal_frame)
        self.address, self._max_age = address, max_age
        self._gimbal, self._gimbal_frame = gimbal, gimbal_frame
        self._gimbal_expected = bool(gimbal or gimbal_frame)
        # Most aircraft have no gimbal, so only every third greeting asks for one.
        self._gimbal_turns = itertools.cycle((True, False, False))
        self._mavutil = require("pymavlink.mavutil", "mavlink")
        self._mavlink = require("pymavlink.dialects.v20.common", "mavlink")
        self._history: dict[str, History] = defaultdict(lambda: deque(maxlen=_HISTORY))
        self._gimbals: dict[int, History] = defaultdict(lambda: deque(maxlen=_HISTORY))
        self._vehicle, self._is_px4 = _NOBODY, False  # its system and component
        self._lock, self._started = threading.Lock(), time.monotonic()
        self._stop, self._heard = threading.Event(), threading.Event()
        self._link: Any = None
        self._count: float | None = None  # the newest, until it is sent
        try:
            self._open()
        except (OSError, ImportError) as error:
            raise EdgecountError(
                f"{address}: cannot open it ({one_line(error, 100)}); "
                "check the address, and that no other program holds the port"
            ) from error
        self._reader = threading.Thread(target=self._read, name="mavlink", daemon=True)
        self._reader.start()

    def __enter__(self) -> "Autopilot":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop.set()
        self._reader.join()
        self._flush_count()
        self._drop()

    def pose_at(self, moment: float) -> Pose:
        """The camera's pose at a `time.time()`. Raises `NoPose` if no message is that recent."""
        with self._lock:
            position = self._near(_POSITION, self._history[_POSITION], moment)
            body = self._near(_ATTITUDE, self._history[_ATTITUDE], moment)
            attitude = Attitude(*np.degrees([body.yaw, body.pitch, body.roll]).tolist())
            attitude = self._gimbal_attitude(moment, attitude) or attitude
            fixes = [fix for at, fix in self._history[_FIX] if -_FIX_AGE < at - moment <= 0]
        no_fix = fixes and fixes[-1].fix_type < self._mavlink.GPS_FIX_TYPE_2D_FIX
        on_earth = abs(position.lat) < 90e7 and abs(position.lon) <= 180e7
        if no_fix or not on_earth or not (position.lat or position.lon):
            raise NoPose("no fix", "the autopilot has no GPS fix")
        if not np.isfinite(attitude).all():
            raise NoPose("missing", "the attitude that is sent is not a number")
        return Pose(position.lon / 1e7, position.lat / 1e7, position.relative_alt / 1000, attitude)

    def wait_for_pose(self, seconds: float) -> None:
        """Return when a position and an attitude have come, or else after this long."""
        self._heard.wait(seconds)

    def send_count(self, count: float) -> None:
        """As the NAMED_VALUE_FLOAT `count`, which a ground station can show.

        The newest is sent, at most five times a second.
        """
        with self._lock:
            self._count = count

    def _flush_count(self) -> None:
        with self._lock:
            count, self._count = self._count, None
        if count is not None:
            uptime = int((time.monotonic() - self._started) * 1000) % 2**32
            self._send(self._mavlink.MAVLink_named_value_float_message(uptime, _NAME, count))

    def _near(self, kind: str, history: History, moment: float) -> Any:
        if not history:
            raise NoPose("missing", f"no {kind} has come from the autopilot")
        at, message = min(history, key=lambda entry: abs(entry[0] - moment))
        if abs(at - moment) > self._max_age:
            raise NoPose("stale", f"the nearest {kind} is {abs(at - moment):.1f} s from the frame")
        return message

    def _gimbal_attitude(self, moment: float, aircraft: Attitude) -> Attitude | None:
        """None if the camera is fixed to the aircraft."""
        if not self._gimbals and self._gimbal_expected:
            raise NoPose("missing", f"no {_GIMBAL} has come from the camera's gimbal")
        attitudes = []
        for history in self._gimbals.values():
            message = self._near(_GIMBAL, history, moment)
            from_px4 = self._is_px4 and message.get_srcComponent() == self._vehicle[1]
            frame = self._gimbal_frame or stated_frame(message.flags, from_px4)
            attitudes.append(gimbal_attitude(message.q, frame, aircraft))
        # One gimbal may be reported twice, by itself and by the autopilot.
        if not all(look_alike(attitudes[0], other) for other in attitudes[1:]):
            ids = " or ".join(map(str, sorted(self._gimbals)))
            raise NoPose("two gimbals", f"two gimbals point different ways; give `gimbal`: {ids}")
        return attitudes[0] if attitudes else None

    def _open(self) -> None:
        """Only pymavlink's transport is used: its own parser would change the process's dialect."""
        link = self._mavutil.mavlink_connection(self.address, retries=0)
        # Its own writes to TCP and serial ports would print their faults among our records.
        port = link if self.address.startswith("udp") else link.port
        sink = SimpleNamespace(write=getattr(port, "sendall", None) or port.write)
        protocol = self._mavlink.MAVLink(sink, 1, self._mavlink.MAV_COMP_ID_ONBOARD_COMPUTER)
        protocol.robust_parsing = True
        with self._lock:
            self._link, self._protocol = link, protocol

    def _drop(self) -> None:
        with self._lock:
            link, self._link = self._link, None
        if link:
            with suppress(OSError):
                link.close()

    def _read(self) -> None:
        greeted = flushed = -math.inf
        while not self._stop.is_set():
            try:
                if not self._link:
                    self._open()
                if time.monotonic() - greeted >= 1:
                    greeted = time.monotonic()
                    self._greet()
                if time.monotonic() - flushed >= _BETWEEN_COUNTS:
                    flushed = time.monotonic()
                    self._flush_count()
                if self._link.select(0.1):
                    self._receive()
            except OSError:  # frames report the loss, as stale telemetry
                self._drop()
                self._stop.wait(1)

    def _receive(self) -> None:
        tcp = self.address.startswith("tcp:")  # at whose end pymavlink would print and spin
        data = self._link.port.recv(4096) if tcp else self._link.recv(4096)
        if tcp and not data:
            raise ConnectionResetError
        for message in self._protocol.parse_buffer(data or b"") or []:
            with self._lock:
                self._keep(message)

    def _keep(self, message: Any) -> None:
        kind, sender = message.get_type(), (message.get_srcSystem(), message.get_srcComponent())
        if kind == "HEARTBEAT":
            self._meet(message, sender)
        if sender[0] != self._vehicle[0] or self._vehicle == _NOBODY:
            return
        if kind == _GIMBAL:
            # An autopilot numbers its mounts, and a gimbal that speaks for itself gives no number.
            gimbal = message.gimbal_device_id or sender[1]
            if self._gimbal in (None, gimbal):
                _remember(self._gimbals[gimbal], message)
        elif kind == _FIX and sender == self._vehicle:
            self._history[kind].append((time.time(), message))
        elif kind in (_POSITION, _ATTITUDE) and sender == self._vehicle:
            _remember(self._history[kind], message)
        if self._history[_POSITION] and self._history[_ATTITUDE]:
            self._heard.set()

    def _meet(self, heartbeat: Any, sender: tuple[int, int]) -> None:
        """A network may carry other aircraft. The first is ours, and we speak as part of it."""
        mavlink = self._mavlink
        if self._vehicle == _NOBODY and heartbeat.autopilot != mavlink.MAV_AUTOPILOT_INVALID:
            self._vehicle, self._protocol.srcSystem = sender, sender[0]
            self._is_px4 = heartbeat.autopilot == mavlink.MAV_AUTOPILOT_PX4
        if heartbeat.type == mavlink.MAV_TYPE_GIMBAL and sender[0] == self._vehicle[0]:
            self._gimbal_expected = True

    def _greet(self) -> None:
        """A heartbeat, and a request for whatever is coming too seldom.

        A port may send nothing unasked, and a radio may lose the request.
        """
        mavlink = self._mavlink
        kind = (mavlink.MAV_TYPE_ONBOARD_CONTROLLER, mavlink.MAV_AUTOPILOT_INVALID)
        self._send(self._protocol.heartbeat_encode(*kind, 0, 0, mavlink.MAV_STATE_ACTIVE))
        if self._vehicle == _NOBODY:
            return
        for name, interval in _INTERVALS.items():
            if name == _GIMBAL and not self._gimbals and not next(self._gimbal_turns):
                continue
            histories = self._gimbals.values() if name == _GIMBAL else [self._history[name]]
            recent = sum(at > time.time() - 2 for history in histories for at, _ in history)
            if recent < 0.8 / interval:
                number = getattr(mavlink, f"MAVLINK_MSG_ID_{name}")
                command = (*self._vehicle, mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, 0)
                request = (number, interval * 1e6, 0, 0, 0, 0, 0)
                self._send(self._protocol.command_long_encode(*command, *request))

    def _send(self, message: Any) -> None:
        with self._lock, suppress(OSError):
            if self._link:
                self._protocol.send(message)


def _remember(history: History, message: Any) -> None:
    """A router may repeat the last message of an autopilot that has stopped."""
    if not history or message.to_dict() != history[-1][1].to_dict():
        history.append((time.time(), message))


def check_address(address: str) -> None:
    found = _ADDRESS.fullmatch(address)
    if not found or Path(address).is_file() or int(found[2] or 0) > 65535:
        raise EdgecountError(
            f"{one_line(address, 60)!r} is not a MAVLink address; write it like "
            "udpin:127.0.0.1:14550, tcp:127.0.0.1:5760 or /dev/ttyTHS1,921600"
        )
