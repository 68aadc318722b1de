"""What waits for an MQTT broker, and what gives way when there is too much of it."""

import json
import sqlite3
from contextlib import closing

import pytest

from edgecount_runtime import EdgecountError
from edgecount_runtime.outputs import outbox
from edgecount_runtime.store import spool as spools


class Outbox(outbox.Outbox):
    def __init__(self, path, most_counts):
        super().__init__(outbox.own_spool(str(path)), "topic", most_counts)

    def add(self, record):
        (self.hold if record["type"] == "count" else self.store)(record)

    def close(self):
        left = self.untaken()
        if self._spool:
            self._spool.close()
        return left


def record(kind, elapsed):
    return {"type": kind, "source": "cam", "elapsed": elapsed}


def taken(box):
    records = (json.loads(message.payload) for message in iter(box.take, None))
    return [(each["type"], each["elapsed"]) for each in records]


@pytest.fixture(params=["whole", "damaged", "full"])
def spool(request, tmp_path, monkeypatch):
    if request.param == "damaged":
        (tmp_path / "spool").write_bytes(b"no database" * 100)
    if request.param == "full":
        monkeypatch.setattr(spools, "spare_space", lambda *_: -1)
    return tmp_path / "spool"


def test_only_counts_are_thinned_out_and_a_gap_takes_their_place(spool):
    box = Outbox(spool, most_counts=2)
    for second, kind in enumerate(["count", "crossing", "count", "count", "flow", "count"]):
        box.add(record(kind, second))
    assert taken(box) == [("gap", 0), ("crossing", 1), ("count", 3), ("flow", 4), ("count", 5)]
    assert box.close() == 2


def test_a_record_stays_until_it_is_delivered_and_no_other_run_sends_it_meanwhile(tmp_path):
    first, beside = Outbox(tmp_path / "spool", 5), Outbox(tmp_path / "spool", 5)
    for second in range(3):
        first.add(record("crossing", second))
    beside.add(record("flow", 9))
    assert taken(beside) == [("flow", 9)]
    first.delivered(first.take())
    assert first.take() and (first.close(), beside.close()) == (1, 0)
    with closing(Outbox(tmp_path / "spool", 5)) as later:
        assert taken(later) == [("crossing", 1), ("crossing", 2), ("flow", 9)]


def test_a_full_spool_keeps_its_flows_and_the_newest_crossings(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(spools.Spool, "largest", 180_000)
    box = Outbox(tmp_path / "spool", 5)
    for second in range(2000):
        box.add(record("crossing" if second % 100 else "flow", second))
    kept = taken(box)
    assert [second for kind, second in kept if kind == "flow"] == list(range(0, 2000, 100))
    assert kept[-1] == ("crossing", 1999) and box.close() == 2000 - len(kept) > 1000
    assert (tmp_path / "spool").stat().st_size < 200_000 and "is full" in caplog.text


def test_a_newer_spool_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "spool")) as database:
        database.execute("PRAGMA user_version = 2")
    before = (tmp_path / "spool").read_bytes()
    with pytest.raises(EdgecountError, match="upgrade edgecount"):
        spools.Spool(tmp_path / "spool")
    assert (tmp_path / "spool").read_bytes() == before
