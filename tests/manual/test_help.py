"""Every command is a public Python call, and `help()` says what each argument is for."""

import importlib
import inspect
import re

import pytest
import typer.main

from edgecount.cli import build_app

PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in map(
        importlib.import_module, ("edgecount", "edgecount_export", "edgecount_runtime")
    )
    for name in package.__all__
}
CALLED_OTHERWISE = {
    "count": "count_files",
    "deepstream": "write_deepstream",
    "demo": "run_demo",
    "doctor": "diagnose",
    "import": "import_weights",
    "studio": "open_studio",
}


def test_every_command_is_a_python_call():
    calls = {name.partition(".")[2] for name in PUBLIC}
    commands = typer.main.get_command(build_app()).commands
    assert {CALLED_OTHERWISE.get(command, command) for command in commands} <= calls


def test_every_option_has_help():
    silent = [
        f"{name} {parameter.name}"
        for name, command in typer.main.get_command(build_app()).commands.items()
        for parameter in command.params
        if not (parameter.help or parameter.hidden)
    ]
    assert silent == []


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_a_function_describes_its_arguments(name):
    words = set(re.findall(r"\w+", inspect.getdoc(PUBLIC[name]) or ""))
    assert set(inspect.signature(PUBLIC[name]).parameters) <= words
