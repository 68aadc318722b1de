"""Calibrating a graph: every choice is made by what it does to the count."""

import logging
import statistics
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from edgecount_calibration.box_drift import BoxDriftEstimator, candidate_drift
from edgecount_calibration.drift_estimate import DriftEstimator, Estimate
from edgecount_calibration.file import Calibration, CalibrationRecord, Option, SchemeFit
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.progress import Progress, Step, silent
from edgecount_calibration.quantize.equalization import channel_factors, equalized
from edgecount_calibration.quantize.gates import gate_factors, gate_ranges
from edgecount_calibration.quantize.placement import (
    quantizable_layers,
    quantized_tensors,
    range_owner,
)
from edgecount_calibration.quantize.qdq import Layer, write_qdq
from edgecount_calibration.quantize.ranges import METHODS, Range, choose_range
from edgecount_calibration.quantize.schemes import SCHEMES, Scheme
from edgecount_calibration.quantize.weights import LayerFitter, is_rounded
from edgecount_calibration.reference import run_reference
from edgecount_calibration.tiles import (
    MOST_IMAGES,
    CalibrationSet,
    choose_tiles,
    image_digest,
    spread,
)
from edgecount_runtime.bundle import Boxes, Maps, PeakDecoder, Readout, Sum
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image, Scaling

log = logging.getLogger(__name__)

_NEGLIGIBLE_DRIFT = 0.001
_WELL_INSIDE = 0.5  # of the gate's limits
_CLEARLY_LESS = 0.7  # of the drift with the usual method
_MOST_FLOAT_MACS = 0.5  # with more, the variant would be INT8 in name only
_FLOAT_SET_SIZES = (1, 2, 3, 4, 6, 9, 13)
# A sensitivity that is only reported takes a few tiles, and of a large network just one.
_FEW_TILES, _MACS_FOR_REPORT = 3, 100e9
_RANKING_TILES, _RANGING_TILES = 2, 8
_BOX_METHODS = 2  # the likeliest
_ERRORS_LEFT = (0.85, 0.72, 0.6, 0.5, 0.42, 0.35, 0.28, 0.22, 0.16, 0.12, 0.08, 0.05, 0.03, 0.01, 0)
_MACS_PER_VALUE = 20


def calibrate_graph(
    graph: Graph,
    readout: Readout,
    images: Sequence[Image],
    scaling: Scaling | None = None,
    method: str = "auto",
    schemes: Sequence[Scheme] = SCHEMES,
    *,
    locator: PeakDecoder | None = None,
    found_scales: Mapping[int, float] | None = None,
    max_drift: float | None = None,
    progress: Progress = silent,
) -> Calibration:
    """Find INT8 ranges and weights that keep a graph's counts of these images.

    Args:
        graph: The float graph, which takes uint8 pixels.
        readout: How its maps are counted.
        images: Paths or RGB arrays of the real scene.
        scaling: How the runtime will resize them. By default not at all.
        method: How to set the activations' ranges, or "auto" to try each in turn.
        schemes: The kinds of hardware to fit for.
        locator: How objects are found in its maps, if they are.
        found_scales: By index, the scales that the runtime finds where nothing fixes one.
        max_drift: The gate's limit, so that the search can stop once it is well inside. Without
            it, the result serves any limit.
        progress: Is told each step's title and the share of it that is done.
    """
    if method not in ("auto", *METHODS):
        raise EdgecountError(f"`ranges` is auto, {', '.join(METHODS)}; not {method!r}")
    if not quantizable_layers(graph):
        raise EdgecountError("the network has no convolution to quantize; give a counting network")
    scaling = scaling or Scaling()
    tiles = choose_tiles(graph, readout, images, scaling, found_scales, progress)
    kind = _BoxSearch if isinstance(readout, Boxes) else _Search
    search = kind(graph, readout, locator, tiles, schemes, max_drift, progress)
    fits, layers = {}, {}
    for scheme in schemes:
        methods = list(METHODS) if method == "auto" else [method]
        fits[scheme.name], layers[scheme.name] = search.fit(scheme, methods)
    record = CalibrationRecord(
        readout=readout,
        scale=scaling.exported or 1.0,
        fixed_scale=scaling.exported is not None,
        found_scale=statistics.mode(found_scales.values()) if found_scales else None,
        tiles=tiles.records,
        image_digests=[image_digest(image) for image in spread(images, MOST_IMAGES)],
        fits=fits,
        channel_factors=search.factors,
    )
    return Calibration(graph, record, layers)


