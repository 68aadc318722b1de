"""Write generated training scenes, with real cars and ground from the data sets given.

    python recipes/make_scenes.py scenes --count 2500 --cars aerial-cars --ground aerial-cars

Only the training part of each data set is read.
"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np

from edgecount.data import Sample, read_dataset, training_split
from edgecount.scenes import Library, write_scenes
from edgecount_runtime.bundle.provenance import Provenance
from edgecount_runtime.errors import EdgecountError

# Ground is held in memory, at up to half a megabyte an image.
GROUND_IMAGES = 800
# Traffic cameras' labels miss the distant vehicles, and those cut by the bottom edge.
NEAR_BAND = (0.55, 0.85)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("output", type=Path)
    add("--count", type=int, default=2500)
    add("--seed", type=int, default=0)
    add("--size", type=int, default=512, help="side of each image, in pixels")
    add("--dense", type=float, default=0.45, help="share of scenes that are mostly car parks")
    add("--oblique", type=float, default=0.4, help="share of scenes with a slanted view")
    add("--clutter", type=float, default=0.0, help="share of scenes with clutter and no vehicle")
    for flag, purpose in {
        "--cars": "data sets with boxes, to cut cars from",
        "--ground": "fully labelled data sets, to cut empty ground from",
        "--near-ground": "the same, where distant vehicles have no labels",
    }.items():
        add(flag, type=Path, nargs="+", default=[], metavar="DATA", help=purpose)
    add("--licence", nargs="+", default=[], help="for data sets that have no credits.json")
    add("--credit", nargs="+", default=[], help="for data sets that have no credits.json")
    return parser.parse_args()


def training_part(root: Path) -> tuple[list[Sample], Provenance]:
    dataset = read_dataset(root)
    return training_split(dataset)[0], dataset.provenance


def collect(arguments: argparse.Namespace) -> Library:
    library = Library(provenance=Provenance(tuple(arguments.licence), tuple(arguments.credit)))
    for root in arguments.cars:
        library.add_cars(*training_part(root))
    rng = np.random.default_rng(arguments.seed)
    for roots, band in ((arguments.ground, (0, 1)), (arguments.near_ground, NEAR_BAND)):
        for samples, provenance in map(training_part, roots):
            chosen = rng.permutation(len(samples))[:GROUND_IMAGES]
            library.add_ground([samples[index] for index in chosen], provenance, band)
    return library


def main() -> None:
    arguments = parse_arguments()
    cv2.setNumThreads(1)
    library = collect(arguments)
    print(f"{len(library.cars)} real cars, {len(library.ground)} patches of ground", flush=True)
    write_scenes(
        arguments.output,
        arguments.count,
        size=(arguments.size, arguments.size),
        seed=arguments.seed,
        dense=arguments.dense,
        oblique=arguments.oblique,
        library=library,
        clutter=arguments.clutter,
    )


if __name__ == "__main__":
    try:
        main()
    except EdgecountError as error:
        sys.exit(str(error))
