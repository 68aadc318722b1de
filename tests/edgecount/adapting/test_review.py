import numpy as np
import pytest
import torch

from edgecount.adapting.review import Review
from edgecount.checkpoint import load_checkpoint
from edgecount.data import read_dataset
from edgecount.training.crops import CropSampler
from edgecount.training.objective import Objective
from edgecount_runtime import Objects


def teacher_maps(size, *peaks):
    score = np.full((1, 32, 32), 1e-3, np.float32)
    for x, y, height in peaks:
        score[0, y // 8, x // 8] = height
    offset = np.zeros((2, 32, 32), np.float32)
    return {"score": score, "offset": offset, "log_size": offset + np.log(size)}


@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize(
    ("start", "teacher", "size", "fate"),
    [
        (0.5, 0.6, 30, "object"),
        (0.5, 0.6, 12, "object"),  # far away, but the starting model counts it
        (0.5, 0.2, 30, "doubt"),
        (0.41, 0.1, 30, "background"),
        (0.8, 0.1, 30, "doubt"),
        (0.8, 0.01, 30, "background"),
        (0.25, 0.7, 30, "object"),
        (0.25, 0.7, 12, "doubt"),  # too far away to add
        (0.25, 0.25, 30, "doubt"),
        (0.25, 0.05, 30, "background"),
        (None, 0.9, 30, "doubt"),
    ],
)
def test_only_good_evidence_changes_what_the_starting_model_finds(start, teacher, size, fate, zoom):
    maps = teacher_maps(size * zoom, (44 * zoom, 84 * zoom, teacher))
    found = Objects.of([(44, 84)], [(size, size)], score=[start]) if start else Objects.of()
    labels = Review(threshold=0.4, least_size=20, zoom=zoom)(found, maps)
    assert (len(labels.objects), len(labels.doubts)) == (fate == "object", fate == "doubt")


@pytest.mark.parametrize("size", [20, 80])
def test_a_vehicle_with_several_weak_peaks_is_added_once_with_the_teacher_s_box(size):
    peaks = Objects.of([(44, 60), (76, 60), (156, 60)], [(size, size)] * 3, score=[0.2, 0.3, 0.2])
    added = Review(0.4, 20, 1)(peaks, teacher_maps(80, (60, 60, 0.7), (156, 60, 0.6))).objects
    assert added.xy.tolist() == [[60, 60], [156, 60]] and added.size == pytest.approx(80)


def test_the_roof_of_an_added_bus_is_only_a_doubt():
    peaks, maps = Objects.of([(100, 100), (100, 52)], score=[0.2, 0.2]), teacher_maps(130)
    maps["score"][0, [12, 6], 12], maps["log_size"][:, 6, 12] = (0.6, 0.5), np.log(40)
    labels = Review(0.4, 20, 1)(peaks, maps)
    assert (labels.objects.xy.tolist(), labels.doubts.xy.tolist()) == ([[100, 100]], [[100, 52]])


def test_a_teacher_that_learnt_from_dots_adds_dots():
    peaks, maps = Objects.of([(60, 60)], [(30, 30)], score=[0.2]), teacher_maps(1, (60, 60, 0.7))
    assert Review(0.4, 20, 1)(peaks, {"score": maps["score"]}).objects.xy.tolist() == [[60, 60]]


def test_a_vehicle_that_is_counted_by_one_end_is_not_added_again():
    peaks = Objects.of([(80, 60)], [(30, 30)], score=[0.7])
    labels = Review(0.4, 20, 1)(peaks, teacher_maps(80, (60, 60, 0.7), (76, 60, 0.2)))
    assert len(labels.objects) + len(labels.doubts) == 1


def test_the_student_is_held_to_the_starting_model_in_masked_cells_alone(lots, checkpoint):
    start, student = (load_checkpoint(checkpoint).network for _ in range(2))
    sampler = CropSampler(read_dataset(lots).split("train"), 96, 8, np.random.default_rng(0))
    batch = sampler.batch(2)
    labelled = batch._replace(labelled=np.ones_like(batch.labelled))
    masked = batch._replace(labelled=np.zeros_like(batch.labelled))

    @torch.no_grad()
    def pull(batch):
        free = Objective()(student, batch)[0]
        return float(Objective(hold=True)(student, batch, start)[0] - free)

    assert pull(masked) == pytest.approx(0, abs=1e-3)
    student.head.score.bias.data += 2
    assert pull(masked) > 0.1 and pull(labelled) == pytest.approx(0, abs=1e-3)
