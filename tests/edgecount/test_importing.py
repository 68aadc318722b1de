import argparse
import json
import os
import sys

import h5py
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

import edgecount
import networks
from edgecount.checkpoint import load_checkpoint, read_tensors, write_tensors
from edgecount.networks.blueprint import Replay
from edgecount.networks.widths import gmacs
from edgecount.training.validation import predict_maps
from edgecount_runtime import EdgecountError, load
from support import car_park

IMAGE = np.ascontiguousarray(car_park().image[:96, :128])
MEAN, STD = (0.4, 0.5, 0.6), (0.2, 0.3, 0.25)
MODULE = """
import pathlib, torch, networks
pathlib.Path("imported").touch()
def make():
    return networks.around(networks.Residual(networks.conv(8, 8)), torch.nn.BatchNorm2d(8))
"""


class Functional(nn.Module):
    """As research code is written: functions, shapes, in-place calls and a second output."""

    def __init__(self):
        super().__init__()
        self.a, self.b = nn.Conv2d(3, 8, 3, 2, 1), nn.Conv2d(8, 8, 3, padding=1, bias=False)
        self.out, self.gain = nn.Conv2d(12, 1, 1), nn.Parameter(torch.tensor(3.0))

    def forward(self, x):
        near = self.a(x)
        near.relu_()
        far = functional.leaky_relu(self.b(functional.max_pool2d(near, 2)), 0.1)
        height, width = near.shape[2:]
        far = functional.interpolate(far, size=(height, width), mode="bilinear")
        density = torch.abs(self.out(torch.cat([near, far[:, :4, ...]], dim=1))) * self.gain
        return density, density / torch.linalg.norm(density)


def in_torch(module, channels="rgb", mean=0, std=1):
    pixels = (IMAGE[..., ::-1] if channels == "bgr" else IMAGE) / 255
    output = module(torch.tensor((pixels - mean) / std).float().permute(2, 0, 1)[None])
    return (output[0] if isinstance(output, tuple) else output)[0, 0].detach().numpy()


@pytest.fixture
def imported(tmp_path, monkeypatch):
    def run(factory, saved=lambda weights: weights, **convention):
        module = networks.build(factory)
        monkeypatch.setattr(networks, "factory", factory, raising=False)
        torch.save(saved(module.state_dict()), tmp_path / "own.pth")
        paths = (tmp_path / "own.pth", "networks:factory", tmp_path / "own")
        edgecount.import_weights(*paths, **convention)
        return module, tmp_path / "own"

    return run


@pytest.mark.parametrize("name", [*networks.EXACT, *networks.INEXACT, "functional"])
def test_each_kind_of_network_opens_without_its_code(imported, name):
    factories = {key: row[0] for key, row in networks.EXACT.items()} | networks.INEXACT
    module, path = imported(factories.get(name, Functional))
    network = load_checkpoint(path).network
    np.testing.assert_allclose(
        predict_maps(network, IMAGE)["density"][0], in_torch(module), rtol=1e-4, atol=1e-6
    )
    if name in networks.EXACT:
        assert (network.stride, network.alignment) == networks.EXACT[name][1:3]


@pytest.mark.parametrize(
    "saved",
    [
        lambda w: {"state_dict": {f"module.{k}": v for k, v in w.items()}, "epoch": 3},
        lambda w: {"model": w, "best": np.float64(9.5), "args": argparse.Namespace(rate=0.1)},
        lambda w: {"net": {f"CCN.module.{k}": v.half() for k, v in w.items()}, "optimizer": {}},
    ],
)
def test_wrappers_are_removed_and_conventions_kept(imported, saved):
    options = {"mean": MEAN, "std": STD, "channels": "bgr", "output_scale": 100}
    module, path = imported(networks.around, saved, **options)
    density = predict_maps(load_checkpoint(path).network, IMAGE)["density"][0]
    np.testing.assert_allclose(density, in_torch(module, "bgr", MEAN, STD) / 100, rtol=0.01)


def test_a_squeezed_density_is_refused_with_its_remedy(imported):
    class Squeezing(nn.Sequential):
        def forward(self, x):
            return super().forward(x).squeeze(1)

    with pytest.raises(EdgecountError, match="remove that squeeze"):
        imported(lambda: Squeezing(networks.around()))


GREY = torch.tensor(IMAGE @ [0.299, 0.587, 0.114], dtype=torch.float32)[None, None]


def test_a_network_with_one_input_channel_is_given_grey(imported):
    module, path = imported(lambda: nn.Sequential(networks.conv(1, 4), networks.head(4)))
    density = predict_maps(load_checkpoint(path).network, IMAGE)["density"][0]
    np.testing.assert_allclose(density, module(GREY / 255)[0, 0].detach(), rtol=1e-3)


