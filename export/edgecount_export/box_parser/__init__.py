"""The source of DeepStream's box parser for one bundle, and what nvinfer is told of it."""

import re
from pathlib import Path

from edgecount_runtime.bundle import Boxes, Manifest
from edgecount_runtime.detection import round_up

Size = tuple[int, int]

NEAR_PREFIX, NEAR_SHRINK = "near/", 4  # of the near pass's outputs and its picture, in parser.cpp
_FOLDER = "edgecount_parser"  # of its own, since a DeepStream project has a Makefile and labels too
_LIBRARY, _LABELS, _SETTINGS = (
    f"{_FOLDER}/{name}" for name in ("libedgecount_parser.so", "labels.txt", "parser_settings.h")
)
_SOURCES = {
    f"{_FOLDER}/{name}": Path(__file__).with_name(name) for name in ("parser.cpp", "Makefile")
}
PARSER_FILES = (*_SOURCES, _SETTINGS, _LABELS, _LIBRARY)
_UNKNOWN_SIZE = 32.0  # pixels, for a model that gives no sizes and states no usual one


def threshold_of(manifest: Manifest) -> float | None:
    """None for a model that finds no positions, and so has no parser."""
    readout = manifest.readout
    finder = readout if isinstance(readout, Boxes) else manifest.object_locator
    return finder.threshold if finder else None


def near_size(manifest: Manifest, size: Size) -> Size:
    """The near pass's input, for a model whose own has this size."""
    width, height = (round_up(max(side // NEAR_SHRINK, 1), manifest.alignment) for side in size)
    return width, height


def parser_settings(manifest: Manifest) -> dict[str, object]:
    """The keys of nvinfer's `[property]`."""
    return {
        "network-type": 0,  # a detector
        "num-detected-classes": len(manifest.class_names),
        "labelfile-path": _LABELS,
        "custom-lib-path": _LIBRARY,
        "parse-bbox-func-name": "NvDsInferParseEdgecount",
        "cluster-mode": 4,  # none; its own NMS would leave one vehicle both a car and a truck
    }


def parser_files(manifest: Manifest, size: Size, picture: Size) -> dict[str, bytes]:
    """For an input of this size, whose top left shows a `picture` of that one."""
    constants = (
        f"constexpr {'int' if isinstance(value, int) else 'float'} k{name} = {value};\n"
        for name, value in _constants(manifest, size, picture).items()
    )
    header = "// This model's part of parser.cpp, as edgecount deepstream wrote it.\n"
    # nvinfer reads a line for each class, and parts it at semicolons.
    labels = (re.sub(r"[;\s]", " ", name) + "\n" for name in manifest.class_names)
    return {
        **{name: path.read_bytes() for name, path in _SOURCES.items()},
        _SETTINGS: "".join([header, *constants]).encode(),
        _LABELS: "".join(labels).encode(),
    }


def _constants(manifest: Manifest, size: Size, picture: Size) -> dict[str, float]:
    channels, near, locator = manifest.channels, manifest.near_pass, manifest.object_locator
    boxes = manifest.readout if isinstance(manifest.readout, Boxes) else None
    cells = (boxes.candidates, 1) if boxes else [side // manifest.stride for side in size]
    near_cells = [side // manifest.stride for side in near_size(manifest, size)] if near else (0, 0)
    left, top = boxes.corner(*picture) if boxes else (0, 0)
    return {
        "PictureWidth": picture[0],
        "PictureHeight": picture[1],
        "Classes": len(manifest.class_names),
        "Columns": cells[0],
        "Rows": cells[1],
        "Stride": manifest.stride,
        "Radius": locator.radius if locator else 0,
        "Spacing": float(locator.spacing or 0) if locator else 0.0,
        "Offsets": channels.get("offset", 0),
        "Sizes": channels.get("log_size", 0),
        "Logits": channels.get("class_logits", 0),
        "UsualSize": float(manifest.object_size[1]) if manifest.object_size else _UNKNOWN_SIZE,
        "NearColumns": near_cells[0],
        "NearRows": near_cells[1],
        "NearThreshold": float(near.threshold) if near else 1.0,
        "NearSize": float(near.least_size) if near else 0.0,
        "BoxRows": channels.get("boxes", 0),
        "Left": left,
        "Top": top,
        "Iou": float(boxes.iou) if boxes else 1.0,
        "SameClassIou": float(boxes.same_class_iou) if boxes else 1.0,
    }
