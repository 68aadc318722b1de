"""The training loop: a budget of time or steps, saved often enough to survive a kill."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from edgecount.checkpoint import read_tensors
from edgecount.data import Sample
from edgecount.networks import CountingNetwork
from edgecount.networks.widths import widths_of
from edgecount.progress import progress_bar
from edgecount.training.crops import Batch, CropSampler
from edgecount.training.devices import place
from edgecount.training.distributed import data_parallel, from_main, is_main, main_seconds, rank
from edgecount.training.gpu import GpuSteps, can_replay
from edgecount.training.objective import Objective
from edgecount.training.optimizer import set_learning_rate
from edgecount.training.state import TrainingState, check_finite
from edgecount_runtime.detection import round_up
from edgecount_runtime.system import keep_freed_memory

log = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 10.0
_WARM_UP_STEPS = 20
_POISSON_FIRST = 0.1  # of the budget


@dataclass(frozen=True)
class Schedule:
    """Training ends after `steps` if they are given, and otherwise after `minutes`."""

    minutes: float
    steps: int | None
    rate: float
    seed: int = 0
    crop: int = 256
    batch: int = 8
    objective: Objective = field(default_factory=Objective)
    origin: str = ""  # a digest of the starting model and the teacher, whose licences carry over

    def done(self, step: int, seconds: float) -> float:
        spent, budget = (seconds, self.minutes * 60) if self.steps is None else (step, self.steps)
        return min(spent / budget, 1.0) if budget else 1.0

    def part(self, share: float) -> "Schedule":
        steps = None if self.steps is None else round(self.steps * share)
        return replace(self, minutes=self.minutes * share, steps=steps)

    def objective_at(self, done: float, network: CountingNetwork) -> Objective:
        """Other losses can drive a softplus output to zero, where it has no gradient left."""
        starting = done < _POISSON_FIRST and network.head.has_score
        return replace(self.objective, loss="poisson") if starting else self.objective

    def sampler(
        self, samples: Sequence[Sample], network: CountingNetwork, *key: int
    ) -> CropSampler:
        """`key` tells apart the streams of crops that one seed gives."""
        rng, objective = np.random.default_rng([self.seed, *key]), self.objective
        side, sharper = round_up(self.crop, network.alignment), objective.loss == "composition"
        return CropSampler(samples, side, network.stride, rng, objective.kernel, sharper)


class _Loss(nn.Module):
    """A step's whole forward pass as one call, which is what DistributedDataParallel needs."""

    def __init__(self, network: CountingNetwork, teacher: CountingNetwork | None) -> None:
        super().__init__()
        self.network = network
        self.teacher = None if teacher is None else place(teacher).eval().requires_grad_(False)

    def forward(self, objective: Objective, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        return objective(self.network, batch, self.teacher)


def fit(
    network: CountingNetwork,
    samples: Sequence[Sample],
    schedule: Schedule,
    resume_file: Path,
    teacher: CountingNetwork | None = None,
) -> CountingNetwork:
    """Train, going on from `resume_file` if it exists, and return the averaged network."""
    keep_freed_memory()
    state = TrainingState(place(network).train(), _job(network, samples, schedule))
    if found := from_main(lambda: resume_file.exists() and read_tensors(resume_file)):
        state.restore(*found, resume_file)
        log.info("Resuming from step %d", state.position.step)
    position = state.position
    sampler = schedule.sampler(samples, network, position.step, rank())
    with _steps(state, teacher, sampler, schedule) as step, progress_bar("Training") as show:
        started, saved, shown_loss = time.monotonic() - position.seconds, position.seconds, 0.0
        while (done := schedule.done(position.step, position.seconds)) < 1:
            warm_up = min(1.0, (position.step + 1) / _WARM_UP_STEPS)
            set_learning_rate(state.optimizers, schedule.rate * warm_up * (1 - done))
            loss = step(schedule.objective_at(done, network))
            position.step += 1
            position.seconds = main_seconds(time.monotonic() - started)
            shown_loss += (loss - shown_loss) * (0.01 if shown_loss else 1)
            if is_main():
                show(done, f"step {position.step}, loss {shown_loss:.2f}")
            if is_main() and position.seconds - saved >= SAVE_EVERY_SECONDS:
                state.save(resume_file)
                saved = position.seconds
    if is_main() and position.seconds > saved:
        state.save(resume_file)  # a kill in a later round must not repeat this one
    log.info("Trained for %d steps in %.1f minutes", position.step, position.seconds / 60)
    return state.average.eval()


@contextmanager
def _steps(
    state: TrainingState, teacher: CountingNetwork | None, sampler: CropSampler, schedule: Schedule
) -> Iterator[Callable[[Objective], float]]:
    """A call that takes one step, in the fastest way that the device and the objective allow."""
    loss_of = _Loss(state.network, teacher)
    if can_replay(state.network, schedule.objective):
        with closing(GpuSteps(state, loss_of.teacher, sampler, schedule.batch)) as steps:
            yield steps
            log.info("Drew %d crops", steps.crops_drawn)
    else:
        shared = data_parallel(loss_of)
        with closing(_DrawnAhead(sampler, schedule.batch)) as batches:
            yield lambda objective: _step(state, shared, objective, batches)


class _DrawnAhead:
    """Draws the next batch during each step, since drawing is a third of the work.

    One thread takes the sampler's calls in order, so that a seed always gives the same crops.
    """

    def __init__(self, sampler: CropSampler, crops: int) -> None:
        self._sampler, self._crops, self._thread = sampler, crops, ThreadPoolExecutor(1)
        self._next = self._thread.submit(sampler.batch, crops)

    def batch(self) -> Batch:
        batch = self._next.result()
        self._next = self._thread.submit(self._sampler.batch, self._crops)
        return batch

    def replay_worst(self, batch: Batch, false_counts: np.ndarray) -> None:
        self._thread.submit(self._sampler.replay_worst, batch, false_counts)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)


def _step(
    state: TrainingState, loss_of: nn.Module, objective: Objective, batches: _DrawnAhead
) -> float:
    batch = batches.batch()
    loss, false_counts = loss_of(objective, batch)
    check_finite(loss.item())
    state.descend(loss)
    batches.replay_worst(batch, false_counts.cpu().numpy())
    return loss.item()


def _job(network: CountingNetwork, samples: Sequence[Sample], schedule: Schedule) -> str:
    """The budget is left out, so that a resumed run can be given more or less of it."""
    data = [(sample.image.name, len(sample.points)) for sample in samples]
    settings = (schedule.origin, schedule.rate, schedule.seed, schedule.objective)
    return hashlib.sha256(repr((widths_of(network), data, settings)).encode()).hexdigest()
