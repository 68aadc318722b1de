"""The training images' mean count, which any method must beat."""

import numpy as np

from edgecount.studies.methods.task import Estimate, Estimator, Task


def fit(task: Task) -> Estimator:
    mean = float(np.mean([len(sample.points) for sample in (*task.train, *task.val)]))
    return lambda sample: Estimate(count=mean)
