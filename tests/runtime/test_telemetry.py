"""Poses, DJI's flight logs, and `watch` with a simulated autopilot on loopback."""

import csv
import itertools
import json
import math
import socket
import threading
import time
from contextlib import closing, suppress

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load, watch
from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.telemetry import Autopilot, FlightLog, NoPose
from scenery import trained_at, write_subtitles, write_video
from squares import build_bundle, draw_squares

mavlink = pytest.importorskip("pymavlink.dialects.v20.common")

HOME = LocalFrame(8.55, 47.37)
IMAGE, TRUTH = draw_squares()
HEIGHT = 0.1 * 480 * 24 / 34.6  # from which a 24 mm lens gives IMAGE 0.1 m a pixel
DOWN, LEVEL = [math.sqrt(0.5), 0, -math.sqrt(0.5), 0], [1, 0, 0, 0]  # a gimbal's quaternions


class Aircraft:
    """An autopilot that hovers over HOME facing east, and talks to whoever greets it."""

    def __init__(self):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(0.02)
        self.address = f"udpout:127.0.0.1:{self.socket.getsockname()[1]}"
        self.height, self.fix, self.silent, self.pitch = HEIGHT, 3, False, 0.0
        self.gimbals = {}  # flags and a quaternion, by device id
        self.heard, self._peer, self._running = [], None, True
        self._link = mavlink.MAVLink(self, 7, 1)
        self._thread = threading.Thread(target=self._fly)
        self._thread.start()

    def write(self, data):
        self.socket.sendto(data, self._peer)

    def close(self):
        self._running = False
        self._thread.join()
        self.socket.close()

    def received(self, kind):
        return [message for message in self.heard if message.get_type() == kind]

    def _fly(self):
        link, now = self._link, 0
        while self._running:
            with suppress(OSError):
                data, self._peer = self.socket.recvfrom(4096)
                self.heard += link.parse_buffer(data) or []
            if self._peer and not self.silent:
                now += 20
                link.heartbeat_send(mavlink.MAV_TYPE_QUADROTOR, mavlink.MAV_AUTOPILOT_PX4, 0, 0, 4)
                link.gps_raw_int_send(now, self.fix, *[0] * 8)
                for number, gimbal in self.gimbals.items():
                    link.gimbal_device_attitude_status_send(0, 0, now, *gimbal, *[0] * 6, number)
                place = (473_700_000, 85_500_000, 450_000, round(self.height * 1000))
                link.global_position_int_send(now, *place, 0, 0, 0, 9000)
                link.attitude_send(now, 0, self.pitch, math.pi / 2, 0, 0, 0)


@pytest.fixture
def aircraft():
    with closing(Aircraft()) as flying:
        yield flying


@pytest.fixture(scope="module")
def model(squares, tmp_path_factory):
    return trained_at(squares, 0.1, tmp_path_factory.mktemp("aerial"))


def until(found):
    deadline = time.monotonic() + 30
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def status_of(autopilot):
    try:
        autopilot.pose_at(time.time())
    except NoPose as fault:
        return fault.status
    return "ok"


def assert_placed(record, metres=0.02):
    """Facing east, the top of the picture is east and its right is south."""
    x, y = (TRUTH.xy - (240, 160)).T / 10
    found, expected = HOME.metres(record["map_points"]), np.column_stack([-y, -x])
    assert len(found) == len(expected)
    assert np.linalg.norm(found[:, None] - expected, axis=2).min(axis=0).max() < metres


def test_fields_have_the_units_of_the_mavlink_definitions():
    position = mavlink.MAVLink_global_position_int_message.fieldunits_by_name
    attitude = mavlink.MAVLink_attitude_message.fieldunits_by_name
    assert [position[name] for name in ("lat", "lon", "relative_alt")] == ["degE7", "degE7", "mm"]
    assert {attitude[name] for name in ("roll", "pitch", "yaw")} == {"rad"}


