"""Classes, sizes and scale on their way from labels into a checkpoint."""

import logging

import cv2
import numpy as np
import pytest
import rasterio
import torch

import edgecount
from edgecount import MixPart
from edgecount.checkpoint import load_checkpoint
from edgecount.data import read_dataset, write_sample
from edgecount.data.targets import draw_attributes
from edgecount.networks import build
from edgecount.networks.base import ObjectHead
from edgecount.training import loop
from edgecount.training.crops import CropSampler, _cut_by_edges
from edgecount.training.mix import read_training_data
from edgecount.training.optimizer import make_optimizers
from edgecount.training.qat import run_rounded
from edgecount.training.validation import mean_errors, predict_maps
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle.readout import PeakDecoder, objects_at
from edgecount_runtime.metrics import match_points

COLOURS = {"red": (250, 20, 20), "blue": (20, 60, 250)}
SIZES = {"red": (12, 24), "blue": (30, 16)}


def tiles(seed, side=192):
    """Red tiles that stand and blue ones that lie, off the middles of their cells."""
    rng, image = np.random.default_rng(seed), np.full((side, side, 3), 110, np.uint8)
    centres = np.mgrid[24:side:48, 24:side:48].reshape(2, -1).T
    centres = centres + rng.integers(-6, 7, centres.shape)
    ids = rng.integers(2, size=len(centres))
    sizes = np.array(list(SIZES.values()))[ids]
    for centre, size, number in zip(centres, sizes, ids, strict=True):
        colour = list(COLOURS.values())[number]
        cv2.rectangle(image, centre - size // 2, centre + size // 2 - 1, colour, -1)
    return image, Objects.of(centres, sizes, ids)


def write_tiles(root, classes=tuple(COLOURS), boxes=True, zoom=1):
    for seed in range(4):
        image, objects = tiles(seed)
        image, objects = cv2.resize(image, None, fx=zoom, fy=zoom), objects.scaled(zoom)
        objects = objects if boxes else Objects.of(objects.xy)
        write_sample(root, str(seed), image, objects, classes)
    return root


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiles")
    options = {"arch": "nano", "steps": 1, "batch": 1, "gsd": 0.1}
    return edgecount.train(write_tiles(folder / "data"), folder / "model", **options).checkpoint


def tuned(model, data, folder, **options):
    edgecount.train(data, folder / "tuned", init=model, **{"steps": 1, "batch": 1} | options)
    return load_checkpoint(folder / "tuned")


def test_a_network_learns_positions_sizes_and_classes(tmp_path):
    torch.manual_seed(0)
    network, samples = build("nano"), read_dataset(write_tiles(tmp_path)).split("all")
    network.head = ObjectHead(32, list(COLOURS))
    schedule = loop.Schedule(0, 200, rate=0.02, crop=64, batch=8)
    image, truth = tiles(99)
    maps = predict_maps(loop.fit(network, samples, schedule, tmp_path / "resume"), image)
    found = PeakDecoder(0.2).objects(maps, 8)
    ours, theirs = match_points(found.xy, truth.xy, 4)
    assert len(ours) >= 14 and len(found) <= 18
    assert (found.class_id[ours] == truth.class_id[theirs]).all()
    assert np.abs(np.log(found.size[ours] / truth.size[theirs])).mean() < 0.2


def test_targets_read_back_as_the_objects_from_any_cell_near_them():
    objects = Objects.of([[21, 35.5], [50, 12]], [[30, 12], [np.nan] * 2], [2, -1])
    weight, *offset, width, height, class_id = draw_attributes(
        objects, np.full(2, 6.0), np.ones((8, 8)), 8
    )
    maps = {"score": weight, "offset": np.stack(offset), "log_size": np.stack([width, height])}
    rows, columns = np.array([4, 4, 1]), np.array([2, 3, 6])
    found = objects_at(maps, rows, columns, 8)
    np.testing.assert_allclose(found.xy, objects.xy[[0, 0, 1]])
    np.testing.assert_allclose(found.size, objects.size[[0, 0, 1]], rtol=1e-5)
    assert class_id[rows, columns].tolist() == [2, 2, -1]


def test_a_turned_crop_has_the_turned_size_or_none(tmp_path):
    image = np.zeros((400, 400, 3), np.uint8)
    image[190:210, 170:230] = 255
    write_sample(tmp_path, "bar", image, Objects.of([[200, 200]], [[60, 20]]))
    data = read_training_data(MixPart(tmp_path, overhead=True, zoom=(1, 1.5)), None)
    batch = CropSampler(data.samples, 256, 8, np.random.default_rng(0)).batch(60)
    upright = set()
    for pixels, attributes in zip(batch.pixels, batch.attributes, strict=True):
        size = np.exp(attributes[3:5].reshape(2, -1)[:, attributes[0].argmax()])
        grey = cv2.blur(pixels, (5, 5))[..., 1]
        bright = cv2.boundingRect((grey > (grey.max() / 2 + np.median(grey) / 2)).view(np.uint8))
        if attributes[0].sum() > 0.99 and np.isfinite(size).all() and 50 < max(bright[2:]) < 110:
            assert (size[0] < size[1]) == (bright[2] < bright[3])
            upright.add(size[0] < size[1])
    assert upright == {False, True} and np.isnan(batch.attributes[:, 3]).any()


def test_an_object_at_a_crops_edge_is_labelled_by_the_part_that_shows():
    objects = Objects.of([[-4, 30], [-15, 30], [30, 30], [-1, 30]], [[40, 20]] * 3 + [[np.nan] * 2])
    shown, counted = _cut_by_edges(objects, objects.size, 64)
    assert counted.tolist() == [True, False, True, False]
    assert shown[counted].xyxy.tolist() == [[0, 20, 16, 40], [10, 20, 50, 40]]


def test_the_output_layers_are_neither_orthogonalised_nor_rounded():
    network = build("nano")
    network.head = ObjectHead(32, ["a", "b", "c"])
    _, adam = make_optimizers(network)
    assert set(network.head.parameters()) <= set(adam.param_groups[0]["params"])
    network.head.class_logits.weight.data[0, 0] = 1e3  # would round the rest of its row to zero
    network.merge[1][1].weight.data[:], network.merge[1][1].bias.data[:] = 0, 1
    network.merge[1][1].bias.data[0], image = 0, torch.rand(1, 3, 32, 32)
    torch.testing.assert_close(run_rounded(network.eval(), image)[4], network(image)[4])


def test_the_head_takes_what_the_labels_have(model, tmp_path):
    assert load_checkpoint(model).network.head.classes == ("red", "blue")
    dots = write_tiles(tmp_path / "dots", classes=(), boxes=False)
    edgecount.train(dots, tmp_path / "new", arch="nano", steps=1, batch=1)
    assert load_checkpoint(tmp_path / "new").network.head.outputs == ("density", "score", "offset")
    kept = tuned(model, dots, tmp_path).network.head
    assert kept.classes == ("red", "blue") and "log_size" in kept.outputs
    others = write_tiles(tmp_path / "others", classes=("cow", "sheep"))
    assert tuned(model, others, tmp_path).network.head.classes == ("cow", "sheep")


def test_a_checkpoint_remembers_its_classes(model, tmp_path, caplog):
    data = write_tiles(tmp_path / "data")
    assert tuned(model, data, tmp_path, classes=["red"]).metadata.chosen_classes == ("red",)
    reds = sum(len(sample.points) for sample in read_dataset(data, ["red"]).split("all")[:3])
    with caplog.at_level(logging.INFO):
        edgecount.prune(tmp_path / "tuned", data, tmp_path / "less", macs=0.95, round_to=8, steps=0)
    assert f"3 images, {reds} objects" in caplog.text
    assert load_checkpoint(tmp_path / "less").metadata.chosen_classes == ("red",)
    with pytest.raises(EdgecountError, match="no class 'red'"):
        tuned(tmp_path / "less", write_tiles(tmp_path / "cows", ("cow", "sheep")), tmp_path)


def test_fine_tuning_keeps_or_derives_the_ground_resolution(model, tmp_path, caplog):
    same, closer = write_tiles(tmp_path / "same"), write_tiles(tmp_path / "closer", zoom=3)
    assert tuned(model, same, tmp_path).metadata.gsd == 0.1
    assert tuned(model, closer, tmp_path).metadata.gsd == pytest.approx(0.1 / 3)
    assert "3 times their size" in caplog.text
    assert tuned(model, closer, tmp_path, gsd=0.05).metadata.gsd == 0.05
    assert tuned(model, closer, tmp_path, quantization_aware=True).metadata.gsd == 0.1


def test_images_that_state_their_resolution_are_trained_on_at_the_models(model, tmp_path):
    image, objects = tiles(0)
    large = cv2.resize(image, None, fx=4, fy=4).transpose(2, 0, 1)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(0.025, 0, 5e5, 0, -0.025, 5e6)}
    with rasterio.open(
        tmp_path / "map.tif", "w", "GTiff", 768, 768, 3, dtype="uint8", **place
    ) as f:
        f.write(large)
    write_sample(tmp_path / "data", "map", tmp_path / "map.tif", objects.scaled(4), list(COLOURS))
    metadata = tuned(model, tmp_path / "data", tmp_path).metadata
    own = np.median(np.sqrt(objects.size.prod(axis=1)))
    assert metadata.gsd == 0.1 and metadata.object_size[1] == pytest.approx(own, rel=0.01)

    examples = read_training_data(tmp_path / "data", None).at_gsd(0.1).samples
    batch = CropSampler(examples, 128, 8, np.random.default_rng(0)).batch(30)
    sizes = np.exp(batch.attributes[:, 3:5].mean(axis=1)[batch.attributes[:, 0] > 0])
    assert np.nanmedian(sizes) == pytest.approx(own, rel=0.25)
    on_tiles = [
        np.ptp(pixels[int(y), int(x)]) > 20
        for pixels, points in zip(batch.pixels, batch.points, strict=True)
        for x, y in points
    ]
    assert np.mean(on_tiles) > 0.8  # the rest were made grey


