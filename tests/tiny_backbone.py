"""Random weights in DINOv2's layout, small enough for tests that download nothing."""

import torch
from safetensors.torch import save_file

WIDTH, DEPTH, PATCH, GRID = 32, 2, 4, 4


def write_tiny_backbone(path):
    generator = torch.Generator().manual_seed(0)

    def random(*shape, spread):
        return torch.randn(*shape, generator=generator) * spread

    patches = "embeddings.patch_embeddings.projection"
    weights = {
        "embeddings.cls_token": random(1, 1, WIDTH, spread=0.02),
        "embeddings.position_embeddings": random(1, GRID**2 + 1, WIDTH, spread=0.02),
        f"{patches}.weight": random(WIDTH, 3, PATCH, PATCH, spread=0.15),
        f"{patches}.bias": random(WIDTH, spread=1),
    }
    norms, layers = ["layernorm"], {}
    for block in (f"encoder.layer.{index}." for index in range(DEPTH)):
        norms += [block + "norm1", block + "norm2"]
        for name in ("attention.query", "attention.key", "attention.value", "output.dense"):
            layers[f"{block}attention.{name}"] = (WIDTH, WIDTH)
        layers |= {block + "mlp.fc1": (2 * WIDTH, WIDTH), block + "mlp.fc2": (WIDTH, 2 * WIDTH)}
        weights |= {f"{block}layer_scale{n}.lambda1": torch.full([WIDTH], 0.3) for n in (1, 2)}
    for name in norms:
        weights |= {f"{name}.weight": torch.ones(WIDTH), f"{name}.bias": torch.zeros(WIDTH)}
    for name, shape in layers.items():
        weights[f"{name}.weight"] = random(*shape, spread=shape[1] ** -0.5)
        weights[f"{name}.bias"] = torch.zeros(shape[0])
    save_file(weights, path)
    return path
