"""`report`: a page that needs no other file, and its tables as CSV."""

import logging
from datetime import tzinfo
from itertools import chain
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from edgecount.apps.reports import charts
from edgecount.apps.reports.history import make_histories
from edgecount.apps.reports.intervals import LONGEST_INTERVAL
from edgecount.apps.reports.records import read_records
from edgecount.apps.reports.summary import FLOW_COLUMNS, LEVEL_COLUMNS, TURN_COLUMNS, Summary
from edgecount.tables import write_csv
from edgecount_runtime import EdgecountError
from edgecount_runtime.outputs.pages import write_page
from edgecount_runtime.system import PathName, Text, checked

log = logging.getLogger(__name__)

_TEMPLATE = Path(__file__).with_name("report.html")
_Interval = Annotated[float, Meta(ge=0.1, le=LONGEST_INTERVAL, description="from 0.1 s to a year")]


@checked
def report(
    records: PathName,
    output: PathName,
    interval: _Interval | None = None,
    time_zone: Text | None = None,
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
    zone, folder = _time_zone(time_zone), Path(output)
    warnings: list[str] = []
    if not (histories := make_histories(read_records(Path(records), warnings))):
        raise EdgecountError(
            f"{records} holds no records of a stream; save edgecount watch --json, as UTF-8"
        )
    summaries = [Summary(history, interval, zone) for history in histories]
    warnings += [
        f"{summary.history.name} has two records of the same time, as when its clock goes back; "
        "crossings are added up, and occupancy is averaged"
        for summary in summaries
        if summary.overlaps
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
        every_row = chain.from_iterable(map(rows, summaries))
        # Without the mark at its start, Excel takes UTF-8 for the system's own encoding.
        write_csv(folder / name, (*columns, "licence"), every_row, "utf-8-sig")
    return [folder / name for name in ("report.html", *tables)]


def _time_zone(name: str | None) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError) as error:
        raise EdgecountError(
            f"`time_zone` '{name}' is unknown; write it like Europe/London"
        ) from error
