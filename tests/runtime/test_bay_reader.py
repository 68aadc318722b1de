import json

import cv2
import numpy as np
import pytest

import edgecount
from edgecount_runtime import EdgecountError, Objects, load
from edgecount_runtime.bundle.readout import Peaks
from edgecount_runtime.system import sha256
from edgecount_runtime.zones import Bays, read_zones
from edgecount_runtime.zones.bay_reader import LAYERS, BayReader, frames_of
from scenery import box
from squares import build_bundle


def write_reader(path):
    """Its log-odds are −5 for a black bay, and 2 for a red of 18 that the squares' model misses."""
    values, inputs = [], 3
    for kernel, _, outputs in LAYERS:
        weights, biases = np.zeros((kernel, kernel, inputs, outputs)), np.zeros(outputs)
        weights[kernel // 2, kernel // 2, 0, 0] = 100 if outputs == 1 else 1
        values, inputs = [*values, weights.ravel(), biases - 5 * (outputs == 1)], outputs
    np.concatenate(values).astype("<f2").tofile(path)
    return {path.name: sha256(path)}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    return build_bundle(folder, readout=Peaks(0.3), bay_reader=write_reader(folder / "bays.f16"))


def lot(**properties):
    """Twelve bays: every third holds a square, and the next one a mark that is too faint."""
    image, features = np.zeros((300, 400, 3), np.uint8), []
    for number in range(12):
        x, y = 50 + 100 * (number % 4), 50 + 100 * (number // 4)
        image[y - 12 : y + 12, x - 12 : x + 12] = [(0, 250, 0), (18, 0, 0), (0, 0, 0)][number % 3]
        own = {
            "name": f"bay-{number}",
            "capacity": 1,
            "truth": "taken" if number % 3 < 2 else "free",
        }
        ring = box(x - 18, y - 18, x + 18, y + 18)
        geometry = {"type": "Polygon", "coordinates": [np.array(ring).tolist()]}
        features.append({"type": "Feature", "properties": own | properties, "geometry": geometry})
    return image, {"type": "FeatureCollection", "features": features}


def states(result):
    return [zone["occupied"] for zone in result.zones.values()]


@pytest.mark.parametrize("tile", [None, 128, 184])
def test_it_finds_what_the_detector_misses_and_keeps_what_is_plain_in_any_tiling(bundle, tile):
    image, zones = lot()
    assert states(load(bundle, tile=tile).count(image, zones=zones)) == [True, True, False] * 4


def test_it_has_no_say_in_a_bay_for_some_classes_only(bundle):
    image, zones = lot(classes=["green"])
    assert states(load(bundle).count(image, zones=zones)) == [True, False, False] * 4


@pytest.mark.parametrize(
    ("height", "odds", "expected"),
    [(46, 4, True), (46, -4, False), (46, 1, None), (46, np.nan, None), (90, 4, None)],
)
def test_a_hidden_bay_needs_a_sure_reader_and_a_low_vehicle(height, odds, expected):
    outlines = box(0, 100, 100, 120), box(0, 120, 100, 140)
    bays = Bays(read_zones([{"points": np.array(each).tolist()} for each in outlines]).zones)
    van = Objects.of([[50, 138 - height / 2]], [[90, height]])
    assert bays.assign([bays.claims(van)], odds=np.array([odds, 4])) == {0: expected, 1: True}


def test_a_patch_is_the_same_however_the_corners_were_clicked():
    corners = np.array([[10.0, 5], [40, 9], [30, 60], [2, 50]])
    orders = [np.roll(corners[::way], start, axis=0) for way in (1, -1) for start in range(4)]
    frames = frames_of(np.array(orders))
    np.testing.assert_allclose(frames, frames[[0] * 8])


def test_it_computes_what_pytorch_does(tmp_path):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    patches = np.random.default_rng(0).integers(0, 256, (3, 32, 32, 3), np.uint8)
    maps, values = torch.from_numpy(patches).permute(0, 3, 1, 2) / 255, []
    for kernel, stride, outputs in LAYERS:
        conv = torch.nn.Conv2d(maps.shape[1], outputs, kernel, stride, int(kernel == 3))
        conv = conv.half().float().requires_grad_(False)
        maps = conv(maps.relu())
        values += [conv.weight.permute(2, 3, 1, 0).flatten(), conv.bias]
    torch.cat(values).numpy().astype("<f2").tofile(tmp_path / "reader")
    found = BayReader(tmp_path / "reader").log_odds(patches)
    np.testing.assert_allclose(found, maps.flatten(), atol=1e-6)


def test_evaluate_scores_bays_against_their_truth(bundle, tmp_path):
    image, zones = lot()
    first, second, third, *_ = (feature["properties"] for feature in zones["features"])
    first["truth"], second["truth"], third["truth"] = " Free", None, True
    (tmp_path / "bays").mkdir()
    for folder in ("images", "masks"):
        (tmp_path / folder).mkdir()
        cv2.imwrite(str(tmp_path / folder / "noon.png"), image[..., ::-1])
    (file := tmp_path / "bays" / "noon.geojson").write_text(json.dumps(zones))
    counter = load(bundle)
    for images, drawn in ((tmp_path, file.parent), (tmp_path / "images" / "noon.png", file)):
        result = edgecount.evaluate_bays(counter, images, drawn)
        figures = [result.summary[key] for key in ("bays", "right", "called_taken", "called_free")]
        assert figures == [11, 9, 1, 1] and result.per_image[0]["wrong"] == "bay-0, bay-2"
    with pytest.raises(EdgecountError, match="0 images named dusk"):
        edgecount.evaluate_bays(counter, tmp_path, file.rename(file.with_stem("dusk")))
    first["truth"] = "maybe"
    file.write_text(json.dumps(zones))
    with pytest.raises(EdgecountError, match="'bay-0' has the truth 'maybe'"):
        edgecount.evaluate_bays(counter, tmp_path, file)
