"""Gradient descent for the methods that train small networks of their own, on the CPU."""

import itertools
import time
from collections.abc import Callable, Iterable

import torch
from torch import nn

from edgecount.methods.task import Task
from edgecount.progress import progress_bar
from edgecount.training.loop import Schedule


def schedule_of(task: Task, usual_steps: int, rate: float) -> Schedule:
    steps = usual_steps if task.steps is None and task.minutes is None else task.steps
    return Schedule(task.minutes or 0, steps, rate, task.seed)


def descend(
    parameters: Iterable[nn.Parameter], loss_at: Callable[[int], torch.Tensor], schedule: Schedule
) -> None:
    """Adam, at a rate that falls to zero. `loss_at` is given the step's number."""
    optimizer, started = torch.optim.Adam(parameters), time.monotonic()
    with progress_bar("Training", log_lines=False) as show:
        for step in itertools.count():
            if (done := schedule.done(step, time.monotonic() - started)) >= 1:
                return
            show(done, f"step {step}")
            optimizer.param_groups[0]["lr"] = schedule.rate * (1 - done)
            optimizer.zero_grad()
            loss_at(step).backward()
            optimizer.step()
