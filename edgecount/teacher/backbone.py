"""DINOv2 (Oquab et al., 2023), frozen: a vision transformer whose patches are our cells."""

import os
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from edgecount.networks.weights import HUB_FILE, IMAGENET_MEAN, IMAGENET_STD, download, read_weights
from edgecount.training.devices import as_input, best_device, has_fast_bfloat16
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError

REPOSITORY = "facebook/dinov2-small"
PROVENANCE = Provenance(("Apache-2.0",), ("Teacher's backbone: DINOv2, Meta (Apache-2.0)",))
STRIDE = 8  # images are enlarged until one patch covers this many of their pixels
_ABOUT = "88 MB, Apache-2.0"
_PATCHES = "embeddings.patch_embeddings.projection"
_HEAD_WIDTH = 64
_FEW_TOKENS = 256
_DEPTHS = (0.5, 0.75, 1.0)  # early layers know where an edge is, and late ones whose it is


class Backbone:
    """Its width and depth are those of the weights, which have the Hugging Face names."""

    def __init__(self, weights: dict[str, torch.Tensor]) -> None:
        self.device = best_device()
        self._dtype = torch.bfloat16 if has_fast_bfloat16(self.device) else torch.float32
        self._weights = {name: w.to(self.device, self._dtype) for name, w in weights.items()}
        self._width, _, self._patch, _ = weights[f"{_PATCHES}.weight"].shape
        self._depth = sum(name.endswith("norm1.weight") for name in weights)
        self._taps = [max(round(share * self._depth), 1) for share in _DEPTHS]
        self.channels = self._width * len(self._taps)
        self._mean, self._std = (
            torch.tensor(values, device=self.device).view(3, 1, 1)
            for values in (IMAGENET_MEAN, IMAGENET_STD)
        )

    def features(self, pixels: np.ndarray) -> torch.Tensor:
        """`channels` × H/8 × W/8 for one H×W×3 uint8 image whose sides are multiples of 8."""
        return self.read(as_input(np.array(pixels[None]), self.device))[0]

    @torch.no_grad()
    def read(self, images: torch.Tensor) -> torch.Tensor:
        """The features of a batch, which is given as the networks take it."""
        grid = images.shape[2] // STRIDE, images.shape[3] // STRIDE
        # The running sum stays in FP32, since its few huge values would swamp the rest.
        tokens, taps = self._embed(images, grid).float(), []
        for index in range(self._depth):
            tokens = self._block(tokens, f"encoder.layer.{index}.")
            taps += [tokens[:, 1:]] * self._taps.count(index + 1)
        joined = torch.cat([self._norm(tap, "layernorm") for tap in taps], dim=2)
        return joined.unflatten(1, grid).permute(0, 3, 1, 2)

    def _embed(self, images: torch.Tensor, grid: tuple[int, int]) -> torch.Tensor:
        size = grid[0] * self._patch, grid[1] * self._patch
        images = functional.interpolate((images - self._mean) / self._std, size, mode="bicubic")
        patches = functional.conv2d(images.to(self._dtype), *self._pair(_PATCHES), self._patch)
        positions = self._weights["embeddings.position_embeddings"][0].float()
        side = round((len(positions) - 1) ** 0.5)
        learnt = positions[1:].T.reshape(1, -1, side, side)
        placed = patches + functional.interpolate(learnt, grid, mode="bicubic")
        summary = self._weights["embeddings.cls_token"] + positions[:1]
        return torch.cat([summary.expand(len(images), -1, -1), placed.flatten(2).mT], dim=1)

    def _block(self, tokens: torch.Tensor, name: str) -> torch.Tensor:
        normed, heads = self._norm(tokens, name + "norm1"), max(self._width // _HEAD_WIDTH, 1)
        query, key, value = (
            self._linear(normed, f"{name}attention.attention.{kind}")
            .unflatten(2, (heads, -1))
            .transpose(1, 2)
            for kind in ("query", "key", "value")
        )
        mixed = _attend(query, key, value).transpose(1, 2).flatten(2)
        update = self._linear(mixed, name + "attention.output.dense")
        tokens = tokens + update * self._weights[name + "layer_scale1.lambda1"]
        hidden = functional.gelu(self._linear(self._norm(tokens, name + "norm2"), name + "mlp.fc1"))
        update = self._linear(hidden, name + "mlp.fc2")
        return tokens + update * self._weights[name + "layer_scale2.lambda1"]

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, *self._pair(name))

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x.to(self._dtype), x.shape[-1:], *self._pair(name), 1e-6)

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    if query.is_cuda or query.shape[2] <= _FEW_TOKENS:
        return functional.scaled_dot_product_attention(query, key, value)
    # Head by head, the weights stay in a CPU's cache: twice as fast as PyTorch's fused kernel.
    heads = (part.flatten(0, 1) for part in (query * query.shape[-1] ** -0.5, key, value))
    mixed = [(q @ k.T).softmax(-1) @ v for q, k, v in zip(*heads, strict=True)]
    return torch.stack(mixed).unflatten(0, query.shape[:2])


def load_backbone(file: str | os.PathLike[str] | None = None) -> Backbone:
    """DINOv2 from a file of its weights, or else from the Hugging Face hub, announced first."""
    path = download(REPOSITORY, "give it as `backbone`", _ABOUT) if file is None else Path(file)
    weights = read_weights(path)
    if f"{_PATCHES}.weight" not in weights:
        raise EdgecountError(f"{path} does not hold DINOv2; give {HUB_FILE} from {REPOSITORY}")
    return Backbone(weights)
