"""Results go to stdout, and everything else to stderr, a line each."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from edgecount.tables import Record, printable, zone_prefix
from edgecount_runtime import Counter
from edgecount_runtime.system import WriteError, writing

if TYPE_CHECKING:
    from edgecount_runtime.zones import Zone, Zones

EXIT_FAILED, EXIT_CHECK_FAILED = 1, 3
_PACKAGES = ("edgecount", "edgecount_runtime", "edgecount_calibration", "edgecount_export")
_ARGUMENT = re.compile(r'(?<![^\s(])`(?P<name>[a-z][a-z_]*)(?:="?(?P<value>[^`"]+)"?)?`')


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        message, thread = with_flags(record.getMessage()), record.threadName or ""
        if thread.startswith("camera '") and thread not in message:  # its address is masked
            prefix += f"{thread}: "
        # Looked up each time, since a progress bar swaps sys.stderr to stay below the lines.
        print(printable(prefix + message), file=sys.stderr, flush=True)


def with_flags(message: str) -> str:
    """Messages name Python's arguments, as `tile` or `max_memory="1G"`. Here those are flags."""

    def flag(match: re.Match[str]) -> str:
        name = "--" + match["name"].replace("_", "-")
        return name if match["value"] in (None, "True") else f"{name} {match['value']}"

    return _ARGUMENT.sub(flag, message)


def start_logging() -> None:
    for package in _PACKAGES:
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [_Lines()], False
        logger.setLevel(logging.INFO)


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def print_count(record: Record, what: str) -> None:
    lines = [f"{_number(record['count']):>10}  {printable(what)}{_classes(record)}"]
    for name, zone in record.get("zones", {}).items():
        lines.append(f"{_number(zone['count']):>10}    {printable(name)}{_state(name, zone)}")
    if "spaces" in record and len(record["zones"]) > 1:
        lines.append(f"{'':12}{_free(record['spaces'])}")
    print("\n".join(lines), flush=True)


def _number(count: float | None) -> str:
    return "unknown" if count is None else str(count) if isinstance(count, int) else f"{count:.1f}"


def _state(name: str, zone: Record) -> str:
    if "occupied" in zone:
        return {True: ": taken", False: ": free", None: ": unknown"}[zone["occupied"]]
    from edgecount_runtime.zones import spaces  # slow to import, and most counts have no zones

    figures = spaces({name: zone})
    return f": {_free(figures)}" if figures else ""


def _free(figures: Record) -> str:
    unknown = f", {figures['unknown']} unknown" if figures["unknown"] else ""
    return f"{figures['free']} of {figures['capacity']} free{unknown}"


def _classes(record: Record) -> str:
    classes = record.get("classes", {})
    parts = [f"{printable(name)} {_number(count)}" for name, count in classes.items()]
    return f"  [{', '.join(parts)}]" if len(parts) > 1 else ""


@contextmanager
def printing() -> Iterator[None]:
    """Report a full disk under standard output as a fault of that file."""
    try:
        with writing(Path("standard output")):
            yield
    except WriteError:
        # Or Python would try the unwritten lines again as it exits, and print that error too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _class_columns(counter: Counter, zones: Sequence["Zone"]) -> tuple[str, ...]:
    """For a model that names its classes. They come last, so that no other column moves."""
    prefixes = ["", *(zone_prefix(zone.name) for zone in zones)]
    names = counter.classes if counter.detector.names_classes else []
    return tuple(f"{prefix}classes.{name}" for prefix in prefixes for name in names)


def _zone_columns(zones: Sequence["Zone"]) -> tuple[str, ...]:
    return tuple(
        zone_prefix(zone.name) + key
        for zone in zones
        for key in (("count", "capacity", "free", "occupancy") if zone.capacity else ("count",))
    )


def _space_columns(zones: Sequence["Zone"]) -> tuple[str, ...]:
    """The whole numbers of the zones that have a capacity."""
    zones = [zone for zone in zones if zone.capacity]
    totals = [f"spaces.{key}" for key in ("capacity", "taken", "free", "unknown") if zones]
    return (
        *totals,
        *(zone_prefix(z.name) + ("occupied" if z.capacity == 1 else "taken") for z in zones),
    )


def count_columns(counter: Counter, drawn: "Zones | None") -> tuple[str, ...]:
    """The CSV columns that depend on the model and on the zones."""
    zones = drawn.zones if drawn else []
    return _zone_columns(zones) + _space_columns(zones) + _class_columns(counter, zones)


def print_accuracy(summary: Record) -> None:
    print(f"MAE         {summary['mae']:.2f}")
    print(f"RMSE        {summary['rmse']:.2f}")
    print(f"mean error  {summary['mean_error']:+.2f}")
    if summary["nae"] is not None:
        print(f"NAE         {summary['nae']:.3f}")
    if summary["game"]:
        print("GAME 0-3    " + "  ".join(f"{value:.2f}" for value in summary["game"]))


def print_written(path: Path) -> None:
    print(f"Wrote {printable(str(path))}")


def print_error(message: str) -> None:
    print(f"error: {printable(with_flags(message))}", file=sys.stderr, flush=True)


def fail(message: str, status: int = EXIT_FAILED) -> NoReturn:
    print_error(message)
    raise SystemExit(status)
