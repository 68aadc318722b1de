"""`report`: a page that needs no other file, a workbook, and tables as CSV."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from itertools import chain, count
from pathlib import Path
from typing import Annotated, get_args

from msgspec import Meta, structs

from edgecount.apps.reports import charts, diagrams, remaking
from edgecount.apps.reports.cameras import revised_cameras
from edgecount.apps.reports.intervals import HOUR, LONGEST_INTERVAL, choose_edges
from edgecount.apps.reports.sources import Moment, read_sources
from edgecount.apps.reports.stays import (
    DEFAULT_MAX_STAY,
    OVERSTAY_COLUMNS,
    USE_COLUMNS,
    CarPark,
    site_history,
)
from edgecount.apps.reports.summary import (
    FLOW_COLUMNS,
    LEVEL_COLUMNS,
    TURN_COLUMNS,
    Summary,
    Timeline,
)
from edgecount.apps.reports.traffic import TrafficCount, Units
from edgecount.apps.reports.workbook import MOST_ROWS, workbook_rows, write_workbook
from edgecount.tables import Record, write_csv
from edgecount_runtime import EdgecountError
from edgecount_runtime.outputs.pages import write_page
from edgecount_runtime.system import (
    PathName,
    Positive,
    Text,
    as_paths,
    checked,
    sha256,
    wrong_argument,
)

log = logging.getLogger(__name__)

_TEMPLATE = Path(__file__).with_name("report.html")
_Interval = Annotated[float, Meta(ge=0.1, le=LONGEST_INTERVAL, description="from 0.1 s to a year")]


@checked
def report(
    records: PathName | Sequence[PathName],
    output: PathName,
    interval: _Interval | None = None,
    time_zone: Text | None = None,
    *,
    start: Moment = None,
    end: Moment = None,
    units: Units = "metric",
    scheme: PathName | None = None,
    max_stay: Positive = DEFAULT_MAX_STAY,
    title: Text | None = None,
) -> list[Path]:
    """Turn the records of `watch` into a page and tables, and return the files written.

    They are report.html, flow.csv, turns.csv and occupancy.csv; with lines count.xlsx; and with
    spaces bays.csv and overstays.csv. Corrections that lie beside the records are applied.

    Args:
        records: Files of JSON Lines, as `watch` writes or an MQTT topic carries, or a store.
        output: The folder to write to.
        interval: The seconds that each row of a CSV table covers: a multiple of the `flow`
            records' own. That is the default, or for over two days of records 15 minutes.
        time_zone: The site's, such as "Europe/London". By default the one that `watch` was given,
            or else this machine's.
        start: The first moment to report, in ISO 8601. With no offset, it is the site's time.
        end: The moment at which to stop. A date alone is the midnight that begins it.
        units: Speeds are in km/h, or with "imperial" in mph.
        scheme: A CSV file whose rows are a class, its class in the survey, and its PCU.
        max_stay: The hours after which a stay is an overstay.
        title: The site's name.
    """
    if units not in get_args(Units):
        raise wrong_argument("units", '"metric" or "imperial"', units)
    if (folder := Path(output)).suffix.lower() in (".xlsx", ".html") and not folder.is_dir():
        raise EdgecountError(f"`output` is a folder for several files; name it like {folder.stem}")
    sources = read_sources(as_paths("records", records), time_zone, start, end)
    zone, warnings = sources.zone, sources.warnings
    corrections = remaking.corrections_digest(sources.paths)  # before they are read
    cameras = revised_cameras(sources, scheme)
    summaries = [Summary(c, *choose_edges(c.history, interval, zone), zone) for c in cameras]
    counts = [TrafficCount(camera, zone, units) for camera in cameras if camera.history.ways]
    park = CarPark(summaries, _site_timeline(summaries, interval, zone), max_stay * HOUR)
    warnings += [
        f"{summary.history.name} has two records of the same time, as when its clock goes back; "
        "crossings are added up, and occupancy is averaged"
        for summary in summaries
        if summary.overlaps
    ]
    warnings += [
        f"the site's figures are incomplete: {history.name} counted nothing, so any spaces that "
        "it has are left out"
        for history in sources.histories
        if park.cameras and not (history.models or history.occupancy.capacities or history.ways)
    ]
    if too_long := workbook_rows(counts) > MOST_ROWS:
        warnings.append(
            f"count.xlsx was not written, as it would have over {MOST_ROWS:,} rows; "
            "report a shorter time"
        )
    for warning in warnings:
        log.warning("%s", warning)
    written = [folder / "report.html"]
    write_page(
        written[0],
        _TEMPLATE,
        charts=charts,
        diagrams=diagrams,
        name=sources.name,
        title=title,
        warnings=warnings,
        summaries=summaries,
        counts={each.history.name: each for each in counts},
        park=park,
        models=dict(chain(*(each.history.models.items() for each in summaries))),
    )
    for name, columns, rows in _tables(summaries, park):
        written.append(folder / name)
        # Without the mark at its start, Excel takes UTF-8 for the system's own encoding.
        write_csv(written[-1], columns, rows, "utf-8-sig")
    if counts and not too_long:  # last, so that a fault leaves none that the recipe does not know
        written.insert(1, folder / "count.xlsx")
        write_workbook(written[1], counts, title)
    first, last = (at.isoformat() if isinstance(at, datetime) else at for at in (start, end))
    seconds = interval and float(interval)
    options = remaking.Options(seconds, time_zone, first, last, units, float(max_stay), title)
    scheme_file = Path(scheme) if scheme else None
    remaking.save_recipe(folder, sources.paths, scheme_file, options, corrections)
    return written


def remake_report(folder: Path) -> list[Path]:
    """With the records and options of last time. A workbook that was edited since is kept."""
    recipe, workbook = remaking.read_recipe(folder), folder / "count.xlsx"
    if workbook.is_file() and sha256(workbook) != recipe.workbook:
        names = (folder / f"count.edited-{number}.xlsx" for number in count(1))
        kept = workbook.rename(next(path for path in names if not path.exists()))
        log.warning("%s was edited, and is kept as %s", workbook, kept.name)
    scheme = folder / recipe.scheme if recipe.scheme else None
    options = structs.asdict(recipe.options)
    return report(remaking.records_of(folder), folder, scheme=scheme, **options)


def _site_timeline(
    summaries: Sequence[Summary], interval: float | None, zone: tzinfo | None
) -> Timeline | None:
    site = site_history([summary.history for summary in summaries])
    return Timeline(site, *choose_edges(site, interval, zone), zone) if site else None


def _tables(
    summaries: Sequence[Summary], park: CarPark
) -> Iterator[tuple[str, tuple[str, ...], Iterable[Record]]]:
    classes = dict.fromkeys(f"classes.{name}" for each in summaries for name in each.classes)
    timelines = [park.site.timeline, *summaries] if park.site else summaries
    flows, turns = map(Summary.flow_rows, summaries), map(Summary.turn_rows, summaries)
    yield "flow.csv", (*FLOW_COLUMNS, *classes, "licence"), chain(*flows)
    yield "turns.csv", (*TURN_COLUMNS, "count", "licence"), chain(*turns)
    yield "occupancy.csv", (*LEVEL_COLUMNS, "licence"), chain(*map(Timeline.level_rows, timelines))
    if park.cameras:
        yield "bays.csv", USE_COLUMNS, park.use_rows()
        yield "overstays.csv", OVERSTAY_COLUMNS, park.overstay_rows()
