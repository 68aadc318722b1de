"""`label` and `adapt`, which learn one scene."""

from pathlib import Path
from typing import Annotated

import typer

import edgecount
from edgecount.cli.options import Classes, Json, Output, Readout, Scale, class_list, percentage
from edgecount.cli.output import EXIT_CHECK_FAILED, fail, print_json, print_written
from edgecount.cli.training import Minutes, Seed, Steps, check_one_budget, check_share
from edgecount.tables import printable
from edgecount_runtime.bundle import DEFAULT_MODEL

Examples = Annotated[
    Path | None,
    typer.Option(metavar="DATA", help="Count what is marked in these few images, not vehicles."),
]
Zones = Annotated[Path | None, typer.Option(metavar="FILE", help="Work only on these zones.")]
Teacher = Annotated[
    str | None,
    typer.Option(metavar="BUNDLE", help="Learn from this bundle, or another head's file."),
]
Backbone = Annotated[
    Path | None, typer.Option(metavar="FILE", help="DINOv2's weights, in place of a download.")
]


def label(
    source: Annotated[
        Path, typer.Argument(metavar="IMAGES|VIDEO", help="A folder, a video or an orthomosaic.")
    ],
    output: Output,
    examples: Examples = None,
    init: Annotated[
        str, typer.Option(metavar="MODEL", help="The model whose finds the teacher corrects.")
    ] = DEFAULT_MODEL,
    frames: Annotated[int, typer.Option(min=1, metavar="N", help="The most to label.")] = 60,
    zones: Zones = None,
    scale: Scale = None,
    teacher: Teacher = None,
    backbone: Backbone = None,
) -> None:
    """Label varied frames with a large, slow teacher. It resumes, and replaces no label."""
    result = edgecount.label(
        source,
        output,
        examples=examples,
        init=init,
        frames=frames,
        zones=zones,
        scale=scale,
        teacher=teacher,
        backbone=backbone,
    )
    print(
        f"Labelled {result.objects} objects in {result.images} frames, "
        f"and masked {result.doubts} doubtful places"
    )
    for line in result.missing:
        print(printable(line))
    print_written(result.folder)


def adapt(
    source: Annotated[
        Path,
        typer.Argument(metavar="IMAGES|VIDEO|DATA", help="Footage with no labels, a few, or all."),
    ],
    output: Output,
    init: Annotated[
        str, typer.Option(metavar="MODEL", help="A checkpoint or a shipped name to start from.")
    ] = DEFAULT_MODEL,
    examples: Examples = None,
    zones: Zones = None,
    minutes: Minutes = None,
    steps: Steps = None,
    frames: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most for the teacher to label.")
    ] = None,
    scale: Scale = None,
    classes: Classes = None,
    macs: Annotated[
        float | None, typer.Option(metavar="F", help="Prune to this share of the MACs.")
    ] = None,
    readout: Readout = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="onnx, openvino or tensorrt. By default, all it can."),
    ] = None,
    max_drift: Annotated[
        str | None, typer.Option(metavar="N%", help="The gate: by default 1%, or 2% by peaks.")
    ] = None,
    seed: Seed = 0,
    teacher: Teacher = None,
    backbone: Backbone = None,
    as_json: Json = False,
) -> None:
    """Label, train (5 minutes), export and compare: from your footage to a checked bundle."""
    check_one_budget(minutes, steps)
    check_share(macs)
    limit = percentage(max_drift)
    result = edgecount.adapt(
        source,
        output,
        init=init,
        examples=examples,
        zones=zones,
        minutes=minutes,
        steps=steps,
        frames=frames,
        scale=scale,
        classes=class_list(classes),
        macs=macs,
        readout=readout,
        targets=target,
        max_drift=limit,
        seed=seed,
        teacher=teacher,
        backbone=backbone,
    )
    if as_json:
        print_json(result.record())
    else:
        print(printable(result.comparison.verdict))
        if result.comparison.outcome == "undecided":
            print("To decide it, review four frames in edgecount studio, and run this again.")
        print(f"The drift gate, which compares INT8 with FP32: {result.report.verdict}")
        for line in result.missing:
            print(printable(line))
        for path in filter(None, (result.labels, result.page, result.bundle)):
            print_written(path)
    if result.comparison.outcome == "worse":
        fate = "was kept" if result.comparison.earlier else "was not written"
        problem = f"the new model is worse on a person's labels, so {output} {fate}"
        fail(f"{problem}; keep {init}, or label more frames and train longer", EXIT_CHECK_FAILED)
    if not result.at_output:
        problem = f"{output} is as good as the new model, and was kept; remove it to replace it"
        fail(problem, EXIT_CHECK_FAILED)
    if not result.passed:
        fail(result.report.verdict, EXIT_CHECK_FAILED)


COMMANDS = (label, adapt)
