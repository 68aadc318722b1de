"""Fitting a network to labelled images, and the parts that other trainers can build on."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgecount.training.augment import random_view as random_view
    from edgecount.training.augment import relight as relight
    from edgecount.training.crops import CropSampler as CropSampler
    from edgecount.training.devices import as_input as as_input
    from edgecount.training.devices import fast_arithmetic as fast_arithmetic
    from edgecount.training.loop import Schedule as Schedule
    from edgecount.training.losses import density_loss as density_loss
    from edgecount.training.mesa import worst_box as worst_box
    from edgecount.training.mix import Example as Example
    from edgecount.training.optimizer import RelativeMuon as RelativeMuon

# Imported on first use, since a mix can be described without torch: name → module.
_HOMES = {
    "CropSampler": "crops",
    "Example": "mix",
    "RelativeMuon": "optimizer",
    "Schedule": "loop",
    "as_input": "devices",
    "density_loss": "losses",
    "fast_arithmetic": "devices",
    "random_view": "augment",
    "relight": "augment",
    "worst_box": "mesa",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
