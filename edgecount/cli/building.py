"""The commands that make a bundle, on a workstation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import edgecount
from edgecount.cli.options import (
    Gsd,
    MissingLabels,
    Output,
    Readout,
    Scale,
    check_one_scale,
    class_list,
    percentage,
    positive,
)
from edgecount.cli.output import EXIT_CHECK_FAILED, fail, print_written, with_flags

if TYPE_CHECKING:
    from edgecount_export import Convention, Report

Model = Annotated[
    str, typer.Argument(metavar="MODEL", help="A checkpoint, a shipped name, or an ONNX file.")
]
Ranges = Annotated[
    Literal["auto", "minmax", "percentile", "entropy", "mse"],
    typer.Option(help="How to set activation ranges; auto tries each until one is enough."),
]
Triple = tuple[float, float, float]
Mean = Annotated[
    Triple | None, typer.Option(metavar="A B C", help="Taken from pixels that run from 0 to 1.")
]
Std = Annotated[Triple | None, typer.Option(metavar="A B C", help="What they are then divided by.")]
Channels = Annotated[
    Literal["rgb", "bgr"] | None, typer.Option(help="The network's order; by default rgb.")
]
OutputScale = Annotated[
    float | None,
    typer.Option(metavar="F", callback=positive, help="What its density sums to for one object."),
]


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Weights, as .pth or .h5.")],
    arch: Annotated[
        str, typer.Option(metavar="NAME|module:factory", help="What builds the network.")
    ],
    output: Output,
    mean: Mean = None,
    std: Std = None,
    channels: Channels = None,
    output_scale: OutputScale = None,
) -> None:
    """Turn weights that were trained elsewhere into a checkpoint that every command takes."""
    given = _given(mean=mean, std=std, channels=channels, output_scale=output_scale)
    used = edgecount.import_weights(file, arch, output, **given)
    means, deviations = (", ".join(f"{v:.4g}" for v in values) for values in (used.mean, used.std))
    print(
        f"It takes {used.channels.upper()} with mean ({means}) and deviation ({deviations}), "
        f"and gives {used.output_scale:g} for each object"
    )
    print_written(output)


def calibrate(
    model: Model,
    images: Annotated[
        Path, typer.Argument(metavar="IMAGES", help="A folder of images, or a video.")
    ],
    output: Output,
    scale: Scale = None,
    gsd: Gsd = None,
    readout: Readout = None,
    ranges: Ranges = "auto",
    mean: Mean = None,
    std: Std = None,
    channels: Channels = None,
    output_scale: OutputScale = None,
) -> None:
    """Fit INT8 ranges and weights, into a file that export can use without the images."""
    check_one_scale(scale, gsd)
    convention = _convention(mean=mean, std=std, channels=channels, output_scale=output_scale)
    edgecount.calibrate(
        model,
        images,
        output,
        scale=scale,
        gsd=gsd,
        readout=readout,
        ranges=ranges,
        convention=convention,
    )
    print_written(output)


def export(
    model: Model,
    calibration: Annotated[
        Path, typer.Option(metavar="IMAGES|FILE", help="Images, a video, or a calibration file.")
    ],
    output: Output,
    validation: Annotated[
        Path | None,
        typer.Option(metavar="IMAGES|DATA", help="What to measure on. By default, some held out."),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="onnx, openvino or tensorrt. By default, all it can."),
    ] = None,
    max_drift: Annotated[
        str | None, typer.Option(metavar="N%", help="The gate: by default 1%, or 2% by objects.")
    ] = None,
    scale: Scale = None,
    gsd: Gsd = None,
    readout: Readout = None,
    ranges: Ranges = "auto",
    classes: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Classes to count: a detector's, or else the labels'."),
    ] = None,
    detector: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="Where its file does not say: yolo, yolo-obb, yolov5, yolox, yolox-legacy, detr, "
            "rt-detr or rf-detr.",
        ),
    ] = None,
    missing_labels: MissingLabels = "error",
    self_test: Annotated[
        Path | None, typer.Option(metavar="IMAGES", help="Go into the bundle, for verify.")
    ] = None,
    compact: Annotated[
        bool, typer.Option("--compact", help="Let OpenVINO's float variants share the ONNX files.")
    ] = False,
    timed: Annotated[bool, typer.Option(help="Measure each variant's latency and memory.")] = True,
    mean: Mean = None,
    std: Std = None,
    channels: Channels = None,
    output_scale: OutputScale = None,
) -> None:
    """Write a bundle, and measure how far each variant's counts drift from FP32."""
    check_one_scale(scale, gsd)
    limit = percentage(max_drift)
    convention = _convention(mean=mean, std=std, channels=channels, output_scale=output_scale)
    with _gated():
        report = edgecount.export(
            model,
            calibration,
            output,
            validation=validation,
            targets=target,
            max_drift=limit,
            scale=scale,
            gsd=gsd,
            readout=readout,
            ranges=ranges,
            classes=class_list(classes),
            detector=detector,
            missing_labels=missing_labels,
            convention=convention,
            self_test=self_test,
            compact=compact,
            timed=timed,
        )
    _print_report(report)


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to fill.")] = Path(
        "edgecount-demo"
    ),
) -> None:
    """Go from drawn car parks to an INT8 bundle and a heat map, with no outside data."""
    with _gated():
        result = edgecount.run_demo(output)
    print(f"Counted {result.count:.1f} of the {result.drawn} cars in a new scene")
    print_written(result.heatmap)
    _print_report(result.report)


@contextmanager
def _gated() -> Iterator[None]:
    from edgecount_export import DriftError

    try:
        yield
    except DriftError as error:
        _print_report(error.report)
        fail(str(error), EXIT_CHECK_FAILED)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _convention(**options: Any) -> "Convention | None":
    from edgecount_export import Convention

    return Convention(**given) if (given := _given(**options)) else None


def _print_report(report: "Report") -> None:
    print(f"{'variant':18}{'drift':>8}{'bias':>9}{'worst':>8}{'F1':>7}{'MAE':>8}{'ms':>9}  gate")
    for row in report.variants:
        mae = "-" if row.mae is None else f"{row.mae:.2f}"
        latency = "-" if row.latency_ms is None else f"{row.latency_ms:.1f}"
        drift = f"{row.drift.mean:8.2%}{row.drift.bias:+9.2%}{row.drift.worst:8.2%}"
        f1 = "-" if not row.objects or row.objects.f1 is None else f"{row.objects.f1:.3f}"
        print(f"{row.label:18}{drift}{f1:>7}{mae:>8}{latency:>9}  {row.outcome}")
    if seams := report.notes and report.seam_error:
        print(f"Seams between slices move the count by {seams.mean:.1%} (bias {seams.bias:+.1%})")
    print_written(report.folder / "report.html")
    if report.passed is not False:
        print(with_flags(report.verdict))


COMMANDS = (import_, calibrate, export, demo)
