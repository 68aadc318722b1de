"""The kinds of detector, and what a file says of its own kind, classes and licence."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import onnx

from edgecount_export.network.convention import Convention
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError

_IMAGENET = Convention((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))


@dataclass(frozen=True)
class Kind:
    """How a family's makers feed it."""

    name: str
    convention: Convention = field(default_factory=Convention)
    centred: bool = True  # where they put an image that is smaller than the input
    side: int = 640  # of the input, where a file leaves it open

    @property
    def is_detr(self) -> bool:
        return self.name.endswith("detr")

    @property
    def has_objectness(self) -> bool:
        return self.name == "yolov5" or self.is_yolox

    @property
    def is_yolox(self) -> bool:
        return self.name.startswith("yolox")


KINDS = {
    kind.name: kind
    for kind in (
        Kind("yolo"),
        Kind("yolo-obb"),
        Kind("yolov5"),
        Kind("yolox", Convention(std=(1 / 255,) * 3, channels="bgr"), centred=False),
        Kind("yolox-legacy", _IMAGENET, centred=False),
        Kind("detr", _IMAGENET, centred=False, side=1056),
        Kind("rt-detr"),
        Kind("rf-detr", _IMAGENET, centred=False, side=896),
    )
}
_SYNONYMS = {
    **dict.fromkeys(["ultralytics", "yolov5u", "yolov8", "yolov9", "yolov10"], "yolo"),
    **dict.fromkeys(["yolo11", "yolo12", "yolo26"], "yolo"),
    **dict.fromkeys(["yolov6", "yolov7"], "yolov5"),
    **dict.fromkeys(["rtdetr", "rt-detr-v2", "d-fine"], "rt-detr"),
    **dict.fromkeys(["conditional-detr", "deformable-detr"], "rf-detr"),
    "yolos": "detr",
}
_OTHER_TASKS = {
    "segment": "a segmentation",
    "semantic": "a segmentation",
    "pose": "a pose",
    "classify": "a classification",
}


def kind_named(name: str) -> Kind:
    if kind := _known(name):
        return kind
    raise EdgecountError(f"`detector` is one of {', '.join(KINDS)}; not {name!r}")


def not_a_detector(path: Path, task: str) -> EdgecountError:
    what = _OTHER_TASKS.get(task, f"a {task!r}")
    return EdgecountError(f"{path} is {what} model; give one that detects boxes")


class _Config(msgspec.Struct):
    """Of the `config.json` that Hugging Face's exporter writes beside a model."""

    model_type: str = ""
    id2label: dict[int, str] = {}


class Statement:
    """What a file's metadata, or a configuration beside it, says. Any part may be missing."""

    def __init__(self, path: Path, model: onnx.ModelProto) -> None:
        self._stated = {entry.key: entry.value for entry in model.metadata_props}
        self.task = self._stated.get("task")
        self._config = _Config()
        if "logits" in (output.name for output in model.graph.output):
            with suppress(OSError, msgspec.DecodeError):
                text = path.with_name("config.json").read_bytes()
                self._config = msgspec.json.decode(text, type=_Config)

    @property
    def kind(self) -> Kind | None:
        if self.task is None:
            return _known(self._config.model_type)
        described = self._stated.get("head") or self._stated.get("description", "")
        if "rtdetr" in described.lower().replace("-", ""):
            return KINDS["rt-detr"]
        return KINDS["yolo-obb" if self.task == "obb" else "yolo"]

    @property
    def is_ultralytics(self) -> bool:
        """Their YOLOv5 repository writes only these two keys, which the later ones have too."""
        return {"stride", "names"} <= self._stated.keys()

    @property
    def names(self) -> list[str] | None:
        names = self.value("names") or self._config.id2label
        if isinstance(names, Mapping):
            by_number = {str(number): name for number, name in names.items()}
            names = [by_number.get(str(number)) for number in range(len(names))]
        is_whole = isinstance(names, list) and names and None not in names
        return [str(name) for name in names] if is_whole else None

    @property
    def provenance(self) -> Provenance:
        """Ultralytics' tag is an SPDX identifier, and then "License" and an address."""
        if not (tag := self._stated.get("license", "").strip()):
            return Provenance()
        author = self._stated.get("author", "The detector")
        return Provenance((tag.partition(" License (")[0],), (f"{author}: {tag}",))

    def value(self, key: str) -> Any:
        """Ultralytics writes each as a Python literal."""
        try:
            return ast.literal_eval(self._stated.get(key, "None"))
        except (ValueError, SyntaxError):
            return None

    def argument(self, name: str) -> Any:
        """One of those that it was exported with."""
        arguments = self.value("args")
        return arguments.get(name) if isinstance(arguments, dict) else None


def _known(name: str) -> Kind | None:
    name = name.lower().replace("_", "-")
    return KINDS.get(_SYNONYMS.get(name, name))
