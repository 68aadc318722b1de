import math

import numpy as np
import ot
import pytest
import torch

from edgecount.data import Sample, read_dataset
from edgecount.data.targets import draw_attributes, draw_targets
from edgecount.networks import build
from edgecount.training.kernels import Kernel
from edgecount.training.loop import Schedule
from edgecount.training.losses import LOSSES, Truth, matched_peak_loss
from edgecount.training.objective import Objective, truth_from
from edgecount.training.point_losses import (
    bayesian_loss,
    dm_count_loss,
    per_object_l1_loss,
    transport_cost,
)
from edgecount_runtime import EdgecountError, Objects

# Two cells of 8 px side by side, with their centres at x = 4 and 12.
LEFT, RIGHT = [4.0, 4.0], [12.0, 4.0]


def loss_of(name, density, target, sharper=(), points=()):
    density, target = (torch.tensor(cells).reshape(1, 1, 1, -1) for cells in (density, target))
    sharper, ones = torch.tensor(sharper).reshape(1, -1, 1, 2), torch.ones(1, 1, 1, 2)
    truth = Truth(
        target, sharper, [torch.tensor(points).reshape(-1, 2)], 8, ones, ones[..., :1], None, None
    )
    return LOSSES[name](density, truth).item()


def test_pixel_and_composition_losses_by_hand():
    assert loss_of("pixel", [0.5, 0.2], [0.8, 0.2]) == pytest.approx(10 * 0.3**2)
    squares = (0.3**2 + (0.4**2 + 0.1**2) + (0.5**2 + 0.2**2)) / 3
    found = loss_of("composition", [0.5, 0.2], [0.8, 0.2], [[0.9, 0.1], [1.0, 0.0]])
    assert found == pytest.approx(10 * squares + 0.3)


def test_mesa_loss_is_the_error_of_the_worst_box():
    assert loss_of("mesa", [0.5, 0.3], [0.8, 0.2]) == pytest.approx(0.3)
    assert loss_of("mesa", [0.5, 0.1], [0.8, 0.2]) == pytest.approx(0.4)
    assert loss_of("mesa", [0.8, 0.2], [0.8, 0.2]) == 0


def test_bayesian_loss_by_hand():
    own = 1 / (1 + math.exp(-(8**2) / (2 * 8**2)))  # each cell's posterior for the dot in it
    density, both = torch.tensor([[2.0, 0.0]]), torch.tensor([LEFT, RIGHT])
    assert bayesian_loss(density, both, 8, False).item() == pytest.approx(2 * (2 * own - 1))
    assert bayesian_loss(density, both[:0], 8, True).item() == 2
    # With a margin of 1.2 px, the right cell is 8 px from the dot and 6.8 px from the background.
    person = 1 / (1 + math.exp((8**2 - 6.8**2) / 128))
    found = bayesian_loss(torch.tensor([[0.0, 1.0]]), both[:1], 8, True).item()
    assert found == pytest.approx(2 * (1 - person))


def test_per_object_l1_loss_by_hand():
    def loss(density, target, points):
        maps = torch.tensor([density]), torch.tensor([target])
        return per_object_l1_loss(*maps, torch.tensor(points).reshape(-1, 2), 8).item()

    assert loss([0.2, 0.8, 0.0], [0.7, 0.3, 0.0], [LEFT]) == pytest.approx(0, abs=1e-6)
    assert loss([0.2, 0.4, 0.4], [0.7, 0.3, 0.0], [LEFT]) == pytest.approx(0.4 + 0.5 * 0.4)
    assert loss([0.2, 0.4], [0.0, 0.0], []) == pytest.approx(0.5 * 0.6)


@pytest.mark.parametrize(
    ("name", "chance", "count"), [("whole", 0.2, 0), ("whole", 0.6, 1), ("pixel", 0.6, 0.6)]
)
def test_the_whole_loss_counts_a_doubtful_object_as_one_or_none(name, chance, count):
    ones, cell, dots = torch.ones(1, 1, 8, 8), torch.zeros(1, 1, 8, 8), torch.tensor([LEFT])
    cell[..., 0, 0] = 1
    there = Truth(cell, None, [dots], 8, ones, ones[..., :1, :1], None, None)
    absent = there._replace(density=0 * cell, points=[dots[:0]])

    def expected(mass):
        loss, density = LOSSES[name], mass * cell
        return chance * loss(density, there) + (1 - chance) * loss(density, absent)

    assert min(np.linspace(0.01, 1.2, 120).tolist(), key=expected) == pytest.approx(count, abs=0.1)


def test_dm_count_loss_by_hand():
    # The count is 1 over; three quarters of the mass must move 8 px, and that is the variation too.
    found = dm_count_loss(torch.tensor([[0.5, 1.5]]), torch.tensor([LEFT]), 8).item()
    assert found == pytest.approx(1 + 0.1 * 0.75 * 64 + 0.01 * 0.75, rel=1e-4)


def test_far_mass_costs_dm_count_no_more_than_mass_20_px_away():
    density = torch.zeros(1, 32)
    density[0, -1] = 1
    loss = dm_count_loss(density, torch.tensor([[4.0, 4.0]]), 8)
    assert float(loss) == pytest.approx(0.1 * 20**2 + 0.01, rel=1e-3)


