"""Stills as a recording, timed by their EXIF, by their names, or at a given rate."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median, median_high

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES, open_image, read_image
from edgecount_runtime.video.clocks import Clock, ClockSource, LocalTime, if_set, name_time
from edgecount_runtime.video.frames import Gap, Origin, Picture, Timed, VideoSource
from edgecount_runtime.video.timeline import Timeline

log = logging.getLogger(__name__)


def is_still(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith("._")


def stills_feed(
    name: str, paths: list[Path], local: LocalTime, source_fps: float | None
) -> VideoSource:
    source, times = _times(paths, local)
    if source_fps:
        paths = sorted(paths, key=times.__getitem__) if len(times) == len(paths) else paths
        stamps, start = [n / source_fps for n in range(len(paths))], times.get(paths[0])
    elif times:
        for path in paths:
            if path not in times:
                log.warning("%s is left out, since it has no time, as the others do", path)
        paths = sorted(times, key=times.__getitem__)
        spread = _spread([times[path] for path in paths])
        stamps, start = [round(at - spread[0], 6) for at in spread], spread[0]
    else:
        raise EdgecountError(
            f"the pictures of {name} have no times in their EXIF or their names; "
            "give their rate as `source_fps`, or count each alone with `edgecount count`"
        )
    period = median([b - a for a, b in pairwise(stamps)] or [1 / (source_fps or 1)])
    return VideoSource(
        name,
        "rgb",
        recorded=partial(_timed, paths, stamps, period),
        rate=1 / period,
        clock=None if start is None else Clock(start, source, local.zone),
        length=stamps[-1] + period,
        files=tuple(paths),
    )


def _times(paths: list[Path], local: LocalTime) -> tuple[ClockSource, dict[Path, float]]:
    """By whichever tells more of them apart. Frames cut from one take may all bear its time."""
    tagged = _seconds({path: _taken(path) for path in paths}, local)
    named = _seconds({path: name_time(path) for path in paths}, local)
    by_name = len(set(named.values())) > len(set(tagged.values()))
    times = named if by_name else tagged
    is_timed = 2 * len(times) > len(paths) and len(paths) <= 60 * len(set(times.values()))
    is_timed &= len(set(times.values())) > 1 or len(paths) == 1
    return "name" if by_name else "tag", times if is_timed else {}


def _taken(path: Path) -> datetime | None:
    with suppress(EdgecountError), open_image(path) as opened:
        if "time" in (facts := opened.photo):
            return if_set(datetime.fromisoformat(str(facts["time"])))
    return None


def _seconds(moments: dict[Path, datetime | None], local: LocalTime) -> dict[Path, float]:
    """Where time steps back as summer time ends, the hour has come round again."""
    times, last = {}, 0.0
    for path, moment in moments.items():
        if moment:
            first, second = local.seconds(moment), local.seconds(moment.replace(fold=1))
            times[path] = last = max(first, second) if first < last else first
    return times


def _spread(times: list[float]) -> list[float]:
    """Stills that bear the same second share it evenly. The first and last may not be full."""
    groups = [(at, len(list(same))) for at, same in groupby(times)]
    usual = median_high(count for _, count in groups)
    spread: list[float] = []
    for (at, count), (following, _) in pairwise([*groups, (np.inf, 0)]):
        shares = max(count, usual)
        first = 0 if spread else shares - count
        spread += [at + min(following - at, 1) * (first + n) / shares for n in range(count)]
    return spread


def _timed(paths: list[Path], stamps: list[float], period: float) -> Iterator[Timed | Gap]:
    pictures = (
        Picture(cache(partial(_pixels, path)), stamp, is_key=True)
        for path, stamp in zip(paths, stamps, strict=True)
    )
    timeline, number = Timeline(period), 0
    for item in timeline.timed(pictures):
        if isinstance(item, Gap):
            yield item
            continue
        picture, elapsed = item
        end = min([timeline.end, *stamps[number + 1 : number + 2]])
        yield Timed(picture, number, elapsed, end, Origin(paths[number], elapsed))
        number += 1


def _pixels(path: Path) -> np.ndarray | None:
    try:
        return read_image(path)
    except EdgecountError as error:
        log.warning("%s", error)
        return None
