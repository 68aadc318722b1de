import numpy as np
import pytest

from edgecount.data import mark_model_labelled, mark_reviewed, read_dataset, summarize, write_sample
from edgecount_runtime.bundle.provenance import Provenance
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.geometry.objects import Objects
from support import save_image

PIXELS = np.zeros((50, 100, 3), np.uint8)
CLASSES = ("truck", '=car, "red"', "bus")
OBJECTS = Objects.of([[10, 20], [70.25, 5]], [[8, 4.5], [np.nan] * 2], [1, 0], [0.5, 1])


def test_classes_sizes_and_scores_are_read_back(tmp_path):
    labels = write_sample(tmp_path / "set", "east/a.1", PIXELS, OBJECTS, CLASSES)
    assert "'=car" in labels.read_text()
    dataset = read_dataset(tmp_path / "set")
    (sample,) = dataset.split("all")
    assert (dataset.classes, sample.group, sample.model_labelled) == (CLASSES, "east", False)
    np.testing.assert_equal(vars(sample.objects), vars(OBJECTS))
    assert summarize([sample]).object_size == (6, 6, 6)
    assert len(read_dataset(tmp_path / "set", ["truck"]).split("all")[0].points) == 1


def test_one_image_may_have_a_region_and_the_others_none(tmp_path):
    root, left = tmp_path / "set", np.tile(np.arange(100) < 50, (50, 1))
    write_sample(root, "a", save_image(tmp_path / "photo.png", PIXELS), OBJECTS)
    write_sample(root, "b", PIXELS, OBJECTS, region=left)
    write_sample(root, "c", PIXELS, OBJECTS)
    samples = read_dataset(root).split("all")
    assert [len(sample.points) for sample in samples] == [2, 1, 2]
    assert (samples[1].region() == left).all() and samples[0].class_ids is None


def test_model_labels_are_marked_until_a_person_reviews_them(tmp_path):
    for name in "ab":
        write_sample(tmp_path / "train", name, PIXELS, OBJECTS)
    mark_model_labelled(tmp_path, "a teacher", Provenance(("MIT",)))
    mark_reviewed(tmp_path, tmp_path / "train/images/b.jpg")
    mark_model_labelled(tmp_path, "a better teacher")
    for root in (tmp_path, tmp_path / "train"):
        dataset = read_dataset(root)
        assert (dataset.labelled_by, dataset.provenance.licence) == ("a better teacher", "MIT")
        assert [sample.model_labelled for sample in dataset.split("train")] == [True, False]
    assert "2 images (1 model-labelled)" in str(summarize(dataset.split("train")))

    with pytest.raises(EdgecountError, match="exists"):
        write_sample(tmp_path / "train", "a", PIXELS, Objects.of())
    write_sample(tmp_path / "train", "a", PIXELS, Objects.of(), overwrite=True)
    with pytest.raises(EdgecountError, match="reviewed"):
        write_sample(tmp_path / "train", "b", PIXELS, Objects.of(), overwrite=True)
    assert [len(sample.points) for sample in read_dataset(tmp_path).split("train")] == [0, 2]


def test_labels_without_their_image_are_kept_unless_a_killed_run_left_them(tmp_path):
    labels = write_sample(tmp_path, "a", PIXELS, OBJECTS)
    (tmp_path / "images/a.jpg").unlink()
    write_sample(tmp_path, "a", PIXELS, OBJECTS)
    (tmp_path / "images/a.jpg").unlink()
    labels.write_text("x,y\n1,2\n")
    with pytest.raises(EdgecountError, match="exists"):
        write_sample(tmp_path, "a", PIXELS, OBJECTS)
    assert labels.read_text() == "x,y\n1,2\n"


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "../a"},
        {"name": 1},
        {"image": None},
        {"objects": [[1, 2]]},
        {"name": "/a"},
        {"classes": ["car"]},
        {"region": np.ones((9, 9))},
    ],
)
def test_wrong_arguments_write_nothing(tmp_path, wrong):
    with pytest.raises(EdgecountError):
        write_sample(tmp_path / "set", **{"name": "a", "image": PIXELS, "objects": OBJECTS} | wrong)
    assert not list(tmp_path.iterdir())
