"""A site's total, each camera's own model, checking a list, and reloading it."""

import json
import logging

import numpy as np
import pytest

from edgecount_runtime import Camera, EdgecountError, check_cameras, load, watch, watch_cameras
from edgecount_runtime.store import StoreReader
from edgecount_runtime.streams import fleet
from mock_site import Lot, Site, bays, spaces, wait_for, write_bays
from scenery import write_video
from squares import build_bundle, passing, picture


@pytest.fixture(scope="module")
def counter(squares):
    return load(squares, "onnxruntime", threads=1, scale=1)


@pytest.fixture
def reload(caplog):
    caplog.set_level(logging.INFO, "edgecount_runtime")

    def run(site):
        caplog.clear()
        site.reload.set()
        wait_for(lambda: "reloaded" in caplog.text)
        return caplog.text

    return run


def test_the_total_counts_a_shared_bay_once_and_states_what_is_unknown(counter):
    north, south = Lot(0, 1), Lot(0)
    cameras = [Camera("n", north, bays("A1", "A2", "1")), Camera("s", south, bays("A2", "A3", "1"))]
    with Site(counter, cameras) as site:
        site.next(site=spaces(5, 2, 3))
        south.taken = (2,)  # it now says that A2 is free
        site.next(site=spaces(5, 2, 2))
        north.taken = None
        site.next(site=spaces(5, 1, 2))
    assert site.records[0]["site"]["capacity"] == 5 and site.records[0]["site"]["unknown"] >= 2


def test_a_wrong_table_zones_file_or_model_stops_no_other_camera(counter, squares, tmp_path):
    write_video(tmp_path / "a.avi", [picture((45, 45, 0))] * 3)
    write_bays(tmp_path / "good.json", "A1", "A2")
    write_bays(tmp_path / "lost.json", "C1")
    write_bays(tmp_path / "wide.json", "B1", size=(800, 192))
    (tmp_path / "cut.json").write_text('{"type": "Feat')
    build_bundle(tmp_path / "own")
    extras = {"cut": 'zones = "cut.json"', "wide": 'zones = "wide.json"', "typo": '"zo\\nne" = 1'}
    extras |= {"lost": 'model = "none"\nzones = "lost.json"'}
    extras |= {"good": 'zones = "good.json"\nmodel = "own"', "plain": ""}
    tables = [f'[[camera]]\nname = "{n}"\nsource = "a.avi"\n{more}\n' for n, more in extras.items()]
    (path := tmp_path / "site.toml").write_text("".join(tables))

    checks = {each["camera"]: each for each in check_cameras(counter, path, store=tmp_path / "db")}
    assert [name for name in checks if checks[name]["passed"]] == ["good", "plain"]
    assert checks["good"]["spaces"] == spaces(2, 1, 1) and not (tmp_path / "db").exists()
    assert "cut.json" in checks["cut"]["error"] and "\n" not in checks["typo"]["error"]

    records = []
    with pytest.raises(EdgecountError, match="camera 'cut'"):
        records += watch_cameras(counter, path)
    models = {r["camera"]: r["model"] for r in records if r["type"] == "count"}
    assert models == {"good": "own", "plain": "squares"}
    reasons = {r["camera"]: r["reason"] for r in records if r["type"] == "gap"}
    assert reasons == {name: each["error"] for name, each in checks.items() if "error" in each}
    assert records[-1]["site"] == spaces(4, 1, 1)
    assert records[-1]["site_incomplete"] == ["cut", "typo"]


