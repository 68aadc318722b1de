import numpy as np
import pytest

from edgecount.adapting import footage
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import read_image
from edgecount_runtime.zones import read_zones
from footage import tray, write_trays, write_video
from support import save_image


def test_varied_frames_are_chosen_before_neighbours(tmp_path):
    for number, seed in enumerate([0] * 9 + [1, 2] + [0] * 9):
        save_image(tmp_path / f"frame-{number}.png", tray(seed)[0])
    shots = footage.shots_of(footage.files_of(tmp_path), tmp_path / "scratch")
    names = [shot.name for shot in footage.varied(shots, 4)]
    assert names == ["frame-0", "frame-9", "frame-10", "frame-19"]


def test_a_long_video_is_thinned_evenly(tmp_path):
    video = write_video(tmp_path / "road.avi", [tray(0, side=96)[0]] * 40, rate=4)
    frames = footage.video_frames("road", video, tmp_path / "frames", 6)
    assert list(frames) == [f"road-{number:06d}" for number in (0, 8, 16, 24, 32)]
    assert sorted((tmp_path / "frames").iterdir()) == list(frames.values())


def test_a_huge_image_is_cut_up_where_its_zones_are(tmp_path, monkeypatch):
    monkeypatch.setattr(footage, "_MOST_WHOLE", 1e3)
    monkeypatch.setattr(footage, "_PIECE", 50)
    image = tray(0, side=300)[0]
    zones = read_zones({"type": "Polygon", "coordinates": [[[210, 110], [290, 110], [290, 150]]]})
    files = footage.files_of(save_image(tmp_path / "map.png", image))
    (shot,) = footage.shots_of(files, tmp_path / "pieces", zones)
    assert shot.name == "map-000100-000200"
    assert np.abs(read_image(shot.image).astype(int) - image[100:200, 200:]).mean() < 3
    assert shot.wanted()[15, 80] and not shot.wanted()[80, 20]


def test_our_own_outputs_are_not_taken_for_footage(tmp_path):
    write_trays(tmp_path / "out" / "images", [1])
    with pytest.raises(EdgecountError, match="holds no images or videos"):
        footage.files_of(tmp_path, [tmp_path / "out"])
    assert list(footage.files_of(tmp_path / "out", [tmp_path / "out"])) == ["tray-1"]


@pytest.mark.parametrize(("factor", "frames"), [(1, 20), (2, 10), (4, 8)])
def test_the_teacher_gets_as_many_frames_as_it_has_time_for(tmp_path, factor, frames):
    shots = footage.shots_of(footage.files_of(write_trays(tmp_path, range(20))), tmp_path)
    chosen = footage.affordable(shots, 40 * 192**2, lambda _: factor, tmp_path)
    assert len(chosen) == frames and set(chosen) <= set(shots)


def test_frames_too_large_for_that_are_cut_up_and_keep_their_zones(tmp_path, monkeypatch):
    monkeypatch.setattr(footage, "_MOST_WHOLE", 1e3)
    monkeypatch.setattr(footage, "_PIECE", 100)
    monkeypatch.setattr(footage, "_MOST_LABELLED", 1e3)
    image = tray(0, side=400)[0]
    zones = read_zones({"type": "Polygon", "coordinates": [[[310, 210], [390, 210], [390, 250]]]})
    files = footage.files_of(save_image(tmp_path / "map.png", image))
    quarters = footage.shots_of(files, tmp_path / "pieces", zones)
    (shot,) = footage.affordable(quarters, 1e6, lambda _: 1, tmp_path / "pieces")
    assert np.abs(read_image(shot.image).astype(int) - image[200:300, 300:]).mean() < 3
    assert shot.wanted()[15, 80] and not shot.wanted()[80, 20]
