"""The networks that `--arch` names.

Each takes N×3×H×W RGB in 0 to 1 and returns N×C×H/stride×W/stride maps: `density`, and with
our own networks `score` and whatever else their head's `outputs` name.
"""

from collections.abc import Callable
from functools import partial

from edgecount.networks.base import CountingNetwork, Head, conv_block
from edgecount.networks.mobilenet import MobileNetV4
from edgecount.networks.published.cg_drcn import CgDrcn
from edgecount.networks.published.mcnn import Mcnn
from edgecount.networks.published.vgg import CsrNet, Vgg19
from edgecount.networks.pyramid import ClippedPyramid, ContextPyramid, Pyramid
from edgecount.networks.resnet import ResNet18, ResNetTeacher
from edgecount_runtime.errors import EdgecountError

# Checkpoints store these names, so an entry's layers never change once it is released.
ARCHITECTURES: dict[str, Callable[[], CountingNetwork]] = {
    "small": partial(Pyramid, fine=(32, 32), middle=(64, 64), coarse=(128, 128, 128, 128)),
    "nano": partial(Pyramid, fine=(16, 16), middle=(32, 32), coarse=(64, 64, 64)),
    "context": partial(
        ContextPyramid, (144, 144), 32, fine=(32, 32), middle=(48, 48), coarse=(112, 112)
    ),
    "context-clipped": partial(
        ClippedPyramid, (144, 144), 32, fine=(32, 32), middle=(48, 48), coarse=(112, 112)
    ),
    "context-nano": partial(
        ContextPyramid, (64, 64), 16, fine=(16,), middle=(32,), coarse=(48, 48)
    ),
    "resnet18": ResNetTeacher,
    "mobilenetv4": MobileNetV4,
    "mcnn": Mcnn,
    "cg-drcn": CgDrcn,
    "csrnet": partial(CsrNet, (2, 2)),  # the paper's B
    "csrnet-a": partial(CsrNet, (1, 1)),
    "csrnet-c": partial(CsrNet, (2, 4)),
    "csrnet-d": partial(CsrNet, (4, 4)),
    "vgg19": partial(Vgg19, dm_count=False),
    "vgg19-dm": partial(Vgg19, dm_count=True),
}


def build(arch: str) -> CountingNetwork:
    if arch not in ARCHITECTURES:
        raise EdgecountError(
            f"unknown architecture '{arch}'; choose from: {', '.join(ARCHITECTURES)}"
        )
    return ARCHITECTURES[arch]()


__all__ = ["ARCHITECTURES", "CountingNetwork", "Head", "ResNet18", "build", "conv_block"]
