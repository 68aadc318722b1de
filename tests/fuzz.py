"""Feed our parsers damaged files: python tests/fuzz.py SECONDS [TARGET ...] [--seed N]

Anything but a sound result or an EdgecountError of one line is a fault, and so is a warning of
Python's or a hang. Each kind of fault is printed once, and its folder is kept.
"""

import argparse
import logging
import random
import resource
import shutil
import signal
import sys
import sysconfig
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from damage import damage
from edgecount_runtime import EdgecountError
from parser_inputs import TARGETS, write_files

# A fault is named by the last line of ours.
LIBRARIES = sysconfig.get_path("stdlib"), sysconfig.get_path("platlib")
LONGEST_RUN = 10  # CPU seconds for one input
MOST_MEMORY = 4 << 30


class Hang(BaseException):
    """No `except Exception` of a parser's may swallow it."""


def hang(*_):
    raise Hang


def run(check, path):
    """Whether the file was read, as opposed to refused."""
    signal.setitimer(signal.ITIMER_PROF, LONGEST_RUN)
    try:
        check(path)
    except EdgecountError as error:
        assert "\n" not in str(error), "the message has several lines"
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return True


def fuzz(name, seconds, seed, scratch):
    """The number of kinds of fault."""
    rng, (make_seeds, check) = random.Random(f"{name} {seed}"), TARGETS[name]
    seeds = [write_files(scratch / name / str(n), files) for n, files in enumerate(make_seeds())]
    for path in seeds:
        check(path)  # or the damage would test nothing
    pools = {path: [path.read_bytes()] for path in seeds}
    faults, runs, read, stop = set(), 0, 0, time.process_time() + seconds
    while time.process_time() < stop:
        path, runs = rng.choice(seeds), runs + 1
        pool = pools[path]
        path.write_bytes(data := damage(rng.choice([pool[0], rng.choice(pool)]), rng))
        try:
            if run(check, path):  # what is still read is damaged further, to get deeper
                read += 1
                pool[1:] = [data, *pool[1:50]]
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)][-1]
            if (kind := (type(error), place.filename, place.lineno)) not in faults:
                faults.add(kind)
                own = scratch / name / str(seeds.index(path))
                kept = shutil.copytree(own, scratch / "faults" / f"{name}-{runs}")
                print(f"{place.filename}:{place.lineno}: {error!r:.200}")
                print(f"    from {kept / path.relative_to(own)}")
    shutil.rmtree(scratch / name)
    print(f"{name}: {runs} inputs, {read} read, {len(faults)} kinds of fault", flush=True)
    return len(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, help="of CPU time, for each target")
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := set(given.targets) - set(TARGETS):
        parser.error(f"no target {min(unknown)}; choose from: {', '.join(TARGETS)}")
    logging.getLogger().addHandler(logging.NullHandler())
    warnings.simplefilter("error", RuntimeWarning)  # numpy's overflows
    signal.signal(signal.SIGPROF, hang)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    scratch = Path(tempfile.mkdtemp(prefix="edgecount-fuzz-"))
    print(f"Inputs are in {scratch}; after a crash, the newest is its cause", flush=True)
    faults = [fuzz(name, given.seconds, given.seed, scratch) for name in given.targets or TARGETS]
    if not any(faults):
        scratch.rmdir()
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
