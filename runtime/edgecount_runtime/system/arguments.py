"""Checks on what a Python caller passes, so that a mistake is our error and names the argument."""

import math
import os
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from edgecount_runtime.errors import EdgecountError, one_line

PathName = str | os.PathLike[str]


def check_positive(name: str, value: Any) -> None:
    """Like each check here, it lets None pass."""
    if value is not None and not (_is_number(value) and math.inf > value > 0):
        raise _wrong(name, "a number above zero", value)


def check_not_negative(name: str, value: Any) -> None:
    if value is not None and not (_is_number(value) and value >= 0):
        raise _wrong(name, "a number of zero or more", value)


def check_fraction(name: str, value: Any) -> None:
    if value is not None and not (_is_number(value) and 1 >= value >= 0):
        raise _wrong(name, "a number from 0 to 1", value)


def check_count(name: str, value: Any) -> None:
    if value is not None and not (_is_number(value) and value > 0 and isinstance(value, Integral)):
        raise _wrong(name, "a whole number of 1 or more", value)


def check_whole(name: str, value: Any) -> None:
    if value is not None and not (_is_number(value) and value >= 0 and isinstance(value, Integral)):
        raise _wrong(name, "a whole number of zero or more", value)


def as_path(name: str, value: Any) -> Path:
    """For a path that must be given, so None is refused too."""
    if not isinstance(value, str | os.PathLike):
        raise _wrong(name, "a path", value)
    return Path(value)


def as_paths(name: str, value: Any) -> list[Path]:
    """One path or several. Text is one, and not a list of letters."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [] if value is None else [as_path(name, value)]
    return [as_path(name, item) for item in value]


def check_path(name: str, value: Any) -> None:
    if not isinstance(value, str | os.PathLike | None):
        raise _wrong(name, "a path", value)


def check_file_name(name: str, value: Any) -> None:
    """`Path` would drop a last slash, and a file would get the name that was meant for a folder."""
    check_path(name, value)
    if isinstance(value, str) and value.endswith(("/", os.sep)):
        raise _wrong(name, "the name of a file to write", value)


def check_text(name: str, value: Any) -> None:
    if not isinstance(value, str | None):
        raise _wrong(name, "text", value)


def check_event(name: str, value: Any) -> None:
    """That of `multiprocessing` will do too."""
    if value is not None and not hasattr(value, "is_set"):
        raise _wrong(name, "a threading.Event", value)


def check_list(name: str, value: Any, kind: type) -> None:
    if not (isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)):
        raise _wrong(name, f"a list of {kind.__name__}", value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _wrong(name: str, wanted: str, value: Any) -> EdgecountError:
    return EdgecountError(f"`{name}` must be {wanted}, not {one_line(repr(value), 60)}")
