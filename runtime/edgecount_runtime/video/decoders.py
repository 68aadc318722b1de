"""How much memory a video decoder will take, from what the stream says of itself."""

import re

from edgecount_runtime.system.memory import MIB

DECODER_CODE = 16 * MIB  # what of FFmpeg is loaded only when it is used
_MOST_REFERENCES = 16
_REFERENCES = {b"MJPG": 0, b"mjpg": 0, b"FMP4": 2, b"mpg2": 2}
_USUAL_REFERENCES = 8  # all that VP9 and AV1 allow
_IN_HAND = 2  # pictures that the decoder's threads are working on
_MOTION_BYTES = 0.55  # for each pixel of a picture
_PLAIN_PROFILES = (66, 77, 88)  # of H.264; the others state their chroma format and bit depth


def decoder_memory(codec: bytes, pixel_format: bytes, header: bytes, pixels: int) -> int:
    """Bytes, from FFmpeg's four-character codes for a stream and its "extradata"."""
    pictures = reference_frames(codec, header) + _IN_HAND
    converted = 3  # OpenCV's own copy in BGR
    per_pixel = pictures * (_bytes_per_pixel(pixel_format) + _MOTION_BYTES) + converted
    return round(per_pixel * pixels) + DECODER_CODE


def reference_frames(codec: bytes, header: bytes) -> int:
    """The most pictures that the decoder must keep."""
    read = {b"h264": _h264_references, b"hevc": _hevc_references}.get(codec)
    try:
        found = read(header) if read else _REFERENCES.get(codec, _USUAL_REFERENCES)
    except (ValueError, TypeError):  # the header is missing or cut short
        return _USUAL_REFERENCES
    return min(found, _MOST_REFERENCES)


def _bytes_per_pixel(code: bytes) -> float:
    if code[:2] == b"Y3":  # then a number for the chroma format, and the bit depth
        return {11: 3.0, 10: 4.0}.get(code[2], 6.0)
    return {b"I420": 1.5, b"NV12": 1.5, b"Y42B": 2.0, b"444P": 3.0, b"Y800": 1.0}.get(code, 6.0)


class _Bits:
    def __init__(self, unit: bytes) -> None:
        plain = unit[:512].replace(b"\0\0\3", b"\0\0")  # without the emulation prevention bytes
        self._bits, self._at = "".join(f"{byte:08b}" for byte in plain), 0

    def take(self, count: int) -> int:
        self._at += count
        return int(self._bits[self._at - count : self._at], 2)

    def golomb(self) -> int:
        zeros = self._bits.index("1", self._at) - self._at
        return self.take(2 * zeros + 1) - 1


def _unit(header: bytes, pattern: bytes) -> _Bits:
    """What follows a NAL unit's header. Before it stands a start code, or in MP4 its length."""
    found = re.search(rb"(?:\x00\x00\x01|[\x00\x01].)" + pattern, header, re.DOTALL)
    if not found:
        raise ValueError
    return _Bits(header[found.end() :])


def _h264_references(header: bytes) -> int:
    """max_num_ref_frames of the sequence parameter set: ITU-T H.264, 7.3.2.1.1."""
    bits = _unit(header[6:] if header[:1] == b"\1" else header, rb"[\x27\x47\x67]")
    profile = bits.take(24) >> 16
    bits.golomb()
    if profile not in _PLAIN_PROFILES:
        full_chroma = bits.golomb() == 3
        if full_chroma:
            bits.take(1)
        bits.golomb(), bits.golomb(), bits.take(1)  # bit depths, and lossless coding
        if bits.take(1):
            for index in range(12 if full_chroma else 8):
                _skip_scaling_list(bits, 16 if index < 6 else 64)
    bits.golomb()
    order_type = bits.golomb()
    if order_type == 0:
        bits.golomb()
    elif order_type == 1:
        bits.take(1), bits.golomb(), bits.golomb()
        for _ in range(bits.golomb()):
            bits.golomb()
    return bits.golomb()


def _skip_scaling_list(bits: _Bits, size: int) -> None:
    scale = 8 * bits.take(1)  # a scale of zero ends the list
    for _ in range(size):
        if scale:
            code = bits.golomb()
            scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256


def _hevc_references(header: bytes) -> int:
    """The picture buffer's size in the video parameter set: ITU-T H.265, 7.3.2.1."""
    bits = _unit(header[23:] if header[:1] == b"\1" else header, rb"\x40\x01")
    more_layers = bits.take(32) >> 17 & 7
    bits.take(96)  # the profile and level
    if more_layers:
        present = bits.take(16)
        for layer in range(more_layers):
            has_profile, has_level = divmod(present >> (14 - 2 * layer) & 3, 2)
            if skipped := 88 * has_profile + 8 * has_level:
                bits.take(skipped)
    for _ in range(3 * more_layers * bits.take(1)):  # the highest layer's size comes last
        bits.golomb()
    return bits.golomb() + 1
