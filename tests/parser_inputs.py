"""For each parser of ours: small sound files, and a check of whatever it reads from one.

A seed is a folder's files by name. The first is the one to damage, and a check is given its path.
"""

import json
import math
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np
import pyvips

import exports
import site_records
from edgecount.apps.reports.comparison import compare_counts
from edgecount.apps.reports.corrections import Correction, CrossingReview
from edgecount.apps.reports.writing import remake_report, report
from edgecount.apps.surveys.positions import read_positions
from edgecount.data import read_dataset, summarize
from edgecount.scenes.flights import write_photo
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.images import open_image
from edgecount_runtime.images.exif import Photo, read_xmp
from edgecount_runtime.store import Store
from edgecount_runtime.streams import read_cameras
from edgecount_runtime.telemetry import FlightLog
from edgecount_runtime.video import Gap, open_feed
from edgecount_runtime.zones import ZoneRaster, read_zones
from films import CODECS
from tiffs import write_tiff
from traffic_records import Vehicle, save, simulate

FIXTURES = Path(__file__).parent / "fixtures"
PIXELS = np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8)
PNG = pyvips.Image.black(100, 50).pngsave_buffer()
COCO = {
    "images": [{"id": 7, "file_name": "a.png", "width": 100, "height": 50}],
    "annotations": [
        {"image_id": 7, "category_id": 3, "bbox": [10, 20, 20, 4], "iscrowd": 0, "score": 0.5},
        {"image_id": 7, "category_id": 3, "bbox": [60, 20, 20, 9], "iscrowd": 1},
        {"image_id": 7, "category_id": 3, "segmentation": [[1, 2, 9, 2, 9, 9]]},
    ],
    "categories": [{"id": 3, "name": "car"}],
}
VOC = """<annotation><size><width>100</width><height>50</height></size><object><name>car</name>
<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>30</xmax><ymax>24</ymax></bndbox></object></annotation>"""
RING = [[0, 0], [40, 0], [40, 30], [0, 0]]
GEOJSON = {
    "image_size": [100, 50],
    "features": [
        {"properties": {"name": "a", "capacity": 1}, "geometry": {"type": kind, "coordinates": at}}
        for kind, at in (("Polygon", [RING]), ("LineString", RING[:2]))
    ]
    + [{"id": 3, "geometry": {"type": "MultiPolygon", "coordinates": [[RING], [RING, RING]]}}],
}
UTM = (
    'PROJCS["UTM 33N",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],'
    'PARAMETER["central_meridian",15],PARAMETER["scale_factor",0.9996],'
    'PARAMETER["false_easting",500000],UNIT["metre",1]]'
)
KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><name>a</name>
<ExtendedData><Data name="capacity"><value>3</value></Data></ExtendedData>
<Polygon><outerBoundaryIs><LinearRing><coordinates>8.1,47.1,0 8.2,47.1,0 8.2,47.2,0 8.1,47.1,0
</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></kml>"""
DJI = {"RelativeAltitude": 50, "GimbalPitchDegree": -90, "CalibratedFocalLength": 3600}
DJI |= {"CalibratedOpticalCenterX": 2000, "GimbalYawDegree": 10, "GpsLatitude": 47}

TRAFFIC = simulate([Vehicle(10, "north", "east", speed=30), Vehicle(70, "east", "west", "bus")], 2)


def write_files(folder, files):
    """Returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def written(write, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "file"), *arguments)
        return path.read_bytes()


def image_seeds():
    colours, deep = pyvips.Image.new_from_array(PIXELS[..., :3]), PIXELS * np.uint16(16)
    xmp = {f"drone-dji:{name}": value for name, value in DJI.items()}
    yield {"a.jpg": written(write_photo, PIXELS[..., :3], (8.5, 47.4), xmp)}
    yield {"a.bmp": cv2.imencode(".bmp", PIXELS[..., :3])[1].tobytes()}
    yield {"a.png": cv2.imencode(".png", deep)[1].tobytes()}
    yield {"a.webp": colours.webpsave_buffer(Q=99, keep=0)}
    yield {"a.tif": colours.tiffsave_buffer(tile=True, tile_width=16, tile_height=16, bigtiff=True)}
    for pixels in (PIXELS, deep):
        for tags in ({338: [0]}, {338: [2], 34735: [1, 1, 0, 0]}):
            yield {"a.tif": written(write_tiff, (PIXELS[:1, :1], {254: 1}), (pixels, tags))}


def check_image(path):
    with open_image(path) as opened:
        assert opened.measured.gsd is None or 0 < opened.measured.gsd < math.inf
        json.dumps([opened.photo, opened.pose], allow_nan=False)
        if opened.source().memory(64, 64) < 64 << 20 and opened.width * opened.height < 1e6:
            assert opened.pixels().shape == (opened.height, opened.width, 3)


