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
from edgecount_calibration.quantize.equalization import equalized
from edgecount_calibration.quantize.qdq import Layer


def full_range(layer: Layer) -> np.ndarray:
    """Its weights, with each filter's largest at the limit, from which export finds the step."""
    levels = layer.weight.reshape(len(layer.weight), -1).astype(np.float32)
    largest = np.arange(len(levels)), np.abs(levels).argmax(axis=1)
    levels[largest] = np.sign(levels[largest]) * CPU.weight_limit
    return (levels * layer.scale[:, None]).reshape(layer.weight.shape)


@torch.no_grad()
def take_weights(network: CountingNetwork, calibration: Calibration) -> None:
    """The equalized and rounded ones. Batch norm's statistics stay true, for further training."""
    factors, layers = calibration.record.channel_factors, calibration.layers[CPU.name]
    graph = equalized(calibration.graph, factors)
    for node in (node for node in graph.nodes if node.op_type == "Conv"):
        if node.name not in layers:  # the head's, which stay in float
            read = torch.tensor(factors[node.input[0]]).view(1, -1, 1, 1)
            continue
        block = network.get_submodule(node.name.removesuffix(".0/Conv"))
        conv, norm, layer = block[0], block[1], layers[node.name]
        before, bias = calibration.graph.weight_and_bias(node)[0], graph.weight_and_bias(node)[1]
        made = torch.tensor(factors[node.output[0]])
        change = np.divide(full_range(layer), before, out=np.ones_like(before), where=before != 0)
        conv.weight *= torch.from_numpy(change) * made.view(-1, 1, 1, 1)
        norm.weight /= made
        norm.bias.copy_(norm.bias / made + torch.from_numpy(layer.bias - bias))
    for conv in network.output_layers():
        conv.weight *= read


def main(model: Path, images: Path, output: Path) -> None:
    checkpoint = load_checkpoint(model)
    with tempfile.TemporaryDirectory() as scratch:
        edgecount.calibrate(model, images, file := Path(scratch, "calibration"), ranges="mse")
        take_weights(checkpoint.network, load_calibration(file))
    checkpoint.save(output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
