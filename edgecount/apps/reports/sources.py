"""From files of records and from stores to histories, which is all that the rest reads."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from itertools import chain
from pathlib import Path

from dateutil.parser import isoparse

from edgecount.apps.reports.history import History, Lapse, make_histories, one_history
from edgecount.apps.reports.intervals import DAY, local_time
from edgecount.apps.reports.records import converted, read_records
from edgecount_runtime import EdgecountError
from edgecount_runtime.store import State, StoreReader, Stream, is_store
from edgecount_runtime.system import natural_order, read_zone

Moment = str | datetime | None

_OVERLAP = 2.0  # seconds; a recorder's clock states whole ones
_JUMP = 366 * DAY  # a longer gap, as when a clock was first set, is not cut into intervals
_MARGIN = DAY  # a stay, a turn or a `flow` record may begin before the time that is asked for


@dataclass
class Sources:
    """What was read.

    Attributes:
        zone: The site's time zone. None is this machine's.
    """

    paths: Sequence[Path]
    zone: tzinfo | None
    histories: list[History] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.paths[0].name + (" and others" if len(self.paths) > 1 else "")


def read_sources(
    paths: Sequence[Path], time_zone: str | None = None, start: Moment = None, end: Moment = None
) -> Sources:
    """The histories that have records from `start` to `end`, sorted by their cameras' names."""
    if not paths:
        raise EdgecountError("no records were given; name a file that edgecount watch wrote")
    paths = list({path.resolve(): path for path in paths}.values())
    sources = Sources(paths, read_zone(time_zone))
    first, last = _window(start, end, sources.zone)
    stores = [path for path in paths if is_store(path)]
    files = sorted((path for path in paths if path not in stores), key=_first_time)
    histories = make_histories(chain(*(read_records(path, sources.warnings) for path in files)))
    histories = _joined(histories)
    for path in stores:
        histories += _stored(path, first - _MARGIN, last + _MARGIN)
    sources.zone = sources.zone or _stated_zone(histories, sources.warnings)
    names = Counter[str]()
    for history in histories:
        names[name := history.name] += 1
        history.name += f" (run {names[name]})" if names[name] > 1 else ""
        history.window = _window(start, end, sources.zone)
        if history.own_time and (start or end):
            raise EdgecountError(
                f"{history.name} has no clock, so times cannot be chosen from it; "
                "count it again with edgecount watch --start TIME"
            )
    asked = (each for each in histories if any(each.asked_for(*span) for span in each.spans))
    sources.histories = sorted(asked, key=lambda history: natural_order(history.name))
    if not sources.histories and (start or end):
        raise EdgecountError(f"{sources.name} holds no records of that time; give other times")
    if not sources.histories:
        raise EdgecountError(
            f"{sources.name} holds no records of a stream; save edgecount watch --json, as UTF-8"
        )
    return sources


def _window(start: Moment, end: Moment, zone: tzinfo | None) -> tuple[float, float]:
    first = _seconds(start, zone) if start else -math.inf
    last = _seconds(end, zone) if end else math.inf
    if last <= first:
        raise EdgecountError(
            f"the end, {end}, is not after the start; a date alone is the midnight that begins it"
        )
    return first, last


def _seconds(moment: str | datetime, zone: tzinfo | None) -> float:
    with suppress(ValueError, OverflowError):
        time = moment if isinstance(moment, datetime) else isoparse(str(moment).strip())
        if 1970 <= time.year < 5000:
            return (time if time.tzinfo else time.replace(tzinfo=zone)).timestamp()
    raise EdgecountError(f"'{moment}' is not a time; write it like 2026-03-02 or 2026-03-02T07:00")


def _first_time(path: Path) -> float:
    """A log's files may be named in any order. A pipe can be read only once."""
    first = next(read_records(path, []), None) if path.is_file() else None
    return first.since_epoch if first else 0


def _joined(histories: Sequence[History]) -> list[History]:
    """Cards that were counted one by one are one count, if the same lines were drawn on them."""
    joined: list[History] = []
    for history in sorted(histories, key=lambda each: min(each.spans, default=[0])[0]):
        if earlier := next((each for each in joined if _goes_on(each, history)), None):
            earlier.extend(history)
        else:
            joined.append(history)
    return joined


def _goes_on(earlier: History, later: History) -> bool:
    if not all(h.clock and h.views and h.periods and not h.is_named for h in (earlier, later)):
        return False
    if earlier.occupancy.capacities or earlier.views[-1].lines != later.views[0].lines:
        return False
    return max(p.end for p in earlier.periods) <= min(p.start for p in later.periods) + _OVERLAP


def _stated_zone(histories: Sequence[History], warnings: list[str]) -> tzinfo | None:
    names = sorted({history.time_zone for history in histories if history.time_zone})
    if len(names) > 1:
        warnings.append(f"the records have several time zones, and all times are in {names[0]}")
    return read_zone(names[0] if names else next(filter(None, map(_elsewhere, histories)), None))


def _elsewhere(history: History) -> str | None:
    """The offset of the machine that counted, if this one's was another at that time."""
    here = local_time(history.spans[0][0], None).isoformat()[-6:] if history.spans else None
    return history.utc_offset if history.utc_offset != here else None


def _stored(path: Path, start: float, end: float) -> Iterator[History]:
    """Recordings of one name that follow each other by the clock are one camera."""
    with StoreReader(path) as store:
        store.check()
        cameras: list[list[Stream]] = []
        for stream in store.streams():
            last = cameras[-1][-1] if cameras else None
            if last and _follows(last, stream):
                cameras[-1].append(stream)
            else:
                cameras.append([stream])
        for streams in cameras:
            span = (start, end) if streams[0].has_clock else (-math.inf, math.inf)
            yield _stored_history(store, streams, span, str(path))


def _follows(last: Stream, stream: Stream) -> bool:
    return (
        last.name == stream.name
        and last.has_clock
        and stream.has_clock
        and last.end <= stream.start
    )


def _stored_history(
    store: StoreReader, streams: Sequence[Stream], span: tuple[float, float], place: str
) -> History:
    records = converted(chain(*(store.records(stream, *span) for stream in streams)), place)
    history = one_history(streams[0].name, not streams[0].has_clock, records)
    zones, states = dict[str, int | None](), list[State]()
    for stream in streams:
        gaps, start = store.gaps(stream, *span), stream.start
        for gap in gaps:
            if gap.end - gap.start > _JUMP and start <= gap.start and gap.end <= stream.end:
                history.reach(start, gap.start)
                start = gap.end
        history.reach(start, stream.end)
        history.lapses += map(Lapse._make, gaps)
        history.models |= {stream.model: stream.licence or ""} if stream.model else {}
        zones |= store.zones(stream, *span)
        states += store.states(stream, *span)
    history.occupancy.add_stored(zones, states)
    return history
