"""`edgecount adapt` in a process of its own, which can be watched and cancelled."""

import json
import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from edgecount_runtime import EdgecountError
from edgecount_runtime.system import write_file

_STEP = re.compile(r"Step (\d+) of \d+")
_SHARE = re.compile(r": (\d+)%")


class AdaptJob:
    """At most one run at a time, from a data set into its `bundle`."""

    def __init__(self, root: Path, scratch: Path) -> None:
        """A run keeps its temporary files in `scratch`, since a cancelled one leaves them."""
        self._environment = os.environ | {"TMPDIR": str(scratch)}
        self._root, self._saved = root, root / "bundle.work" / "result.json"
        self._process: subprocess.Popen[str] | None = None
        self._lines: deque[str] = deque(maxlen=200)
        self._state = "done" if self._saved.is_file() else "idle"
        self._step, self._share, self._error = 0, 0.0, ""
        self._lock = threading.Lock()

    def start(self, options: Mapping[str, object]) -> None:
        """`options` are `adapt`'s, by the names of their flags. None leaves one out."""
        flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
        command = [sys.executable, "-m", "edgecount", "adapt", str(self._root), "--json", *flags]
        with self._lock:
            if self._state == "running":
                raise EdgecountError("a model is being adapted already; wait, or cancel it")
            self._process = subprocess.Popen(
                [*command, f"--output={self._root / 'bundle'}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=self._environment,
                text=True,
                errors="replace",
            )
            self._lines.clear()
            self._state, self._step, self._share, self._error = "running", 1, 0.0, ""
        threading.Thread(target=self._follow, args=(self._process,), daemon=True).start()

    def cancel(self) -> None:
        """What was labelled and learnt so far is kept, and the next run goes on from there."""
        with self._lock:
            if self._process and self._state == "running":
                self._state = "cancelled"
                self._process.terminate()
                self._process.wait()

    def result(self) -> dict[str, Any] | None:
        """The last finished run's record, which outlives the studio."""
        return json.loads(self._saved.read_bytes()) if self._saved.is_file() else None

    def describe(self) -> dict[str, Any]:
        return {
            "state": self._state,
            "step": self._step,
            "share": self._share,
            "log": list(self._lines),
            "error": self._error,
            "result": self.result(),
        }

    def _follow(self, process: "subprocess.Popen[str]") -> None:
        finished = False
        with process:
            for line in map(str.rstrip, process.stdout or ()):
                if line.startswith('{"type": "adapt"'):
                    write_file(self._saved, line)
                    finished = True
                else:
                    self._note(line)
        with self._lock:
            if process is self._process and self._state == "running":
                self._state = "done" if finished else "failed"
                self._error = self._error or f"it stopped with status {process.returncode}"

    def _note(self, line: str) -> None:
        self._lines.append(line)
        if line.startswith("error: "):
            self._error = line.removeprefix("error: ")
        elif step := _STEP.match(line):
            self._step, self._share = int(step[1]), 0.0
        elif share := _SHARE.search(line):
            self._share = int(share[1]) / 100