def test_frames_get_a_scale_and_a_place_and_the_count_goes_back(model, aircraft):
    frames = itertools.repeat(IMAGE)
    counter = load(model, threads=1)
    stream = watch(counter, frames, mavlink=aircraft.address, focal_length=24, count_blind=True)

    def next_with(**keys):
        return until(lambda: keys.items() <= (record := next(stream)).items() and record)

    with closing(stream):
        record = next_with(telemetry="ok")
        assert_placed(record)
        assert (record["latitude"], record["longitude"], record["heading"]) == (47.37, 8.55, 90)
        assert (record["scale"], record["gsd_source"]) == (1, "telemetry")
        value = until(lambda: aircraft.received("NAMED_VALUE_FLOAT"))[-1]
        assert (value.name, value.get_srcSystem()) == ("count", 7)
        assert value.value == pytest.approx(len(TRUTH), abs=0.01)

        aircraft.height = HEIGHT / 2
        assert next_with(camera_height=16.65)["scale"] == pytest.approx(0.5, abs=0.01)
        aircraft.height = 2
        next_with(telemetry="too low")
        aircraft.height, aircraft.silent = HEIGHT, True
        assert not {"latitude", "map_points", "gsd"} & next_with(telemetry="stale").keys()
        aircraft.silent = False
        assert_placed(next_with(telemetry="ok"))


def test_a_gimbal_and_a_lost_fix_are_heeded(aircraft):
    aircraft.gimbals = {0: (mavlink.GIMBAL_DEVICE_FLAGS_YAW_IN_EARTH_FRAME, DOWN)}
    with Autopilot(aircraft.address, max_age=20) as autopilot:
        until(lambda: status_of(autopilot) == "ok")
        assert autopilot.pose_at(time.time()).attitude == pytest.approx((0, 0, 0), abs=0.01)
        aircraft.gimbals = {0: (mavlink.GIMBAL_DEVICE_FLAGS_YAW_IN_VEHICLE_FRAME, DOWN)}
        until(lambda: round(autopilot.pose_at(time.time()).attitude.heading) == 90)
        aircraft.fix = mavlink.GPS_FIX_TYPE_NO_FIX
        until(lambda: status_of(autopilot) == "no fix")


@pytest.mark.parametrize(
    ("flags", "frame", "expected"),
    [
        (30, None, (90, 10, 0)),  # older PX4 claims every lock for a servo gimbal's own angles
        (28, None, (0, 0, 0)),
        (28, "aircraft", (90, 10, 0)),
        (30, "heading", (90, 0, 0)),
    ],
)
def test_a_gimbals_angles_are_taken_from_the_right_frame(aircraft, flags, frame, expected):
    aircraft.gimbals, aircraft.pitch = {0: (flags, DOWN)}, math.radians(10)
    with Autopilot(aircraft.address, max_age=20, gimbal_frame=frame) as autopilot:
        until(lambda: status_of(autopilot) == "ok")
        assert autopilot.pose_at(time.time()).attitude == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("second", "chosen", "status", "tilt"),
    [
        (LEVEL, None, "two gimbals", None),
        (DOWN, None, "ok", 0),
        (LEVEL, 1, "ok", 0),
        (LEVEL, 2, "ok", 90),
        (LEVEL, 3, "missing", None),
    ],
)
def test_two_gimbals_are_never_mixed(aircraft, second, chosen, status, tilt):
    aircraft.gimbals = {1: (0, DOWN), 2: (0, second)}
    with Autopilot(aircraft.address, max_age=20, gimbal=chosen) as autopilot:
        autopilot.wait_for_pose(30)
        assert status_of(autopilot) == status
        if tilt is not None:
            assert autopilot.pose_at(time.time()).attitude.tilt == pytest.approx(tilt, abs=0.01)


