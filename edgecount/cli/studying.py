"""`sweep` and `baseline`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

import edgecount
from edgecount.cli.options import (
    Classes,
    Json,
    MissingLabels,
    PerImage,
    checked,
    class_list,
    positive,
)
from edgecount.cli.output import EXIT_FAILED, print_accuracy, print_error, print_json, print_written
from edgecount.cli.training import Minutes, Seed, Steps, check_one_budget
from edgecount.tables import Record, printable, write_csv
from edgecount_runtime.system import check_writable_file, parse_size


def sweep(
    config: Annotated[
        Path, typer.Argument(metavar="CONFIG", help="A TOML file, or a finished study's folder.")
    ],
    max_latency: Annotated[
        float | None, typer.Option(metavar="MS", callback=positive, help="Choose within this.")
    ] = None,
    max_memory: Annotated[
        str | None,
        typer.Option(metavar="SIZE", callback=checked(parse_size), help="Choose within this."),
    ] = None,
    machine: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use timings/NAME.json, and time nothing.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train and export on this Ray cluster.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Study accuracy against latency and memory, and find the best bundle within limits."""
    folder, study, answer = edgecount.sweep(
        config, max_latency=max_latency, max_memory=max_memory, machine=machine, ray=ray
    )
    failed = [point for point in study.points if point.error]
    for point in failed:
        print_error(f"{point.label}: {point.error}")
    if as_json:
        print_json(msgspec.to_builtins(study))
    else:
        print_written(folder / "results.html")
        print(printable(answer))
    if failed or study.best is None:
        raise typer.Exit(EXIT_FAILED)


def baseline(
    method: Annotated[
        str,
        typer.Argument(
            metavar="METHOD", help="mean, lempitsky, ridge, chan, idrees, zhang, famnet or gmn."
        ),
    ],
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Labelled images to learn from.")],
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score this: test, or else val or holdout.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(metavar="DATA", help="Score these other labelled images.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Cross-validate over all of DATA.")
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(metavar="DATA", help="A few labelled images of what to count.")
    ] = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Seed = 0,
    classes: Classes = None,
    missing_labels: MissingLabels = "error",
    per_image: PerImage = None,
    as_json: Json = False,
) -> None:
    """Fit a published method that is not one of the networks, and measure its errors."""
    check_one_budget(minutes, steps)
    if per_image:
        check_writable_file(per_image)
    result = edgecount.baseline(
        *(method, data, split, class_list(classes)),
        test=test,
        folds=folds,
        examples=examples,
        minutes=minutes,
        steps=steps,
        seed=seed,
        missing_labels=missing_labels,
    )
    if per_image:
        write_csv(per_image, tuple(result.per_image[0]), result.per_image)
    (print_json if as_json else _print_baseline)(result.summary)


def _print_baseline(summary: Record) -> None:
    print(f"{summary['method']} on {summary['images']} images ({summary['split']})")
    print_accuracy(summary)
    if stated := summary["uncertainty"]:
        within = f"{stated['coverage']:.0%} of the labels lie in the 95% intervals"
        print(f"deviation   {stated['deviation']:.2f}; {within}")
    fitting, counting = summary["fit_seconds"], 1000 * summary["seconds_per_image"]
    print(f"time        {fitting:.0f} s to fit, {counting:.0f} ms for each image")
    print(f"Always answering the training mean has an MAE of {summary['mae_of_mean']:.2f}.")


COMMANDS = (sweep, baseline)
