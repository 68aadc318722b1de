"""Which files are images, and what to call those that cannot be counted."""

import logging
from collections import defaultdict
from pathlib import Path

log = logging.getLogger(__name__)

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp"}
)
RAW = "camera raw"
_DEVELOP, _CONVERT = "develop it to JPEG or TIFF", "convert it to JPEG, PNG or TIFF"
_OTHER_KINDS = {
    "HEIC": (".heic .heif .hif", _CONVERT),
    "DNG": (".dng", _DEVELOP),
    RAW: (".arw .cr2 .cr3 .nef .nrw .orf .pef .raf .rw2 .srw .3fr .iiq .gpr", _DEVELOP),
    "JPEG 2000": (".jp2 .j2k", _CONVERT),
    "JPEG XL": (".jxl", _CONVERT),
    "GIF": (".gif", _CONVERT),
    "MPO": (".mpo", "rename it to .jpg"),
    "Netpbm": (".ppm .pgm .pnm", _CONVERT),
    "ECW or MrSID": (".ecw .sid", "convert it to GeoTIFF"),
    "video": (".mp4 .mov .mkv .avi .m4v .mts .webm .h264", "give it to watch"),
}
_KIND_BY_SUFFIX = {
    suffix: kind for kind, (suffixes, _) in _OTHER_KINDS.items() for suffix in suffixes.split()
}
_KIND_BY_BRAND = {  # the four bytes after "ftyp", whatever the file is called
    **dict.fromkeys((b"heic", b"heix", b"hevc", b"mif1"), "HEIC"),
    **dict.fromkeys((b"isom", b"mp41", b"mp42", b"avc1", b"qt  "), "video"),
    b"crx ": RAW,
}


def list_images(folder: Path) -> list[Path]:
    """The images in and below a folder, sorted, without hidden files and folders.

    Pictures of a kind that cannot be read are named in a warning.
    """
    images: list[Path] = []
    others: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        suffix = path.suffix.lower()
        if suffix not in IMAGE_SUFFIXES and suffix not in _KIND_BY_SUFFIX:
            continue
        if path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        (images if suffix in IMAGE_SUFFIXES else others[_KIND_BY_SUFFIX[suffix]]).append(path)
    for kind, (first, *rest) in others.items():
        more = f" (as are {len(rest)} more)" if rest else ""
        log.warning("%s is %s file, and is passed over%s; %s", first, _a(kind), more, _remedy(kind))
    return images


def other_kind(path: Path) -> str | None:
    """What a file is, by its first bytes or its name, if that is nothing that we read."""
    with path.open("rb") as file:
        start = file.read(12)
    by_brand = _KIND_BY_BRAND.get(start[8:]) if start[4:8] == b"ftyp" else None
    return by_brand or _KIND_BY_SUFFIX.get(path.suffix.lower())


def refusal(path: Path, kind: str) -> str:
    return f"{path} is {_a(kind)} file, which cannot be counted as an image; {_remedy(kind)}"


def _a(kind: str) -> str:
    return f"an {kind}" if kind.startswith(("E", "M")) else f"a {kind}"


def _remedy(kind: str) -> str:
    return _OTHER_KINDS[kind][1]
