import json

import numpy as np
import pytest

import edgecount
from edgecount.counting.detailed_metrics import (
    DISTANCES,
    localisation,
    matched_distances,
    psnr,
    ssim,
)
from edgecount_runtime import load


def test_matching_is_one_to_one_and_nearest_first():
    found, labelled = np.array([[0, 0], [4, 0], [500, 0]]), np.array([[3, 0], [0, 51]])
    distances = matched_distances(found, labelled)
    assert distances.tolist() == [1, 51]
    scores = localisation(np.searchsorted(distances, DISTANCES, "right"), 3, 2)
    area = 0.5 * (1 / 3) + 0.5 * (2 / 3)
    assert scores == pytest.approx({"precision": 0.5, "recall": 0.75, "l_auc": area})
    assert set(localisation(np.zeros(100), 0, 2).values()) == {None}


def test_map_measures_by_hand():
    target = np.full((20, 20), 2.0)
    assert (psnr(target + 0.2, target), psnr(target, target)) == pytest.approx((20, 100))
    assert ssim(target / 2, target) == pytest.approx((1 + 1e-4) / (1.25 + 1e-4))
    noise = np.random.default_rng(0).random((20, 20))
    assert ssim(noise, noise) == pytest.approx(1) and ssim(1 - noise, noise) < -0.8


def test_each_readout_gets_its_own_measures(cli, bundle, peaks_bundle, lots):
    summed = json.loads(cli("evaluate", lots, "-m", bundle, "--detailed", "--json").stdout)
    maps, bands = summed["details"], summed["details"]["bands"].values()
    assert maps["psnr"] > 15 and maps["ssim"] > 0.7 and maps["recall"] is None
    assert sum(b["images"] * (b["mae"] or 0) for b in bands) / 4 == pytest.approx(summed["mae"])
    places = edgecount.evaluate(load(peaks_bundle), lots, detailed=True).summary["details"]
    assert min(places["precision"], places["recall"]) > 0.8 and places["psnr"] is None
