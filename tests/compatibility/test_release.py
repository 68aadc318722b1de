"""A program written against release 0.1.0 keeps working, and the files that it stored open."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from compatibility import surface

HERE = Path(__file__).parent
RELEASE = json.loads((HERE / "release.json").read_text())


def broken(old, new, where=""):
    """What `new` no longer offers. Anything may be added, at the end where order matters."""
    if old is None:
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{where}{key} is gone" for key in old if key not in new]
        kept = (broken(old[key], new[key], f"{where}{key}: ") for key in old if key in new)
        return gone + [problem for problems in kept for problem in problems]
    if where.endswith("columns: "):
        holds = new[: len(old)] == old
    elif isinstance(old, list):
        holds = isinstance(new, list) and takes_the_same_calls(old, new)
    else:
        holds = new == (pytest.approx(old, rel=1e-3, abs=1e-3) if isinstance(old, float) else old)
    return [] if holds else [f"{where}was {old}, and is {new}"]


def takes_the_same_calls(old, new):
    def name(parameter):
        return parameter.lstrip("*").partition("=")[0]

    def by_position(parameters):
        return [name(p) for p in parameters if not p.startswith("*")]

    defaults, before = {name(p): p.partition("=")[2] for p in new}, set(map(name, old))
    return (
        by_position(new)[: len(by_position(old))] == by_position(old)
        and before <= set(defaults)
        and all(defaults[name(p)] == p.partition("=")[2] for p in old if "=" in p)
        and all("=" in p or "..." in p or name(p) in before for p in new)
    )


@pytest.mark.parametrize(
    ("new", "holds"),
    [
        (["a", "b=1", "*c=2"], True),
        (["a=0", "b=1", "c=2", "d=3", "*e=4"], True),
        (["a", "b=1"], False),
        (["b=1", "a", "*c=2"], False),
        (["a", "d=3", "b=1", "*c=2"], False),
        (["a", "*b=1", "*c=2"], False),
        (["a", "b=2", "*c=2"], False),
        (["a", "b=1", "*c=2", "*d"], False),
    ],
)
def test_only_additions_to_a_signature_pass(new, holds):
    assert (not broken({"f": ["a", "b=1", "*c=2"]}, {"f": new, "g": None})) == holds


@pytest.mark.parametrize("name", RELEASE["python"])
def test_python_names(name):
    assert not broken(RELEASE["python"][name], surface.describe(name))


def test_commands_and_flags():
    assert not broken(RELEASE["commands"], surface.commands())


@pytest.fixture(scope="module")
def transcript():
    return json.loads(subprocess.check_output([sys.executable, HERE / "transcript.py"]))


@pytest.mark.parametrize("command", RELEASE["outputs"])
def test_statuses_keys_columns_and_counts(command, transcript):
    assert not broken(RELEASE["outputs"][command], transcript[command])
