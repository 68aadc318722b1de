"""Whole-image counts in PyTorch: fitting the read-outs, and scoring a finished network."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch

from edgecount.data import Sample
from edgecount.networks import CountingNetwork
from edgecount.networks.base import PEAK_SPACING
from edgecount.networks.widths import layer_macs
from edgecount.training.devices import as_input
from edgecount.training.mix import Example
from edgecount_runtime import Objects
from edgecount_runtime.bundle import PeakDecoder
from edgecount_runtime.detection import cell_coverage, points_within

THRESHOLDS = np.arange(0.1, 0.7, 0.01).round(2)
_USUAL_THRESHOLD = 0.35
_FOR_SPACING = 0.01  # of error. A head keeps its spacing where the images say little against it.
_GAINS = np.arange(0.8, 1.4, 0.005)
_MOST_MACS = 1.5e12  # per pass, so that it stays short beside the training
_LEAST_REACH, _REACH = 20.0, 0.4  # from a label to its find: pixels, and a share of its size


class _Counts(NamedTuple):
    """A row for each image. The last two have a value for each spacing and threshold."""

    truth: np.ndarray
    sums: np.ndarray
    peaks: np.ndarray
    matched: np.ndarray  # peaks that stand on a label


def fit_readouts(network: CountingNetwork, *sets: Sequence[Sample]) -> float:
    """Set the head's gain and spacing for the lowest error, and return the peaks' threshold.

    Misses and false objects can cancel in a count, so the threshold minimises the count's relative
    error and 1 − F1 together. Each set has an equal say. A spacing parts small neighbours, but
    doubles the objects of a network that places them badly.
    """
    head = network.head
    head.gain.fill_(1.0)
    spacings = [None, PEAK_SPACING] if "log_size" in head.outputs else [None]
    # These small terms settle ties, as when the images are empty, on the usual values.
    gain_errors = 1e-4 * abs(_GAINS - 1)
    peak_errors = np.tile(1e-4 * abs(THRESHOLDS - _USUAL_THRESHOLD), (len(spacings), 1))
    peak_errors[0] += _FOR_SPACING * len(sets) * (head.spacing is not None)
    for samples in sets:
        truth, sums, peaks, matched = _counts(network, samples, spacings, THRESHOLDS)
        total = max(truth.sum(), 1)
        gain_errors += abs(sums[:, None] * _GAINS - truth[:, None]).sum(axis=0) / total
        peak_errors += abs(peaks - truth[:, None, None]).sum(axis=0) / total
        peak_errors -= 2 * matched.sum(axis=0) / (peaks.sum(axis=0) + total)
    head.gain.fill_(_GAINS[gain_errors.argmin()])
    row, column = divmod(int(peak_errors.argmin()), len(THRESHOLDS))
    head.spacing = spacings[row]
    return float(THRESHOLDS[column])


def mean_errors(
    network: CountingNetwork, samples: Sequence[Sample], threshold: float
) -> dict[str, float]:
    """MAE by each read-out that the network has."""
    truth, sums, peaks, _ = _counts(network, samples, [network.head.spacing], np.array([threshold]))
    counts = {"sum": sums} | ({"peaks": peaks[:, 0, 0]} if network.head.has_score else {})
    return {kind: np.abs(count - truth).mean() for kind, count in counts.items()}


def _counts(
    network: CountingNetwork,
    samples: Sequence[Sample],
    spacings: Sequence[float | None],
    thresholds: np.ndarray,
) -> _Counts:
    rows = []
    for index in affordable(samples, network):
        sample = Example.of(samples[index])
        pixels, region = sample.pixels(), sample.region()
        maps, peaks, matched = predict_maps(network, pixels), [], []
        density = maps["density"][0]
        if region is not None:
            region = cv2.resize(region.view(np.uint8), pixels.shape[1::-1]).view(bool)
            density = density * cell_coverage(region, network.stride)
        for spacing in spacings:
            decoder = PeakDecoder(thresholds.min(), spacing=spacing)
            found = decoder.objects(maps, network.stride) if "score" in maps else Objects.of()
            found = points_within(found, region)
            kept = found.score[:, None] > thresholds
            peaks.append(kept.sum(axis=0))
            matched.append(kept[on_labels(found, sample.objects.scaled(sample.scale)) >= 0].sum(0))
        rows.append((len(sample.points), density.sum(), peaks, matched))
    return _Counts(*(np.array(column) for column in zip(*rows, strict=True)))


def on_labels(found: Objects, labels: Objects) -> np.ndarray:
    """For each find, the row of its label, or -1. Surer finds choose first, whatever is cut off."""
    reach = np.fmax(_REACH * np.sqrt(labels.size.prod(axis=1)), _LEAST_REACH)
    rows, free = np.full(len(found), -1), np.ones(len(labels), bool)
    for index in np.argsort(-found.score) if len(labels) else ():
        distances = np.linalg.norm(labels.xy - found.xy[index], axis=1)
        distances[~free | (distances > reach)] = np.inf
        if np.isfinite(distances.min()):
            rows[index] = distances.argmin()
            free[rows[index]] = False
    return rows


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
    # By default a GPU convolves in TF32, whose ten bits would move the fitted read-outs.
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        output = network.eval()(as_input(np.pad(image, padding)[None], network.device))
    rows, columns = -(-height // network.stride), -(-width // network.stride)
    named = network.head.named(output)
    return {name: cells[0, :, :rows, :columns].cpu().numpy() for name, cells in named.items()}
