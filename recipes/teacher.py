"""Fit the teacher's head to the data of `vehicles-open`, in the folder that prepare.py wrote.

    python teacher.py OUTPUT [--minutes N]

By default the backbone reads a few thousand crops once. With --minutes it reads new crops at every
step, which needs a GPU to be worth while.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from edgecount import teacher
from edgecount.scenes import CLASSES
from edgecount.teacher.head import WholeTeacher
from edgecount.training.crops import CropSampler
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import read_training_data
from edgecount.training.options import read_settings
from edgecount.training.rounds import forget_runs, resume_file

CROPS, SIDE, STEPS = 2000, 192, 2000


def main(output: Path, minutes: float | None) -> None:
    mix, _ = read_settings(Path(__file__).with_name("vehicles-open.toml"), {})
    found, backbone = read_training_data(mix, None, CLASSES), teacher.load_backbone()
    torch.manual_seed(0)
    head = teacher.TeacherHead(backbone.channels, CLASSES)
    head.provenance |= found.provenance
    if minutes:
        whole, schedule = WholeTeacher(backbone, head), Schedule(minutes, None, 0.008, batch=48)
        fit(whole, found.samples, schedule, resume_file(output)).top.save(output)
        forget_runs(output)
    else:
        sampler = CropSampler(found.samples, SIDE, 8, np.random.default_rng(0))
        teacher.fit_head(head, teacher.read_crops(backbone, sampler, CROPS), STEPS).save(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path)
    parser.add_argument("--minutes", type=float)
    main(**vars(parser.parse_args()))
