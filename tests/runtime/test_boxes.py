"""A user's detector in the runtime: NMS, padding, shrinking, and slicing with each object once."""

import cv2
import msgspec
import numpy as np
import pytest

from detectors import SIZE, build_detector_bundle, draw
from edgecount_runtime import AllObjects, BudgetError, EdgecountError, Objects, load, watch
from edgecount_runtime.bundle import Boxes, open_bundle
from edgecount_runtime.detection import Grid
from edgecount_runtime.detection.seams import Seams
from edgecount_runtime.errors import BundleError
from edgecount_runtime.images import read_image
from scenery import box
from squares import assert_same_objects, draw_squares
from support import CPU_BACKENDS


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return build_detector_bundle(tmp_path_factory.mktemp("boxes") / "squares", shrinks_up_to=512)


@pytest.fixture(scope="module")
def counter(bundle):
    return load(bundle, "onnxruntime", threads=1)


def decoded(rows, scores, **settings):
    maps = {"boxes": np.float32(rows).T, "scores": np.float32(scores).T}
    return Boxes(64, 64, len(rows), **settings).objects(maps)


def test_one_vehicle_is_never_both_a_car_and_a_truck():
    rows, scores = [(20, 20, 10, 10), (21, 20, 10, 10)], [(0.5, 0.3), (0, 0.6)]
    assert decoded(rows, scores).class_id.tolist() == [1]
    assert decoded(rows, scores, same_class_iou=1).class_id.tolist() == [1]
    assert len(decoded(rows, [(0.5, 0), (0.6, 0)], same_class_iou=1)) == 2


def test_nms_is_opencvs_for_more_boxes_than_one_block():
    rng = np.random.default_rng(0)
    rows, scores = rng.uniform((0, 0, 10, 10), (200, 200, 40, 40), (600, 4)), rng.random(600)
    corners = np.hstack([rows[:, :2] - rows[:, 2:] / 2, rows[:, 2:]])
    kept = cv2.dnn.NMSBoxes(corners.tolist(), scores.tolist(), 0.25, 0.45)
    np.testing.assert_allclose(decoded(rows, scores[:, None]).xy, rows[kept, :2], atol=1e-4)


def test_slanted_boxes_side_by_side_stay_though_their_hulls_overlap():
    slant = np.pi / 4
    rows = [(30, 30, 40, 6, slant), (35, 25, 40, 6, slant), (31, 31, 40, 6, slant)]
    found = decoded(rows, [[0.9], [0.8], [0.7]])
    np.testing.assert_allclose(found.xy, [(30, 30), (35, 25)])
    np.testing.assert_allclose(found.size, 46 / np.sqrt(2), rtol=1e-5)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("size", [SIZE, (161, 83)])
def test_a_frame_that_fits_is_not_rescaled(bundle, backend, size):
    image, truth = draw_squares(*size, faintest=200)
    result = load(bundle, backend, threads=1).count(image)
    assert (result.scale, result.tiles, result.count) == (1, 1, len(truth))
    assert_same_objects(result.objects, truth)


def test_a_larger_frame_is_shrunk_unless_a_scale_is_given(counter):
    image = draw(512, 256, (100, 100, 0), (400, 60, 2))
    shrunk, sliced = counter.count(image), counter.count(image, scale=1)
    assert (shrunk.scale, shrunk.tiles, sliced.tiles) == (0.5, 1, 6)
    assert_same_objects(shrunk.objects, sliced.objects)
    assert counter.count(image[:, :258]).tiles == counter.count(image[:193, :100]).tiles == 1