def test_the_lens_is_never_assumed(model, aircraft, tmp_path):
    counter, video = load(model, threads=1), write_video(tmp_path / "a.avi", [IMAGE])
    with pytest.raises(EdgecountError, match="give `focal_length`"):
        watch(counter, video, mavlink=aircraft.address)
    log = video.with_suffix(".SRT")
    write_subtitles(log, [(*HOME, HEIGHT, 90)])
    log.write_text(log.read_text().replace("[focal_len: 24.00]", ""))
    record = next(watch(counter, video, count_blind=True))
    assert record["telemetry"] == "no lens" and not {"gsd", "map_points"} & record.keys()
    assert next(watch(counter, video, count_blind=True, focal_length=24))["telemetry"] == "ok"


def test_a_height_that_the_objects_contradict_gives_no_scale_or_place(tmp_path):
    counter = load(build_bundle(tmp_path / "model", gsd=0.1, object_size=(12, 20, 28)), threads=1)
    video = write_video(tmp_path / "a.avi", [IMAGE] * 3)
    heights = (HEIGHT * 3, HEIGHT * 3, HEIGHT)
    write_subtitles(video.with_suffix(".SRT"), [(*HOME, height, 90) for height in heights])
    records = list(watch(counter, video, count_blind=True))
    assert [record["telemetry"] for record in records] == ["wrong height", "wrong height", "ok"]
    assert records[1]["scale"] == 1 and "map_points" not in records[1]
    # The objects may all be lorries, so the remedy must work even then.
    assert next(watch(counter, video, count_blind=True, height=HEIGHT * 3))["telemetry"] == "ok"


def test_a_log_with_only_an_altitude_takes_the_height_that_is_given(model, tmp_path):
    counter, video = load(model, threads=1, nadir=True), write_video(tmp_path / "a.avi", [IMAGE])
    line = "[focal_len : 240] [latitude: 47.37] [longtitude: 8.55] [altitude: 460.1]"
    video.with_suffix(".SRT").write_text(f"1\n00:00:00,000 --> 00:00:01,000\n{line}\n")
    assert next(watch(counter, video, count_blind=True))["telemetry"] == "missing"
    record = next(watch(counter, video, count_blind=True, height=HEIGHT))
    assert (record["telemetry"], record["gsd"]) == ("ok", pytest.approx(0.1, rel=1e-3))


@pytest.mark.slow
def test_messages_are_asked_for_and_counts_do_not_flood_the_radio(aircraft):
    with Autopilot(aircraft.address) as autopilot:
        asked = until(lambda: aircraft.received("COMMAND_LONG"))
        assert (asked[0].command, asked[0].target_system) == (511, 7)
        wanted = (mavlink.MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS, 100_000)

        def times_asked():
            return [(m.param1, m.param2) for m in aircraft.received("COMMAND_LONG")].count(wanted)

        until(lambda: times_asked() >= 2)  # since a radio may lose the first
        for count in range(1000):
            autopilot.send_count(count)
    until(lambda: 999 in [value.value for value in aircraft.received("NAMED_VALUE_FLOAT")])
    assert len(aircraft.received("NAMED_VALUE_FLOAT")) < 100


def test_a_tcp_link_is_opened_again_and_prints_nothing(capfd):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        with Autopilot(f"tcp:127.0.0.1:{server.getsockname()[1]}") as autopilot:
            server.accept()[0].close()
            with server.accept()[0] as second:
                assert (
                    mavlink.MAVLink(None).parse_buffer(second.recv(99))[0].get_type() == "HEARTBEAT"
                )
            assert status_of(autopilot) == "missing"
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("address", ["14550", "flight.tlog", "udpin:127.0.0.1:99999"])
def test_a_wrong_address_is_refused(address):
    with pytest.raises(EdgecountError, match="not a MAVLink address"):
        Autopilot(address)


def test_the_command_takes_an_autopilot(cli, model, aircraft, tmp_path):
    video = write_video(tmp_path / "down.avi", [IMAGE] * 3)
    flags = ("--mavlink", aircraft.address, "--focal-length", 24, "--count-blind", "--csv")
    done = cli("watch", video, "-m", model, *flags, "--points", tmp_path)
    row = list(csv.DictReader(done.stdout.splitlines()))[-1]
    assert (row["telemetry"], row["latitude"]) == ("ok", "47.37")
    assert json.loads((tmp_path / "000002.geojson").read_text())["features"]


