"""Losses that compare one density map with its dots.

`density` is rows × columns, `points` N×2 of x, y, and lengths are in pixels.
"""

import torch

_TINY = 1e-6
_SIGMA = 8.0
_STRAY_WEIGHT = 0.5  # so an object counts from a chance of a third, which evens out misses
_BACKGROUND_MARGIN = 0.15  # of the shorter side
_TRANSPORT_WEIGHT, _VARIATION_WEIGHT = 0.1, 0.01
_REGULARISATION, _ITERATIONS = 10.0, 100
# Unbounded, the cost of cells far from any dot would outweigh the count a thousandfold.
_LARGEST_COST = 20.0**2


def bayesian_loss(
    density: torch.Tensor, points: torch.Tensor, stride: int, background: bool
) -> torch.Tensor:
    """Ma et al., 2019: each dot's expected share of the density should be 1, the background's 0."""
    if not len(points):
        return density.sum()
    squares = _squared_distances(density, points, stride)
    wanted = torch.ones(len(points), device=density.device)
    if background:
        margin = _BACKGROUND_MARGIN * min(density.shape) * stride
        beyond = (margin - squares.amin(dim=0, keepdim=True).sqrt()) ** 2
        squares, wanted = torch.cat([squares, beyond]), torch.cat([wanted, wanted[:1] * 0])
    posterior = (-squares / (2 * _SIGMA**2)).softmax(dim=0)
    return (posterior @ density.flatten() - wanted).abs().sum()


def per_object_l1_loss(
    density: torch.Tensor, target: torch.Tensor, points: torch.Tensor, stride: int
) -> torch.Tensor:
    """Each object's cells should add up to its `target`'s, and all other cells to nothing.

    An absolute error is least at the median. So a likely object counts 1 and an unlikely one 0,
    where the Poisson loss gives each its chance, and a street's doubts add up.
    """
    stray = _STRAY_WEIGHT * (density * (target == 0)).abs().sum()
    if not len(points):
        return stray
    errors = ((density - target) * (target > 0)).flatten()
    posterior = (-_squared_distances(density, points, stride) / (2 * _SIGMA**2)).softmax(dim=0)
    return stray + (posterior @ errors).abs().sum()


def dm_count_loss(density: torch.Tensor, points: torch.Tensor, stride: int) -> torch.Tensor:
    """Wang et al., 2020: the count's error, and how unlike the two are as distributions."""
    count_error = (density.sum() - len(points)).abs()
    if not len(points):
        return count_error
    shares = density.flatten() / (density.sum() + _TINY)
    cells = (points // stride).long()
    dots = torch.bincount(cells[:, 1] * density.shape[1] + cells[:, 0], minlength=len(shares))
    variation = (shares - dots / len(points)).abs().sum() / 2
    costs = _squared_distances(density, points, stride).clamp(max=_LARGEST_COST)
    moving = transport_cost(shares, costs)
    return count_error + _TRANSPORT_WEIGHT * moving + _VARIATION_WEIGHT * len(points) * variation


def transport_cost(shares: torch.Tensor, costs: torch.Tensor) -> torch.Tensor:
    """The cost of Sinkhorn's plan from equal dots to the cells' `shares`; `costs` is dots × cells.

    Its gradient is the cells' dual potential, as in the paper, so no iteration is differentiated.
    """
    with torch.no_grad():
        # Shifting each cell's costs changes no plan, and keeps far cells from underflowing.
        nearest = costs.amin(dim=0)
        kernel = ((nearest - costs).double() / _REGULARISATION).clamp(min=-300).exp()
        mass, rows = shares.double(), kernel.new_ones(len(costs))
        for _ in range(_ITERATIONS):
            rows = 1 / (len(costs) * (kernel @ (mass / (rows @ kernel))) + 1e-300)
        reach = rows @ kernel
        cost = (rows @ (kernel * costs) @ (mass / reach)).float()
        potential = (nearest + _REGULARISATION * ((mass + 1e-16) / reach).log()).float()
    return cost + potential @ (shares - shares.detach())


def _squared_distances(density: torch.Tensor, points: torch.Tensor, stride: int) -> torch.Tensor:
    """From each dot to each cell's centre."""
    rows, columns = ((torch.arange(n, device=density.device) + 0.5) * stride for n in density.shape)
    down, across = (rows - points[:, 1:]) ** 2, (columns - points[:, :1]) ** 2
    return (down[:, :, None] + across[:, None, :]).flatten(1)
