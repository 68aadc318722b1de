import json

import cv2
import numpy as np
import pytest

from edgecount_runtime import EdgecountError, ImageError, count_record, load, watch
from edgecount_runtime.detection.coverage import cell_coverage
from edgecount_runtime.images import read_image
from edgecount_runtime.zones import read_zones
from scenery import box, write_zones
from squares import draw_squares
from support import car_park, save_image

WIDTH, HEIGHT = 645, 551
BORDER = [[301.3, 0], [250.5, 200.5], [411, 330.7], [120.2, HEIGHT]]
HALVES = {"west": [[0, 0], *BORDER, [0, HEIGHT]], "east": [[WIDTH, 0], *BORDER, [WIDTH, HEIGHT]]}


@pytest.fixture(params=["bundle", "peaks_bundle"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def image():
    return car_park(656, 560).image[:HEIGHT, :WIDTH]


def counter(model, **options):
    return load(model, "onnxruntime", "fp32", **options)


def counts(result):
    return {name: zone["count"] for name, zone in result.zones.items()}


@pytest.mark.parametrize("scale", [1, 0.9])
def test_a_partition_sums_to_the_total_whatever_the_tiles(model, image, tmp_path, scale):
    zones, total = write_zones(tmp_path, HALVES), counter(model, scale=scale).count(image).count
    whole, tiled = (
        counter(model, zones=zones, tile=t, scale=scale).count(image) for t in (None, 400)
    )
    assert tiled.tiles > whole.tiles and min(counts(whole).values()) > 5
    assert counts(tiled) == pytest.approx(counts(whole), abs=1e-3)
    assert [sum(counts(tiled).values()), tiled.count] == pytest.approx([total] * 2, abs=1e-3)


def test_a_zone_holds_the_points_inside_it(peaks_bundle, image, tmp_path):
    outline, hole = box(100, 90, 600, 500), box(200, 200, 400, 400)
    parts = [[outline, hole], [box(250, 250, 350, 350)]]
    (tmp_path / "z.json").write_text(json.dumps({"type": "MultiPolygon", "coordinates": parts}))
    points = counter(peaks_bundle).count(image).points
    a, b, c = (((points >= r[0]) & (points < r[2])).all(axis=1) for r in (*parts[0], *parts[1]))
    result = counter(peaks_bundle, zones=tmp_path / "z.json", tile=400).count(image)
    np.testing.assert_allclose(result.points, points[a & ~b | c], atol=0.01)
    assert counts(result) == {"zone-1": len(result.points)} and result.density.sum() == result.count


def test_tiles_without_a_zone_are_skipped(bundle, image, tmp_path):
    zones = write_zones(tmp_path, {"a": box(8, 8, 120, 120), "b": box(568, 488, 640, 544)})
    full = counter(bundle, tile=320).count(image)
    zoned, path = counter(bundle, zones=zones, tile=320), save_image(tmp_path / "a.png", image)
    expected = {"a": full.density[1:15, 1:15].sum(), "b": full.density[61:68, 71:80].sum()}
    for result in zoned.count(path), zoned.count(path, heatmap=tmp_path / "heat.jpg"):
        assert result.tiles == 2 < full.tiles and counts(result) == pytest.approx(
            expected, abs=1e-3
        )
    skipped = np.s_[200:400, 200:400]
    assert (
        np.abs(read_image(tmp_path / "heat.jpg")[skipped] - image[skipped].astype(int)).mean() < 5
    )


def test_overlaps_count_once_and_capacity_gives_occupancy(bundle, image, tmp_path, caplog):
    outlines = {
        "all": box(3, 3, 500, 500),
        "part": box(3, 3, 300, 500),
        "away": box(700, 0, 800, 9),
    }
    zones = write_zones(tmp_path, outlines, capacity=900)
    result = counter(bundle, zones=zones, zones_size=(WIDTH, HEIGHT)).count(image)
    count = result.count
    expected = {"count": count, "capacity": 900, "free": 900 - count, "occupancy": count / 900}
    assert result.zones["all"] == pytest.approx(expected | {"taken": round(count)})
    assert result.zones["away"] == {
        "count": None,
        "capacity": 900,
        "taken": 0,
        "unknown": 900,
        "in_view": 0,
    }
    assert "outside it: away" in caplog.text
    taken = round(count) + round(result.zones["part"]["count"])
    assert result.spaces == {"capacity": 2700, "taken": taken, "free": 1800 - taken, "unknown": 900}


def test_a_zone_that_mostly_misses_the_image_is_not_an_empty_car_park(
    bundle, image, tmp_path, caplog
):
    zones = write_zones(tmp_path, {"lot": box(WIDTH - 100, 0, WIDTH + 900, 500)}, capacity=900)
    result = counter(bundle, zones=zones, zones_size=(WIDTH, HEIGHT)).count(image)
    assert "mostly outside" in caplog.text and result.spaces["unknown"] == 810
    lot = result.zones["lot"]
    assert lot["free"] == pytest.approx(90 - lot["count"]) and lot["in_view"] == 0.1


def test_a_zone_that_is_outside_or_transparent_has_no_count(squares, tmp_path):
    image = np.full((80, 160, 4), (0, 0, 0, 255), np.uint8)
    image[:, 80:, 3] = 0
    outlines = {name: box(x, 0, x + 70, 80) for name, x in (("in", 0), ("clear", 85), ("out", 200))}
    zones = write_zones(tmp_path, outlines)
    result = counter(squares, zones=zones, zones_size=(160, 80)).count(image)
    assert counts(result) == {"in": 0, "clear": None, "out": None}
    assert "classes" not in result.zones["out"]


@pytest.mark.parametrize("outline", [box(40, 0, 480, 100), box(40, 0, 200, 240)])
def test_zones_that_were_drawn_on_a_larger_image_need_its_size(squares, tmp_path, outline):
    image, zones = draw_squares(320, 160)[0], write_zones(tmp_path, {"lot": outline})
    with pytest.raises(ImageError, match=r"well outside its 320×160.*`zones_size`"):
        counter(squares, zones=zones).count(image)
    with pytest.raises(ImageError, match="`zones_size`"):
        next(watch(counter(squares, zones=zones), [image]))
    assert counter(squares, zones=zones, zones_size=(480, 240)).count(image).count > 0


def test_zones_without_a_size_serve_only_the_size_that_they_first_met(squares, tmp_path, caplog):
    image, _ = draw_squares(320, 160)
    larger = cv2.resize(image, None, fx=1.25, fy=1.25, interpolation=cv2.INTER_NEAREST)
    zones = write_zones(tmp_path, {"west": box(0, 0, 240, 160)})
    unsized, sized = (counter(squares, zones=zones, zones_size=s) for s in (None, (320, 160)))
    assert count_record(unsized, "a", unsized.count(image))["zones_size_assumed"]
    assert "taken to be drawn on 320×160" in caplog.text
    with pytest.raises(ImageError, match=r"400×200.*320×160.*image_size"):
        unsized.count(larger)
    with pytest.raises(ImageError, match=r"400×200.*320×160.*image_size"):
        next(watch(unsized, [larger]))
    result = sized.count(larger)
    assert len(result.objects) == 6 and "zones_size_assumed" not in count_record(sized, "a", result)


def test_zones_drawn_in_a_gis_over_a_plain_photo(bundle, image, tmp_path):
    expected = counts(counter(bundle, zones=write_zones(tmp_path, HALVES)).count(image))
    hanging = {name: [[x, -y] for x, y in outline] for name, outline in HALVES.items()}
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
    result = counter(bundle, zones=write_zones(tmp_path, hanging, crs=crs)).count(image)
    assert counts(result) == pytest.approx(expected)


def test_cell_weights_agree_with_the_pixels_that_a_shape_holds(bundle, image):
    rng, whole = np.random.default_rng(0), counter(bundle).count(image)
    rings = rng.uniform(-50, 700, (6, 3, 1, 1, 2)) + rng.uniform(-150, 150, (6, 3, 2, 5, 2))
    zones = read_zones([{"type": "MultiPolygon", "coordinates": r.tolist()} for r in rings])
    result = counter(bundle, zones=zones, tile=320).count(image)
    centres = np.stack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), axis=-1) + 0.5
    for zone, parts in zip(zones.zones, rings, strict=True):
        inside = np.any([encloses(a, centres) ^ encloses(b, centres) for a, b in parts], axis=0)
        assert (zone.shape.holds(centres[0, :, 0], centres[:, 0, 1]) == inside).all()
        expected = (whole.density * cell_coverage(inside, 8)).sum()
        assert result.zones[zone.name]["count"] == pytest.approx(expected, abs=1e-3)


