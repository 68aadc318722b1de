"""The methods from before neural networks, on discs that a simulated fixed camera sees."""

import numpy as np
import pytest

import edgecount
from discs import write_discs
from edgecount.data import Sample
from edgecount.studies.methods.chan import segment_features
from edgecount.studies.methods.fixed_camera import area_weights
from edgecount.studies.methods.idrees import pooling, reconcile
from edgecount_runtime import EdgecountError

CLASSICAL = ["lempitsky", "ridge", "chan", "idrees"]


@pytest.mark.parametrize("method", CLASSICAL)
def test_each_errs_far_less_than_the_mean(method, discs):
    summary = edgecount.baseline(method, discs).summary
    assert summary["mae"] < summary["mae_of_mean"] / 4


def test_the_process_is_less_sure_of_a_crowd_unlike_those_it_learnt(tmp_path):
    write_discs(tmp_path / "train", np.arange(24) % 8 + 1)
    write_discs(tmp_path / "test", [4, 32], seed=1)
    usual, packed = edgecount.baseline("chan", tmp_path).per_image
    assert packed["deviation"] > 2 * usual["deviation"]


def test_only_chan_needs_one_size_of_image(discs, tmp_path):
    other = write_discs(tmp_path / "other", [2], size=(40, 30))
    with pytest.raises(EdgecountError, match="one fixed camera"):
        edgecount.baseline("chan", discs, test=other)
    for method in ("ridge", "idrees"):
        assert np.isfinite(edgecount.baseline(method, discs, test=other).summary["mae"])


@pytest.mark.parametrize("method", CLASSICAL)
def test_images_with_nothing_to_learn_give_zero_or_an_error(method, tmp_path):
    empty = write_discs(tmp_path / "empty", [0] * 4)
    if method == "idrees":
        with pytest.raises(EdgecountError, match="both objects and background"):
            edgecount.baseline(method, empty)
    else:
        assert edgecount.baseline(method, empty).summary["mae"] == pytest.approx(0, abs=1e-6)


def test_perspective_gives_a_far_object_the_area_of_a_near_one(tmp_path):
    np.save(tmp_path / "perspective.npy", np.repeat([[10.0], [20.0]], 32, axis=0))
    weights = area_weights(Sample(tmp_path / "a.png", 64, 64, np.zeros((0, 2))), (64, 64))
    far, near = np.zeros((2, 64, 64), bool)
    far[5:15, 5:15], near[40:60, 5:25] = True, True
    rows = [segment_features(s, s.astype(np.float32), s, weights) for s in (far, near)]
    assert len(rows[0]) == 29
    assert rows[0][:2] == pytest.approx(rows[1][:2], rel=0.06)  # the area and the perimeter


def test_the_field_evens_out_noise_and_keeps_a_crowds_edge():
    truth = np.tile([0.0, 0, 0, 40, 40], (6, 1))
    noisy = truth + np.random.default_rng(0).normal(0, 1, truth.shape)
    found = reconcile(truth.shape, [(1, noisy.ravel())], smoothness=2, jump=10)
    assert np.abs(found - truth).mean() < np.abs(noisy - truth).mean() / 2
    assert found.sum() == pytest.approx(noisy.sum())


def test_the_field_meets_the_scales_halfway():
    coarse = pooling((3, 3), 2) @ np.full(9, 4.0)
    found = reconcile((3, 3), [(1, np.full(9, 2.0)), (2, coarse)], smoothness=1, jump=10)
    assert found == pytest.approx(np.full((3, 3), 3))
