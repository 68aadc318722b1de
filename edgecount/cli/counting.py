"""`count`, which runs on the device."""

import re
from pathlib import Path
from typing import Annotated

import typer

from edgecount.cli.options import (
    CounterOptions,
    Csv,
    Json,
    Overwrite,
    check_one_format,
    with_counter_options,
)
from edgecount.cli.output import (
    EXIT_FAILED,
    count_columns,
    print_count,
    print_error,
    print_json,
    printing,
    with_flags,
)
from edgecount.counting.files import count_files
from edgecount.tables import Record, csv_printer

_COUNT_COLUMNS = (
    *("source", "count", "width", "height", "model", "model_sha256", "licence", "backend"),
    *("precision", "scale", "tiles", "seconds", "error"),
    *("gsd", "gsd_source", "latitude", "longitude", "time"),
)
_GSD_ORIGINS = {
    "given": "as given",
    "geotiff": "by its projection",
    "sidecar": "by the georeferencing beside it",
    "photo": "by its height above take-off",
    "objects": "by its objects' sizes, which belie its height",
}


@with_counter_options
def count(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Images or folders.")],
    options: CounterOptions,
    heatmap: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write heat maps, and a GeoTIFF's density.")
    ] = None,
    points: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the objects as CSV, and a GeoTIFF's as GeoJSON."),
    ] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Count the objects in images of any size."""
    check_one_format(as_json, as_csv)
    if any(re.match(r"(rtsps?|https?):/", str(path), re.IGNORECASE) for path in inputs):
        # Without repeating the address, which may hold a password.
        raise typer.BadParameter("count reads files; for a camera's address, use edgecount watch")
    counter = options.load()
    records = count_files(counter, inputs, heatmap, points, overwrite)
    columns = _COUNT_COLUMNS + count_columns(counter, counter.zones)
    with printing():
        show = print_json if as_json else csv_printer(columns) if as_csv else _print_image
    failed = False
    for record in records:
        if "error" in record:
            record["error"] = with_flags(record["error"])
        with printing():
            show(record)
        if record["type"] == "error":
            failed = True
            print_error(record["error"])
    if failed:
        raise typer.Exit(EXIT_FAILED)


def _print_image(record: Record) -> None:
    if record["type"] != "count":
        return
    used = ""
    if "gsd" in record:
        origin = _GSD_ORIGINS[record["gsd_source"]]
        used = f"  ({record['gsd']:.3g} m/px {origin}; scale {record['scale']:.3g})"
    elif "scale_source" in record:
        used = f"  (scale {record['scale']:.3g}, found from the picture)"
    print_count(record, record["source"] + used)


COMMANDS = (count,)
