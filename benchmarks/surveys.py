"""A survey's total on simulated flights, and what uneven ground costs.

python benchmarks/surveys.py MODEL [--seed N]
"""

import argparse
import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from edgecount import survey
from edgecount.apps.surveys.dots import objects_of
from edgecount.scenes import draw_scene
from edgecount.scenes.camera import CAR_METRES
from edgecount.scenes.flights import Flight
from edgecount_runtime import Counter, load
from edgecount_runtime.metrics import match_points

SCENE = (1536, 1280)
GROUNDS = {
    "level": None,
    "5% slope": lambda east, north: 0.05 * east,
    "15% slope": lambda east, north: 0.15 * north,
    "mounds of ±1 m": lambda east, north: np.sin(east / 12) * np.cos(north / 12),
    "mounds of ±3 m": lambda east, north: 3 * np.sin(east / 12) * np.cos(north / 12),
    "mounds of ±6 m": lambda east, north: 6 * np.sin(east / 12) * np.cos(north / 12),
}


def packed_car_park(counter: Counter, seed: int) -> tuple[Flight, np.ndarray]:
    """A flight, at the model's own scale, and where the vehicles are in metres."""
    gsd = counter.bundle.manifest.gsd or 0.09
    scene = draw_scene(np.random.default_rng(seed), *SCENE, CAR_METRES / gsd, dense=1, oblique=0)
    flight = Flight(scene.image, gsd)
    return flight, flight.metres(scene.boxes[:, :2])


def fly(counter: Counter, flight: Flight, seed: int, folder: Path) -> dict[str, float]:
    """The survey's total, against the same model's count of the whole scene in one picture."""
    flight.write(folder / "photos", np.random.default_rng(seed))
    result = survey(counter, folder / "photos", folder / "survey")
    whole = counter.count(flight.ground, scale=1)
    found = flight.origin.metres([(item.longitude, item.latitude) for item in result.objects])
    reference = flight.metres(objects_of(counter, whole).xy)
    ours, theirs = match_points(found, reference, 2.0)
    return {
        "photos": len(result.photos),
        "survey": result.count,
        "objects": len(reference),
        "metres": float(np.median(np.hypot(*(found[ours] - reference[theirs]).T))),
        "in place": len(ours) / len(reference),
        "warned": len(result.warnings),
    }


def flights(counter: Counter, work: Path, seeds: range) -> None:
    print("\n| seed | overlap | photos | drawn | whole scene | survey | off by |")
    print("|---|---|---|---|---|---|---|")
    for seed in seeds:
        flight, truth = packed_car_park(counter, seed)
        overlap = [(0.7, 0.6), (0.8, 0.7), (0.5, 0.4)][seed % 3]
        row = fly(counter, replace(flight, overlap=overlap), seed, work / f"flight-{seed}")
        print(
            f"| {seed} | {overlap[0]:.0%}, {overlap[1]:.0%} | {row['photos']} | {len(truth)} "
            f"| {row['objects']} | {row['survey']} ({row['survey'] / row['objects'] - 1:+.1%}) "
            f"| {row['metres']:.2f} m |"
        )


def ground(counter: Counter, work: Path, seed: int) -> None:
    print("\n| ground | survey against the whole scene's objects | within 2 m | warnings |")
    print("|---|---|---|---|")
    level, _ = packed_car_park(counter, seed)
    for number, (name, terrain) in enumerate(GROUNDS.items()):
        row = fly(counter, replace(level, terrain=terrain), seed, work / f"ground-{number}")
        error = row["survey"] / row["objects"] - 1
        print(f"| {name} | {error:+.1%} | {row['in place']:.0%} | {row['warned']} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--seed", type=int, default=100, help="of the first of six scenes")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    counter = load(arguments.model, threads=1)
    print(*counter.describe().values())
    with tempfile.TemporaryDirectory() as scratch:
        flights(counter, Path(scratch), range(arguments.seed, arguments.seed + 6))
        ground(counter, Path(scratch), arguments.seed)


if __name__ == "__main__":
    main()
