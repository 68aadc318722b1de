"""`train` and `prune`, which make checkpoints."""

from pathlib import Path
from typing import Annotated, Any

import typer

import edgecount
from edgecount.cli.options import Classes, Gsd, MissingLabels, Output, Readout, class_list, positive
from edgecount.cli.output import print_written

Data = Annotated[list[Path], typer.Argument(metavar="DATA...", help="Folders of labelled images.")]
Minutes = Annotated[
    float | None, typer.Option(metavar="N", callback=positive, help="Time to train.")
]
Steps = Annotated[int | None, typer.Option(min=0, metavar="N", help="Steps, in place of minutes.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="For the weights and the crops.")]
Rate = Annotated[
    float | None, typer.Option(metavar="F", callback=positive, help="Peak learning rate.")
]


def train(
    context: typer.Context,
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA...", help="Folders of labelled images, or a settings file."),
    ],
    output: Output,
    arch: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="small (the default), nano, context, context-clipped, context-nano, resnet18, "
            "mobilenetv4, a published one (mcnn, cg-drcn, csrnet or vgg19), or your own "
            "module:Class.",
        ),
    ] = None,
    init: Annotated[
        str, typer.Option(metavar="MODEL", help="random, imagenet, a checkpoint or a shipped name.")
    ] = "random",
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    rate: Rate = None,
    batch: Annotated[int, typer.Option(min=1, metavar="N", help="Crops per step.")] = 8,
    crop: Annotated[int, typer.Option(metavar="PX", help="The side of each crop.")] = 256,
    readout: Readout = None,
    near_pass: Annotated[
        bool | None, typer.Option(help="Also find objects of over 130 px, in a smaller copy.")
    ] = None,
    fit_on: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Labelled images to fit the read-out on."),
    ] = None,
    gsd: Gsd = None,
    classes: Classes = None,
    missing_labels: MissingLabels = "error",
    teacher: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A model to distil from as well.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Images that only the teacher labels.")
    ] = None,
    consistency: Annotated[
        float, typer.Option(min=0, metavar="WEIGHT", help="Learn to count alike after a shift.")
    ] = 0.0,
    quantization_aware: Annotated[
        bool, typer.Option("--quantization-aware", help="Tune --init to drift less in INT8.")
    ] = False,
    loss: Annotated[
        str | None, typer.Option(metavar="NAME", help="poisson, bayesian, dm-count and more.")
    ] = None,
    kernel: Annotated[
        str, typer.Option(metavar="KIND[:N]", help="Or fixed, adaptive, perspective or capped.")
    ] = "auto",
    imagenet_weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For --init imagenet, with no download.")
    ] = None,
) -> None:
    """Train a network, for 10 minutes by default. After a kill, the same command resumes."""
    check_one_budget(minutes, steps)
    # What was not typed is left out, since a settings file may give it.
    typed = {
        name: value
        for name, value in context.params.items()
        if context.get_parameter_source(name).name != "DEFAULT"  # type: ignore[union-attr]
    }
    if classes is not None:
        typed["classes"] = class_list(classes)
    result = edgecount.train(**typed)
    if result.checkpoint:
        print_written(result.checkpoint)


def prune(
    context: typer.Context,
    checkpoint: Annotated[
        str, typer.Argument(metavar="CHECKPOINT", help="A checkpoint, or a shipped name.")
    ],
    data: Data,
    output: Output,
    macs: Annotated[float, typer.Option(metavar="F", help="The share of the MACs to keep.")] = 0.5,
    round_to: Annotated[
        int, typer.Option(min=1, metavar="N", help="Widths become multiples of this.")
    ] = 16,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    rate: Rate = None,
    classes: Classes = None,
    missing_labels: MissingLabels = "error",
) -> None:
    """Remove channels, then fine-tune with the unpruned network as teacher (5 minutes)."""
    check_one_budget(minutes, steps)
    check_share(macs)
    given: dict[str, Any] = context.params | {"classes": class_list(classes)}
    edgecount.prune(**given)
    print_written(output)


def check_one_budget(minutes: float | None, steps: int | None) -> None:
    if minutes is not None and steps is not None:
        raise typer.BadParameter("give --minutes or --steps, not both")


def check_share(macs: float | None) -> None:
    if macs is not None and not 0 < macs < 1:
        raise typer.BadParameter(f"--macs is a share between 0 and 1, such as 0.5, not {macs:g}")


COMMANDS = (train, prune)
