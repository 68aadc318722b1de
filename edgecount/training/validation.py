"""Whole-image counts in PyTorch: fitting the read-outs, and scoring a finished network."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
import torch

from edgecount.data import Sample
from edgecount.networks import CountingNetwork
from edgecount.networks.widths import layer_macs
from edgecount.training.devices import as_input
from edgecount.training.mix import Example
from edgecount_runtime.bundle import find_peaks
from edgecount_runtime.detection import cell_coverage

THRESHOLDS = np.arange(0.1, 0.7, 0.01).round(2)
_MOST_MACS = 1.5e12  # per pass, so that it stays short beside the training


def fit_readouts(network: CountingNetwork, samples: Sequence[Sample]) -> float:
    """Set the density's gain, and return the peak threshold, that give the lowest error."""
    network.head.gain.fill_(1.0)
    truth, sums, peaks = _counts(network, samples, THRESHOLDS)
    # The small second terms settle ties, as when the images are empty, on the usual values.
    gains = np.arange(0.8, 1.4, 0.005)
    gain_errors = np.abs(sums[:, None] * gains - truth[:, None]).mean(axis=0)
    network.head.gain.fill_(gains[(gain_errors + 1e-3 * np.abs(gains - 1)).argmin()])
    peak_errors = np.abs(peaks - truth[:, None]).mean(axis=0)
    return float(THRESHOLDS[(peak_errors + 1e-3 * np.abs(THRESHOLDS - 0.35)).argmin()])


def mean_errors(
    network: CountingNetwork, samples: Sequence[Sample], threshold: float
) -> dict[str, float]:
    """MAE by each read-out that the network has."""
    truth, sums, peaks = _counts(network, samples, np.array([threshold]))
    counts = {"sum": sums} | ({"peaks": peaks[:, 0]} if network.head.has_score else {})
    return {kind: np.abs(count - truth).mean() for kind, count in counts.items()}


def _counts(
    network: CountingNetwork, samples: Sequence[Sample], thresholds: np.ndarray
) -> tuple[np.ndarray, ...]:
    rows = []
    for index in affordable(samples, network):
        sample = Example.of(samples[index])
        pixels, region = sample.pixels(), sample.region()
        density, score = predict(network, pixels)
        weight = np.ones_like(score)
        if region is not None:
            scaled = cv2.resize(region.view(np.uint8), pixels.shape[1::-1]).view(bool)
            weight = cell_coverage(scaled, network.stride)
        heights = score[find_peaks(score, thresholds.min(), 1) & (weight >= 0.5)]
        peaks = (heights[:, None] > thresholds).sum(axis=0)
        rows.append((len(sample.points), (density * weight).sum(), peaks))
    return tuple(np.array(column) for column in zip(*rows, strict=True))


def affordable(samples: Sequence[Sample], network: CountingNetwork) -> range:
    """The indices of as many samples, evenly spread, as one short pass can take."""
    pixels = sum(sample.width * sample.height for sample in samples)
    step = math.ceil(pixels * sum(layer_macs(network).values()) / _MOST_MACS)
    return range(0, len(samples), step)


@torch.no_grad()
def predict_maps(network: CountingNetwork, image: np.ndarray) -> dict[str, np.ndarray]:
    """Each output as channels × rows × columns, for a whole image padded as the runtime pads."""
    height, width = image.shape[:2]
    padding = ((0, -height % network.alignment), (0, -width % network.alignment), (0, 0))
    output = network.eval()(as_input(np.pad(image, padding)[None], network.device))
    rows, columns = -(-height // network.stride), -(-width // network.stride)
    named = network.head.named(output)
    return {name: cells[0, :, :rows, :columns].cpu().numpy() for name, cells in named.items()}


def predict(network: CountingNetwork, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Density and score, which is zero if the network has none."""
    maps = predict_maps(network, image)
    density = maps["density"][0]
    return density, maps["score"][0] if "score" in maps else np.zeros_like(density)