def test_shares_set_how_often_each_folder_is_drawn(tmp_path):
    small, large = write_tiles(tmp_path / "small"), write_tiles(tmp_path / "large", zoom=3)
    data = read_training_data([MixPart(small, 3), MixPart(large, 1)], None)
    spots = CropSampler(data.samples, 32, 8, np.random.default_rng(0)).batch(300).spots
    first = [spot.sample < len(data.first) for spot in spots if spot]
    assert np.mean(first) == pytest.approx(0.75, abs=0.07)
    with pytest.raises(EdgecountError, match="every part of the mix"):
        read_training_data([MixPart(small, 3), large], None)


def test_the_starting_model_is_measured_on_the_same_images(model, tmp_path, caplog):
    data = write_tiles(tmp_path / "data")
    start, held_out = load_checkpoint(model), read_training_data(data, None, ()).validation
    errors = mean_errors(start.network, held_out, start.metadata.peak_threshold)
    with caplog.at_level(logging.INFO):
        tuned(model, data, tmp_path)
    assert f"before training: {errors['sum']:.2f} by sum, {errors['peaks']:.2f} by" in caplog.text


@pytest.mark.parametrize("after", [0.0, 99.0])
def test_a_run_that_ends_worse_than_it_began_says_so(after, model, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("edgecount.training.run._validate", lambda *_: (after, 1.0))
    tuned(model, write_tiles(tmp_path / "data"), tmp_path)
    assert ("MAE rose" in caplog.text) == bool(after)
