"""test_crop_pool.py runs this in a process of its own, since it forks."""

import contextlib
import multiprocessing
import types

import pytest
import torch

from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.training import loop
from edgecount.training.gpu import GpuSteps
from edgecount.training.objective import Objective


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
