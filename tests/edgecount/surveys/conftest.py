import shutil
from dataclasses import dataclass, field

import numpy as np
import pytest

from edgecount.scenes.flights import Flight
from edgecount_runtime import load
from support import car_park

pytest.importorskip("scipy")


@dataclass(frozen=True)
class LoggedFlight(Flight):
    """It remembers where each photo was really taken."""

    taken: list = field(default_factory=list)

    def photograph(self, rng, exposure):
        self.taken.append(exposure)
        return super().photograph(rng, exposure)


@pytest.fixture(scope="session")
def fly():
    def write(folder, ground, seed=0, **options):
        flight = LoggedFlight(ground, 0.1, **{"size": (400, 304), "overlap": (0.6, 0.5)} | options)
        flight.write(folder, np.random.default_rng(seed))
        return flight

    return write


@pytest.fixture(scope="session")
def flown(fly, tmp_path_factory):
    """A small flight, and the folder of its photos."""
    folder = tmp_path_factory.mktemp("flown") / "photos"
    return fly(folder, car_park(480, 400).image), folder


@pytest.fixture(scope="session")
def counter(peaks_bundle):
    return load(peaks_bundle, threads=1)


@pytest.fixture(scope="session")
def baseline(counter, flown):
    from edgecount import survey

    return survey(counter, flown[1], flown[1].parent / "survey")


@pytest.fixture
def photos(flown, tmp_path):
    """A copy to add to and to damage."""
    return shutil.copytree(flown[1], tmp_path / "photos")
