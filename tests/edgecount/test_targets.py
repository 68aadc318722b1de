import numpy as np
import pytest

from edgecount.data import Sample
from edgecount.data.targets import draw_targets, usual_sigmas
from edgecount.training import crops
from support import save_image


@pytest.mark.parametrize("stride", [1, 4, 8, 16])
@pytest.mark.parametrize("size", [None, 5.0, 200.0])
def test_every_dot_keeps_its_whole_mass(stride, size):
    width, height = 101, 67
    points = np.array([[0, 0], [100.99, 66.99], [0, 66], [100, 0], [50, 30], [50, 30]])
    labelled = np.ones((-(-height // stride), -(-width // stride)))
    density, score = draw_targets(
        points, usual_sigmas(6, size and np.full((6, 2), size), stride), labelled, stride
    )
    assert density.sum() == pytest.approx(6, abs=1e-4)
    assert all(score[int(y) // stride, int(x) // stride] == 1 for x, y in points)


def test_mass_stays_inside_the_labelled_cells():
    labelled = np.zeros((8, 8))
    labelled[:, :4] = 1
    density, _ = draw_targets(np.array([[31.0, 30.0]]), np.array([6.4]), labelled, 8)
    assert density[:, :4].sum() == pytest.approx(1) and not density[:, 4:].any()


def test_targets_and_masks_follow_the_image_through_augmentation(tmp_path, monkeypatch):
    monkeypatch.setattr(crops, "relight", lambda pixels, _: pixels)
    monkeypatch.setattr(crops, "degrade", lambda pixels, _: pixels)
    monkeypatch.setattr(crops, "_BLANK", 0)
    image = np.zeros((150, 200, 3), np.uint8)
    image[..., 1], image[40:70, 120:150, 0], image[:, :50, 1] = 255, 255, 0
    path, dot = save_image(tmp_path / "a.png", image), np.array([[135.0, 55.0]])
    sample = Sample(path, 200, 150, dot, ignored=np.array([[0, 0, 50, 150]]))
    batch = crops.CropSampler([sample], 128, 4, np.random.default_rng(0)).batch(40)
    centres = batch.pixels[:, 2::4, 2::4]
    assert 10 < (batch.score == 1).sum() == pytest.approx(batch.density.sum(), abs=1e-3)
    assert (centres[..., 0][batch.score[:, 0] == 1] == 255).all()
    assert ((centres[..., 1] > 127) == batch.labelled[:, 0]).mean() > 0.98
