"""The time that `report` takes for a simulated month of a car park's store.

python benchmarks/reports.py FOLDER [DAYS]

There are 20 cameras of 100 bays, and each bay changes ten times a day. Counting a month of frames
would take hours, so the states are written straight into the store's tables.
"""

import csv
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from edgecount_runtime.store import Store

CAMERAS, BAYS, CHANGES_A_DAY = 20, 100, 10
START, DAY = 1_772_323_200.0, 86400  # 1 March 2026


def simulate(path: Path, days: int) -> int:
    """Returns the number of arrivals."""
    path.unlink(missing_ok=True)
    Store(path).close()
    rng, end, arrivals = np.random.default_rng(0), START + days * DAY, 0
    with closing(sqlite3.connect(path)) as database, database:
        for camera in range(CAMERAS):
            stream = database.execute(
                "INSERT INTO streams (name, has_clock, start, seen, written, model, licence) "
                "VALUES (?1, 1, ?2, ?3, ?3, 'simulated', 'none')",
                (f"lot{camera + 1}", START, end),
            ).lastrowid
            for bay in range(BAYS):
                zone = database.execute(
                    "INSERT INTO zones (stream, name, capacity, added) VALUES (?, ?, 1, ?)",
                    (stream, f"{chr(65 + camera)}{bay + 1}", START),
                ).lastrowid
                times = [START, *np.sort(rng.uniform(START, end, days * CHANGES_A_DAY)), end]
                last = len(times) - 2
                rows = [(zone, *times[n : n + 2], n % 2, n > 0, n < last) for n in range(last + 1)]
                database.executemany("INSERT INTO states VALUES (?, ?, ?, ?, 0, ?, ?)", rows)
                arrivals += len(rows) // 2
    return arrivals


def main(folder: Path, days: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrivals = simulate(folder / "site.db", days)
    command = [sys.executable, "-m", "edgecount", "report", folder / "site.db", "-o", folder]
    subprocess.run(command, check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    with (folder / "bays.csv").open(encoding="utf-8-sig") as file:
        site = next(csv.DictReader(file))
    print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB")
    print(f"{site['arrivals']} arrivals of {arrivals}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 30)