def encloses(ring, points):
    x, y = np.moveaxis(points, -1, 0)
    inside = np.zeros(x.shape, bool)
    for (x0, y0), (x1, y1) in zip(ring, np.roll(ring, 1, axis=0), strict=True):
        inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def test_masks(model, image, tmp_path):
    mask = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    mask[:, :304, 0] = mask[:, 304:, 2] = 255
    halves = {"red": box(0, 0, 304, HEIGHT), "east": box(304, 0, WIDTH, HEIGHT)}
    expected = counts(counter(model, zones=write_zones(tmp_path, halves)).count(image))
    (tmp_path / "two.jpg.json").write_text('{"Blue": {"name": "east", "capacity": 9}}')
    result = counter(model, zones=save_image(tmp_path / "two.jpg", mask), tile=400).count(image)
    assert counts(result) == pytest.approx(expected, abs=1e-3) and result.zones["east"]["free"] == 0
    white = save_image(tmp_path / "lot.png", cv2.resize(mask[..., 0], None, fx=2, fy=2))
    assert counts(counter(model, zones=white).count(image)) == pytest.approx(
        {"lot": expected["red"]}
    )


@pytest.mark.parametrize("level", [0, 1, 128])
def test_a_mask_of_greys_is_refused(tmp_path, level):
    with pytest.raises(EdgecountError, match="paint zones on black"):
        read_zones(save_image(tmp_path / "m.png", np.full((40, 40), level, np.uint8)))


