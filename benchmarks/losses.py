"""Train one small network with each loss for the same number of steps, and compare the counts.

    python benchmarks/losses.py SHANGHAITECH_B FOLDER [--arch nano] [--steps 1000]

Checkpoints are kept in FOLDER, so a second run only scores them. Counts are FP32 sums.
"""

import argparse
from pathlib import Path

import numpy as np

import edgecount
from edgecount.checkpoint import load_checkpoint
from edgecount.data import Sample
from edgecount.networks import CountingNetwork
from edgecount.studies.stages import split_data
from edgecount.training.devices import place
from edgecount.training.losses import LOSSES
from edgecount.training.validation import predict
from edgecount_runtime.images import read_image


def errors(network: CountingNetwork, samples: list[Sample]) -> np.ndarray:
    counts = [predict(network, read_image(sample.image))[0].sum() for sample in samples]
    return np.subtract(counts, [len(sample.points) for sample in samples])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--arch", default="nano")
    parser.add_argument("--steps", type=int, default=1000)
    arguments = parser.parse_args()
    splits = split_data(arguments.data, None)
    print("| loss | validation MAE | test MAE | test RMSE |")
    for loss in (name for name in LOSSES if name != "whole"):  # which is not for crowds
        path = arguments.folder / f"loss-{loss}.safetensors"
        if not path.exists():
            options = {"arch": arguments.arch, "steps": arguments.steps, "loss": loss}
            edgecount.train(arguments.data, path, **options)
        network = place(load_checkpoint(path).network)
        val, test = (np.abs(errors(network, split)) for split in (splits.val, splits.test))
        rmse = np.sqrt((test**2).mean())
        print(f"| `{loss}` | {val.mean():.1f} | {test.mean():.1f} | {rmse:.1f} |", flush=True)


if __name__ == "__main__":
    main()
