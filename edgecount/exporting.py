"""`calibrate` and `export` for checkpoints and data sets, which edgecount_export never opens."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import edgecount_export
from edgecount.data import read_dataset
from edgecount.data.reader import UnlabelledFolderError
from edgecount.scenes import draw_scene
from edgecount_export import Convention, Network, Report
from edgecount_export.bundle.write import Facts
from edgecount_export.inputs import Images, PathLike, image_of, listed
from edgecount_runtime.bundle import Locator
from edgecount_runtime.errors import EdgecountError, require

_SELF_TEST_SCENES, _MOST_SELF_TEST_SCENES = 2, 8
_SELF_TEST_SIZE = (320, 256)


def calibrate(
    model: PathLike,
    images: PathLike,
    output: PathLike,
    *,
    scale: float | None = None,
    gsd: float | None = None,
    readout: str | None = None,
    ranges: str = "auto",
    convention: Convention | None = None,
) -> None:
    """Write a calibration file. Of a data set with splits, only the training part is used."""
    found = _images(images, ("train",))
    network, scale = _at_gsd(network_of(model, readout, convention), scale, gsd)
    edgecount_export.calibrate(network, found, output, scale=scale or 1.0, ranges=ranges)


def export(
    model: PathLike,
    calibration: PathLike,
    output: PathLike,
    *,
    validation: PathLike | None = None,
    targets: Sequence[str] | None = None,
    max_drift: float | None = None,
    scale: float | None = None,
    gsd: float | None = None,
    readout: str | None = None,
    ranges: str = "auto",
    classes: Sequence[str] | None = None,
    convention: Convention | None = None,
    self_test: PathLike | None = None,
    compact: bool = False,
) -> Report:
    """Export a checkpoint, a shipped model or an ONNX file. A failed gate raises DriftError."""
    fitting = _images(calibration, ("train",), classes)
    judged = None if validation is None else _images(validation, ("val", "test"), classes)
    network, scale = _at_gsd(network_of(model, readout, convention), scale, gsd)
    with listed(self_test or self_test_scenes()) as scenes:
        if len(scenes) > _MOST_SELF_TEST_SCENES:
            raise EdgecountError(
                f"{self_test} gives {len(scenes)} images, and each goes into the bundle; "
                f"give at most {_MOST_SELF_TEST_SCENES}"
            )
        return edgecount_export.export(
            network,
            fitting,
            output,
            validation=judged,
            targets=targets,
            max_drift=max_drift,
            scale=scale,
            ranges=ranges,
            self_test=[image_of(scene) for scene in scenes],
            compact=compact,
        )


def _images(
    source: PathLike, splits: Sequence[str], classes: Sequence[str] | None = None
) -> Images:
    """The first of `splits` that a data set has. Anything else goes on as it is."""
    if (
        not (Path(source).is_dir() or Path(source).name.startswith("fold-"))
        or Path(source).is_file()
    ):
        return source
    try:
        dataset = read_dataset(Path(source), classes)
    except UnlabelledFolderError:
        return source
    return next(
        dataset.splits[name] for name in (*splits, *dataset.splits) if name in dataset.splits
    )


def network_of(
    model: PathLike, readout: str | None, convention: Convention | None = None
) -> Network:
    if Path(model).suffix.lower() == ".onnx":
        if readout == "peaks":
            raise EdgecountError("an ONNX file holds no peak threshold; export its checkpoint")
        return Network(model, convention or Convention())
    if convention or Path(model).name.lower().endswith((".pth", ".pth.tar", ".pt")):
        raise EdgecountError(
            f"{model} is no ONNX file; run edgecount import on saved weights first, and give "
            "--mean, --std, --channels and --output-scale there"
        )
    require("torch", "train")
    from edgecount.checkpoint import load_checkpoint, readout_of

    checkpoint = load_checkpoint(model)
    metadata, head = checkpoint.metadata, checkpoint.network.head
    kind = readout or metadata.readout
    unpruned = None
    if checkpoint.unpruned is not None:
        unpruned = Network(
            checkpoint.unpruned, readout=readout_of(kind, metadata.unpruned_peak_threshold)
        )
    return Network(
        checkpoint.network,
        readout=readout_of(kind, metadata.peak_threshold),
        facts=Facts(metadata.object_size, metadata.gsd, metadata.provenance),
        unpruned=unpruned,
        outputs=head.outputs,
        classes=head.classes,
        locator=Locator(metadata.peak_threshold) if "score" in head.outputs else None,
    )


def _at_gsd(
    network: Network, scale: float | None, gsd: float | None
) -> tuple[Network, float | None]:
    """Rescale to the model's own distance. A model without one is taken to suit the images."""
    if gsd is None:
        return network, scale
    if network.facts.gsd is None:
        return replace(network, facts=replace(network.facts, gsd=gsd / (scale or 1))), scale
    return network, scale or gsd / network.facts.gsd


def self_test_scenes() -> list[np.ndarray]:
    rngs = (np.random.default_rng(seed) for seed in range(_SELF_TEST_SCENES))
    return [draw_scene(rng, *_SELF_TEST_SIZE, easy=True).image for rng in rngs]
