"""`import`: from weights that were trained elsewhere to a checkpoint."""

import importlib
import operator
import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from edgecount.checkpoint import IMPORTED, Checkpoint, Metadata
from edgecount.networks import CountingNetwork, build
from edgecount.networks.blueprint import Replay
from edgecount.networks.density import DensityNetwork
from edgecount.networks.weights import (
    IMAGENET_MEAN,
    IMAGENET_STD,
    Weights,
    load_matching,
    read_weights,
)
from edgecount_calibration.graph.geometry import analyse
from edgecount_export import Convention, Network
from edgecount_export.network.trace import first_output
from edgecount_runtime.arguments import PathName
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import check_writable_file


def import_weights(
    file: PathName,
    arch: str,
    output: PathName,
    *,
    mean: Sequence[float] | None = None,
    std: Sequence[float] | None = None,
    channels: str = "rgb",
    output_scale: float = 1.0,
) -> Convention:
    """Make a checkpoint of weights that were trained elsewhere, and return its convention.

    Args:
        file: The weights, as PyTorch or safetensors saved them.
        arch: An architecture's name, or `module:factory`, which is called now and never again.
        output: The checkpoint to write.
        mean: What the network expects taken from each channel, on a scale of 0 to 1. By default
            ImageNet's for CSRNet and VGG-19, and otherwise nothing.
        std: What each channel is then divided by, with the same defaults.
        channels: Their order as the network expects it, "rgb" or "bgr".
        output_scale: What the network's density sums to for one object.
    """
    check_writable_file(Path(output))
    weights = read_weights(Path(file))
    # The releases of these were trained on normalised images.
    normalised = arch.startswith(("csrnet", "vgg19")) and ":" not in arch
    usual = Convention(IMAGENET_MEAN, IMAGENET_STD) if normalised else Convention()
    convention = Convention(mean or usual.mean, std or usual.std, channels, output_scale)
    network = (_from_factory if ":" in arch else _from_name)(arch, weights, Path(file))
    if isinstance(network, DensityNetwork):
        network.set_convention(convention.mean, convention.std, channels, output_scale)
    elif convention != Convention():
        raise EdgecountError(
            f"'{arch}' takes RGB from 0 to 1 and gives objects per cell; "
            "drop `mean`, `std`, `channels` and `output_scale`"
        )
    Checkpoint(network, Metadata(arch=IMPORTED if ":" in arch else arch)).save(Path(output))
    return convention


def _from_name(arch: str, weights: Weights, source: Path) -> CountingNetwork:
    network = build(arch)
    load_matching(network.body if isinstance(network, DensityNetwork) else network, weights, source)
    return network


def _from_factory(arch: str, weights: Weights, source: Path) -> CountingNetwork:
    module = _call_factory(arch).float().eval()
    load_matching(module, weights, source)
    geometry = analyse(Network(module).graph())  # which refuses what is no density network
    image = torch.rand(1, 3, 128, 192, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        expected = first_output(module(image.clone()))
        body = Replay.of(module)
        if not torch.allclose(body(image), expected, atol=1e-5 * float(expected.abs().max())):
            raise EdgecountError(
                "the stored network would differ from yours; remove in-place operators "
                "such as += on shared tensors, or export the nn.Module from Python"
            )
    return DensityNetwork(body, geometry.stride, geometry.alignment)


def _call_factory(arch: str) -> nn.Module:
    name, _, factory = arch.partition(":")
    sys.path.insert(0, str(Path.cwd()))  # as `python -m` would, where a script does not
    try:
        module = operator.attrgetter(factory)(importlib.import_module(name.removesuffix(".py")))()
    except Exception as error:  # whatever the user's code raises
        raise EdgecountError(
            f"{arch} cannot be called ({type(error).__name__}: {one_line(error)}); name a module "
            "in this folder, and a class or function in it that needs no arguments"
        ) from error
    finally:
        sys.path.remove(str(Path.cwd()))
    if not isinstance(module, nn.Module):
        raise EdgecountError(f"{arch} gives a {type(module).__name__}; it must give an nn.Module")
    return module
