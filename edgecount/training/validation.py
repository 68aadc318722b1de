"""Whole-image counts in PyTorch: fitting the read-outs, and scoring a finished network."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from edgecount.data import Sample
from edgecount.networks import CountingNetwork
from edgecount.networks.widths import layer_macs
from edgecount.training.devices import as_input
from edgecount_runtime.bundle.readout import find_peaks
from edgecount_runtime.images import read_image
from edgecount_runtime.inference.coverage import cell_coverage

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
    for sample in _spread(samples, network):
        density, score = predict(network, read_image(sample.image))
        region = sample.region()
        weight = np.ones_like(score) if region is None else cell_coverage(region, network.stride)
        heights = score[find_peaks(score, thresholds.min(), 1) & (weight >= 0.5)]
        peaks = (heights[:, None] > thresholds).sum(axis=0)
        rows.append((len(sample.points), (density * weight).sum(), peaks))
    return tuple(np.array(column) for column in zip(*rows, strict=True))


def _spread(samples: Sequence[Sample], network: CountingNetwork) -> Sequence[Sample]:
    pixels = sum(sample.width * sample.height for sample in samples)
    return samples[:: math.ceil(pixels * sum(layer_macs(network).values()) / _MOST_MACS)]


@torch.no_grad()
def predict(network: CountingNetwork, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Density and score (zero if there is none) for a whole image, padded as the runtime pads."""
    height, width = image.shape[:2]
    padding = ((0, -height % network.alignment), (0, -width % network.alignment), (0, 0))
    maps = network.eval()(as_input(np.pad(image, padding)[None], network.device))
    rows, columns = -(-height // network.stride), -(-width // network.stride)
    density, *score = (cells[0, 0, :rows, :columns].cpu().numpy() for cells in maps)
    return density, score[0] if score else np.zeros_like(density)
