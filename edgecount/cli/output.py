"""Results go to stdout, and everything else to stderr, a line each."""

import json
import logging
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from edgecount.tables import Record, printable
from edgecount_runtime import Counter

EXIT_FAILED, EXIT_CHECK_FAILED = 1, 3
_PACKAGES = ("edgecount", "edgecount_runtime", "edgecount_calibration", "edgecount_export")
_ARGUMENT = re.compile(r'(?<![^\s(])`(?P<name>[a-z][a-z_]*)(?:="?(?P<value>[^`"]+)"?)?`')


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        # Looked up each time, since a progress bar swaps sys.stderr to stay below the lines.
        print(prefix + printable(with_flags(record.getMessage())), file=sys.stderr, flush=True)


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
    lines = [f"{record['count']:10.1f}  {printable(what)}"]
    for name, zone in record.get("zones", {}).items():
        free = f": {zone['free']:.0f} of {zone['capacity']} free" if "free" in zone else ""
        lines.append(f"{zone['count']:10.1f}    {printable(name)}{free}")
    print("\n".join(lines), flush=True)


def zone_columns(counter: Counter) -> tuple[str, ...]:
    return tuple(
        f"{zone.name}.{key}"
        for zone in (counter.zones.zones if counter.zones else [])
        for key in (("count", "capacity", "free", "occupancy") if zone.capacity else ("count",))
    )


def print_written(path: Path) -> None:
    print(f"Wrote {printable(str(path))}")


def print_error(message: str) -> None:
    print(f"error: {printable(with_flags(message))}", file=sys.stderr, flush=True)


def fail(message: str, status: int = EXIT_FAILED) -> NoReturn:
    print_error(message)
    raise SystemExit(status)
