import pytest
import torch
from torch.nn import functional

import edgecount
from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.networks.base import Head
from edgecount.networks.published.cg_drcn import ConfidenceHead
from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD
from edgecount.networks.widths import gmacs
from edgecount.pruning import cut_channels
from edgecount.training.loop import Schedule, fit
from edgecount.training.objective import Objective
from edgecount.training.qat import rounding_loss
from edgecount_calibration.graph.geometry import analyse
from edgecount_runtime import EdgecountError
from networks import graph_of


def test_mobilenetv4_is_small_and_has_a_modest_halo():
    network = build("mobilenetv4").eval()
    assert sum(parameter.numel() for parameter in network.parameters()) < 1.5e6
    assert analyse(graph_of(network)).halo <= 160


def test_mobilenetv4_takes_the_classifiers_names(tmp_path):
    source, network = build("mobilenetv4"), build("mobilenetv4")
    weights = source.state_dict() | {"blocks.3.0.pw_exp.conv.weight": torch.ones(1)}
    assert weights["blocks.1.0.bn1.bias"].shape == (96,)
    assert weights["blocks.2.0.dw_mid.conv.weight"].shape == (192, 1, 5, 5)
    torch.save(weights, tmp_path / "imagenet.pth")
    network.load_imagenet(tmp_path / "imagenet.pth")
    torch.testing.assert_close(network.blocks.state_dict(), source.blocks.state_dict())
    assert not torch.equal(network.lateral[0].weight, source.lateral[0].weight)


def test_the_wrong_imagenet_file_is_told_which_weights_are_wanted(tmp_path):
    network = build("mobilenetv4")
    torch.save(build("nano").state_dict(), tmp_path / "other.pth")
    with pytest.raises(EdgecountError, match="give the weights of timm/mobilenetv4_conv_small"):
        network.load_imagenet(tmp_path / "other.pth")
    (tmp_path / "text.pth").write_text("hello\n")
    with pytest.raises(EdgecountError, match="it is no file of weights"):
        network.load_imagenet(tmp_path / "text.pth")


def test_a_misspelt_start_is_told_the_words(lots, tmp_path):
    with pytest.raises(EdgecountError, match=r"no such file.*random, imagenet, vehicles"):
        edgecount.train(lots, tmp_path / "out", arch="mobilenetv4", init="imagnet")


def test_csrnets_front_end_computes_what_vgg16_does(tmp_path):
    torch.manual_seed(0)
    vgg = build("csrnet").body.frontend.state_dict(prefix="features.")
    torch.save(vgg, tmp_path / "vgg16.pth")
    network, image = build("csrnet"), torch.rand(1, 3, 32, 32)
    network.load_imagenet(tmp_path / "vgg16.pth")
    network.body = network.body.frontend
    mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD])[..., None, None]
    x = (image - mean) / std
    for n in (0, 2, 5, 7, 10, 12, 14, 17, 19, 21):
        x = functional.max_pool2d(x, 2) if n in (5, 10, 17) else x
        x = functional.conv2d(x, vgg[f"features.{n}.weight"], vgg[f"features.{n}.bias"], 1, 1)
        x = x.relu()
    torch.testing.assert_close(network.features(image), x, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("arch", ["mobilenetv4", "cg-drcn", "csrnet", "mcnn"])
def test_a_step_never_reads_a_value(arch):
    """A CUDA graph forbids that, and so does the device without storage."""
    network = build(arch).to("meta").train()
    maps = network(torch.empty(2, 3, 64, 64, device="meta"))
    target = torch.ones_like(maps[0])
    (maps[0].sum() + network.head.own_loss(maps, target, target)).backward()
    assert maps[0].shape == (2, 1, 64 // network.stride, 64 // network.stride)


@pytest.mark.parametrize("arch", ["mobilenetv4", "cg-drcn"])
def test_it_trains_prunes_and_tunes_for_int8(arch, lots, tmp_path):
    torch.manual_seed(0)
    samples, schedule = read_dataset(lots).split("train"), Schedule(0, 1, 0.001, crop=64, batch=2)
    network = fit(build(arch), samples, schedule, tmp_path / "resume").requires_grad_()
    before = gmacs(network)
    cut_channels(network, schedule.sampler(samples, network), 0.99, 32)
    assert gmacs(network) <= 0.99 * before
    assert rounding_loss(network.train(), build(arch).eval(), torch.rand(2, 3, 64, 64)) > 0


def test_confidence_falls_only_where_the_density_is_wrong():
    target = torch.zeros(1, 1, 4, 4)
    density, logits = target.clone(), torch.zeros_like(target, requires_grad=True)
    density[..., 0, 0] = 0.5
    maps = (density, torch.zeros(1, 1, 2, 2), logits)
    ConfidenceHead().own_loss(maps, target, torch.ones_like(target)).backward()
    assert torch.equal(logits.grad > 0, density > 0) and logits.grad.all()
    assert ConfidenceHead().own_loss(maps, target, labelled=target) == 0


def test_the_objective_holds_the_confidence_guided_loss(lots, monkeypatch):
    torch.manual_seed(0)
    network, samples = build("cg-drcn").train(), read_dataset(lots).split("train")
    batch = Schedule(0, 1, 0.001, crop=64).sampler(samples, network).batch(2)
    guided, _ = Objective("pixel")(network, batch)
    monkeypatch.setattr(ConfidenceHead, "own_loss", Head.own_loss)
    assert guided > Objective("pixel")(network, batch)[0]