def test_the_shared_mcnn_release_counts_as_its_own_code_does(tmp_path):
    """It is an HDF5 file, takes grey from 0 to 255, and ends in a ReLU."""
    torch.manual_seed(0)
    with h5py.File(tmp_path / "mcnn.h5", "w") as file, torch.no_grad():

        def layer(name, x, width, kernel):
            conv = nn.Conv2d(x.shape[1], width, kernel, padding=kernel // 2)
            if width == 1:
                conv.bias -= conv(x).median()  # so that the last ReLU has work to do
            for key, value in conv.state_dict().items():
                file[f"DME.{name}.conv.{key}"] = value.numpy()
            return conv(x).relu()

        ends = []
        for branch, (kernel, width) in enumerate([(9, 16), (7, 20), (5, 24)], start=1):
            x = functional.max_pool2d(layer(f"branch{branch}.0", GREY, width, kernel), 2)
            x = functional.max_pool2d(layer(f"branch{branch}.2", x, 2 * width, kernel - 2), 2)
            x = layer(f"branch{branch}.4", x, width, kernel - 2)
            ends.append(layer(f"branch{branch}.5", x, width // 2, kernel - 2))
        expected = layer("fuse.0", torch.cat(ends, dim=1), 1, 1)[0, 0]
    edgecount.import_weights(tmp_path / "mcnn.h5", "mcnn", tmp_path / "out")
    density = predict_maps(load_checkpoint(tmp_path / "out").network, IMAGE)["density"][0]
    np.testing.assert_allclose(density, expected, atol=1e-3 * float(expected.max()))


def test_an_imported_network_trains_prunes_and_exports(cli, lots, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_network.py").write_text(MODULE)
    scope = {}
    exec(MODULE, scope)
    module = networks.build(scope["make"])
    torch.save({"state_dict": module.state_dict()}, "own.pth.tar")
    options = ["--arch", "own_network:make", "--mean", "0.4,0.5,0.6", "--std", *STD]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = cli("import", "own.pth.tar", *options, "--output-scale", 100, "-o", "a", env=environment)
    assert done.returncode == 0, done.stderr
    (tmp_path / "imported").unlink()

    with pytest.raises(EdgecountError, match=r"^Failed: the model counts .* too\.$"):  # on a blank
        edgecount.export("a", lots, "bundle", targets=["onnx"], ranges="minmax", max_drift=0.05)
    density = load("bundle", precision="fp32").count(IMAGE).density
    np.testing.assert_allclose(density, in_torch(module, "rgb", MEAN, STD) / 100, rtol=1e-3)
    edgecount.train(lots, "b", init="a", steps=2)
    edgecount.prune("b", lots, "c", macs=0.6, round_to=2, steps=2)
    pruned = load_checkpoint("c")
    assert gmacs(pruned.network) <= 0.6 * gmacs(pruned.unpruned)
    assert not (tmp_path / "imported").exists()


def test_a_pickled_object_is_never_built(tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"state_dict": {}, "extra": Marker()}, tmp_path / "own.pth")
    with pytest.raises(EdgecountError, match="only its own code"):
        edgecount.import_weights(tmp_path / "own.pth", "nano", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["own.pth"]


@pytest.mark.parametrize(("old", "new"), [("tensor.relu", "os.system"), ("Conv2d", "DataParallel")])
def test_a_checkpoint_can_name_only_known_operations(imported, old, new):
    path = imported(networks.EXACT["residual"][0])[1]
    tensors, text = read_tensors(path)
    assert json.loads(text)["arch"] == "imported" and old in text
    write_tensors(path, tensors, text.replace(old, new))
    with pytest.raises(EdgecountError, match=f"damaged.*{new}"):
        load_checkpoint(path)


def test_what_cannot_be_imported_says_why(imported, tmp_path):
    classifier = nn.Sequential(networks.conv(3, 4), nn.AdaptiveAvgPool2d(1), nn.Flatten())
    for message, factory, options in [
        ("not a density network", lambda: classifier, {}),
        ("use of Mish", lambda: networks.around(nn.Mish()), {}),
        ("divide yours by 255", networks.around, {"mean": (124, 116, 104)}),
        ("0.0.weight is missing", networks.around, {"saved": lambda w: dict([*w.items()][1:])}),
        ("holds no state dict", networks.around, {"saved": lambda w: [w]}),
    ]:
        with pytest.raises(EdgecountError, match=message):
            imported(factory, **options)
    with pytest.raises(EdgecountError, match="cannot be called"):
        imported(networks.around)
        edgecount.import_weights(tmp_path / "own.pth", "absent:make", tmp_path / "out")
    with pytest.raises(EdgecountError, match="run edgecount import"):
        edgecount.calibrate(tmp_path / "own.pth", tmp_path, tmp_path / "out")


def test_a_forward_that_branches_on_its_input_is_refused():
    class Branching(nn.Module):
        def forward(self, x):
            return x if x.shape[2] > 8 else -x

    with pytest.raises(EdgecountError, match="from Python"):
        Replay.of(Branching())