def tag_seeds():
    """EXIF as libvips gives it, a tag on each line, and then the XMP."""
    exif = (
        "FocalLengthIn35mmFilm 24\nFocalLength 5/1\nFocalPlaneXResolution 600/1\n"
        "FocalPlaneResolutionUnit 4\nPixelXDimension 4000\nPixelYDimension 3000\n"
        "GPSLatitude 33/1 30/1 0/1\nGPSLatitudeRef S\nGPSLongitude 70/1 1/1 5/2\n"
        "GPSLongitudeRef W\nGPSAltitude 90/1\nDigitalZoomRatio 1/1\n"
        "DateTimeOriginal 2024:05:01 10:00:00\nOffsetTimeOriginal +02:00\n"
    )
    elements = (f"<drone-dji:{name}>{value}</drone-dji:{name}>" for name, value in DJI.items())
    yield {"tags": exif + "".join(elements)}
    yield {"tags": exif + "<x Camera:AboveGroundAltitude='100/1' Camera:Pitch='0'/>"}


def check_tags(path):
    lines = path.read_text(errors="replace").splitlines()
    exif = {name: value for name, _, value in (line.partition(" ") for line in lines)}
    photo = Photo(exif | read_xmp(path.read_bytes()), 400, 300)
    assert photo.measure().gsd is None or 0 < photo.measure().gsd < math.inf
    json.dumps([photo.facts(), photo.pose], allow_nan=False)


def sidecar_seeds():
    world = {"a.pgw": "0.1\n0\n0\n-0.1\n500000\n5000000\n"}
    notes = f"<SRS>{UTM}</SRS><GeoTransform>500000, 0.1, 0, 5000000, 0, -0.1</GeoTransform>"
    yield world | {"a.prj": UTM, "a.png": PNG}
    yield {"a.prj": UTM, "a.png": PNG} | world
    yield {"a.png.aux.xml": f"<PAMDataset>{notes}</PAMDataset>", "a.png": PNG}


def label_seeds():
    yolo = {"labels/a.txt": "0 0.5 0.5 0.1 0.1 0.9\n1 0.1 0.1 0.3 0.1 0.3 0.4\n"}
    alone = {
        "labels/a.csv": "x,y,class,score,width,height\n10.5,20,car,0.9,8,4\n30,40,bus,,,\n",
        "labels.json": json.dumps(COCO),
        "Annotations/a.xml": VOC,
        "via.csv": exports.via_csv(),
        "boxes.csv": "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,100,50,car,1,2,30,24",
        "annotations/a.txt": "10,10,20,8,1,4,0,0\n50,10,20,20,0,0,0,0\n",
        "gt/a.txt": "10 10 4 4 1 0\n",
    }
    beside_yolo = {
        "data.yaml": "train: list.txt\nval: [images]\nkpt_shape: [0, 2]\nnames:\n 0: car\n 1: bus",
        "train.txt": "./images/a.png\n",
        "classes.txt": "car\nbus\n",
        "credits.json": '{"licences": ["MIT"], "credits": ["A. Pilot"]}',
        "labelling.json": '{"labelled_by": "a model", "reviewed": ["images/a.png"]}',
    }
    tools = [(name, tool()) for tool, name in exports.DRAWING_TOOLS.items()]
    poses = ("labels/a.txt", "0 .7 .6 .2 .1 .7 .6 2 0 0 0\n0 .2 .2 .2 .1 .2 .2 1 .25 .2 1")
    for name, text in (*tools, *alone.items(), *yolo.items(), poses):
        yield {f"set/{name}": text, "set/images/a.png": PNG}
    for name, text in beside_yolo.items():
        files = {name: text, "images/a.png": PNG, "list.txt": "a.png"} | yolo
        yield {f"set/{name}": content for name, content in files.items()}


def check_labels(path):
    dataset = read_dataset(next(folder for folder in path.parents if folder.name == "set"))
    for samples in dataset.splits.values():
        summarize(samples)
        samples[0].region()
        objects = samples[0].objects
        assert ((objects.xy >= 0) & (objects.xy < (100, 50))).all()
        assert not ((objects.size < 0) | np.isinf(objects.size)).any()
        assert (objects.class_id < max(len(dataset.classes), 1)).all()


def write_kmz(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo("doc.kml"), KML, zipfile.ZIP_DEFLATED)


def zone_seeds():
    yield {"zones.kml": KML}
    yield {"zones.kmz": written(write_kmz)}
    for tool, name in exports.DRAWING_TOOLS.items():
        yield {name: tool(dot=False)}
    yield {"zones.geojson": json.dumps(GEOJSON)}
    yield {"zones.json": (FIXTURES / "v2/zones.json").read_bytes()}
    yield {"parking.json": json.dumps([{"points": RING}, {"points": RING[1:]}])}


