"""Writing files so that a kill never leaves half of one, and checking format versions."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from edgecount_runtime.errors import EdgecountError

Record = TypeVar("Record")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` once the block has finished."""
    check_writable_file(path)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def check_writable_file(path: Path) -> None:
    """Make the file's folder. Long jobs call this first, so as not to fail at their end."""
    if path.is_dir():
        raise EdgecountError(f"{path} is a folder; give the name of a file to write")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise EdgecountError(f"{path.parent} is read-only; write somewhere else")


def flush(path: Path) -> None:
    """Get a file onto the disk, or a power cut after a rename could leave it empty."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


class _Versioned(msgspec.Struct):
    format_version: int


def decode_versioned(
    text: bytes | str,
    kind: type[Record],
    newest: int,
    path: Path,
    error: type[EdgecountError] = EdgecountError,
) -> Record:
    """Decode stored JSON. The version is read first, since a newer one may change any key."""
    try:
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > newest:
            raise error(
                f"{path} has format version {version}, and this edgecount reads up to {newest}; "
                "upgrade edgecount"
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as cause:
        raise error(f"{path} is damaged ({cause}); copy or make it again") from cause
