"""count.xlsx. Only the counts and the PCU factors are plain numbers, and the rest follows them."""

from collections.abc import Sequence
from datetime import timedelta
from io import BytesIO
from pathlib import Path

import numpy as np

from edgecount.apps.reports.diagrams import flow_diagram, site_picture
from edgecount.apps.reports.intervals import DAY, DAY_ZERO, HOUR, comes_twice, local_time
from edgecount.apps.reports.records import Way
from edgecount.apps.reports.sheets import Book, Cell, Content, Sheet
from edgecount.apps.reports.traffic import (
    ENOUGH,
    Flow,
    Peak,
    TrafficCount,
    band_counts,
)
from edgecount_runtime.system import write_file

MOST_ROWS = 200_000  # of intervals, over all movements and cameras

_WHOLE, _TENTHS, _SHARE = "#,##0", "#,##0.0", "0.0%"
_START, _CLASSES = 3, 5  # columns of the tables over time, after two names
_MOST_SUMMED = 250  # a formula takes no more arguments
_MOST_LISTED = 5000
_SHADES = "Amber rows were seen in part, and are not scaled up. Grey rows were not seen."


def workbook_rows(counts: Sequence[TrafficCount]) -> int:
    return sum(len(each.lengths) * (len(each.turns) + len(each.lines) + 1) for each in counts)


def write_workbook(path: Path, counts: Sequence[TrafficCount], title: str | None) -> None:
    """With several cameras, each one's sheets have its number."""
    book = Book(file := BytesIO())
    for number, count in enumerate(counts, 1):
        name = count.history.name
        name = title or name if len(counts) == 1 else ": ".join(filter(None, (title, name)))
        _CountSheets(book, count, name, f" {number}" * (len(counts) > 1)).write()
    book.workbook.close()
    write_file(path, file.getvalue())


