"""Writes release.json. Run it with the release's four packages, and no others, on the path.

That file is a promise to programs written against the release: never record it from newer code.
"""

import importlib
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import surface

HERE = Path(__file__).parent
DOCUMENTED = ("PeakDetector", "RidgeDensity", "GlobalRegression")


def public_names():
    names = [f"edgecount.studies.classical:{name}" for name in DOCUMENTED]
    for package in map(importlib.import_module, surface.PACKAGES):
        inside = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for module in [package, *(importlib.import_module(m.name) for m in inside if m.ispkg)]:
            names += [f"{module.__name__}:{name}" for name in getattr(module, "__all__", ())]
    return sorted(names)


def lines(facts):
    """A fact to a line, so that the file can be searched."""
    return "{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in facts.items()) + "\n}"


if __name__ == "__main__":
    names = ",\n".join(f'"{name}": {lines(surface.describe(name))}' for name in public_names())
    outputs = json.loads(subprocess.check_output([sys.executable, HERE / "transcript.py"]))
    (HERE / "release.json").write_text(
        f'{{"python": {{\n{names}\n}},\n"commands": {lines(surface.commands())},\n'
        f'"outputs": {lines(outputs)}}}\n'
    )
