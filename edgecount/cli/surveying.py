"""`survey`: one total and a map from a drone's overlapping photos."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from edgecount.cli.options import CounterOptions, FocalLength, Json, positive, with_counter_options
from edgecount.cli.output import print_count, print_json, print_written

log = logging.getLogger(__name__)


@with_counter_options
def survey(
    photos: Annotated[
        Path,
        typer.Argument(
            metavar="PHOTOS", help="A folder of photos, a DJI video with its .SRT, or a GeoTIFF."
        ),
    ],
    options: CounterOptions,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the result.")
    ],
    positions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The photos' positions, as OpenDroneMap's geo.txt."),
    ] = None,
    height: Annotated[
        float | None,
        typer.Option(
            metavar="METRES",
            callback=positive,
            help="Above the ground, in place of the photos' own.",
        ),
    ] = None,
    focal_length: FocalLength = None,
    as_json: Json = False,
) -> None:
    """Count each object once in a drone's overlapping photos, and map them."""
    # Imported before the counter is loaded, so that its memory budget allows for the libraries.
    from edgecount import survey as run_survey
    from edgecount.apps.surveys.results import summarise

    result = run_survey(
        options.load(),
        photos,
        output,
        positions=positions,
        height=height,
        focal_length=focal_length,
    )
    for line in summarise(result.left_out):
        log.warning("left out %s", line)
    if as_json:
        for item in result.left_out:
            print_json({"type": "left_out", **item._asdict()})
        print_json(result.to_record())
        return
    used = f"{len(result.photos)} used, {len(result.left_out)} left out"
    print_count(result.to_record(), f"{photos}  (photos: {used}; doubtful: {len(result.doubtful)})")
    if len(result.photos) > 1 and result.under_three_views:
        print(f"{'':12}{result.under_three_views:.0%} of them have under three views")
    if result.corrected:
        print(f"{'':12}{result.corrected.describe()}")
    print_written(output / "report.html")


COMMANDS = (survey,)