@pytest.mark.parametrize("size", [(901, 701), (1203, 85), (83, 650)])
def test_a_large_image_is_sliced_with_each_object_once(counter, size, tmp_path):
    image, truth = draw_squares(*size, faintest=200)
    cv2.imwrite(str(tmp_path / "large.png"), image[..., ::-1])
    result = counter.count(tmp_path / "large.png", heatmap=tmp_path / "seen.png")
    assert result.scale == 1 and result.tiles > 3
    assert_same_objects(result.objects, truth)
    columns, rows = (result.points // 8).astype(int).T
    assert (result.density[rows, columns] == 1).all()
    assert read_image(tmp_path / "seen.png").any()


@pytest.mark.parametrize("seed", range(4))
def test_seams_join_pieces_in_any_order(seed):
    """Each tile sees its part of every box, a little off. Some are wider than the overlap."""
    rng, grid = np.random.default_rng(seed), Grid(8, 16)
    columns, rows = list(grid.spans(600, 160)), list(grid.spans(430, 160))
    tiles = grid.tiles(600, 430, 160, 160)
    centres = np.mgrid[50:560:100, 50:400:100].reshape(2, -1).T + rng.uniform(-8, 8, (24, 2))
    truth = Objects.of(centres, rng.uniform(20, 80, (24, 2)), score=rng.uniform(0.5, 1, 24))
    seams, found = Seams(columns, rows, tiles, 0.25), {}
    for number in rng.permutation(len(tiles)):
        x, y = tile = tiles[number]
        corners = truth.xyxy + rng.uniform(-1, 1, (24, 4))
        corners = corners.clip([x.start, y.start] * 2, [x.stop, y.stop] * 2)
        low, high = corners[:, :2], corners[:, 2:]
        seen = Objects.of((low + high) / 2, high - low, score=truth.score)
        found.update(seams.add(tile, seen[(seen.size > 3).all(axis=1)]))
    assert found.keys() == set(tiles)
    assert_same_objects(Objects.concatenate(found.values()), truth, pixels=3)


def zone(name, corners, **more):
    geometry = {"type": "Polygon", "coordinates": [corners]}
    return {"properties": {"name": name, **more}, "geometry": geometry}


def test_a_zone_of_a_large_image_needs_only_the_tiles_around_it(counter):
    image, truth = draw_squares(1200, 160, faintest=200)
    result = counter.count(image, zones=[zone("west", box(0, 0, 240, 160))])
    assert_same_objects(result.objects, truth[truth.xy[:, 0] < 240])
    assert result.tiles < counter.count(image).tiles


def test_a_person_never_takes_a_bay(counter):
    bays = [zone(f"{x}", box(x - 20, 70, x + 20, 120), capacity=1) for x in (40, 140)]
    result = counter.count(draw(*SIZE, (40, 96, 0), (140, 96, 1)), zones=bays)
    assert [bay["occupied"] for bay in result.zones.values()] == [True, False]


def test_lines(bundle):
    line = {"geometry": {"type": "LineString", "coordinates": [[20, 96], [180, 96]]}}
    frames = [draw(200, 192, (140, 20 + 8 * step, 2)) for step in range(20)]
    records = watch(load(bundle, "onnxruntime", zones=[line]), frames, source_fps=10)
    assert [r["class"] for r in records if r["type"] == "crossing"] == ["truck"]


@pytest.mark.parametrize("width", [200, 900])
def test_a_tracker_gets_the_faint_candidates(counter, width):
    faint = AllObjects(0.1)
    assert counter.count(draw(width, 100, (190, 50, 0)) // 5, collectors=[faint]).count == 0
    assert len(faint.objects) == 1


def test_transparent_areas_hold_nothing(counter):
    image = np.dstack([draw(900, 100, (50, 50, 0), (800, 50, 0)), np.full((100, 900), 255, "u1")])
    image[:, 600:, 3] = 0
    assert counter.count(image).points.tolist() == [[50, 50]]


def test_refusals(bundle):
    with pytest.raises(EdgecountError, match="only tiles of 256×192"):
        load(bundle, tile=512)
    with pytest.raises(BudgetError, match="the smallest that would do"):
        load(bundle, "onnxruntime", max_memory="4M").count(draw(*SIZE))


def test_a_manifest_that_does_not_describe_the_graph_is_damage(tmp_path):
    manifest = open_bundle(build_detector_bundle(tmp_path)).manifest
    msgspec.structs.replace(manifest, outputs={"boxes": 4, "scores": 2}).write(tmp_path)
    with pytest.raises(BundleError, match="not a detector's boxes and scores"):
        load(tmp_path)
