"""Mock cameras, and a site that suffers kills, outages and reloads. soak.py runs it."""

import contextlib
import json
import multiprocessing
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, cycle, islice, pairwise, product
from multiprocessing.connection import Connection
from pathlib import Path

import cv2
import numpy as np
import psutil

from edgecount_runtime.store import StoreReader

_IMPORTED = ("edgecount.cli.watching", "edgecount.cli.counting", "onnxruntime", "paho.mqtt.client")


def serve_snapshots(jpeg: Callable[[int, int], bytes]) -> str:
    """Mock cameras at the returned address, /0 and so on. `jpeg` gets a camera and a frame."""
    frames: dict[str, Iterator[int]] = defaultdict(count)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = jpeg(int(self.path[1:]), next(frames[self.path]))
            head = f"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\nContent-Length: {len(body)}"
            with contextlib.suppress(ConnectionError):
                self.wfile.write(head.encode() + b"\r\n\r\n" + body)

    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def _lot(step: int) -> bytes:
    """One square drives to and fro over the line, and another comes and goes in a bay."""
    scene = (np.random.default_rng(0).integers(0, 2, (20, 24, 1)) * 16).astype(np.uint8)
    scene, top = scene.repeat(8, 0).repeat(8, 1).repeat(3, 2), 44 + 8 * abs(step - 6)
    scene[top : top + 24, 150:174, 2] = 240
    scene[33:47, 21:29, 1] = 240 * (step % 6 < 3)
    return cv2.imencode(".jpg", scene, (cv2.IMWRITE_JPEG_QUALITY, 98))[1].tobytes()


def _lot_zones(camera: int) -> str:
    corners = np.array([(0, 0), (10, 0), (10, 16), (0, 16)])
    shapes = [("LineString", [[125, 80], [192, 80]], {"name": "gate"})]
    for x, y in product(range(10), repeat=2):
        ring = (corners + np.array([10 * x, 16 * y])).tolist()
        shapes.append(("Polygon", [ring], {"name": f"C{camera}-{x}{y}", "capacity": 1}))
    features = [
        {"type": "Feature", "properties": own, "geometry": {"type": kind, "coordinates": shape}}
        for kind, shape, own in shapes
    ]
    return json.dumps({"type": "FeatureCollection", "image_size": [192, 160], "features": features})