class _CountSheets:
    def __init__(self, book: Book, count: TrafficCount, title: str, suffix: str) -> None:
        self._count, self._title = count, title
        self._step = f"{count.interval / 60:g} minutes"
        wanted = {
            **dict.fromkeys(("Summary", self._step, "Hours", "Peak hour"), True),
            "Arms": count.arms,
            "Speeds": count.speeds,
            **dict.fromkeys(("PCU", "Coverage"), True),
            "Corrections": count.camera.reviewed.changes,
        }
        self._sheets = {name: Sheet(book, name + suffix) for name, has in wanted.items() if has}
        self._quarters, self._rolling = self._sheets[self._step], self._sheets["Peak hour"]
        self._total = _CLASSES + len(count.columns)  # its column, which the PCU's follows
        self._ends = ["From", "To"] if count.arms else ["Line", "Direction"]
        self._firsts: dict[Flow, int] = {}  # each one's first row, in the sheet of quarters
        self._factors, self._first_hour = "", 0
        flows = [*count.rows, *count.lines.values()]
        self._name_width = _width([name for flow in flows for name in flow.names], 14)
        self._class_widths = [_width([name], 8) for name in count.columns]
        self._times = [self._moment(edge) for edge in count.edges.tolist()]

    def write(self) -> None:
        """A sheet is filled after those that its formulas name."""
        parts = {
            "PCU": self._write_factors,
            self._step: self._write_quarters,
            "Hours": self._write_hours,
            "Peak hour": self._write_rolling,
            "Summary": self._write_summary,
            "Arms": self._write_arms,
            "Speeds": self._write_speeds,
            "Coverage": self._write_coverage,
            "Corrections": self._write_corrections,
        }
        for name, write in parts.items():
            if name in self._sheets:
                write(self._sheets[name])

    def _write_factors(self, sheet: Sheet) -> None:
        count = self._count
        note = "Change a factor here, and every PCU of this count follows."
        sheet.begin(
            "Passenger car units", note, [20, *(max(w, 12) for w in self._class_widths), 24]
        )
        sheet.head(["Class"], count.columns)
        self._factors = sheet.cells(sheet.row, sheet.row, 1, len(count.columns))
        sheet.add(
            ["PCU factor", *(Cell(pcu, "0.00", style="input") for pcu in count.factors.tolist())]
        )
        sources = (", ".join(count.camera.scheme.sources.get(name, ())) for name in count.columns)
        sheet.add([Cell("Counted as", style="left"), *sources], "right wrap")

    def _write_quarters(self, sheet: Sheet) -> None:
        count = self._count
        has_speeds = bool(count.speeds and not count.arms)
        ways = {flow: way for way, flow in count.lines.items()} if has_speeds else {}
        self._begin_table(sheet, f"vehicles in each {self._step}", self._speed_heads(has_speeds))
        for flow in count.rows:
            parts = count.flows if flow is count.all and len(count.flows) <= _MOST_SUMMED else []
            self._add_intervals(sheet, flow, ways.get(flow), parts)

    def _write_arms(self, sheet: Sheet) -> None:
        count = self._count
        heads = self._speed_heads(bool(count.speeds))
        self._begin_table(sheet, "vehicles over each line", heads, ["Arm", "Direction"])
        for way, flow in count.lines.items():
            self._add_intervals(sheet, flow, way if count.speeds else None, [])

    def _write_hours(self, sheet: Sheet) -> None:
        count = self._count
        self._begin_table(sheet, "hourly totals", [])
        hours = count.hours()
        for flow in count.rows:
            sheet.keep_together(len(hours) + 2)
            for rows in hours:
                head: list[Content] = [*flow.names, *self._span(rows)]
                self._add_row(sheet, head, self._sums(flow, rows), count.seen(flow, rows), "ruled")
            self._add_total(sheet, flow, len(hours))

    def _write_rolling(self, sheet: Sheet) -> None:
        count, flow = self._count, self._count.all
        note = (
            "The last column has the hour that begins with each row. An hour is left out unless "
            f"{ENOUGH:.0%} of each of its intervals was seen, or it is busier even so. {_SHADES}"
        )
        sheet.begin(f"{self._title}: finding the peak hour", note, [18, 10, 10, 12, 12, 12, 16])
        sheet.head(["Date", "Start", "End"], ["Vehicles", "PCU", "Seen", "Hour's vehicles"], True)
        self._first_hour, steps = sheet.row, int(HOUR // count.interval)
        peaks = {peak.rows.start for peak in count.peaks}
        for index, seen in enumerate(flow.coverage.tolist()):
            rows = slice(index, index + 1)
            total, pcu = (self._range(flow, rows, self._total + n) for n in (0, 1))
            hour = f"SUM({sheet.cells(sheet.row, sheet.row + steps - 1, 3)})"
            figures = [
                Cell(flow.total(rows), _WHOLE, total),
                Cell(count.pcu(flow.counts[index]), _TENTHS, pcu),
                Cell(seen, _SHARE),
                Cell(count.hourly[index], _WHOLE, hour, "bold" * (index in peaks)),
            ]
            sheet.add([*self._span(rows), *figures], count.shade(seen))

    def _write_summary(self, sheet: Sheet) -> None:
        count = self._count
        columns = max(len(count.columns) + 4, len(count.arms) + 2, 6)
        names = [*count.columns, *(f"to {arm.name}" for arm in count.arms)]
        widths = [_width(names, 10)] * columns
        kind = "Classified turning count" if count.arms else "Classified traffic count"
        sheet.begin(self._title, kind, [self._name_width, max(self._name_width, 17), *widths])
        for label, text in count.facts().items():
            sheet.paragraph(text, label=label)
        if drawings := [each for each in (site_picture(count), flow_diagram(count)) if each]:
            sheet.heading(count.headline())
            sheet.pictures(drawings, 380)
        self._add_peaks(sheet)
        if count.arms and count.peak:
            self._add_matrix(sheet, count.peak)
        sheet.keep_together(len(count.rows) + 4)
        self._add_flows(sheet)
        if len(count.lengths) > 2 and count.all.total() > 0:
            sheet.keep_together(18)
            first, last = self._firsts[count.all], self._firsts[count.all] + len(count.lengths) - 1
            head, cells = min(self._firsts.values()) - 1, self._quarters.cells
            series = {
                cells(head, head, n): cells(first, last, n) for n in range(_CLASSES, self._total)
            }
            sheet.chart("", f"Vehicles in {self._step}", cells(first, last, _START), series, True)

        if count.licence():
            sheet.row += 1
            sheet.paragraph(f"The model's licence: {count.licence()}.", "note")

    def _add_peaks(self, sheet: Sheet) -> None:
        count = self._count
        sheet.heading("Peak hours")
        if not count.peaks:
            sheet.paragraph(count.why_no_peak())
            return
        sheet.head(["", "Date", "Start", "End"], ["Vehicles", "PCU", "Factor", "Seen"])
        for peak in count.peaks:
            first, last = self._first_hour, self._first_hour + len(count.lengths) - 1
            places = [self._place(peak, 0)] * 2 + [
                self._place(peak, peak.rows.stop - peak.rows.start - 1)
            ]
            times = [
                cell._replace(formula=f"INDEX({self._rolling.cells(first, last, n)},{place})")
                for n, (cell, place) in enumerate(zip(self._span(peak.rows), places, strict=True))
            ]
            vehicles, pcu = self._peak_cells(count.all, peak)
            factor = f"{sheet.here(4)}/(4*MAX({self._in_peak(count.all, peak, self._total)}))"
            seen = f"AVERAGE({self._in_peak(count.all, peak, self._total + 2)})"
            figures = [
                Cell(peak.factor, "0.00", factor),
                Cell(count.seen(count.all, peak.rows), _SHARE, seen),
            ]
            sheet.add([peak.name, *times, vehicles, pcu, *figures], "ruled")
        sheet.paragraph(
            "The factor is the hour's vehicles over four times those of its busiest quarter.",
            "note",
        )

    def _add_matrix(self, sheet: Sheet, peak: Peak) -> None:
        count, arms = self._count, self._count.arms
        sheet.heading("Vehicles in the peak hour")
        sheet.head(["From", ""], [f"to {arm.name}" for arm in arms] + ["No exit", "Total"])
        for origin in arms:
            cells = [self._peak_cells(count.turns[origin, to], peak)[0] for to in (*arms, None)]
            total = sum(count.turns[origin, to].total(peak.rows) for to in (*arms, None))
            formula = f"SUM({sheet.here(2, 2 + len(arms))})"
            sheet.add([origin.name, None, *cells, Cell(total, _WHOLE, formula, "bold")], "ruled")

    def _add_flows(self, sheet: Sheet) -> None:
        count = self._count
        sheet.heading("The whole count")
        peak_heads = ["Peak hour", "Peak PCU"] if count.peak else []
        sheet.head(self._ends, [*count.columns, "Total", "PCU", *peak_heads])
        for flow in count.rows:
            classes = self._sums(flow, count.whole)
            peak = self._peak_cells(flow, count.peak) if count.peak else []
            cells: list[Content] = [*flow.names, *classes, *self._totals(sheet, 2, classes), *peak]
            sheet.add(cells, "total" if flow is count.all else "ruled")
        if count.arms:
            sheet.paragraph(count.no_movement_note(), "note")

    def _write_speeds(self, sheet: Sheet) -> None:
        count = self._count
        bands, width = count.speed_bands(), count.speed_band
        names = [f"{low} to {low + width}" for low in bands[:-1]] + [f"{bands[-1]} or more"]
        note = "A crossing has no speed where its track was too short or too far away to say."
        heads = [", ".join(each.names) for each in count.speeds]
        widths = [18, *(_width([head], 12) for head in heads)]
        sheet.begin(
            f"{self._title}: speeds in {count.unit}", note, [*widths, max(80 - sum(widths), 1)]
        )
        sheet.head([""], heads)
        head = sheet.row - 1
        for name, form, values in (
            ("Crossings", _WHOLE, [each.crossings for each in count.speeds]),
            ("With a speed", _WHOLE, [len(each.values) for each in count.speeds]),
            ("Mean", _TENTHS, [each.mean for each in count.speeds]),
            ("85th percentile", _TENTHS, [each.p85 for each in count.speeds]),
        ):
            sheet.add([name, *(Cell(value, form) for value in values)], "ruled")
        sheet.heading("Vehicles by speed")
        sheet.head([count.unit], heads)
        first, columns = sheet.row, [band_counts(each, bands) for each in count.speeds]
        for name, *vehicles in zip(names, *columns, strict=True):
            sheet.add([name, *(Cell(each, _WHOLE) for each in vehicles)], "ruled")
        charted = [each.names for each in count.charted_speeds()]
        shown = [n for n, each in enumerate(count.speeds, 1) if each.names in charted]
        series = {sheet.cells(head, head, n): sheet.cells(first, sheet.row - 1, n) for n in shown}
        sheet.chart(count.unit, "Vehicles", sheet.cells(first, sheet.row - 1, 0), series, False)

    def _write_coverage(self, sheet: Sheet) -> None:
        count = self._count
        sheet.begin(f"{self._title}: what was seen", _SHADES, [18, 10, 10, 12, 50])
        sheet.head(["Date", "Start", "End"], ["Seen"])
        for rows in count.hours():
            seen = count.seen(count.all, rows)
            sheet.add([*self._span(rows), Cell(seen, _SHARE)], f"ruled {count.shade(seen)}")
        if count.lapses:
            sheet.heading("Gaps and faults")
            sheet.head(["Date", "Start", "End", "Seconds", "Reason"], [])
        for start, end, reason in count.lapses[:_MOST_LISTED]:
            times = [*self._moment(start, True), self._moment(end, True)[1]]
            sheet.add([*times, Cell(end - start, _TENTHS, style="left"), reason], "ruled")
        if len(count.lapses) > _MOST_LISTED:
            sheet.paragraph(f"These are the first of {len(count.lapses):,}.", "note")

    def _write_corrections(self, sheet: Sheet) -> None:
        count = self._count
        widths = [18, 10, *[self._name_width] * 4]
        sheet.begin(f"{self._title}: corrections", count.camera.reviewed.describe(), widths)
        sheet.head(["Date", "Time", "Line", "Direction", "Counted as", "Changed to"], [], True)
        for passage, new in count.camera.reviewed.changes:
            about = [*count.way_names(passage.way), passage.class_name, new or "rejected"]
            sheet.add([*self._moment(passage.time, True), *about], "ruled")

    def _begin_table(
        self, sheet: Sheet, what: str, more: list[str], ends: list[str] | None = None
    ) -> None:
        widths = (
            [self._name_width] * 2 + [16, 9, 9, *self._class_widths, 9, 9, 8] + [11] * len(more)
        )
        sheet.begin(f"{self._title}: {what}", _SHADES, widths)
        numbers = [*self._count.columns, "Total", "PCU", "Seen", *more]
        sheet.head([*(ends or self._ends), "Date", "Start", "End"], numbers, repeated=True)

    def _speed_heads(self, wanted: bool) -> list[str]:
        return [f"Mean {self._count.unit}", f"85th {self._count.unit}"] * wanted

    def _add_intervals(self, sheet: Sheet, flow: Flow, way: Way | None, parts: list[Flow]) -> None:
        """A row for each interval, with the speeds of a `way`, or as the sum of `parts`."""
        count = self._count
        speeds = count.interval_speeds(way) if way else []
        hour_ends = {rows.stop for rows in count.hours()}
        sheet.keep_together(len(count.lengths) + 2)
        if sheet is self._quarters:
            self._firsts[flow] = sheet.row
        for index, vehicles in enumerate(flow.counts.tolist()):
            rows = [self._firsts[part] + index for part in parts]
            classes = [
                Cell(value, _WHOLE, sheet.sum_of(rows, column) if parts else None)
                for column, value in enumerate(vehicles, _CLASSES)
            ]
            more = (
                [Cell(n, _TENTHS) for n in (speeds[index].mean, speeds[index].p85)] if way else []
            )
            head: list[Content] = [*flow.names, *self._span(slice(index, index + 1))]
            style = "ruled" * (index + 1 in hour_ends)
            self._add_row(sheet, head, classes, flow.coverage[index], style, more)
        self._add_total(sheet, flow, len(count.lengths))

    def _add_row(
        self,
        sheet: Sheet,
        head: Sequence[Content],
        classes: list[Cell],
        seen: float,
        style: str,
        more: Sequence[Cell] = (),
    ) -> None:
        totals = self._totals(sheet, _CLASSES, classes)
        shade = "" if style == "total" else self._count.shade(seen)
        sheet.add([*head, *classes, *totals, Cell(seen, _SHARE), *more], f"{style} {shade}")

    def _add_total(self, sheet: Sheet, flow: Flow, rows: int) -> None:
        classes = [
            Cell(value, _WHOLE, f"SUM({sheet.cells(sheet.row - rows, sheet.row - 1, column)})")
            for column, value in enumerate(flow.classes().tolist(), _CLASSES)
        ]
        head: list[Content] = [*flow.names, "Total", None, None]
        self._add_row(sheet, head, classes, self._count.seen(flow), "total")
        sheet.row += 1

    def _totals(self, sheet: Sheet, column: int, classes: list[Cell]) -> list[Cell]:
        """Vehicles and PCU, of the classes that the next row has from this column on."""
        values = np.array([cell.value for cell in classes], float)
        if np.isnan(values).all():
            return [Cell("not seen", style="right"), Cell(None)]
        cells = sheet.here(column, column + len(classes) - 1)
        return [
            Cell(float(np.nansum(values)), _WHOLE, f"SUM({cells})", "bold"),
            Cell(self._count.pcu(values), _TENTHS, f"SUMPRODUCT({cells},{self._factors})"),
        ]

    def _sums(self, flow: Flow, rows: slice) -> list[Cell]:
        return [
            Cell(value, _WHOLE, f"SUM({self._range(flow, rows, column)})")
            for column, value in enumerate(flow.classes(rows).tolist(), _CLASSES)
        ]

    def _range(self, flow: Flow, rows: slice, column: int) -> str:
        first = self._firsts[flow]
        return self._quarters.cells(first + rows.start, first + rows.stop - 1, column)

    def _place(self, peak: Peak, later: int) -> str:
        """The number, from 1, of a peak's first interval or of a later one."""
        first, last = self._first_hour + peak.among.start, self._first_hour + peak.among.stop - 1
        hours = self._rolling.cells(first, last, 6)
        return f"MATCH(MAX({hours}),{hours},0)+{peak.among.start + later}"

    def _in_peak(self, flow: Flow, peak: Peak, column: int) -> str:
        cells = self._range(flow, self._count.whole, column)
        places = (self._place(peak, n) for n in (0, peak.rows.stop - peak.rows.start - 1))
        return ":".join(f"INDEX({cells},{place})" for place in places)

    def _peak_cells(self, flow: Flow, peak: Peak) -> list[Cell]:
        total, pcu = (f"SUM({self._in_peak(flow, peak, self._total + n)})" for n in (0, 1))
        return [
            Cell(flow.total(peak.rows), _WHOLE, total),
            Cell(self._count.pcu(flow.classes(peak.rows)), _TENTHS, pcu),
        ]

    def _span(self, rows: slice) -> list[Cell]:
        """The date, the start and the end."""
        return [*self._times[rows.start], self._times[rows.stop][1]]

    def _moment(self, time: float, exact: bool = False) -> list[Cell]:
        """A date and a time of day. An hour that the clock shows twice has its offset."""
        count = self._count
        if count.history.own_time:
            return [Cell(None), Cell(time / DAY, "[h]:mm:ss", style="left")]
        local = local_time(round(time), count.zone)
        day, part = divmod(local.replace(tzinfo=None) - DAY_ZERO, timedelta(days=1))
        form = "hh:mm:ss" if exact or local.second else "hh:mm"
        form += f' "{local:%z}"' if comes_twice(time, count.zone) else ""
        return [
            Cell(day, "ddd d mmm yyyy", style="left"),
            Cell(part.total_seconds() / DAY, form, style="left"),
        ]


def _width(texts: Sequence[str], least: int) -> int:
    return min(max([least, *(len(text) + 2 for text in texts)]), 40)
