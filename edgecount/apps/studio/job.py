"""`edgecount adapt` in a process of its own, which can be watched and cancelled."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Annotated, Any

import msgspec

from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.system import decode_versioned, write_file

COMMAND = (sys.executable, "-m", "edgecount", "adapt")

_STEP, _SHARE = re.compile(r"Step (\d+) of \d+"), re.compile(r": (\d+)%")
_STEPS, _MOST_LINES, _VERSION = 4, 500, 1
_NO_TRAINING = (
    'adapting needs the train extra; in the edgecount folder, run: pip install ".[train]"'
)


class Settings(msgspec.Struct):
    minutes: Annotated[float, msgspec.Meta(gt=0)] = 5
    macs: float | None = None
    zones: bool = False


class _Run(msgspec.Struct):
    """The latest run, which outlives the page and the studio."""

    format_version: int = _VERSION
    state: str = "idle"  # or "running", "cancelled", "failed" or "done"
    settings: Settings = msgspec.field(default_factory=Settings)
    step: int = 0
    progress: float = 0.0  # of the whole run
    log: list[str] = []
    error: str = ""


class AdaptJob:
    """At most one run at a time, from a data set into its `bundle`."""

    def __init__(self, root: Path, scratch: Path, options: Mapping[str, object]) -> None:
        """`options` are flags for every run. A cancelled one leaves its files in `scratch`."""
        self._root, self._options = root, dict(options)
        self._environment = os.environ | {"TMPDIR": str(scratch)}
        self.bundle, work = root / "bundle", root / "bundle.work"
        self._result, self._saved = work / "result.json", work / "run.json"
        self._running: tuple[subprocess.Popen[str], threading.Thread] | None = None
        self._lock = threading.Lock()
        self._run = _Run(state="done" if self._result.is_file() else "idle")
        if self._saved.is_file():
            self._run = decode_versioned(self._saved.read_bytes(), _Run, _VERSION, self._saved)
        if self._run.state == "running":  # the studio was killed
            self._run.state = "cancelled"

    def start(self, settings: Settings, zones: Path) -> None:
        if obstacle := _obstacle():
            raise EdgecountError(obstacle)
        options: dict[str, object] = {"minutes": settings.minutes, "macs": settings.macs}
        options |= {"zones": zones if settings.zones else None, "output": self.bundle}
        options |= self._options
        flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
        with self._lock:
            if self._run.state == "running":
                raise EdgecountError("a model is being adapted already; wait, or cancel it")
            run = _Run(state="running", settings=settings, step=1)
            write_file(self._saved, msgspec.json.encode(run))
            process = subprocess.Popen(
                [*COMMAND, str(self._root), "--json", *flags],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=self._environment,
                text=True,
                errors="replace",
            )
            follower = threading.Thread(target=self._follow, args=(process, run), daemon=True)
            self._run, self._running = run, (process, follower)
            follower.start()

    def cancel(self) -> None:
        """What was labelled and learnt so far is kept, and the next run goes on from there."""
        with self._lock:
            if self._running and self._run.state == "running":
                self._run.state = "cancelled"
                self._running[0].terminate()
                self._running[1].join()

    def made(self, key: str) -> Path:
        """The last finished run's "bundle" or "page", wherever the folder has been moved to."""
        if not self._result.is_file():
            raise EdgecountError("no model has been adapted yet")
        stored = PurePath(json.loads(self._result.read_bytes())[key])
        in_work = stored.parent.name == self._result.parent.name
        return (self._result.parent if in_work else self._root) / stored.name

    def describe(self) -> dict[str, Any]:
        """`result` is there only if the latest run has one, and `kept` is about `bundle`."""
        run, result = msgspec.to_builtins(self._run), None
        if run["state"] == "done" and self._result.is_file():
            result = json.loads(self._result.read_bytes())
            result["at_output"] = self.made("bundle") == self.bundle
        return {**run, "result": result, "kept": self._describe_bundle(), "obstacle": _obstacle()}

    def _describe_bundle(self) -> dict[str, Any] | None:
        try:
            manifest = open_bundle(self.bundle).manifest
        except EdgecountError:
            return None
        outcomes = {variant.passed for variant in manifest.variants}
        gate = "failed" if False in outcomes else "undecided" if None in outcomes else "passed"
        return {"gate": gate, "classes": manifest.class_names, "licence": manifest.licence}

    def _follow(self, process: "subprocess.Popen[str]", run: _Run) -> None:
        finished = False
        try:
            with process:
                for line in map(str.rstrip, process.stdout or ()):
                    if line.startswith('{"type": "adapt"'):
                        write_file(self._result, line)
                        finished = True
                    else:
                        self._note(line, run)
        finally:
            if finished or run.state == "running":
                run.error = run.error or f"it stopped with status {process.returncode}"
                run.state = "done" if finished else "failed"
            write_file(self._saved, msgspec.json.encode(run))

    def _note(self, line: str, run: _Run) -> None:
        run.log = [*run.log[-_MOST_LINES:], line]
        share = 0.0
        if line.startswith("error: "):
            run.error = line.removeprefix("error: ")
        elif step := _STEP.match(line):
            run.step = int(step[1])
        elif percent := _SHARE.search(line):
            share = min(int(percent[1]) / 100, 1)
        # A step may have several bars, each of which starts at nothing.
        run.progress = max(run.progress, (run.step - 1 + share) / _STEPS)


def _obstacle() -> str | None:
    return None if importlib.util.find_spec("torch") else _NO_TRAINING
