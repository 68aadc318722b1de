"""A network as its owner describes it: how to feed it, how to read it, and where it came from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import onnx
from google.protobuf.message import DecodeError

from edgecount_calibration import Graph
from edgecount_export.network.convention import Convention
from edgecount_export.network.licence import provenance_beside, provenance_of, stamp
from edgecount_export.network.wrap import standalone
from edgecount_runtime.bundle import SUM, PeakDecoder, Peaks, Provenance, Readout
from edgecount_runtime.errors import EdgecountError, one_line

if TYPE_CHECKING:
    import torch

Model: TypeAlias = "torch.nn.Module | str | os.PathLike[str]"

_OUTPUTS = ("density", "score", "offset", "log_size", "class_logits")


@dataclass(frozen=True)
class ModelInfo:
    """What a graph cannot say of itself, and a bundle's manifest states.

    Args:
        object_size: The 5th, 50th and 95th percentile of the objects' sizes in training, in pixels.
        gsd: The training images' metres per pixel. With it, drone photos are resized to suit.
        provenance: The licences and credits of the training data.
        near_pass: Whether to look for objects of over 130 px in a smaller copy of each image too.
            It is done only for a network that counts peaks and gives sizes.
        reads_bays: Whether its bundle gets the bay reader, which knows only vehicles.
    """

    object_size: tuple[float, float, float] | None = None
    gsd: float | None = None
    provenance: Provenance = field(default_factory=Provenance)
    near_pass: bool = False
    reads_bays: bool = False


@dataclass(frozen=True)
class Network:
    """A model, with how to feed it and read it. A bare module or file gets the defaults.

    Args:
        model: A `torch.nn.Module`, or the path of an ONNX file.
        convention: How its input is normalised, and what its density sums to for one object.
        readout: How to count: `Sum()` adds up `density`, and `Peaks` counts those of `score`.
        facts: Its object size, ground sample distance and licence.
        unpruned: The network that it was pruned from, so that the report can state the cost.
        outputs: The names of the maps that it returns, in order: "density", and then any of
            "score", "offset", "log_size" and "class_logits". Further outputs are dropped.
        classes: The names of the channels of `class_logits`, or of the one class that it counts.
        locator: How to find objects in `score`, for a network that counts by sum.
    """

    model: Model
    convention: Convention = field(default_factory=Convention)
    readout: Readout = SUM
    facts: ModelInfo = field(default_factory=ModelInfo)
    unpruned: "Network | None" = None
    outputs: Sequence[str] = ("density",)
    classes: Sequence[str] = ()
    locator: PeakDecoder | None = None

    def __post_init__(self) -> None:
        names = list(self.outputs)
        if names[:1] != ["density"] or len(set(names) & set(_OUTPUTS)) < len(names):
            raise EdgecountError(
                f"`outputs` is density and then any of {', '.join(_OUTPUTS[1:])}; not {names}"
            )
        if len(set(self.classes)) < len(self.classes):
            raise EdgecountError("`classes` has one name twice; give each class its own")
        if (locator := self.object_locator) and not locator.fits(names):
            raise EdgecountError(
                "a `spacing` needs offset and log_size; name them in `outputs`, or leave it out"
            )

    @property
    def object_locator(self) -> PeakDecoder | None:
        """Where peaks are counted, the objects are those very peaks."""
        if isinstance(self.readout, Peaks):
            readout = self.readout
            return PeakDecoder(readout.threshold, max(readout.radius, 1), readout.spacing)
        return self.locator

    def graph(self) -> Graph:
        """The float graph that a bundle holds: uint8 RGB in, and the named maps out."""
        outputs = list(dict.fromkeys([*self.outputs, *["score"] * bool(self.object_locator)]))
        source = self._onnx()
        graph = standalone(source, self.convention, outputs)
        stamp(graph.model, self.facts.provenance | provenance_of(source))
        channels = graph.channels.get("class_logits", 1)
        if channels != max(len(self.classes), 1):
            raise EdgecountError(
                f"the network tells {channels} classes apart, and `classes` names "
                f"{len(self.classes)}; name one for each channel of class_logits"
            )
        return graph

    def _onnx(self) -> onnx.ModelProto:
        if isinstance(self.model, str | os.PathLike):
            model = read_onnx(Path(self.model))
            stamp(model, provenance_beside(Path(self.model)))
            return model
        if not hasattr(self.model, "state_dict"):
            kind = type(self.model).__name__
            raise EdgecountError(f"`model` is a torch.nn.Module or an ONNX file, not a {kind}")
        from edgecount_export.network.trace import trace  # the only use of torch

        return trace(self.model)


def read_onnx(path: Path) -> onnx.ModelProto:
    if not path.is_file():
        raise EdgecountError(f"{path}: no such file; check the path")
    try:
        model = onnx.load(path, format="protobuf")
    except DecodeError as error:
        raise EdgecountError(f"{path} is not an ONNX file ({one_line(error)})") from error
    except (onnx.checker.ValidationError, ValueError) as error:
        raise EdgecountError(
            f"{path} keeps its weights in another file, which cannot be read ({one_line(error)}); "
            "copy the .onnx.data file beside it"
        ) from error
    if not model.graph.node:
        raise EdgecountError(f"{path} is not an ONNX file (it holds no graph); copy it again")
    if any("QuantizeLinear" in node.op_type for node in model.graph.node):
        raise EdgecountError(f"{path} is quantized already; give the FP32 file")
    return model
