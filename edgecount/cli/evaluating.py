"""`evaluate`, which runs on the device."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import edgecount
from edgecount.cli.options import (
    Classes,
    CounterOptions,
    Csv,
    Json,
    MissingLabels,
    PerImage,
    check_one_format,
    class_list,
    positive,
    with_counter_options,
)
from edgecount.cli.output import print_accuracy, print_json
from edgecount.cli.reporting import SchemeFile, TimeZone, print_comparison
from edgecount.tables import Record, csv_printer, printable, write_csv
from edgecount_runtime.system import check_writable_file

_CLASS_COLUMNS = {"labelled": "d", "count": ".1f", "mae": ".2f", "mean_error": "+.2f"}
_CLASS_COLUMNS |= {"precision": ".3f", "recall": ".3f"}


@with_counter_options
def evaluate(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="A folder of labelled images, or images whose --zones have a truth.",
        ),
    ],
    options: CounterOptions,
    truth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A manual count as CSV. DATA is then watch's records."),
    ] = None,
    scheme: SchemeFile = None,
    time_zone: TimeZone = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default test, or else val, or else all.")
    ] = None,
    per_image: PerImage = None,
    classes: Classes = None,
    match_distance: Annotated[
        float | None,
        typer.Option(
            metavar="PX",
            callback=positive,
            help="How far an object may lie from its label. By default 20, or half its box.",
        ),
    ] = None,
    missing_labels: MissingLabels = "error",
    detailed: Annotated[
        bool, typer.Option("--detailed", help="Add density bands, and map or position measures.")
    ] = False,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Measure a model's errors against labels: of counts, classes and positions, or of bays.

    With --truth, compare the crossings in records with a count that people made.
    """
    from edgecount.counting import bay_evaluation, evaluation

    check_one_format(as_json, as_csv)
    if truth:
        if split or per_image or classes or match_distance or detailed or options.zones:
            raise typer.BadParameter("--truth compares records; drop the options for images")
        comparison = edgecount.compare_counts(data, truth, time_zone, scheme=scheme)
        print_comparison(comparison, as_json, as_csv)
        return
    if scheme or time_zone or data.suffix in (".jsonl", ".db"):
        raise typer.BadParameter("records are compared with a manual count; give it as --truth")
    if detailed and as_csv:
        raise typer.BadParameter("--detailed does not fit in one row; use --json")
    if per_image:
        check_writable_file(per_image)
    if options.zones is None:
        result = evaluation.evaluate(
            *(options.load(), data, split, class_list(classes), detailed),
            match_distance=match_distance,
            missing_labels=missing_labels,
        )
    elif split or classes or detailed or match_distance:
        raise typer.BadParameter("--zones scores bays alone; drop the options that are for labels")
    else:
        counter = replace(options, zones=None, zones_size=None).load()
        result = bay_evaluation.evaluate_bays(counter, data, options.zones, options.drawn_on)
    if per_image:
        write_csv(per_image, tuple(result.per_image[0]), result.per_image)
    if as_json:
        print_json(result.summary)
    elif as_csv:
        row = result.summary if options.zones else _as_row(result.summary)
        csv_printer(tuple(row))(row)
    elif options.zones:
        _print_bays(result.summary)
    else:
        _print_errors(result.summary)
        _print_classes(result.summary["classes"])
        _print_details(dict(result.summary.get("details", {})))


def _as_row(summary: Record) -> Record:
    row = dict(summary)
    game, objects, classes = row.pop("game"), row.pop("objects") or {}, row.pop("classes")
    labels, guessed = row.pop("label_classes"), row.pop("model_labelled")
    row |= {f"game{level}": value for level, value in enumerate(game)}
    row |= {"label_classes": ",".join(labels), "model_labelled": guessed}
    row |= {f"objects.{key}": value for key, value in objects.items()}
    for name, figures in classes.items():
        row |= {f"classes.{name}.{key}": value for key, value in figures.items()}
    return row


def _heading(summary: Record) -> str:
    model = f"{printable(summary['model'])} ({summary['backend']} {summary['precision']})"
    return f"{model} on {summary['images']} image{'s' * (summary['images'] != 1)}"


def _print_bays(summary: Record) -> None:
    print(_heading(summary))
    print(f"right                  {summary['right']} of {summary['bays']} bays", end=" ")
    print(f"({summary['accuracy']:.1%})")
    print(f"taken, but called free {summary['called_free']}")
    print(f"free, but called taken {summary['called_taken']}")
    print(f"unknown                {summary['unknown']}")


def _print_errors(summary: Record) -> None:
    print(f"{_heading(summary)} of split {summary['split']}")
    print_accuracy(summary)
    if objects := summary["objects"]:
        precision, recall, f1 = (_cell(objects[key]) for key in ("precision", "recall", "f1"))
        print(f"positions   precision {precision}, recall {recall}, F1 {f1}")


def _print_classes(classes: Record) -> None:
    if len(classes) < 2:
        return
    headings = [key.replace("_", " ").replace("mae", "MAE") for key in _CLASS_COLUMNS]
    rows = [["class", *headings]] + [
        [printable(name), *(_cell(figures[key], form) for key, form in _CLASS_COLUMNS.items())]
        for name, figures in classes.items()
    ]
    width = max(len(row[0]) for row in rows)
    print()
    for name, *cells in rows:
        print(name.ljust(width) + "".join(cell.rjust(12) for cell in cells))


def _print_details(details: dict[str, Record]) -> None:
    for name, band in details.pop("bands", {}).items():
        if band["images"]:
            print(
                f"{name:12}MAE {band['mae']:.2f}, RMSE {band['rmse']:.2f}, {band['images']} images"
            )
    for name, value in details.items():
        if value is not None:
            print(f"{name:12}{value:.3f}")


def _cell(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


COMMANDS = (evaluate,)
