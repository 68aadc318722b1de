import numpy as np
import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors.torch import save_file

from edgecount import teacher
from edgecount.checkpoint import load_checkpoint
from edgecount.data import read_dataset, write_sample
from edgecount.scenes import draw_scene
from edgecount.teacher.backbone import REPOSITORY
from edgecount.teacher.examples import balance, teacher_from_examples
from edgecount.training.mix import Example
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.images import read_image
from edgecount_runtime.metrics import match_points
from footage import tray
from support import car_park


def f1(found, points):
    return 2 * len(match_points(found.xy, points, 10)[0]) / (len(found) + len(points))


def test_a_fitted_head_labels_an_image_of_several_windows(head, backbone, lots):
    """A random backbone knows nothing, so the image is made of those that the head was shown."""
    samples = read_dataset(lots).split("train")
    images = [read_image(sample.image) for sample in samples]
    mosaic = np.vstack([np.hstack(images[:3]), np.hstack(images[3:])])[:401, :723]
    corners = [(256 * column, 256 * row) for row in range(2) for column in range(3)]
    points = np.vstack([s.points + corner for s, corner in zip(samples, corners, strict=True)])
    labels = teacher.load_teacher(head, backbone).label(mosaic)
    assert f1(labels.objects, points[(points < (723, 401)).all(axis=1)]) > 0.7
    assert (labels.objects.xy < (723, 401)).all()


def test_a_doubt_is_masked_but_not_an_object_within_it():
    doubts = Objects.of([[84, 84], [36, 132]], [[60, 60], [np.nan, np.nan]])
    region = teacher.Labels(Objects.of([[100, 100]]), doubts).region((160, 160))
    assert region[100, 100] and region[68, 132] and not region[84, 84] and not region[132, 36]


def test_wrong_files_are_named(head, backbone, tmp_path):
    save_file({"weight": torch.zeros(1)}, tmp_path / "other.safetensors")
    with pytest.raises(EdgecountError, match="does not hold DINOv2"):
        teacher.load_teacher(head, tmp_path / "other.safetensors")
    with pytest.raises(EdgecountError, match="that the head was fitted on"):
        teacher.load_teacher(backbone=backbone)


def test_the_shipped_head_is_open():
    provenance = teacher.load_head().provenance
    assert provenance.credits and not any("NC" in licence for licence in provenance.licences)


@pytest.mark.skipif(
    not isinstance(try_to_load_from_cache(REPOSITORY, "model.safetensors"), str),
    reason=f"{REPOSITORY} has not been downloaded",
)
def test_the_real_teacher_finds_cars_and_nothing_on_a_blank_frame():
    real, scene = teacher.load_teacher(), car_park(256, 256, seed=5)
    assert f1(real.label(scene.image).objects, scene.boxes[:, :2]) > 0.85
    assert not len(real.label(np.full((256, 256, 3), 128, np.uint8)).objects)


def test_the_threshold_leaves_as_many_peaks_as_there_are_dots():
    scores = np.array([0.2, 0.9, 0.3, 0.36, 0.1])
    assert balance(scores, 2) == pytest.approx(0.33)
    assert balance(scores, 1) == 0.45 and balance(scores, 9) == balance(scores[:0], 3) == 0.15


def test_one_partly_masked_example_is_enough(backbone, tmp_path, monkeypatch):
    monkeypatch.setattr("edgecount.teacher.examples.CROPS", 24)
    monkeypatch.setattr("edgecount.teacher.examples.STEPS", 70)
    image, points = tray(0)
    region = np.indices(image.shape[:2])[1] < 150
    write_sample(tmp_path, "tray", image, Objects.of(points), region=region)
    examples = [Example.of(sample) for sample in read_dataset(tmp_path).split("all")]
    fitted = teacher_from_examples(teacher.load_backbone(backbone), examples, ["part"])
    image, points = tray(1)
    assert f1(fitted.label(image).objects, points) > 0.85


def test_mining_labels_or_masks_the_cars(backbone, head):
    student, judge = load_checkpoint("vehicles-open").network, teacher.load_teacher(head, backbone)
    scene = draw_scene(np.random.default_rng(3), 256, 256, easy=True)
    labels = teacher.mine(judge, student, scene.image)
    cars, marked = scene.boxes[:, :2], np.vstack([labels.objects.xy, labels.doubts.xy])
    assert len(match_points(labels.objects.xy, cars, 12)[0]) >= 0.9 * len(labels.objects) > 0
    assert len(match_points(marked, cars, 12)[0]) >= 0.8 * len(cars)
    assert not any(map(len, teacher.mine(judge, student, np.zeros((100, 90, 3), np.uint8))))