def _watch(folder: Path, command: list[str], output: Connection) -> None:
    from edgecount.cli import main

    os.chdir(folder)
    sys.stdout = os.fdopen(output.fileno(), "w", closefd=False)
    os.dup2(os.open("log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    sys.argv = command
    main()


class Site:
    """A `watch`, its broker, and a subscriber whose session the broker keeps."""

    def __init__(self, folder: Path, model: Path, cameras: int, fps: float) -> None:
        from paho.mqtt.client import CallbackAPIVersion, Client

        self.folder, self.holds, frames = folder, [0.0] * cameras, list(map(_lot, range(12)))
        self.address = serve_snapshots(lambda camera, frame: frames[(camera + frame) % 12])
        for camera in range(cameras):
            (folder / f"{camera}.json").write_text(_lot_zones(camera))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        (folder / "broker.conf").write_text(
            f"user {psutil.Process().username()}\nlistener {port} 127.0.0.1\nallow_anonymous true\n"
            f"log_dest none\npersistence true\npersistence_location {folder}/\n"
            "max_queued_messages 0\n"
        )
        flags = f"--cameras site.toml --store site.db --json --scale 1 --threads 1 --fps {fps} "
        flags += f"--backend onnxruntime --mqtt mqtt://127.0.0.1:{port}/site --mqtt-changes -m"
        self.command = ["edgecount", "watch", *flags.split(), str(model.resolve())]
        # Importing would be most of each restart.
        self.forks = multiprocessing.get_context("forkserver")
        self.forks.set_forkserver_preload(["__main__", *_IMPORTED])
        self.crossings, self.changes, self.received, self.frames = [], set(), Counter(), 0
        self.broker = self.process = None
        self.write_list()
        self.start_broker()
        subscribed = threading.Event()
        client = self.client = Client(CallbackAPIVersion.VERSION2, "listener", clean_session=False)
        client.on_connect = lambda *_: client.subscribe([("site", 1), ("site/+", 1)])
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _c, _d, message: self._receive(message.topic, message.payload)
        client.reconnect_delay_set(0.1, 0.1)
        client.connect_async("127.0.0.1", port)
        client.loop_start()
        assert subscribed.wait(60), "mosquitto did not start"

    def write_list(self) -> None:
        tables = (
            f'[[camera]]\nname = "{n}"\nsource = "{self.address}/{n}"\nzones = "{n}.json"\n'
            f"hold = {hold}\n"
            for n, hold in enumerate(self.holds)
            if hold is not None
        )
        (self.folder / "site.toml").write_text("".join(tables))

    def start_broker(self) -> None:
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        self.broker = subprocess.Popen(
            [program, "-c", self.folder / "broker.conf"], stderr=subprocess.DEVNULL
        )

    def start(self) -> None:
        lines, output = self.forks.Pipe(duplex=False)
        self.process = self.forks.Process(target=_watch, args=[self.folder, self.command, output])
        self.process.start()
        output.close()
        self.reader = threading.Thread(target=self._read, args=[lines])
        self.reader.start()
        self.wait_for(1)

    def wait_for(self, frames: int) -> None:
        wanted = self.frames + frames
        while self.frames < wanted:
            assert self.process.is_alive(), (self.folder / "log").read_text()
            time.sleep(0.05)

    def end(self, number: int) -> None:
        os.kill(self.process.pid, number)
        self.process.join()
        self.reader.join()

    def _read(self, pipe: Connection) -> None:
        before, lines = {}, os.fdopen(pipe.fileno(), "rb", closefd=False)
        for record in (json.loads(line) for line in lines if line.endswith(b"\n")):
            camera = record["camera"]
            if record["type"] == "crossing":
                self.crossings.append(_crossing(record))
            if record["type"] in ("count", "gap"):
                zones, last = record.get("zones", {}), before.get(camera, {})
                before[camera], self.frames = zones, self.frames + 1
                self.changes |= {
                    (name, _seconds(zone["since"]), zone["occupied"])
                    for name, zone in zones.items()
                    if name in last and {zone["occupied"], last[name]["occupied"]} == {True, False}
                }

    def _receive(self, topic: str, payload: bytes) -> None:
        if topic in ("site/state", "site/status"):
            return
        record = json.loads(payload)
        if record["type"] == "crossing":
            self.received[_crossing(record)] += 1
        for name, zone in record["zones"].items() if record["type"] == "change" else ():
            if zone["since"]:
                self.received[name, _seconds(zone["since"]), zone["occupied"]] += 1


def _crossing(record: dict) -> tuple:
    return record["camera"], record["time"], record["track"], record["direction"]


def _seconds(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def _reload(site: Site, rng: random.Random) -> None:
    """Camera 0 stays as it is, since a site with no working camera ends."""
    camera, change = rng.randrange(1, len(site.holds)), rng.randrange(4)
    (site.folder / f"{camera}.json").write_text(_lot_zones(camera) if change else "{")
    site.holds[camera] = None if change == 1 else rng.random() / 100
    site.write_list()
    os.kill(site.process.pid, signal.SIGHUP)


def faults(folder: Path, model: Path, cameras: int, fps: float, times: int, seed: int) -> dict:
    site, rng = Site(folder, model, cameras, fps), random.Random(seed)
    events = list(islice(cycle(["kills", "outages", "reloads"]), times))
    rng.shuffle(events)
    try:
        site.start()
        for event in events:
            site.wait_for(rng.randrange(1, 4 * cameras))
            if event == "kills":
                site.end(signal.SIGKILL)
                site.start()
            elif event == "reloads":
                _reload(site, rng)
            else:  # it lasts through the next event too
                site.broker.terminate()
                site.broker.wait()
                site.wait_for(cameras)
                continue
            if site.broker.poll() is not None:
                site.start_broker()
        if site.broker.poll() is not None:
            site.start_broker()
        site.end(signal.SIGKILL)
        site.start()
        # A kill cuts tracks short, and a reload may leave few cameras, so wait for enough to audit.
        for _ in range(20):
            site.wait_for(14 * cameras)
            if len(site.crossings) > 2 * cameras and len(site.changes) > 8 * cameras:
                break
        site.end(signal.SIGTERM)
        return dict(Counter(events)) | _audit(site)
    finally:
        site.client.loop_stop()
        for process in filter(None, (site.process, site.broker)):
            process.kill()


def _audit(site: Site) -> dict:
    with StoreReader(site.folder / "site.db") as store:
        records = [r for stream in store.streams() for r in store.records(stream)]
        states = [state for stream in store.streams() for state in store.states(stream)]
    crossings = [_crossing(record) for record in records if record["type"] == "crossing"]
    stored = {*crossings, *((state.zone, state.start, bool(state.value)) for state in states)}
    due = {*crossings, *((s.zone, s.start, bool(s.value)) for s in states if s.began)}
    deadline = time.monotonic() + 60
    while not due <= site.received.keys() and time.monotonic() < deadline:
        time.sleep(0.1)
    repeats = sum(b.began and a.value == b.value for a, b in pairwise(states))
    faults = {
        "lost": len({*site.crossings, *site.changes} - stored),
        "stored_twice": len(crossings) - len(set(crossings)) + repeats,
        "never_published": len(due - site.received.keys()),
    }
    figures = {"crossings": len(crossings), "changes": len(due) - len(crossings)} | faults
    figures["published_again"] = sum(site.received[each] > 1 for each in due)  # as QoS 1 allows
    return figures | {"passed": not any(faults.values())}
