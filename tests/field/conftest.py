"""Real servers on loopback, and a running `watch` to talk to."""

import getpass
import json
import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from support import car_park, save_image

PATIENCE = 90  # seconds; only a failing test waits this long
SYSTEM_PYTHON = "/usr/bin/python3"


def need(present, what):
    if not present:
        message = f"{what} is missing; .ci/system.sh installs it"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(message)


class Server:
    def __init__(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.command, self.process = [], None

    def start(self):
        self.process = subprocess.Popen(self.command)
        deadline = time.monotonic() + PATIENCE
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            assert self.process.poll() is None and time.monotonic() < deadline, self.command
            time.sleep(0.05)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Camera(Server):
    password = "hunter2!"

    @property
    def url(self):
        return f"rtsp://admin:{self.password}@127.0.0.1:{self.port}/lot"

    def show(self, picture):
        script = Path(__file__).with_name("rtsp_server.py")
        self.command = [SYSTEM_PYTHON, script, str(self.port), picture, "admin", self.password]
        self.start()


class Broker(Server):
    """Takes only TLS, and only its one user."""

    user, password = "counter", "s3cret pass"

    def __init__(self, program, folder):
        super().__init__()
        self.url, self.ca = f"mqtts://127.0.0.1:{self.port}/site/lot", folder / "cert.pem"
        key, users, settings = folder / "key.pem", folder / "users", folder / "mosquitto.conf"
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", self.ca]
        subprocess.run([*make.split(), *names], check=True, capture_output=True)
        subprocess.run(
            ["mosquitto_passwd", "-c", "-b", users, self.user, self.password], check=True
        )
        settings.write_text(
            f"user {getpass.getuser()}\nlog_dest none\npassword_file {users}\n"
            f"listener {self.port} 127.0.0.1\ncertfile {self.ca}\nkeyfile {key}\n"
            # Saved at every change, so that a subscriber's session outlives a kill.
            f"persistence true\npersistence_location {folder}/\n"
            "autosave_on_changes true\nautosave_interval 1\n"
        )
        self.command, self._store = [program, "-c", settings], folder / "mosquitto.db"

    def wait_until_stored(self, data):
        deadline = time.monotonic() + PATIENCE
        while not (self._store.exists() and data in self._store.read_bytes()):
            assert time.monotonic() < deadline, data
            time.sleep(0.01)


class Inbox:
    """What another thread has received."""

    def __init__(self):
        self.arrived, self.seen = queue.Queue(), []

    def until(self, wanted):
        deadline = time.monotonic() + PATIENCE
        while True:
            self.seen.append(self.arrived.get(timeout=max(deadline - time.monotonic(), 0)))
            if wanted(self.seen[-1]):
                return self.seen[-1]


class Watch(Inbox):
    def __init__(self, arguments, errors):
        super().__init__()
        command = [sys.executable, "-m", "edgecount", "watch", "--json", *map(str, arguments)]
        self._errors = errors
        with errors.open("w") as file:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=file
            )
        threading.Thread(target=self._listen, daemon=True).start()

    def next(self, kind, **keys):
        return self.until(lambda record: record.items() >= ({"type": kind} | keys).items())

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def stop(self):
        """By SIGTERM, which must be a clean end. Returns what was written to stderr."""
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self._errors.read_text()
        return self._errors.read_text()

    def _listen(self):
        for line in self.process.stdout:
            self.arrived.put(json.loads(line))


@pytest.fixture
def watching(tmp_path):
    started = []

    def start(*arguments):
        started.append(Watch([*arguments, "--backend", "onnxruntime"], tmp_path / "stderr"))
        return started[-1]

    yield start
    for watch in started:
        watch.process.kill()
        watch.process.wait()


@pytest.fixture
def camera():
    check = [SYSTEM_PYTHON, "-c", "import gi; gi.require_version('GstRtspServer', '1.0')"]
    found = shutil.which(SYSTEM_PYTHON) and not subprocess.call(check, stderr=subprocess.DEVNULL)
    need(found, "GStreamer's RTSP server")
    server = Camera()
    yield server
    server.kill()


@pytest.fixture
def broker(tmp_path, monkeypatch):
    pytest.importorskip("paho.mqtt")
    program = shutil.which("mosquitto") or shutil.which("/usr/sbin/mosquitto")
    need(program, "mosquitto")
    server = Broker(program, tmp_path)
    for name, value in {
        "USERNAME": server.user,
        "PASSWORD": server.password,
        "CA": server.ca,
    }.items():
        monkeypatch.setenv(f"EDGECOUNT_MQTT_{name}", str(value))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def subscriber(broker):
    """Receives (topic, text) for all that is published, also while it is itself reconnecting."""
    from paho.mqtt.client import CallbackAPIVersion, Client

    inbox = Inbox()
    client = Client(CallbackAPIVersion.VERSION2, "listener", clean_session=False)
    client.username_pw_set(broker.user, broker.password)
    client.tls_set(str(broker.ca))
    client.reconnect_delay_set(0.1, 0.1)
    client.on_connect = lambda *_: client.subscribe("#", qos=1)
    client.on_message = lambda _c, _d, got: inbox.arrived.put((got.topic, got.payload.decode()))
    client.connect("127.0.0.1", broker.port)
    client.loop_start()
    # The broker confirms a subscription before it stores it, and a kill in between would lose it.
    broker.wait_until_stored(b"listener#")
    yield inbox
    client.disconnect()


@pytest.fixture(scope="session")
def ffmpeg():
    need(shutil.which("ffmpeg"), "ffmpeg")
    return ["ffmpeg", "-v", "error", "-y"]


@pytest.fixture
def film(ffmpeg, tmp_path):
    """Encodes a still car park of 256×144, by default in H.264 with a key frame in each ten."""
    picture = save_image(tmp_path / "lot.png", car_park(256, 144).image)

    def run(name, frames, options="", filters="null", rate=10):
        source = ["-loop", "1", "-framerate", str(rate), "-i", picture]
        settings = f"-vf noise=alls=4:allf=t,{filters} -frames:v {frames} -threads 1 -g 10"
        settings += "" if "mjpeg" in options else " -pix_fmt yuv420p"
        settings += "" if "-c:v" in options else " -c:v libx264 -preset veryfast"
        subprocess.run(
            [*ffmpeg, *source, *f"{settings} {options}".split(), tmp_path / name], check=True
        )
        return tmp_path / name

    return run
