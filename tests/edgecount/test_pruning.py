import numpy as np
import pytest
import torch

from edgecount.checkpoint import Checkpoint, Metadata, load_checkpoint
from edgecount.data import read_dataset
from edgecount.networks import build
from edgecount.networks.base import ObjectHead
from edgecount.networks.widths import gmacs, widths_of
from edgecount.pruning import cut_channels
from edgecount.training.crops import CropSampler
from edgecount_runtime import EdgecountError


@pytest.fixture
def sampler(lots):
    return CropSampler(read_dataset(lots).split("train"), 64, 8, np.random.default_rng(0))


@pytest.mark.parametrize("arch", ["small", "nano", "resnet18"])
@pytest.mark.slow
def test_a_pruned_network_is_smaller_aligned_and_reloads(arch, sampler, tmp_path):
    share, block = {"nano": (0.5, 8), "small": (0.7, 16)}.get(arch, (0.9, 32))
    torch.manual_seed(0)
    network = build(arch)
    cut_channels(network, sampler, share, block)
    assert share - 0.15 < gmacs(network) / gmacs(build(arch)) <= share
    outputs = [sizes[1] for sizes in widths_of(network).values() if len(sizes) == 3]
    assert all(width % block == 0 or width == 1 for width in outputs)
    Checkpoint(network, Metadata(arch=arch)).save(tmp_path / "pruned")
    image = torch.rand(1, 3, 48, 64)
    reloaded = load_checkpoint(tmp_path / "pruned").network
    torch.testing.assert_close(reloaded(image), network.eval()(image))


def test_pruning_keeps_every_class_of_the_head(sampler):
    network = build("context")
    network.head = ObjectHead(32, [f"class {number}" for number in range(20)])
    cut_channels(network, sampler, 0.9, 16)
    assert [cells.shape[1] for cells in network(torch.rand(1, 3, 64, 64))] == [1, 1, 2, 2, 20]


def test_unused_channels_go_first(sampler):
    torch.manual_seed(0)
    network = build("nano")
    with torch.no_grad():
        network.coarse[2][0].weight[:, 10:18] = 0
    kept = torch.cat([network.coarse[1][0].weight[:10], network.coarse[1][0].weight[18:]])
    cut_channels(network, sampler, 0.99, 8)
    torch.testing.assert_close(network.coarse[1][0].weight, kept)


def test_a_share_out_of_reach_says_what_is_possible(sampler):
    with pytest.raises(EdgecountError, match=r"at least 0\.3\d+ of the MACs"):
        cut_channels(build("nano"), sampler, 0.05, 16)
