"""Tune the teacher's head on the data of `vehicles-open`, in the folder that prepare.py wrote.

    python teacher.py OUTPUT [--minutes N]

By default the backbone reads a few thousand crops once. With --minutes it reads new crops at every
step, which needs a GPU to be worth while.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from edgecount import teacher
from edgecount.scenes import CLASSES
from edgecount.teacher.head import WholeTeacher
from edgecount.training.crops import CropSampler
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import read_training_data
from edgecount.training.objective import Objective
from edgecount.training.options import read_settings
from edgecount.training.rounds import forget_runs, resume_file

CROPS, SIDE, STEPS, RATE = 2200, 192, 1000, 0.004
SHIFT = 0.85  # of the score's logit, which brings the best threshold near to `SURE`


def main(output: Path, minutes: float | None) -> None:
    mix, _ = read_settings(Path(__file__).with_name("vehicles-open.toml"), {})
    found, backbone = read_training_data(mix, None, CLASSES), teacher.load_backbone()
    samples = [replace(each.gentle(), rough=n % 3 == 0) for n, each in enumerate(found.samples)]
    torch.manual_seed(0)
    head, objective = teacher.load_head(), Objective(by_peaks=True)
    head.provenance |= found.provenance
    if minutes:
        schedule = Schedule(minutes, None, RATE, batch=48, objective=objective)
        head = fit(WholeTeacher(backbone, head), samples, schedule, resume_file(output)).top
    else:
        sampler = CropSampler(samples, SIDE, 8, np.random.default_rng(0))
        crops = teacher.read_crops(backbone, sampler, CROPS)
        head = teacher.fit_head(head, crops, STEPS, rate=RATE, objective=objective)
    head.head.score.bias.data -= SHIFT
    head.save(output)
    forget_runs(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--minutes", type=float)
    main(**vars(parser.parse_args()))
