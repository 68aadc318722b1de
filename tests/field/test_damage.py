"""Damage that FFmpeg passes over in silence, and whole files that only look damaged."""

import subprocess

import pytest

from edgecount_runtime.video import read_video
from edgecount_runtime.video.flaws import is_flawed
from films import CODECS, joined, packet_places, spans, split, tenths, times


def cut_off(path, share=0.6):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share) | 1])
    return path


def whole(frames):
    return times(frame for frame in frames if not frame.damaged)


@pytest.mark.parametrize(
    ("codec", "filling", "is_closed"),
    [
        ("jpeg", b"\0", True),
        ("jpeg", b"", True),
        ("jpeg", b"\0", False),
        ("mpeg4", b"\xa7", True),
        ("h264", b"\0", True),
    ],
)
def test_a_hole_in_an_avi_is_a_gap_where_it_lies(film, codec, filling, is_closed):
    video = film("a.avi", 60, f"{CODECS[codec]} -bf 0 -sc_threshold 0")
    data, places = bytearray(video.read_bytes()), packet_places(video)
    first, last = places[22][0] + places[22][1] // 2, places[35][0] + places[35][1] // 2
    data[first:last] = filling * (last - first)
    video.write_bytes(data if is_closed else data[: data.rindex(b"idx1")])
    frames, gaps = split(read_video(video))
    [(start, end)] = spans(gaps)
    slack = 0 if filling and is_closed else 0.2
    assert start == pytest.approx(2.3, abs=0.11) and end == pytest.approx(3.6, abs=slack + 0.11)
    assert times(frames)[-1] == pytest.approx(5.9, abs=slack)
    if codec != "jpeg":  # those before the next key frame are built on what was lost
        assert [at for at in whole(frames) if at > 2.3] == tenths(range(40, 60))


def test_the_rest_of_a_cut_off_wmv_is_a_gap(film):
    frames, gaps = split(read_video(cut_off(film("a.wmv", 40, "-c:v wmv2 -q 3"))))
    assert 10 < len(frames) < 30 and spans(gaps) == [(len(frames) / 10, 4)]


@pytest.mark.parametrize("name", ["a.mpg", "a.vob", "a.ts"])
def test_an_mpeg_stream_that_ends_within_a_packet_ends_with_a_gap(film, name):
    frames, gaps = split(read_video(cut_off(film(name, 40, CODECS["mpeg2"]))))
    assert [gap.elapsed for gap in gaps] == pytest.approx([len(frames) / 10])
    assert "cut off" in gaps[0].reason


@pytest.mark.parametrize("codec", ["h264", "h265"])
def test_frames_without_a_stamp_keep_their_time(film, codec):
    frames, gaps = split(read_video(film("a.mpg", 40, CODECS[codec])))
    assert not gaps and times(frames) == tenths(range(40))


@pytest.mark.parametrize("name", ["a.mpg", "a.vob"])
@pytest.mark.parametrize("codec", ["mpeg2", "h264"])
def test_an_mpg_that_is_cut_between_its_packets_ends_with_a_gap(film, name, codec):
    video = film(name, 40, CODECS[codec])
    assert not split(read_video(video))[1]
    data = video.read_bytes()
    for sectors in (len(data) // 4096, len(data) // 2048 - 1):
        video.write_bytes(data[: 2048 * sectors])
        assert "cut off" in split(read_video(video))[1][-1].reason


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("mp4", "-movflags faststart"),
        ("mkv", ""),
        ("flv", ""),
        ("wmv", "-c:v wmv2 -q 3"),
        ("avi", CODECS["jpeg"]),
    ],
)
def test_a_file_that_follows_a_cut_off_one_is_read_at_its_time(film, suffix, options):
    first, second = (film(f"{n}.{suffix}", n, f"{options} -bf 0") for n in (40, 30))
    frames, gaps = split(read_video(joined(cut_off(first), second)))
    assert times(frames)[-30:] == tenths(range(40, 70))
    assert spans(gaps) == [((len(frames) - 30) / 10, 4)]


