"""The automatic scale, with a bundle that finds squares, and is surest of those up to 12 px."""

from datetime import datetime

import cv2
import numpy as np
import pytest

from edgecount.scenes.flights import write_photo
from edgecount_runtime import (
    AllObjects,
    BudgetError,
    LoadOptions,
    Objects,
    count_record,
    load,
    load_variant,
    watch,
)
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.counting.stream import StreamCounter
from edgecount_runtime.detection.auto_scale import ScaleFinder, Sizes
from edgecount_runtime.detection.detail import Detail
from edgecount_runtime.images import image_gsd
from scenery import box
from squares import build_bundle, draw_squares
from support import CPU_BACKENDS, save_image

FAR, TRUTH = draw_squares(320, 240, sides=(8, 10), faintest=220)
NEAR = FAR.repeat(3, axis=0).repeat(3, axis=1)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("sized"), surest_side=12)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_a_scene_three_times_closer_is_counted_at_a_third(model, backend):
    counter, everything = load(model, backend), AllObjects(0.3)
    far, near = counter.count(FAR), counter.count(NEAR, collectors=[everything])
    assert (far.scale, far.scale_source) == (1, None)
    assert (near.scale, near.scale_source) == (pytest.approx(1 / 3), "objects")
    assert count_record(counter, "a", near)["scale"] == near.scale
    assert near.count == pytest.approx(far.count, abs=0.01) == pytest.approx(len(TRUTH), abs=0.01)
    np.testing.assert_array_equal(everything.objects.xy, near.points)
    assert counter.count(NEAR).count == pytest.approx(near.count)


def test_any_other_word_on_the_scale_turns_it_off(model, tmp_path):
    exported = build_bundle(tmp_path, surest_side=12, fixed_scale=True)
    bundle = open_bundle(model)
    counters = [
        load(model, scale=1),
        load(exported),
        load_variant(bundle, bundle.manifest.variants[0], LoadOptions()),
    ]
    image = NEAR[:240, :720]
    assert [counter.count(image).scale for counter in counters] == [1, 1, 1]
    assert load(model).count(image, scale=1).scale == 1 > load(model).count(image).scale


def test_the_scale_does_not_depend_on_the_tiles_or_on_min_score(model, tmp_path):
    path = save_image(tmp_path / "a.png", NEAR[:240, :720])
    assert load(model, tile=240, min_score=1).count(path).scale == pytest.approx(1 / 3)


def test_a_stream_keeps_its_scale_while_the_road_is_empty(model):
    near = NEAR[:240, :480]
    counter = StreamCounter(load(model), "camera")
    counter.fit((480, 240), held=0)
    scales = [counter.count(frame).scale for frame in [near, *[0 * near] * 40]]
    assert scales == pytest.approx([1 / 3] * 41)


def test_a_zone_decides_the_scale_unless_there_are_lines(model):
    frame = np.zeros((240, 960, 3), np.uint8)
    frame[:, :320], frame[:, 480:] = FAR, NEAR[:240, :480]
    zone = {"type": "Polygon", "coordinates": [box(480, 0, 960, 240)]}
    line = {"type": "LineString", "coordinates": [[0, 100], [320, 100]]}
    files = ([zone], [line], [zone, line])
    scales = [next(watch(load(model, zones=z), [frame], source_fps=1))["scale"] for z in files]
    assert scales == pytest.approx([1 / 3, 1, 1])


def test_a_photo_whose_objects_belie_its_height_is_counted_by_their_sizes(tmp_path):
    pixels = draw_squares(640, 400, sides=(24, 26), faintest=250)[0]
    tags = {"drone-dji:RelativeAltitude": 40, "drone-dji:GimbalPitchDegree": -90}
    write_photo(path := tmp_path / "a.jpg", pixels, (8.5, 47.4), tags, 24, datetime(2026, 5, 1))
    stated = image_gsd(path)
    right, wrong = (
        load(build_bundle(tmp_path / f"{side}", gsd=stated, object_size=(side, side, side))).count(
            path
        )
        for side in (25, 10)
    )
    assert (right.scale, right.gsd, right.gsd_source) == (1, stated, "photo")
    assert (wrong.scale, wrong.gsd / stated) == pytest.approx((0.4, 0.4), rel=0.15)
    assert wrong.gsd_source == wrong.scale_source == "objects"


def test_an_enlarged_picture_is_soft_whatever_the_tiles(model):
    def sharpness(image, **options):
        detail = Detail()
        load(model, "onnxruntime", scale=1, **options).count(image, collectors=[detail])
        return detail.sharpness

    texture = np.random.default_rng(0).integers(0, 20, (60, 90, 3), np.uint8)
    enlarged = cv2.resize(
        FAR[:60, :90] // 2 + texture, None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC
    )
    assert sharpness(enlarged) == pytest.approx(sharpness(enlarged, tile=168))
    assert sharpness(enlarged) < 0.11 < 0.2 < sharpness(FAR)
    assert load(model, "onnxruntime").count(enlarged).scale < 1


