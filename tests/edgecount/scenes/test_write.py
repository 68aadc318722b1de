import cv2
import numpy as np
import pytest

from edgecount.data import read_dataset, training_split
from edgecount.scenes import Library, draw_scene, write_scenes
from edgecount_runtime.bundle.provenance import Provenance
from edgecount_runtime.errors import EdgecountError


def test_the_reader_finds_what_was_drawn(tmp_path):
    write_scenes(tmp_path, 3, size=(160, 96), seed=5, easy=True)
    train, val = training_split(read_dataset(tmp_path))
    assert len(train + val) == 3
    for sample in train + val:
        scene = draw_scene(np.random.default_rng([5, int(sample.image.stem)]), 160, 96, easy=True)
        assert sample.dropped == 0
        np.testing.assert_allclose(sample.points, scene.boxes[:, :2], atol=0.01)


def test_real_data_passes_on_its_licence(tmp_path):
    library = Library(provenance=Provenance(("CC-BY-NC-4.0",), ("A survey",)))
    write_scenes(tmp_path, 1, size=(64, 64), library=library)
    provenance = read_dataset(tmp_path).provenance
    assert "CC-BY-NC-4.0" in provenance.licences and "A survey" in provenance.credits


def test_existing_images_are_not_overwritten(tmp_path):
    write_scenes(tmp_path, 1, size=(64, 64), easy=True)
    with pytest.raises(EdgecountError, match="already holds images"):
        write_scenes(tmp_path, 1)


def test_reversed_lengths_are_refused(tmp_path):
    with pytest.raises(EdgecountError, match="least first"):
        write_scenes(tmp_path, 1, car_length=(40, 20))


def test_clutter_is_busy_and_holds_no_vehicle(tmp_path):
    grey = np.full((120, 120, 3), 110, np.uint8)
    library = Library(cars=[grey[:14, :30] * 2], ground=[grey])
    write_scenes(tmp_path, 6, size=(128, 96), library=library, clutter=1)
    samples = read_dataset(tmp_path).split("all")
    assert [len(sample.points) for sample in samples] == [0] * 6
    edges = [cv2.Canny(cv2.imread(str(sample.image)), 60, 120).mean() / 255 for sample in samples]
    assert np.median(edges) > 0.05


def test_clutter_needs_ground(tmp_path):
    with pytest.raises(EdgecountError, match="real ground"):
        write_scenes(tmp_path, 1, clutter=0.5)
