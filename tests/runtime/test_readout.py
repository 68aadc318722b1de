import numpy as np
import pytest

from edgecount_runtime.bundle.readout import PeakDecoder, Peaks, find_peaks, locate_peaks


def test_peaks_beat_their_window_and_the_threshold():
    score = np.zeros((5, 8), np.float32)
    score[0, 0], score[1, 1], score[4, 7], score[2, 4] = 0.9, 0.8, 0.6, 0.2
    assert np.argwhere(find_peaks(score, 0.3, 1)).tolist() == [[0, 0], [4, 7]]


def test_a_plateau_is_one_peak():
    score = np.zeros((4, 4), np.float32)
    score[1:3, 1:3] = 0.7
    assert np.argwhere(find_peaks(score, 0.3, 1)).tolist() == [[1, 1]]


def test_no_peaks():
    assert not find_peaks(np.zeros((1, 1), np.float32), 0.3, 1).any()


def described(*cells):
    """Maps of 3×5 cells, from rows of column, row, score, offset and size."""
    maps = {"score": 1, "offset": 2, "log_size": 2}
    maps = {name: np.zeros((channels, 3, 5), np.float32) for name, channels in maps.items()}
    for x, y, score, offset, size in cells:
        maps["score"][:, y, x], maps["offset"][:, y, x] = score, offset
        maps["log_size"][:, y, x] = np.log(size)
    return maps


@pytest.mark.parametrize(
    ("second", "size", "count"),
    [
        pytest.param((2, 1, 0.6, (0, 0), 10), 10, 2, id="two small neighbours"),
        pytest.param((2, 1, 0.6, (-0.9, 0), 10), 10, 1, id="two cells of one object"),
        pytest.param((2, 1, 0.6, (0, 0), 10), 22.8, 2, id="just beyond the spacing"),
        pytest.param((2, 1, 0.6, (0, 0), 10), 22.9, 1, id="just within it"),
        pytest.param((2, 1, 0.6, (0, 0), 99), 10, 2, id="the loser's size has no say"),
        pytest.param((2, 1, 0.6, (0, 0), 10), (30, 10), 1, id="the width is for x"),
        pytest.param((1, 2, 0.6, (0, 0), 10), (30, 10), 2, id="the height is for y"),
        pytest.param((2, 2, 0.6, (-1, 0), 10), 10, 2, id="close on one axis only"),
        pytest.param((2, 1, 0.6, (-9, 0), 10), 12, 1, id="the offset is clipped"),
        pytest.param((3, 1, 0.6, (-1, 0), 10), 99, 2, id="beyond the radius"),
        pytest.param((2, 1, 0.9, (0, 0), 10), 30, 1, id="a tie goes to the first"),
        pytest.param((2, 1, 0.9, (0, 0), 30), 10, 2, id="and so the first's size decides"),
    ],
)
def test_with_a_spacing_only_the_cells_of_one_object_compete(second, size, count):
    maps = described((1, 1, 0.9, (0, 0), size), second)
    found = PeakDecoder(0.3, spacing=0.35).objects(maps, 8)
    assert len(found) == Peaks(0.3, 1, 0.35).cells(maps, 8).sum() == count
    assert found.xy[0].tolist() == [12, 12]


def test_a_hidden_cell_hides_others_too():
    maps = described(*((x, 0, 0.9 - x / 10, (0, 0), 30) for x in range(3)))
    assert PeakDecoder(0.3, spacing=0.35).objects(maps, 8).xy.tolist() == [[4, 4]]
    assert len(PeakDecoder(0.3, spacing=0.35).objects(maps, 16)) == 3
    assert len(PeakDecoder(0.95, spacing=0.35).objects(maps, 8)) == 0


def test_a_position_leans_towards_the_stronger_neighbour():
    score = np.zeros((3, 4), np.float32)
    score[1, 1], score[1, 2] = 0.6, 0.2
    assert locate_peaks(score, np.array([1]), np.array([1]))[0] == pytest.approx([1.75, 1.5])
