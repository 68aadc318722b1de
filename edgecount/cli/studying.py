"""`sweep`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

import edgecount
from edgecount.cli.options import Json, checked, positive
from edgecount.cli.output import EXIT_FAILED, print_error, print_json, print_written
from edgecount.tables import printable
from edgecount_runtime.system import parse_size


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


COMMANDS = (sweep,)
