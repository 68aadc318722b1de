"""`calibrate` and `export` for checkpoints and data sets, which edgecount_export never opens."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

import edgecount_export
from edgecount.data import Dataset, MissingLabels, read_dataset, training_split
from edgecount.data.reader import UnlabelledFolderError
from edgecount.progress import step_bars
from edgecount.scenes import draw_scene
from edgecount_export import (
    Convention,
    DetectorFile,
    Images,
    ModelInfo,
    Network,
    Progress,
    Report,
    is_detector,
)
from edgecount_export.inputs import image_of, listed
from edgecount_runtime.bundle import FEWEST_OBJECTS, is_non_commercial
from edgecount_runtime.errors import EdgecountError, require
from edgecount_runtime.images import Image, hold_out
from edgecount_runtime.system import PathName, Positive, checked

Exported = TypeVar("Exported", bound=Network | DetectorFile)

_SELF_TEST_SCENES, _MOST_SELF_TEST_SCENES = 2, 8
_OTHER_TOOLS_FILES = (
    *(".pth", ".pth.tar", ".pt", ".h5", ".torchscript"),
    *(".engine", ".tflite", ".xml", "_openvino_model"),
)
_LABEL_FILES = (".yaml", ".yml", ".json", ".csv", ".txt", ".xml")  # which are no videos
_SELF_TEST_SIZE = (320, 256)
_ENOUGH_OBJECTS, _MORE_HELD_OUT = 5 * FEWEST_OBJECTS, 0.2


@checked
def calibrate(
    model: PathName,
    images: Images,
    output: PathName,
    *,
    scale: Positive | None = None,
    gsd: Positive | None = None,
    readout: str | None = None,
    ranges: str = "auto",
    convention: Convention | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a calibration file, with which `export` needs no calibration images.

    Args:
        model: A checkpoint, the name of a shipped model, or an ONNX file.
        images: A folder of images, a video, or a data set, of which the training split is used.
        output: The file to write.
        scale: As for `export`, like `gsd`, `readout`, `ranges`, `convention` and `progress`.
    """
    data = _read(images, "empty")
    network, scale = _at_gsd(_fitted_on(network_of(model, readout, convention), data), scale, gsd)
    with step_bars(progress) as show:
        edgecount_export.calibrate(
            network, _split(data, "train"), output, scale=scale, ranges=ranges, progress=show
        )


