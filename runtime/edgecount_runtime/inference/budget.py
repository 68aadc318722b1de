"""Choosing the tile shape that does the least work within the memory budget."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from edgecount_runtime.errors import BudgetError, ImageTooLargeError
from edgecount_runtime.system.memory import MIB, format_size
from edgecount_runtime.tiling import Grid

# Larger tiles fall out of the CPU's caches, and lose more than their smaller halo share saves.
_LARGEST_TILE_PIXELS = 2_400_000
# What a process holds differs a little between runs, and the advice must work the next time.
_ADVICE_SLACK = 3 * MIB

Cost = Callable[[int, int], float]  # bytes, for tiles of this width and height


@dataclass(frozen=True)
class Budget:
    limit: int
    spent: int  # before any image: the engine, and on the command line the interpreter too

    @property
    def room(self) -> int:
        return self.limit - self.spent


def choose_tile(
    grid: Grid, width: int, height: int, cost: Cost, budget: Budget, side: int | None = None
) -> tuple[int, int]:
    """The tiles' width and height. `side` is the user's own choice, which must fit too."""
    if side is not None:
        shapes = [(grid.fit(width, side), grid.fit(height, side))]
    else:
        shapes = _shapes_by_work(grid, width, height)
    for shape in shapes:
        if cost(*shape) <= budget.room:
            return shape
    needed = format_size(budget.spent + min(cost(*shape) for shape in shapes) + _ADVICE_SLACK)
    what = "" if side is None else f" for tiles of {side} px"
    error = BudgetError if budget.room <= 0 else ImageTooLargeError
    raise error(
        f"a memory budget of {format_size(budget.limit)} is too small{what}; "
        f"the smallest that would do is --max-memory {needed}"
    )


@lru_cache(maxsize=1)  # a stream asks the same of every frame
def _shapes_by_work(grid: Grid, width: int, height: int) -> list[tuple[int, int]]:
    options = product(grid.useful_sides(width).items(), grid.useful_sides(height).items())
    work = {(w, h): across * w * down * h for (across, w), (down, h) in options}
    largest = max(_LARGEST_TILE_PIXELS, 4 * min(w * h for w, h in work))
    return sorted(((w, h) for w, h in work if w * h <= largest), key=work.__getitem__)
