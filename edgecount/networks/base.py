"""What all networks share: the output head, and the facts that training needs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD, load_trunk
from edgecount_runtime.errors import EdgecountError

Maps = tuple[torch.Tensor, ...]  # in the order of the head's `outputs`

# Softplus never reaches zero, and its haze adds up over a large empty image.
DENSITY_FLOOR = 0.002
PEAK_SPACING = 0.35  # of an object's size: neighbouring cells that differ by less show one object
_USUAL_LOG_SIZE = 3.5  # 33 px


def conv_block(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, padding: int | None = None
) -> nn.Sequential:
    """Conv, batch norm and ReLU, which every engine fuses into one INT8 kernel."""
    padding = kernel // 2 if padding is None else padding
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Head(nn.Module):
    """The last step of a network. `gain` is fitted after training, to remove the count's bias."""

    gain: torch.Tensor
    has_score = False
    outputs: tuple[str, ...] = ("density",)  # as a bundle's manifest names them
    classes: tuple[str, ...] = ()
    spacing: float | None = None  # of its peaks, as `PeakDecoder` has it; fitted like `gain`

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("gain", torch.ones(()))

    def named(self, maps: Maps) -> dict[str, torch.Tensor]:
        return dict(zip(self.outputs, maps, strict=False))

    def own_loss(self, maps: Maps, target: torch.Tensor, labelled: torch.Tensor) -> torch.Tensor:
        """For the further maps that some heads give in training, after their `outputs`."""
        return target.new_zeros(())


class TwinHead(Head):
    """Objects per cell, and how likely each cell is to hold an object's centre."""

    has_score = True
    outputs: tuple[str, ...] = ("density", "score")

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.density = nn.Conv2d(inputs, 1, 1)
        self.score = nn.Conv2d(inputs, 1, 1)
        # Most cells are empty; starting there keeps the first steps from killing the ReLUs.
        for conv, start in ((self.density, -5.0), (self.score, -4.0)):
            assert conv.bias is not None
            nn.init.constant_(conv.bias, start)

    def forward(self, features: torch.Tensor) -> Maps:
        density = functional.softplus(self.density(features).float())
        if not self.training:
            density = functional.relu(density - DENSITY_FLOOR) * self.gain
        return density, self.score(features).float().sigmoid()


class ObjectHead(TwinHead):
    """Adds where in its cell an object is, and its size and class where labels give them."""

    def __init__(self, inputs: int, classes: Sequence[str] = (), sizes: bool = True) -> None:
        super().__init__(inputs)
        self.classes = tuple(classes)
        self._add_map("offset", inputs, [0.0, 0.0])
        if sizes:
            self._add_map("log_size", inputs, [_USUAL_LOG_SIZE] * 2)
        if len(classes) > 1:
            self._add_map("class_logits", inputs, [0.0] * len(classes))

    def _add_map(self, name: str, inputs: int, start: Sequence[float]) -> None:
        conv = nn.Conv2d(inputs, len(start), 1)
        nn.init.normal_(conv.weight, std=0.01)
        conv.bias = nn.Parameter(torch.tensor(start))
        self.add_module(name, conv)
        self.outputs += (name,)

    def forward(self, features: torch.Tensor) -> Maps:
        rest = (getattr(self, name)(features).float() for name in self.outputs[2:])
        return (*super().forward(features), *rest)


class CountingNetwork(nn.Module):
    stride = 8  # pixels per output cell
    alignment = 16  # input sides are multiples of this
    fixed_graph = True  # whether each pass runs the same kernels, as a CUDA graph needs
    head: Head

    @property
    def device(self) -> torch.device:
        return self.head.gain.device

    def output_layers(self) -> list[nn.Module]:
        """The convolutions that give the maps. Their scale matters, and they stay in float."""
        own = [layer for layer in self.head.modules() if isinstance(layer, nn.Conv2d)]
        convs = [layer for layer in self.modules() if isinstance(layer, nn.Conv2d)]
        # A network whose head has no layer of its own gives one map, the density.
        return [*(own or (conv for conv in convs if conv.out_channels == 1))]

    def features(self, image: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def forward(self, image: torch.Tensor) -> Maps:
        return self.head(self.features(image))

    def load_imagenet(self, file: Path | None = None) -> None:
        raise EdgecountError(
            "this architecture has no ImageNet weights; "
            "set `arch` to resnet18, mobilenetv4, cg-drcn, csrnet or vgg19"
        )


class PretrainedNetwork(CountingNetwork):
    """Its trunk is an ImageNet classifier's, under the layer names of timm's weights."""

    repository: str  # of those weights, on the Hugging Face hub
    mean: torch.Tensor
    variance: torch.Tensor

    def __init__(self, *trunk: str) -> None:
        super().__init__()
        self._trunk = trunk
        self.register_buffer("mean", torch.tensor(IMAGENET_MEAN))
        self.register_buffer("variance", torch.tensor(IMAGENET_STD) ** 2)

    def normalised(self, image: torch.Tensor) -> torch.Tensor:
        # One BatchNormalization node runs much faster in the engines than Sub and Div.
        return functional.batch_norm(image, self.mean, self.variance)

    def load_imagenet(self, file: Path | None = None) -> None:
        trunk = nn.ModuleDict({name: self.get_submodule(name) for name in self._trunk})
        load_trunk(trunk, "", self.repository, file)
