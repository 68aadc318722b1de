"""For bays, only key frames are decoded. Times, gaps and pixels are as if every frame were."""

import subprocess

import numpy as np
import pytest

from edgecount_runtime import load, watch
from edgecount_runtime.video import Decoding, Gap
from edgecount_runtime.video.files import timed_pictures
from films import CODECS, packet_places
from scenery import box, write_zones
from support import car_park, save_image

CLOSED_H265 = CODECS["h265"] + ":open-gop=0"
MOVING = "scroll=horizontal=0.01"


def read(video, keys_only):
    """The times of all the frames and gaps, and the pixels of those that are decoded and whole."""
    places, pixels = [], {}
    for item in timed_pictures(video, decoding=Decoding(keys_only=keys_only)):
        is_gap = isinstance(item, Gap)
        places.append((None if is_gap else item.number, round(item.elapsed, 3)))
        if not (is_gap or item.picture.skipped or item.picture.damaged):
            pixels[item.number] = item.picture.convert()
    return places, pixels


def decoded_frames(video):
    (places, pixels), (all_places, all_pixels) = read(video, True), read(video, False)
    assert places == all_places
    assert all(np.array_equal(pixels[number], all_pixels[number]) for number in pixels)
    return list(pixels)


@pytest.mark.parametrize(
    ("name", "options", "filters"),
    [
        ("a.mp4", "-bf 0", MOVING),
        ("a.mp4", "-bf 3", MOVING),
        ("a.mkv", "-output_ts_offset 600", MOVING),
        ("a.mp4", CLOSED_H265, MOVING),
        ("a.mp4", "-g 5", MOVING),  # every other one is enough
        ("a.mkv", "", "setsar=4/3"),
    ],
)
def test_key_frames_and_the_last_are_decoded(film, name, options, filters):
    assert decoded_frames(film(name, 35, options, filters)) == [0, 10, 20, 30, 34]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", "-g 30"),
        ("a.mp4", "-bf 0 -intra-refresh 1"),
        ("a.mp4", CODECS["h265"]),  # frames before its key frames are built on them
        ("a.mkv", CODECS["mpeg4"]),
        ("a.ts", ""),
    ],
)
def test_every_frame_is_decoded_where_key_frames_will_not_do(film, name, options):
    assert decoded_frames(film(name, 35, options, MOVING)) == list(range(35))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_key_frames_may_become_rare(film, name):
    video = film(name, 90, "-g 999 -force_key_frames 0,1,2,4,5", MOVING)
    assert decoded_frames(video) == [0, 10, 20, 40, *range(50, 90)]


@pytest.mark.parametrize("before", ["-ss 1.8", "-display_rotation 90"])
def test_what_only_the_container_states_is_obeyed(film, ffmpeg, tmp_path, before):
    video, copy = film("a.mp4", 30, filters=MOVING), tmp_path / "b.mp4"
    if subprocess.call([*ffmpeg, *before.split(), "-i", video, "-c", "copy", copy]):
        tag = ["-metadata:s:v", "rotate=90"]  # before FFmpeg 6
        subprocess.run([*ffmpeg, "-i", video, "-c", "copy", *tag, copy], check=True)
    assert decoded_frames(copy) == (list(range(12)) if "-ss" in before else [0, 10, 20, 29])


@pytest.mark.parametrize(("first", "share"), [(10, 1), (13, 1), (10, 0.5)])
def test_damage_is_the_same_gap_and_gives_no_wrong_picture(film, first, share):
    video = film("a.mp4", 40, "-bf 0", MOVING)
    data, (start, size) = bytearray(video.read_bytes()), packet_places(video)[first]
    wiped = round(share * size)
    data[start + size - wiped : start + size] = bytes(wiped)
    video.write_bytes(data)
    frames = decoded_frames(video)
    assert {0, 20, 30} <= set(frames) and first not in frames


@pytest.fixture
def counter(bundle, tmp_path):
    zones = write_zones(tmp_path, {"left": box(0, 0, 128, 144)}, capacity=40)
    return load(bundle, "onnxruntime", zones=zones)


def test_spaces_are_counted_on_key_frames_unless_more_are_asked_for(film, counter):
    video = film("a.mp4", 45, "-g 20")

    def frames(**options):
        return [record["frame"] for record in watch(counter, video, **options)]

    assert frames() == [0, 20, 40, 44]
    assert frames(hold=4) == [0, 8, 16, 24, 32, 40, 44]
    assert frames(fps=1) == [0, 10, 20, 30, 40]
    assert frames(every_frame=True) == list(range(45))


def test_a_camera_is_decoded_at_its_key_frames(camera, counter, tmp_path, monkeypatch):
    monkeypatch.setattr("edgecount_runtime.video.network.decode", None)  # that of every frame
    picture = car_park(256, 144).image
    camera.show(save_image(tmp_path / "lot.jpg", picture, Q=90))
    records = watch(counter, camera.url, timeout=60)
    first, second = next(records), next(records)
    assert second["count"] == pytest.approx(counter.count(picture).count, rel=0.2)
    assert (second["frame"] - first["frame"]) % 5 == 0 and second["frame"] > first["frame"]
    camera.kill()
    assert next(record for record in records if record["type"] == "gap")["count"] is None
    records.close()


def test_a_camera_whose_key_frames_will_not_do_is_decoded_whole(
    camera, counter, tmp_path, monkeypatch
):
    monkeypatch.setattr("edgecount_runtime.video.keys.LONGEST_KEY_STEP", 0.2)
    camera.show(save_image(tmp_path / "lot.jpg", car_park(256, 144).image))
    records = watch(counter, camera.url, timeout=60)
    gap = next(record for record in records if record["type"] == "gap")
    assert "key frames are too rare" in gap["reason"]
    assert [next(records)["type"] for _ in range(3)] == ["count"] * 3
    records.close()
