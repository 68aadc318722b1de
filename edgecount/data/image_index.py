"""Finding an image by the name that a label file gives it, which is often no longer its path."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from edgecount.data.folders import split_name
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES

_UPLOAD_MARK = re.compile(r"^[0-9a-f]{8}(-|__)")  # Label Studio puts one before a file's name


class ImageIndex:
    """Tools write the folders of the machine that they ran on, so names match from their ends."""

    def __init__(self, images: Iterable[Path]) -> None:
        self.images = list(images)
        self._exact: defaultdict[str, list[Path]] = defaultdict(list)
        self._loose: defaultdict[str, list[Path]] = defaultdict(list)
        for image in self.images:
            self._exact[image.name].append(image)
            self._loose[_loosely(image.name)].append(image)

    def find(self, name: str, split: str | None = None) -> Path | None:
        """Among images of one name: the one whose folders agree best, or else lies in `split`."""
        *folders, file = PurePosixPath(name.strip().replace("\\", "/")).parts or [""]
        found = (
            self._exact.get(file)
            or self._loose.get(_loosely(file))
            or self._loose.get(_UPLOAD_MARK.sub("", _loosely(file)))
        )
        if not found:
            return None
        ranks = [
            (_shared_ending(image.parent.parts, folders), split_of(image) == split)
            for image in found
        ]
        best = [image for image, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
        if len(best) > 1:
            raise EdgecountError(f"{name!r} may be {best[0]} or {best[1]}; rename or move one")
        return best[0]


def split_of(image: Path) -> str | None:
    """By the folder that it lies in, or the one above that."""
    return next(filter(None, map(split_name, reversed(image.parts[-3:-1]))), None)


def _loosely(name: str) -> str:
    """Without what an upload or a conversion changes: escapes, spaces, case and the suffix."""
    path = PurePosixPath(unquote(name).casefold().replace(" ", "_"))
    return path.stem if path.suffix in IMAGE_SUFFIXES else path.name


def _shared_ending(first: tuple[str, ...], second: list[str]) -> int:
    same = [a == b for a, b in zip(reversed(first), reversed(second), strict=False)]
    return [*same, False].index(False)
