"""Whether a calibration suits the model, and the images that it is judged on."""

from collections.abc import Sequence

import numpy as np

from edgecount_calibration.file import Calibration
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.quantize.placement import quantizable_layers
from edgecount_calibration.search import image_digest
from edgecount_calibration.tiles import spread
from edgecount_runtime.bundle import Readout
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Image, open_source

_BRIGHTNESS_SLACK = 25  # grey levels
_LOOKED_AT = 20


def check_same_model(
    calibration: Calibration, graph: Graph, readout: Readout, scale: float
) -> None:
    """By what the graphs compute, since their names and bytes differ between PyTorch versions."""
    record = calibration.record
    if record.readout.kind != readout.kind or record.scale != scale:
        raise EdgecountError(
            f"the calibration is for the {record.readout.kind} read-out at scale "
            f"{record.scale:g}; export with those, or calibrate again"
        )
    noise = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
    probes = (_probe(each, noise, readout.output) for each in (graph, calibration.graph))
    for ours, theirs in zip(*probes, strict=True):
        if ours.shape != theirs.shape or np.abs(ours - theirs).max() > 1e-4 * np.abs(ours).max():
            raise EdgecountError("the calibration was made for another model; calibrate this one")


def _probe(graph: Graph, image: np.ndarray, output: str) -> list[np.ndarray]:
    """The output, which on noise may be all zero, and a summary of every layer."""
    layers = [node.output[0] for node in quantizable_layers(graph)]
    values = Runner(graph.model, [output, *layers])(image)
    summary = np.sort([np.abs(values[name]).mean() for name in layers])
    return [values[output], summary]


def calibration_warnings(
    calibration: Calibration, validation: Sequence[Image], objects: float
) -> list[str]:
    record, warnings = calibration.record, []
    used = set(record.image_digests)
    if shared := sum(image_digest(image) in used for image in validation):
        warnings.append(
            f"{shared} of the {len(validation)} validation images were also calibrated on, "
            "so the drift may look smaller than it is"
        )
    levels = [tile.brightness for tile in record.tiles]
    seen = np.array([_brightness(image) for image in spread(validation, _LOOKED_AT)])
    outside = (seen < min(levels) - _BRIGHTNESS_SLACK) | (seen > max(levels) + _BRIGHTNESS_SLACK)
    if outside.mean() > 0.2:
        warnings.append(
            f"the calibration images are unlike the validation images: their brightness is "
            f"{min(levels):.0f} to {max(levels):.0f}, against {seen.min():.0f} to {seen.max():.0f}"
        )
    if (held := sum(tile.count for tile in record.tiles)) < min(20, objects / 10):
        warnings.append(
            f"the calibration images are unlike the validation images: their tiles hold "
            f"{held:.0f} objects, against {objects:.0f}"
        )
    return warnings


def _brightness(image: Image) -> float:
    full = open_source(image)
    small = open_source(image, min(1, 64 / max(full.width, full.height)))
    return float(small.window(0, 0, small.width, small.height)[..., :3].mean())
