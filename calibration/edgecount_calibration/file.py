"""A finished calibration, and its file."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import onnx
from google.protobuf.message import DecodeError

from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.quantize.equalization import equalized
from edgecount_calibration.quantize.placement import quantizable_layers
from edgecount_calibration.quantize.qdq import Layer, write_qdq
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.quantize.schemes import Scheme
from edgecount_calibration.tiles import TileRecord
from edgecount_runtime.bundle import Readout, class_limit, size_limit, unmatched_limit
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import decode_versioned, replacing

FORMAT_VERSION = 2
_RECORD, _GRAPH = "calibration.json", "graph.onnx"
_MARGIN = 0.8  # aim below the limit, since other images will drift a little differently


class Option(msgspec.Struct):
    """One way to quantize, with what it did on the calibration tiles."""

    float_layers: list[str]
    gain: float
    drift: float
    class_drift: float = 0.0
    unmatched: float = 0.0
    size_change: float = 0.0

    def is_within(self, max_drift: float, share: float = _MARGIN) -> bool:
        """Whether it takes at most this share of each of the gate's limits."""
        return (
            self.drift <= share * max_drift
            and self.class_drift <= share * class_limit(max_drift)
            and self.unmatched <= share * unmatched_limit(max_drift)
            and self.size_change <= share * size_limit(max_drift)
        )


class SchemeFit(msgspec.Struct):
    """What was found for one scheme."""

    method: str
    ranges: dict[str, Range]
    layers: list[str]
    sensitivity: dict[str, float]  # the drift with only this layer in INT8
    options: list[Option]  # from no float layers to more and more
    sensitivity_tiles: int | None = None  # how many tiles that was measured on; None for all

    def option_for(self, max_drift: float) -> Option:
        """The fewest float layers that should pass, or failing that the least drift."""
        enough = (option for option in self.options if option.is_within(max_drift))
        return next(enough, min(self.options, key=lambda option: option.drift))


class CalibrationRecord(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    readout: Readout
    scale: float
    fixed_scale: bool = False  # it was given, so no other was looked for
    found_scale: float | None = None  # the commonest that the runtime finds for the images
    tiles: list[TileRecord]
    image_digests: list[str]  # so that export can tell when it validates on the same images
    fits: dict[str, SchemeFit]
    channel_factors: dict[str, list[float]] = {}  # ranges and layers are for the equalized graph


@dataclass(frozen=True)
class Calibration:
    """It holds the float graph too, so that its tensor names can never go out of date."""

    graph: Graph
    record: CalibrationRecord
    layers: dict[str, dict[str, Layer]]  # by scheme, then by layer

    def quantize(self, scheme: Scheme, option: Option) -> onnx.ModelProto:
        layers = self.layers[scheme.name]
        kept = {name: layers[name] for name in layers if name not in option.float_layers}
        gain = (self.record.readout.output, option.gain)
        graph = equalized(self.graph, self.record.channel_factors)
        return write_qdq(graph, scheme, self.record.fits[scheme.name].ranges, kept, gain)

    def is_for(self, graph: Graph) -> bool:
        """By what the graphs compute, since their names differ between versions of PyTorch."""
        shared = [name for name in graph.outputs if name in self.graph.outputs]
        ours, theirs = (_fingerprint(each, shared) for each in (self.graph, graph))
        return all(
            one.shape == other.shape and np.abs(one - other).max() <= 1e-4 * np.abs(one).max()
            for one, other in zip(ours, theirs, strict=True)
        )

    def save(self, path: Path) -> None:
        with (
            replacing(path) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as file,
        ):
            file.writestr(_RECORD, msgspec.json.format(msgspec.json.encode(self.record)))
            file.writestr(_GRAPH, self.graph.model.SerializeToString())
            for scheme, fit in self.record.fits.items():
                for index, name in enumerate(fit.layers):
                    for part, values in self.layers[scheme][name]._asdict().items():
                        with file.open(f"{scheme}/{index}/{part}.npy", "w") as member:
                            np.save(member, values)


def is_calibration_file(path: Path) -> bool:
    """By its first bytes, so that a damaged one is not taken for a video."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def load_calibration(path: Path) -> Calibration:
    """Open a file that `Calibration.save` wrote, in this or an earlier format."""
    try:
        with zipfile.ZipFile(path) as file:
            record = decode_versioned(file.read(_RECORD), CalibrationRecord, FORMAT_VERSION, path)
            graph = Graph(onnx.load_from_string(file.read(_GRAPH)))
            layers = {
                scheme: {name: _layer(file, f"{scheme}/{i}") for i, name in enumerate(fit.layers)}
                for scheme, fit in record.fits.items()
            }
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, DecodeError) as error:
        raise EdgecountError(
            f"{path} is damaged, or not a calibration file ({one_line(error)}); calibrate again"
        ) from error
    return Calibration(graph, record, layers)


def _fingerprint(graph: Graph, outputs: list[str]) -> list[np.ndarray]:
    """The outputs on noise, which may be all zero, and a summary of every layer."""
    noise = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    layers = [conv.output[0] for conv in quantizable_layers(graph)]
    values = Runner(graph.model, [*outputs, *layers])(noise)
    summary = np.sort([np.abs(values[name]).mean() for name in layers])
    return [*(values[name] for name in outputs), summary]


def _layer(file: zipfile.ZipFile, folder: str) -> Layer:
    return Layer(
        *(np.load(io.BytesIO(file.read(f"{folder}/{part}.npy"))) for part in Layer._fields)
    )
