"""One pass of the float graph over the tiles, which keeps all that calibration compares with.

Most of an image is background, where an error changes nothing. So the layers' values are kept at
places drawn mostly from around the objects.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.progress import Progress, Step, silent
from edgecount_calibration.quantize.placement import quantizable_layers
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.tiles import CalibrationSet
from edgecount_runtime.bundle import BOX_STRIDE, Boxes, Maps, Readout

_PLACES = 12_000  # over all tiles
_THINNED = 4  # a detector has so many channels that its ranges make do with fewer places
_BACKGROUND_SHARE = 0.25

ByTensor = dict[str, np.ndarray]  # the last axis of each is the channels


@dataclass(frozen=True)
class Reference:
    maps: list[Maps]  # for each tile
    places: list[np.ndarray]  # for each tile: N×2, as shares of its height and width
    samples: ByTensor  # the values at all tiles' places
    means: ByTensor  # of each layer's output, at those places
    lowest: ByTensor  # over whole tiles, and at most 0
    highest: ByTensor  # likewise, and at least 0

    def extremes(self, name: str) -> Range:
        return float(self.lowest[name].min()), float(self.highest[name].max())

    def largest(self) -> ByTensor:
        return {name: np.maximum(-self.lowest[name], top) for name, top in self.highest.items()}

    def divided(self, factors: Mapping[str, Sequence[float]]) -> "Reference":
        """What the pass would have given with these tensors' channels divided by factors."""

        def divide(table: ByTensor) -> ByTensor:
            return {k: v / np.array(factors.get(k, 1), np.float32) for k, v in table.items()}

        return replace(
            self,
            samples=divide(self.samples),
            means=divide(self.means),
            lowest=divide(self.lowest),
            highest=divide(self.highest),
        )


def run_reference(
    graph: Graph,
    readout: Readout,
    tiles: CalibrationSet,
    ranged: Sequence[str],
    progress: Progress = silent,
) -> Reference:
    """`ranged` names the tensors whose samples and extremes are kept."""
    step = Step(progress, "Running the float network", len(tiles.pixels))
    layers = [conv.output[0] for conv in quantizable_layers(graph)]
    run, rng = Runner(graph.model, [*graph.outputs, *ranged, *layers]), np.random.default_rng(0)
    maps: list[Maps] = []
    thinned = _THINNED if isinstance(readout, Boxes) else 1
    places, samples, sums, lowest, highest = [], [], [], [], []
    for pixels, (near, anywhere) in zip(tiles.pixels, _numbers_of_places(tiles), strict=True):
        values = run.maps(pixels)
        drawn = np.vstack(
            [_near_objects(_density(values, readout), near, rng), rng.random((anywhere, 2))]
        )
        maps.append({name: values[name] for name in graph.outputs})
        places.append(drawn)
        samples.append({name: _at(values[name], drawn[::thinned]) for name in ranged})
        sums.append({name: _at(values[name], drawn).sum(axis=0, dtype=float) for name in layers})
        by_channel = {name: values[name].reshape(len(values[name]), -1) for name in ranged}
        lowest.append({name: each.min(axis=1, initial=0) for name, each in by_channel.items()})
        highest.append({name: each.max(axis=1, initial=0) for name, each in by_channel.items()})
        step.advance()
    number = sum(map(len, places))
    return Reference(
        maps,
        places,
        samples={name: np.concatenate([tile.pop(name) for tile in samples]) for name in ranged},
        means={name: np.sum([tile[name] for tile in sums], axis=0) / number for name in layers},
        lowest={name: np.min([tile[name] for tile in lowest], axis=0) for name in ranged},
        highest={name: np.max([tile[name] for tile in highest], axis=0) for name in ranged},
    )


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Places × channels, from channels × rows × columns."""
    values = np.atleast_3d(values)
    rows, columns = (places * values.shape[1:3]).astype(int).T
    return values[:, rows, columns].T


def _numbers_of_places(tiles: CalibrationSet) -> list[tuple[int, int]]:
    """For each tile, how many places lie around its objects and how many anywhere."""
    counts = np.abs([record.count for record in tiles.records]) + 1e-6
    areas = np.array([record.width * record.height for record in tiles.records])
    near = (1 - _BACKGROUND_SHARE) * _PLACES * counts / counts.sum()
    anywhere = _BACKGROUND_SHARE * _PLACES * areas / areas.sum()
    return [(round(a), round(b)) for a, b in zip(near, anywhere, strict=True)]


def _density(maps: Maps, readout: Readout) -> np.ndarray:
    """A detector's faint objects count too, since it is those that rounding adds or loses."""
    if isinstance(readout, Boxes):
        return readout.cells(maps, BOX_STRIDE, readout.threshold / 2)
    return maps["density"][0]


def _near_objects(density: np.ndarray, number: int, rng: np.random.Generator) -> np.ndarray:
    chance = cv2.GaussianBlur(np.abs(density), (0, 0), 1.0).ravel().astype(np.float64) + 1e-12
    drawn = rng.choice(len(chance), number, p=chance / chance.sum())
    cells = np.stack(np.divmod(drawn, density.shape[1]), axis=1)
    return (cells + rng.random(cells.shape)) / density.shape
