"""Reading what each maker's outputs mean, and the nodes that turn them into boxes and scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import Graph, attribute, rebuilt, with_outputs
from edgecount_export.detector.kinds import KINDS, Kind, Statement, not_a_detector
from edgecount_export.detector.source import Size, anchor_counts, probe
from edgecount_runtime.errors import EdgecountError

_FURTHEST = 4  # images from its corner, that a box given in shares of the image may reach
_MOST_ROWS = 1000  # of a graph that gives only as many as it finds


class Tail:
    """Adds nodes to a graph. Its tensors are 1 × rows × candidates."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._model, self._nodes = model, list(model.graph.node)
        self._constants = list(model.graph.initializer)

    def __call__(self, operator: str, *inputs: str | list[int] | np.ndarray, **more: Any) -> str:
        name = f"decode/{len(self._nodes)}"
        names = [self._named(f"{name}/{index}", value) for index, value in enumerate(inputs)]
        self._nodes.append(helper.make_node(operator, names, [name], f"{name}.{operator}", **more))
        return name

    def rows(self, table: str, start: int, stop: int) -> str:
        return self("Slice", table, [start], [stop], [1])

    def turned(self, table: str) -> str:
        return self("Transpose", table, perm=[0, 2, 1])

    def joined(self, *tables: str) -> str:
        return self("Concat", *tables, axis=1)

    def from_corners(self, table: str) -> str:
        low, high = self.rows(table, 0, 2), self.rows(table, 2, 4)
        centres = self("Mul", self("Add", low, high), np.array(0.5))
        return self.joined(centres, self("Sub", high, low))

    def chosen(self, scores: str, numbers: Sequence[int], only_best: bool) -> str:
        """With `only_best`, a candidate whose best class was not chosen is no object at all."""
        kept = self("Gather", scores, list(numbers), axis=1)
        if not only_best:
            return kept
        beaten = self("Less", kept, self("ReduceMax", scores, axes=[1]))
        return self("Where", beaten, np.array(0.0), kept)

    def model(self, *outputs: str) -> onnx.ModelProto:
        return with_outputs(rebuilt(self._model, self._nodes, self._constants), outputs)

    def _named(self, name: str, value: str | list[int] | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        values = np.array(value, np.int64 if isinstance(value, list) else np.float32)
        self._constants.append(numpy_helper.from_array(values, name))
        return name


@dataclass(frozen=True)
class Layout:
    """`decode` adds the nodes for some of the classes, and returns `boxes` and `scores`."""

    classes: int
    decode: Callable[[Tail, Sequence[int]], tuple[str, str]]
    is_final: bool = False  # its candidates need no NMS


class Outputs:
    """A plain graph's outputs for one image. `was_cut` says that an NMS or a top-k followed."""

    def __init__(
        self, path: Path, model: onnx.ModelProto, size: Size, stated: Statement, was_cut: bool
    ) -> None:
        self._path, self._graph, self._size = path, Graph(model), size
        self._stated, self._was_cut = stated, was_cut
        values = probe(path, model)
        # Early YOLOv5 files give each level's undecoded cells too.
        self._values = {name: each for name, each in values.items() if each.ndim != 5} or values
        self._name, self._first = next(iter(self._values.items()))
        self._refuse_other_tasks()

    def certain_kind(self) -> Kind:
        """Most layouts are shared by makers who feed their networks in different ways."""
        if self._stated.kind:
            return self._stated.kind
        likely = self._likely_kinds()
        if self._stated.is_ultralytics and likely[:1] in (["yolo"], ["yolo-obb"], ["yolov5"]):
            return KINDS[likely[0]]
        if likely == ["yolox"]:
            return KINDS["yolox"]
        choices = f"it looks like {' or '.join(likely)}" if likely else f"of {', '.join(KINDS)}"
        raise EdgecountError(
            f"{self._path} does not say what kind of detector it is; "
            f"give `detector=KIND` ({choices})"
        )

    def layout(self, kind: Kind, is_one_to_one: bool) -> Layout:
        found = self._queries(kind) if kind.is_detr else None
        found = found or self._rows(kind) or self._table(kind, is_one_to_one)
        if found:
            return found
        shapes = ", ".join("×".join(map(str, each.shape)) for each in self._values.values())
        likely = " or ".join(name for name in self._likely_kinds() if name != kind.name)
        remedy = f"try `detector` with {likely}" if likely else "export it without changes"
        raise EdgecountError(f"{self._path} gives {shapes}, which no {kind.name} does; {remedy}")

    def _refuse_other_tasks(self) -> None:
        shapes = [values.shape for values in self._values.values()]
        if any(len(shape) == 4 for shape in shapes) and any(len(shape) == 3 for shape in shapes):
            raise not_a_detector(self._path, "segment")
        if len(shapes) == 1 and len(shapes[0]) == 2 and not self._is_made_by("NonMaxSuppression"):
            raise not_a_detector(self._path, "classify")
        if self._extra_rows() > 1 and not self._stated.kind:
            raise not_a_detector(self._path, "pose")

    def _likely_kinds(self) -> list[str]:
        if len(self._values) > 1:
            return ["detr", "rt-detr", "rf-detr"] if self._with_shape(-1, 4) else []
        if self._first.ndim != 3:
            return []
        (_, rows, columns), cells = self._first.shape, anchor_counts(self._size)
        if columns in cells or (rows in cells and self._is_boxes_and_scores()):
            return ["yolo-obb" if self._extra_rows() else "yolo"]
        if rows in cells and self._was_cut and not self._has_raw_boxes():
            return ["yolo", "yolo-obb", "yolox"]
        if rows in cells:
            return ["yolox"] if self._has_raw_boxes() or self._is_made_by("Exp") else ["yolov6"]
        return ["yolov5"] if rows / 3 in cells or columns / 3 in cells else ["yolo", "rt-detr"]

    def _table(self, kind: Kind, is_one_to_one: bool) -> Layout | None:
        """A YOLO's every candidate: its box, perhaps its objectness, its classes and its angle."""
        if len(self._values) > 1 or self._first.ndim != 3 or kind.is_detr:
            return None
        table, is_turned = self._upright_table()
        first, is_oriented = 4 + kind.has_objectness, kind.name == "yolo-obb"
        stop = len(table) - is_oriented
        likely = self._likely_kinds()
        if stop <= first or not _are_chances(table[4:stop]):
            return None
        lacks_angle = is_oriented and self._is_boxes_and_scores()
        fits = _can_be(kind, likely, self._has_raw_boxes()) and not lacks_angle
        if not (self._stated.kind or fits):
            return None
        has_corners = (self._was_cut or is_one_to_one) and kind.name == "yolo" and _corners(table)

        def decode(add: Tail, numbers: Sequence[int]) -> tuple[str, str]:
            rows = add.turned(self._name) if is_turned else self._name
            boxes = add.from_corners(rows) if has_corners else add.rows(rows, 0, 4)
            if kind.is_yolox and self._has_raw_boxes():
                boxes = _from_cells(add, rows, self._size, table.shape[1])
            if is_oriented:
                boxes = add.joined(boxes, add.rows(rows, stop, stop + 1))
            only_best = not is_one_to_one and len(numbers) < stop - first
            scores = add.chosen(add.rows(rows, first, stop), numbers, only_best)
            return boxes, add("Mul", scores, add.rows(rows, 4, 5)) if first > 4 else scores

        return Layout(stop - first, decode, is_one_to_one)

    def _queries(self, kind: Kind) -> Layout | None:
        """Boxes as shares of the image, and logits; or in Ultralytics' one table, scores."""
        relative = [n for n in self._with_shape(-1, 4) if np.abs(self._values[n]).max() < _FURTHEST]
        boxes = next((n for n in ("pred_boxes", "dets", *relative) if n in relative), None)
        sides = np.array([*self._size, *self._size])[:, None]
        if len(self._values) == 1 and self._first.ndim == 3 and not self._has_labels():
            stop = self._first.shape[2]
            if stop <= 4 or not _are_chances(self._first):
                return None

            def split(add: Tail, numbers: Sequence[int]) -> tuple[str, str]:
                rows = add.turned(self._name)
                scores = add.chosen(add.rows(rows, 4, stop), numbers, False)
                return add("Mul", add.rows(rows, 0, 4), sides), scores

            return Layout(stop - 4, split, True)
        if boxes is None or not (others := set(self._with_shape(-1, -1)) - {boxes}):
            return None
        logits = next(name for name in ("logits", "pred_logits", *self._values) if name in others)
        is_softmax = kind.name == "detr"  # whose last class is "no object"
        classes = self._values[logits].shape[2] - is_softmax

        def decode(add: Tail, numbers: Sequence[int]) -> tuple[str, str]:
            chances = add("Softmax", logits, axis=2) if is_softmax else add("Sigmoid", logits)
            scores = add.chosen(add.rows(add.turned(chances), 0, classes), numbers, is_softmax)
            return add("Mul", add.turned(boxes), sides), scores

        return Layout(classes, decode, True)

    def _rows(self, kind: Kind) -> Layout | None:
        """Objects that the graph has chosen itself, each with its box, score and class's number."""
        is_split = {"labels", "boxes", "scores"} <= self._values.keys()
        if not (is_split or self._has_labels()):
            return None
        width = 6 if is_split else self._first.shape[-1]
        classes = len(self._stated.names or ()) or self._classes_before_selection()
        if (width == 7) != (kind.name == "yolo-obb") or not classes:
            return None

        def decode(add: Tail, numbers: Sequence[int]) -> tuple[str, str]:
            if is_split:
                labels = add("Cast", "labels", to=TensorProto.FLOAT)
                columns = (add("Reshape", each, [1, 1, -1]) for each in ("scores", labels))
                rows = add.joined(add.turned("boxes"), *columns)
            else:
                rows = add.turned(add("Reshape", self._name, [1, -1, width]))
            if self._is_made_by("NonMaxSuppression", "NonZero"):
                padded = add("Pad", rows, [0, 0, 0, 0, 0, _MOST_ROWS])
                rows = add(
                    "Reshape", add("Slice", padded, [0], [_MOST_ROWS], [2]), [1, width, _MOST_ROWS]
                )
            if width == 7:
                boxes = add.joined(add.rows(rows, 0, 4), add.rows(rows, 6, 7))
            elif kind.is_detr and not is_split:
                boxes = add("Mul", add.rows(rows, 0, 4), np.array(self._size * 2)[:, None])
            else:
                boxes = add.from_corners(rows)
            is_class = add("Equal", add.rows(rows, 5, 6), np.array(numbers)[:, None])
            return boxes, add("Where", is_class, add.rows(rows, 4, 5), np.array(0.0))

        return Layout(classes, decode, True)

    def _has_labels(self) -> bool:
        """Whether the one output has rows whose sixth number is a class's."""
        rows = self._first
        if len(self._values) > 1 or rows.ndim not in (2, 3) or rows.shape[-1] not in (6, 7):
            return False
        is_short = rows.shape[-2] not in anchor_counts(self._size)
        is_short &= rows.shape[-2] / 3 not in anchor_counts(self._size)
        return is_short and _are_chances(rows[..., 4]) and not (rows[..., 5] % 1).any()

    def _classes_before_selection(self) -> int:
        """The width of the last table of scores, in a graph that names no classes."""
        names = [node.output[0] for node in self._graph.nodes if node.op_type == "Sigmoid"][-1:]
        scores = list(probe(self._path, self._graph.model, names).values()) if names else []
        return scores[0].shape[2] if scores and scores[0].ndim == 3 else 0

    def _upright_table(self) -> tuple[np.ndarray, bool]:
        """With a column for each candidate, and whether it had to be turned for that."""
        (_, rows, columns), cells = self._first.shape, anchor_counts(self._size)
        is_turned = rows in cells or (columns not in cells and rows > columns)
        return self._first[0].T if is_turned else self._first[0], is_turned

    def _has_raw_boxes(self) -> bool:
        """Whether the centres are counted from each cell, and so lie nowhere near the far edge."""
        centres = self._upright_table()[0][0]
        return bool(np.percentile(np.abs(centres), 90) < self._size[0] / 8)

    def _stacked(self) -> tuple[list[str], list[str]]:
        """The tensors whose rows the table joins, if it is made so, and their operators."""
        node = self._graph.producer[self._name]
        while node.op_type == "Transpose" and node.input[0] in self._graph.producer:
            node = self._graph.producer[node.input[0]]
        is_joined = node.op_type == "Concat" and attribute(node, "axis") in (1, -2)
        names = list(node.input) if is_joined and self._first.ndim == 3 else []
        parts = map(self._graph.producer.get, names)
        return names, [part.op_type if part else "" for part in parts]

    def _is_boxes_and_scores(self) -> bool:
        """With nothing between or after them: no objectness, and no angle."""
        _, kinds = self._stacked()
        return kinds[1:] == ["Sigmoid"] and kinds[0] != "Sigmoid"

    def _extra_rows(self) -> int:
        """Ultralytics joins boxes, classes, and then an angle or key points."""
        names, kinds = self._stacked()
        if len(names) not in (2, 3) or kinds[-1] == "Sigmoid":
            return 0
        if kinds[1] != "Sigmoid" and kinds[0] != "Concat":
            return 0
        last = probe(self._path, self._graph.model, names[-1:])[names[-1]]
        is_stacked = last.ndim == 3 and last.shape[2] in anchor_counts(self._size)
        return last.shape[1] if is_stacked else 0

    def _is_made_by(self, *operators: str) -> bool:
        return any(node.op_type in operators for node in self._graph.nodes)

    def _with_shape(self, *shape: int) -> list[str]:
        """The outputs of 1 × these, where -1 is any number."""
        return [
            name
            for name, values in self._values.items()
            if values.ndim == 3
            and all(want in (-1, got) for want, got in zip(shape, values.shape[1:], strict=True))
        ]


def _can_be(kind: Kind, likely: Sequence[str], has_raw_boxes: bool) -> bool:
    """A wrong kind would read one row as another, and count wrongly without a sign of it."""
    if has_raw_boxes:
        return kind.is_yolox
    if likely in (["yolo"], ["yolo-obb"]):
        return not kind.has_objectness and (likely == ["yolo"] or kind.name == "yolo-obb")
    return kind.has_objectness or likely not in (["yolov5"], ["yolov6"], ["yolox"])


def _are_chances(values: np.ndarray) -> bool:
    return bool(((values > -1e-3) & (values < 1 + 1e-3)).all())


def _corners(table: np.ndarray) -> bool:
    """Whether the third row follows the first across the image, as a right edge does."""
    first, _, third = table[:3, : table.shape[1] // 2]
    return bool(np.std(third - first) < np.std(third))


def _from_cells(add: Tail, rows: str, size: Size, candidates: int) -> str:
    """YOLOX gives each centre from its cell's corner, and the logarithm of its size, in cells."""
    for levels in ((8, 16, 32), (8, 16, 32, 64)):
        cells = [np.mgrid[: -(-size[1] // s), : -(-size[0] // s)][::-1] for s in levels]
        strides = np.repeat(levels, [each[0].size for each in cells])
        if len(strides) == candidates:
            grid = np.hstack([each.reshape(2, -1) for each in cells])
            centres, sizes = (
                add("Add", add.rows(rows, 0, 2), grid),
                add("Exp", add.rows(rows, 2, 4)),
            )
            return add("Mul", add.joined(centres, sizes), strides)
    raise EdgecountError("this YOLOX has strides of its own; export it with --decode_in_inference")
