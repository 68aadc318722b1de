"""A model's table of classes, and the defaults for well-known names in `classes.json`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec


class ObjectClass(msgspec.Struct, frozen=True):
    name: str
    long: bool = False  # it may be found in two parts, which must cross a line as one
    parks: bool = True  # it takes a bay


class _WellKnown(ObjectClass, frozen=True):
    synonyms: tuple[str, ...] = ()


def class_table(names: Sequence[str]) -> list[ObjectClass]:
    """The table for a model of these classes. An unknown one parks, and is not long.

    Where none would park, all do, since that model's bays can only be seats or racks.
    """
    rows = [_well_known().get(name.casefold(), ObjectClass(name)) for name in names]
    none_parks = not any(row.parks for row in rows)
    return [
        ObjectClass(name, row.long, row.parks or none_parks)
        for name, row in zip(names, rows, strict=True)
    ]


def usual_name(name: str) -> str:
    """In lower case, and "truck" for "Lorry"."""
    known = _well_known().get(name.casefold())
    return known.name if known else name.casefold()


@cache
def _well_known() -> dict[str, _WellKnown]:
    text = Path(__file__).with_suffix(".json").read_bytes()
    rows = msgspec.json.decode(text, type=list[_WellKnown])
    return {name: row for row in rows for name in (row.name, *row.synonyms)}
