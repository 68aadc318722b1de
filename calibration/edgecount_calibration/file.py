"""A finished calibration, and its file."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import onnx

from edgecount_calibration.graph.graph import Graph
from edgecount_calibration.quantize.qdq import Layer, write_qdq
from edgecount_calibration.quantize.ranges import Range
from edgecount_calibration.quantize.schemes import Scheme
from edgecount_calibration.tiles import TileRecord
from edgecount_runtime.bundle import Readout
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import decode_versioned, replacing

FORMAT_VERSION = 1
_RECORD, _GRAPH = "calibration.json", "graph.onnx"
_MARGIN = 0.8  # aim below the limit, since other images will drift a little differently


class Option(msgspec.Struct):
    """One way to quantize, with what it did on the calibration tiles."""

    float_layers: list[str]
    gain: float
    drift: float


class Fit(msgspec.Struct):
    """What was found for one scheme."""

    method: str
    ranges: dict[str, Range]
    layers: list[str]
    sensitivity: dict[str, float]  # the drift with only this layer in INT8
    options: list[Option]  # from no float layers to more and more

    def option_for(self, max_drift: float) -> Option:
        """The fewest float layers that should pass, or failing that the least drift."""
        enough = (option for option in self.options if option.drift <= _MARGIN * max_drift)
        return next(enough, min(self.options, key=lambda option: option.drift))


class Record(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    readout: Readout
    scale: float
    tiles: list[TileRecord]
    image_digests: list[str]  # so that export can tell when it validates on the same images
    fits: dict[str, Fit]


@dataclass(frozen=True)
class Calibration:
    """It holds the float graph too, so that its tensor names can never go out of date."""

    graph: Graph
    record: Record
    layers: dict[str, dict[str, Layer]]  # by scheme, then by layer

    def quantize(self, scheme: Scheme, option: Option) -> onnx.ModelProto:
        layers = self.layers[scheme.name]
        kept = {name: layers[name] for name in layers if name not in option.float_layers}
        gain = (self.record.readout.output, option.gain)
        return write_qdq(self.graph, scheme, self.record.fits[scheme.name].ranges, kept, gain)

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


def load_calibration(path: Path) -> Calibration:
    try:
        with zipfile.ZipFile(path) as file:
            record = decode_versioned(file.read(_RECORD), Record, FORMAT_VERSION, path)
            graph = Graph(onnx.load_from_string(file.read(_GRAPH)))
            layers = {
                scheme: {name: _layer(file, f"{scheme}/{i}") for i, name in enumerate(fit.layers)}
                for scheme, fit in record.fits.items()
            }
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
        raise EdgecountError(
            f"{path} is damaged, or not a calibration file ({one_line(error)}); calibrate again"
        ) from error
    return Calibration(graph, record, layers)


def _layer(file: zipfile.ZipFile, folder: str) -> Layer:
    return Layer(
        *(np.load(io.BytesIO(file.read(f"{folder}/{part}.npy"))) for part in Layer._fields)
    )
