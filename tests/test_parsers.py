"""A damaged file gives a sound result or an error of one line. fuzz.py searches for longer."""

import random
import shutil

import pytest

from damage import damage
from edgecount_runtime import EdgecountError
from parser_inputs import TARGETS, write_files

ROUNDS = 40  # for each seed
SLOW = ("records", "videos", "counts", "stores")  # these get a quarter of them

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.slow
def test_damaged_files(tmp_path, target):
    if target in ("images", "sidecars", "positions"):
        pytest.importorskip("rasterio")
    if target == "videos" and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is missing")
    make_seeds, check = TARGETS[target]
    for number, files in enumerate(make_seeds()):
        path, rng = write_files(tmp_path / str(number), files), random.Random(number)
        check(path)
        sound = path.read_bytes()
        for _ in range(ROUNDS // 4 if target in SLOW else ROUNDS):
            path.write_bytes(damage(sound, rng))
            try:
                check(path)
            except EdgecountError as error:
                assert "\n" not in str(error)
                assert target not in ("images", "manifests") or path.name in str(error)


def test_a_name_cannot_break_an_error_into_lines():
    assert str(EdgecountError("no café\nor \x1b[2J")) == r"no café\nor \x1b[2J"
