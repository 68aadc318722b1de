"""Generated footage for the tests of label, adapt and the studio."""

import cv2
import numpy as np

from edgecount.data import write_sample
from edgecount_runtime import Objects
from support import save_image


def tray(seed, radius=11, side=192):
    """Orange parts on a mottled tray, with their centres."""
    rng, gap = np.random.default_rng(seed), 4 * radius
    image = cv2.resize(rng.integers(60, 110, (12, 12, 3), np.uint8), (side, side))
    places = np.mgrid[gap // 2 : side - radius : gap, gap // 2 : side - radius : gap]
    places = places.reshape(2, -1).T
    points = rng.permutation(places)[: rng.integers(len(places) // 3, len(places) * 3 // 4)]
    points = points + rng.integers(-radius // 2, radius // 2 + 1, points.shape)
    for x, y in points.tolist():
        cv2.circle(image, (x, y), radius, (250, 150, 30), -1, cv2.LINE_AA)
    return image, points + 0.5


def write_trays(folder, seeds):
    for seed in seeds:
        save_image(folder / f"tray-{seed}.png", tray(seed)[0])
    return folder


def write_dotted_trays(folder, seeds, **options):
    for seed in seeds:
        image, points = tray(seed, **options)
        write_sample(folder, f"tray-{seed}", image, Objects.of(points), ["part"])
    return folder


def write_video(path, frames, rate=2):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, frames[0].shape[1::-1]
    )
    for frame in frames:
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    return path
