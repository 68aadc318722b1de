"""Records as CSV, with users' names kept as text."""

import csv
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from edgecount_runtime.system.files import replacing

Record = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, columns: tuple[str, ...], records: Iterable[Record]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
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
        row.update(record)
        writer.writerow(spreadsheet_text(row.get(column)) for column in columns)
        file.flush()

    return write


def printable(text: str) -> str:
    """A file name may hold line breaks or terminal escapes; show them rather than obey them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def spreadsheet_text(value: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    if not isinstance(value, str):
        return value
    return ("'" if value.startswith(_FORMULA_STARTS) else "") + printable(value)
