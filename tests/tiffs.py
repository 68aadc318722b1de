"""TIFFs with tags and pages that libvips will not write."""

import struct


def write_tiff(path, *pages):
    """Each page is H×W×bands pixels, and further tags as {number: short or list of shorts}."""
    data, link = bytearray(b"II*\0\0\0\0\0"), 4
    for pixels, extra in pages:
        (height, width, bands), start = pixels.shape, len(data)
        data += pixels.tobytes() + bytes(pixels.nbytes % 2)
        tags = {256: width, 257: height, 258: [8 * pixels.itemsize] * bands, 259: 1}
        tags |= {262: 2 if bands > 2 else 1, 273: start, 277: bands, 278: height}
        entries = b""
        for tag, value in sorted((tags | {279: pixels.nbytes} | extra).items()):
            if isinstance(value, int):
                entries += struct.pack("<HHII", tag, 4, 1, value)
                continue
            field = struct.pack(f"<{len(value)}H", *value)
            if len(field) > 4:
                field, data = struct.pack("<I", len(data)), data + field
            entries += struct.pack("<HHI4s", tag, 3, len(value), field)
        struct.pack_into("<I", data, link, len(data))
        data += struct.pack("<H", len(entries) // 12) + entries + bytes(4)
        link = len(data) - 4
    path.write_bytes(data)
    return path
