"""What `serve` answers, and to whom."""

import base64
import json
import logging
import re
import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import cv2
import numpy as np
import pytest

from edgecount_runtime import Camera, EdgecountError, load, watch
from edgecount_runtime.live import board, charts, parse_listener
from edgecount_runtime.store import Store
from mock_site import Lot, Site, bays, spaces, wait_for, write_bays
from site_records import MONDAY, crossing, frame

PATHS = ("/", "/state", "/health", "/metrics", "/overview", "/static/live.js", "/picture?camera=a")


@pytest.fixture(scope="module")
def counter(squares):
    return load(squares, "onnxruntime", threads=1, scale=1)


@pytest.fixture
def get(caplog, monkeypatch):
    monkeypatch.delenv("EDGECOUNT_TOKEN", raising=False)
    caplog.set_level(logging.DEBUG)

    def ask(path, **headers):
        port = wait_for(lambda: re.search(r"live page is at \S+:(\d+)/", caplog.text))[1]
        with closing(HTTPConnection("127.0.0.1", int(port))) as connection:
            connection.request("GET", path, headers=headers)
            answer = connection.getresponse()
            answer.body = answer.read()
            return answer

    return ask


@contextmanager
def one_camera(counter):
    with Site(counter, [Camera("a", Lot(0), bays("A1", "A2"))], serve=0) as site:
        site.next(type="count")
        yield site


def test_a_total_that_lacks_a_camera_says_so_until_it_is_mended(counter, get, tmp_path):
    cameras = [Camera("a", Lot(0), bays("A1")), Camera("b", Lot(), tmp_path / "b.json")]
    with Site(counter, cameras, serve=0) as site:
        site.next(site=spaces(1, 1, 0), site_incomplete=["b"])
        for address in ("/state", "/overview"):
            assert json.loads(get(address).body)["incomplete"] == ["b"]
        assert b"edgecount_site_missing_cameras 1" in get("/metrics").body
        write_bays(tmp_path / "b.json", "B1")
        site.reload.set()
        assert "site_incomplete" not in site.next(site=spaces(2, 1, 1))
        assert "incomplete" not in json.loads(get("/state").body)


def test_state_health_and_metrics_follow_the_cameras(counter, get):
    odd, north, south = 'Süd "1" \\', Lot(0), Lot()
    cameras = [Camera("a", north, bays("A1", "A2")), Camera(odd, south, bays("B1", lines=["gate"]))]
    with Site(counter, cameras, serve=0) as site:
        site.next(site=spaces(3, 1, 2))
        state = json.loads(get("/state").body)
        assert list(state) == ["spaces", "cameras", "time"] and state["spaces"] == spaces(3, 1, 2)
        assert state["cameras"]["a"]["zones"]["A1"]["occupied"] is True
        south.taken = None
        site.next(site=spaces(3, 1, 1))
        health, lines = get("/health"), get("/metrics").body.decode().splitlines()
        assert (health.status, json.loads(health.body)["status"]) == (200, "degraded")
        assert {
            'edgecount_site_spaces{state="unknown"} 1',
            'edgecount_camera_up{camera="a"} 1',
            r'edgecount_camera_up{camera="Süd \"1\" \\"} 0',
            "# TYPE edgecount_crossings_total counter",
        } <= set(lines)
        north.taken = None
        site.next(site=spaces(3, 0, 0))
        assert get("/health").status == 503
    with pytest.raises(ConnectionRefusedError):
        get("/health")


def test_a_run_that_is_stuck_is_down_and_its_spaces_are_unknown(squares, get, monkeypatch):
    counter = load(squares, "onnxruntime", threads=1, scale=1, zones=bays("A1", "A2"))
    with closing(watch(counter, Lot(0), serve="localhost:0", timeout=90)) as records:
        assert "site" not in next(records) and get("/health").status == 200
        assert json.loads(get("/state").body)["spaces"] == spaces(2, 1, 1)
        monkeypatch.setattr(board.Watched, "age", 3600)
        assert json.loads(get("/state").body)["spaces"] == spaces(2, 0, 0)
        assert get("/health").status == 503


