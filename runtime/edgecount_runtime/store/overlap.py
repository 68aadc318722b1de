"""Bays that several cameras see: which they are, and what is made of cameras that disagree."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

# What edgecount itself calls a shape that nobody has named, and a mask's colours.
_UNNAMED = re.compile(r"(zone|row)(-\d+)+|red|green|blue|yellow|magenta|cyan|white")
# A GIS's ids, and an annotation tool's label with the number that it got.
_NUMBERED = re.compile(
    r"((?:parking)?[-_ ]?(?:bay|space|spot|slot|stall|car|polygon|shape)?)[-_ ]?(\d{1,9})", re.I
)


def shared_names(cameras: Mapping[str, Iterable[str]]) -> set[str]:
    """Of each camera's bays' names, those that stand for one bay in several cameras.

    Names that are only alike are left out: those that edgecount gives by default, and plain
    numbers, as in `7` or `bay-7`, that several cameras count from the start.
    """
    names = Counter(name for bays in cameras.values() for name in set(bays))
    repeated = {name for name, times in names.items() if times > 1 and not _UNNAMED.fullmatch(name)}
    numbered = {name: found for name in repeated if (found := _NUMBERED.fullmatch(name))}
    restarted = {found[1] for found in numbered.values() if int(found[2]) <= 1}
    return repeated - {name for name, found in numbered.items() if found[1] in restarted}


def agreed(views: Iterable[bool | None]) -> bool | None:
    """Whether a bay is taken, as most of the cameras that can see it say. A tie is unknown."""
    lead = sum(1 if view else -1 for view in views if view is not None)
    return lead > 0 if lead else None