def check_zones(path):
    zones = read_zones(path)
    raster = ZoneRaster(zones.zones, 100, 50)
    runs = raster.runs(raster.image)
    assert ((runs.start >= 0) & (runs.start < runs.stop) & (runs.stop <= 100)).all()
    assert read_zones(zones.to_geojson()).to_geojson() == zones.to_geojson()


def manifest_seeds():
    for path in sorted(FIXTURES.glob("*/*/manifest.json")):
        # Its long lists of numbers would take nearly all of the damage.
        stored = json.loads(path.read_bytes())
        yield {path.name: json.dumps(_shortened(stored))}
    classes = [{"name": name, "long": True, "parks": False} for name in stored["classes"]]
    yield {path.name: json.dumps(_shortened(stored) | {"format_version": 3, "classes": classes})}


def _shortened(value):
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    return [_shortened(item) for item in value[:8]] if isinstance(value, list) else value


def check_manifest(path):
    manifest = open_bundle(path.parent).manifest
    assert manifest.halo % manifest.stride == 0 and 0 < manifest.scale < math.inf
    assert manifest.class_names


def subtitle_seeds():
    for text in (
        "2022-06-21 16:07:57.120\n[focal_len: 24.00] [dzoom_ratio: 1.00] [latitude: 47.37] "
        "[longitude: 8.55] [rel_alt: 60.1 abs_alt: 480.2] [gb_yaw: 9 gb_pitch: -90 gb_roll: 0]",
        "HOME(8.1,47.1) 2017.08.05 14:11:51\nGPS(8.55,47.37,16) BAROMETER:31.9",
        "GPS (8.55, 47.37, 15), H 42.0m, G.PRY (-90.0°, 0.0°, 112.0°)",
    ):
        cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{text}\n" for n in (1, 2))
        yield {"a.srt": "\n".join(cues)}


def check_subtitles(path):
    log = FlightLog(path)
    for cue in filter(None, map(log.at, (0, 1.5, 2.5))):
        assert abs(cue.latitude) <= 90 and abs(cue.longitude) <= 180
        json.dumps(cue, allow_nan=False, default=str)


def position_seeds():
    yield {"geo.txt": "EPSG:4326\na.JPG -91.99 46.84 198.6 10 0 0\nb.JPG -91.98 46.85\n"}
    yield {"geo.txt": "WGS84 UTM 33N\na.JPG 500000 5000000 198.6\n"}


def check_positions(path):
    for position in read_positions(path).values():
        assert abs(position.latitude) <= 90
        json.dumps(position, allow_nan=False)


def record_seeds():
    lines = (FIXTURES / "v2/records.jsonl").read_text().splitlines()
    by_type = {json.loads(line)["type"]: line for line in reversed(lines)}
    yield {"a.jsonl": "\n".join([*reversed(by_type.values()), lines[-2], lines[-1]])}
    yield {"a.jsonl": "\n".join([by_type["crossing"], by_type["flow"], by_type["gap"]])}


def check_records(path):
    report(path, path.with_name("report"), time_zone="Europe/London")


def camera_seeds():
    yield {
        "site.toml": 'format_version = 1\n[[camera]]\nname = "gate"\nsource = "a.mp4"\nfps = 5\n'
        'zones = "a.json"\n[[camera]]\nname = "yard"\nsource = "-"\nraw = "64x48:nv12"\n'
        'scale = 0.5\nreuse = true\ntopic = "site/yard"\n'
    }


def write_film(path, options):
    source = "-v error -f lavfi -i testsrc=s=64x48:r=10:d=0.8 -f lavfi -i sine=r=44100:d=0.8"
    tags = "-metadata creation_time=2026-03-02T07:00:00Z -metadata date=2026-03-02T07:00:00"
    settings = f"{source} {tags} -threads 1 -g 4 -fflags +bitexact {options}"
    subprocess.run(["ffmpeg", *settings.split(), path], check=True)


def video_seeds():
    h264, h265 = (f"{CODECS[name]} -pix_fmt yuv420p" for name in ("h264", "h265"))
    for suffix, options in (
        ("mp4", f"{h264} -an -f mp4"),
        ("mp4", f"{h265} -movflags frag_keyframe+empty_moov -f mp4"),
        ("mkv", f"{h265} -c:a aac -f matroska"),
        ("flv", f"{h264} -an -f flv"),
        ("wmv", "-c:v wmv2 -an -f asf"),
        ("avi", f"{CODECS['jpeg']} -an -f avi"),
        ("mpg", f"{CODECS['mpeg2']} -an -f vob"),
        ("ts", f"{h264} -an -f mpegts"),
    ):
        yield {f"a.{suffix}": (film := written(write_film, options))}
        yield {f"a.{suffix}": film + written(write_film, f"-s 48x32 {options}")}


