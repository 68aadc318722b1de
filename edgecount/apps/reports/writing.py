"""`report`: a page that needs no other file, and its tables as CSV."""

import logging
from datetime import tzinfo
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo

from edgecount.apps.reports import charts
from edgecount.apps.reports.history import read_histories
from edgecount.apps.reports.summary import FLOW_COLUMNS, LEVEL_COLUMNS, TURN_COLUMNS, Summary
from edgecount.tables import write_csv
from edgecount_runtime import EdgecountError
from edgecount_runtime.outputs.pages import write_page
from edgecount_runtime.system.arguments import PathName, check_path, check_positive, check_text

log = logging.getLogger(__name__)

_TEMPLATE = Path(__file__).with_name("report.html")


def report(
    records: PathName,
    output: PathName,
    interval: float | None = None,
    time_zone: str | None = None,
) -> list[Path]:
    """Turn the records of `watch` into a page and tables, and return the files written.

    They are report.html, flow.csv, turns.csv and occupancy.csv.

    Args:
        records: A JSON Lines file, as `edgecount watch --json` prints or an MQTT topic carries.
        output: The folder to write to.
        interval: The seconds that each row covers: a multiple of the `flow` records' own, which
            is the default.
        time_zone: The one to state times in, such as "Europe/London". By default this machine's.
    """
    check_path("records", records)
    check_path("output", output)
    check_positive("interval", interval)
    zone, folder = _time_zone(time_zone), Path(output)
    warnings: list[str] = []
    summaries = [Summary(each, interval, zone) for each in read_histories(Path(records), warnings)]
    warnings += [
        f"{summary.history.name} has records of two runs for the same time, which are added up"
        for summary in summaries
        if summary.coverage.max() > 1.02
    ]
    for warning in warnings:
        log.warning("%s: %s", records, warning)
    classes = dict.fromkeys(f"classes.{name}" for each in summaries for name in each.classes)
    tables = {
        "flow.csv": ((*FLOW_COLUMNS, *classes), Summary.flow_rows),
        "turns.csv": ((*TURN_COLUMNS, "count"), Summary.turn_rows),
        "occupancy.csv": (LEVEL_COLUMNS, Summary.level_rows),
    }
    values = {"name": Path(records).name, "summaries": summaries, "warnings": warnings}
    write_page(folder / "report.html", _TEMPLATE, charts=charts, **values)
    for name, (columns, rows) in tables.items():
        # Without the mark at its start, Excel takes UTF-8 for the system's own encoding.
        write_csv(folder / name, columns, chain.from_iterable(map(rows, summaries)), "utf-8-sig")
    return [folder / name for name in ("report.html", *tables)]


def _time_zone(name: str | None) -> tzinfo | None:
    check_text("time_zone", name)
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError) as error:
        raise EdgecountError(
            f"`time_zone` '{name}' is unknown; write it like Europe/London"
        ) from error
