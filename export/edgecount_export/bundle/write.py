"""Writing a bundle's files into a folder. Its manifest is written last, once it has a verdict."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
import onnx
from msgspec.structs import replace

from edgecount_calibration import Graph, analyse, box_grid, peak_activations
from edgecount_export.detector.classes import table_of
from edgecount_export.detector.file import OpenedDetector
from edgecount_export.network.licence import provenance_of
from edgecount_export.network.spec import Network
from edgecount_export.targets import FP32_FILE, Target
from edgecount_export.targets.base import UnsupportedError
from edgecount_runtime.bundle import (
    Bundle,
    Manifest,
    NearPass,
    PeakDecoder,
    Peaks,
    Readout,
    SelfTestInput,
    Variant,
    class_table,
)
from edgecount_runtime.images import Image, read_image
from edgecount_runtime.system import sha256

log = logging.getLogger(__name__)

_BAY_READER = Path(__file__).with_name("bays.f16")
_LEAST_NEAR_SIZE = 130  # pixels, which is about all that a small network sees around a cell
_NEAR_MARGIN = 0.08  # over the peaks' threshold, since a false near object hides true small ones


def write_float_bundle(folder: Path, network: Network, graph: Graph, scale: float | None) -> Bundle:
    """Write the FP32 file. The bundle that is returned has it as its only variant."""
    folder.mkdir(exist_ok=True)
    onnx.save(graph.model, folder / FP32_FILE)
    facts, classes = network.facts, class_table(network.classes)
    readout, locator = _readouts(network, graph)
    provenance = provenance_of(graph.model)
    manifest = Manifest(
        **asdict(analyse(graph, locator.radius if locator else 0)),
        readout=readout,
        locator=locator,
        near_pass=_near_pass(network, graph),
        bay_reader=_write_bay_reader(folder, network),
        outputs=graph.channels,
        classes=classes if "class_logits" in graph.outputs or len(classes) == 1 else [],
        scale=scale or 1.0,
        fixed_scale=scale is not None,
        object_size=facts.object_size,
        gsd=facts.gsd,
        licence=provenance.licence,
        credits=list(provenance.credits),
        variants=[variant_of(folder, "onnxruntime", "fp32", [FP32_FILE])],
    )
    return Bundle(folder.name, folder, manifest)


def _readouts(network: Network, graph: Graph) -> tuple[Readout, PeakDecoder | None]:
    """A calibration file may hold a graph that gives only the map which is counted."""
    readout, locator = network.readout, network.object_locator
    if locator is None or "score" not in graph.outputs:
        return readout, None
    if locator.fits(graph.outputs):
        return readout, locator
    plain = replace(readout, spacing=None) if isinstance(readout, Peaks) else readout
    return plain, replace(locator, spacing=None)


def write_detector_bundle(folder: Path, detector: OpenedDetector, is_scaled: bool) -> Bundle:
    """Likewise for a user's detector. `is_scaled` says that its scale was given."""
    folder.mkdir(exist_ok=True)
    graph, readout, facts = detector.graph, detector.readout, detector.facts
    onnx.save(graph.model, folder / FP32_FILE)
    grid = box_grid(readout)
    manifest = Manifest(
        stride=grid.alignment,
        alignment=grid.alignment,
        halo=grid.halo,
        exact=False,
        tile=max(readout.width, readout.height),
        readout=readout,
        outputs=graph.channels,
        classes=table_of(detector.classes),
        activations_per_pixel=peak_activations(graph),
        scale=detector.scale,
        fixed_scale=is_scaled,
        gsd=facts.gsd,
        licence=facts.provenance.licence,
        credits=list(facts.provenance.credits),
        variants=[variant_of(folder, "onnxruntime", "fp32", [FP32_FILE])],
    )
    return Bundle(folder.name, folder, manifest)


def _write_bay_reader(folder: Path, network: Network) -> dict[str, str]:
    counts_cars = isinstance(network.readout, Peaks) and "car" in network.classes
    if not (network.facts.reads_bays and counts_cars):
        return {}
    shutil.copyfile(_BAY_READER, folder / _BAY_READER.name)
    return {_BAY_READER.name: sha256(_BAY_READER)}


def _near_pass(network: Network, graph: Graph) -> NearPass | None:
    readout = network.readout
    if network.facts.near_pass and isinstance(readout, Peaks) and "log_size" in graph.outputs:
        return NearPass(min(readout.threshold + _NEAR_MARGIN, 1), _LEAST_NEAR_SIZE)
    return None


def write_variants(
    folder: Path, target: Target, fp32: Graph, int8: onnx.ModelProto
) -> list[Variant]:
    try:
        written = target.write(folder, fp32, int8)
    except UnsupportedError as error:
        if target.named:
            raise
        log.warning("leaving out the %s target: %s", target.backend, error)
        return []
    return [
        variant_of(folder, target.backend, w.precision, w.files, target.measured) for w in written
    ]


def write_self_test(folder: Path, scenes: Sequence[Image] | None) -> list[SelfTestInput]:
    """As PNG, which decodes to the same pixels everywhere. The counts are filled in later."""
    inputs = []
    for number, scene in enumerate(scenes or _drawn_scenes(), start=1):
        pixels = read_image(scene)
        path = folder / f"self-test-{number}.png"
        encoded = cv2.imencode(".png", pixels[..., ::-1], [cv2.IMWRITE_PNG_COMPRESSION, 9])[1]
        path.write_bytes(encoded.tobytes())
        inputs.append(SelfTestInput(path.name, sha256(path), count=0.0))
    return inputs


def variant_of(
    folder: Path, backend: str, precision: str, files: Sequence[str], measured: str = "executed"
) -> Variant:
    digests = {name: sha256(folder / name) for name in files}
    return Variant(backend=backend, precision=precision, files=digests, measured=measured)


def _drawn_scenes() -> list[np.ndarray]:
    """Blobs on dark and bright ground, for a network whose objects we know nothing about."""
    rng, scenes = np.random.default_rng(0), []
    for ground in (50, 220):
        scene = np.full((192, 256, 3), ground, np.uint8)
        for x, y in rng.integers(0, (256, 192), (60, 2)).tolist():
            axes, colour = rng.integers(2, 14, 2).tolist(), rng.integers(0, 256, 3).tolist()
            cv2.ellipse(scene, (x, y), axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
        scenes.append(scene)
    return scenes
