"""Records as CSV, with users' names kept as text."""

import csv
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from edgecount_runtime.outputs import printable, spreadsheet_text
from edgecount_runtime.system import replacing

__all__ = ["Record", "csv_printer", "printable", "spreadsheet_text", "write_csv"]

Record = Mapping[str, Any]


def write_csv(
    path: Path, columns: tuple[str, ...], records: Iterable[Record], encoding: str = "utf-8"
) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        write = csv_printer(columns, file)
        for record in records:
            write(record)


def csv_printer(columns: tuple[str, ...], file: Any = None) -> Callable[[Record], None]:
    file = file or sys.stdout
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_text, columns))

    def write(record: Record) -> None:
        zones = record.get("zones", {})
        row = {f"{name}.{key}": zones[name][key] for name in zones for key in zones[name]}
        for name, zone in zones.items():
            row |= {f"{name}.classes.{key}": n for key, n in zone.get("classes", {}).items()}
        row |= {f"classes.{key}": count for key, count in record.get("classes", {}).items()}
        row |= {f"spaces.{key}": count for key, count in record.get("spaces", {}).items()}
        row.update(record)
        writer.writerow(spreadsheet_text(row.get(column)) for column in columns)
        file.flush()

    return write
