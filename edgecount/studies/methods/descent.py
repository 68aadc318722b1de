"""Gradient descent for the methods that train small networks of their own, on the CPU."""

import itertools
import time
from collections.abc import Callable, Collection, Iterable

import torch
from torch import nn

from edgecount.progress import progress_bar
from edgecount.studies.methods import Task
from edgecount.training import RelativeMuon, Schedule


def schedule_of(task: Task, usual_steps: int, rate: float) -> Schedule:
    steps = usual_steps if task.steps is None and task.minutes is None else task.steps
    return Schedule(task.minutes or 0, steps, rate, task.seed)


def descend(
    parameters: Iterable[nn.Parameter],
    loss_at: Callable[[int], torch.Tensor],
    schedule: Schedule,
    hidden: Collection[nn.Parameter] = (),
) -> None:
    """Adam, or Muon for `hidden`, at a rate that falls to zero. `loss_at` is given the step."""
    adam = torch.optim.Adam(p for p in parameters if p not in set(hidden))
    optimizers, started = [adam, *([RelativeMuon(hidden)] if hidden else [])], time.monotonic()
    with progress_bar("Training", log_lines=False) as show:
        for step in itertools.count():
            if (done := schedule.done(step, time.monotonic() - started)) >= 1:
                return
            show(done, f"step {step}")
            loss_at(step).backward()
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = schedule.rate * (1 - done)
                optimizer.step()
                optimizer.zero_grad()
