"""Whatever a file holds, our parsers give a sane value or one of our own errors.

For a longer search, set EDGECOUNT_FUZZ to the number of examples.
"""

import json
import math
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgecount_runtime import BundleError, ImageError
from edgecount_runtime.bundle.manifest import open_bundle
from edgecount_runtime.images import open_image
from edgecount_runtime.images.exif import Photo, read_xmp
from support import save_image
from tiffs import write_tiff

EXAMPLES = int(os.environ.get("EDGECOUNT_FUZZ", "60"))
fuzz = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

PIXELS = np.arange(8 * 8 * 4, dtype=np.uint8).reshape(8, 8, 4)
NUMBERS = (
    st.sampled_from(["0", "-90", "50", "24", "0/0", "1e-320", "nan", "9" * 400, "1/1e-320", "²"])
    | st.floats().map(str)
    | st.text("0123456789/ .-+e", max_size=8)
)
XMP = [
    *("drone-dji:RelativeAltitude", "drone-dji:GimbalPitchDegree", "Camera:Pitch"),
    *(f"drone-dji:Calibrated{part}" for part in ("FocalLength", "OpticalCenterX")),
]
EXIF = [
    *("FocalLengthIn35mmFilm", "FocalLength", "FocalPlaneXResolution", "FocalPlaneResolutionUnit"),
    *("PixelXDimension", "PixelYDimension", "GPSLatitude", "GPSLongitude", "DateTimeOriginal"),
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


def opens_or_is_refused(path):
    try:
        with open_image(path) as opened:
            assert opened.measured.gsd is None or 0 < opened.measured.gsd < math.inf
            if opened.source().memory(64, 64) < 64 << 20 and opened.width * opened.height < 1e6:
                assert opened.pixels().shape == (opened.height, opened.width, 3)
    except ImageError as error:
        assert path.name in str(error) and "\n" not in str(error)


@fuzz
@given(st.dictionaries(st.sampled_from(XMP + EXIF), NUMBERS), st.binary(max_size=20))
def test_photo_tags(changes, junk):
    values = {XMP[0]: "50", XMP[1]: "-90", EXIF[0]: "24"} | changes
    packet = " ".join(f'{tag}="{values[tag]}"' for tag in values if tag in XMP)
    exif = {tag: values[tag] for tag in values if tag in EXIF}
    photo = Photo(exif | read_xmp(junk + f"<x {packet}>".encode() + junk), 400, 300)
    measured = photo.measure()
    assert measured.gsd is None or 0 < measured.gsd < math.inf
    json.dumps([photo.facts(), photo.pose], allow_nan=False)


@fuzz
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), max_size=4), st.booleans())
def test_tiff_tags(folder, changes, geo):
    tags = {338: [0]} | ({34735: [1, 1, 0, 0]} if geo else {})
    path = write_tiff(folder / "a.tif", (PIXELS[:1, :1], {254: 1}), (PIXELS, tags))
    data = bytearray(path.read_bytes())
    for place, value in changes:
        data[place % len(data)] = value
    path.write_bytes(data)
    opens_or_is_refused(path)


@fuzz
@given(st.dictionaries(st.integers(0, 6), NUMBERS, max_size=3))
def test_world_files(folder, changes):
    crs = pytest.importorskip("rasterio.crs")
    path = save_image(folder / "b.png", PIXELS)
    lines = dict(enumerate(["0.1", "0", "0", "-0.1", "500000", "5000000"])) | changes
    path.with_suffix(".pgw").write_text("\n".join(lines.values()), encoding="utf-8")
    path.with_suffix(".prj").write_text(crs.CRS.from_epsg(32633).to_wkt())
    opens_or_is_refused(path)


@fuzz
@given(st.data())
def test_manifests(bundle, folder, data):
    manifest = part = json.loads((bundle / "manifest.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(part if isinstance(part, dict) else range(len(part)))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.booleans())):
            break
        part = part[key]
    part[key] = data.draw(JSON)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    try:
        opened = open_bundle(folder).manifest
    except BundleError as error:
        assert "manifest.json" in str(error)
    else:
        assert opened.halo % opened.stride == 0 and 0 < opened.scale < math.inf