def test_a_part_that_lost_its_index_is_a_gap_of_about_its_length(film):
    parts = film("1.mp4", 20), cut_off(film("2.mp4", 40), 0.5), film("3.mp4", 30)
    frames, gaps = split(read_video(joined(*parts)))
    assert len(frames) == 50 and spans(gaps) == [(2, pytest.approx(4, abs=0.5))]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("b.mkv", "-c:v copy"),
        ("b.flv", "-c:v copy -c:a aac"),
        ("b.mp4", "-c:v copy -movflags empty_moov+frag_keyframe"),
        ("b.mp4", "-c:v copy"),
        ("b.ts", "-c:v copy"),
        ("b.wmv", "-c:v wmv2"),
    ],
)
def test_sound_may_outlast_the_pictures_by_any_time(film, ffmpeg, tmp_path, name, options):
    sources = ["-i", film("a.mp4", 20, "-bf 0"), "-f", "lavfi", "-i", "sine=d=9:r=22050"]
    subprocess.run([*ffmpeg, *sources, *options.split(), tmp_path / name], check=True)
    frames, gaps = split(read_video(tmp_path / name))
    assert len(frames) == 20 and not gaps


@pytest.mark.parametrize("name", ["b.mkv", "b.flv"])
def test_sound_does_not_hide_a_wiped_end(film, ffmpeg, tmp_path, name):
    sources = ["-i", film("a.mp4", 40, "-bf 0"), "-f", "lavfi", "-i", "sine=d=4:r=22050"]
    subprocess.run([*ffmpeg, *sources, "-c:v", "copy", "-c:a", "aac", tmp_path / name], check=True)
    data = bytearray((tmp_path / name).read_bytes())
    data[len(data) // 2 : -100] = bytes(len(data) - len(data) // 2 - 100)
    (tmp_path / name).write_bytes(data)
    assert split(read_video(tmp_path / name))[1][-1].until == pytest.approx(4, abs=0.2)


@pytest.mark.parametrize("codec", ["h264", "h265"])
def test_wiped_bytes_spoil_a_frame_and_those_built_on_it(film, codec):
    options = CODECS[codec].replace("pools=none", "pools=none:bframes=0:scenecut=0")
    video = film("a.mp4", 40, f"{options} -bf 0 -crf 12")
    clean, places = video.read_bytes(), packet_places(video)
    for number, share, count in [(10, 0.9, 8), (14, 0.5, 8), (20, 0.95, 10**6)]:
        start, size = places[number]
        data, at = bytearray(clean), start + int(share * size)
        count = min(count, start + size - at)
        data[at : at + count] = bytes(count)
        video.write_bytes(data)
        spoilt = range(number, number // 10 * 10 + 10)
        assert whole(split(read_video(video))[0]) == [n / 10 for n in range(40) if n not in spoilt]


@pytest.mark.parametrize("filling", [b"", b"\0", b"\x5a"])
def test_packets_lost_from_a_transport_stream_spoil_their_frame(film, filling):
    video = film("a.ts", 30, CODECS["h265"] + ":bframes=0:scenecut=0 -crf 12")
    data, (start, size) = bytearray(video.read_bytes()), packet_places(video)[10]
    at = start + size * 9 // 10
    data[at : at + 376] = filling * 376
    video.write_bytes(data)
    assert whole(split(read_video(video))[0]) == tenths(range(10), range(20, 30))


@pytest.mark.parametrize("codec", ["libvpx-vp9", "libvpx", "mpeg4"])
@pytest.mark.parametrize(("frames", "wiped"), [(30, 10), (10, 0)])
def test_a_wiped_sector_is_found_in_other_codecs_too(film, codec, frames, wiped):
    video = film("a.mkv", frames, f"-c:v {codec} -b:v 2M")
    assert not any(frame.damaged for frame in split(read_video(video))[0])
    data, (start, size) = bytearray(video.read_bytes()), packet_places(video)[wiped]
    data[start + size // 2 : start + size // 2 + 512] = bytes(512)
    video.write_bytes(data)
    sound = [frame.number for frame in split(read_video(video))[0] if not frame.damaged]
    assert sound == [*range(wiped), *range(wiped + 10, frames)]


def test_padding_and_a_cameras_own_units_are_no_flaw():
    private, picture = b"\0\0\1\x4e\x01\0\0\0\0\x07", b"\0\0\0\1\x26\x01\xaf\0\0\3\x01\x80"
    assert not is_flawed(b"hevc", private + picture + bytes(15) + picture)
    assert is_flawed(b"hevc", picture + b"\0\0\0\x55")
