"""Calibrating a graph: every choice is made by what it does to the count."""

import hashlib
import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from edgecount_calibration.drift_estimate import Score, Scorer
from edgecount_calibration.file import Calibration, Fit, Option, Record
from edgecount_calibration.graph.geometry import analyse
from edgecount_calibration.graph.graph import Graph
from edgecount_calibration.quantize.placement import (
    quantizable_layers,
    quantized_tensors,
    range_owner,
)
from edgecount_calibration.quantize.qdq import Layer, write_qdq
from edgecount_calibration.quantize.ranges import METHODS, Range, measure
from edgecount_calibration.quantize.schemes import SCHEMES, Scheme
from edgecount_calibration.quantize.weights import LayerFitter
from edgecount_calibration.tiles import MOST_IMAGES, CalibrationSet, choose_tiles, spread
from edgecount_runtime.bundle import Readout
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image
from edgecount_runtime.system import sha256

log = logging.getLogger(__name__)

_NEGLIGIBLE_DRIFT = 0.001
_MOST_FLOAT_MACS = 0.5  # with more, the variant would be INT8 in name only


def calibrate_graph(
    graph: Graph,
    readout: Readout,
    images: Sequence[Image],
    scale: float = 1.0,
    method: str = "auto",
    schemes: Sequence[Scheme] = SCHEMES,
) -> Calibration:
    if method not in ("auto", *METHODS):
        raise EdgecountError(f"unknown range method '{method}'; choose auto, {', '.join(METHODS)}")
    if not quantizable_layers(graph):
        raise EdgecountError("the network has no convolution to quantize; give a counting network")
    tiles = choose_tiles(graph, analyse(graph, readout.radius), readout, images, scale)
    objects = sum(record.count for record in tiles.records)
    log.info("Calibrating on %d tiles that hold %.0f objects", len(tiles.pixels), objects)
    search = _Search(graph, readout, tiles, list(METHODS) if method == "auto" else [method])
    fits, layers = {}, {}
    for scheme in schemes:
        fits[scheme.name], layers[scheme.name] = search.fit(scheme)
    digests = [image_digest(image) for image in spread(images, MOST_IMAGES)]
    record = Record(
        readout=readout, scale=scale, tiles=tiles.records, image_digests=digests, fits=fits
    )
    return Calibration(graph, record, layers)


def image_digest(image: Image) -> str:
    if isinstance(image, np.ndarray):
        return hashlib.sha256(image.tobytes()).hexdigest()[:16]
    return sha256(Path(image))[:16]


class _Search:
    def __init__(
        self, graph: Graph, readout: Readout, tiles: CalibrationSet, methods: Sequence[str]
    ) -> None:
        self._graph = graph
        self._scorer = Scorer(graph, readout, tiles)
        self._fitter = LayerFitter(graph, tiles.pixels)
        histograms = measure(graph, _measured_tensors(graph), tiles.pixels)
        self._ranges = {
            method: {name: histogram.range(method) for name, histogram in histograms.items()}
            for method in methods
        }

    def fit(self, scheme: Scheme) -> tuple[Fit, dict[str, Layer]]:
        method, layers = self._choose_method(scheme)
        ranges = self._ranges[method]
        sensitivity = {name: self._score(scheme, ranges, layers, [name]).drift for name in layers}
        options = []
        for floats in self._float_sets(sensitivity):
            score = self._score(scheme, ranges, layers, layers.keys() - floats)
            options.append(Option(floats, *score))
            if score.drift < _NEGLIGIBLE_DRIFT:
                break
        return Fit(method, ranges, list(layers), sensitivity, options), layers

    def _choose_method(self, scheme: Scheme) -> tuple[str, dict[str, Layer]]:
        """Each is judged with weights fitted to it: plain rounding's noise hides what ranges do."""
        tried = []
        for method, ranges in self._ranges.items():
            layers = self._fitter.fit(scheme, ranges)
            tried.append((self._score(scheme, ranges, layers).drift, method, layers))
            if tried[-1][0] < _NEGLIGIBLE_DRIFT:
                break
        return min(tried)[1:]

    def _float_sets(self, sensitivity: Mapping[str, float]) -> list[list[str]]:
        """Growing sets of layers: first those that do the most harm for the work they save."""
        graph = self._graph
        ranked = sorted(sensitivity, key=lambda name: -(sensitivity[name] ** 2) / graph.macs[name])
        sets = (ranked[:size] for size in (0, 1, 2, 3, 4, 6, 9, 13) if size < len(ranked))
        return [names for names in sets if graph.mac_share(names) <= _MOST_FLOAT_MACS]

    def _score(
        self,
        scheme: Scheme,
        ranges: Mapping[str, Range],
        layers: Mapping[str, Layer],
        only: Collection[str] | None = None,
    ) -> Score:
        chosen = layers if only is None else {name: layers[name] for name in only}
        return self._scorer(write_qdq(self._graph, scheme, ranges, chosen))


def _measured_tensors(graph: Graph) -> list[str]:
    layers = [conv.name for conv in quantizable_layers(graph)]
    tensors = set().union(*(quantized_tensors(graph, scheme, layers) for scheme in SCHEMES))
    return sorted({graph.pixels, *(range_owner(graph, name) for name in tensors)})
