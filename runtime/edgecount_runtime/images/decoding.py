"""Feeding a file to libvips, and telling what it complains of."""

import io
import logging
import re
import signal
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import pyvips

from edgecount_runtime.errors import ImageError, one_line

_END_OF_IMAGE = b"\xff\xd9"
_READ_AHEAD = 4096  # bytes that the JPEG decoder asks for at once
_TAIL = 8  # bytes before the end marker that a sound file may leave unread
_MOST_SURPLUS = 1 << 20
# What libjpeg says when part of the picture is lost, and it would fill in grey or noise.
_DAMAGE = re.compile(
    r"premature end|bad (huffman|arithmetic)|instead of RST|progression|\d{3,} extraneous", re.I
)
_NO_CODEC = re.compile(r"([\w-]+) compression support is not configured")

_remarks = threading.local()


def _note_remark(record: logging.LogRecord) -> bool:
    """pyvips logs every remark of libvips, such as an unknown TIFF tag. Few of them matter."""
    if record.levelno == logging.WARNING and means_damage(record.getMessage()):
        _remarks.damage = one_line(record.getMessage())
    return record.levelno >= logging.ERROR


logging.getLogger("pyvips").setLevel(logging.WARNING)
logging.getLogger("pyvips").addFilter(_note_remark)


class Decoder(NamedTuple):
    """A lazy image, and the file that it pulls from. A region alone would not keep either."""

    image: pyvips.Image
    file: BinaryIO | None

    def surplus(self) -> int:
        """At least so many bytes of data are left of a JPEG, once it is decoded to its last row.

        A hole or a repeat can make the decoder finish early, and then it has no complaint.
        """
        assert self.file
        position = self.file.tell()
        self.file.seek(max(position - _READ_AHEAD - 1, 0))
        if _END_OF_IMAGE in self.file.read(position + 1 - self.file.tell()):
            return 0
        rest = self.file.read(_MOST_SURPLUS).partition(_END_OF_IMAGE)[0]
        return max(len(rest.rstrip(b"\0\xff")) - _TAIL, 0)


def start_decoder(file: BinaryIO, checked_jpeg: bool = False, **options: Any) -> Decoder:
    """Through our own file object, for two reasons.

    libvips would map a JPEG, and all of its bytes would end up resident. It would also read
    "[...]" in a file's name as options. `checked_jpeg` is needed for `surplus`.
    """
    source = pyvips.SourceCustom()
    source.on_read(partial(_read_jpeg, file, [_END_OF_IMAGE]) if checked_jpeg else file.read)
    source.on_seek(partial(_seek, file))
    weakref.finalize(source, file.close)
    return Decoder(pyvips.Image.new_from_source(source, "", **options), file)


def jpeg_damage(jpeg: bytes) -> str | None:
    """What shows that a small JPEG has a hole, if anything does."""
    try:
        decoder = start_decoder(
            io.BytesIO(jpeg), True, shrink=8, fail_on="warning", access="sequential"
        )
        image = decoder.image
        pyvips.Region.new(image).fetch(0, 0, image.width, image.height)
    except pyvips.Error as error:
        return remark if means_damage(remark := complaint(error)) else None
    return "its data goes on after the last row" if decoder.surplus() else None


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Report a decoder's failure as this file's."""
    try:
        _remarks.damage = ""
        with _interruptible():
            yield
        if _remarks.damage:
            raise damaged(path, _remarks.damage)
    except pyvips.Error as error:
        raise damaged(path, complaint(error)) from error
    except OSError as error:
        raise ImageError(f"{path}: {error.strerror}; check the file") from error


def damaged(path: Path, cause: str) -> ImageError:
    if codec := _NO_CODEC.search(cause):
        return ImageError(
            f"{path}: its {codec[1]} compression cannot be decoded; save it with Deflate or LZW"
        )
    return ImageError(
        f"{path}: damaged, unreadable or truncated image ({cause}); "
        "copy it again, or save it as JPEG, PNG, TIFF or WebP"
    )


def complaint(error: pyvips.Error) -> str:
    lines = (error.detail or "").strip().splitlines()
    return one_line(lines[-1] if lines else error.message)


def means_damage(message: str) -> bool:
    return bool(_DAMAGE.search(message))


def _read_jpeg(file: BinaryIO, spare_end: list[bytes], size: int) -> bytes:
    """Goes only half way to an end marker, so that the file's position shows what was needed.

    Some cameras leave that marker out, and so the file's end brings one.
    """
    data = file.read(2 * size)
    end = data.find(_END_OF_IMAGE)
    given = data[: min(end // 2, size) if end > _TAIL else size]
    file.seek(len(given) - len(data), 1)
    return given or (spare_end.pop() if spare_end else b"")


def _seek(file: BinaryIO, offset: int, whence: int) -> int:
    try:
        return file.seek(offset, whence)
    except (OSError, ValueError):  # a damaged file points before its own start
        return -1


@contextmanager
def _interruptible() -> Iterator[None]:
    """Keep what a signal's handler raises until libvips has returned.

    Handlers run inside its calls for more bytes, where a KeyboardInterrupt would be dropped and
    taken for a fault of the file.
    """
    raised: list[BaseException] = []

    def keep(handler: Callable[..., object], *arguments: object) -> None:
        try:
            handler(*arguments)
        except BaseException as error:
            raised.append(error)

    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        stack.callback(signal.signal, number, handler)
                        signal.signal(number, partial(keep, handler))
            yield
    finally:
        if raised:
            raise raised[0] from None
