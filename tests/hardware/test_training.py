"""Training on a real GPU. Elsewhere these skip."""

import numpy as np
import pytest
import torch

import edgecount
from edgecount.checkpoint import load_checkpoint
from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.scenes import draw_scene, write_scenes
from edgecount.training import loop
from edgecount.training.gpu import can_replay
from edgecount.training.objective import Objective
from edgecount.training.validation import predict_maps
from edgecount_runtime import EdgecountError

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch sees no GPU")


@pytest.fixture(scope="module")
def lots(tmp_path_factory):
    root = tmp_path_factory.mktemp("lots")
    write_scenes(root / "train", 12, easy=True, size=(256, 256), seed=10)
    write_scenes(root / "val", 6, easy=True, size=(288, 256), seed=11)
    return root


@pytest.mark.parametrize("loss", ["poisson", "composition", "bayesian"])
def test_a_network_learns_to_count_with_and_without_graphs(lots, tmp_path, loss):
    assert can_replay(build("nano").cuda(), Objective(loss)) == (loss != "bayesian")
    options = {"arch": "nano", "steps": 400, "crop": 128, "readout": "sum"}
    result = edgecount.train(lots, tmp_path / "out", loss=loss, **options)
    assert result.mae < 0.5 * result.baseline_mae


def test_the_checkpoint_counts_the_same_on_the_cpu(lots, tmp_path):
    edgecount.train(lots, tmp_path / "out", arch="context-nano", steps=200, readout="sum")
    network = load_checkpoint(tmp_path / "out").network
    image = draw_scene(np.random.default_rng(0), 256, 256, easy=True).image
    on_cpu = predict_maps(network, image)["density"][0].sum()
    assert on_cpu > 1 and predict_maps(network.cuda(), image)["density"][0].sum() == pytest.approx(
        on_cpu, rel=0.01
    )


def test_a_rate_of_zero_reaches_the_replayed_steps(lots, tmp_path, monkeypatch):
    set_rate, weights, network = loop.set_learning_rate, [], build("nano")

    def stopping(optimizers, rate):
        weights.append(network.merge[0][0].weight.detach().clone())
        set_rate(optimizers, rate if len(weights) < 8 else 0.0)

    monkeypatch.setattr(loop, "set_learning_rate", stopping)
    samples = read_dataset(lots).split("train")
    loop.fit(network, samples, loop.Schedule(0, 12, 0.01), tmp_path / "resume")
    assert not torch.allclose(weights[5], weights[6], atol=1e-5)
    torch.testing.assert_close(weights[8], weights[11])


def test_a_run_resumes_and_a_bad_rate_is_named(lots, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    samples, resume = read_dataset(lots).split("train"), tmp_path / "resume"
    loop.fit(build("nano"), samples, loop.Schedule(0, 6, 0.01), resume)
    with caplog.at_level("INFO", "edgecount"):
        loop.fit(build("nano"), samples, loop.Schedule(0, 12, 0.01), resume)
    assert "Resuming from step 6" in caplog.text and "Trained for 12 steps" in caplog.text
    with pytest.raises(EdgecountError, match="lower `rate`"):
        edgecount.train(lots, tmp_path / "out", arch="nano", steps=50, rate=1e30)
