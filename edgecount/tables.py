"""Records as CSV, with users' names kept as text."""

import csv
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from edgecount_runtime.outputs import printable, spreadsheet_text
from edgecount_runtime.system import replacing

__all__ = ["Record", "csv_printer", "printable", "spreadsheet_text", "write_csv", "zone_prefix"]

Record = Mapping[str, Any]


def write_csv(
    path: Path, columns: tuple[str, ...], records: Iterable[Record], encoding: str = "utf-8"
) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        write = csv_printer(columns, file)
        for record in records:
            write(record)


def zone_prefix(name: str) -> str:
    """What a zone's columns start with. A name that other columns use is set apart by `zones.`."""
    is_reserved = not {"spaces", "classes", "zones"}.isdisjoint(name.split("."))
    return f"zones.{name}." if is_reserved else f"{name}."


def csv_printer(columns: tuple[str, ...], file: Any = None) -> Callable[[Record], None]:
    file = file or sys.stdout
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, columns))

    def write(record: Record) -> None:
        row: dict[str, Any] = {}
        for name, zone in record.get("zones", {}).items():
            prefix = zone_prefix(name)
            row |= {f"{prefix}{key}": value for key, value in zone.items()}
            row |= {f"{prefix}classes.{key}": n for key, n in zone.get("classes", {}).items()}
        row |= {f"classes.{key}": count for key, count in record.get("classes", {}).items()}
        row |= {f"spaces.{key}": count for key, count in record.get("spaces", {}).items()}
        row.update(record)
        writer.writerow(spreadsheet_text(row.get(column)) for column in columns)
        file.flush()

    return write
