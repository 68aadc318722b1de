"""A camera's card: which of its files are the recording, when each began, and their order."""

import logging
import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from itertools import pairwise
from pathlib import Path

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.files import natural_order
from edgecount_runtime.video.clocks import ClockSource, LocalTime, if_set, name_time
from edgecount_runtime.video.files import NotAVideo, Timing, file_timing
from edgecount_runtime.video.tags import Tag, read_tag

log = logging.getLogger(__name__)

SLACK = 1.5  # seconds by which the times of two files that join may differ, being whole seconds
_SUFFIXES = (
    ".mp4 .m4v .mov .3gp .mkv .webm .avi .ts .mts .m2ts .mpg .mpeg .ps .vob .flv .wmv .asf .dav "
    ".mxf .ogv .h264 .264 .h265 .265 .hevc .mjpeg .mjpg"
)
_JUNK = re.compile(r"[.$@].*|thumb(s|nails?)?|thmbnl|lost\.dir|found\.\d+", re.IGNORECASE)
_GOPRO = re.compile(r"G(?:OPR|[HXP](\d\d))(\d{4})", re.IGNORECASE)  # the chapter comes first
_LONGEST_PAUSE = 30 * 86400  # seconds; formats count from unlike years
_QUARTER = 900  # seconds; every zone is a multiple of it from UTC
_TAG_LAG = 5.0  # seconds between a recorder's naming a file and its tagging it


@dataclass(frozen=True)
class Clip:
    """One of a recording's files."""

    path: Path
    timing: Timing | None  # None if it cannot be read
    length: float  # seconds, or 0 if it does not say
    moment: datetime | None = None  # when it began, by what it states
    source: ClockSource = "tag"
    start: float | None = None  # that in seconds since the epoch; None follows the one before

    @property
    def end(self) -> float:
        return -math.inf if self.start is None else self.start + self.length


def files_in(paths: Sequence[Path]) -> list[Path]:
    """With those below each folder, but for what is hidden, deleted or a thumbnail.

    Files are left in the order given, unless their names are numbered.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        for file in sorted(_below(path), key=_natural) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    files = list(found.values())
    is_numbered = len({_series(file) for file in files if is_video(file)}) < 2
    return sorted(files, key=_natural) if is_numbered else files


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES.split() and not path.name.startswith("._")


def arrange(
    paths: Sequence[Path], local: LocalTime, source_fps: float | None, were_found: bool
) -> list[Clip]:
    """In the order of time. If they `were_found` in a folder, strangers among them are left out."""
    clips = [_probe(path, source_fps, len(paths) == 1) for path in paths]
    if not any(clip.timing for clip in clips):
        raise NotAVideo(f"neither {paths[0]} nor the other files can be read; copy them again")
    clips = _timed(clips, local)
    series = [_series(clip.path) for clip in clips if clip.moment]
    if were_found and len(series) > 1:
        for clip in [clip for clip in clips if not (clip.moment or _series(clip.path) in series)]:
            log.warning("%s is left out, since it has no time, as the other files do", clip.path)
            clips.remove(clip)
    return _in_order(clips, local)


def _below(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _JUNK.fullmatch(name)]
        yield from (Path(root, name) for name in names if not name.startswith("."))


def _natural(path: Path) -> list[str | int]:
    if found := _GOPRO.fullmatch(path.stem):
        path = path.with_stem(f"GOPR{found[2]}-{found[1] or 0}")
    return natural_order(str(path.with_suffix("")))


def _series(path: Path) -> str:
    """What stays the same from one of a recorder's names to the next."""
    return "GOPR" if _GOPRO.fullmatch(path.stem) else re.sub(r"\d+", "", path.stem)


def _probe(path: Path, source_fps: float | None, is_alone: bool) -> Clip:
    try:
        if not path.is_file():
            raise EdgecountError(f"{path} is not a video file; for a pipe, give `raw`")
        timing = file_timing(path)
    except (EdgecountError, OSError) as error:
        if not is_alone:
            return Clip(path, None, 0)
        if isinstance(error, NotAVideo):
            raise NotAVideo(f"{error}, or for raw frames give `raw=FORMAT:WIDTHxHEIGHT`") from None
        raise
    if not (timing.has_stamps or source_fps):
        raise EdgecountError(f"{path} has no time stamps; give its frame rate as `source_fps`")
    return Clip(path, timing, timing.frames / (source_fps or timing.rate or math.inf))


def _timed(clips: list[Clip], local: LocalTime) -> list[Clip]:
    """By the tags, unless the files fit together better by name, or by tags of their ends."""
    names = [name_time(clip.path) for clip in clips]
    named = [_at(clip, name, "name", local) for clip, name in zip(clips, names, strict=True)]
    tags = [read_tag(clip.path) if clip.timing else Tag() for clip in clips]
    if not any(names) and not any(if_set(tag.time) for tag in tags):
        return _by_unset_clock(clips, tags, local)
    tags = [tag._replace(time=if_set(tag.time)) for tag in tags]
    tagged = [_by_tag(clip, tag, local) for clip, tag in zip(named, tags, strict=True)]
    joins, overlaps = _fit(tagged)
    if all(names) and ((fit := _fit(named))[0] > joins or fit[1] < overlaps):
        return named
    if not any(names):
        if _were_saved_later(tagged):
            return named
        ended = [
            _by_tag(clip, tag._replace(marks_end=True), local)
            for clip, tag in zip(named, tags, strict=True)
        ]
        if (fit := _fit(ended))[0] > max(joins, 1) and not fit[1]:
            return ended
    first, by_name = tagged[0], named[0]
    if by_name.moment and not local.given and abs(first.end - by_name.end) > _TAG_LAG:
        log.warning(
            "%s: its name says %s, and its tag %s, which is used; "
            "if that is wrong, give `time_zone` or `start`",
            *(first.path, by_name.moment, first.moment),
        )
    return tagged


