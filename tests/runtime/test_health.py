"""A camera that cannot see gives gaps, and one that sees little does not."""

import time

import cv2
import numpy as np
import pytest

from edgecount_runtime import load, watch
from support import car_park

IMAGE = car_park().image
ROWS, COLUMNS = np.indices(IMAGE.shape[:2])


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime")


def filmed(scene, noise=2.0, caption=False):
    """With a sensor's noise and a JPEG's blocks."""
    scene = np.broadcast_to(np.atleast_3d(scene), IMAGE.shape)
    pixels = scene + np.random.default_rng(0).normal(0, noise, (*IMAGE.shape[:2], 1))
    pixels = pixels.clip(0, 255).astype(np.uint8)
    if caption:
        cv2.putText(pixels, "2026-03-02 08:15:04 NORTH", (8, 22), 0, 0.6, (255, 255, 255), 2)
    return cv2.imdecode(cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 80))[1], 1)


BLIND = {
    "black": (filmed(0, 0), "black"),
    "capped, with its clock": (filmed(10, 4, caption=True), "black"),
    "no signal": (filmed([[[0, 60, 255]]], 0), "blank"),
    "painted over": (filmed(170 - np.hypot(ROWS - 150, COLUMNS - 200) / 4), "covered"),
    "dazzled": (filmed(255), "blank"),
    "snow": (np.random.default_rng(0).integers(0, 256, IMAGE.shape, np.uint8), "garbled|noise"),
    "smeared": (IMAGE[np.minimum(np.arange(len(IMAGE)), 120)], "garbled"),
}
SEEING = {
    "night": filmed(IMAGE * 0.08, 2),
    "noisy night": filmed(IMAGE * 0.2, 7),
    "mist": filmed(190 + IMAGE * 0.15),
    "infrared": filmed(IMAGE.mean(axis=2)),
    "empty asphalt with one line": filmed(90 + 100 * (abs(COLUMNS - 200) < 2)),
    "letterbox": np.pad(IMAGE, ((60, 60), (0, 0), (0, 0))),
}


@pytest.mark.parametrize("name", BLIND)
def test_a_blind_camera_gives_a_gap_from_its_first_frame(counter, name):
    frame, reason = BLIND[name]
    before, gap, after = watch(counter, [IMAGE, frame, IMAGE])
    assert (gap["type"], gap["count"], gap["frame"]) == ("gap", None, 1)
    assert any(word in gap["reason"] for word in reason.split("|"))
    assert before["count"] == after["count"]


@pytest.mark.parametrize("name", ["black", "dazzled", "empty asphalt with one line"])
def test_no_space_is_free_in_a_photo_that_shows_nothing(counter, name):
    ring = [[0, 0], [200, 0], [200, 200], [0, 200], [0, 0]]
    lot = {"properties": {"capacity": 9}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    spaces = counter.count(BLIND[name][0] if name in BLIND else SEEING[name], zones=[lot]).spaces
    assert (spaces["free"], spaces["unknown"]) == ((0, 9) if name in BLIND else (9, 0))


@pytest.mark.parametrize("name", SEEING)
def test_a_dim_or_empty_scene_is_counted(counter, name):
    assert [record.get("reason") for record in watch(counter, [SEEING[name]])] == [None]


def test_count_blind_counts_as_count_does(counter):
    black = np.zeros_like(IMAGE)
    (record,) = watch(counter, [black], count_blind=True)
    assert record["count"] == counter.count(black).count < 0.5


def test_only_a_live_picture_freezes_and_only_without_noise(counter):
    def camera(noise):
        rng = np.random.default_rng(0)
        for _ in range(3):
            yield IMAGE ^ rng.integers(0, noise + 1, IMAGE.shape, np.uint8)
            time.sleep(0.11)

    def last(frames, **options):
        return list(watch(counter, frames, frozen_after=0.2, timeout=60, **options))[-1]

    assert "frozen" in last(camera(0), live=True)["reason"]
    assert last(camera(1), live=True)["type"] == last(camera(0))["type"] == "count"
