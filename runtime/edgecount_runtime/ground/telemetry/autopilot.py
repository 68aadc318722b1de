"""An autopilot over MAVLink: the camera's pose comes in, and the count goes out.

pymavlink is under the LGPL. It is an optional dependency that is only imported, never copied.
"""

import math
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from edgecount_runtime.errors import EdgecountError, one_line, require
from edgecount_runtime.ground.telemetry.pose import Attitude, NoPose, Pose, rotations
from edgecount_runtime.system.arguments import check_positive

DEFAULT_MAX_AGE = 1.0
# pymavlink would also take the name of a log to replay, or of a program to run.
_ADDRESS = re.compile(r"(udp|udpin|udpout|tcp):[\w.-]+:(\d{1,5})|(/dev/[\w./-]+|COM\d+)(,\d+)?")
_POSITION, _ATTITUDE = "GLOBAL_POSITION_INT", "ATTITUDE"
_GIMBAL, _FIX = "GIMBAL_DEVICE_ATTITUDE_STATUS", "GPS_RAW_INT"
_INTERVALS = {_POSITION: 0.1, _ATTITUDE: 0.1, _GIMBAL: 0.1, _FIX: 1.0}  # seconds, as asked for
_HISTORY = 256  # messages of each kind, for a frame that waited to be counted
_FIX_AGE = 5.0  # seconds; the GPS's own state comes seldom
_NAME = b"count"
_BETWEEN_COUNTS = 0.2  # seconds; one for each frame would take a sixth of a telemetry radio


class Autopilot:
    """A link to an autopilot, which a thread reads until `close`, and reopens if it is lost.

    The camera is fixed to look down, with the top of its picture forward, unless a gimbal
    reports its own attitude.

    Args:
        address: udpin:HOST:PORT to listen, udpout:HOST:PORT, tcp:HOST:PORT, or a serial port
            such as /dev/ttyTHS1,921600.
        max_age: Seconds between a frame and the nearest message, beyond which that is stale.
    """

    def __init__(self, address: str, max_age: float = DEFAULT_MAX_AGE) -> None:
        check_address(address)
        check_positive("max_age", max_age)
        self.address, self._max_age = address, max_age
        self._mavutil = require("pymavlink.mavutil", "mavlink")
        self._mavlink = require("pymavlink.dialects.v20.common", "mavlink")
        self._history: defaultdict[str, deque[tuple[float, Any]]] = defaultdict(
            lambda: deque(maxlen=_HISTORY)
        )
        self._vehicle: tuple[int, int] | None = None  # its system and component
        self._asked = False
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
            position, body = self._near(_POSITION, moment), self._near(_ATTITUDE, moment)
            gimbal = self._near(_GIMBAL, moment) if self._history[_GIMBAL] else None
            fixes = [fix for at, fix in self._history[_FIX] if -_FIX_AGE < at - moment <= 0]
        no_fix = fixes and fixes[-1].fix_type < self._mavlink.GPS_FIX_TYPE_2D_FIX
        on_earth = abs(position.lat) < 90e7 and abs(position.lon) <= 180e7
        if no_fix or not on_earth or not (position.lat or position.lon):
            raise NoPose("no fix", "the autopilot has no GPS fix")
        attitude = Attitude(*np.degrees([body.yaw, body.pitch, body.roll]).tolist())
        if gimbal:
            attitude = self._gimbal_attitude(gimbal, body.yaw)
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

    def _near(self, kind: str, moment: float) -> Any:
        if not self._history[kind]:
            raise NoPose("missing", f"no {kind} has come from the autopilot")
        at, message = min(self._history[kind], key=lambda entry: abs(entry[0] - moment))
        if abs(at - moment) > self._max_age:
            raise NoPose("stale", f"the nearest {kind} is {abs(at - moment):.1f} s from the frame")
        return message

    def _gimbal_attitude(self, gimbal: Any, vehicle_yaw: float) -> Attitude:
        mavlink, (w, x, y, z) = self._mavlink, gimbal.q
        turn = np.array(
            [
                [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
                [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
                [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
            ]
        )
        # Older gimbals name no frame, and then a locked yaw is from north.
        north = (
            mavlink.GIMBAL_DEVICE_FLAGS_YAW_IN_EARTH_FRAME | mavlink.GIMBAL_DEVICE_FLAGS_YAW_LOCK
        )
        if (
            gimbal.flags & mavlink.GIMBAL_DEVICE_FLAGS_YAW_IN_VEHICLE_FRAME
            or not gimbal.flags & north
        ):
            turn = rotations([vehicle_yaw, 0, 0]) @ turn
        return Attitude.of_gimbal_rotation(turn)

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
        if kind == "HEARTBEAT" and message.autopilot != self._mavlink.MAV_AUTOPILOT_INVALID:
            # A network may carry other aircraft. The first is ours, and we speak as part of it.
            self._vehicle = self._vehicle or sender
            self._protocol.srcSystem = self._vehicle[0]
        if not self._vehicle or sender[0] != self._vehicle[0]:
            return
        if kind == _GIMBAL or (kind in (_POSITION, _ATTITUDE, _FIX) and sender == self._vehicle):
            history = self._history[kind]
            # A router may repeat the last message of an autopilot that has stopped.
            if kind == _FIX or not history or message.to_dict() != history[-1][1].to_dict():
                history.append((time.time(), message))
        if self._history[_POSITION] and self._history[_ATTITUDE]:
            self._heard.set()

    def _greet(self) -> None:
        """A heartbeat, and a request for whatever is coming too seldom."""
        mavlink = self._mavlink
        kind = (mavlink.MAV_TYPE_ONBOARD_CONTROLLER, mavlink.MAV_AUTOPILOT_INVALID)
        self._send(self._protocol.heartbeat_encode(*kind, 0, 0, mavlink.MAV_STATE_ACTIVE))
        if not self._vehicle:
            return
        # A port may send nothing unasked. An aircraft with no gimbal is asked for one only once.
        names = [name for name in _INTERVALS if name != _GIMBAL or self._history[name]]
        for name in names if self._asked else _INTERVALS:
            recent = sum(at > time.time() - 2 for at, _ in self._history[name])
            if recent < 0.8 / _INTERVALS[name]:
                number = getattr(mavlink, f"MAVLINK_MSG_ID_{name}")
                command = (*self._vehicle, mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, 0)
                request = (number, _INTERVALS[name] * 1e6, 0, 0, 0, 0, 0)
                self._send(self._protocol.command_long_encode(*command, *request))
        self._asked = True

    def _send(self, message: Any) -> None:
        with self._lock, suppress(OSError):
            if self._link:
                self._protocol.send(message)


def check_address(address: str) -> None:
    found = _ADDRESS.fullmatch(address)
    if not found or Path(address).is_file() or int(found[2] or 0) > 65535:
        raise EdgecountError(
            f"{one_line(address, 60)!r} is not a MAVLink address; write it like "
            "udpin:127.0.0.1:14550, tcp:127.0.0.1:5760 or /dev/ttyTHS1,921600"
        )