def test_a_picture_is_made_only_when_it_is_asked_for(counter, get, monkeypatch):
    encoded, encode = [], cv2.imencode
    monkeypatch.setattr(cv2, "imencode", lambda *given: encoded.append(1) or encode(*given))
    with one_camera(counter):
        assert all(get(path).status == 200 for path in PATHS[:-1]) and not encoded
        picture = cv2.imdecode(np.frombuffer(get(PATHS[-1]).body, np.uint8), cv2.IMREAD_COLOR)
        assert picture.shape == (192, 192, 3) and picture[45, 45, 2] > 200 and encoded == [1]
        assert get("/picture?camera=none").status == 404


def test_with_no_token_only_this_machines_names_are_answered(counter, get):
    with one_camera(counter):
        for host in ("localhost:9", "127.0.0.1", "[::1]:80"):
            assert get("/state", Host=host).status == 200
        for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "["):
            assert {get(path, Host=host).status for path in PATHS} == {403}


def test_with_a_token_nothing_is_served_without_it(counter, get, monkeypatch, caplog):
    monkeypatch.setenv("EDGECOUNT_TOKEN", "hunter2")
    with one_camera(counter):
        for headers in ({}, {"Authorization": "Bearer hunter"}, {"Authorization": "Basic é"}):
            assert {get(path, **headers).status for path in (*PATHS, "/no", "/?token=")} == {401}
        cookie = get("/?token=hunter2").headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "hunter2" not in cookie
        for headers in (
            {"Cookie": cookie.split(";")[0]},
            {"Authorization": "Bearer hunter2", "Host": "pole.example"},
            {"Authorization": "Basic " + base64.b64encode(b"anyone:hunter2").decode()},
        ):
            assert {get(path, **headers).status for path in PATHS} == {200}
    assert "hunter2" not in caplog.text


def test_another_address_needs_a_token_and_a_port_must_be_free(counter, monkeypatch):
    monkeypatch.setenv("EDGECOUNT_TOKEN", " ")
    assert parse_listener(8080)[:2] == ("127.0.0.1", 8080) and parse_listener("[::1]:80").port == 80
    for address in ("0.0.0.0:80", "[::]:80", "pole.example:80", "0:80"):
        with pytest.raises(EdgecountError, match="set EDGECOUNT_TOKEN"):
            parse_listener(address)
    for address in ("", ":80", "70000", "http://localhost:80", True):
        with pytest.raises(EdgecountError, match="needs a port"):
            parse_listener(address)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        records = watch(counter, Lot(), serve=taken.getsockname()[1])
        with pytest.raises(EdgecountError, match="cannot listen"):
            next(records)


def test_a_cameras_password_is_in_no_answer(counter, get, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"admin:hunter2@127.0.0.1:{closed.getsockname()[1]}/lot?key=hunter2"
        cameras = [Camera("a", f"http://{address}"), Camera("b", f"http:/{address}")]
        with Site(counter, cameras, serve=0) as site:
            wait_for(lambda: site.of("a") and site.of("b"))
            answers = b"".join(get(path).body for path in PATHS).decode()
    assert "no such file" in answers and "hunter2" not in answers + caplog.text + str(site.records)


def test_charts_begin_with_the_store_and_forget_yesterday(tmp_path, monkeypatch):
    with Store(tmp_path / "site.db") as store:
        for record in [frame(0, {"A": True, "B": None}), frame(600, {"A": True, "B": None})]:
            store.add(record)
        store.add(crossing(310, 1))
    monkeypatch.setattr(charts.time, "time", lambda: MONDAY + 901)
    shown = charts.Charts(tmp_path / "site.db")
    shown.add("north", frame(901, {"A": True, "B": True}))
    assert shown.since(MONDAY)["north"] == {
        "taken": [1, 1, None, 2],
        "unknown": [1, 1, None, 0],
        "crossings": [None, 1, None, None],
    }
    monkeypatch.setattr(charts.time, "time", lambda: MONDAY + 2 * 86400)
    shown.add("north", crossing(0, 1))
    assert sum(map(len, shown._series.values())) == 1
