"""What makes a shipped model: a settings file, rounds, averaged runs, pasting and the threshold."""

import numpy as np
import pytest
import torch

import edgecount
from edgecount.checkpoint import load_checkpoint
from edgecount.data import Sample, read_dataset, write_sample
from edgecount.networks import build
from edgecount.training import rounds, validation
from edgecount.training.crops import CropSampler
from edgecount.training.mix import MixPart, read_training_data
from edgecount.training.options import read_settings
from edgecount_runtime import EdgecountError, Objects
from manual_pages import ROOT

TWO_ROUNDS = [edgecount.Round(steps=2), edgecount.Round(steps=2, runs=2, gentle=True)]
SMALL = {"arch": "nano", "crop": 64, "batch": 2}


def weights(path):
    return load_checkpoint(path).network.merge[0][0].weight.detach()


def test_a_round_is_the_mean_of_its_runs(lots, tmp_path, monkeypatch):
    fit, runs = rounds.fit, []
    monkeypatch.setattr(rounds, "fit", lambda *given: runs.append(fit(*given)) or runs[-1])
    edgecount.train(lots, tmp_path / "out", rounds=TWO_ROUNDS, **SMALL)
    _, first, second = (run.merge[0][0].weight for run in runs)
    assert not torch.equal(first, second)
    torch.testing.assert_close(weights(tmp_path / "out"), (first + second) / 2)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_kill_in_the_last_round_repeats_no_finished_run(lots, tmp_path, monkeypatch, caplog):
    edgecount.train(lots, tmp_path / "whole", rounds=TWO_ROUNDS, **SMALL)
    fit = rounds.fit

    def killed(network, samples, schedule, file, teacher):
        if file.name.endswith("2-2.resume"):
            raise KeyboardInterrupt
        return fit(network, samples, schedule, file, teacher)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rounds, "fit", killed)
        edgecount.train(lots, tmp_path / "out", rounds=TWO_ROUNDS, **SMALL)
    with caplog.at_level("INFO", "edgecount"):
        edgecount.train(lots, tmp_path / "out", rounds=TWO_ROUNDS, **SMALL)
    assert caplog.text.count("Resuming from step 2") == 2
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "whole"))


def test_a_settings_file_trains_and_a_flag_overrides_it(cli, lots, tmp_path):
    (tmp_path / "lot.toml").write_text(
        'arch = "context-nano"\ncrop = 64\ngsd = 0.2\nrounds = [{ steps = 1 }]\n'
        f'data = [{{ folder = "{lots.name}", zoom = [1, 2] }}]\n'
    )
    flags = ("-o", tmp_path / "out", "--gsd", 0.1)
    assert cli("train", tmp_path / "lot.toml", *flags, cwd=lots.parent).returncode == 0
    metadata = load_checkpoint(tmp_path / "out").metadata
    assert (metadata.arch, metadata.gsd, metadata.readout) == ("context-nano", 0.1, "peaks")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("minuets = 3", "minuets"),
        ("rounds = [{ runs = 0 }]", "`runs` must"),
        ('data = [{ folder = "a", zoom = [2, 1] }]', "`zoom` must"),
        ("minutes = 3\nrounds = [{ steps = 1 }]", "own length"),
        ("crop = ", "settings file"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, named):
    (tmp_path / "lot.toml").write_text(text)
    with pytest.raises(EdgecountError, match=named):
        edgecount.train(tmp_path / "lot.toml", tmp_path / "out")


@pytest.mark.parametrize("name", ["vehicles", "vehicles-nano", "vehicles-open"])
def test_only_one_recipe_touches_visdrone(name):
    mix, options = read_settings(ROOT / "recipes" / f"{name}.toml", {})
    inherits = "vehicles" in (options.init, options.teacher)
    reads = any("visdrone" in part.folder for part in mix)
    fits = any(kind in folder for folder in options.fit_on for kind in ("oblique", "night"))
    assert inherits == reads == fits == (name == "vehicles")


def test_a_pasted_object_is_labelled_where_it_shows(tmp_path):
    ground, bus = np.zeros((2, 200, 200, 3), np.uint8)
    bus[80:120, 60:140] = 255
    write_sample(tmp_path / "road", "a", ground, Objects.of())
    write_sample(
        tmp_path / "depot", "a", bus, Objects.of([[100, 100]], [[80, 40]], [1]), ["car", "bus"]
    )
    mix = [MixPart(tmp_path / "road", 1, rough=True), MixPart(tmp_path / "depot", 1e-9, lend=True)]
    samples = read_training_data(mix, None).samples
    batch = CropSampler(samples, 192, 8, np.random.default_rng(0)).batch(60)
    lit = [
        pixels[int(y), int(x)].mean() > np.median(pixels) + 20
        for pixels, points in zip(batch.pixels, batch.points, strict=True)
        for x, y in points
    ]
    assert len(lit) > 15 and np.mean(lit) > 0.9  # a few are shaded or behind leaves
    assert batch.density.sum() == pytest.approx(len(lit), abs=0.01)
    assert set(batch.attributes[:, 5][batch.attributes[:, 0] > 0]) == {1}


def test_the_threshold_weighs_f1_as_well_as_the_count(tmp_path, monkeypatch):
    """Above 0.5 two of three labels are found. Below it, two false peaks come too.

    Both counts are one off, so only F1 can tell which is better.
    """
    score = np.zeros((1, 8, 32), np.float32)
    score[0, 1, [1, 6, 11, 16]] = 0.6, 0.6, 0.5, 0.5
    points = np.array([[12, 12], [52, 12], [200, 60.0]])
    write_sample(tmp_path, "a", np.zeros((64, 256, 3), np.uint8), Objects.of(points))
    monkeypatch.setattr(validation, "predict_maps", lambda *_: {"density": score, "score": score})
    samples = [Sample(tmp_path / "images" / "a.jpg", 256, 64, points)]
    assert 0.5 <= validation.fit_readouts(build("nano"), samples) < 0.6


@pytest.mark.parametrize(("labels", "spacing"), [([[12, 12], [20, 12]], 0.35), ([[12, 12]], None)])
def test_a_spacing_is_fitted_only_where_it_parts_real_neighbours(
    tmp_path, monkeypatch, labels, spacing
):
    score, flat = np.zeros((1, 8, 8), np.float32), np.zeros((2, 8, 8), np.float32)
    score[0, 1, 1:3] = 0.9, 0.8
    maps = {"density": score, "score": score, "offset": flat, "log_size": flat + np.log(10)}
    write_sample(tmp_path, "a", np.zeros((64, 64, 3), np.uint8), Objects.of(labels))
    monkeypatch.setattr(validation, "predict_maps", lambda *_: maps)
    model = load_checkpoint("vehicles-nano")
    validation.fit_readouts(model.network, read_dataset(tmp_path).split("all"))
    model.save(tmp_path / "model")
    assert load_checkpoint(tmp_path / "model").network.head.spacing == spacing


def test_the_surer_of_two_finds_gets_the_label():
    found = Objects.of([[12, 12], [14, 12], [100, 50]], score=[0.5, 0.9, 0.7])
    assert validation.on_labels(found, Objects.of([[12, 12], [52, 12]])).tolist() == [-1, 0, -1]
