"""The licence and credits inside an ONNX file, so that they go wherever it is copied."""

from pathlib import Path

import onnx
from onnx import helper

from edgecount_runtime.bundle import Bundle, Provenance, open_bundle
from edgecount_runtime.errors import BundleError


def stamp(model: onnx.ModelProto, provenance: Provenance) -> None:
    """Add to what the model states. Every graph that is made from it inherits that."""
    both = provenance_of(model) | provenance
    helper.set_model_props(model, {"licence": both.licence, "credits": "\n".join(both.credits)})


def provenance_of(model: onnx.ModelProto) -> Provenance:
    stated = {entry.key: entry.value for entry in model.metadata_props}
    return _parsed(stated.get("licence", ""), stated.get("credits", "").splitlines())


def provenance_of_bundle(bundle: Bundle) -> Provenance:
    return _parsed(bundle.manifest.licence, bundle.manifest.credits)


def provenance_beside(file: Path) -> Provenance:
    """Of the bundle that a file belongs to. Before format 3, only the manifest had it."""
    try:
        bundle = open_bundle(file.parent)
    except BundleError:
        return Provenance()
    belongs = any(file.name in variant.files for variant in bundle.manifest.variants)
    return provenance_of_bundle(bundle) if belongs else Provenance()


def _parsed(licence: str, credits: list[str]) -> Provenance:
    is_stated = licence not in ("", Provenance().licence)
    return Provenance(tuple(licence.split(" AND ")) if is_stated else (), tuple(credits))
