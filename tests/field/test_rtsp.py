import json

import pytest

from edgecount_runtime import load, watch
from support import car_park, save_image


def test_a_camera_that_is_killed_restarted_and_frozen(camera, watching, bundle, tmp_path):
    counter = load(bundle, "onnxruntime")
    first, second = car_park(320, 240).image, car_park(400, 304).image
    camera.show(save_image(tmp_path / "first.jpg", first, Q=85))
    run = watching(camera.url, "-m", bundle, "--timeout", 1.5)
    record = run.next("count", width=320)
    assert record["count"] == pytest.approx(counter.count(first).count, rel=0.2)
    assert record["source"].startswith(f"rtsp://***@127.0.0.1:{camera.port}/***")

    camera.kill()
    assert run.next("gap")["count"] is None
    camera.show(save_image(tmp_path / "second.jpg", second, Q=85))
    record = run.next("count", width=400)
    assert record["count"] == pytest.approx(counter.count(second).count, rel=0.2)

    camera.freeze()
    run.next("gap", reason="the camera stopped sending")
    camera.thaw()
    assert run.next("count")["frame"] > record["frame"]

    camera.freeze()
    run.next("gap")
    errors = run.stop()
    assert "320×240 to 400×304" in errors and "Traceback" not in errors
    assert "hunter2" not in errors + json.dumps(run.seen)
    assert all(record["count"] > 5 for record in run.seen if record["type"] == "count")


def test_a_wrong_password_is_a_gap_and_is_not_shown(camera, bundle, tmp_path, capfd, caplog):
    camera.show(save_image(tmp_path / "lot.jpg", car_park().image))
    records = watch(load(bundle, "onnxruntime"), camera.url.replace("2!", "3"), timeout=60)
    gap = next(records)
    records.close()
    assert gap["type"] == "gap" and "login" in gap["reason"]
    assert "hunter" not in "".join(capfd.readouterr()) + caplog.text + json.dumps(gap)
