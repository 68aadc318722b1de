"""Bundles: their manifest, how their maps are read out, their licences, and those that ship."""

from edgecount_runtime.bundle.boxes import BOX_STRIDE, FAINTEST, Boxes, box_iou
from edgecount_runtime.bundle.classes import ObjectClass, class_table, usual_name
from edgecount_runtime.bundle.gate import (
    FEWEST_OBJECTS,
    MATCH_DISTANCE,
    class_limit,
    size_limit,
    unmatched_limit,
)
from edgecount_runtime.bundle.manifest import (
    MANIFEST_NAME,
    Bundle,
    Manifest,
    SceneResult,
    SelfTestInput,
    Variant,
    open_bundle,
)
from edgecount_runtime.bundle.provenance import Provenance, is_non_commercial
from edgecount_runtime.bundle.readout import (
    KINDS,
    SUM,
    Maps,
    NearPass,
    PeakDecoder,
    Peaks,
    Readout,
    Sum,
    class_shares,
    find_peaks,
    objects_at,
)
from edgecount_runtime.bundle.shipped import (
    CHECKPOINT_NAME,
    DEFAULT_MODEL,
    shipped_folder,
    shipped_names,
)

__all__ = [
    "BOX_STRIDE",
    "CHECKPOINT_NAME",
    "DEFAULT_MODEL",
    "FAINTEST",
    "FEWEST_OBJECTS",
    "KINDS",
    "MANIFEST_NAME",
    "MATCH_DISTANCE",
    "SUM",
    "Boxes",
    "Bundle",
    "Manifest",
    "Maps",
    "NearPass",
    "ObjectClass",
    "PeakDecoder",
    "Peaks",
    "Provenance",
    "Readout",
    "SceneResult",
    "SelfTestInput",
    "Sum",
    "Variant",
    "box_iou",
    "class_limit",
    "class_shares",
    "class_table",
    "find_peaks",
    "is_non_commercial",
    "objects_at",
    "open_bundle",
    "shipped_folder",
    "shipped_names",
    "size_limit",
    "unmatched_limit",
    "usual_name",
]
