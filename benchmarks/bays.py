"""How many parking bays get the right state.

    python benchmarks/bays.py ACPDS/val [--model MODEL]

The folder holds images/NAME.jpg and bays/NAME.geojson, in which each bay has a `truth` of "taken"
or "free".
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

from edgecount_runtime import load


def accuracy(model: str, folder: Path, scale: float | None) -> None:
    counter, states, errors = load(model, threads=1, scale=scale), Counter(), []
    for path in sorted((folder / "bays").glob("*.geojson")):
        result = counter.count(folder / "images" / f"{path.stem}.jpg", zones=path)
        bays = [feature["properties"] for feature in json.loads(path.read_text())["features"]]
        for bay in bays:
            zone, taken = result.zones[bay["name"]], bay["truth"] == "taken"
            states[taken, zone["occupied"]] += 1
        errors.append(result.spaces["taken"] - sum(bay["truth"] == "taken" for bay in bays))
    total, right = states.total(), states[True, True] + states[False, False]
    print(f"{total} bays in {len(errors)} images: {right / total:.1%} right")
    print(
        f"taken but called free {states[True, False]}, free but called taken", states[False, True]
    )
    print("unknown", states[True, None] + states[False, None])
    print(f"mean error of an image's taken bays {np.abs(errors).mean():.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="vehicles-open")
    parser.add_argument("--scale", type=float)
    accuracy(**vars(parser.parse_args()))
