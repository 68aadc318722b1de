"""Recordings as recorders leave them: every second is a frame or a gap."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgecount_runtime import EdgecountError
from edgecount_runtime.video import Gap, open_feed, packets, read_video, recorded_frames
from edgecount_runtime.video.frames import Picture, Sampler, sampled
from edgecount_runtime.video.timeline import Timeline
from films import CODECS, joined, packet_places, spans, split, tenths, times


def erase(path, first, last):
    """Zero those packets, as a memory card can."""
    data = bytearray(path.read_bytes())
    for start, size in packet_places(path)[first : last + 1]:
        data[start : start + size] = bytes(size)
    path.write_bytes(data)


def differs_by(frame, other):
    return np.abs(frame.astype(int) - other).mean()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", CODECS["h265"]),
        ("a.mkv", "-output_ts_offset 600"),
        ("a.flv", ""),
        ("a.avi", CODECS["jpeg"]),
        ("a.mpg", CODECS["mpeg2"]),
        ("a.ts", "-output_ts_offset 95441.5"),  # its clock wraps round
    ],
)
def test_a_whole_file_has_no_gap(film, name, options):
    frames, gaps = split(read_video(film(name, 20, options)))
    assert times(frames) == tenths(range(20)) and not gaps
    assert [(frame.number, frame.damaged) for frame in frames] == [(n, False) for n in range(20)]


@pytest.mark.parametrize("stated", [0, 2**30])  # after a kill, and through a pipe
def test_an_avi_that_was_never_closed_is_read_as_it_is(film, stated):
    video = film("a.avi", 10, CODECS["jpeg"], rate=25)
    data = bytearray(video.read_bytes())
    for at in (data.index(b"avih") + 24, data.index(b"strh") + 40):
        data[at : at + 4] = stated.to_bytes(4, "little")
    data[4:8] = b"\xff" * 4 if stated else bytes(4)
    video.write_bytes(data[: data.rindex(b"idx1")])
    frames, gaps = split(sampled(open_feed(video, "bgr", None, 5).recorded(), Sampler()))
    assert times(frames) == [n / 25 for n in range(10)] and not gaps


def test_uncompressed_pixels_are_not_taken_for_headers(ffmpeg, tmp_path, monkeypatch):
    pixels = b"".join((b"\0\0\1\x67" + bytes([n]) * 12) * 64 for n in range(2, 7))
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "32x32", "-i", "-"]
    subprocess.run([*ffmpeg, *source, "-c", "copy", tmp_path / "a.avi"], input=pixels, check=True)
    monkeypatch.delattr(packets, "_opened_alone")
    assert len(list(read_video(tmp_path / "a.avi"))) == 5


def test_a_file_is_read_without_the_code_for_networks(film):
    code = "import sys; from edgecount_runtime.video import open_feed; "
    code += "open_feed(sys.argv[1], 'bgr', None, 5); assert 'ssl' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, film("a.mp4", 1)], check=True)


def test_a_file_that_was_trimmed_without_encoding_has_no_gap(film, ffmpeg, tmp_path):
    source = ["-ss", "1.8", "-i", film("a.mp4", 30)]
    subprocess.run([*ffmpeg, *source, "-c", "copy", tmp_path / "b.mp4"], check=True)
    frames, gaps = split(read_video(tmp_path / "b.mp4"))
    assert times(frames) == tenths(range(12)) and not gaps


@pytest.mark.parametrize(
    ("name", "codec", "first", "last"),
    [("a.mp4", "h264", 13, 13), ("a.mp4", "h264", 10, 19), ("a.avi", "jpeg", 4, 16)],
)
def test_reading_goes_on_after_damage(film, name, codec, first, last):
    video = film(name, 30, f"{CODECS[codec]} -bf 0")
    erase(video, first, last)
    frames, gaps = split(read_video(video))
    kept = [*range(first), *range(last + 1, 30)]
    assert [frame.number for frame in frames] == kept and times(frames) == tenths(kept)
    assert spans(gaps) == [(first / 10, (last + 1) / 10)] and "decoded" in gaps[0].reason


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.avi", "mpeg4")])
def test_an_end_that_was_never_written_is_a_gap(film, name, codec):
    video = film(name, 30, f"{CODECS[codec]} -bf 0")
    erase(video, 15, 29)
    assert spans(split(read_video(video))[1]) == [(1.5, 3)]


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", "-movflags faststart"), ("a.mkv", ""), ("a.avi", CODECS["jpeg"])],
)
def test_the_rest_of_a_cut_off_file_is_a_gap(film, caplog, name, options):
    video = film(name, 40, f"{options} -bf 0")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    frames, gaps = split(read_video(video))
    assert 10 < len(frames) < 30 and spans(gaps) == [(len(frames) / 10, 4)]
    assert len(list(recorded_frames(video))) == len(frames) and "cut off" in caplog.text


@pytest.mark.parametrize(("name", "pause"), [("a.ts", 600), ("a.mp4", 5), ("a.mkv", 31_536_000)])
def test_a_pause_is_one_gap_and_no_cut(film, name, pause):
    video = film(name, 20, "-fps_mode passthrough -bf 0", f"setpts=PTS+gte(N\\,10)*{pause}/TB")
    frames, gaps = split(read_video(video))
    assert times(frames) == tenths(range(10), range(10 * pause + 10, 10 * pause + 20))
    assert spans(gaps) == [(1, 1 + pause)] and "no frames" in gaps[0].reason


@pytest.mark.parametrize(("rates", "offset"), [((10, 30), 0), ((30, 10), 0), ((30, 1), 600)])
def test_joined_files_each_keep_their_rate(film, rates, offset):
    first = film("1.ts", 3 * rates[0], f"-output_ts_offset {offset}", rate=rates[0])
    frames, gaps = split(read_video(joined(first, film("2.ts", 3 * rates[1], rate=rates[1]))))
    expected = [3 * part + n / rate for part, rate in enumerate(rates) for n in range(3 * rate)]
    assert times(frames) == pytest.approx(expected, abs=0.002) and not gaps


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("mp4", ""),
        ("mov", "-movflags faststart"),
        ("mp4", "-movflags empty_moov"),
        ("flv", ""),
        ("wmv", "-c:v wmv2"),
    ],
)
def test_every_part_of_a_joined_file_is_read(film, suffix, options):
    parts = [film(f"{count}.{suffix}", count, options) for count in (12, 15, 10)]
    frames, gaps = split(read_video(joined(*parts)))
    assert times(frames) == tenths(range(37)) and not gaps
    assert [frame.number for frame in frames] == list(range(37))


@pytest.mark.parametrize("codec", ["h264", "h265", "mpeg4", "mpeg2"])
def test_frames_keep_their_own_size_when_it_changes(film, codec):
    filters = ["null", "crop=144:144", "scale=512:288", "null"]
    parts = [film(f"{n}.ts", 8, CODECS[codec], each) for n, each in enumerate(filters)]
    frames, gaps = split(read_video(joined(*parts)))
    alone = [frame for part in parts for frame in read_video(part)]
    assert times(frames) == tenths(range(32)) and not gaps
    assert all(np.array_equal(a.pixels, b.pixels) for a, b in zip(frames, alone, strict=True))


@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9", "libaom-av1"])
def test_a_webm_may_change_size_too(film, ffmpeg, tmp_path, codec):
    options = f"-c:v {codec} -deadline realtime -usage realtime -cpu-used 8"
    parts = [film(f"{side}.webm", 12, options, f"crop={side}:144") for side in (256, 144)]
    (listed := tmp_path / "parts.txt").write_text("".join(f"file {part.name}\n" for part in parts))
    video = tmp_path / "both.webm"
    subprocess.run([*ffmpeg, "-f", "concat", "-i", listed, "-c", "copy", video], check=True)
    frames, gaps = split(read_video(video))
    alone = [frame for part in parts for frame in read_video(part)]
    assert times(frames) == tenths(range(24)) and not gaps
    assert all(np.array_equal(a.pixels, b.pixels) for a, b in zip(frames, alone, strict=True))


def test_motion_jpeg_may_change_size_too(film):
    parts = [film(f"{side}.mjpeg", 3, CODECS["jpeg"], f"crop={side}:144") for side in (256, 144)]
    frames = list(read_video(joined(*parts), source_fps=10))
    assert [frame.pixels.shape[1] for frame in frames] == [256] * 3 + [144] * 3
    assert times(frames) == tenths(range(6))


def test_pixels_are_made_square_unless_zones_were_drawn_on_them_as_stored(film):
    (square,) = read_video(film("square.mp4", 1))
    video = film("squeezed.mp4", 1, filters="scale=192:144,setsar=4/3")
    for drawn_on in (None, (1280, 720)):
        assert differs_by(next(read_video(video, drawn_on=drawn_on)).pixels, square.pixels) < 6
    assert next(read_video(video, drawn_on=(384, 288))).pixels.shape == (144, 192, 3)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotation_tag_is_obeyed_as_ffmpeg_obeys_it(film, ffmpeg, tmp_path, degrees):
    video = film("a.mp4", 1, filters="scale=192:144,setsar=4/3")
    data = bytearray(video.read_bytes())
    cos, sin = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}[degrees]
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = (np.array([cos, sin, 0, -sin, cos]) << 16).astype(">i4").tobytes()
    video.write_bytes(data)
    size = "256x144" if degrees == 180 else "144x256"
    subprocess.run([*ffmpeg, "-i", video, "-s", size, tmp_path / "shown.png"], check=True)
    assert differs_by(next(read_video(video)).pixels, cv2.imread(str(tmp_path / "shown.png"))) < 4


@pytest.mark.parametrize(("name", "codec"), [("a.h264", "h264"), ("a.mjpeg", "jpeg")])
def test_a_bare_stream_needs_its_rate(film, name, codec):
    video = film(name, 5, CODECS[codec])
    with pytest.raises(EdgecountError, match=r"no time stamps.*source_fps"):
        open_feed(video, "bgr", None, 5)
    assert times(open_feed(video, "bgr", None, 5, 10).recorded()) == tenths(range(5))


def test_a_grey_privacy_mask_is_no_damage(film):
    video = film("a.mp4", 12, filters="drawbox=0:100:256:44:0x828282:fill")
    assert [frame.damaged for frame in read_video(video)] == [False] * 12


def timed(stamps):
    timeline = Timeline(0.1)
    items = list(timeline.timed(Picture(lambda: None, stamp, False) for stamp in stamps))
    gaps = [item for item in items if isinstance(item, Gap)]
    return [round(item[1], 3) for item in items if not isinstance(item, Gap)], gaps


@pytest.mark.parametrize(
    "stamps",
    [
        [0, 0.1, 0.2, 3600, 0.4, 0.5],
        [0, 0.1, 0.2, -3600, 0.4, 0.5],
        [0, 0.1, 0.2, 0.2, 0.4, 0.5],
        [0, 0.1, 0.2, -9, -8.9, -8.8],
        [0] * 10 + [1] * 10 + [2],
    ],
)
def test_stamps_that_stray_repeat_or_restart_cost_no_time(stamps):
    assert timed(stamps) == (tenths(range(len(stamps))), [])


def test_frames_that_damage_held_back_do_not_shift_the_time():
    stamps = [0, 0.1, 0.2, 2.1, 2.2, 0.3, 1.7, 2.3, 2.4]
    pictures = (Picture(lambda: None, stamp, False, 16 * (stamp == 0.2)) for stamp in stamps)
    items = list(Timeline(0.1).timed(pictures))
    assert spans(item for item in items if isinstance(item, Gap)) == [(0.3, 2.1)]
    elapsed = [round(item[1], 3) for item in items if not isinstance(item, Gap)]
    assert elapsed == [0, 0.1, 0.2, 2.1, 2.2, 2.3, 2.4]


@pytest.mark.parametrize("slip", [1 / 24, 0.3])
def test_time_returns_to_the_stamps_after_they_slip_back(slip):
    stamps = [round(n / 24 - slip * (n >= 50), 3) for n in range(2000)]  # as Matroska rounds them
    elapsed, gaps = timed(stamps)
    assert elapsed[200:] == stamps[200:] and min(np.diff(elapsed)) > 0 and not gaps


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0.1, 0.1, 0.1, 0.033, 0, -0.1, 1, -7, 600, -1e6]), max_size=40))
def test_time_only_goes_on_and_gaps_lie_between_frames(steps):
    elapsed, gaps = timed(np.cumsum([0, *steps]).tolist())
    assert len(elapsed) == len(steps) + 1 and (np.diff(elapsed) >= 0).all()
    for gap in gaps:
        assert gap.elapsed < gap.until and round(gap.until, 3) in elapsed
        assert not any(gap.elapsed + 1e-3 < each < gap.until - 1e-3 for each in elapsed)
