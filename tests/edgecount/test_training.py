import functools
import json
import logging
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
import torch

import edgecount
from edgecount.checkpoint import load_checkpoint, read_tensors, write_tensors
from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.networks.widths import gmacs
from edgecount.training import crops, loop
from edgecount.training.crops import CropSampler
from edgecount.training.devices import as_input
from edgecount.training.objective import Objective
from edgecount.training.qat import disagreement, run_rounded
from edgecount.training.validation import fit_readouts, mean_errors, predict_maps
from edgecount_runtime import EdgecountError, load
from support import car_park, save_image


def test_a_new_network_learns(lots, tmp_path):
    torch.manual_seed(0)
    data, schedule = read_dataset(lots), loop.Schedule(0, 150, rate=0.02, crop=96, batch=6)
    network = loop.fit(build("nano"), data.split("train"), schedule, tmp_path / "resume")
    errors = mean_errors(network, data.split("val"), fit_readouts(network, data.split("train")))
    assert errors["sum"] < 0.35 * np.mean([len(sample.points) for sample in data.split("val")])


def test_an_interrupted_run_spares_the_output_and_resumes(
    lots, checkpoint, tmp_path, monkeypatch, caplog
):
    output = shutil.copy(checkpoint, tmp_path / "out.safetensors")
    step, steps = loop._step, []

    def interrupted(state, *rest):
        steps.append(state.position.step)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return step(state, *rest)

    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    monkeypatch.setattr(loop, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        edgecount.train(lots, output, init=checkpoint, steps=4)
    assert output.read_bytes() == checkpoint.read_bytes()
    with pytest.raises(EdgecountError, match="other data or settings"):
        edgecount.train(lots, output, init=checkpoint, steps=4, seed=1)
    # The same shapes under another licence: resuming would put these weights under that one.
    other = load_checkpoint(checkpoint)
    other.network.merge[0][0].weight.data += 0.01
    other.save(tmp_path / "other")
    for models in ({"init": tmp_path / "other"}, {"init": checkpoint, "teacher": checkpoint}):
        with pytest.raises(EdgecountError, match="from another model"):
            edgecount.train(lots, output, steps=4, **models)
    (tmp_path / "other").unlink()
    with caplog.at_level(logging.INFO):
        result = edgecount.train(lots, output, init=checkpoint, steps=4)
    assert steps == [0, 1, 2, 2, 3] and "6 images" in caplog.text
    assert list(tmp_path.iterdir()) == [output] and result.mae < result.baseline_mae


def test_other_losses_take_over_once_a_softplus_output_is_alive():
    schedule = loop.Schedule(0, 100, 0.01, objective=Objective("bayesian-background"))
    losses = [schedule.objective_at(done, build("nano")).loss for done in (0.05, 0.1)]
    assert losses == ["poisson", "bayesian-background"]
    assert schedule.objective_at(0, build("mcnn")).loss == "bayesian-background"


@pytest.mark.parametrize(("loss", "same"), [("bayesian-background", True), ("poisson", False)])
def test_crowds_have_their_own_default_loss(loss, same, tmp_path):
    for number in (1, 2):
        folder = tmp_path / "crowd" / "Train"
        folder.mkdir(parents=True, exist_ok=True)
        save_image(folder / f"img_000{number}.jpg", car_park(128, 128, number).image)
        scipy.io.savemat(folder / f"img_000{number}_ann.mat", {"annPoints": [[9, 9], [70, 40]]})
    options = {"arch": "nano", "steps": 3, "batch": 1}
    edgecount.train(tmp_path / "crowd", tmp_path / "default", **options)
    edgecount.train(tmp_path / "crowd", tmp_path / "named", loss=loss, **options)
    default, named = (read_tensors(tmp_path / name)[0] for name in ("default", "named"))
    assert torch.equal(default["head.density.weight"], named["head.density.weight"]) == same


def test_the_time_budget_ends_the_run():
    schedule = loop.Schedule(minutes=2, steps=None, rate=0.01)
    assert [schedule.done(10**6, seconds) for seconds in (0, 60, 120, 500)] == [0, 0.5, 1, 1]


def test_a_student_inherits_its_teachers_licence(lots, checkpoint, tmp_path):
    teacher = load_checkpoint(checkpoint)
    teacher.metadata.provenance |= type(teacher.metadata.provenance)(("CC-BY-NC-4.0",), ("Set X",))
    teacher.save(tmp_path / "teacher")
    options = {"teacher": tmp_path / "teacher", "unlabelled": [lots / "val" / "images"]}
    edgecount.train(lots, tmp_path / "student", init=checkpoint, steps=1, gsd=0.15, **options)
    metadata = load_checkpoint(tmp_path / "student").metadata
    assert "CC-BY-NC-4.0" in metadata.provenance.licences and "Set X" in metadata.provenance.credits
    assert metadata.gsd == 0.15


def test_a_batch_without_objects_has_a_finite_loss(lots):
    batch = CropSampler(read_dataset(lots).split("val"), 64, 8, np.random.default_rng(0)).batch(2)
    network = build("nano")
    Objective()(network, batch._replace(density=0 * batch.density, score=0 * batch.score))[
        0
    ].backward()
    assert all(parameter.grad.isfinite().all() for parameter in network.parameters())


@pytest.mark.parametrize(
    ("arch", "most"),
    [("small", 4), ("context", 2.8), ("context-clipped", 2.8), ("context-nano", 0.55), ("nano", 1)],
)
def test_compute(arch, most):
    assert 0.9 * most < gmacs(build(arch)) <= most


def test_the_version_1_checkpoint_counts_as_its_bundle_does(checkpoint, bundle):
    opened, image = load_checkpoint(checkpoint), car_park().image[:299, :391]
    assert opened.metadata.format_version == 1 and gmacs(opened.network) < gmacs(opened.unpruned)
    density = load(bundle, "onnxruntime", "fp32").count(image).density
    np.testing.assert_allclose(
        predict_maps(opened.network, image)["density"][0], density, atol=1e-4
    )


def test_bad_checkpoints_are_refused(checkpoint, tmp_path):
    tensors, text = read_tensors(checkpoint)
    write_tensors(tmp_path / "newer", tensors, json.dumps({"format_version": 3}))
    write_tensors(tmp_path / "damaged", dict(list(tensors.items())[1:]), text)
    (tmp_path / "not an edgecount").write_bytes(checkpoint.read_bytes()[:999])
    for name, message in [("newer", "upgrade"), ("damaged", "is damaged"), ("absent", "is not a")]:
        with pytest.raises(EdgecountError, match=message):
            load_checkpoint(tmp_path / name)
    with pytest.raises(EdgecountError, match="or not an edgecount checkpoint"):
        load_checkpoint(tmp_path / "not an edgecount")


def test_a_checkpoint_whose_copy_never_finished_is_refused(checkpoint, tmp_path):
    load_checkpoint(checkpoint).save(tmp_path / "new")
    for whole, lost in ((tmp_path / "new", 400), (checkpoint, checkpoint.stat().st_size // 3)):
        load_checkpoint(whole)
        (tmp_path / "copy").write_bytes(whole.read_bytes()[:-lost] + bytes(lost))
        with pytest.raises(EdgecountError, match="copy is damaged"):
            load_checkpoint(tmp_path / "copy")


@pytest.mark.parametrize(
    "wrong",
    [
        *({"steps": "9"}, {"steps": 1.5}, {"minutes": -1}, {"seed": -1}, {"rate": "0.1"}),
        *({"data": None}, {"data": [3]}, {"output": None}),
    ],
    ids=str,
)
def test_wrong_arguments_are_named(lots, checkpoint, tmp_path, wrong):
    arguments = {"data": lots, "output": tmp_path / "out", "steps": 1} | wrong
    for call in (edgecount.train, functools.partial(edgecount.prune, checkpoint)):
        with pytest.raises(EdgecountError, match=f"`{next(iter(wrong))}` must"):
            call(**arguments)


def test_processes_share_what_memory_is_left_for_their_caches(lots, monkeypatch):
    samples = read_dataset(lots).split("train")
    room = 3 * samples[0].width * samples[0].height * 4
    monkeypatch.setattr(crops, "available_memory", lambda: room)

    def held(processes):
        monkeypatch.setenv("LOCAL_WORLD_SIZE", str(processes))
        sampler = crops.CropSampler(samples, 64, 8, np.random.default_rng(0))
        sampler.batch(8)
        return sum(pixels.nbytes for own in sampler._samples for pixels, _ in own.decoded.values())

    assert 0 < held(1) <= room / 2 and 4 * held(4) <= room / 2


def test_quantization_aware_tuning_sees_and_shrinks_rounding(lots, checkpoint, tmp_path):
    samples, network = read_dataset(lots).split("train"), load_checkpoint(checkpoint).network
    schedule = loop.Schedule(0, 120, 2e-4, crop=64, objective=Objective(quantization_aware=True))
    image = as_input(car_park().image[None], network.device)

    def gap(model):
        with torch.no_grad():
            return disagreement(run_rounded(model, image), model(image)).item()

    before, statistics = gap(network), network.merge[0][1].running_var.clone()
    original = load_checkpoint(checkpoint).network.eval()
    tuned = loop.fit(network, samples, schedule, tmp_path / "resume", original)
    assert 0 < gap(tuned) < before
    assert tuned(image)[0].sum().item() == pytest.approx(original(image)[0].sum().item(), rel=0.02)
    torch.testing.assert_close(tuned.merge[0][1].running_var, statistics)
    with pytest.raises(EdgecountError, match="needs a trained model"):
        edgecount.train(lots, tmp_path / "out", quantization_aware=True)


def test_two_processes_under_torchrun_take_the_same_steps(lots, checkpoint, tmp_path):
    (tmp_path / "run.py").write_text(
        """
import os, sys, torch
from edgecount.cli import main
from edgecount.training import crops, loop
step = loop._step
def recorded(state, *rest):
    loss = step(state, *rest)
    torch.save([loss, list(state.network.parameters())], "rank" + os.environ["RANK"])
    return loss
loop._step = recorded
main()
"""
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    command += ["--master-addr", "127.0.0.1", "--master-port", port, "run.py", "train", lots]
    command += ["--init", checkpoint, "--minutes", "0.005", "--batch", "2", "-o", "out"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=False)
    assert done.returncode == 0 and done.stdout.count(b"Wrote out") == 1, done.stderr
    (loss, weights), (other_loss, others) = (torch.load(tmp_path / f"rank{n}") for n in (0, 1))
    assert loss != other_loss and load_checkpoint(tmp_path / "out")
    torch.testing.assert_close(weights, others, rtol=0, atol=0)
