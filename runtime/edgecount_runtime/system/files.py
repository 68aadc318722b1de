"""Writing files so that a kill never leaves half of one, and checking format versions."""

import codecs
import errno
import hashlib
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from edgecount_runtime.errors import EdgecountError, one_line

log = logging.getLogger(__name__)

Stored = TypeVar("Stored")

_REMEDIES = {
    errno.ENOSPC: "free some space, or write to another disk",
    errno.EDQUOT: "free some space, or write to another disk",
    errno.EFBIG: "write to a disk that takes larger files",
    errno.EROFS: "write somewhere else",
}


class WriteError(EdgecountError, OSError):
    """An output cannot be written. It is an OSError too, for callers that catch those."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` once the block has finished.

    Until then an earlier file stays whole, and two writers never share a scratch path.
    """
    check_writable_file(path)
    target = Path(os.path.realpath(path))  # a link stays a link
    scratch = target.with_name(f".{os.urandom(4).hex()}.{target.name[-60:]}")  # keeps the suffix
    try:
        with writing(path, scratch):
            yield scratch
            flush(scratch)
            with suppress(OSError):  # there is no earlier file, or the card has no permissions
                shutil.copymode(target, scratch)
            scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: Path, content: bytes | str) -> None:
    """Replace a file as a whole or not at all. Text is written as UTF-8."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing(path: Path, scratch: Path | None = None) -> Iterator[None]:
    """Report a full or read-only disk, or any fault of `scratch`, as an error that names `path`."""
    try:
        yield
    except OSError as error:
        ours = scratch is not None and str(error.filename) == str(scratch)
        if error.errno not in _REMEDIES and not ours:
            raise
        remedy = _REMEDIES.get(error.errno or 0, "write somewhere else")
        raise WriteError(f"{path} cannot be written ({error.strerror}); {remedy}") from error


def check_writable_file(path: Path) -> None:
    """Make the file's folder. Long jobs call this first, so as not to fail at their end."""
    make_folder(path.parent)
    with writing(path, path):
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise WriteError(f"{path} is {kind}; give the name of a file to write")


def make_folder(folder: Path) -> None:
    """Make a folder that can be written to, or say why not."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "write somewhere else")
        raise WriteError(f"{folder} cannot be made ({error.strerror}); {remedy}") from error
    if not os.access(folder, os.W_OK):
        raise WriteError(f"{folder} is read-only; write somewhere else")


def state_folder() -> Path:
    """Where this user's runs keep what a later run needs."""
    home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    return Path(home, "edgecount")


class StateFile:
    """One in the state folder, named by `key`. If it cannot be written, `loss` is said once."""

    def __init__(self, folder: str, key: bytes, loss: str) -> None:
        self.path = state_folder() / folder / hashlib.sha256(key).hexdigest()[:32]
        self._loss, self._warned = loss, False

    def write(self, value: msgspec.Struct) -> None:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_file(self.path, msgspec.msgpack.encode(value))
        except (OSError, EdgecountError) as error:
            if not self._warned:
                remedy = "set XDG_STATE_HOME to a folder that has room"
                log.warning("%s (%s); %s", self._loss, one_line(error), remedy)
            self._warned = True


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


def file_stamp(path: Path) -> tuple[int, ...]:
    """It changes whenever the file is written or replaced, and is empty if there is none."""
    status = path.stat() if path.is_file() else None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()


def natural_order(name: str) -> list[str | int]:
    """A key that puts 2 before 10, in the name of a file, a camera or a bay."""
    parts = re.split(r"(\d{1,255})", name.casefold())  # int() refuses thousands of digits
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class _Versioned(msgspec.Struct):
    format_version: Annotated[int, msgspec.Meta(ge=1)]


def decode_versioned(
    text: bytes | str,
    kind: type[Stored],
    newest: int,
    path: Path,
    error: type[EdgecountError] = EdgecountError,
) -> Stored:
    """Decode stored JSON. The version is read first, since a newer one may change any key."""
    if isinstance(text, bytes):
        text = text.removeprefix(codecs.BOM_UTF8)  # which Windows' editors add
    try:
        version = msgspec.json.decode(text, type=_Versioned).format_version
        if version > newest:
            raise error(
                f"{path} has format version {version}, and this edgecount reads up to {newest}; "
                "upgrade edgecount"
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as cause:
        raise error(f"{path} is damaged ({one_line(cause)}); copy or make it again") from cause