def test_files_as_people_save_them(tmp_path):
    feature = {
        "properties": {"Name": " Süd ", "CAPACITY": "12"},
        "geometry": {"type": "Polygon", "coordinates": [[[0, 0, 5], [9, 0, 5], [9, 9, 5]]]},
    }
    text = json.dumps(feature, indent=1, ensure_ascii=False).replace("\n", "\r\n\r\n")
    (tmp_path / "z.GeoJSON").write_bytes(text.encode("utf-8-sig"))
    (zone,) = read_zones(tmp_path / "z.GeoJSON").zones
    assert (zone.name, zone.capacity, zone.shape.bounds()) == ("Süd", 12, (0, 0, 9, 9))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"b"', '"a"', "2 zones are named 'a'"),
        ("Polygon", "LineString", "feature 1: the geometry is a LineString"),
        ("77", '"1.200"', "capacity"),
        ("77", "0", "capacity"),
        ('"b"', '"a\\u0000b"', "NUL"),
        ("[50, 0]", "[NaN, 0]", "finite"),
        ("[50, 0]", "50", "rings of corners"),
        ("60", "0", "no area"),
        (",", ";", "not JSON"),
    ],
)
def test_faults_in_a_file_are_named(tmp_path, old, new, cause):
    path = write_zones(tmp_path, {"a": box(0, 0, 50, 60), "b": box(1, 1, 9, 9)}, capacity=77)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(EdgecountError, match=cause):
        read_zones(path)


@pytest.mark.parametrize(
    ("outline", "members", "cause"),
    [
        (box(13.40, 52.51, 13.41, 52.52), {}, "map coordinates"),
        (box(700, 0, 800, 100), {}, "no zone"),
        (box(0, 0, 99, 99), {"image_size": [1920, 1080]}, "draw the zones again"),
    ],
)
def test_zones_for_another_image_are_refused(bundle, image, tmp_path, outline, members, cause):
    with pytest.raises(ImageError, match=cause):
        counter(bundle, zones=write_zones(tmp_path, {"a": outline}, **members)).count(image)


def test_evaluation_refuses_zones(bundle, tmp_path):
    from edgecount.counting.evaluation import evaluate_samples

    with pytest.raises(EdgecountError, match="drop `zones`"):
        evaluate_samples(counter(bundle, zones=write_zones(tmp_path, HALVES)), "val", [])
