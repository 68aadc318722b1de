"""Cameras whose pictures a test chooses, and a site that runs beside the test."""

import json
import threading
import time
from contextlib import closing

import numpy as np

from edgecount_runtime import watch_cameras
from scenery import box
from squares import picture

PLACES = [(45, 45), (140, 45), (45, 140), (140, 140)]  # of up to four bays
PATIENCE = 90  # seconds; only a failing test waits this long


def bays(*names, size=(192, 192), lines=()):
    shapes = [
        ("Polygon", [box(x - 25, y - 25, x + 25, y + 25)], {"name": name, "capacity": 1})
        for name, (x, y) in zip(names, PLACES, strict=False)
    ]
    shapes += [("LineString", [[100, 96], [192, 96]], {"name": name}) for name in lines]
    features = [
        {"type": "Feature", "properties": own, "geometry": {"type": kind, "coordinates": shape}}
        for kind, shape, own in shapes
    ]
    return {"type": "FeatureCollection", "image_size": size, "features": features}


def write_bays(path, *names, **options):
    path.write_text(json.dumps(bays(*names, **options)))
    return path


class Lot:
    """A source that connects like a camera. `taken` has places in `PLACES`, or is None if lost."""

    def __init__(self, *taken):
        self.taken, self.connections = taken, 0

    def __call__(self):
        self.connections += 1
        noise = np.random.default_rng(0)
        while (taken := self.taken) is not None:
            pixels = picture(*((*PLACES[place], 0) for place in taken))
            pixels[:4] = noise.integers(0, 18, (4, 192, 1))
            yield pixels
            time.sleep(0.2)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Site:
    """`watch_cameras` in a thread, for a `with` block."""

    def __init__(self, counter, cameras, **options):
        self.stop, self.reload, self.records = threading.Event(), threading.Event(), []
        options = {"hold": 0, "timeout": PATIENCE, "frozen_after": 900} | options
        records = watch_cameras(counter, cameras, stop=self.stop, reload=self.reload, **options)
        self._thread = threading.Thread(target=self._read, args=[records], daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.stop.set()
        self._thread.join()

    def of(self, camera):
        return [record for record in self.records if record["camera"] == camera]

    def next(self, **keys):
        """The first record from now on that has these values."""
        start = len(self.records)
        found = lambda: [r for r in self.records[start:] if keys.items() <= r.items()]  # noqa: E731
        return wait_for(found)[0]

    def _read(self, records):
        with closing(records):
            for record in records:
                self.records.append(record)


def spaces(capacity, taken, free):
    return {"capacity": capacity, "taken": taken, "free": free, "unknown": capacity - taken - free}
