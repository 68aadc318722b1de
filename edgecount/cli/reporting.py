"""`report`, and what `evaluate` prints of a comparison with a manual count."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import edgecount
from edgecount.cli.options import Output, positive
from edgecount.cli.output import print_json, print_written
from edgecount.tables import Record, csv_printer, printable

if TYPE_CHECKING:
    from edgecount.apps.reports.comparison import Comparison

TimeZone = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The site's, such as Europe/London. By default watch's."),
]
SchemeFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="CSV rows of a class, its class in the survey, and its PCU."),
]


def report(
    records: Annotated[
        list[Path], typer.Argument(metavar="RECORDS...", help="The records of watch, or its store.")
    ],
    output: Output,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="TIME", help="Begin here, as in 2026-03-02T07:00."),
    ] = None,
    end: Annotated[
        str | None,
        typer.Option("--to", metavar="TIME", help="Stop here. A date is the midnight before it."),
    ] = None,
    units: Annotated[
        Literal["metric", "imperial"], typer.Option(help="Speeds in km/h, or in mph.")
    ] = "metric",
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The site's name.")] = None,
    scheme: SchemeFile = None,
    max_stay: Annotated[
        float,
        typer.Option(metavar="HOURS", callback=positive, help="A longer stay is an overstay."),
    ] = 2.0,
    interval: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", callback=positive, help="The time of each row of CSV."),
    ] = None,
    time_zone: TimeZone = None,
) -> None:
    """Turn records into a page, a traffic count's workbook, and tables of flow and parking."""
    written = edgecount.report(
        *(records, output, interval, time_zone),
        start=start,
        end=end,
        units=units,
        scheme=scheme,
        max_stay=max_stay,
        title=title,
    )
    for path in written:
        print_written(path)


def print_comparison(comparison: "Comparison", as_json: bool, as_csv: bool) -> None:
    summary, intervals = comparison.summary, comparison.intervals
    if as_json:
        print_json({**summary, "intervals": intervals})
    elif as_csv:
        write = csv_printer(tuple(intervals[0]))
        for row in intervals:
            write(row)
    else:
        _print_intervals(intervals)
        _print_totals(summary)


def _print_intervals(intervals: list[Record]) -> None:
    classes = dict.fromkeys(row["class"] for row in intervals)
    table = [["start", "place", *classes, "error", "", "GEH", "seen"]]
    for (start, _, place), group in groupby(
        intervals, lambda r: (r["start"], r["end"], r["place"])
    ):
        rows = list(group)
        pairs = [f"{'?' if r['counted'] is None else r['counted']}/{r['manual']}" for r in rows]
        when = start if isinstance(start, str) else f"{start:g} s"
        table.append([when, place, *pairs, *_errors(rows[-1]), f"{rows[-1]['coverage']:.0%}"])
    print("Counted/manual, with the error of all vehicles:")
    _print_table(table, 2)


def _print_totals(summary: Record) -> None:
    places = summary["places"] if len(summary["places"]) > 1 else {}
    named = [*places.items(), *summary["classes"].items(), ("all", summary)]
    rows = [[name, str(row["counted"]), str(row["manual"]), *_errors(row)] for name, row in named]
    print()
    _print_table([["", "counted", "manual", "error", "", "GEH"], *rows], 1)
    print(
        f"\nGEH, on flows in an hour, is under 5 in {summary['geh_under_5']:.0%} of the "
        f"{summary['compared']} rows that were compared."
    )
    if summary["left_out"]:
        print(f"Rows left out of the totals, as too little was seen: {summary['left_out']}.")
    if summary["corrected"]:
        print(f"Crossings that a person corrected first: {summary['corrected']}.")


def _errors(row: Record) -> list[str]:
    forms = {"error": "+d", "relative_error": "+.1%", "geh": ".1f"}
    return ["-" if row[key] is None else format(row[key], form) for key, form in forms.items()]


def _print_table(table: list[list[str]], texts: int) -> None:
    """The first columns are `texts`, and the others numbers."""
    table = [list(map(printable, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = enumerate(zip(row, widths, strict=True))
        print("  ".join(c.ljust(w) if n < texts else c.rjust(w) for n, (c, w) in cells))


COMMANDS = (report,)
