"""`import`: from weights that were trained elsewhere to a checkpoint."""

import importlib
import operator
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from edgecount.checkpoint import IMPORTED, Checkpoint, Metadata
from edgecount.networks import CountingNetwork, build
from edgecount.networks.blueprint import Replay
from edgecount.networks.density import DensityNetwork
from edgecount.networks.published.mcnn import Mcnn
from edgecount.networks.weights import (
    IMAGENET_MEAN,
    IMAGENET_STD,
    Weights,
    load_matching,
    read_weights,
)
from edgecount_calibration import analyse
from edgecount_export import Convention, Network
from edgecount_export.network.trace import first_output, input_channels
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import PathName, check_writable_file, checked

_MCNN_PLACES = {"0": 0, "2": 3, "4": 6, "5": 8}  # of the shared release's convolutions, among ours


@checked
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
    """Turn weights that were trained elsewhere into a checkpoint.

    Args:
        file: A state dict, saved as .pth, .pth.tar, .safetensors or .h5.
        arch: A built-in network's name, or `module:factory`, a class or function that needs no
            arguments. That is imported and called now, and never again.
        output: The checkpoint to write.
        mean: The network is given (pixel / 255 − mean) / std. By default 0, or what the published
            weights of `arch` were trained with.
        std: By default 1, or likewise.
        channels: "rgb" or "bgr". A network with one input channel is given grey.
        output_scale: What its density sums to for one object.

    Returns:
        The convention that the checkpoint holds.
    """
    check_writable_file(Path(output))
    weights = read_weights(Path(file))
    usual = _usual_convention(arch, weights)
    convention = Convention(mean or usual.mean, std or usual.std, channels, output_scale)
    if arch == "mcnn":
        weights = _taking_colour(weights, convention)
    network: CountingNetwork
    if ":" in arch:
        module = _call_factory(arch)
        load_matching(module, weights, Path(file))
        network, arch = _stored(_taking_grey(module, convention)), IMPORTED
    elif arch == "mcnn" and _is_shared_mcnn(weights):
        network, arch = _stored(_shared_mcnn(weights, Path(file))), IMPORTED
    else:
        network = _from_name(arch, weights, Path(file))
    if isinstance(network, DensityNetwork):
        network.set_convention(convention.mean, convention.std, channels, output_scale)
    elif convention != Convention():
        raise EdgecountError(
            f"'{arch}' takes RGB from 0 to 1 and gives objects per cell; "
            "drop `mean`, `std`, `channels` and `output_scale`"
        )
    Checkpoint(network, Metadata(arch=arch)).save(Path(output))
    return convention


def _usual_convention(arch: str, weights: Weights) -> Convention:
    """What the published weights of a network were trained with."""
    if arch.startswith(("csrnet", "vgg19")) and ":" not in arch:
        return Convention(IMAGENET_MEAN, IMAGENET_STD)
    if arch == "mcnn" and any(_is_grey_filter(name, weights) for name in weights):
        return Convention(std=(1 / 255,) * 3)
    return Convention()


def _from_name(arch: str, weights: Weights, source: Path) -> CountingNetwork:
    network = build(arch)
    load_matching(network.body if isinstance(network, DensityNetwork) else network, weights, source)
    return network


def _is_shared_mcnn(weights: Weights) -> bool:
    return any(name.endswith("branch1.0.conv.weight") for name in weights)


def _is_grey_filter(name: str, weights: Weights) -> bool:
    return bool(re.search(r"branch\d\.0\.(conv\.)?weight$", name)) and weights[name].shape[1] == 1


def _shared_mcnn(weights: Weights, source: Path) -> nn.Module:
    """The widely shared MCNN keeps each ReLU inside its convolution's block, and ends in one."""

    def renamed(name: str) -> str:
        return re.sub(r"\.([0245])\.conv\.", lambda m: f".{_MCNN_PLACES[m[1]]}.", name)

    body = Mcnn().body
    load_matching(body, {renamed(name): tensor for name, tensor in weights.items()}, source)
    return nn.Sequential(body, nn.ReLU())


def _taking_colour(weights: Weights, convention: Convention) -> Weights:
    """MCNN's grey filters, spread over the three channels that grey is made of."""
    spread = dict(weights)
    for name in (name for name in weights if _is_grey_filter(name, weights)):
        spread[name] = weights[name] * _grey_filter(convention)
    return spread


def _grey_filter(convention: Convention) -> torch.Tensor:
    return torch.tensor(convention.grey_weights()).reshape(1, 3, 1, 1)


def new_network(arch: str) -> CountingNetwork:
    """A user's `module:Class`, untrained."""
    return _stored(_taking_grey(_call_factory(arch), Convention()))


def _taking_grey(module: nn.Module, convention: Convention) -> nn.Module:
    if input_channels(module) == 1:
        grey = nn.Conv2d(3, 1, 1, bias=False)
        grey.weight.data.copy_(_grey_filter(convention))
        module = nn.Sequential(grey, module)
    return module


def _stored(module: nn.Module) -> DensityNetwork:
    """The module as a list of layers, which a checkpoint can hold without anyone's code."""
    geometry = analyse(Network(module).graph())  # which refuses what is no density network
    image = torch.rand(1, 3, 128, 192, generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        expected = first_output(module.eval()(image.clone()))
        if expected.ndim != 4:
            raise EdgecountError(
                "the network squeezes its density, and training needs N×1×rows×columns; "
                "remove that squeeze, or export the nn.Module from Python"
            )
        body = Replay.of(module)
        if not torch.allclose(body(image), expected, atol=1e-5 * float(expected.abs().max())):
            raise EdgecountError(
                "the stored network would differ from yours; remove in-place operators "
                "such as += on shared tensors, or export the nn.Module from Python"
            )
    return DensityNetwork(body, geometry.stride, geometry.alignment)


def _call_factory(arch: str) -> nn.Module:
    source, _, factory = arch.rpartition(":")
    name, folder = Path(source).name, str(Path(source).parent.resolve())
    sys.path.insert(0, folder)  # as `python -m` would, where a script does not
    try:
        module = operator.attrgetter(factory)(importlib.import_module(name.removesuffix(".py")))()
    except Exception as error:  # whatever the user's code raises
        raise EdgecountError(
            f"{arch} cannot be called ({type(error).__name__}: {one_line(error)}); name a module "
            "in this folder, and a class or function in it that needs no arguments"
        ) from error
    finally:
        sys.path.remove(folder)
    if not isinstance(module, nn.Module):
        raise EdgecountError(f"{arch} gives a {type(module).__name__}; it must give an nn.Module")
    return module.float().eval()
