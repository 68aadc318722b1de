import numpy as np
import pytest

from edgecount_calibration import load_calibration, tiles
from edgecount_export import ModelInfo, Network, calibrate
from edgecount_runtime import load
from edgecount_runtime.bundle.readout import SUM
from edgecount_runtime.images import Scaling
from support import car_park, save_image


@pytest.fixture(scope="module")
def choose(bundle):
    graph = Network(bundle / "model.fp32.onnx").graph()
    return lambda images, scale=1.0: tiles.choose_tiles(graph, SUM, images, Scaling(scale))


@pytest.mark.parametrize("scale", [1.0, 0.7])
def test_calibration_sees_the_tensor_that_the_runtime_feeds(choose, bundle, tmp_path, scale):
    path = save_image(tmp_path / "odd.jpg", car_park().image[:203, :351])
    counter, fed = load(bundle, "onnxruntime", scale=scale), []
    run = counter.engine.run

    def recording(width, height, fills):
        def spy(fill):
            return lambda buffer: (fill(buffer), fed.append(buffer.copy()))

        return run(width, height, map(spy, fills))

    counter.engine.run = recording
    counter.count(path)
    (seen,) = choose([path], scale).pixels
    assert len(fed) == 1 and np.array_equal(seen, fed[0])


def test_a_map_is_calibrated_at_the_scale_that_it_will_be_counted_at(bundle, tmp_path):
    rasterio = pytest.importorskip("rasterio")
    scene, path = car_park().image, tmp_path / "map.tif"
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(0.05, 0, 5e5, 0, -0.05, 5e6)}
    with rasterio.open(path, "w", "GTiff", 400, 304, 3, dtype="uint8", **place) as file:
        file.write(scene.transpose(2, 0, 1))
    network = Network(bundle / "model.fp32.onnx", facts=ModelInfo(gsd=0.1))
    calibrate(network, [path], tmp_path / "c", ranges="minmax")
    (tile,) = load_calibration(tmp_path / "c").record.tiles
    assert (tile.width, tile.height) == (208, 160)  # half, and padded to the alignment


def test_the_tiles_kept_do_not_grow_with_the_images_and_still_span_them(choose):
    rng, scene = np.random.default_rng(0), car_park().image
    sizes, gains = rng.integers(40, 100, (500, 2)), np.linspace(0.1, 1, 500)
    images = [
        (scene[:h, :w] * gain).astype(np.uint8) for (h, w), gain in zip(sizes, gains, strict=True)
    ]
    chosen = choose(images)
    assert len(chosen.pixels) == len(chosen.records) == tiles.MOST_TILES
    brightness = [record.brightness for record in chosen.records]
    assert max(brightness) > 6 * min(brightness)
    assert chosen.records[0].image.startswith("array ")


def test_one_large_image_gives_all_of_its_tiles(choose):
    records = choose([car_park(1152, 1152).image]).records
    assert {(r.x, r.y) for r in records} == {(x, y) for x in (0, 384, 768) for y in (0, 384, 768)}