def test_a_recording_takes_its_pose_from_the_subtitles(model, tmp_path):
    video = write_video(tmp_path / "DJI_0001.avi", [IMAGE] * 15)
    write_subtitles(video.with_suffix(".SRT"), [(*HOME, HEIGHT, 90)] + [None] * 14)
    first, *_, last = watch(load(model, threads=1), video, count_blind=True)
    assert (first["telemetry"], first["gsd"]) == ("ok", pytest.approx(0.1, rel=1e-3))
    assert (last["telemetry"], "map_points" in last) == ("stale", False)

    write_subtitles(video.with_suffix(".SRT"), [(*HOME, HEIGHT / 2, 0)], gimbal=False)
    assert next(watch(load(model, threads=1), video, count_blind=True))["telemetry"] == "missing"
    record = next(watch(load(model, threads=1, nadir=True), video, count_blind=True))
    assert record["scale"] == pytest.approx(0.5, abs=0.01) and "map_points" not in record

    video.with_suffix(".SRT").write_text("1\n00:00:00,000 --> 00:00:01,000\nGood morning.\n")
    assert "telemetry" not in next(watch(load(model, threads=1), video, count_blind=True))


@pytest.mark.parametrize(
    ("text", "height", "lens"),
    [
        ("[focal_len : 240] [latitude: 47.37] [longtitude: 8.55] [rel_alt: 60.1]", 60.1, 24),
        ("[focal_len : 240] [dzoom_ratio: 10000, delta:0] GPS (8.55, 47.37, 19) H 9m", 9, 24),
        ("[focal_len : 240] [dzoom_ratio: 20000, delta:0] GPS (8.55, 47.37, 19) H 9m", 9, None),
        ("[focal_len: 24.00] [dzoom_ratio: 1.00] GPS (8.55, 47.37, 19) H 9m", 9, 24),
        ("[focal_len: 24.00] [dzoom_ratio: 1.50] GPS (8.55, 47.37, 19) H 9m", 9, None),
        ("HOME(8.1,47.1) 2017.08.05 14:11:51\nGPS(8.55,47.37,16) BAROMETER:31.9", 31.9, None),
        ("F/2.8, SS 320, GPS (8.55, 47.37, 19), D 24.26m, H 42.00m, H.S 2.10m/s", 42, None),
        ("HOME(8.1,47.1) 2017.8.5 14:11:51\nGPS(8.55,47.37,16) Hb:12.5 Hs:12.5", 12.5, None),
        ("2022.06.21 16:07:57\nGPS(47.37,8.55,0.0M) BAROMETER:84.1M", 84.1, None),
    ],
)  # fmt: skip
def test_older_drones_logs_are_read(tmp_path, text, height, lens):
    (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n")
    cue = FlightLog(tmp_path / "a.srt").at(1.5)
    assert (cue.longitude, cue.latitude, cue.height, cue.focal_length) == (*HOME, height, lens)


def test_a_log_of_one_line_a_second_is_interpolated_but_not_across_a_gap(tmp_path):
    line = "GPS ({}, 47.37, 15), H {}m, F.PRY (5.0°, -2.0°, 9.0°), G.PRY (-90.0°, 0.0°, 112.0°)"
    cues = [
        f"{at}\n00:00:0{at},000 --> 00:00:0{at + 1},000\n{line.format(longitude, height)}\n"
        for at, longitude, height in [(0, 8.55, 40), (1, 8.5504, 44), (8, 8.56, 90)]
    ]
    (tmp_path / "a.srt").write_text("\n".join(cues), encoding="utf-8")
    log = FlightLog(tmp_path / "a.srt")
    assert log.at(0.25)[2:5] == pytest.approx((8.5501, 47.37, 41), abs=1e-8)
    assert log.at(0.25).attitude == pytest.approx((112, 0, 0), abs=1e-6)
    assert (log.at(1.5).longitude, log.at(5)) == (8.5504, None)
