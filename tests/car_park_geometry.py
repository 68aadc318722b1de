"""Rows of bays seen from a pole, and the boxes of the vehicles in them, with no picture drawn."""

import numpy as np

from edgecount_runtime import Objects

SIZE, FOCAL = (1000, 750), 650
BAY = np.array([5.0, 2.5])  # metres
CAR, VAN = (4.3, 1.75, 1.45), (5.0, 1.95, 2.2)
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


def pole_view(rng, height, pitch, jitter=0.0):
    """The outlines of the bays in view, which are taken, and the vehicles, also those passing.

    `pitch` is in degrees below the horizon, and `jitter` a share of a box's size.
    """
    yaw, down = rng.uniform(0, np.pi), np.radians(pitch)
    turn = np.array([[np.cos(yaw), np.sin(yaw)], [-np.sin(yaw), np.cos(yaw)]])

    def project(ground, up=0.0):
        (x, y), z = (ground @ turn).T, height - up
        depth = y * np.cos(down) + z * np.sin(down)
        rows = z * np.cos(down) - y * np.sin(down)
        return np.column_stack([x, rows]) * FOCAL / depth.clip(0.01)[:, None] + np.divide(SIZE, 2)

    def box(centre, length, width, tall):
        body, roof = _CORNERS * (length, width), _CORNERS * (length * 0.5, width * 0.8)
        levels = ((body * 0.9, 0), (body, tall / 2), (roof if tall < 2 else body * 0.9, tall))
        corners = np.vstack([project(centre + ring, up) for ring, up in levels])
        return [*(corners.min(0) + corners.max(0)) / 2, *np.ptp(corners, axis=0)]

    outlines, taken, boxes = [], [], []
    for aisle in np.arange(-3, 4) * 16.0:
        for along in np.arange(-20, 21) * BAY[1]:
            for centre in np.array([[aisle + 5.5, along], [aisle + 10.5, along]]):
                outline = project(centre + _CORNERS * BAY)
                if np.hypot(*centre) > 45 or not ((outline > 0) & (outline < SIZE)).all():
                    continue
                outlines.append(outline)
                taken.append(rng.random() < 0.55)
                if taken[-1]:
                    shape = VAN if rng.random() < 0.12 else CAR
                    boxes.append(box(centre + rng.normal(0, (0.3, 0.15)), *shape))
            lane = np.array([aisle + rng.uniform(-1.3, 1.3), along])
            if rng.random() < 0.03 and np.hypot(*lane) < 45:
                boxes.append(box(lane, CAR[1], CAR[0], CAR[2]))
    rows = np.array(boxes)
    noise = rng.normal(0, jitter, (2, len(rows), 2))
    vehicles = Objects.of(rows[:, :2] + noise[0] * rows[:, 2:], rows[:, 2:] * np.exp(2 * noise[1]))
    return outlines, np.array(taken), vehicles[((vehicles.xy > 0) & (vehicles.xy < SIZE)).all(1)]
