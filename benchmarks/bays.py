"""How many parking bays get the right state, and what a thousand of them cost.

python benchmarks/bays.py accuracy ACPDS/val [--model MODEL]
python benchmarks/bays.py cost [--model MODEL]

For `accuracy`, the folder holds images/NAME.jpg and bays/NAME.geojson, in which each bay has a
`truth` of "taken" or "free". `cost` measures CPU time on one thread, in turns with no zones.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
from interleaved import frame, streaming

from edgecount_runtime import load
from edgecount_runtime.zones import read_zones

COLUMNS, ROWS = 40, 25


def accuracy(model: str, folder: Path, scale: float | None) -> None:
    counter, states, rounded, errors = load(model, threads=1, scale=scale), Counter(), 0, []
    for path in sorted((folder / "bays").glob("*.geojson")):
        result = counter.count(folder / "images" / f"{path.stem}.jpg", zones=path)
        bays = [feature["properties"] for feature in json.loads(path.read_text())["features"]]
        for bay in bays:
            zone, taken = result.zones[bay["name"]], bay["truth"] == "taken"
            states[taken, zone["occupied"]] += 1
            rounded += (zone["count"] >= 0.5) == taken
        errors.append(result.spaces["taken"] - sum(bay["truth"] == "taken" for bay in bays))
    total, right = states.total(), states[True, True] + states[False, False]
    print(f"{total} bays in {len(errors)} images: {right / total:.1%} right")
    print(
        f"taken but called free {states[True, False]}, free but called taken", states[False, True]
    )
    print("unknown", states[True, None] + states[False, None])
    print(f"mean error of an image's taken bays {np.abs(errors).mean():.2f}")
    print(f"rounding each bay's count instead: {rounded / total:.1%} right")


def outlines(width: int, height: int) -> list[list[list[list[float]]]]:
    """A thousand bays that cover most of an image, so that no tile can be skipped."""
    corners = np.array([[0, 0], [0.8, 0], [0.9, 0.9], [0.1, 0.9]])
    return [
        [((corners + cell) * (width / COLUMNS, height / ROWS)).tolist()]
        for cell in np.ndindex(COLUMNS, ROWS)
    ]


def in_turns(calls: dict, rounds: int) -> None:
    times = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            started = time.process_time()
            call()
            times[name].append(1000 * (time.process_time() - started))
    bare = np.array(times["no zones"])
    for name, taken in times.items():
        print(f"  {name:36}{np.median(taken):7.1f} ms  {np.median(taken / bare):.2f}×")


def cost(model: str, rounds: int) -> None:
    counter, video = load(model, threads=1, scale=1), frame(1920, 1080)
    bay = {"type": "Feature", "properties": {"capacity": 1}}
    polygons = [{"type": "Polygon", "coordinates": rings} for rings in outlines(1920, 1080)]
    bays = read_zones([bay | {"geometry": polygon} for polygon in polygons])
    bare = streaming(counter, video)
    print(f"Each frame of a 1080p stream, with {counter.count(video).count:.0f} vehicles")
    in_turns({"no zones": bare, "1,000 bays": lambda: counter.count(video, zones=bays)}, rounds)

    photo = np.tile(video, (2, 2, 1))[:2000, :3000]
    parts = {"type": "MultiPolygon", "coordinates": outlines(3000, 2000)}
    print("A 6-megapixel photo, for which the zones are read and drawn anew")
    counter.count(photo)
    calls = {
        "no zones": lambda: counter.count(photo),
        "one MultiPolygon of 1,000 bays": lambda: counter.count(photo, zones=parts),
    }
    in_turns(calls, max(rounds // 4, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("accuracy", "cost"))
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--model", default="vehicles-open")
    parser.add_argument("--scale", type=float)
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    if arguments.what == "cost":
        cost(arguments.model, arguments.rounds)
    elif arguments.folder:
        accuracy(arguments.model, arguments.folder, arguments.scale)
    else:
        parser.error("accuracy needs a folder")


if __name__ == "__main__":
    main()
