import numpy as np
import pytest
import torch

import edgecount
from edgecount.checkpoint import load_checkpoint
from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.networks.widths import gmacs
from edgecount.pruning import cut_channels
from edgecount.training import devices, rounds
from edgecount.training import run as job
from edgecount.training.loop import Schedule, fit
from edgecount_calibration.graph.geometry import analyse
from edgecount_runtime import EdgecountError
from networks import graph_of

VGG16 = [0, 2, 5, 7, 10, 12, 14, 17, 19, 21]
VGG19 = [0, 2, 5, 7, 10, 12, 14, 16, 19, 21, 23, 25, 28, 30, 32, 34]
# The convolutions' names in each release.
RELEASES = {
    "mcnn": [*(f"branch{b}.{n}" for b in (1, 2, 3) for n in (0, 3, 6, 8)), "fuse.0"],
    "csrnet": [
        *(f"frontend.{n}" for n in VGG16),
        *(f"backend.{n}" for n in range(0, 12, 2)),
        "output_layer",
    ],
    "vgg19": [*(f"features.{n}" for n in VGG19), "reg_layer.0", "reg_layer.2", "reg_layer.4"],
    "vgg19-dm": [
        *(f"features.{n}" for n in VGG19),
        "reg_layer.0",
        "reg_layer.2",
        "density_layer.0",
    ],
}


@pytest.mark.parametrize("arch", RELEASES)
def test_layers_are_named_as_in_the_releases(arch):
    with torch.device("meta"):
        names = list(build(arch).body.state_dict())
    assert names == [f"{layer}.{part}" for layer in RELEASES[arch] for part in ("weight", "bias")]


@pytest.mark.parametrize(
    ("arch", "dilations"),
    [("csrnet-a", (1, 1)), ("csrnet", (2, 2)), ("csrnet-c", (2, 4)), ("csrnet-d", (4, 4))],
)
def test_csrnet_has_the_papers_size_and_dilations(arch, dilations):
    with torch.device("meta"):
        network = build(arch)
    assert round(sum(parameter.numel() for parameter in network.parameters()) / 1e6, 2) == 16.26
    assert tuple(network.body.backend[n].dilation[0] for n in (4, 6)) == dilations


def test_a_released_csrnet_and_imagenet_weights_load(tmp_path):
    weights = build("csrnet").body.state_dict()
    torch.save({"state_dict": weights, "best_prec1": torch.tensor(9.0)}, tmp_path / "best.pth.tar")
    used = edgecount.import_weights(tmp_path / "best.pth.tar", "csrnet", tmp_path / "own")
    network = load_checkpoint(tmp_path / "own").network
    assert used.mean == (0.485, 0.456, 0.406) and network.head.output_scale == 1
    torch.testing.assert_close(network.body.state_dict(), weights)

    vgg = {k.replace("frontend", "features"): v + 1 for k, v in weights.items() if "front" in k}
    torch.save(vgg | {"classifier.0.weight": torch.ones(1)}, tmp_path / "vgg16.pth")
    network.load_imagenet(tmp_path / "vgg16.pth")
    torch.testing.assert_close(network.body.frontend[21].bias, weights["frontend.21.bias"] + 1)
    with pytest.raises(EdgecountError, match="does not fit"):
        edgecount.import_weights(tmp_path / "vgg16.pth", "csrnet", tmp_path / "own")


@pytest.mark.parametrize("arch", ["mcnn", "csrnet", "vgg19", "vgg19-dm"])
def test_a_thin_copy_trains_prunes_and_tiles(arch, lots, tmp_path, monkeypatch):
    """With narrower inner layers, since the full ones take minutes on a CPU."""
    convs = edgecount.networks.published.plain.plain_convs

    def thin(inputs, widths, *rest, **more):
        widths = [w if w <= 64 else max(w // 16, 16) for w in widths[:-1]] + [widths[-1]]
        return convs(inputs, widths, *rest, **more)

    monkeypatch.setattr(edgecount.networks.published.vgg, "plain_convs", thin)
    torch.manual_seed(0)
    samples, schedule = read_dataset(lots).split("train"), Schedule(0, 1, 0.001, crop=64, batch=2)
    network = fit(build(arch), samples, schedule, tmp_path / "resume").requires_grad_()
    before = gmacs(network)
    cut_channels(network, schedule.sampler(samples, network), 0.95, 4 if arch == "mcnn" else 32)
    geometry = analyse(graph_of(network))
    assert gmacs(network) <= 0.95 * before and geometry.exact
    assert (geometry.stride, geometry.alignment) == (network.stride, network.alignment)


def test_mcnn_trains_its_columns_first(lots, tmp_path, monkeypatch):
    runs = []

    def recorded(network, samples, schedule, *rest, **more):
        before = network.body.columns[0][0].weight.detach().clone()
        small = Schedule(0, schedule.steps, schedule.rate, crop=64, batch=2)
        trained = fit(network, samples, small, *rest, **more)
        runs.append((schedule.steps, before, trained.body.columns[0][0].weight.clone()))
        return trained

    for module in (job, rounds):
        monkeypatch.setattr(module, "fit", recorded)
    edgecount.train(lots, tmp_path / "m", arch="mcnn", steps=10, loss="pixel", kernel="adaptive")
    (first, start, pretrained), (second, handed_on, _) = runs
    assert (first, second) == (4, 6) and not np.allclose(start, pretrained)
    torch.testing.assert_close(handed_on, pretrained)
    with pytest.raises(EdgecountError, match="no score map"):
        edgecount.train(lots, tmp_path / "m", arch="mcnn", readout="peaks")


def test_mcnn_lies_on_one_device_after_pretraining(lots, tmp_path, monkeypatch):
    """PyTorch's device without storage stands in for a GPU."""
    monkeypatch.setattr(devices, "best_device", lambda: torch.device("meta"))
    monkeypatch.setattr(job, "fit", lambda network, *_: devices.place(network))
    monkeypatch.setattr(job, "run_job", lambda checkpoint, *_: checkpoint.network)
    network = edgecount.train(lots, tmp_path / "m", arch="mcnn", steps=10)
    assert {value.device.type for value in (*network.parameters(), *network.buffers())} == {"meta"}
