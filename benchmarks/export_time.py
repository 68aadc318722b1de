"""The CPU time of a whole `edgecount export`, beside another checkout's, with the drift of each.

    git worktree add ../baseline 46a0db6
    python benchmarks/export_time.py ../baseline CHECKPOINT DATA [OPTIONS OF EXPORT]

Both must be able to open CHECKPOINT. They run at the same time on one core, so that a change in the
machine's speed hits them alike. The time includes starting Python, and the processes that it times.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parents[1]


def start(checkout: Path, arguments: list[str], output: Path) -> "subprocess.Popen[bytes]":
    packages = (checkout / name for name in (".", "runtime", "calibration", "export"))
    return subprocess.Popen(
        [sys.executable, "-m", "edgecount", "export", *arguments, "-o", output],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, packages))},
        cwd=checkout,
        stdout=subprocess.DEVNULL,
    )


def print_row(name: str, process: "subprocess.Popen[bytes]", bundle: Path) -> float:
    usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    report = json.loads((bundle / "report.json").read_bytes())
    drifts = ", ".join(
        f"{row['backend']} {row['drift']['mean']:.2%} with {row['int8_mac_share']:.0%} in INT8"
        for row in report["variants"]
        if row["precision"] == "int8"
    )
    print(f"| {name} | {seconds:.1f} s | {usage.ru_maxrss / 1024:.0f} MiB | {drifts} |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("baseline", "checkpoint", "data"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    given, options = parser.parse_known_args()
    arguments = [
        given.checkpoint,
        "--calibration",
        given.data,
        "--validation",
        given.data,
        *options,
    ]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        checkouts = {"this": HERE, "baseline": given.baseline}
        runs = {
            n: start(checkout, arguments, Path(scratch, n)) for n, checkout in checkouts.items()
        }
        ours, theirs = (print_row(name, run, Path(scratch, name)) for name, run in runs.items())
    print(f"{theirs / ours:.1f} times faster")


if __name__ == "__main__":
    main()
