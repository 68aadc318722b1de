import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from squares import build_bundle
from support import FIXTURES

# Test processes run side by side, and would otherwise each take every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Under nohup, the processes that tests start would ignore a hang-up too. No handler is inherited.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

# Folders and files whose tests mostly start processes, train or export.
SLOW = (
    "calibration/test_geometry.py",
    "calibration/test_tiles.py",
    "edgecount/adapting/test_adapt.py",
    "edgecount/adapting/test_bundle_teacher.py",
    "edgecount/adapting/test_label.py",
    "edgecount/methods/",
    "edgecount/reports/test_workbook.py",
    "edgecount/studies/test_comparing.py",
    "edgecount/studies/test_sweep.py",
    "edgecount/studio/test_page",
    "edgecount/studio/test_work.py",
    "edgecount/surveys/test_corrections.py",
    "edgecount/surveys/test_folders.py",
    "edgecount/surveys/test_outputs.py",
    "edgecount/surveys/test_page.py",
    "edgecount/surveys/test_unknown.py",
    "edgecount/test_accounting.py",
    "edgecount/test_cli_building.py",
    "edgecount/test_count_outputs.py",
    "edgecount/test_crop_pool.py",
    "edgecount/test_exporting.py",
    "edgecount/test_importing.py",
    "edgecount/test_pretrained_networks.py",
    "edgecount/test_published_networks.py",
    "edgecount/test_rounds.py",
    "edgecount/test_teacher.py",
    "edgecount/test_training.py",
    "edgecount/test_training_objects.py",
    "export/test_box_parser.py",
    "export/test_detectors.py",
    "export/test_export.py",
    "export/test_gate.py",
    "export/test_standalone.py",
    "export/test_tensorrt_target.py",
    "field/",
    "hardware/",
    "manual/",
    "platforms/",
    "runtime/images/test_geotiff.py",
    "runtime/images/test_peak_memory.py",
    "runtime/images/test_unusual_pixels.py",
    "runtime/tensorrt/",
    "runtime/test_doctor.py",
    "runtime/test_sparing.py",
    "runtime/test_speeds.py",
    "runtime/test_telemetry.py",
    "runtime/test_verify.py",
    "test_packaging.py",
)


def pytest_itemcollected(item):
    name = item.path.relative_to(Path(__file__).parent).as_posix()
    if name.startswith(SLOW) or "cli" in item.fixturenames:
        item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    """So that no test leaves an MQTT spool in the home folder."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def bundle():
    """A tiny network that counts the cars of easy generated scenes, by sum."""
    return FIXTURES / "bundle"


@pytest.fixture(scope="session")
def peaks_bundle():
    """The same network, read by peaks."""
    return FIXTURES / "peaks-bundle"


@pytest.fixture(scope="session")
def squares(tmp_path_factory):
    """A format 2 bundle that finds the objects of `squares.draw_squares` exactly."""
    return build_bundle(tmp_path_factory.mktemp("bundles") / "squares")


@pytest.fixture(scope="session")
def checkpoint():
    return FIXTURES / "checkpoint.safetensors"


@pytest.fixture(scope="session")
def real_data():
    if "EDGECOUNT_DATA" not in os.environ:
        pytest.skip("set EDGECOUNT_DATA to a folder of real images")
    return Path(os.environ["EDGECOUNT_DATA"])


@pytest.fixture(scope="session")
def cli():
    """Run the command line in a process of its own, which must never print a traceback."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "edgecount", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
