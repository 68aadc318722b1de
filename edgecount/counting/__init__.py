"""Counting many files, and scoring the counts against labels."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgecount.counting.evaluation import Evaluation, evaluate_samples

__all__ = ["Evaluation", "evaluate_samples"]


def __getattr__(name: str) -> Any:
    """On first use, so that `count` starts without the readers of labels."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.evaluation"), name)