def test_negative_density_is_penalised():
    assert loss_of("bayesian", [1.0, -0.25], [0.0, 0.0], points=[LEFT]) == pytest.approx(0.25)


def test_transport_agrees_with_pot():
    rng = np.random.default_rng(0)
    costs = ot.dist(rng.uniform(0, 16, (5, 2)), rng.uniform(0, 16, (30, 2)))
    mass, dots = rng.dirichlet(np.ones(30)), np.full(5, 0.2)
    plan, log = ot.sinkhorn(dots, mass, costs, 10.0, log=True)
    shares = torch.tensor(mass, dtype=torch.float32, requires_grad=True)
    cost = transport_cost(shares, torch.tensor(costs, dtype=torch.float32))
    cost.backward()
    assert cost.item() == pytest.approx((plan * costs).sum(), rel=1e-4)
    assert np.ptp(shares.grad.numpy() - 10 * np.log(log["v"])) < 1e-2  # equal up to a constant


@pytest.mark.parametrize("loss", LOSSES)
def test_each_loss_trains_on_busy_and_empty_crops(loss, lots):
    torch.manual_seed(0)
    network, schedule = build("nano"), Schedule(1, None, 0.01, crop=64, objective=Objective(loss))
    batch = schedule.sampler(read_dataset(lots).split("train"), network).batch(4)
    assert batch.sharper.shape[1] == (2 if loss == "composition" else 0)
    for crops in (batch, batch._replace(density=0 * batch.density, points=[np.zeros((0, 2))] * 4)):
        network.zero_grad()
        schedule.objective(network, crops)[0].backward()
        gradient = network.head.density.weight.grad
        assert gradient.isfinite().all() and gradient.any()


def test_kernels_by_hand(tmp_path):
    points = np.array([[0.0, 0], [3, 0], [0, 4], [30, 40]])
    sample = Sample(tmp_path / "a.jpg", 100, 50, points)
    assert Kernel.parse("fixed").sigmas(sample).tolist() == [15] * 4
    assert Kernel.parse("adaptive").sigmas(sample)[0] == pytest.approx(0.3 * (3 + 4 + 50) / 3)
    assert Kernel.parse("capped:10").sigmas(sample).tolist() == [3, 3, 4, 10]
    with pytest.raises(EdgecountError, match="no perspective map"):
        Kernel.parse("perspective").sigmas(sample)
    np.save(tmp_path / "perspective.npy", [[10], [40]])
    assert Kernel.parse("perspective").sigmas(sample).tolist() == [2, 2, 2, 8]
    for text in ("round", "fixed:0", "fixed:nan", "auto:2"):
        with pytest.raises(EdgecountError, match="unknown kernel"):
            Kernel.parse(text)


def _matched_loss(*peaks):
    """One object of 100 px at cell (8, 8), and a score of 0.9 at these cells."""
    objects, labelled = Objects.of([[68, 68]], [[100, 100]]), np.ones((16, 16), np.float32)
    sigmas = np.array([13.0])
    maps = np.stack([*draw_targets(objects.xy, sigmas, labelled, 8), labelled])
    maps = np.concatenate([maps, draw_attributes(objects, sigmas, labelled, 8)])
    truth, score = truth_from(torch.from_numpy(maps)[None], [], 8), torch.zeros(1, 1, 16, 16)
    for cell in peaks:
        score[0, 0][cell] = 0.9
    return matched_peak_loss({"score": score}, truth, truth.labelled).item()


def test_one_peak_near_the_centre_is_right_and_a_second_is_false():
    assert _matched_loss((8, 8)) == pytest.approx(_matched_loss((8, 9)), abs=1e-6)
    assert _matched_loss((8, 9)) < 0.01 and _matched_loss() > 1
    doubled, stray = _matched_loss((8, 7), (9, 9)), _matched_loss((8, 7), (1, 1))
    assert doubled == pytest.approx(stray) and doubled > 1


def test_a_neighbour_is_false_only_if_the_runtime_would_count_it():
    objects, labelled = Objects.of([[68, 68]], [[12, 12]]), np.ones((16, 16), np.float32)
    sigmas = np.array([4.4])
    maps = np.stack([*draw_targets(objects.xy, sigmas, labelled, 8), labelled])
    maps = np.concatenate([maps, draw_attributes(objects, sigmas, labelled, 8)])
    truth, score = truth_from(torch.from_numpy(maps)[None], [], 8), torch.zeros(1, 1, 16, 16)
    score[0, 0, 8, 8:10] = torch.tensor([0.95, 0.8])
    apart = torch.zeros(1, 2, 16, 16)
    own = {"score": score, "offset": apart, "log_size": apart + np.log(12)}
    together = own | {"offset": truth.attributes[:, 1:3]}
    double, single = (matched_peak_loss(m, truth, truth.labelled).item() for m in (own, together))
    assert double == pytest.approx(-(0.8**2) * np.log(0.2), abs=0.01) and single < double / 4
