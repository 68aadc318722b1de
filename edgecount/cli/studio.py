"""`studio`, the page on which zones are drawn, and labels, surveys and crossings corrected."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

import edgecount


def studio(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FOLDER|VIDEO|ADDRESS|SURVEY|RECORDS",
            help="A data set, images, a video or a camera; or a survey, records or their report.",
        ),
    ],
    zones: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The zones file to edit, or to make.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", metavar="MODEL", help="Whose counts to show.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any that is free.")
    ] = 0,
    init: Annotated[
        str | None, typer.Option(metavar="MODEL", help="What adapt starts from.")
    ] = None,
    backbone: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The teacher's weights, for adapt.")
    ] = None,
) -> None:
    """Draw zones, correct labels, surveys and crossings, and run adapt, on a local page."""

    def announce(address: str) -> None:
        print(f"Open {address} in a browser. Ctrl+C stops the studio.", flush=True)

    # So that a run of adapt is cancelled too, and not left behind.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    edgecount.open_studio(
        source, model, port, zones=zones, init=init, backbone=backbone, ready=announce
    )


COMMANDS = (studio,)