def best_method(options: Sequence[Option], max_drift: float | None) -> int:
    """The first, which is the usual one, if it should pass and no other is clearly better.

    The estimates are noisy, and a method that clips hard can win on the tiles by luck.
    """
    drifts = [option.drift for option in options]
    should_pass = max_drift is not None and options[0].is_within(max_drift)
    return 0 if should_pass and min(drifts) > _CLEARLY_LESS * drifts[0] else int(np.argmin(drifts))


class _Attempt(NamedTuple):
    """Every layer in INT8, with one method's ranges."""

    scheme: Scheme
    method: str
    ranges: dict[str, Range]
    layers: dict[str, Layer]
    option: Option


class _Search:
    def __init__(
        self,
        graph: Graph,
        readout: Readout,
        locator: PeakDecoder | None,
        tiles: CalibrationSet,
        schemes: Sequence[Scheme],
        max_drift: float | None,
        progress: Progress,
    ) -> None:
        self._readout, self._locator = readout, locator
        self._max_drift, self._progress, self._macs = max_drift, progress, graph.macs
        self.tiles = tiles
        objects = sum(record.count for record in tiles.records)
        log.info("Calibrating on %d tiles that hold %.0f objects", len(tiles.pixels), objects)
        reference = run_reference(graph, readout, tiles, _ranged_tensors(graph, schemes), progress)
        # Equalizing would push weights that were rounded beforehand off their grid.
        find_factors = gate_factors if graph.is_gated else channel_factors
        self.factors = {} if is_rounded(graph) else find_factors(graph, reference.largest())
        self._graph = equalized(graph, self.factors)
        self._reference = reference.divided(self.factors)
        self._fitter = LayerFitter(self._graph, tiles.pixels, self._reference, schemes)
        # The chosen tiles flatter a count of peaks: they are fitted on, and their objects are
        # surer than most. So the others have a say in the estimate too.
        self._spare = [] if isinstance(readout, Sum) else tiles.spare
        maps = [*reference.maps, *map(Runner(graph.model).maps, self._spare)]
        self._estimate = self._estimator(maps, locator)

    def fit(self, scheme: Scheme, methods: Sequence[str]) -> tuple[SchemeFit, dict[str, Layer]]:
        attempts = []
        for method in sorted(methods, key=lambda name: name != scheme.first_method):
            attempts.append(self._attempt(scheme, method))
            if self._is_enough(attempts[-1].option):
                break
        best = attempts[best_method([attempt.option for attempt in attempts], self._max_drift)]
        needs_floats = not self._should_pass(best.option)
        tiles = len(self.tiles.pixels) if needs_floats else self._few_tiles()
        sensitivity = self._sensitivity(best, tiles)
        options = [best.option, *(self._float_options(best, sensitivity) if needs_floats else [])]
        fit = SchemeFit(best.method, best.ranges, list(best.layers), sensitivity, options, tiles)
        return fit, best.layers

    def _estimator(
        self, reference: Sequence[Maps], locator: PeakDecoder | None
    ) -> Callable[[Sequence[Maps]], Estimate]:
        if isinstance(self._readout, Boxes):
            return BoxDriftEstimator(reference, self._readout, self.tiles.count_per_image)
        tiles = self.tiles
        return DriftEstimator(
            reference, self._readout, locator, tiles.count_per_image, tiles.stride
        )

    def _few_tiles(self) -> int:
        area = self.tiles.pixels[0].size / 3
        affordable = _MACS_FOR_REPORT / (area * sum(self._macs.values()) * len(self._fitter.layers))
        return min(max(int(affordable), 1), _FEW_TILES, len(self.tiles.pixels))

    def _is_enough(self, option: Option) -> bool:
        if self._max_drift is None:
            return option.drift < _NEGLIGIBLE_DRIFT
        return option.is_within(self._max_drift, _WELL_INSIDE)

    def _should_pass(self, option: Option) -> bool:
        if self._max_drift is None:
            return self._is_enough(option)
        return option.is_within(self._max_drift)

    def _attempt(self, scheme: Scheme, method: str) -> _Attempt:
        ranges = self._ranges(scheme, method)
        layers, maps = self._fitter.fit(scheme, ranges, self._fitting(scheme, method))
        if self._spare:
            maps += map(Runner(write_qdq(self._graph, scheme, ranges, layers)).maps, self._spare)
        return _Attempt(scheme, method, ranges, layers, Option([], *self._estimate(maps)))

    def _ranges(self, scheme: Scheme, method: str) -> dict[str, Range]:
        return {
            name: choose_range(values, self._reference.extremes(name), method, scheme.symmetric)
            for name, values in self._reference.samples.items()
        }

    def _fitting(self, scheme: Scheme, method: str) -> Callable[[str], None]:
        """Starts the step, and returns what to call with each layer that is done."""
        title = f"Fitting INT8 for {scheme.name} ({method} ranges)"
        step = Step(self._progress, title, sum(self._macs[name] for name in self._fitter.layers))
        return lambda name: step.advance(self._macs[name])

    def _sensitivity(self, attempt: _Attempt, tiles: int) -> dict[str, float]:
        """The drift with each layer alone in INT8, on the tiles that hold the most objects."""
        reference, pixels = self._busiest(tiles)
        title = f"Trying each layer alone for {attempt.scheme.name}"
        step, sensitivity = Step(self._progress, title, len(attempt.layers)), {}
        for name in attempt.layers:
            sensitivity[name] = self._harm(reference, self._run(attempt, [name], pixels))
            step.advance()
        return sensitivity

    def _busiest(self, tiles: int) -> tuple[list[Maps], list[np.ndarray]]:
        """The float graph's maps of so many tiles, and their pixels."""
        busiest = np.argsort([-record.count for record in self.tiles.records])[:tiles].tolist()
        return [self._reference.maps[i] for i in busiest], [self.tiles.pixels[i] for i in busiest]

    def _harm(self, reference: Sequence[Maps], maps: Sequence[Maps]) -> float:
        found = self._estimator(reference, None)(maps)
        # A gain that is fitted to so few tiles would take in the layer's whole error.
        return found.drift + (abs(found.gain - 1) if len(maps) <= _FEW_TILES else 0)

    def _float_options(self, attempt: _Attempt, sensitivity: Mapping[str, float]) -> list[Option]:
        sets, options = self._float_sets(sensitivity), []
        step = Step(self._progress, f"Keeping layers in float for {attempt.scheme.name}", len(sets))
        for floats in sets:
            maps = self._run(
                attempt, attempt.layers.keys() - floats, self.tiles.pixels + self._spare
            )
            options.append(Option(floats, *self._estimate(maps)))
            step.advance()
            if self._should_pass(options[-1]):
                break
        return options

    def _float_sets(self, sensitivity: Mapping[str, float]) -> list[list[str]]:
        """Growing sets of layers: first those that do the most harm for the work they save."""
        macs, most = self._macs, _MOST_FLOAT_MACS * sum(self._macs.values())
        ranked = sorted(sensitivity, key=lambda name: -(sensitivity[name] ** 2) / macs[name])
        sets = (ranked[:size] for size in _FLOAT_SET_SIZES if size < len(ranked))
        return [names for names in sets if sum(macs[name] for name in names) <= most]

    def _run(
        self, attempt: _Attempt, only: Collection[str], tiles: Sequence[np.ndarray]
    ) -> list[Maps]:
        layers = {name: attempt.layers[name] for name in only}
        graph, scheme = self._graph, attempt.scheme
        as_floats = graph.is_gated and not scheme.rounds_before_gates
        run = Runner(write_qdq(graph, scheme, attempt.ranges, layers, as_floats=as_floats))
        return [run.maps(pixels) for pixels in tiles]


