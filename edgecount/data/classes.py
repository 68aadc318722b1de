"""Choosing which classes of a data set to count."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from edgecount_runtime.errors import EdgecountError

UNKNOWN_CLASS = -1
# What data sets call the shipped models' classes.
_SYNONYMS = {"van": "car", "minibus": "car", "taxi": "car", "lorry": "truck"}


def translate_classes(ids: np.ndarray, known: Sequence[str], model: Sequence[str]) -> np.ndarray:
    """A data set's class ids as a model numbers them; UNKNOWN_CLASS where it has no such class."""
    numbers = {name.casefold(): number for number, name in enumerate(model)}
    table = [
        numbers.get(name, numbers.get(_SYNONYMS.get(name, name), UNKNOWN_CLASS))
        for name in map(str.casefold, known)
    ]
    return np.array([*table, UNKNOWN_CLASS])[ids]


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
        word = str(item).strip()
        keys = {key for key, name in known.items() if name.casefold() == word.casefold()}
        if not keys and word not in known:
            raise EdgecountError(f"{root} has no class '{word}'; {_choices(known)}")
        chosen |= keys or {word}
    return chosen


def known_classes(known: Mapping[str, str], wanted: Sequence[str]) -> list[str]:
    """The keys of a data set's classes that are among these, by name, number or usual synonym."""
    words = {word.casefold() for word in wanted}
    return [
        key
        for key, name in known.items()
        if words & {key, name.casefold(), _SYNONYMS.get(name.casefold())}
    ]


def _choices(known: Mapping[str, str]) -> str:
    if not known:
        return "its labels have no classes, so do not ask for any"
    entries = (key if key == name else f"{key} ({name})" for key, name in known.items())
    return f"choose from: {', '.join(entries)}"
