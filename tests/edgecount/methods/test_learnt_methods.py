"""Zhang's network, FamNet and GMN, on simulated discs and with random features for ImageNet's."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import edgecount
from discs import write_discs
from edgecount.data import Sample, read_dataset
from edgecount.networks.resnet import ResNet18
from edgecount.studies.methods import Task, find_method, zhang
from edgecount.studies.methods.descent import descend
from edgecount.studies.methods.exemplars import famnet, matcher, views
from edgecount.training.loop import Schedule
from edgecount_runtime import EdgecountError


@pytest.fixture(autouse=True)
def quick_and_offline(monkeypatch):
    torch.manual_seed(0)
    monkeypatch.setattr(ResNet18, "load_imagenet", lambda self: None)
    monkeypatch.setattr(matcher, "_MOST_EPISODES", 16)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return write_discs(tmp_path_factory.mktemp("examples") / "two", [8, 14], seed=2)


def test_zhang_errs_far_less_than_the_mean(discs):
    summary = edgecount.baseline("zhang", discs, steps=60).summary
    assert summary["mae"] < summary["mae_of_mean"] / 2


def test_only_the_density_objective_minds_where_the_mass_is():
    density = torch.tensor([[[0.9, 0.1]]])
    for step, minds in [(0, True), (74, True), (75, False), (100, True)]:
        right, moved = (
            zhang.switching_loss(found, density, torch.ones_like(density), step)
            for found in (density, density.flip(2))
        )
        assert bool(moved > right + 1e-3) == minds


def test_a_scene_retrieves_patches_as_crowded_as_its_own(discs):
    dataset = read_dataset(discs)
    network, patches = zhang.trained(Task(dataset.split("train"), [], steps=40))
    empty, *_, packed = dataset.split("test")
    few, many = (
        patches.density[zhang.retrieve(network, patches, [scene])].sum(axis=(1, 2)).mean()
        for scene in (empty, packed)
    )
    assert few < 1 and many > 6


def test_patches_cover_every_pixel_and_follow_the_perspective(tmp_path):
    (sample,) = read_dataset(write_discs(tmp_path, [1], size=(301, 203))).split("all")
    np.save(tmp_path / "images" / "perspective.npy", np.linspace([0.0], [40.0], 50))
    covered, (squares, _) = np.zeros((203, 301), bool), zhang._covering(sample)
    for left, top, side in squares:
        covered[top : top + side, left : left + side] = True
    assert covered.all() and squares[-1][2] > 2 * squares[0][2]


@pytest.mark.parametrize("method", ["famnet", "gmn"])
def test_a_matcher_ranks_the_images_and_beats_the_mean(method, discs, examples):
    result = edgecount.baseline(method, discs, examples=examples, steps=60)
    assert result.summary["mae"] < result.summary["mae_of_mean"]
    # Features are relative to their image's mean, which misleads where there is no object at all.
    rows = [row for row in result.per_image if row["labelled"]]
    assert (np.diff([row["count"] for row in rows]) > 1).all()


@pytest.mark.parametrize("method", ["famnet", "gmn", "famnet-unadapted", "gmn-unadapted"])
def test_an_images_own_exemplar_boxes_need_no_examples(method, discs):
    dataset = read_dataset(discs)
    sample = dataset.split("test")[2]
    boxes = np.hstack([sample.points[:3] - 8, np.full((3, 2), 16)])
    shown = replace(sample, points=np.zeros((0, 2)), exemplars=boxes)
    estimator = find_method(method).load()(Task(dataset.split("train"), [], [shown], steps=1))
    first, second = estimator(shown).density, estimator(shown).density
    assert first.shape == (16, 32) and first.sum() > 0  # boxes of 16 px are enlarged twofold
    assert np.array_equal(first, second)  # so no image's adaptation carries over to the next


def test_one_dot_beside_an_empty_image_is_example_enough(discs, tmp_path):
    few = write_discs(tmp_path, [0, 1], size=(40, 30))
    assert np.isfinite(edgecount.baseline("gmn", discs, examples=few, steps=1).summary["mae"])


def test_famnets_adaptation_asks_for_one_object_in_each_box():
    density, centres = torch.full((12, 12), 0.001, requires_grad=True), np.array([[48.0, 48.0]])
    descend([density], lambda _: famnet.adaptation_loss(density, centres), Schedule(0, 300, 0.005))
    box = density.detach()[4:8, 4:8]
    assert box.sum() == pytest.approx(1, abs=0.02) and box[1, 1] > 4 * box[0, 0]
    assert density[0, 0] == 0.001


def test_objects_are_brought_to_one_size(tmp_path):
    dots = Sample(tmp_path, 400, 400, np.array([[0.0, 0], [64, 0], [128, 0]]))
    assert views.scale_of([dots]) == 0.5
    assert views.scale_of([replace(dots, sizes=np.full((3, 2), 16.0))]) == 2


def test_a_matchers_mistakes_are_named(discs, examples, tmp_path):
    empty = write_discs(tmp_path, [0] * 3)
    for data, given, message in [
        (discs, None, "no exemplar boxes; give `examples`"),
        (discs, empty, "holds no marked object"),
        (discs, discs / "train" / ".." / "test", "holds images that are to be scored"),
        (empty, examples, "no training image has an object"),
    ]:
        with pytest.raises(EdgecountError, match=message):
            edgecount.baseline("famnet", data, examples=given, steps=1)
