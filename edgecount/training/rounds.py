"""Training in rounds, each of which may be the mean of several runs."""

import copy
import glob
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from edgecount.networks import CountingNetwork
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import Example
from edgecount.training.options import Round

log = logging.getLogger(__name__)


def fit_rounds(
    network: CountingNetwork,
    samples: Sequence[Example],
    schedule: Schedule,
    rounds: Sequence[Round],
    output: Path,
    teacher: CountingNetwork | None,
) -> CountingNetwork:
    """With no `rounds`, there is one run of the whole schedule. Each run resumes by itself."""
    if not rounds:
        return fit(network, samples, schedule, resume_file(output), teacher)
    seed = schedule.seed
    for number, own in enumerate(rounds, start=1):
        shown = [sample.gentle() for sample in samples] if own.gentle else samples
        minutes, rate = own.minutes or schedule.minutes, own.rate or schedule.rate
        runs = []
        for run in range(1, own.runs + 1):
            log.info("Round %d of %d, run %d of %d", number, len(rounds), run, own.runs)
            seed += 1
            part = replace(schedule, minutes=minutes, steps=own.steps, rate=rate, seed=seed)
            file = resume_file(output, f"{number}-{run}")
            runs.append(fit(copy.deepcopy(network).requires_grad_(), shown, part, file, teacher))
        network = averaged(runs)
    return network


def averaged(networks: Sequence[CountingNetwork]) -> CountingNetwork:
    """The mean of the weights, which makes sense only for runs that had one start."""
    mean, states = copy.deepcopy(networks[0]), [network.state_dict() for network in networks]
    for name, tensor in mean.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.stack([state[name] for state in states]).mean(dim=0))
    return mean


def resume_file(output: Path, run: str = "") -> Path:
    return output.with_name(".".join(filter(None, (output.name, run, "resume"))))


def forget_runs(output: Path) -> None:
    rounds = output.parent.glob(f"{glob.escape(output.name)}.[0-9]*-[0-9]*.resume")
    for file in (resume_file(output), resume_file(output, "columns"), *rounds):
        file.unlink(missing_ok=True)