def _by_unset_clock(clips: list[Clip], tags: list[Tag], local: LocalTime) -> list[Clip]:
    """A clock that was never set tells no time of day, but it runs, and so shows the pauses."""
    named = [_at(clip, name_time(clip.path, unset=True), "name", local) for clip in clips]
    for timed in named, [_by_tag(*pair, local) for pair in zip(clips, tags, strict=True)]:
        known = [clip for clip in timed if clip.start is not None]
        if len({clip.start for clip in known}) < 2:  # a file with no tag reads as that of zero
            continue
        if not (after := next((b for a, b in pairwise(known) if not _follows(a, b)), None)):
            return timed
        log.warning(
            "the camera's clock was never set, and starts again at %s, so pauses between files "
            "are not seen; count the files before it and the others apart, each with `start`",
            after.path,
        )
        break
    return clips


def _follows(before: Clip, after: Clip) -> bool:
    return -SLACK <= (after.start or 0) - before.end < _LONGEST_PAUSE


def _at(clip: Clip, moment: datetime | None, source: ClockSource, local: LocalTime) -> Clip:
    start = local.seconds(moment) if moment else None
    return replace(clip, moment=moment, source=source, start=start)


def _by_tag(named: Clip, tag: Tag, local: LocalTime) -> Clip:
    """The name, if it has a time, tells whether the tag marks the end, and whether it is in UTC."""
    if not tag.time:
        return named
    tagged = _at(named, tag.time, "tag", local)
    assert tagged.start is not None
    if named.moment and named.start is not None:
        as_utc = named.moment.replace(tzinfo=named.moment.tzinfo or timezone.utc).timestamp()
        aparts = [tagged.start - named.start - lag for lag in (0, named.length)]
        quarters = [round(apart / _QUARTER) for apart in aparts]
        if min(map(abs, aparts)) <= _TAG_LAG:
            return tagged if abs(aparts[0]) < 1 else named
        if min(abs(tagged.start - as_utc - lag) for lag in (0, named.length)) <= _TAG_LAG:
            return named  # the recorder wrote its local time where UTC belongs
        is_zone = [abs(a - q * _QUARTER) <= _TAG_LAG for a, q in zip(aparts, quarters, strict=True)]
        if is_zone[1] and not (is_zone[0] and quarters[0] % 4 == 0) and abs(quarters[1]) < 100:
            tag = tag._replace(marks_end=True)
    return replace(tagged, start=tagged.start - named.length * tag.marks_end)


def _fit(clips: list[Clip]) -> tuple[int, int]:
    """How many of them join the one before, and how many overlap it."""
    spans = sorted((clip.start, clip.end) for clip in clips if clip.start is not None)
    pauses = [after[0] - before[1] for before, after in pairwise(spans)]
    return sum(abs(pause) <= SLACK for pause in pauses), sum(pause < -SLACK for pause in pauses)


def _were_saved_later(clips: list[Clip]) -> bool:
    """A converter tags each file with the time of its own work, which is quicker than filming."""
    spans = sorted({clip.start: clip.length for clip in clips if clip.start is not None}.items())
    quick = [b - a < length / 2 - SLACK for (a, length), (b, _) in pairwise(spans)]
    return len(quick) > 1 and all(quick)


def _in_order(clips: list[Clip], local: LocalTime) -> list[Clip]:
    """One with no time of its own stays behind the one before it."""
    runs: list[list[Clip]] = []
    for clip in clips:
        if runs and (clip.start is None or _is_chapter(clip, runs[-1][0])):
            runs[-1].append(replace(clip, start=None))
        else:
            runs.append([clip])
    end = -math.inf
    runs.sort(key=_run_start)
    for run in runs:
        first = run[0]
        # In the hour that comes twice when summer time ends, a time that is taken is the second.
        if first.moment and first.start is not None:
            again = local.seconds(first.moment.replace(fold=1)) - local.seconds(first.moment)
            if again > 0 and first.start < end - max(SLACK, first.length / 2):
                run[0] = replace(first, start=first.start + again)
            else:
                end = max(end, first.start + sum(clip.length for clip in run))
    return [clip for run in sorted(runs, key=_run_start) for clip in run]


def _run_start(run: list[Clip]) -> float:
    return -math.inf if run[0].start is None else run[0].start


def _is_chapter(clip: Clip, first: Clip) -> bool:
    """The pieces of one take may all bear its tag. A copy of a file has its size too."""
    if not (clip.source == first.source == "tag" and clip.moment == first.moment):
        return False
    is_copy = clip.path.stat().st_size == first.path.stat().st_size and (
        clip.path.name == first.path.name or _series(clip.path) != _series(first.path)
    )
    return not (is_copy or (name_time(clip.path) and name_time(clip.path) == name_time(first.path)))
