import pytest
import torch
from torch.nn import functional

import edgecount
from edgecount.training.consistency import consistency_loss, twins_of
from edgecount_runtime import EdgecountError
from support import FIXTURES


def cells(images):
    """A network that counts bright pixels, whatever the light."""
    return functional.avg_pool2d((images[:, :1] > 0.3).float(), 8)


@pytest.mark.parametrize("seed", range(4))
def test_only_a_change_of_the_count_costs_anything(seed):
    torch.manual_seed(seed)
    images, emphasis = torch.zeros(8, 3, 128, 128), torch.ones(8, 1, 1, 1)
    images[..., 56:64, 64:72] = 1
    twins, shift = twins_of(images, 8)
    assert len(twins) == 2 and not torch.equal(twins, images[:2])
    assert consistency_loss(cells(images), cells(twins), shift / 8, emphasis) < 1e-4
    halved = consistency_loss(cells(images), cells(twins) / 2, shift / 8, emphasis)
    assert halved == pytest.approx(8 * 0.5, rel=1e-3)


def test_training_takes_the_loss_and_refuses_bad_values(centred_lots, tmp_path):
    options = {"init": FIXTURES.parent / "v2/checkpoint.safetensors", "steps": 2, "crop": 128}
    errors = [
        edgecount.train(centred_lots, tmp_path / "out", consistency=w, **options).mae
        for w in (1, 9)
    ]
    assert errors[0] != errors[1] and max(errors) < 5
    for wrong in ({"consistency": -1}, {"crop": 8}):
        with pytest.raises(EdgecountError, match=f"`{next(iter(wrong))}` must"):
            edgecount.train(centred_lots, tmp_path / "out", **options | wrong)