def test_a_reload_applies_only_what_changed_and_works(counter, tmp_path, reload):
    def lost():
        raise ConnectionError

    lots, zones = {name: Lot(0) for name in "abc"}, write_bays(tmp_path / "b.json", "B1")
    cameras = [Camera("a", lots["a"], bays("A1")), Camera("b", lots["b"], zones)]
    with Site(counter, cameras, store=tmp_path / "site.db") as site:
        site.next(site=spaces(2, 2, 0))
        assert "no camera was changed" in reload(site)
        write_bays(zones, "B1", "B2")
        assert "reloaded: 'b' started" in reload(site)
        site.next(site=spaces(3, 2, 1))

        for spoil in (
            lambda: zones.write_text("{"),
            lambda: write_bays(zones, "B", size=(99, 900)),
        ):
            spoil()
            assert "'b' keeps its old settings" in reload(site)
        write_bays(zones, "B1", "B2")
        for wrong in ({"source": lost}, {"model": tmp_path}, {"fps": -1}):
            cameras[1] = Camera(**{"name": "b", "source": lots["b"], "zones": zones} | wrong)
            assert "'b' keeps its old settings" in reload(site)
        cameras[1].name = "a"
        assert "nothing was reloaded" in reload(site)
        site.next(camera="b", site=spaces(3, 2, 1))

        cameras[1] = Camera("c", lots["c"], bays("C1", "C2", "C3"))
        assert "'c' started, 'b' removed" in reload(site)
        site.next(site=spaces(4, 2, 2))
    assert [lot.connections for lot in lots.values()] == [1, 2, 1]
    assert {record["type"] for record in site.of("a")} == {"count"}
    with StoreReader(tmp_path / "site.db") as store:
        assert [len(store.states(stream)) for stream in store.streams()] == [1, 3, 3]


def test_a_model_that_is_exported_again_is_taken_up(counter, tmp_path, reload):
    cameras = [Camera("a", Lot(0), model=build_bundle(tmp_path / "own", licence="MIT"))]
    with Site(counter, cameras) as site:
        site.next(licence="MIT")
        build_bundle(tmp_path / "own", licence="CC0-1.0")
        reload(site)
        site.next(licence="CC0-1.0")


def test_a_camera_that_cannot_start_has_unknown_spaces_until_it_is_mended(
    counter, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(fleet, "_RETRY", 0.2)
    zones, store = write_bays(tmp_path / "b.json", "B1", "B2"), tmp_path / "site.db"
    cameras = [Camera("a", Lot(0), bays("A1")), Camera("b", Lot(), zones)]
    with Site(counter, cameras, store=store) as site:
        site.next(site=spaces(3, 1, 2))
    zones.write_text("")
    with Site(counter, cameras, store=store) as site:
        for _ in range(2):
            site.next(camera="b", type="gap", site=spaces(3, 1, 0))
        assert caplog.text.count("'b' is not counting") == 1
        write_bays(zones, "B1", "B2")
        site.next(site=spaces(3, 1, 2))


def test_the_default_budget_grows_with_the_cameras(counter):
    frame = np.zeros((1080, 1920, 3), np.uint8)
    cameras = [Camera(str(number), [frame], scale=0.05) for number in range(40)]
    records = list(watch_cameras(counter, cameras, count_blind=True))
    assert [record["type"] for record in records] == ["count"] * 40


def test_a_reload_does_not_take_the_memory_of_cameras_that_are_counting(squares, reload):
    cameras = [Camera("first", Lot(0))]
    with Site(load(squares, "onnxruntime", threads=1, max_memory="100M"), cameras) as site:
        site.next(type="count")
        cameras += [Camera(str(number), []) for number in range(30)]
        assert "was not added: the memory budget has no room" in reload(site)
        assert site.next(camera="first")["type"] == "count"


def test_one_recording_counted_twice_into_a_store(squares, tmp_path):
    counter = load(squares, "onnxruntime", threads=1, scale=1, zones=bays(lines=["gate"]))
    video = write_video(tmp_path / "road.avi", passing() + passing(-1))
    for start in (None, None, "2026-03-02T07:00Z", "2026-03-02T08:00Z"):
        records = list(watch(counter, video, store=tmp_path / "site.db", start=start))
        with StoreReader(tmp_path / "site.db") as store:
            (stream,) = store.streams()
            stored = list(store.records(stream))
        assert stored == json.loads(json.dumps([r for r in records if r["type"] != "count"]))
        assert sum(record["type"] == "crossing" for record in stored) == 2