def check_video(path):
    feed, reached = open_feed(path, "bgr", None, 1, time_zone="UTC"), 0
    json.dumps([feed.rate, feed.length, feed.clock and feed.clock.to_record()], allow_nan=False)
    for item in feed.recorded():
        assert reached - 1e-6 <= item.elapsed < math.inf
        reached = item.until if isinstance(item, Gap) else item.elapsed
        assert item.elapsed <= reached < math.inf


def count_seeds():
    """What people write beside the records, and the recipe of a report."""
    with tempfile.TemporaryDirectory() as folder:
        review = CrossingReview(records := save(Path(folder, "a.jsonl"), TRAFFIC))
        review.correct(review.crossings[0].id, Correction("accepted", "van"))
        review.correct(review.crossings[3].id, Correction("rejected"))
        report(records, folder, 60, start="2026-07-01T07:00", title="Mill Road")
        files = {path.name: path.read_bytes() for path in Path(folder).glob("*.json*")}
    files["scheme.csv"] = "class,survey class,pcu\ncar,Light,1\nbus,Heavy,2.0\ntruck,-\n"
    files["manual.csv"] = "date,time,from,to,cars,bus,total\n01/07/2026,7:00-7:01,north,east,1,0,1"
    for name in sorted(files.keys() - {"a.jsonl"}):
        yield {name: files[name]} | files
    for text in (
        "start,end,line,direction,class,count\n2026-07-01T07:00+01:00,07:02,east,forward,car,1\n",
        "Site;Mill Road\ntime;north backward;east forward\n7.00 am;1;-\n0701;0;1\nTotal;1;1\n",
    ):
        yield {"manual.csv": text} | {name: files[name] for name in files.keys() - {"manual.csv"}}


def check_counts(path):
    if path.name == ".report.json":
        remake_report(path.parent)
        return
    records, truth, scheme = map(path.with_name, ("a.jsonl", "manual.csv", "scheme.csv"))
    compared = compare_counts(records, truth, scheme=scheme)
    json.dumps([compared.summary, compared.intervals], allow_nan=False, default=str)
    if path != truth:
        report(records, path.with_name("report"), scheme=scheme)


def write_store(path, records):
    with Store(path) as store:
        assert all(store.add(record, "site") for record in records)
    with closing(sqlite3.connect(path)) as database:  # or most damage would hit empty space
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA page_size = 512; VACUUM")


def store_seeds():
    """Each store as it is, and as the statements that make it, in which values are damaged."""
    bays = [site_records.frame(10 * n, {"A": n % 2 == 0, "B": True}) for n in range(3)]
    for records in (TRAFFIC, [*bays, site_records.gap(30), site_records.frame(40, {"A": None})]):
        with tempfile.TemporaryDirectory() as folder:
            write_store(path := Path(folder, "site.db"), records)
            write_store(empty := Path(folder, "empty.db"), [])
            with closing(sqlite3.connect(path)) as database:
                rows = [line for line in database.iterdump() if line.startswith("INSERT")]
            yield {"site.db": path.read_bytes()}
            rows = [row for row in rows if '"outbox"' not in row]
            yield {"rows.sql": "\n".join(rows), "empty.db": empty.read_bytes()}


def check_store(path):
    """It is reported, and then a camera goes on in it."""
    with tempfile.TemporaryDirectory() as folder:
        stored = path.with_name("empty.db") if path.suffix == ".sql" else path
        copy = write_files(Path(folder), {"site.db": stored.read_bytes()})
        if path != stored:
            with closing(sqlite3.connect(copy)) as database, suppress(sqlite3.Error, ValueError):
                database.executescript(path.read_text())
        try:
            report(copy, Path(folder, "report"), time_zone="UTC")
        finally:
            with Store(copy) as store:
                store.capacities("north")
                for record in (site_records.frame(50, {"A": True}), *TRAFFIC[:3]):
                    store.add(record, "site")


TARGETS = {
    "images": (image_seeds, check_image),
    "tags": (tag_seeds, check_tags),
    "sidecars": (sidecar_seeds, lambda path: check_image(path.with_name("a.png"))),
    "labels": (label_seeds, check_labels),
    "zones": (zone_seeds, check_zones),
    "manifests": (manifest_seeds, check_manifest),
    "subtitles": (subtitle_seeds, check_subtitles),
    "positions": (position_seeds, check_positions),
    "records": (record_seeds, check_records),
    "cameras": (camera_seeds, read_cameras),
    "videos": (video_seeds, check_video),
    "counts": (count_seeds, check_counts),
    "stores": (store_seeds, check_store),
}
