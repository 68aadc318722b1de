"""Snapshots, playlists, certificates and silence, from servers on loopback."""

import os
import socket
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice, pairwise
from types import SimpleNamespace

import pytest

from edgecount_runtime import EdgecountError
from edgecount_runtime.video import Frame, Gap, Sampler, network, open_feed, read_feed
from edgecount_runtime.video.frames import SourceLost
from support import car_park, save_image

HLS = "-f hls -hls_time 1 -hls_list_size 0"


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """Opening a camera sets FFmpeg's options in it."""
    for name in ("OPENCV_FFMPEG_CAPTURE_OPTIONS", "SSL_CERT_FILE"):
        monkeypatch.setenv(name, "")
        monkeypatch.delenv(name)


@pytest.fixture
def serve(tmp_path):
    """Serves the test's folder, and gives its address and the paths that were asked for."""
    servers, asked = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    def start(tls=False):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
        if tls:
            make = (
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=IPC"
            )
            files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
            subprocess.run(f"{make} {files}".split(), cwd=tmp_path, check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        servers.append(server)
        return f"http{'s' * tls}://127.0.0.1:{server.server_port}", asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def clock(monkeypatch):
    """The pacing's own, which moves only when it sleeps."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    monkeypatch.setattr(network, "time", fake)
    return fake


def live(url, rate=None):
    return closing(
        read_feed(open_feed(url, "bgr", None, 60), True, Sampler(rate), 60, threading.Event())
    )


def first(url):
    with live(url) as items:
        return next(items)


def one_connection(feed):
    with pytest.raises(SourceLost):
        yield from feed.connect()


@pytest.mark.parametrize("name", ["still.jpg", "snapshot.cgi"])
def test_a_snapshot_address_is_polled_with_no_gap_until_it_fails(serve, tmp_path, name):
    save_image(tmp_path / "a.jpg", car_park().image).rename(tmp_path / name)
    address, asked = serve()
    with live(f"{address}/{name}", rate=5) as items:
        frames = list(islice(items, 4))
        assert [(frame.number, frame.dropped) for frame in frames] == [(n, 0) for n in range(4)]
        assert len(asked) <= 5
        (tmp_path / name).unlink()
        assert any(isinstance(item, Gap) for item in islice(items, 3))


def test_a_playlist_is_played_at_the_pace_of_its_stamps(serve, film, clock):
    film("live.m3u8", 30, HLS)
    turns = []
    for picture in one_connection(open_feed(f"{serve()[0]}/live.m3u8", "bgr", None, 5)):
        turns.append((clock.now, clock.now - picture.late))
        clock.now += 0.4 * (len(turns) == 10)  # a segment is slow to come
    given, timed = zip(*turns, strict=True)
    assert timed == pytest.approx([n / 10 for n in range(30)])
    assert all(later - earlier > 0.079 for earlier, later in pairwise(given))
    assert given[-1] == pytest.approx(2.9)


def test_a_playlist_is_not_played_again_after_a_new_connection(serve, film, clock, tmp_path):
    playlist = film("live.m3u8", 30, HLS)
    whole = playlist.read_text()
    playlist.write_text(whole[: whole.rindex("#EXTINF")] + "#EXT-X-ENDLIST\n")
    feed = open_feed(f"{serve()[0]}/live.m3u8", "bgr", None, 5)
    assert len(list(one_connection(feed))) == 20
    playlist.write_text(whole)
    stamps = [picture.stamp for picture in one_connection(feed) if not picture.repeated]
    assert stamps == pytest.approx([n / 10 for n in range(20, 30)])


def test_a_cameras_own_certificate_is_trusted_only_when_named(serve, film, monkeypatch):
    video = film("a.ts", 5)
    url = f"{serve(tls=True)[0]}/a.ts"
    reason = first(url).reason
    assert "certificate" in reason and "EDGECOUNT_CAMERA_CA" in reason
    monkeypatch.setenv("EDGECOUNT_CAMERA_CA", str(video.with_name("cert.pem")))
    assert isinstance(first(url), Frame)
    assert "certificate" not in first(url + "-wrong").reason
    monkeypatch.setenv("EDGECOUNT_CAMERA_CA", str(video))
    with pytest.raises(EdgecountError, match="PEM"):
        first(url)
    monkeypatch.delenv("EDGECOUNT_CAMERA_CA")
    monkeypatch.setenv("EDGECOUNT_CAMERA_VERIFY", "0")
    assert isinstance(first(url), Frame)


def test_the_systems_authorities_are_trusted_for_segments_too(serve, film, monkeypatch):
    video = film("live.m3u8", 20, HLS)
    url = f"{serve(tls=True)[0]}/live.m3u8"
    assert "SSL_CERT_FILE" in first(url).reason
    os.environ.pop("SSL_CERT_FILE", None)
    paths = SimpleNamespace(cafile=str(video.with_name("cert.pem")))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert isinstance(first(url), Frame)


def test_the_users_own_options_for_ffmpeg_are_kept(serve):
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = "rtsp_transport;udp"
    first(f"{serve(tls=True)[0]}/nothing")
    assert "rtsp_transport;udp" in os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"].split("|")


def test_a_silent_camera_holds_up_no_other(serve, film):
    film("a.ts", 5)
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor() as pool:
        url = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        waiting = pool.submit(next, open_feed(url, "bgr", None, 90).connect())
        with silent.accept()[0]:
            assert isinstance(first(f"{serve()[0]}/a.ts"), Frame) and not waiting.done()


@pytest.mark.parametrize(("filters", "frames"), [("crop=144:144", 12), ("eq=brightness=0.2", 24)])
def test_a_change_of_shape_ends_the_connection(serve, film, clock, tmp_path, filters, frames):
    parts = [film("1.ts", 12), film("2.ts", 12, filters=filters)]
    (tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    pictures = one_connection(open_feed(f"{serve()[0]}/both.ts", "bgr", None, 5))
    assert [picture.convert().shape[1] for picture in pictures] == [256] * frames


@pytest.mark.parametrize(
    "filters",
    [
        "lutyuv=30:128:128,noise=alls=8:allf=t,framestep=10,fps=10",  # noise, renewed at key frames
        "crop=208:117:gte(n\\,10)*20:gte(n\\,10)*9,scale=256:144",  # a drone moves on
    ],
)
def test_neither_the_night_nor_a_move_ends_the_connection(serve, film, clock, filters):
    film("a.ts", 20, "-crf 15", filters)
    pictures = one_connection(open_feed(f"{serve()[0]}/a.ts", "bgr", None, 5))
    assert [picture.convert().shape[1] for picture in pictures] == [256] * 20