def test_an_inexact_network_is_refused_a_budget_in_which_it_cannot_look(tmp_path):
    counter = load(build_bundle(tmp_path, surest_side=20, exact=False), "onnxruntime", threads=1)
    frame = np.zeros((400, 400, 3), np.uint8)
    for left in (40, 120, 200, 280):
        frame[40:48, left : left + 8] = 255
    counter.budget.load_opencv()
    counter.budget.limit = counter.budget.spent + (40 << 20)
    assert counter.count(frame, scale=1).count == pytest.approx(4)
    with pytest.raises(BudgetError, match="smallest that would do"):
        counter.count(frame)


class Scene:
    """Stands for a model that sees objects of 10 to 200 px, and is surest from 25 to 90 px.

    A larger one still adds a half to its count.
    """

    def __init__(self, *sides):
        self.sides, self.work = np.array(sides, float), 0.0

    def __call__(self, factor):
        self.work += factor**2
        seen, sizes = self.sides * factor, Sizes(threshold=0.3)
        score = np.where((seen >= 25) & (seen <= 90), 0.8, 0.55)
        sides = np.stack([self.sides] * 2, axis=1)
        found = Objects.of(sides, sides, score=score)[(seen >= 10) & (seen <= 200)]
        sizes.include(found, len(found) + (seen > 200).sum() / 2)
        return sizes


@pytest.mark.parametrize("size", [(1280, 720), (4000, 3000)])
@pytest.mark.parametrize(
    ("sides", "factor"),
    [
        ([], 1),
        ([35] * 20, 1),
        ([120] * 20, 1 / 3),
        ([260], 1 / 3),
        ([500] * 3, 1 / 9),
        ([13] * 20, 2),
        ([16] * 15 + [22] * 5, 2),  # a far view, whose sizes a model overrates
        ([11, 11], 1),  # a few distant vehicles
        ([11] * 12 + [30] * 6, 1),  # a view along a road
        ([20] * 20 + [250] * 3, 1),  # roofs that look like cars from afar
        ([*range(15, 200, 10)], 1),  # from near to far: shrinking would lose the far ones
        ([260, 260, 15], 1),  # likewise, though the near ones are the clearer
        ([95] * 20, 1 / 3),
        ([75] * 20, 1),
    ],
)
def test_which_scale_wins(size, sides, factor):
    assert ScaleFinder(35, *size).choose(Scene(*sides)) == factor


@pytest.mark.parametrize(
    ("sharpness", "sides", "factor"),
    [
        (0.09, [], 1 / 2),
        (0.04, [], 1 / 3),
        (0.04, [100] * 5, 1 / 3),
        (0.04, [22] * 5, 1),  # they would be too small
        (0.04, [13] * 20, 1),  # out of focus: neither shrunk nor enlarged
        (0.04, [35] * 5, 1),  # the model is sure of them as they are
    ],
)
def test_a_soft_frame_is_shrunk_as_far_as_its_objects_allow(sharpness, sides, factor):
    def measure(factor):
        sizes = Scene(*sides)(factor)
        sizes.energy[:] = (sharpness / factor**2, 1)
        return sizes

    assert ScaleFinder(35, 1280, 720).choose(measure) == factor


def test_objects_that_the_model_learnt_are_not_enlarged():
    assert ScaleFinder(35, 1280, 720, least=11).choose(Scene(*[16] * 20)) == 1


def test_an_ordinary_frame_is_counted_once_and_a_close_photo_only_when_shrunk():
    ordinary, close = Scene(*[35] * 9), Scene(*[120] * 9)
    ScaleFinder(35, 1920, 1080).choose(ordinary)
    ScaleFinder(35, 4000, 3000).choose(close)
    assert (ordinary.work, close.work) == (1, pytest.approx(1 / 9))


@pytest.mark.parametrize("first", [[], [120] * 5, [13] * 20])
def test_a_stream_spends_under_a_twentieth_on_looking(first):
    finder, empty = ScaleFinder(35, 1280, 720), Scene()
    factor = finder.choose(Scene(*first))
    assert {finder.choose(empty) for _ in range(3000)} == {factor}
    assert empty.work < 1.05 * 3000 * factor**2


def test_a_stream_follows_a_zoom_and_ignores_one_lorry_that_passes_close():
    finder = ScaleFinder(35, 1280, 720)

    def after(frames, *sides):
        return [finder.choose(Scene(*sides)) for _ in range(frames)]

    assert set(after(100, 20, 25) + after(40, 260)) == {1}
    assert after(300, 150, 150, 150)[-1] == 1 / 3
    assert after(1000, 20, 25)[-1] == 1