class _BoxSearch(_Search):
    """A detector has several times as many layers, so each step is done once, or foretold.

    All schemes share one ranking of the layers, whose errors add up as independent ones do.
    """

    _ranking: dict[str, float] | None = None

    def fit(self, scheme: Scheme, methods: Sequence[str]) -> tuple[SchemeFit, dict[str, Layer]]:
        tried = {method: self._ranges(scheme, method) for method in methods[:_BOX_METHODS]}
        method = min(tried, key=lambda name: self._harm_of_ranges(scheme, tried[name]))
        ranges = tried[method]
        layers = self._fitter.fit_apart(scheme, ranges, self._fitting(scheme, method))
        attempt = _Attempt(scheme, method, ranges, layers, Option([], 1, 0))
        attempt = attempt._replace(option=self._option(attempt, []))
        tiles = min(_RANKING_TILES, len(self.tiles.pixels))
        self._ranking = self._ranking or self._sensitivity(attempt, tiles)
        options = self._options(attempt, self._ranking)
        return SchemeFit(
            method, attempt.ranges, list(layers), self._ranking, options, tiles
        ), layers

    def _options(self, attempt: _Attempt, ranking: Mapping[str, float]) -> list[Option]:
        """Sets that are foretold to pass are tried, until one does. The rest stay foretold."""
        ranked = sorted(ranking, key=lambda name: -(ranking[name] ** 2) / self._cost(name))
        errors = np.array([ranking[name] ** 2 for name in ranked]) + 1e-12
        left = np.sqrt(errors[::-1].cumsum()[::-1] / errors.sum())  # with so many in float
        sizes = sorted({int((left[:-1] > share).sum()) for share in _ERRORS_LEFT} - {0})
        options, known = [attempt.option], 0
        step = Step(self._progress, f"Keeping layers in float for {attempt.scheme.name}", 1)
        last = attempt.option
        for size in sizes:
            option = _foretold(last, ranked[:size], float(left[size] / left[known]))
            if not self._should_pass(last) and (self._should_pass(option) or size == sizes[-1]):
                option = last = self._option(attempt, ranked[:size])
                known = size
            options.append(option)
        step.advance()
        return options

    def _ranges(self, scheme: Scheme, method: str) -> dict[str, Range]:
        ranges = super()._ranges(scheme, method)
        return gate_ranges(self._graph, ranges) if self._graph.is_gated else ranges

    def _harm_of_ranges(self, scheme: Scheme, ranges: Mapping[str, Range]) -> float:
        """With the weights left as they are."""
        unrounded = {}
        for name, conv in self._fitter.layers.items():
            weight, bias = self._graph.weight_and_bias(conv)
            unrounded[name] = Layer(weight, np.ones_like(bias), bias)
        run = Runner(write_qdq(self._graph, scheme, ranges, unrounded, as_floats=True))
        reference, pixels = self._busiest(_RANGING_TILES)
        return self._harm(reference, list(map(run.maps, pixels)))

    def _harm(self, reference: Sequence[Maps], maps: Sequence[Maps]) -> float:
        return candidate_drift(reference, maps)

    def _cost(self, name: str) -> float:
        """Of keeping a layer in float. However little its work, it moves four times the bytes."""
        conv = self._fitter.layers[name]
        values = map(self._graph.values_per_pixel, (conv.input[0], conv.output[0]))
        return self._macs[name] + _MACS_PER_VALUE * sum(values)

    def _option(self, attempt: _Attempt, floats: list[str]) -> Option:
        maps = self._run(attempt, attempt.layers.keys() - floats, self.tiles.pixels + self._spare)
        return Option(floats, *self._estimate(maps))


def _foretold(known: Option, floats: list[str], share: float) -> Option:
    """With only this share of the known option's error left."""
    figures = (known.drift, known.class_drift, known.unmatched, known.size_change)
    return Option(floats, 1 + (known.gain - 1) * share, *(share * each for each in figures))


def _ranged_tensors(graph: Graph, schemes: Sequence[Scheme]) -> list[str]:
    layers = [conv.name for conv in quantizable_layers(graph)]
    tensors = set().union(
        *(quantized_tensors(graph, each, layers) for each in (*SCHEMES, *schemes))
    )
    return sorted({range_owner(graph, name) for name in tensors} - {graph.pixels})
