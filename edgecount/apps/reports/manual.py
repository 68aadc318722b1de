"""A count that people made, from a CSV file in the long or the wide forms that they keep."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from edgecount.apps.reports.manual_times import When, looks_like_time
from edgecount.apps.reports.scheme import plain
from edgecount.data import Row, read_table
from edgecount_runtime import EdgecountError

_HEADINGS = {
    plain(heading): role
    for role, headings in {
        "start": "start, start time, time start, time, time from, from time, begin, beginning, "
        "time beginning, interval, interval start, period, period start, time period, "
        "time interval, timestamp, datetime, starting",
        "end": "end, end time, time end, time to, to time, until, ending, time ending, "
        "interval end, period end, finish",
        "date": "date, day",
        "camera": "camera, source",
        "line": "line, arm, approach, road, leg",
        "direction": "direction, dir, way",
        "from": "from, origin, from arm, entry",
        "to": "to, destination, to arm, exit",
        "movement": "movement, turn",
        "class": "class, vehicle class, type, vehicle type, category, mode",
        "count": "count, total, vehicles, crossings, number, volume, flow, all, n, manual, truth, "
        "manual count, total vehicles, all vehicles, sum",
        "ignored": "coverage, seen, pcu, licence, notes, comments, remarks, id, index, no, site, "
        "location, weather, observer, from direction, to direction",
    }.items()
    for heading in headings.split(",")
}
_PLACE = ("camera", "line", "direction", "from", "to", "movement")
_SUM = re.compile(r"\b(sub-?)?totals?\b|^sum\b", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,9}|\d{1,3}(?:[,.' \xa0\u202f]\d{3}){1,2})(?:[.,]0{1,2})?")
_LEFT_EMPTY = ("", "-", "–", "—")


class Tally(NamedTuple):
    """One number of the file.

    Attributes:
        place: What says where it was counted, by its role: line, direction, from, to and so on.
        class_name: None for all vehicles.
    """

    row: Row
    when: When
    place: tuple[tuple[str, str], ...]
    class_name: str | None
    vehicles: int


class _Column(NamedTuple):
    """One that holds numbers."""

    position: int
    heading: str
    movement: str = ""
    class_name: str | None = None


def read_manual(
    path: Path, is_class: Callable[[str], bool], is_place: Callable[[str], bool]
) -> list[Tally]:
    """`is_class` and `is_place` say what a heading that is none of the usual ones stands for."""
    rows, _ = read_table(path)
    first = next((n for n, row in enumerate(rows) if _is_header(row, is_class, is_place)), None)
    if first is None:
        raise EdgecountError(
            f"{path} has no row of headings; begin it with one, such as start,direction,class,count"
        )
    header = rows[first]
    body = [
        row
        for row in rows[first + 1 :]
        if row.fields != header.fields and not row.fields[0].startswith("#")
    ]
    roles, columns = _layout(header, body, is_class, is_place)
    tallies = list(_tallies(header, body, roles, columns))
    if not tallies:
        raise EdgecountError(f"{path} has no counts under its headings; check the file")
    return tallies


def _is_header(row: Row, is_class: Callable[[str], bool], is_place: Callable[[str], bool]) -> bool:
    """A title such as `Date, 2 March` has one heading at most."""
    known = [
        field
        for field in row.fields
        if field
        and (_role(field) or is_place(field) or _class_column(0, field, is_class, is_place))
    ]
    return len(known) > 1 and not any(map(looks_like_time, row.fields))


def _role(heading: str) -> str | None:
    return _HEADINGS.get(plain(re.sub(r"\(.*\)", "", heading) or heading))


def _layout(
    header: Row,
    body: Sequence[Row],
    is_class: Callable[[str], bool],
    is_place: Callable[[str], bool],
) -> tuple[dict[str, int], list[_Column]]:
    roles, columns = dict[str, int](), list[_Column]()
    for index, heading in enumerate(header.fields):
        cells = [cell for row in body if (cell := _cell(row, index)) and not _SUM.search(cell)]
        role = _role(heading)
        if role in ("from", "to") and cells and looks_like_time(cells[0]):
            role = "start" if role == "from" else "end"
        if role == "count" and cells and is_class(cells[0]):  # as under "vehicle"
            role = "class"
        if role == "count" and "count" in roles:
            role = "ignored"
        if is_place(heading) and role not in (*_PLACE, "start", "end", "date"):
            columns.append(_Column(index, heading, heading))
        elif role in roles:
            raise header.line.error(f"two columns give the {role}; remove one")
        elif role:
            roles |= {role: index} if role != "ignored" else {}
        elif column := _class_column(index, heading, is_class, is_place):
            columns.append(column)
        elif cells and "start" not in roles and ":" in cells[0] and looks_like_time(cells[0]):
            roles["start"] = index
        elif heading and cells and all(map(_WHOLE_NUMBER.fullmatch, cells)):
            raise header.line.error(
                f"'{heading}' is no class, line or direction of the records; rename or remove "
                "the column, or list it in a `scheme`"
            )
    if not columns and "count" not in roles:
        raise header.line.error("no column holds counts; name one count, or one for each class")
    if not columns:
        columns.append(_Column(roles["count"], header.fields[roles.pop("count")]))
    return roles, columns


def _class_column(
    index: int, heading: str, is_class: Callable[[str], bool], is_place: Callable[[str], bool]
) -> _Column | None:
    """Of a class, or of a class at a place, as in `eastbound cars`."""
    if is_class(name := heading.removeprefix("classes.")):
        return _Column(index, heading, "", name)
    for gap in re.finditer(r"[\W_]+", heading):
        sides = heading[: gap.start()], heading[gap.end() :]
        for place, name in (sides, sides[::-1]):
            if is_place(place) and is_class(name):
                return _Column(index, heading, place, name)
    return None


def _tallies(
    header: Row, body: Sequence[Row], roles: dict[str, int], columns: Sequence[_Column]
) -> Iterator[Tally]:
    above: dict[str, str] = defaultdict(str)
    for row in body:
        labels = {role: _cell(row, index) for role, index in roles.items() if role != "count"}
        numbers = [
            (c, n) for c in columns if (n := _number(row, c.position, c.heading)) is not None
        ]
        if any(map(_SUM.search, labels.values())) or not (numbers or any(labels.values())):
            continue
        if len(row.fields) > len(header.fields) and _WHOLE_NUMBER.fullmatch(row.fields[-1]):
            raise row.line.error("it has more numbers than there are headings; name every column")
        if labels and not any(labels.values()):  # a spreadsheet's sums, under their columns
            continue
        # Of cells that were merged, only the first holds the text.
        above |= {role: text for role, text in labels.items() if text}
        when = When(row, above["date"], above["start"], above["end"])
        place = tuple((role, above[role]) for role in _PLACE if role in roles)
        _check_total(row, roles, [number for _, number in numbers])
        for column, vehicles in numbers:
            name = column.class_name or above["class"] or None
            name = None if name and _role(name) == "count" else name
            where = place + (("movement", column.movement),) * bool(column.movement)
            yield Tally(row, when, where, name, vehicles)


def _check_total(row: Row, roles: dict[str, int], numbers: list[int]) -> None:
    total = _number(row, roles["count"], "the total") if "count" in roles else None
    if total is not None and total != sum(numbers):
        raise row.line.error(
            f"its total is {total}, and its columns add up to {sum(numbers)}; mend one of them"
        )


def _cell(row: Row, index: int) -> str:
    return row.fields[index] if index < len(row.fields) else ""


def _number(row: Row, index: int, heading: str) -> int | None:
    if (text := _cell(row, index)) in _LEFT_EMPTY:
        return None
    if not (found := _WHOLE_NUMBER.fullmatch(text)):
        raise row.line.error(
            f"'{text:.40}' under {heading} is no whole number; mend it, or empty the cell"
        )
    return int(re.sub(r"\D", "", found[1]))
