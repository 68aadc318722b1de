"""The parts of GPU training that run on any device. tests/hardware has the rest."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from edgecount.data import read_dataset
from edgecount.training import crops
from edgecount.training.augment import augment_strongly, with_distractors
from edgecount.training.crops import REPLAYED, CropSampler
from edgecount.training.gpu import CropPool


def chunk(first):
    numbers = torch.arange(first, first + 4)
    return numbers.to(torch.uint8)[:, None], numbers.float()[:, None]


def test_the_pool_gives_only_the_latest_crops_with_their_own_maps():
    torch.manual_seed(0)
    pool = CropPool(chunk(0), 8)
    for first, held in ((0, range(4)), (4, range(8)), (8, range(4, 12))):
        pool.add(chunk(first))
        pixels, maps = pool[pool.choose(300)]
        assert set(pixels[:, 0].tolist()) == set(held) and torch.equal(pixels.float(), maps)


def test_a_crop_that_fooled_the_network_comes_back_until_it_is_replaced():
    torch.manual_seed(0)
    pool = CropPool(chunk(0), 4)
    pool.add(chunk(0))
    pool.remember(torch.tensor([2]), torch.tensor([3.0]))
    share = (pool.choose(20000) == 2).float().mean()
    assert share == pytest.approx(REPLAYED + (1 - REPLAYED) / 4, abs=0.015)
    pool.add(chunk(4))
    assert (pool.choose(20000) == 2).float().mean() == pytest.approx(1 / 4, abs=0.015)


def test_branches_of_a_sampler_draw_different_crops(lots):
    def pixels(number):
        sampler = CropSampler(read_dataset(lots).split("train"), 64, 8, np.random.default_rng(0))
        sampler.branch(number)
        return sampler.batch(2).pixels

    assert np.array_equal(pixels(1), pixels(1)) and not np.array_equal(pixels(1), pixels(2))


@pytest.mark.parametrize(("memory", "fits"), [(1e9, True), (1e6, False)])
def test_all_images_are_decoded_only_if_they_fit(lots, monkeypatch, memory, fits):
    monkeypatch.setattr(crops, "available_memory", lambda: memory)
    sampler = CropSampler(read_dataset(lots).split("train"), 64, 8, np.random.default_rng(0))
    assert sampler.decode_all() == fits


def test_a_rough_crop_keeps_its_object_in_place():
    rng, pixels = np.random.default_rng(0), np.zeros((64, 64, 3), np.uint8)
    pixels[12:28, 36:52] = 255
    changed = np.stack([augment_strongly(pixels, 0 * pixels, rng) for _ in range(200)])
    assert changed.dtype == np.uint8 and 0.2 < (changed != pixels).any(axis=(1, 2, 3)).mean() < 0.7
    rows, columns = np.nonzero(changed.mean(axis=(0, 3)) > 128)
    assert (rows.mean(), columns.mean()) == pytest.approx((19.5, 43.5), abs=0.3)


def test_litter_falls_beside_the_objects_and_never_on_them():
    rng, pixels = np.random.default_rng(0), np.zeros((64, 64, 3), np.uint8)
    box = np.array([[36, 12, 52, 28]])
    most = np.max([with_distractors(pixels, pixels + 200, box, rng) for _ in range(100)], axis=0)
    assert not most[12:28, 36:52].any() and not pixels.any()
    assert (most[36:56, 10:50] > 150).all()


@pytest.mark.skipif(torch.cuda.is_available(), reason="tests/hardware trains on the real one")
def test_training_on_a_simulated_gpu():
    """Apart from the other tests, whose native libraries may not survive a fork."""
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("simulated_gpu.py")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout
