"""Objects and classes, with a bundle whose right answers are known exactly."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from edgecount_runtime import (
    AllObjects,
    BundleError,
    Collector,
    EdgecountError,
    Objects,
    count_record,
    load,
)
from edgecount_runtime.bundle.readout import Peaks
from edgecount_runtime.images import read_image
from scenery import box, write_zones
from squares import (
    CLASSES,
    OUTPUTS,
    SPACED,
    assert_same_objects,
    build_bundle,
    draw_squares,
    speckles,
)
from support import CPU_BACKENDS, car_park

IMAGE, TRUTH = draw_squares()


def by_class(objects):
    return dict(zip(CLASSES, np.bincount(objects.class_id, minlength=3), strict=True))


@pytest.fixture(scope="module")
def squares_by_peaks(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("peaks"), readout=Peaks(0.3, 1))


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("tile", [None, 88, 168])
def test_objects_and_classes_are_right_whatever_the_tiling(squares, backend, tile):
    result = load(squares, backend, tile=tile).count(IMAGE[:163, :243])
    truth = TRUTH[(TRUTH.xy < (240, 160)).all(axis=1)]
    assert_same_objects(result.objects, truth)
    assert result.points is result.objects.xy
    assert result.classes == pytest.approx(by_class(truth), abs=1e-3)
    assert sum(result.classes.values()) == pytest.approx(result.count, rel=1e-12)


def test_objects_are_in_pixels_of_the_original(squares):
    result = load(squares, scale=0.5).count(IMAGE.repeat(2, axis=0).repeat(2, axis=1))
    assert_same_objects(result.objects, TRUTH.scaled(2), pixels=2.1)


def test_peaks_are_the_objects_that_are_counted(squares_by_peaks):
    result = load(squares_by_peaks, tile=200).count(IMAGE)
    assert result.count == len(result.objects) == len(TRUTH)
    assert result.classes == by_class(TRUTH)


@pytest.mark.parametrize("by", ["readout", "locator"])
def test_a_spacing_parts_neighbours_whatever_the_tiling(squares_by_peaks, tmp_path, by):
    image = speckles()
    bundle = build_bundle(tmp_path, **{by: SPACED if by == "readout" else SPACED.decoder})
    whole, tiled = (load(bundle, tile=tile).count(image) for tile in (None, 96))
    assert tiled.tiles > whole.tiles == 1
    assert_same_objects(tiled.objects, whole.objects)
    assert len(whole.objects) > 1.5 * load(squares_by_peaks).count(image).count
    load(bundle, tile=96).count(image, collectors=[weak := AllObjects(0.1)])
    assert_same_objects(weak.objects[weak.objects.score > 0.3], whole.objects)


@pytest.mark.parametrize("changes", [{"readout": SPACED}, {"locator": SPACED.decoder}])
@pytest.mark.parametrize("lacking", ["offset", "log_size"])
def test_a_spacing_is_refused_without_its_outputs(tmp_path, changes, lacking):
    outputs = {name: channels for name, channels in OUTPUTS.items() if name != lacking}
    with pytest.raises(BundleError, match="a spacing needs the outputs 'offset' and 'log_size'"):
        load(build_bundle(tmp_path, outputs=outputs, **changes))


@pytest.mark.parametrize("min_score", [None, 0.75])
def test_objects_are_counted_in_whole_numbers_that_agree(squares_by_peaks, tmp_path, min_score):
    image = IMAGE.copy()
    image[..., 1] = np.maximum(image[..., 1], image[..., 0].clip(1) - 1)  # red is nearly green
    zones = write_zones(tmp_path, {"west": box(0, 0, 160, 320), "all": box(0, 0, 480, 320)})
    counter = load(squares_by_peaks, tile=200, zones=zones)
    every, result = counter.count(image), counter.count(image, min_score=min_score)
    found = every.objects[every.objects.score >= (min_score or 0)]
    assert len(found) < len(TRUTH) if min_score else len(found) == len(TRUTH)
    assert_same_objects(result.objects, found)
    assert result.density.sum() == len(found)
    record = count_record(counter, "a", result)
    parts = [(record, found), (record["zones"]["all"], found)]
    for figures, objects in [*parts, (record["zones"]["west"], found[found.xy[:, 0] < 160])]:
        assert (figures["count"], figures["classes"]) == (len(objects), by_class(objects))
        assert {type(n) for n in (figures["count"], *figures["classes"].values())} == {int}


def test_format_1_has_one_class_and_objects_only_by_peaks(bundle, peaks_bundle):
    counter = load(bundle)
    by_sum, by_peaks = counter.count(car_park().image), load(peaks_bundle).count(car_park().image)
    assert by_sum.objects is None and by_sum.points is None
    assert count_record(counter, "a", by_sum)["classes"] == {"object": by_sum.count}
    assert len(by_peaks.objects) == by_peaks.count and np.isnan(by_peaks.objects.size).all()


def test_min_score_filters_objects_and_leaves_a_sum(squares):
    counter = load(squares, min_score=0.75)
    strong, every = counter.count(IMAGE), counter.count(IMAGE, min_score=0)
    assert 0 < len(strong.objects) < len(every.objects) and strong.count == every.count
    assert_same_objects(strong.objects, every.objects[every.objects.score >= 0.75])


def test_transparent_objects_are_left_out(squares):
    alpha = np.full(IMAGE.shape[:2], 255, np.uint8)
    alpha[:, 240:] = 0
    result = load(squares).count(np.dstack([IMAGE, alpha]))
    assert_same_objects(result.objects, TRUTH[TRUTH.xy[:, 0] < 240])


@pytest.mark.parametrize("model", ["squares", "squares_by_peaks"])
@pytest.mark.parametrize("tile", [None, 160])
def test_each_zone_has_class_counts(request, model, tile, tmp_path):
    zones = write_zones(tmp_path, {"west": box(0, 0, 160, 320), "north": box(80, 0, 400, 80)})
    result = load(request.getfixturevalue(model), tile=tile).count(IMAGE, zones=zones)
    x, y = TRUTH.xy.T
    inside = {"west": x < 160, "north": (x > 80) & (x < 400) & (y < 80)}
    for name, held in inside.items():
        assert result.zones[name]["classes"] == pytest.approx(by_class(TRUTH[held]), abs=1e-3)
    assert_same_objects(result.objects, TRUTH[inside["west"] | inside["north"]])
    assert result.classes == pytest.approx(by_class(result.objects), abs=1e-3)


def test_zones_for_one_call_may_be_geojson_in_memory(squares, tmp_path):
    geojson = json.loads(write_zones(tmp_path, {"west": box(0, 0, 160, 320)}).read_text())
    counter = load(squares)
    assert counter.count(IMAGE, zones=geojson).zones["west"]["count"] == pytest.approx(8, abs=1e-3)
    assert counter.count(IMAGE).zones == {}


@pytest.mark.parametrize("tile", [None, 88, 120])
def test_an_object_whose_peak_is_beside_its_zone_is_still_in_it(squares, tile, tmp_path):
    image = np.zeros((96, 240, 3), np.uint8)
    image[40:56, 73:91, 0] = 100
    image[40:56, 73:76, 0] = 255  # the peak is in the cell left of x = 80, and the centre at 82
    zones = write_zones(tmp_path, {"east": box(81, 0, 240, 96)})
    result = load(squares, tile=tile, zones=zones).count(image)
    np.testing.assert_allclose(result.points, [[82, 48]], atol=0.01)


def test_a_tracker_can_have_weak_objects_and_those_outside_the_zones(squares, tmp_path):
    image, truth = draw_squares(faintest=35, seed=3)
    everything = AllObjects(min_score=0.1)
    counter = load(squares, tile=200, zones=write_zones(tmp_path, {"west": box(0, 0, 160, 320)}))
    for _ in range(2):
        result = counter.count(image, collectors=[everything])
        assert_same_objects(everything.objects, truth)
    assert everything.objects.score.min() < 0.3 < result.objects.score.min()
    assert result.count == pytest.approx(counter.count(image).count) == pytest.approx(8, abs=1e-3)


def test_a_collector_of_ones_own_sees_each_cell_once(squares):
    class Visits(Collector):
        def start(self, geometry):
            self.visits = np.zeros(geometry.shape, int)

        def add(self, core):
            self.visits[core.row :, core.column :][: len(core.cells), : core.cells.shape[1]] += 1

    seen = Visits()
    assert load(squares, tile=200).count(IMAGE[:301, :470], collectors=[seen]).tiles > 4
    assert seen.visits.shape == (38, 59) and (seen.visits == 1).all()


def test_the_picture_outlines_each_class_in_its_own_colour(squares, tmp_path):
    load(squares).count(IMAGE, heatmap=tmp_path / "a.jpg")
    shown = TRUTH[TRUTH.xy[:, 0] > 160]  # clear of the legend
    columns, rows = shown.xy[:, 0].astype(int), shown.xyxy[:, 3].astype(int)
    edges = read_image(tmp_path / "a.jpg")[rows, columns].astype(float)
    means = np.array([edges[shown.class_id == index].mean(axis=0) for index in range(3)])
    nearest = np.linalg.norm(edges[:, None] - means, axis=2).argmin(axis=1)
    assert edges.max(axis=1).min() > 100 and (nearest == shown.class_id).all()


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize(
    "changes",
    [
        {"stride": 4},
        {"outputs": OUTPUTS | {"depth": 1}},
        {"classes": CLASSES[:2]},
        {"classes": CLASSES[:2], "outputs": OUTPUTS | {"class_logits": 2}},
    ],
)
def test_a_manifest_that_misdescribes_its_model_is_refused(tmp_path, backend, changes):
    with pytest.raises(BundleError):
        load(build_bundle(tmp_path, **changes), backend).count(IMAGE)


def test_a_closed_counter_says_so_and_its_results_stay(squares):
    with load(squares) as counter:
        result = counter.count(IMAGE)
    with pytest.raises(EdgecountError, match="closed"):
        counter.count(IMAGE)
    assert_same_objects(result.objects, TRUTH)
    with pytest.raises(EdgecountError, match="load in each process"):
        pickle.dumps(counter)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_threads_that_share_a_counter_get_their_own_counts(bundle, backend, tmp_path):
    counter = load(bundle, backend, zones=write_zones(tmp_path, {"west": box(0, 0, 200, 250)}))
    images = [car_park().image, np.zeros_like(car_park().image), car_park(seed=1).image[:280]]
    expected = [counter.count(image).zones for image in images]
    with ThreadPoolExecutor(3) as pool:
        assert [result.zones for result in pool.map(counter.count, images * 12)] == expected * 12


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: Objects.of([1, 2, 3]), "xy"),
        (lambda: Objects.of([[1, 2]], score=[1, 1]), "score"),
        (lambda: AllObjects("0.5"), "min_score"),
    ],
)
def test_wrong_arguments_are_named(call, name):
    with pytest.raises(EdgecountError, match=f"`{name}` must"):
        call()
