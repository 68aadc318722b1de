"""Counting one image at the scale that its objects call for, and at as few others as will do."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace

from edgecount_runtime.detection.auto_scale import ScaleFinder, Sizes
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import BudgetError, ImageError

log = logging.getLogger(__name__)


def count_at_found_scale(
    finder: ScaleFinder,
    count: Callable[[float, Sizes | None], Result],
    look: Callable[[float, Sizes, int], Result],
    looks_serve: bool,
    looks_must_fit: bool,
    part: Sizes | None = None,
) -> Result:
    """The result at the factor that `finder` chooses.

    Args:
        finder: A new one for a photo, or a stream's own.
        count: Counts at a factor, and feeds the caller's files and collectors. Its last call is
            at the factor that wins.
        look: Counts at a factor and feeds nothing, while so many bytes of the budget are held.
        looks_serve: Whether a look's result will do, since there is nothing to feed.
        looks_must_fit: Whether a look that the budget refuses is an error, and not a warning.
        part: If `count` sees only a part of the image, it takes these, and a search only looks.
    """
    started, expected = time.perf_counter(), finder.factor
    results: dict[float, Result] = {}
    refusals: list[str] = []

    def measure(factor: float) -> Sizes:
        sizes = Sizes()
        if factor == expected and not part:
            results.clear()  # so that it has the whole budget
            results[factor] = count(factor, sizes)
            return sizes
        try:
            result = look(factor, sizes, sum(held.nbytes for held in results.values()))
        except (BudgetError, ImageError) as error:
            if looks_must_fit and isinstance(error, BudgetError):
                raise
            # If the image itself is at fault, the count at the expected scale will say so.
            refusals.append(str(error))
            return Sizes()
        if looks_serve and not part:
            results[factor] = result
        return sizes

    def glance(factor: float) -> Sizes:
        assert part
        results[factor] = count(factor, part)
        return part

    factor = finder.choose(measure, glance if part else None)
    if factor not in results:
        results.clear()
        results[factor] = count(factor, None)
    if refusals:
        log.warning("another scale could not be tried for %s", refusals[0])
    source = None if factor == 1 else "objects"
    return replace(results[factor], seconds=time.perf_counter() - started, scale_source=source)
