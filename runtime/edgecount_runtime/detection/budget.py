"""The memory budget, and the tile shape that does the least work within it."""

import importlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from edgecount_runtime.errors import BudgetError, ImageTooLargeError
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.system.memory import MIB, format_size, resident_memory

# Larger tiles fall out of the CPU's caches, and lose more than their smaller halo share saves.
_LARGEST_TILE_PIXELS = 2_400_000
# What a process holds differs a little between runs, and the advice must work the next time.
_ADVICE_SLACK = 3 * MIB

ROOMY = 128 * MIB  # of room, with which some can be spent on going faster

Cost = Callable[[int, int], float]  # bytes, for tiles of this width and height


@dataclass
class Budget:
    """The bytes that a counter may use, and how many of them are gone before any image."""

    limit: int
    spent: int = 0  # the engine and libraries, and on the command line the interpreter too
    dilution: float = 1.0  # of a share: the bytes that the limit must grow by to give it one more
    _charged: frozenset[str] = frozenset()
    surcharge: int = 0  # on the budget that is advised, since that would start a heavier back end
    _whole: "Budget | None" = None  # the one that this is a part of

    @property
    def room(self) -> int:
        return self.limit - self.spent

    def holding(self, size: int) -> "Budget":
        """What is left for a caller that holds this many bytes itself."""
        return replace(self, spent=self.spent + size, _whole=self)

    @contextmanager
    def charging(self, what: str | None) -> Iterator[None]:
        """Spend what the block leaves in memory, the first time for `what`."""
        if what is None or what in self._charged:
            yield
            return
        before = resident_memory()
        try:
            yield
        finally:
            self._charge(what, max(resident_memory() - before, 0))

    def load_opencv(self) -> None:
        """Import OpenCV, and spend its memory."""
        with self.charging("opencv"):
            importlib.import_module("cv2")

    def _charge(self, what: str, size: int) -> None:
        """A library stays loaded when the part that paid for it is gone."""
        if what not in self._charged:
            self._charged |= {what}
            self.spent += size
        if self._whole:
            self._whole._charge(what, size)


def choose_tile(
    grid: Grid,
    width: int,
    height: int,
    cost: Cost,
    budget: Budget,
    side: int | None = None,
    spare: float = 0,
) -> tuple[int, int]:
    """The tiles' width and height. `side` is the user's own choice, which must fit too.

    `spare` bytes are left free if any shape allows it. They grow with the budget, so a budget that
    is advised could not be relied on if it had to hold them.
    """
    if side is not None:
        shapes = [(grid.fit(width, side), grid.fit(height, side))]
    else:
        shapes = _shapes_by_work(grid, width, height)
    for room, shape in product((budget.room - spare, budget.room), shapes):
        if cost(*shape) <= room:
            return shape
    lacking = min(cost(*shape) for shape in shapes) - budget.room
    slack = _ADVICE_SLACK + budget.surcharge
    needed = format_size(budget.limit + lacking * budget.dilution + slack)
    what = "" if side is None else f" for tiles of {side} px"
    error = BudgetError if budget.room <= 0 else ImageTooLargeError
    raise error(
        f"a memory budget of {format_size(budget.limit)} is too small{what}; "
        f'the smallest that would do is `max_memory="{needed}"`'
    )


def advised_budget(error: BudgetError) -> int:
    """The bytes that `choose_tile` asked for, in this error or one that quotes it. Otherwise 0."""
    advice = re.search(r'max_memory="(\d+)M"', str(error))
    return int(advice[1]) * MIB if advice else 0


@lru_cache(maxsize=16)  # each camera asks the same of every frame
def _shapes_by_work(grid: Grid, width: int, height: int) -> list[tuple[int, int]]:
    options = product(grid.useful_sides(width).items(), grid.useful_sides(height).items())
    work = {(w, h): across * w * down * h for (across, w), (down, h) in options}
    largest = max(_LARGEST_TILE_PIXELS, 4 * min(w * h for w, h in work))
    return sorted(((w, h) for w, h in work if w * h <= largest), key=work.__getitem__)
