"""The published methods for a new scene or a new kind of object.

    python benchmarks/methods.py examples DOWNLOADS WORK [--split val]
    python benchmarks/methods.py scene DOWNLOADS WORK

DOWNLOADS holds the data sets that docs/benchmarks.md lists. The tasks are those of `adapting.py`:
two dotted images are the examples, the other earlier frames are `val`, and the later ones `test`.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from adapting import CASES, EARLIER, EXAMPLES

from edgecount.data import Sample, read_dataset, write_sample
from edgecount.studies.methods import Estimate, Estimator, Task, zhang
from edgecount.studies.methods.exemplars import matcher
from edgecount.studies.methods.exemplars.famnet import FamNet
from edgecount.studies.methods.exemplars.gmn import Gmn
from edgecount.studies.methods.exemplars.views import load_trunk
from edgecount_runtime import Objects
from edgecount_runtime.system.opencv import silence_opencv

TASKS = ["trees", "mall", "rings-32"]


def write_task(name: str, downloads: Path, folder: Path) -> Path:
    if not folder.is_dir():
        frames = list(CASES[name](downloads))
        cut = round(EARLIER * len(frames))
        for number, frame in enumerate(frames):
            part = "examples" if number < EXAMPLES else "val" if number < cut else "test"
            write_sample(folder / part, f"{number:04d}", frame.pixels, Objects.of(frame.points))
    return folder


def images_of(folder: Path) -> list[Sample]:
    return [sample for split in read_dataset(folder).splits.values() for sample in split]


def report(name: str, scored: list[Sample], fit: Callable[..., Estimator], *given: object) -> None:
    started = time.process_time()
    estimator, fitted = fit(*given), time.process_time()
    counts = [e.count if e.density is None else e.density.sum() for e in map(estimator, scored)]
    each = 1000 * (time.process_time() - fitted) / len(scored)
    errors = np.subtract(counts, [len(sample.points) for sample in scored])
    times = f"{fitted - started:.0f} CPU-s to fit, {each:.0f} ms for each image"
    print(f"  {name}: MAE {np.abs(errors).mean():.2f}, bias {errors.mean():+.2f}; {times}")


def mean_of(samples: list[Sample]) -> Estimator:
    return lambda _: Estimate(count=np.mean([len(sample.points) for sample in samples]))


def compare_on_examples(options: argparse.Namespace) -> None:
    trunk, matchers = load_trunk(), {}
    cars = Task(read_dataset(options.downloads / "aerial-cars").split("train"), [])
    for name, kind in {"famnet": FamNet, "gmn": Gmn}.items():
        started, matchers[name] = time.process_time(), matcher.trained(kind, trunk, cars)
        print(f"{name}: trained in {time.process_time() - started:.0f} CPU-s")
    for task in options.tasks:
        folder = write_task(task, options.downloads, options.work / task)
        examples, scored = images_of(folder / "examples"), images_of(folder / options.split)
        print(f"{task}: {len(scored)} images of {np.mean([len(s.points) for s in scored]):.1f}")
        report("the examples' mean", scored, mean_of, examples)
        for name, trained in matchers.items():
            report(f"{name}-unadapted", scored, matcher.counter, trained, trunk, examples, False)
            report(name, scored, matcher.counter, trained, trunk, examples, True)


def compare_on_scene(options: argparse.Namespace) -> None:
    mall = read_dataset(options.downloads / "countnet" / "Mall").split("train")[0]
    folder = write_task("mall", options.downloads, options.work / "mall")
    scored = [replace(s, perspective=mall.perspective) for s in images_of(folder / options.split)]
    streets = read_dataset(options.downloads / "countnet" / "ShanghaiTech_B").split("train")
    task, started = Task(streets, [], unlabelled=scored), time.process_time()
    network, patches = zhang.trained(task)
    print(f"zhang: trained in {time.process_time() - started:.0f} CPU-s")
    report("the training mean", scored, mean_of, streets)
    report("zhang-unadapted", scored, lambda: partial(zhang.estimate, network))
    report("zhang", scored, zhang.adapted, network, patches, task)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["examples", "scene"])
    parser.add_argument("downloads", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--split", choices=["val", "test"], default="test")
    parser.add_argument("--tasks", nargs="+", choices=CASES, default=TASKS)
    options = parser.parse_args()
    silence_opencv()  # it warns of each tag of a GeoTIFF
    {"examples": compare_on_examples, "scene": compare_on_scene}[options.what](options)


if __name__ == "__main__":
    main()
