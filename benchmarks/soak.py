"""Watch a camera that keeps dropping its connection, and see that memory and files stay flat.

The camera is a Motion JPEG server on loopback, so every reconnection opens a socket and a
decoder, as it does in the field. It has zones, a bay and a line.
Exits with status 1 if the run grew.
"""

import argparse
import contextlib
import json
import logging
import socket
import threading
import time
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import psutil

from edgecount_runtime import load, watch

SQUARES = Path(__file__).parents[1] / "tests" / "vectors" / "squares"  # finds coloured squares
SIZES = ((160, 96), (200, 120))  # the camera comes back at the other size each time
MOST_GROWTH_MB = 5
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


def soak(model: Path, frames: int, reconnects: int) -> dict[str, float]:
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
            # Without the pages of files, which the system may take back, and so hide a leak.
            memory = process.memory_info()
            samples.append((counted, (memory.rss - memory.shared) / 2**20, process.num_fds()))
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
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", type=Path, default=SQUARES)
    parser.add_argument("--frames", type=int, default=100_000)
    parser.add_argument("--reconnects", type=int, default=100)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # of each lost connection
    result = soak(arguments.model, arguments.frames, arguments.reconnects)
    print(json.dumps(result))
    grew = result["growth_mb"] > MOST_GROWTH_MB or result["files_end"] > result["files_warm"]
    raise SystemExit(int(grew))


if __name__ == "__main__":
    main()
