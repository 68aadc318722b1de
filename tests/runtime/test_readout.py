import numpy as np
import pytest

from edgecount_runtime.bundle.readout import find_peaks, locate_peaks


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


def test_a_position_leans_towards_the_stronger_neighbour():
    score = np.zeros((3, 4), np.float32)
    score[1, 1], score[1, 2] = 0.6, 0.2
    assert locate_peaks(score, np.array([1]), np.array([1]))[0] == pytest.approx([1.75, 1.5])
