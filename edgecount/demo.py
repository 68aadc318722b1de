"""`demo`: the whole pipeline on car parks that we draw, so it needs no outside data."""

import logging
import tempfile
from dataclasses import dataclass
from pathlib import Path

from edgecount.data import read_dataset
from edgecount.exporting import calibrate, export
from edgecount.pruning import prune
from edgecount.scenes import write_scenes
from edgecount.training.run import train
from edgecount_export import Report
from edgecount_runtime import load
from edgecount_runtime.system import Count, PathName, checked, make_folder, write_file

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DemoResult:
    report: Report
    heatmap: Path
    count: float
    drawn: int


@checked
def run_demo(output: PathName = "edgecount-demo", steps: Count = 300) -> DemoResult:
    """Draw car parks, train a network on them, prune and export it, and count a new scene.

    Args:
        output: The folder for the checkpoints, the calibration file, the bundle and the pictures.
        steps: How long to train. Two thirds as many more follow the pruning.
    """
    folder = Path(output)
    make_folder(folder)
    trained, pruned = folder / "trained.safetensors", folder / "pruned.safetensors"
    calibration, bundle = folder / "pruned.calibration", folder / "bundle"
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch)
        log.info("1/6 Drawing car parks")
        write_scenes(data / "train", 60, easy=True, seed=0, size=(320, 320))
        write_scenes(data / "val", 12, easy=True, seed=1)
        write_scenes(data / "test", 1, easy=True, seed=2, size=(1600, 1000))
        log.info("2/6 Training")
        train(data, trained, arch="nano", steps=steps)
        log.info("3/6 Pruning to half the MACs")
        prune(trained, data, pruned, macs=0.5, round_to=8, steps=steps * 2 // 3)
        log.info("4/6 Calibrating")
        calibrate(pruned, data, calibration)
        log.info("5/6 Exporting")
        report = export(pruned, calibration, bundle, validation=data)
        log.info("6/6 Counting")
        (scene,) = read_dataset(data).split("test")
        write_file(picture := folder / "scene.jpg", scene.image.read_bytes())
    heatmap = folder / "scene.heatmap.jpg"
    result = load(bundle).count(picture, heatmap=heatmap)
    return DemoResult(report, heatmap, result.count, len(scene.points))
