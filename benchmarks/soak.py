"""What a long run does to `watch`. Each measure prints JSON, and exits with status 1 if it fails.

reconnects: a Motion JPEG camera on loopback keeps dropping its connection, so each reconnection
opens a socket and a decoder, as in the field. Memory and open files must stay flat.

faults: a site with a store and a real mosquitto is killed, reloaded and cut off from its broker at
random. Whatever it printed must be in the store once, and whatever is stored must reach MQTT.

month: simulated records, with ten changes a bay a day, go to the store and the live page's board.
It gives the store's size and the memory's growth. reports.py times a report of such a month.

serving: a site of mock cameras, with the default model, shows its page to nobody and then to
Chromium. It gives the CPU time that serving adds. The lots are still, so counting costs least.
"""

import argparse
import contextlib
import json
import logging
import random
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
import psutil
from site_faults import faults
from site_serving import serving

from edgecount_runtime import load, watch
from edgecount_runtime.system.times import iso_time

SQUARES = Path(__file__).parents[1] / "tests" / "vectors" / "squares"  # finds coloured squares
SIZES = ((160, 96), (200, 120))  # the camera comes back at the other size each time
MOST_GROWTH_MB = 5
BAYS, CHANGES, FRAMES = 100, 10, 100  # a camera's; and in a simulated day a bay's, and a camera's
HEADER = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=frame\r\n\r\n"
ZONES = [
    {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": shape}}
    for kind, shape, properties in (
        ("Polygon", [[[0, 0], [160, 0], [160, 48], [0, 48]]], {"capacity": 4}),
        ("Polygon", [[[8, 56], [48, 56], [48, 92], [8, 92]]], {"capacity": 1}),
        ("LineString", [[80, 0], [80, 48]], {}),
    )
]


def serve(listener: socket.socket, frames_each_time: int) -> None:
    clips = [[_part(step, size) for step in range(200)] for size in SIZES]
    while True:
        with listener.accept()[0] as connection, contextlib.suppress(ConnectionError):
            connection.recv(4096)
            parts = b"".join(islice(cycle(clips[0]), frames_each_time))
            connection.sendall(HEADER + parts + b"--frame--\r\n")
        clips.reverse()


def _part(step: int, size: tuple[int, int]) -> bytes:
    """One square drives over the line and back, and another stands in the bay."""
    scene, left = np.zeros((*SIZES[0][::-1], 3), np.uint8), 118 - abs(step - 100)
    scene[12:36, left : left + 24, 2] = scene[62:86, 16:40, 1] = 240
    jpeg = cv2.imencode(".jpg", cv2.resize(scene, size))[1].tobytes()
    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
    return head.encode() + jpeg + b"\r\n"


def reconnect(model: Path, frames: int, reconnects: int) -> dict[str, float]:
    listener = socket.create_server(("127.0.0.1", 0))
    each_time = -(-frames // reconnects)
    threading.Thread(target=serve, args=(listener, each_time), daemon=True).start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/lot"
    warm_up = max(reconnects // 20, 3)
    process, started = psutil.Process(), time.monotonic()
    samples: list[tuple[int, float, int]] = []  # as each connection starts: frames, MiB, files
    counted, crossings, connected = 0, 0, False
    # Not live, so that every frame is counted however slow the machine is.
    counter = load(model, threads=1, zones=ZONES)
    records = watch(counter, url, live=False, smooth=1, timeout=30, interval=1)
    for record in records:
        crossings += record["type"] == "crossing"
        if record["type"] in ("crossing", "flow"):
            continue
        if record["type"] == "count" and not connected:
            samples.append((counted, own_memory(), process.num_fds()))
            if len(samples) > warm_up + reconnects and counted - samples[warm_up][0] >= frames:
                break
        connected = record["type"] == "count"
        counted += connected
    records.close()
    (first, memory, files), (last, end_memory, end_files) = samples[warm_up], samples[-1]
    return {
        "frames": last - first,
        "reconnects": len(samples) - 1 - warm_up,
        "crossings": crossings,
        "warm_mb": round(memory, 1),
        "growth_mb": round(end_memory - memory, 2),
        "files_warm": files,
        "files_end": end_files,
        "seconds": round(time.monotonic() - started),
        "passed": end_memory - memory <= MOST_GROWTH_MB and end_files <= files,
    }


def own_memory() -> float:
    """MiB, without the pages of files, which the system may take back, and so hide a leak."""
    memory = psutil.Process().memory_info()
    return (memory.rss - memory.shared) / 2**20


def simulated_records(cameras: int, days: int, start: float) -> Iterator[dict]:
    """A frame of each camera for each ten of its changes. Those between would store nothing."""
    rng, step = random.Random(0), 86400 / (cameras * FRAMES)
    free = {"count": 0, "capacity": 1, "taken": 0, "occupied": False, "since": iso_time(start)}
    lots = [{f"C{camera}-{bay}": free for bay in range(BAYS)} for camera in range(cameras)]
    names, taken = [list(lot) for lot in lots], [0] * cameras
    for number in range(days * cameras * FRAMES):
        camera, now = number % cameras, iso_time(start + number * step)
        lot = lots[camera]
        for bay in rng.sample(names[camera], BAYS * CHANGES // FRAMES):
            state = 1 - lot[bay]["taken"]
            lot[bay] = free | {"count": state, "taken": state, "occupied": state > 0, "since": now}
            taken[camera] += 2 * state - 1
        spaces = {"capacity": BAYS, "taken": taken[camera], "free": BAYS - taken[camera]}
        yield {
            **{"type": "count", "source": "simulated", "camera": str(camera), "time": now},
            **{"elapsed": number * step, "count": taken[camera], "model": "none", "licence": "MIT"},
            **{"zones": lot, "spaces": spaces | {"unknown": 0}},
        }


def month(folder: Path, cameras: int, days: int) -> dict:
    from edgecount_runtime.detection.budget import Budget
    from edgecount_runtime.streams.delivery import Delivery, Post
    from edgecount_runtime.streams.options import WatchOptions

    path, start, samples = folder / "site.db", time.time() - days * 86400, []
    delivery = Delivery(WatchOptions(store=path, serve=0), Budget(0), is_site=True)
    posts = {str(c): Post({f"C{c}-{n}": 1 for n in range(BAYS)}, None) for c in range(cameras)}
    clock = mock.patch("edgecount_runtime.live.charts.time")
    with clock as simulated, delivery.running(threading.Event()):
        delivery.arrange(posts)
        for number, record in enumerate(simulated_records(cameras, days, start), 1):
            simulated.time = (start + record["elapsed"]).__float__
            delivery.send(record["camera"], record)
            if number % (cameras * FRAMES) == 0:
                samples.append((own_memory(), sum(f.stat().st_size for f in folder.iterdir())))
    growth = samples[-1][0] - samples[1][0]  # the charts are full after 25 hours
    return {
        "first_day_mb": round(samples[0][1] / 1e6, 2),
        "all_days_mb": round(samples[-1][1] / 1e6, 1),
        "growth_mb": round(growth, 2),
        "passed": growth <= MOST_GROWTH_MB,
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", nargs="?", choices=["reconnects", "faults", "month", "serving"])
    parser.add_argument("-m", "--model", type=Path, default=SQUARES)
    defaults = {"frames": 100_000, "reconnects": 100, "cameras": 20, "fps": 1, "times": 200}
    for name, default in (defaults | {"seed": 0, "days": 30, "seconds": 30}).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    logging.disable(logging.WARNING)  # of each lost connection
    with tempfile.TemporaryDirectory() as scratch:
        if given.measure == "faults":
            settings = (given.model, given.cameras, given.fps, given.times, given.seed)
            result = faults(Path(scratch), *settings)
        elif given.measure == "month":
            result = month(Path(scratch), given.cameras, given.days)
        elif given.measure == "serving":
            result = serving(given.cameras, given.seconds)
        else:
            result = reconnect(given.model, given.frames, given.reconnects)
    print(json.dumps(result))
    raise SystemExit(not result["passed"])


if __name__ == "__main__":
    main()
