"""A recording of one file or many, read as one: time and the frames' numbers run on."""

import logging
import os
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.video.cards import SLACK, Clip, arrange, files_in, is_video
from edgecount_runtime.video.clocks import Clock, LocalTime, if_set
from edgecount_runtime.video.files import NotAVideo, timed_pictures
from edgecount_runtime.video.frames import Decoding, Gap, Origin, Place, Timed, VideoSource
from edgecount_runtime.video.joins import Join, without_repeats
from edgecount_runtime.video.stills import is_still, stills_feed

log = logging.getLogger(__name__)

_DIGITS = 9  # so that a time is the very same number, however the files were cut


def recording_feed(
    name: str,
    paths: Sequence[Path],
    local: LocalTime,
    source_fps: float | None,
    decoding: Decoding,
    written: str | os.PathLike[str] | None,
) -> VideoSource:
    """Of video files and folders, or else of stills. `name` is how the first was given."""
    files, has_folder = files_in(paths), any(path.is_dir() for path in paths)
    is_one_file = len(paths) == 1 and not has_folder
    name = str(paths[0]) if has_folder else name  # a shell may add a slash, or not
    if written and has_folder:
        files = [file for file in files if not _is_written(file, Path(written))]
    videos = files if is_one_file else list(filter(is_video, files))
    if not videos and (stills := list(filter(is_still, files))):
        return stills_feed(name if has_folder else str(stills[0]), stills, local, source_fps)
    if not videos and has_folder:
        raise EdgecountError(f"{name} holds no video and no picture; give the camera's folder")
    clips = _with_lengths(without_repeats(arrange(videos or files, local, source_fps, has_folder)))
    reader = _Reader(clips, _origin(clips), source_fps, decoding, not is_one_file, Place())
    first = next((clip for clip in clips if clip.start is not None and if_set(clip.moment)), None)
    return VideoSource(
        name if len(paths) == 1 else str(clips[0].path),
        "bgr",
        recorded=reader.items,
        rate=next(clip.timing.rate for clip in clips if clip.timing),
        clock=Clock(reader.origin, first.source, local.zone) if first else None,
        length=reader.length(),
        files=tuple(clip.path for clip in clips),
        place=reader.place,
    )


def _is_written(file: Path, video: Path) -> bool:
    """A later run's video has a date after the name."""
    is_named_so = file.name == video.name or file.name.startswith(f"{video.stem}.")
    return is_named_so and file.parent.resolve() == video.parent.resolve()


def _with_lengths(clips: list[Clip]) -> list[Clip]:
    """Those that cannot be read get a guess: by their size, or if empty that of the others."""
    known = [clip for clip in clips if clip.length]
    if not known:
        return clips
    usual = median(clip.length for clip in known)
    pace = sum(clip.length for clip in known) / sum(clip.path.stat().st_size for clip in known)

    def guess(clip: Clip) -> float:
        seconds = pace * clip.path.stat().st_size if clip.path.exists() else 0
        return seconds if seconds > usual / 10 or clip is clips[-1] else usual

    return [clip if clip.timing else replace(clip, length=guess(clip)) for clip in clips]


def _origin(clips: list[Clip]) -> float:
    """When the first begins by the files' own times, in seconds since the epoch."""
    before = 0.0
    for clip in clips:
        if clip.start is not None:
            return clip.start - before
        before += clip.length
    return 0.0


@dataclass
class _Reader:
    clips: list[Clip]
    origin: float
    source_fps: float | None
    decoding: Decoding
    is_many: bool
    place: Place

    def length(self) -> float | None:
        end = 0.0
        for clip in self.clips:
            end = end + clip.length if clip.start is None else max(end, clip.end - self.origin)
        return end or None

    def items(self) -> Iterator[Timed | Gap]:
        place = self.place
        for index in range(place.file, len(self.clips)):
            clip, following = self.clips[index], self.clips[index + 1 : index + 2]
            stated = following[0].start if following else None
            due = None if stated is None else stated - self.origin
            join = None if due is None else Join(following[0].path, due)
            try:
                end, number = yield from self._clip(clip, join)
            except NotAVideo:
                if len(self.clips) == 1:
                    raise
                end, number = place.elapsed + place.repeated, place.number
                start = place.elapsed + clip.length if due is None else due
                guess = "about " if due is None else ""
                reason = f"{clip.path} cannot be read, so {guess}{start - end:.0f} s are missing"
                if start <= end:
                    log.warning("%s cannot be read, and is left out", clip.path)
            else:
                start = end
                if join and stated is not None:
                    pause = 0 if clip.start is None else stated - clip.start - (end - place.elapsed)
                    start = join.start(end, pause)
                reason = f"nothing was recorded for {start - end:.0f} s after {clip.path}"
            if start > end:
                yield Gap(reason, end, time.time(), until=start)
            place.file, place.elapsed, place.number = index + 1, start, number
            place.repeated = max(end - start, 0)

    def _clip(
        self, clip: Clip, join: Join | None
    ) -> Generator[Timed | Gap, None, tuple[float, int]]:
        """Returns where it ends, and the next frame's number."""
        start, repeated, number = self.place.elapsed, self.place.repeated, self.place.number
        if not clip.timing:
            raise NotAVideo
        origin = Origin(clip.path, start) if self.is_many else None
        end, first = start + repeated, None
        with closing(timed_pictures(clip.path, self.source_fps, self.decoding)) as items:
            for item in items:
                if isinstance(item, Gap):
                    if (until := start + (item.until or 0)) > end:
                        reason = f"{clip.path}: {item.reason}" if origin else item.reason
                        yield Gap(reason, max(start + item.elapsed, end), item.time, until=until)
                        end = until
                    continue
                elapsed = round(start + item.elapsed, _DIGITS)
                placed = Timed(item.picture, item.number, elapsed, start + item.end, origin)
                if join:
                    join.see(placed, start + clip.length if clip.length else placed.end + SLACK)
                if (item.elapsed + item.end) / 2 > repeated:
                    if first is None:
                        first = self.place.number - (item.number if repeated else 0)
                    end, number = placed.end, first + item.number + 1
                    yield placed._replace(number=number - 1)
        return end, number
