"""Choosing which classes of a data set to count."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from edgecount_runtime.bundle import usual_name
from edgecount_runtime.errors import EdgecountError

UNKNOWN_CLASS = -1


def composed(name: str) -> str:
    """macOS may store an accent apart from its letter, which would make a second class."""
    return unicodedata.normalize("NFC", name)


def translate_classes(ids: np.ndarray, known: Sequence[str], model: Sequence[str]) -> np.ndarray:
    """A data set's class ids as a model numbers them; UNKNOWN_CLASS where it has no such class."""
    return np.array([*_numbers(known, model), UNKNOWN_CLASS])[ids]


def _numbers(known: Iterable[str], model: Sequence[str]) -> list[int]:
    """By name, or else by usual name. A model of vans takes no cars from labels that have both."""
    names = [name.casefold() for name in known]
    numbers = {composed(name).casefold(): number for number, name in enumerate(model)}
    usual = {usual_name(name): number for name, number in numbers.items() if name not in names}
    table = usual | numbers
    return [table.get(name, table.get(usual_name(name), UNKNOWN_CLASS)) for name in names]


def class_words(given: object) -> tuple[str, ...]:
    """The `classes` argument: a name or a number, or several."""
    if given is None:
        return ()
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return (str(given),)


def choose_classes(root: Path, known: Mapping[str, str], asked: Sequence[str]) -> set[str]:
    """The keys of the classes asked for, each by its name (in any case) or its number."""
    chosen: set[str] = set()
    for item in asked:
        word = composed(str(item).strip())
        keys = {key for key, name in known.items() if name.casefold() == word.casefold()}
        if not keys and word not in known:
            raise EdgecountError(f"{root} has no class '{word}'; {_choices(known)}")
        chosen |= keys or {word}
    return chosen


def known_classes(known: Mapping[str, str], wanted: Sequence[str]) -> list[str]:
    """The keys of a data set's classes that are among these, by name, number or usual synonym."""
    numbers = zip(known, _numbers(known.values(), wanted), strict=True)
    return [key for key, number in numbers if number != UNKNOWN_CLASS or key in wanted]


def _choices(known: Mapping[str, str]) -> str:
    if not known:
        return "its labels have no classes, so do not ask for any"
    entries = (key if key == name else f"{key} ({name})" for key, name in known.items())
    return f"choose from: {', '.join(entries)}"
