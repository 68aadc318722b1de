"""From a user's ONNX detector to the float graph and the read-out of its bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import onnx

from edgecount_calibration import Graph, Progress, Runner, box_tiles, silent, spread
from edgecount_export.detector.classes import choose_classes, listed
from edgecount_export.detector.kinds import KINDS, Kind, Statement, kind_named, not_a_detector
from edgecount_export.detector.layouts import Layout, Outputs, Tail
from edgecount_export.detector.sizing import Sizing, choose_sizing, input_size, sizes_of
from edgecount_export.detector.source import (
    Size,
    image_input,
    nms_settings,
    plain,
    stated_size,
    without_focus,
    without_nms,
)
from edgecount_export.network.convention import Convention
from edgecount_export.network.licence import stamp
from edgecount_export.network.opset import OPSET, at_opset
from edgecount_export.network.spec import ModelInfo, read_onnx
from edgecount_export.network.wrap import declare_outputs, simplify, taking_bytes
from edgecount_runtime.bundle import Boxes
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image, open_image, shrunk_to_fit
from edgecount_runtime.system import PathName

_OPSET_WITH_GRID_SAMPLE = 16
_MAKERS_IOU = 0.7  # Ultralytics' default, which its graphs of oriented boxes do not show
_TRIAL_IMAGES = 6


@dataclass(frozen=True)
class OpenedDetector:
    """A detector as a bundle holds it. `notes` say what was read, and what was assumed."""

    graph: Graph
    readout: Boxes
    classes: list[str]
    facts: ModelInfo
    scale: float
    notes: list[str]


@dataclass(frozen=True)
class DetectorFile:
    """An ONNX file of a detector, as its maker's tool wrote it.

    Args:
        path: The file.
        kind: "yolo", "yolo-obb", "yolov5", "yolox", "yolox-legacy", "detr", "rt-detr" or "rf-detr".
            It is needed only where the file leaves that in doubt.
        classes: The classes to count, by name or by number. By default all. For a file that names
            none, as many names as it has classes are taken to be those, in its order.
        convention: How it wants its pixels, if that is not as its kind usually does.
        facts: Its ground sample distance, and any licence beside the one that the file states.
    """

    path: PathName
    kind: str | None = None
    classes: Sequence[str] | None = None
    convention: Convention | None = None
    facts: ModelInfo = field(default_factory=ModelInfo)

    def open(
        self, images: Sequence[Image], scale: float | None = None, progress: Progress = silent
    ) -> OpenedDetector:
        """The images decide an input size that the file leaves open, and whether to slice."""
        path, read = Path(self.path), self._read(sizes_of(images), scale or 1)
        stated, kind, layout, size = read.stated, read.kind, read.layout, read.size
        classes, origin = choose_classes(layout.classes, stated.names, self.classes)
        tail = Tail(_at_oldest_opset(without_focus(read.body)))
        decoded = tail.model(*layout.decode(tail, list(classes)))
        convention = self.convention or kind.convention
        graph = _standalone(decoded, convention)
        readout = Boxes(*size, graph.shapes["scores"][2], centred=kind.centred)
        readout = msgspec.structs.replace(
            readout,
            threshold=max(read.threshold or 0, readout.threshold),
            same_class_iou=1 if layout.is_final else read.iou or readout.iou,
        )
        if kind.is_yolox and not (self.kind or self.convention):
            _check_not_legacy(path, decoded, graph, readout, images)
        sizing = Sizing(
            0, scale or 1, f"Images are resized by {scale}, and sliced if they do not fit."
        )
        sizing = sizing if scale else choose_sizing(graph, readout, images, progress)
        facts = replace(self.facts, provenance=self.facts.provenance | stated.provenance)
        stamp(graph.model, facts.provenance)
        how = "as given" if self.kind else "as it says" if stated.kind else "by its outputs"
        notes = [
            f"{path.name} is of the kind {kind.name}, {how}. It takes {size[0]}×{size[1]} px"
            + ("." if read.is_fixed else ", which were chosen to suit the calibration images."),
            f"Its pixels are {_in_words(convention)}, "
            + ("as given." if self.convention else "as is assumed for that kind."),
            f"It counts {listed(list(classes.values()))}; {origin}.",
            _rule_in_words(readout),
            sizing.note,
            f"Its licence is {stated.provenance.licence}"
            + (", as it says." if stated.provenance.licences else ": the file states none."),
        ]
        readout = msgspec.structs.replace(readout, shrinks_up_to=sizing.shrinks_up_to)
        return OpenedDetector(graph, readout, list(classes.values()), facts, sizing.scale, notes)

    @property
    def names(self) -> list[str]:
        """Of the classes that its bundle would count."""
        read = self._read([], 1)
        return list(
            choose_classes(read.layout.classes, read.stated.names, self.classes)[0].values()
        )

    def _read(self, sizes: Sequence[Size], scale: float) -> "_Read":
        path, given = Path(self.path), kind_named(self.kind) if self.kind else None
        model = read_onnx(path)
        stated = Statement(path, model)
        if stated.task not in (None, "detect", "obb"):
            raise not_a_detector(path, stated.task)
        if given and stated.task and given != stated.kind:
            raise EdgecountError(f"{path} says that it is no {given.name}; drop `detector`")
        fixed = stated_size(image_input(path, model))
        size = fixed if all(fixed) else _free_size(fixed, stated, given, sizes, scale)
        whole = plain(path, model, size)
        is_detr = (named := given or stated.kind) is not None and named.is_detr
        cut = None if is_detr else without_nms(path, whole, size)
        body = simplify(cut or whole)
        outputs = Outputs(path, body, size, stated, was_cut=cut is not None)
        kind = given or outputs.certain_kind()
        iou, threshold = _own_nms(whole, stated) if cut else (None, None)
        is_one_to_one = bool(stated.value("end2end")) or (cut is not None and iou is None)
        layout = outputs.layout(kind, is_one_to_one and not kind.has_objectness)
        return _Read(stated, kind, body, layout, size, all(fixed), iou, threshold)


class _Read(NamedTuple):
    stated: Statement
    kind: Kind
    body: onnx.ModelProto  # plain, and without its NMS where that can be cut off
    layout: Layout
    size: Size
    is_fixed: bool
    iou: float | None  # of that NMS
    threshold: float | None


def is_detector(path: PathName) -> bool:
    """Whether `path` is an ONNX file whose first output is something other than a density map."""
    if Path(path).suffix.lower() != ".onnx":
        return False
    model = read_onnx(Path(path))
    first = model.graph.output[0]
    is_squeezed = any(n.op_type == "Squeeze" and first.name in n.output for n in model.graph.node)
    is_map = len(first.type.tensor_type.shape.dim) in (0, 4) or is_squeezed
    return Statement(Path(path), model).is_ultralytics or not is_map


def _free_size(
    fixed: Size, stated: Statement, kind: Kind | None, sizes: Sequence[Size], scale: float
) -> Size:
    trained, stride = stated.value("imgsz"), stated.value("stride")
    side = (kind or stated.kind or KINDS["yolo"]).side
    height, width = trained if isinstance(trained, list) and len(trained) == 2 else (side, side)
    if stated.kind == KINDS["rt-detr"] or kind == KINDS["rt-detr"]:  # its anchors are for one size
        return fixed[0] or width, fixed[1] or height
    step = max(stride, 32) if isinstance(stride, int) else 32
    most = fixed[0] or width, fixed[1] or height
    chosen = input_size(most, step, sizes or [most], scale)
    return fixed[0] or chosen[0], fixed[1] or chosen[1]


def _own_nms(model: onnx.ModelProto, stated: Statement) -> tuple[float | None, float | None]:
    iou, score = nms_settings(model)
    has_nms = any("NMS" in n.op_type or n.op_type == "NonMaxSuppression" for n in model.graph.node)
    if has_nms or (stated.argument("nms") and not stated.value("end2end")):
        iou = iou or stated.argument("iou") or _MAKERS_IOU
    return iou, score or stated.argument("conf")


def _at_oldest_opset(model: onnx.ModelProto) -> onnx.ModelProto:
    samples = any(node.op_type == "GridSample" for node in model.graph.node)
    return simplify(at_opset(model, _OPSET_WITH_GRID_SAMPLE if samples else OPSET))


def _standalone(decoded: onnx.ModelProto, convention: Convention) -> Graph:
    copy = onnx.ModelProto()
    copy.CopyFrom(decoded)
    graph = Graph(taking_bytes(copy, convention, ["boxes", "scores"]))
    declare_outputs(graph, [graph.shapes["scores"][2]])
    return graph


def _check_not_legacy(
    path: Path, decoded: onnx.ModelProto, graph: Graph, readout: Boxes, images: Sequence[Image]
) -> None:
    """Before August 2021 YOLOX took other pixels. Fed wrongly it finds nothing, or all at once."""
    tiles: list[np.ndarray] = []
    for image in spread(images, _TRIAL_IMAGES):
        with open_image(image) as opened:
            source = opened.source(shrunk_to_fit(readout, opened.width, opened.height))
            tiles += box_tiles(source, readout, 1, seed=0)[0].values()

    def sure_objects(each: Graph) -> int:
        maps = list(map(Runner(each.model).maps, tiles))
        is_sane = all(np.abs(found["boxes"]).max() < 100 * readout.width for found in maps)
        return sum(len(readout.objects(found, 0.4)) for found in maps) if is_sane else 0

    if not sure_objects(graph) and sure_objects(
        _standalone(decoded, KINDS["yolox-legacy"].convention)
    ):
        raise EdgecountError(
            f"{path} finds nothing in the pixels that YOLOX takes today, and does in those of its "
            "first release; give `detector=KIND` (it looks like yolox-legacy)"
        )


def _in_words(convention: Convention) -> str:
    order = convention.channels.upper()
    if not any(convention.mean) and len(set(convention.std)) == 1:
        return f"{order} from 0 to {1 / convention.std[0]:g}"
    mean, std = (", ".join(f"{v:g}" for v in each) for each in (convention.mean, convention.std))
    return f"{order} with mean ({mean}) and deviation ({std})"


def _rule_in_words(readout: Boxes) -> str:
    rule = f"An object scores over {readout.threshold:g}, with NMS at an IoU of {readout.iou:g}"
    if readout.same_class_iou == readout.iou:
        return f"{rule} across the classes."
    within = "none" if readout.same_class_iou == 1 else f"at {readout.same_class_iou:g}"
    return f"{rule} between classes, and {within} within one, as in the file."
