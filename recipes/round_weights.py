"""Put a checkpoint's weights on the INT8 grid of the CPU, as the last step of its training.

    python round_weights.py CHECKPOINT IMAGES OUTPUT

A count of peaks changes whenever a score crosses the threshold, and half of INT8's noise in the
scores comes from rounding the weights. A network that has them rounded already has only the other
half, so that its export passes the gate with every layer in INT8.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

import edgecount
from edgecount.checkpoint import load_checkpoint
from edgecount.networks import CountingNetwork
from edgecount_calibration import CPU, Calibration, load_calibration
from edgecount_calibration.quantize.qdq import Layer


def full_range(layer: Layer) -> np.ndarray:
    """Its weights, with each filter's largest at the limit, from which export finds the step."""
    levels = layer.weight.reshape(len(layer.weight), -1).astype(np.float32)
    largest = np.arange(len(levels)), np.abs(levels).argmax(axis=1)
    levels[largest] = np.sign(levels[largest]) * CPU.weight_limit
    return (levels * layer.scale[:, None]).reshape(layer.weight.shape)


@torch.no_grad()
def take_weights(network: CountingNetwork, calibration: Calibration) -> None:
    """The rounded ones. Batch norm's statistics stay true, for further training."""
    if calibration.record.channel_factors:
        sys.exit("equalization moved this network's weights; give a `context-clipped` one")
    graph, layers = calibration.graph, calibration.layers[CPU.name]
    for node in (node for node in graph.nodes if node.name in layers):
        conv, norm, _ = network.get_submodule(node.name.removesuffix(".0/Conv")).children()
        (weight, bias), layer = graph.weight_and_bias(node), layers[node.name]
        change = np.divide(full_range(layer), weight, out=np.ones_like(weight), where=weight != 0)
        conv.weight *= torch.from_numpy(change)
        norm.bias += torch.from_numpy(layer.bias - bias)


def main(model: Path, images: Path, output: Path) -> None:
    checkpoint = load_checkpoint(model)
    with tempfile.TemporaryDirectory() as scratch:
        edgecount.calibrate(model, images, file := Path(scratch, "calibration"), ranges="mse")
        take_weights(checkpoint.network, load_calibration(file))
    checkpoint.save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
