import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgecount_runtime import BudgetError
from edgecount_runtime.detection.budget import Budget, choose_tile
from edgecount_runtime.geometry.tiling import Grid, Span
from edgecount_runtime.system.memory import MIB

GRID = Grid(alignment=16, halo=48)


@pytest.mark.parametrize(
    ("length", "side", "spans"),
    [
        (1, 256, [Span(0, 16, 0, 1)]),
        (256, 256, [Span(0, 256, 0, 256)]),
        (257, 256, [Span(0, 256, 0, 208), Span(16, 272, 208, 257)]),
        (416, 270, [Span(0, 256, 0, 208), Span(160, 416, 208, 416)]),
    ],
)
def test_spans(length, side, spans):
    assert list(GRID.spans(length, GRID.fit(length, side))) == spans


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.integers(1, 3000), st.sampled_from([1, 8, 16, 32]), st.integers(0, 6), st.integers(0, 900)
)
def test_cores_cover_the_image_once_and_keep_their_halo(length, alignment, blocks, extra):
    grid = Grid(alignment, blocks * alignment)
    side, padded = grid.fit(length, grid.smallest_tile + extra), grid.padded(length)
    covered = np.zeros(length, int)
    for span in grid.spans(length, side):
        covered[span.core_start : span.core_stop] += 1
        assert span.start % alignment == 0 and span.stop - span.start == side
        assert span.start >= 0 and span.stop <= padded
        assert span.start == 0 or span.core_start - span.start >= grid.halo
        assert span.stop == padded or span.stop - span.core_stop >= grid.halo
    assert (covered == 1).all()


def cost(width, height):
    return 100 * width * height


def test_a_frame_that_fits_is_one_tile():
    assert choose_tile(GRID, 1280, 720, cost, Budget(512 * MIB, 0)) == (1280, 720)


def test_a_smaller_budget_gives_smaller_tiles():
    shapes = [choose_tile(GRID, 9000, 7000, cost, Budget(m * MIB, 0)) for m in (10, 40, 160)]
    assert cost(*shapes[0]) <= 10 * MIB < cost(*shapes[1]) <= 40 * MIB < cost(*shapes[2])


def test_a_chosen_tile_that_breaks_the_budget_is_refused():
    with pytest.raises(BudgetError, match=r"tiles of 1024 px.*max_memory=.113M"):
        choose_tile(GRID, 9000, 7000, cost, Budget(50 * MIB, 10 * MIB), side=1024)
