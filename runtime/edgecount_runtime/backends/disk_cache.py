"""Keeping a folder of compiled models from filling the disk."""

from contextlib import suppress
from pathlib import Path

_MOST_BYTES = 1 << 30


def trim_cache(folder: Path, pattern: str) -> None:
    """Of the files that match, remove the oldest until the rest fit. The newest always stays."""
    with suppress(OSError):  # the folder is read-only, or another process is trimming it
        files = sorted(folder.glob(pattern), key=lambda file: file.stat().st_mtime)
        size = sum(file.stat().st_size for file in files)
        for file in files[:-1]:
            if size > _MOST_BYTES:
                size -= file.stat().st_size
                file.unlink()
