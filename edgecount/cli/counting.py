"""`count` and `evaluate`, which run on the device."""

import re
from pathlib import Path
from typing import Annotated

import typer

from edgecount.cli.options import (
    Classes,
    CounterOptions,
    Csv,
    Json,
    Overwrite,
    check_one_format,
    class_list,
    with_counter_options,
)
from edgecount.cli.output import (
    EXIT_FAILED,
    class_columns,
    print_count,
    print_error,
    print_json,
    printing,
    with_flags,
    zone_columns,
)
from edgecount.counting.files import count_files
from edgecount.tables import Record, csv_printer, printable, write_csv
from edgecount_runtime.system import check_writable_file

_COUNT_COLUMNS = (
    *("source", "count", "width", "height", "model", "model_sha256", "licence", "backend"),
    *("precision", "scale", "tiles", "seconds", "error"),
    *("gsd", "gsd_source", "latitude", "longitude", "time"),
)
_GSD_ORIGINS = {
    "given": "as given",
    "geotiff": "by its projection",
    "photo": "by its height above take-off",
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
    columns = _COUNT_COLUMNS + zone_columns(counter) + class_columns(counter)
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


@with_counter_options
def evaluate(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A folder of labelled images.")],
    options: CounterOptions,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default test, or else val, or else all.")
    ] = None,
    per_image: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each image's counts as CSV.")
    ] = None,
    classes: Classes = None,
    detailed: Annotated[
        bool, typer.Option("--detailed", help="Add density bands, and map or position measures.")
    ] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Measure a model's count error against labels."""
    from edgecount.counting import evaluation

    check_one_format(as_json, as_csv)
    if detailed and as_csv:
        raise typer.BadParameter("--detailed does not fit in one row; use --json")
    if per_image:
        check_writable_file(per_image)
    name, samples = evaluation.read_split(data, split, class_list(classes))
    result = evaluation.evaluate_samples(options.load(), name, samples, detailed)
    if per_image:
        write_csv(per_image, ("source", "labelled", "count", "error"), result.per_image)
    summary = result.summary
    if as_json:
        print_json(summary)
    elif as_csv:
        row = summary | {f"game{level}": value for level, value in enumerate(summary["game"])}
        csv_printer(tuple(key for key in row if key != "game"))(row)
    else:
        _print_evaluation(summary)


def _print_image(record: Record) -> None:
    if record["type"] != "count":
        return
    used = ""
    if "gsd" in record:
        origin = _GSD_ORIGINS[record["gsd_source"]]
        used = f"  ({record['gsd']:.3g} m/px {origin}; scale {record['scale']:.3g})"
    elif "scale_source" in record and record["scale"] != 1:
        used = f"  (scale {record['scale']:.3g}, by its objects' sizes)"
    print_count(record, record["source"] + used)


def _print_evaluation(summary: Record) -> None:
    model = f"{printable(summary['model'])} ({summary['backend']} {summary['precision']})"
    print(f"{model} on {summary['images']} images of split {summary['split']}")
    print(f"MAE         {summary['mae']:.2f}")
    print(f"RMSE        {summary['rmse']:.2f}")
    print(f"mean error  {summary['mean_error']:+.2f}")
    if summary["nae"] is not None:
        print(f"NAE         {summary['nae']:.3f}")
    print("GAME 0-3    " + "  ".join(f"{value:.2f}" for value in summary["game"]))
    details = dict(summary.get("details", {}))
    for name, band in details.pop("bands", {}).items():
        if band["images"]:
            print(
                f"{name:12}MAE {band['mae']:.2f}, RMSE {band['rmse']:.2f}, {band['images']} images"
            )
    for name, value in details.items():
        if value is not None:
            print(f"{name:12}{value:.3f}")


COMMANDS = (count, evaluate)
