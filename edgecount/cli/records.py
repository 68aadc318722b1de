"""A stream's records as text and as CSV."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from edgecount.cli.output import count_columns, print_count, with_flags
from edgecount.tables import Record, csv_printer, printable, zone_prefix
from edgecount_runtime import Camera, Counter, EdgecountError
from edgecount_runtime.streams import flow_rows
from edgecount_runtime.system import read_zone
from edgecount_runtime.zones import Zones, read_zones

_COLUMNS = (
    *("type", "source", "frame", "time", "elapsed", "count", "raw_count", "dropped", "reason"),
    *("width", "height", "model", "model_sha256", "licence", "backend", "precision", "scale"),
    *("tiles", "seconds", "gsd"),
)
_SITE_COLUMNS = ("site_capacity", "site_taken", "site_free", "site_unknown", "site_incomplete")
_AERIAL_COLUMNS = ("telemetry", "latitude", "longitude", "camera_height", "heading")
_LINE_COLUMNS = ("line", "direction", "track", "class", "start", "end", "coverage", "crossings")
_SPEED_COLUMNS = ("id", "vehicle", "speed", "crop", "mean_speed", "p85_speed", "measured")


def stream_csv_printer(
    counter: Counter, cameras: Sequence[Camera], aerial: bool, reuse: bool
) -> Callable[[Record], None]:
    """A `flow` record takes a row for each line and direction."""
    columns = _COLUMNS if cameras else _columns(counter, counter.zones, aerial)
    for camera in cameras:
        zones = counter.zones
        with suppress(EdgecountError):  # that camera's gaps will say why
            zones = read_zones(camera.zones) if camera.zones else zones
        columns = ("camera", *columns, *_columns(counter, zones, aerial))
    site = _SITE_COLUMNS if cameras and "spaces.free" in columns else ()
    if reuse or any(camera.reuse for camera in cameras):
        columns += ("reused",)
    last = _SPEED_COLUMNS if "line" in columns else ()
    write = csv_printer((*dict.fromkeys(columns), "fault", "until", *site, *last))

    def show(record: Record) -> None:
        if record["type"] == "view":
            return
        for row in flow_rows(record) if record["type"] == "flow" else [record]:
            total = {f"site_{key}": n for key, n in row.get("site", {}).items()}
            write({**row, **total, "site_incomplete": ", ".join(row.get("site_incomplete", ()))})

    return show


def _columns(counter: Counter, drawn: Zones | None, aerial: bool) -> tuple[str, ...]:
    zones = drawn.zones if drawn else []
    columns = _COLUMNS + count_columns(counter, drawn)
    columns += tuple(f"{zone_prefix(zone.name)}since" for zone in zones if zone.capacity == 1)
    columns += _AERIAL_COLUMNS if aerial else ()
    return columns + _LINE_COLUMNS if drawn and drawn.lines else columns


def print_record(record: Record) -> None:
    kind, when = record["type"], f"at {record['elapsed']:.2f} s"
    camera = f"{record['camera']}: " if "camera" in record else ""
    fault = f" ({record['fault']})" if "fault" in record else ""
    if kind == "count":
        if record["count"] is None and not fault and "totals" in record:
            return  # only the lines' surroundings were counted
        dropped = f", {record['dropped']} dropped" if record["dropped"] else ""
        print_count(record, f"{camera}frame {record['frame']} {when}{dropped}{fault}")
        return
    if kind == "view":
        return
    if kind == "flow":
        text = _describe_flow(record)
    elif kind == "crossing":
        way = f"{record['line']}, {record['direction']}"
        speed = "" if record["speed"] is None else f", {record['speed']:.0f} km/h"
        text = f"{when}: {record['class']} over {way}{speed}{fault}"
    else:
        text = f"{when}: {record['reason']}"
    print(f"{kind:>10}  {printable(camera + text)}", flush=True)


def print_check(record: Record) -> None:
    if not record["passed"]:
        print(f"FAILED  {printable(record['camera'])}: {with_flags(record['error'])}", flush=True)
        return
    found = [f"{record['width']}×{record['height']} with {record['model']}"]
    if spaces := record.get("spaces"):
        found.append(f"{spaces['free']} of {spaces['capacity']} free, {spaces['unknown']} unknown")
    elif record["count"] is not None:
        found.append(f"{record['count']:.0f} in view")
    if shared := len(record["shared_bays"]):
        found.append(f"{shared} shared with other cameras")
    print(printable(f"ok      {record['camera']}: {', '.join(found)}"), flush=True)


def _describe_flow(record: Record) -> str:
    zone = read_zone(record.get("time_zone"))
    start, end = (
        str(datetime.fromisoformat(at).astimezone(zone)) if isinstance(at, str) else f"{at:.12g} s"
        for at in (record["start"], record["end"])
    )
    figures = [
        f"{row['line']} {row['direction']} {row['crossings']}"
        + (f" at {row['mean_speed']:.0f} km/h" if row["measured"] else "")
        for row in flow_rows(record)
        if row["crossings"] is not None
    ]
    return f"{start} to {end}, {record['coverage']:.0%} seen: {', '.join(figures) or 'unknown'}"
