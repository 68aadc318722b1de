"""WebP has no checksum, and nearly any bytes decode to some picture."""

import struct

import pyvips

_SPARE = 32  # bytes; an encoder flushes a few that the decoder never needs
_FIRST_CHUNK, _FRAME_HEADER = 12, 16


def has_surplus(webp: bytes) -> bool:
    """Whether its picture decodes without its last bytes, as a sound one does not.

    Damage puts the decoder out of step. It then runs out of data, which it reports, or it
    finishes early, which it does not.
    """
    kind, data = _picture_chunk(memoryview(webp))
    size = (len(data) - _SPARE) // 2 * 2
    if size <= 0:
        return False
    header = struct.pack("<4sI4s4sI", b"RIFF", size + 12, b"WEBP", kind, size)
    try:
        pyvips.Image.new_from_buffer(header + data[:size], "", scale=1 / 8, fail_on="error").avg()
    except pyvips.Error:
        return False
    return True


def _picture_chunk(webp: memoryview) -> tuple[bytes, memoryview]:
    """The first frame's colours, lossy or lossless."""
    start = _FIRST_CHUNK
    while start + 8 <= len(webp):
        kind, size = struct.unpack_from("<4sI", webp, start)
        start += 8
        if kind in (b"VP8 ", b"VP8L"):
            return kind, webp[start : start + size]
        start += _FRAME_HEADER if kind == b"ANMF" else size + size % 2
    return b"", webp[:0]
