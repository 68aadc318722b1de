"""Label files as text, with errors that name the file and the line."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import msgspec
import numpy as np

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import write_file

Value = TypeVar("Value")
Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]  # a quoted one may spell "nan"


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def error(self, problem: str) -> EdgecountError:
        return EdgecountError(f"{self.path}, line {self.number}: {problem}")

    def unexpected(self, expected: str) -> EdgecountError:
        return self.error(f"expected {expected}, found {one_line(self.text, 60)!r}")

    def numbers(self, fields: Iterable[str], expected: str) -> list[float]:
        values = [finite_number(field) for field in fields]
        if None in values:
            raise self.unexpected(expected)
        return [value for value in values if value is not None]


def finite_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if abs(value) < 1e30 else None  # a product of two must stay finite too


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise EdgecountError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise EdgecountError(f"{path}: cannot be read ({error.strerror}); check it") from error
    except ValueError as error:
        raise EdgecountError(f"{str(path)!r} is not a file's name; check it") from error


def read_json(
    path: Path, kind: type[Value], fault: str = "damaged", remedy: str = "copy it again"
) -> Value:
    """Numbers may be quoted, as some tools write them."""
    try:
        return msgspec.json.decode(read_text(path), type=kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EdgecountError(f"{path}: {fault} ({one_line(error)}); {remedy}") from error


def write_json(path: Path, value: object) -> None:
    write_file(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank. `#` starts no comment: a spreadsheet's #N/A must be seen."""
    return [
        Line(path, number, text)
        for number, text in enumerate(read_text(path).split("\n"), 1)
        if text.strip()
    ]


def read_numbers(
    path: Path, columns: int, expected: str, is_sound: Callable[[list[float]], bool]
) -> np.ndarray:
    """A benchmark's rows, parted by spaces or commas."""
    rows = []
    for line in read_lines(path):
        rows.append(line.numbers(line.text.replace(",", " ").split(), expected))
        if len(rows[-1]) != columns or not is_sound(rows[-1]):
            raise line.unexpected(expected)
    return np.array(rows).reshape(-1, columns)


class Row(NamedTuple):
    line: Line  # the first, where a quoted field holds line breaks
    fields: list[str]  # without the empty ones at the end


def read_table(path: Path) -> tuple[list[Row], str]:
    """The rows of a CSV file that are not empty, and its separator."""
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"):
        raise EdgecountError(f"{path} is a workbook; save its sheet as CSV UTF-8, and give that")
    # Spreadsheets save an empty row as bare separators, and may name the separator on top.
    lines = [
        line
        for line in read_lines(path)
        if line.text.strip(",;\t ") and not line.text.lower().startswith("sep=")
    ]
    separator = next((mark for mark in ";\t" if lines and mark in lines[0].text.strip()), ",")
    # Strict, or a stray quotation mark would swallow the rows after it.
    texts = (line.text.rstrip() + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 0
    try:
        for record in reader:
            fields = [field.strip() for field in record]
            while fields and not fields[-1]:
                fields.pop()
            rows.append(Row(lines[start], fields))
            start = reader.line_num
    except csv.Error as error:
        raise lines[start].unexpected("a row of CSV, with its quotation marks closed") from error
    return [row for row in rows if row.fields], separator
