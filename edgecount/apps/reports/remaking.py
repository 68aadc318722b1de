"""How a folder's report was made, so that it can be made again after a correction."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from edgecount.apps.reports.corrections import corrections_path
from edgecount.apps.reports.traffic import Units
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import decode_versioned, sha256, write_file

FILE = ".report.json"
FORMAT_VERSION = 1


class Options(msgspec.Struct):
    """Those of `report`, but for its paths."""

    interval: float | None
    time_zone: str | None
    start: str | None
    end: str | None
    units: Units
    max_stay: float
    title: str | None


class Recipe(msgspec.Struct):
    """Paths start from the report's folder, so that it can be moved with its records.

    Attributes:
        corrections: A digest of those that the report follows.
        workbook: A digest of count.xlsx, which tells whether someone has edited it since.
    """

    format_version: int
    records: list[str]
    scheme: str | None
    options: Options
    corrections: str
    workbook: str | None


def save_recipe(
    folder: Path, records: Sequence[Path], scheme: Path | None, options: Options, corrections: str
) -> None:
    def relative(path: Path) -> str:
        # Corrections lie beside the name that was given, even if that is a link.
        return os.path.relpath(path.parent.resolve() / path.name, folder.resolve())

    workbook = folder / "count.xlsx"
    digest = sha256(workbook) if workbook.is_file() else None
    paths = list(map(relative, records)), relative(scheme) if scheme else None
    recipe = Recipe(FORMAT_VERSION, *paths, options, corrections, digest)
    write_file(folder / FILE, json.dumps(msgspec.to_builtins(recipe), indent=2) + "\n")


def read_recipe(folder: Path) -> Recipe:
    path = folder / FILE
    try:
        return decode_versioned(path.read_bytes(), Recipe, FORMAT_VERSION, path)
    except OSError as error:
        raise EdgecountError(
            f"{folder} does not say which records it was made of; "
            f"run edgecount report RECORDS -o {folder} again, or open the records"
        ) from error


def records_of(folder: Path) -> list[Path]:
    home = folder.resolve()
    return [Path(os.path.normpath(home / name)) for name in read_recipe(folder).records]


def latest_report(records: Path) -> Path | None:
    """The last folder that was made of these records, beside them or in the current one."""
    homes = {records.absolute().parent, Path.cwd()}
    paths = [path for home in homes for name in (FILE, f"*/{FILE}") for path in home.glob(name)]
    for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        with suppress(EdgecountError):
            if records.parent.resolve() / records.name in records_of(path.parent):
                return path.parent
    return None


def corrections_digest(records: Sequence[Path]) -> str:
    paths = filter(Path.is_file, map(corrections_path, records))
    return hashlib.sha256(" ".join(sorted(map(sha256, paths))).encode()).hexdigest()
