"""A study's `models`, which were made elsewhere: finding them, and which of their classes count."""

from collections.abc import Sequence
from pathlib import Path

from edgecount.studies.config import Model
from edgecount_export import DetectorFile, is_detector
from edgecount_runtime.bundle import Boxes, Bundle, open_bundle, shipped_folder, usual_name
from edgecount_runtime.errors import EdgecountError


def find_model(model: Model, home: Path) -> Bundle | Path:
    """A bundle, or the path of an ONNX file."""
    path = home / model.path
    if shipped_folder(model.path) or path.is_dir():
        return open_bundle(shipped_folder(model.path) or path)
    if not path.is_file():
        raise EdgecountError(f"{path}: no such file or folder; correct it in the study's models")
    if path.suffix.lower() != ".onnx":
        raise EdgecountError(
            f"{path} is no bundle or ONNX file; export it to ONNX, or list one of edgecount's own "
            "under checkpoints"
        )
    return path


def counted_classes(bundle: Bundle, model: Model, labels: Sequence[str]) -> list[str] | None:
    """None for all. A detector is not held to account for things that nobody labelled."""
    names = bundle.manifest.class_names
    if model.classes is None:
        is_detector = isinstance(bundle.manifest.readout, Boxes)
        return (is_detector and _labelled(names, labels)) or None
    if unknown := [name for name in model.classes if name not in names]:
        raise EdgecountError(
            f"{model.path} has no class '{unknown[0]}'; choose from: {', '.join(names)}"
        )
    return model.classes


def detector_options(path: Path, model: Model, labels: Sequence[str]) -> dict[str, object]:
    """For `export`. A file that gives a density map takes none."""
    if not (model.detector or is_detector(path)):
        return {}
    names = DetectorFile(path, model.detector, model.classes).names
    classes = model.classes or _labelled(names, labels)
    if not classes and len(names) > 1:
        raise EdgecountError(
            f"the labels name none of {model.path}'s {len(names)} classes; say which of them "
            f'count, as {{path = "{model.path}", classes = ["{names[0]}"]}}'
        )
    return {"detector": model.detector, "classes": classes or None}


def _labelled(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    return [name for name in names if usual_name(name) in map(usual_name, labels)]
