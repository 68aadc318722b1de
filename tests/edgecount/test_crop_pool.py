"""The parts of GPU training that run on any device. tests/hardware has the rest."""

import contextlib
import multiprocessing
import types

import numpy as np
import pytest
import torch

from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.training import crops, loop
from edgecount.training.augment import roughen
from edgecount.training.crops import REPLAYED, CropSampler
from edgecount.training.gpu import CropPool, GpuSteps
from edgecount.training.objective import Objective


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
    changed = np.stack([roughen(pixels, 0 * pixels, rng) for _ in range(200)])
    assert changed.dtype == np.uint8 and 0.2 < (changed != pixels).any(axis=(1, 2, 3)).mean() < 0.7
    rows, columns = np.nonzero(changed.mean(axis=(0, 3)) > 128)
    assert (rows.mean(), columns.mean()) == pytest.approx((19.5, 43.5), abs=0.3)


@pytest.fixture
def simulated_cuda(monkeypatch):
    """Streams do nothing, and a replay takes the step again. It returns the replays' objectives."""
    replays, prepare = [], GpuSteps._prepare

    def record(steps, objective):
        prepare(steps, objective)
        steps._graph.replay = lambda: (replays.append(objective), steps._step(objective))

    for name in ("stream", "graph", "Stream", "current_stream", "synchronize"):
        monkeypatch.setattr(torch.cuda, name, lambda *_, **__: contextlib.nullcontext())
    monkeypatch.setattr(torch.cuda, "CUDAGraph", types.SimpleNamespace)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (50_000_000, 0))
    monkeypatch.setattr(torch.Tensor, "record_stream", lambda *_: None)
    monkeypatch.setattr(GpuSteps, "_prepare", record)
    monkeypatch.setattr(loop, "can_replay", lambda *_: True)
    return replays


@pytest.mark.skipif(torch.cuda.is_available(), reason="tests/hardware trains on the real one")
def test_workers_feed_replayed_steps_on_a_simulated_gpu_and_then_end(
    lots, tmp_path, simulated_cuda
):
    network, others = build("nano"), set(multiprocessing.active_children())
    before = network.merge[0][0].weight.detach().clone()
    schedule = loop.Schedule(0, 40, 0.01, crop=64, batch=2, objective=Objective("pixel"))
    trained = loop.fit(network, read_dataset(lots).split("train"), schedule, tmp_path / "resume")
    # Each objective is recorded anew, after three ordinary steps.
    assert [objective.loss for objective in simulated_cuda] == ["poisson"] + ["pixel"] * 33
    assert not torch.allclose(before, trained.merge[0][0].weight, atol=1e-3)
    assert set(multiprocessing.active_children()) <= others
