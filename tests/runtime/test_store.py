"""A site's history: what is stored, what a kill leaves, and what makes way."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import chain

import numpy as np
import pytest

from edgecount_runtime import EdgecountError
from edgecount_runtime.store import Store, StoreReader, is_store, mean_spaces, shared_names, spool
from site_records import MONDAY, crossing, frame, gap

DAY = 86400


@pytest.fixture
def path(tmp_path):
    return tmp_path / "site.db"


def write(path, records, **options):
    with Store(path, **options) as store:
        assert all(map(store.add, records))


def spans(states):
    return [(s.zone, s.start - MONDAY, s.end - MONDAY, s.value, s.began, s.ended) for s in states]


def read(path, *times):
    """The first stream's states and gaps, in seconds from Monday."""
    with StoreReader(path) as store:
        stream = store.streams()[0]
        gaps = [(g.start - MONDAY, g.end - MONDAY, g.reason) for g in store.gaps(stream)]
        return spans(store.states(stream, *times)), gaps


def crossings(path):
    with StoreReader(path) as store:
        return sorted(r["track"] for stream in store.streams() for r in store.records(stream))


def test_only_changes_are_stored_and_each_at_the_time_when_it_began(path):
    taken = [frame(s, {"A": True}, since={"A": 95}) for s in range(100, 300)]
    write(path, [*(frame(s, {"A": False}) for s in range(100)), *taken, frame(300, {"A": False})])
    states = [("A", 0, 95, 0, 0, 1), ("A", 95, 300, 1, 1, 1), ("A", 300, 300, 0, 1, 0)]
    assert is_store(path) and read(path) == (states, [])
    assert read(path, MONDAY + 100, MONDAY + 200)[0] == states[1:2]


def test_a_gap_or_a_hidden_bay_is_unknown_and_a_blink_breaks_no_stay(path):
    both = {"A": True, "B": True}
    records = [frame(0, both), gap(10), frame(11, both, since={"A": 0, "B": 0})]
    records += [frame(20, both | {"B": None}), gap(30, "black"), gap(35, "black")]
    write(path, [*records, frame(40, both, since={"A": 40}), frame(50, both)])
    states = [("A", 0, 30), ("A", 40, 50), ("B", 0, 20), ("B", 40, 50)]
    assert read(path) == (
        [(*state, 1, 0, 0) for state in states],
        [(10, 11, "the source closed"), (30, 40, "black")],
    )


@pytest.mark.parametrize("first_took", [0.001, 0.003])
def test_a_camera_that_is_started_anew_after_one_frame_has_its_new_model(path, first_took):
    old = frame(0, {"A": True}, frame=0, elapsed=first_took)
    write(path, [old, frame(1, {"A": True}, frame=0, elapsed=0.002, model="new")])
    assert read(path)[1] == [(0, 1, "the camera was started anew, or the clock was set")]
    with StoreReader(path) as store:
        assert [stream.model for stream in store.streams()] == ["new"]


def test_the_time_after_a_power_cut_is_unknown_and_no_stay(path, tmp_path):
    with Store(path) as store:
        for second in range(0, 130, 10):
            store.add(frame(second, {"A": True}))
        for suffix in ("", "-wal"):
            shutil.copy(f"{path}{suffix}", tmp_path / f"cut.db{suffix}")
    write(tmp_path / "cut.db", [frame(s, {"A": True}, started=900) for s in (900, 910)])
    assert read(tmp_path / "cut.db") == (
        [("A", 0, 120, 1, 0, 0), ("A", 900, 910, 1, 0, 0)],
        [(120, 900, "edgecount was not running")],
    )


def test_a_clock_that_is_set_makes_no_stay_and_counts_no_time_twice(path):
    runs = [(0, 0), (60, 0), (5000, 4930), (5060, 4930), (5030, 4890), (5100, 4890)]
    write(path, [frame(second, {"A": True}, started=started) for second, started in runs])
    assert [state[1:3] for state in read(path)[0]] == [(0, 60), (5000, 5060), (5060, 5100)]


def test_a_count_with_no_spaces_is_kept_as_a_mean_for_each_minute(path):
    counts = [None if second >= 150 else 4 * (second % 2) for second in range(180)]
    write(path, [frame(second, {}, count=count) for second, count in enumerate(counts)])
    assert [s[:4] for s in read(path)[0]] == [("", 0, 60, 2), ("", 60, 120, 2), ("", 120, 150, 2)]


def test_a_bay_that_is_taken_out_of_the_file_is_not_unknown_for_ever(path):
    write(path, [frame(0, {"A": True, "B": True}), frame(10, {"A": True}, started=10)])
    with StoreReader(path) as store:
        (stream,) = store.streams()
        assert store.zones(stream) == {"A": 1, "B": 1}
        assert store.zones(stream, MONDAY + 10) == {"A": 1}


@pytest.mark.parametrize("clock", [{}, {"clock": "tag"}])
def test_a_rerun_of_a_recording_never_doubles_its_crossings(path, tmp_path, clock):
    for name, content in {"a": b"first", "b": b"second", "copy of b": b"second"}.items():
        (tmp_path / name).write_bytes(content)

    def run(names, first=0, tracks=0):
        keys = {"camera": None, "source": str(tmp_path / names[0])}
        for second in range(first, 10 * len(names)):
            file = str(tmp_path / names[second // 10])
            yield frame(second, {}, recorded=True, file=file, **clock, **keys)
            if second % 5 == 2:
                yield crossing(second, tracks + second, **keys)

    write(path, run(["a", "b"]))
    write(path, run(["a", "b"], tracks=100))
    assert crossings(path) == [102, 107, 112, 117]
    write(path, run(["a", "b"], first=14, tracks=200))  # it goes on after a kill
    assert crossings(path) == [102, 107, 112, 217]
    write(path, run(["copy of b"], tracks=300))
    assert crossings(path) == [102, 107, 302, 307]
    write(path, run(["a", "b"]))
    assert crossings(path) == [2, 7, 12, 17]
    (tmp_path / "a").write_bytes(b"the next day's card")
    write(path, run(["a"], tracks=400))
    assert crossings(path) == [2, 7, 12, 17, 402, 407]


def days(count, bays=1):
    for hour in range(24 * count + 1):
        yield frame(3600 * hour, {f"A{bay}": bool(hour % 2) for bay in range(bays)})
        yield crossing(3600 * hour, hour)


def test_history_goes_after_its_days_but_an_old_recording_stays(path):
    write(path, [frame(0, {"A": True}, camera="gone"), *days(5)], keep=2)
    assert read(path)[0][0][1] == 3 * DAY - 3600 and crossings(path) == list(range(72, 121))
    old = {"camera": "survey", "recorded": True, "clock": "tag"}
    write(path, [frame(-900 * DAY, {}, started=-900 * DAY, **old), crossing(-900 * DAY, -1, **old)])
    write(path, [frame(5 * DAY + 9, {"A0": True})], keep=2)
    assert crossings(path)[0] == -1


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("jump", [3, 3650, -20000])
def test_a_wrong_clock_takes_no_history(path, jump, restarts):
    def hours(first, last, error=0, bays="AB"):
        for second in range(3600 * first + error, 3600 * last + error, 3600):
            for camera in ("north", "south"):
                states = dict.fromkeys(bays, bool(second // 3600 % 2))
                yield frame(second, states, camera, started=error)

    runs = [hours(0, 120), hours(120, 122, jump * DAY, "A"), hours(122, 124, bays="A")]
    for run in runs if restarts else [chain(*runs)]:
        write(path, run, keep=4)
    with StoreReader(path) as store:
        assert len(store.streams()) == 2
        for stream in store.streams():
            kept = {(s.zone, (s.start - MONDAY) / 3600) for s in store.states(stream)}
            assert kept >= {(bay, hour) for bay in "AB" for hour in range(52, 120)}
            assert ("A", 0) not in kept and not store.gaps(stream, MONDAY + 122 * 3600)


def test_what_waits_for_mqtt_outlasts_a_clock_that_was_behind(path, monkeypatch):
    write(path, days(3), keep=2)
    with Store(path, keep=2) as store:
        with monkeypatch.context() as patch:
            patch.setattr(spool.time, "time", lambda: 60.0)
            store.add(crossing(60 - MONDAY, 1), "topic")
        store.add(frame(3 * DAY + 3600, {"A0": True}))
        assert store.count_after("topic", 0) == 1


def test_history_still_goes_after_a_long_pause_and_nights_count_in_full(path):
    write(path, days(1), keep=4)
    for day in range(100, 110):
        write(path, [crossing(day * DAY + 3600 * hour, day) for hour in range(8)], keep=4)
    assert sorted(set(crossings(path))) == list(range(105, 110))


def test_on_a_full_disk_the_oldest_hours_make_way(path, monkeypatch, caplog):
    records = list(days(30, bays=20))
    write(path, records[:720])
    size = path.stat().st_size
    monkeypatch.setattr(spool, "spare_space", lambda *_: 0)
    write(path, records[720:])
    kept = crossings(path)
    assert path.stat().st_size == size and kept == list(range(kept[0], 721)) and len(kept) > 200
    assert caplog.text.count("nearly full") == 1


def test_with_nothing_to_give_up_it_pauses_and_the_time_is_unknown(path, monkeypatch, caplog):
    monkeypatch.setattr(spool, "_PAUSE", 0)
    with Store(path) as store:
        store.add(frame(0, {"A": True}))
        with monkeypatch.context() as patch:
            patch.setattr(spool, "spare_space", lambda *_: 0)
            assert not any(store.add(frame(second, {"A": False})) for second in (10, 20))
        assert store.add(frame(30, {"A": True})) and not store.failing
    assert [each[:2] for each in read(path)[1]] == [(0, 30)]
    assert caplog.text.count("cannot be written") == 1


def test_what_waits_for_mqtt_is_stored_with_the_history(path):
    view = crossing(3, 0, type="view", picture="private")
    with Store(path) as store:
        for record in [frame(0, {"A": True, "B": True}), frame(1, {"A": True, "B": True}), view]:
            store.add(record, "old")
        for record in [frame(4, {"A": True, "B": False}), gap(5), gap(6)]:
            store.add(record, "old")
    with Store(path) as store:
        assert store.redirect("new", in_use=[]) and not store.count_after("old", 0)
        sent, row = [], 0
        while found := store.next_after("new", row):
            sent, row = [*sent, json.loads(found[0])], found[1]
    bays = [{name: z["occupied"] for name, z in each.get("zones", {}).items()} for each in sent]
    assert bays == [{"A": True, "B": True}, {}, {"B": False}, {"A": None, "B": None}]
    assert "picture" not in sent[1] and sent[-1]["reason"] == "the source closed"


@pytest.mark.parametrize(
    "change",
    [
        "streams SET seen = 'soon'",
        "streams SET seen = 1e300",
        "streams SET seen = 0",
        "zones SET capacity = 'one'",
        "states SET value = x'00'",
        "records SET json = '{\"type\": '",
        "records SET json = '[]'",
    ],
)
def test_a_damaged_value_is_refused_by_a_reader_and_stops_no_count(path, change):
    write(path, [frame(0, {"A": True}), crossing(1, 1), frame(2, {"A": True})])
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"UPDATE {change}")
    with pytest.raises(EdgecountError, match=r"site\.db cannot be read as a store"):
        read(path), crossings(path)
    with Store(path) as store:
        assert store.add(frame(3, {"A": True})) != store.failing


def test_other_files_are_refused_and_left_alone(tmp_path, path):
    (tmp_path / "text").write_text("{}\n" * 100)
    write(tmp_path / "newer", [])
    for name, statement in {
        "other": "CREATE TABLE t (a)",
        "newer": "PRAGMA user_version=2",
    }.items():
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
    for name, cause in {"text": "not a database", "other": "no store", "newer": "upgrade"}.items():
        before = (tmp_path / name).read_bytes()
        for opening in (Store, StoreReader):
            with pytest.raises(EdgecountError, match=cause):
                opening(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    with Store(path), pytest.raises(EdgecountError, match="another edgecount is writing"):
        Store(path)


@pytest.mark.parametrize(
    ("north", "south", "shared"),
    [
        ("A1 A2", "A1 A2", "A1 A2"),
        ("101 102", "102 103", "102"),
        ("bay-1 bay-2", "bay-2 bay-3", "bay-2"),
        ("1 2 3", "1 2", ""),
        ("bay-1 bay-2 B7", "bay-1 bay-2 B7", "B7"),
        ("zone-2 row-2-4 red", "zone-2 row-2-4 red", ""),
    ],
)
def test_bays_that_are_only_numbered_alike_are_not_one_bay(north, south, shared):
    assert shared_names({"north": north.split(), "south": south.split()}) == set(shared.split())


def test_a_bay_that_two_cameras_see_has_one_stay(path):
    def seen(second, camera, start, end):
        return frame(second, {"A": start <= second < end, "1": True}, camera)

    times = range(0, 1001, 5)
    write(path, [r for s in times for r in (seen(s, "a", 100, 500), seen(s, "b", 105, 900))])
    with StoreReader(path) as store:
        capacities, states = store.site()
    assert capacities == {"A": 1, "a/1": 1, "b/1": 1}
    assert spans(states)[:3] == [
        ("A", 0, 105, 0, 0, 1),
        ("A", 105, 500, 1, 1, 0),  # then they disagree for too long
        ("A", 900, 1000, 0, 0, 0),
    ]
    taken, known = mean_spaces(states, MONDAY + np.array([200, 400, 600, 800]))
    assert taken == pytest.approx([3, 2.5, 2]) and known == pytest.approx([3, 2.5, 2])
