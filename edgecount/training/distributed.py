"""The processes that `torchrun` starts. Each draws its own crops, and all take the same step."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from edgecount.training.devices import best_device

Value = TypeVar("Value")


def is_one_of_many() -> bool:
    return int(os.environ.get("WORLD_SIZE", "1")) > 1


def processes_here() -> int:
    """How many training processes share this machine's memory."""
    return int(os.environ.get("LOCAL_WORLD_SIZE", "1"))


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def is_main() -> bool:
    """The main process alone keeps the time, and reads and writes the run's files."""
    return rank() == 0


def from_main(make: Callable[[], Value]) -> Value:
    box = [make() if is_main() else None]
    if distributed.is_initialized():
        distributed.broadcast_object_list(box)
    return box[0]  # type: ignore[return-value]


def main_seconds(seconds: float) -> float:
    """The main process's clock, so that all end on the same step."""
    if not distributed.is_initialized():
        return seconds
    shared = torch.tensor(seconds, device=best_device())
    distributed.broadcast(shared, 0)
    return shared.item()


def data_parallel(module: nn.Module) -> nn.Module:
    if not distributed.is_initialized():
        return module
    # MCNN's pretraining uses one column in each step.
    return DistributedDataParallel(module, find_unused_parameters=True)


@contextmanager
def process_group() -> Iterator[None]:
    if not is_one_of_many():
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()