@checked
def export(
    model: PathName,
    calibration: Images,
    output: PathName,
    *,
    validation: Images | None = None,
    targets: Sequence[str] | None = None,
    max_drift: float | None = None,
    scale: Positive | None = None,
    gsd: Positive | None = None,
    readout: str | None = None,
    ranges: str = "auto",
    classes: Sequence[str] | None = None,
    detector: str | None = None,
    convention: Convention | None = None,
    self_test: Images | None = None,
    compact: bool = False,
    missing_labels: MissingLabels = "error",
    timed: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Write a bundle, and report how far each of its variants drifts from FP32.

    Args:
        model: A checkpoint, the name of a shipped model, or an ONNX file, which may be a detector.
        calibration: A folder or list of images, a video, a file that `calibrate` wrote, or a data
            set, of which the training split is used.
        output: The bundle's folder. A bundle there is replaced, unless it did better at the gate.
        validation: The images to measure on, or a data set, of which the validation split is used.
            By default some of `calibration` are held out, and of a data set those that training
            holds out. An image given in both serves only one.
        targets: Any of "onnx", "openvino" and "tensorrt". By default all that can be written.
        max_drift: The gate's limit, as a fraction. By default 0.01, or 0.02 when counting objects.
        scale: Resize images by this factor, now and when counting, unless they state their own
            ground resolution. By default each gets the scale that counting it would find.
        gsd: The images' metres per pixel, in place of `scale`.
        readout: Count by "sum" or by "peaks". By default as the checkpoint says.
        ranges: How to set the activations' ranges: "mse", "percentile", "minmax", "entropy", or
            "auto" to try them in turn until the drift is well inside the gate.
        classes: The labels that count, for the accuracy. By default those that the model learnt.
            For a detector, those of its own classes that the bundle counts. By default all.
        detector: The kind of detector, where its file leaves that in doubt; see `DetectorFile`.
        convention: How an ONNX file wants its pixels.
        self_test: Up to 8 images to copy into the bundle, for `verify`. By default two are drawn,
            and for a detector one is made of small pictures of its objects.
        compact: Let OpenVINO's float variants share the ONNX files, for a smaller bundle.
        missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
        timed: Measure latency and memory, which is of no use on a busy machine.
        progress: Is called with each step's title and the share of it that is done. By default
            they are shown on stderr.

    Returns:
        The report. Its `folder` is where the bundle went, and its `passed` is None if the
        validation images could not decide.

    Raises:
        DriftError: A variant failed the gate.
    """
    source: Network | DetectorFile
    if detector or is_detector(model):
        if readout:
            raise EdgecountError("a detector counts its boxes; drop `readout`")
        source = DetectorFile(model, detector, classes, convention)
        scale = scale or (gsd and 1.0)  # it is taken to suit images of that distance
        read = partial(_read, learnt=classes)
    else:
        source, learnt = _open_model(model, readout, convention)
        read = partial(_read, classes=classes, learnt=learnt)
    is_shared = validation is None or _is_same_path(calibration, validation)
    first = read(calibration, missing_labels if is_shared else "empty")
    fitting, judged = _split(first, "train"), None
    if is_shared and isinstance(first, Dataset) and _can_hold_out(first, validation):
        fitting, judged = _as_training_split(first)
    elif validation is not None:
        judged = _split(first if is_shared else read(validation, missing_labels), "val", "test")
    source, scale = _at_gsd(_fitted_on(source, first), scale, gsd)
    drawn = _drawn_car_parks() if isinstance(source, Network) and not self_test else None
    with _self_test(self_test or drawn) as scenes, step_bars(progress) as show:
        return edgecount_export.export(
            source,
            fitting,
            output,
            validation=judged,
            targets=targets,
            max_drift=max_drift,
            scale=scale,
            ranges=ranges,
            self_test=scenes,
            compact=compact,
            timed=timed,
            progress=show,
        )


@checked
def network_of(
    model: PathName, readout: str | None, convention: Convention | None = None
) -> Network:
    """A checkpoint, a shipped model or an ONNX file, as edgecount_export takes it."""
    return _open_model(model, readout, convention).network


class _OpenedModel(NamedTuple):
    network: Network
    learnt_classes: Sequence[str] | None = None  # the labels that training read


def _open_model(
    model: PathName, readout: str | None, convention: Convention | None
) -> _OpenedModel:
    if readout not in (None, "sum", "peaks"):
        raise EdgecountError(f"`readout` is sum or peaks, not {readout!r}")
    if Path(model).suffix.lower() == ".onnx":
        if readout == "peaks":
            raise EdgecountError("an ONNX file holds no peak threshold; export its checkpoint")
        if is_detector(model):
            raise EdgecountError(f"{model} is a detector; run edgecount export on it, with images")
        return _OpenedModel(Network(model, convention or Convention()))
    if convention or Path(model).name.lower().endswith(_OTHER_TOOLS_FILES):
        raise EdgecountError(
            f"{model} is no ONNX file; export a detector as ONNX with its maker's tool (for "
            "Ultralytics, yolo export format=onnx), or run edgecount import on a density network's "
            "saved weights first, and give `mean`, `std`, `channels` and `output_scale` there"
        )
    return _open_checkpoint(model, readout)


def _open_checkpoint(model: PathName, readout: str | None) -> _OpenedModel:
    require("torch", "train")
    from edgecount.checkpoint import load_checkpoint, peak_decoder, readout_of

    checkpoint = load_checkpoint(model)
    metadata, head = checkpoint.metadata, checkpoint.network.head
    kind = readout or metadata.readout
    unpruned = None
    if (source := checkpoint.unpruned) is not None:
        unpruned = Network(
            source,
            readout=readout_of(kind, peak_decoder(source, metadata.unpruned_peak_threshold)),
            outputs=source.head.outputs,
            classes=source.head.classes,
        )
    decoder = peak_decoder(checkpoint.network, metadata.peak_threshold)
    network = Network(
        checkpoint.network,
        readout=readout_of(kind, decoder),
        facts=ModelInfo(
            metadata.object_size,
            metadata.gsd,
            metadata.provenance,
            metadata.near_pass,
            metadata.reads_bays,
        ),
        unpruned=unpruned,
        outputs=head.outputs,
        classes=head.classes,
        locator=decoder if "score" in head.outputs else None,
    )
    return _OpenedModel(network, metadata.chosen_classes)


def _read(
    source: Images,
    missing_labels: MissingLabels,
    classes: Sequence[str] | None = None,
    learnt: Sequence[str] | None = None,
) -> Dataset | Images:
    """The data set, if the source is one. Anything else goes on as it is."""
    if not isinstance(source, str | os.PathLike):
        return source
    if Path(source).is_file() and Path(source).suffix.lower() not in _LABEL_FILES:
        return source
    try:
        return read_dataset(
            Path(source),
            classes,
            missing_labels=missing_labels,
            default_classes=learnt,
            studio=False,
        )
    except UnlabelledFolderError:
        return source


def _split(source: Dataset | Images, *wanted: str) -> Images:
    """The first of the `wanted` splits that a data set has, or else its own first."""
    if not isinstance(source, Dataset):
        return source
    return next(source.splits[name] for name in (*wanted, *source.splits) if name in source.splits)


def _can_hold_out(dataset: Dataset, validation: Images | None) -> bool:
    """Unless the user named the set for validation, and it has a split for that."""
    if validation is not None and dataset.splits.keys() & {"val", "test"}:
        return False
    return sum(map(len, dataset.splits.values())) > 1


def _as_training_split(dataset: Dataset) -> tuple[Images, Images]:
    """Accuracy is measured only on what training holds out.

    Drift needs no labels, so where that has few objects, more images join it without theirs.
    """
    fitting, held = training_split(dataset)
    if len(fitting) < 2 or sum(len(sample.points) for sample in held) >= _ENOUGH_OBJECTS:
        return fitting, held
    fitting, more = hold_out(fitting, _MORE_HELD_OUT)
    return fitting, [*held, *(sample.image for sample in more)]


def _fitted_on(network: Exported, source: Dataset | Images) -> Exported:
    """INT8 weights are fitted to the images, so a set's ban on commercial use passes to them."""
    if not (isinstance(source, Dataset) and is_non_commercial(source.provenance.licence)):
        return network
    provenance = network.facts.provenance | source.provenance
    return replace(network, facts=replace(network.facts, provenance=provenance))


def _is_same_path(first: Images, second: Images) -> bool:
    if isinstance(first, str | os.PathLike) and isinstance(second, str | os.PathLike):
        return Path(first).resolve() == Path(second).resolve()
    return False


def _at_gsd(
    network: Exported, scale: float | None, gsd: float | None
) -> tuple[Exported, float | None]:
    """Rescale to the model's own distance. A model without one is taken to suit the images."""
    if gsd is None:
        return network, scale
    if network.facts.gsd is None:
        return replace(network, facts=replace(network.facts, gsd=gsd / (scale or 1))), scale
    return network, scale or gsd / network.facts.gsd


@contextmanager
def _self_test(images: Images | None) -> Iterator[list[Image]]:
    if not images:
        yield []
        return
    with listed(images) as scenes:
        if len(scenes) > _MOST_SELF_TEST_SCENES:
            raise EdgecountError(
                f"`self_test` gives {len(scenes)} images, and each goes into the bundle; "
                f"give at most {_MOST_SELF_TEST_SCENES}"
            )
        yield [image_of(scene) for scene in scenes]


def _drawn_car_parks() -> list[np.ndarray]:
    rngs = (np.random.default_rng(seed) for seed in range(_SELF_TEST_SCENES))
    return [draw_scene(rng, *_SELF_TEST_SIZE, easy=True).image for rng in rngs]
