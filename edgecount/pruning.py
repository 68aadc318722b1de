"""`prune`: remove whole channels down to a share of the MACs, then fine-tune."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import torch
import torch_pruning

from edgecount.checkpoint import load_checkpoint
from edgecount.data import MissingLabels
from edgecount.networks import CountingNetwork
from edgecount.networks.widths import gmacs, layer_macs
from edgecount.progress import progress_bar
from edgecount.training.crops import CropSampler
from edgecount.training.distributed import is_one_of_many
from edgecount.training.loop import Schedule
from edgecount.training.mix import Data, PathLike
from edgecount.training.objective import Objective
from edgecount.training.run import TrainingResult, read_data_for, run_job
from edgecount.training.starting import origin_of, usual_learning_rate
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import (
    Count,
    NotNegative,
    PathName,
    Whole,
    check_writable_file,
    checked,
    keep_freed_memory,
)

log = logging.getLogger(__name__)

DEFAULT_MINUTES = 5.0
_BATCHES_PER_CUT = 2


@checked
def prune(
    checkpoint: PathLike,
    data: Data,
    output: PathName,
    *,
    macs: float = 0.5,
    round_to: Count = 16,
    minutes: NotNegative | None = None,
    steps: Whole | None = None,
    seed: Whole = 0,
    rate: NotNegative | None = None,
    classes: Sequence[str] | None = None,
    missing_labels: MissingLabels = "error",
) -> TrainingResult:
    """Write a checkpoint with at most the share `macs` of the work. It resumes like `train`.

    Args:
        checkpoint: The checkpoint or shipped model to prune. It teaches the pruned one.
        data: Labelled folders, as for `train`.
        output: The checkpoint to write.
        macs: The share of the multiply-accumulates to keep.
        round_to: Widths become multiples of this, which INT8 kernels run fastest.
        minutes: The time to fine-tune; 5 by default.
        steps: A number of steps, in place of `minutes`.
        seed: For the crops.
        rate: The peak learning rate.
        classes: The labels to learn from; by default those that the checkpoint remembers.
        missing_labels: An image with no labels is an "error", "empty" of objects, or to "skip".
    """
    check_macs(macs)
    if is_one_of_many():
        raise EdgecountError("prune runs in one process; start it without torchrun")
    check_writable_file(Path(output))
    source = load_checkpoint(checkpoint)
    found = read_data_for(source, data, classes, missing_labels=missing_labels)
    if found.classes != source.network.head.classes:  # pruning keeps the head as it is
        found = replace(found, samples=[replace(s, class_ids=None) for s in found.samples])
    pruned = copy.deepcopy(source)
    if source.unpruned is None:
        pruned.unpruned = copy.deepcopy(source.network)
        pruned.metadata.unpruned_peak_threshold = source.metadata.peak_threshold
    rate = rate or usual_learning_rate(source.network, checkpoint)
    objective = Objective(by_peaks=source.metadata.readout == "peaks")
    schedule = Schedule(
        minutes or DEFAULT_MINUTES, steps, rate, seed, objective=objective, origin=origin_of(source)
    )
    sampler = schedule.sampler(found.samples, source.network)
    cut_channels(pruned.network, sampler, macs, round_to)
    del sampler  # and its cache of images, since fine-tuning fills its own
    log.info("Pruned from %.2f to %.2f GMAC", gmacs(source.network), gmacs(pruned.network))
    return run_job(pruned, found, schedule, Path(output), teacher=source)


def cut_channels(network: CountingNetwork, sampler: CropSampler, share: float, block: int) -> None:
    """Cut, one block at a time, the channels that the loss misses least for the MACs they cost."""
    keep_freed_memory()
    start = gmacs(network)
    check_reachable(network, share, block)
    with progress_bar("Pruning", log_lines=False) as show:
        while (now := gmacs(network)) > share * start:
            show((1 - now / start) / (1 - share), f"{now:.2f} GMAC")
            groups, macs = _groups(network, block), layer_macs(network)
            scores = _importance(network, groups, sampler)
            cuts = [_weakest(g, s, block, macs) for g, s in zip(groups, scores, strict=True)]
            _, group, channels = min(cuts, key=lambda cut: cut[0])
            group.prune(channels)


def check_macs(macs: float) -> None:
    if not (isinstance(macs, Real) and 0 < macs < 1):
        raise EdgecountError(f"`macs` is a share between 0 and 1, such as 0.5, not {macs!r}")


def check_reachable(network: CountingNetwork, share: float, block: int) -> None:
    smallest = copy.deepcopy(network)
    for group in _groups(smallest, block):
        group.prune(list(range(block, len(group[0].idxs))))
    try:
        least = gmacs(smallest) / gmacs(network)
    except RuntimeError as error:
        raise EdgecountError(
            f"the network needs its exact widths ({one_line(error)}); export it unpruned"
        ) from error
    if least > share:
        raise EdgecountError(
            f"widths in multiples of {block} keep at least {least:.3f} of the MACs; "
            "raise `macs`, or lower `round_to`"
        )


def _groups(network: CountingNetwork, block: int) -> list[Any]:
    """Sets of layers that share channels, such as both sides of a sum, and have some to spare."""
    example = torch.zeros(1, 3, 64, 64)
    graph = torch_pruning.DependencyGraph().build_dependency(network, example, verbose=False)
    groups = graph.get_all_groups(network.output_layers(), root_module_types=[torch.nn.Conv2d])
    return [g for g in groups if len(g[0].idxs) > block and not any(map(_is_rigid, g))]


def _is_rigid(item: Any) -> bool:
    """These layers tie their channels together in sets, which a free choice would break."""
    layer = item.dep.target.module
    if isinstance(layer, torch.nn.Conv2d | torch.nn.ConvTranspose2d):
        return layer.groups > 1 and not layer.groups == layer.in_channels == layer.out_channels
    return isinstance(layer, torch.nn.GroupNorm)


def _importance(
    network: CountingNetwork, groups: list[Any], sampler: CropSampler
) -> list[torch.Tensor]:
    """Each channel's first-order effect on the loss. Batch norm makes weight size meaningless."""
    taylor = torch_pruning.importance.GroupTaylorImportance(
        group_reduction="sum", normalizer=None, multivariable=True
    )
    rounds = []
    for _ in range(_BATCHES_PER_CUT):
        Objective()(network.train(), sampler.batch(8))[0].backward()
        rounds.append([taylor(group) for group in groups])
        network.zero_grad()
    return [torch.stack(scores).mean(dim=0) for scores in zip(*rounds, strict=True)]


def _weakest(
    group: Any, scores: torch.Tensor, block: int, macs: dict[torch.nn.Module, float]
) -> tuple[float, Any, list[int]]:
    """The cut to the next lower multiple of `block`, with its loss for each MAC saved."""
    width = len(scores)
    channels = scores.argsort()[: width % block or block]
    saved = sum(macs.get(item.dep.target.module, 0) for item in group) * len(channels) / width
    return float(scores[channels].sum()) / saved, group, sorted(channels.tolist())
