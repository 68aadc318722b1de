"""Which way a camera looks, from the attitude that its gimbal sends over MAVLink."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from edgecount_runtime.ground import Attitude, rotations

# What the angles are measured from: north and the horizon, the aircraft's nose and the horizon, or
# the aircraft's own axes.
GimbalFrame = Literal["earth", "heading", "aircraft"]

_YAW_LOCK, _YAW_IN_VEHICLE_FRAME, _YAW_IN_EARTH_FRAME = 16, 32, 64  # of GIMBAL_DEVICE_FLAGS
_PX4_SERVOS = 30  # neutral, with all three axes locked
_ALIKE = 5.0  # degrees


def stated_frame(flags: int, from_px4: bool) -> GimbalFrame:
    """Older gimbals name no frame, and then a locked yaw is from north.

    But older PX4 always claims those locks for a servo gimbal, and sends the servos' own angles.
    """
    if from_px4 and flags == _PX4_SERVOS:
        return "aircraft"
    from_north = flags & (_YAW_IN_EARTH_FRAME | _YAW_LOCK) and not flags & _YAW_IN_VEHICLE_FRAME
    return "earth" if from_north else "heading"


def gimbal_attitude(
    quaternion: Sequence[float], frame: GimbalFrame, aircraft: Attitude
) -> Attitude:
    w, x, y, z = quaternion
    turn = [
        [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
    ]
    base = {"earth": Attitude(0), "heading": Attitude(aircraft.heading), "aircraft": aircraft}
    return Attitude.of_gimbal_rotation(rotations(np.radians(base[frame])) @ turn)


def look_alike(first: Attitude, second: Attitude) -> bool:
    turns = rotations(np.radians([first, second]))
    return bool(np.abs(turns[0] - turns[1]).max() <= np.radians(_ALIKE))
