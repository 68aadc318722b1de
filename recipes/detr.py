"""DETR (Carion et al., 2020), trained on COCO, which knows cars, trucks and buses from the side."""

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch.nn import functional

from edgecount.networks.weights import IMAGENET_MEAN, IMAGENET_STD
from edgecount.training.devices import as_input, best_device, fast_arithmetic
from edgecount_runtime import Objects

REPOSITORY = "facebook/detr-resnet-50"
_CAR_TRUCK_BUS = [3, 8, 6]  # COCO's numbers
_TRUNK = "model.backbone.conv_encoder.model."
_BLOCKS, _LAYERS, _HEADS = (3, 4, 6, 3), 6, 8


class Detr:
    def __init__(self) -> None:
        path = hf_hub_download(REPOSITORY, "model.safetensors")
        self._weights = load_file(path, device=str(best_device()))

    @torch.no_grad()
    def vehicles(self, pixels: np.ndarray) -> Objects:
        """All 100 guesses. A score is the chance of any kind of vehicle."""
        image = as_input(pixels[None], best_device())
        mean, std = (image.new_tensor(v).view(3, 1, 1) for v in (IMAGENET_MEAN, IMAGENET_STD))
        with fast_arithmetic(image.device):
            queries = self._transformer(self._trunk((image - mean) / std)).float()
        chances = self._linear(queries, "class_labels_classifier").softmax(-1)[:, _CAR_TRUCK_BUS]
        for index in range(2):
            queries = self._linear(queries, f"bbox_predictor.layers.{index}").relu()
        shares = self._linear(queries, "bbox_predictor.layers.2").sigmoid().cpu().numpy()
        boxes, chances = shares * (pixels.shape[1::-1] * 2), chances.cpu()
        return Objects.of(boxes[:, :2], boxes[:, 2:], chances.argmax(1), chances.sum(1))

    def _trunk(self, image: torch.Tensor) -> torch.Tensor:
        x = functional.max_pool2d(self._conv(image, "conv1", "bn1", 2).relu_(), 3, 2, 1)
        for stage, blocks in enumerate(_BLOCKS, start=1):
            for block in range(blocks):
                name, stride = f"layer{stage}.{block}.", 2 if stage > 1 and not block else 1
                y = self._conv(x, name + "conv1", name + "bn1").relu_()
                y = self._conv(y, name + "conv2", name + "bn2", stride).relu_()
                if not block:
                    x = self._conv(x, name + "downsample.0", name + "downsample.1", stride)
                x = (x + self._conv(y, name + "conv3", name + "bn3")).relu_()
        return functional.conv2d(x, *self._pair("model.input_projection"))

    def _conv(self, x: torch.Tensor, conv: str, norm: str, stride: int = 1) -> torch.Tensor:
        weight, (gain, bias) = self._weights[f"{_TRUNK}{conv}.weight"], self._pair(_TRUNK + norm)
        gain = gain * (self._weights[f"{_TRUNK}{norm}.running_var"] + 1e-5).rsqrt()
        bias = bias - gain * self._weights[f"{_TRUNK}{norm}.running_mean"]
        folded = weight * gain.view(-1, 1, 1, 1)
        return functional.conv2d(x, folded, bias, stride, weight.shape[-1] // 2)

    def _transformer(self, features: torch.Tensor) -> torch.Tensor:
        memory = features[0].flatten(1).T.float()
        place = _positions(*features.shape[2:]).to(memory.device)
        for index in range(_LAYERS):
            name = f"model.encoder.layers.{index}."
            memory = self._attend(memory, place, memory, place, name + "self_attn")
            memory = self._feed_forward(memory, name)
        slots = self._weights["model.query_position_embeddings.weight"]
        queries = torch.zeros_like(slots)
        for index in range(_LAYERS):
            name = f"model.decoder.layers.{index}."
            queries = self._attend(queries, slots, queries, slots, name + "self_attn")
            queries = self._attend(queries, slots, memory, place, name + "encoder_attn")
            queries = self._feed_forward(queries, name)
        return self._norm(queries, "model.decoder.layernorm")

    def _attend(
        self, x: torch.Tensor, at: torch.Tensor, keys: torch.Tensor, key_at: torch.Tensor, name: str
    ) -> torch.Tensor:
        heads = (
            self._linear(source, f"{name}.{kind}_proj").unflatten(1, (_HEADS, -1)).transpose(0, 1)
            for kind, source in (("q", x + at), ("k", keys + key_at), ("v", keys))
        )
        query, key, value = (part[None] for part in heads)
        mixed = functional.scaled_dot_product_attention(query, key, value)[0]
        update = self._linear(mixed.transpose(0, 1).flatten(1), f"{name}.out_proj")
        return self._norm(x + update, f"{name}_layer_norm")

    def _feed_forward(self, x: torch.Tensor, name: str) -> torch.Tensor:
        update = self._linear(self._linear(x, name + "fc1").relu(), name + "fc2")
        return self._norm(x + update, name + "final_layer_norm")

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, *self._pair(name))

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._pair(name))

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _positions(rows: int, columns: int) -> torch.Tensor:
    """Sines and cosines of each cell's row, and then of its column."""

    def waves(length: int) -> torch.Tensor:
        angles = torch.arange(1, length + 1)[:, None] / length * 2 * torch.pi
        angles = angles / 10000 ** (torch.arange(64) / 64)
        return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)

    return torch.cat([waves(rows).repeat_interleave(columns, 0), waves(columns).repeat(rows, 1)], 1)
