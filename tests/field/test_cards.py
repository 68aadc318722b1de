"""A camera's card as one recording: its clock, its joins, and going on after a kill."""

import json
import shutil
import subprocess
import threading
from contextlib import closing
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest
import pyvips

from edgecount_runtime import EdgecountError, load, watch
from edgecount_runtime.store import StoreReader
from edgecount_runtime.streams import progress, resuming
from edgecount_runtime.video import open_feed
from edgecount_runtime.video.clocks import name_time
from squares import passing, picture

GATE = {
    "type": "Feature",
    "properties": {"name": "gate"},
    "geometry": {"type": "LineString", "coordinates": [[0, 96], [192, 96]]},
}
TRAFFIC = passing() + passing(-1, 1) + passing(1, 2) + passing(-1) + passing(1, 1)  # ten seconds
SEVEN = "2026-03-02T07:00:00"


@pytest.fixture(scope="module")
def counter(squares):
    return load(squares, "onnxruntime", scale=1, zones=[GATE])


def write(path, frames, rate=10):
    """Without loss, so that a piece has the very pixels of the whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name("scratch.avi")
    writer = cv2.VideoWriter(str(scratch), cv2.VideoWriter.fourcc(*"FFV1"), rate, (192, 192))
    for frame in frames:
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    return scratch.rename(path)


def write_card(folder, spans, frames=TRAFFIC):
    """Each file is named after the whole second in which it begins."""
    name = "ch01_202603020700{:02}_{}.avi".format
    return [write(folder / name(a // 10, n), frames[a:b]) for n, (a, b) in enumerate(spans)]


def of_type(records, kind, *keys):
    return [tuple(each[key] for key in keys) for each in records if each["type"] == kind]


def crossings(records):
    return of_type(records, "crossing", "direction", "class", "track", "frame", "elapsed")


def gaps(records):
    return of_type(records, "gap", "elapsed", "until")


def feed_of(source, zone="UTC", **options):
    return open_feed(source, "bgr", None, 5, time_zone=zone, **options)


def clock_of(source, zone="UTC", **options):
    clock = feed_of(source, zone, **options).clock
    return clock and (clock.local_start.isoformat(), clock.source)


@pytest.fixture(scope="module")
def whole(counter, tmp_path_factory):
    found = crossings(watch(counter, write(tmp_path_factory.mktemp("whole") / "a.avi", TRAFFIC)))
    assert len(found) == 5
    return found


@pytest.mark.parametrize("cuts", [(10, 31, 49, 77), (9, 11, 58, 99), (27, 28, 69, 91)])
def test_a_clip_cut_into_five_files_gives_the_same_crossings(counter, whole, tmp_path, cuts):
    files = write_card(tmp_path, pairwise([0, *cuts, 100]))
    records = list(watch(counter, files[::-1], time_zone="UTC"))
    assert crossings(records) == whole and not gaps(records)
    assert {record["source"] for record in records} == {str(files[0])}


def test_numbered_files_with_no_times_run_on_and_junk_does_no_harm(counter, whole, tmp_path):
    for number, (a, b) in enumerate(pairwise([0, 30, 49, 100]), 9):
        video = write(tmp_path / f"DCIM/part{number}.avi", TRAFFIC[a:b])
    for name in ("part9.LRV", "._part9.avi", ".Trashes/part1.avi", "$RECYCLE.BIN/part2.avi"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(video, tmp_path / name)
    cv2.imwrite(str(tmp_path / "DCIM/part9.jpg"), TRAFFIC[0])
    (tmp_path / "index.bin").write_bytes(bytes(99))
    records = list(watch(counter, tmp_path))
    assert crossings(records) == whole and not any("clock" in record for record in records)


@pytest.mark.parametrize(
    "spans",
    [[(0, 57), (23, 100)], [(0, 36), (26, 78), (65, 100)], [(0, 60), (0, 60), (20, 40), (60, 100)]],
)
def test_files_that_overlap_are_counted_once(counter, whole, tmp_path, spans):
    write_card(tmp_path, spans)
    records = list(watch(counter, tmp_path))
    assert crossings(records) == whole and not gaps(records)


@pytest.mark.parametrize("middle", [None, b"", b"not a video" * 99])
def test_time_between_files_or_an_unreadable_one_is_a_gap(counter, tmp_path, middle):
    files = write_card(tmp_path, [(0, 40), (40, 60), (60, 100)])
    files[1].unlink() if middle is None else files[1].write_bytes(middle)
    records = list(watch(counter, tmp_path, time_zone="Europe/Paris", interval=5))
    assert gaps(records) == [(4, 6)]
    seconds = [f"2026-03-02T06:00:{second:02}" for second in (1, 3, 7, 9)]
    assert [time[:19] for (time,) in of_type(records, "crossing", "time")] == seconds
    assert of_type(records, "flow", "coverage", "clock", "time_zone") == 2 * [
        (0.8, "name", "Europe/Paris")
    ]


@pytest.mark.parametrize(
    ("start", "zone", "interval", "edges"),
    [
        ("2026-07-01T07:14:58", "Europe/London", 900, ["06:00", "06:15", "06:30"]),
        ("2026-10-25T01:59:58+01:00", "Europe/London", 900, ["00:45", "01:00", "01:15"]),
        ("2026-03-02 07:59:58", "Asia/Kolkata", 3600, ["01:30", "02:30", "03:30"]),
    ],
)
def test_intervals_follow_the_local_clock(counter, start, zone, interval, edges):
    options = {"start": start, "time_zone": zone, "interval": interval, "source_fps": 10}
    flows = [each for each in watch(counter, TRAFFIC[:40], **options) if each["type"] == "flow"]
    assert [(each["start"][11:16], each["end"][11:16]) for each in flows] == list(pairwise(edges))
    assert [each["coverage"] for each in flows] == [round(2 / interval, 4)] * 2
    assert [each["lines"]["gate"]["forward"] for each in flows] == [1, 0]


@pytest.mark.parametrize(
    "name",
    [
        "ch01_20260302070000.mp4",
        "192.168.1.64_01_20260302070000000.mp4",
        "NVR_ch1_main_20260302070000_20260302080000.dav",
        "2026-03-02/001/dav/07/07.00.00-07.15.00[R][0@0][0].dav",
        "RecM02_DST20260302_070000_070500_6D28808_1A468F9.mp4",
        "20260302/07/20260302_070000_5A1F.mkv",
        "2026_0302_070000_001F.MP4",
        "NO20260302-070000-000123.mp4",
        "260302_070000_001_FH.MP4",
        "VID_20260302_070000.mp4",
        "DJI_20260302070000_0001_D.MP4",
        "2026-03-02 07-00-00.mkv",
        "Recording 2026-03-02 at 7.00.00 AM.mov",
        "record/20260302/07/00.mp4",
        "PXL_20260302_070000000.mp4",
        "00M00S_1772434800.mp4",
    ],
)
def test_recorders_names(name):
    assert name_time(Path(name)).isoformat().removesuffix("+00:00") == SEVEN


@pytest.mark.parametrize(
    "name", ["GX010123.MP4", "20000101_000012.mp4", "20261399_070000.mp4", "2026-03-02/000123.jpg"]
)
def test_other_numbers_are_no_time(name):
    assert name_time(Path(name)) is None


@pytest.fixture
def tagged(film, ffmpeg, tmp_path):
    """Films of 20 s, unless told otherwise, with a tag."""
    source = film("source.mp4", 20, "-bf 0", rate=1)

    def make(name, time, *options, seconds=20):
        path = tmp_path / "card" / name
        path.parent.mkdir(exist_ok=True)
        options = ["-t", str(seconds), "-metadata", f"creation_time={time}Z", *options]
        subprocess.run([*ffmpeg, "-i", source, "-c", "copy", *options, path], check=True)
        return path

    return make


def test_the_clock_of_a_tag(tagged):
    seven = f"{SEVEN}+01:00"
    android = "-movflags", "use_metadata_tags", "-metadata", "com.android.version=14"
    iphone = *android[:3], f"com.apple.quicktime.creationdate={SEVEN}+0100"
    for name, time, options, expected in [
        ("a.mp4", "2026-03-02T06:00:00", (), (seven, "tag")),
        ("a.mkv", "2026-03-02T06:00:00", (), (seven, "tag")),
        ("b.mp4", "2026-03-02T06:00:20", android, (seven, "tag")),
        ("IMG_1.mov", "2026-05-01T12:00:00", iphone, (seven, "tag")),
        ("GX010001.MP4", SEVEN, ("-metadata", "comment=FIRM"), (seven, "tag")),  # in local time
        ("a.avi", SEVEN, ("-metadata", "date=2026-03-02 07:00:00"), (seven, "tag")),
        ("c.mp4", "1970-01-01T00:00:09", (), None),
        ("VID_20260302_070000.mp4", "2026-03-02T06:00:21", (), (seven, "name")),  # of its end
        ("2026_0302_070000.mp4", SEVEN, (), (seven, "name")),  # in local time
    ]:
        assert clock_of(tagged(name, time, *options), "Europe/Paris") == expected, name
    assert clock_of(tagged("d.mp4", SEVEN), start="2026-05-01T09:30Z")[1] == "start"


def test_tags_that_mark_the_end_show_by_how_the_files_fit(tagged):
    for name, end, seconds in [("a", 20, 20), ("b", 30, 10), ("c", 34, 4)]:
        path = tagged(f"{name}.mp4", f"2026-03-02T07:00:{end}", seconds=seconds)
    assert clock_of(path.parent) == (f"{SEVEN}+00:00", "tag")


def test_the_tags_of_a_later_saving_cost_no_frames(counter, whole, tagged, ffmpeg, tmp_path):
    files = [tagged(f"{n}.mp4", f"2026-03-02T07:00:0{2 * n}") for n in range(3)]
    assert clock_of(files) is None and feed_of(files).length == 60
    for n, frames in enumerate([TRAFFIC[:52], TRAFFIC[52:]]):
        source = ["-i", write(tmp_path / "a.avi", frames), "-c", "copy", "-metadata"]
        files[n] = tmp_path / f"{n}.mkv"
        tag = f"creation_time=2026-03-02T07:00:0{2 * n}Z"
        subprocess.run([*ffmpeg, *source, tag, files[n]], check=True)
    assert crossings(watch(counter, files[:2])) == whole


def test_a_gopros_chapters_share_a_tag_and_have_their_number_first(tagged):
    takes = {"GX010007.MP4": "00", "GX020007.MP4": "00", "GX010008.MP4": "50"}
    files = [tagged(name, f"2026-03-02T07:00:{second}") for name, second in takes.items()]
    feed = feed_of(sorted(files))
    assert feed.files == tuple(files) and feed.length == 70


@pytest.mark.parametrize("day", ["2000-01-01", "1970-01-01"])
def test_a_clock_that_was_never_set_still_shows_the_pauses(counter, tagged, tmp_path, day):
    for second in (0, 4, 50):
        write(tmp_path / f"named/{day} 00-00-{second:02}.avi", TRAFFIC[:40])
    records = list(watch(counter, tmp_path / "named", start=f"{SEVEN}Z"))
    assert gaps(records) == [(8, 50)] and clock_of(tmp_path / "named") is None
    assert of_type(records, "crossing", "time")[-1][0].startswith("2026-03-02T07:00:53")
    files = [tagged(f"{n}.mp4", f"{day}T00:0{minute}:00") for n, minute in enumerate((1, 3, 1))]
    assert feed_of(files[:2]).length == 140
    assert feed_of(files).length == 60  # it began again, which must cost no file


def test_names_in_the_hour_that_comes_twice(tmp_path):
    times = ["005000", "012000", "015000", "012001", "015001", "022001"]
    files = [write(tmp_path / f"20261025_{time}.avi", TRAFFIC[:18], 0.01) for time in times]
    feed = feed_of(tmp_path, "Europe/London")
    assert feed.files == tuple(files) and feed.length == pytest.approx(3 * 3600, abs=2)


def test_mistakes_are_refused(tmp_path):
    front = write(tmp_path / "20260302_070000F.avi", TRAFFIC[:30])
    write(tmp_path / "20260302_070000R.avi", [255 - frame for frame in TRAFFIC[:30]])
    (tmp_path / "empty").mkdir()
    for source, options, cause in [
        (tmp_path, {}, "two views"),
        (tmp_path / "empty", {}, "no video"),
        ([front, tmp_path / "b.avi"], {}, "no such file"),
        (front, {"start": "7 am"}, "not a time"),
        (front, {"start": "2026-10-25T01:30", "zone": "Europe/London"}, "twice or never"),
        (front, {"zone": "London"}, "unknown"),
        (lambda: TRAFFIC, {"start": datetime(2026, 3, 2)}, "for a recording"),
    ]:
        with pytest.raises(EdgecountError, match=cause):
            feed_of(source, **options)


@pytest.mark.parametrize("timed_by", ["tag", "name", "rate"])
def test_a_folder_of_stills(counter, whole, tmp_path, timed_by):
    for number, frame in enumerate(TRAFFIC[:40]):
        image = pyvips.Image.new_from_array(frame).copy()
        if timed_by == "tag":
            taken = f"2026:03:02 07:00:0{number // 10}"
            image.set_type(pyvips.GValue.gstr_type, "exif-ifd2-DateTimeOriginal", taken)
        name = f"20260302_0700{number * 100:05}" if timed_by == "name" else f"frame{number}"
        image.jpegsave(tmp_path / f"{name}.jpg", Q=100, subsample_mode="off")
    if timed_by == "rate":
        with pytest.raises(EdgecountError, match="source_fps"):
            watch(counter, tmp_path)
        (tmp_path / "frame20.jpg").write_bytes(b"")
    records = list(watch(counter, tmp_path, source_fps=10 if timed_by == "rate" else None))
    assert [each[:2] + each[3:] for each in crossings(records)] == [
        each[:2] + each[3:] for each in whole[:2]
    ]
    assert records[0].get("clock", "rate") == timed_by
    assert gaps(records) == ([(2, 2.1)] if timed_by == "rate" else [])


def saved(path):
    return [json.loads(line) | {"seconds": 0} for line in path.read_text().splitlines()]


def test_a_count_goes_on_after_each_kill_or_stop(counter, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "_EVERY", 0)
    frames = [picture((40, 40, 2))] * 5 + TRAFFIC
    write_card(tmp_path / "card", [(0, 14), (14, 47), (70, 105)], frames)
    options = {"interval": 2, "smooth": 1, "output": tmp_path / "records.jsonl"}
    expected = list(watch(counter, tmp_path / "card", **options | {"output": tmp_path / "one"}))
    for count in (7, 1, 9, 12):
        records = watch(counter, tmp_path / "card", **options)
        assert len(list(islice(records, count))) == count
        records.close()
        with options["output"].open("a") as file:
            file.write('{"type": "crossing"}\n{"type": "cou')  # written since the checkpoint
    stop = threading.Event()
    for _ in watch(counter, tmp_path / "card", stop=stop, **options):
        stop.set()
    assert 0 < len(list(watch(counter, tmp_path / "card", **options))) < len(expected) - 20
    assert saved(options["output"]) == saved(tmp_path / "one") and len(crossings(expected)) >= 3
    assert not list(watch(counter, tmp_path / "card", **options))


def test_a_count_goes_on_however_its_card_is_named_now(counter, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "_EVERY", 0)
    card, output = tmp_path / "card", tmp_path / "records.jsonl"
    files = write_card(card, [(0, 34), (34, 100)])
    list(watch(counter, card, output=tmp_path / "one"))
    for source in (f"{card}/", files):
        with closing(watch(counter, source, output=output)) as records:
            list(islice(records, 9))
    first, *_ = watch(counter, card.rename(tmp_path / "elsewhere"), output=output)
    assert first["frame"] > 9
    assert crossings(saved(output)) == crossings(saved(tmp_path / "one"))
    assert {record["source"] for record in saved(output)} == {str(card)}


def test_another_card_with_the_same_names_and_sizes_is_not_taken_for_counted(counter, tmp_path):
    video, output = write(tmp_path / "a.avi", TRAFFIC[:20]), tmp_path / "records.jsonl"
    size = video.stat().st_size
    list(watch(counter, video, output=output))
    other = write(video, TRAFFIC[10:20] + TRAFFIC[:10]).read_bytes()
    video.write_bytes(other.ljust(size, b"\0")[:size])
    with pytest.raises(EdgecountError, match="other files or settings"):
        list(watch(counter, video, output=output))


def test_a_count_goes_on_in_a_store_unless_that_is_gone(counter, whole, tmp_path, monkeypatch):
    monkeypatch.setattr(resuming, "_EVERY", 0)
    write_card(tmp_path / "card", [(0, 34), (34, 100)])

    def run(count=None):
        with closing(watch(counter, tmp_path / "card", store=tmp_path / "site.db")) as records:
            return list(islice(records, count))

    run(5)
    (tmp_path / "site.db").unlink()
    assert run(25)[0]["frame"] == 0 and run()[0]["frame"] > 10
    with StoreReader(tmp_path / "site.db") as store:
        (stream,) = store.streams()
        assert crossings(store.records(stream, stream.start, stream.end + 1)) == whole


def test_other_records_are_never_replaced_unasked(counter, tmp_path):
    video, output = write(tmp_path / "a.avi", TRAFFIC[:3]), tmp_path / "records.jsonl"
    first = list(watch(counter, video, output=output))
    with pytest.raises(EdgecountError, match="other files or settings"):
        list(watch(counter, video, output=output, interval=5))
    assert len(saved(output)) == len(first)
    list(watch(counter, video, output=output, start=f"{SEVEN}Z", overwrite=True))
    assert len(saved(output)) == len(first) and saved(output)[0]["clock"] == "start"


def test_the_clock_and_the_progress_are_told(counter, tmp_path, monkeypatch):
    lines = []
    monkeypatch.setattr(progress, "_FIRST", 0)
    monkeypatch.setattr(progress.log, "info", lambda text, *parts: lines.append(text % parts))
    write_card(tmp_path, [(0, 10), (10, 20)])
    list(watch(counter, tmp_path, time_zone="Europe/Paris"))
    assert lines[0].endswith("2 files, 0:00:02 long, from 2026-03-02 07:00:00+01:00 by its name")
    assert "of 0:00:02 (" in lines[1] and lines[1].endswith("to go")
