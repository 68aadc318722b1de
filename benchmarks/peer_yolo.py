"""Train YOLO26n from random weights on VisDrone's vehicles, and export it to OpenVINO INT8.

    python benchmarks/peer_yolo.py VISDRONE FOLDER MINUTES

It gets our training images, with the ignored regions painted grey, and like ours it trains on one
core in bfloat16. MINUTES are the core's own, so a pause costs none. Weights already in FOLDER are
only exported.
"""

import os
import sys
import time
from itertools import pairwise, product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
import yaml

from edgecount.data import Sample
from edgecount.studies.stages import split_data
from edgecount_runtime.backends.open_vino import import_openvino

SLICE = 640
SIZES = {"slice": (SLICE, SLICE), "frame": (736, 1280)}  # height, width
GREY = 114  # what Ultralytics pads with


def import_yolo(folder: Path) -> type:
    """Ultralytics on one core, with no downloads and no telemetry."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    settings = folder.resolve() / "Ultralytics"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "Arial.ttf").touch()  # fetched if it is missing, though nothing is drawn
    os.environ.update(YOLO_OFFLINE="True", YOLO_AUTOINSTALL="False", NNCF_CI="1")
    os.environ.update(YOLO_CONFIG_DIR=str(settings.parent), YOLO_VERBOSE="False")
    import_openvino()
    from ultralytics import YOLO

    return YOLO


def exported(folder: Path, size: str) -> Path:
    return folder / f"{size}_openvino_model"  # Ultralytics knows the format by this ending


def write_slices(sample: Sample, folder: Path) -> None:
    """Cut an image up at a frame's scale. Shrunk whole to 640 px, its vehicles would be specks."""
    image, region = cv2.imread(str(sample.image)), sample.region()
    if region is not None:
        image[~region] = GREY
    scale = SIZES["frame"][1] / max(image.shape)
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    centres, halves = sample.points * scale, sample.sizes * scale / 2
    cuts = [np.linspace(0, side, round(side / SLICE) + 1, dtype=int) for side in image.shape[:2]]
    for (top, bottom), (left, right) in product(*map(pairwise, cuts)):
        name, start, end = f"{sample.image.stem}-{top}-{left}", (left, top), (right, bottom)
        inside = ((centres >= start) & (centres < end)).all(axis=1)
        low, high = ((centres + sign * halves)[inside].clip(start, end) for sign in (-1, 1))
        boxes = np.hstack([(low + high) / 2 - start, high - low]) / np.tile(
            np.subtract(end, start), 2
        )
        cv2.imwrite(str(folder / "images" / f"{name}.jpg"), image[top:bottom, left:right])
        np.savetxt(folder / "labels" / f"{name}.txt", boxes, "0 %.5f %.5f %.5f %.5f")


def write_split(samples: list[Sample], folder: Path) -> None:
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for sample in samples:
        write_slices(sample, folder)


def use_bfloat16(trainer: Any) -> None:
    """Ultralytics offers it on CUDA only, and it more than doubles a CPU's steps."""
    import torch
    from torch.utils._pytree import tree_map

    torch.set_num_threads(1)
    predict = torch.autocast("cpu")(trainer.model.predict)
    trainer.model.predict = lambda *given: tree_map(torch.Tensor.float, predict(*given))


def train(yolo: type, visdrone: Path, data: Path, minutes: float) -> None:
    from ultralytics.engine import trainer

    trainer.time = SimpleNamespace(time=time.process_time)
    splits, folder = split_data(visdrone, None), data.parent
    write_split(splits.train, folder / "train")
    write_split(splits.val[::3], folder / "val")  # the calibration images too
    layout = {"train": "train/images", "val": "val/images", "names": ["vehicle"]}
    data.write_text(yaml.safe_dump(layout | {"path": str(folder)}))
    # The defaults suit hundreds of epochs. These take more steps, and sooner, with the optimizer
    # that Ultralytics picks for a short run. The time limit sets the real number of epochs.
    short_run = {"epochs": 10, "batch": 8, "nbs": 8, "warmup_epochs": 0.5, "close_mosaic": 1}
    quick = {"channels_last": True, "cache": "ram", "val": False, "plots": False}
    place = {"project": folder, "name": "run", "exist_ok": True}
    model = yolo("yolo26n.yaml")
    model.add_callback("on_train_start", use_bfloat16)
    model.train(data=data, time=minutes / 60, **short_run, **quick, **place)


def main(visdrone: Path, folder: Path, minutes: float) -> None:
    yolo, data, weights = import_yolo(folder), folder / "data.yaml", folder / "run/weights/last.pt"
    if not weights.exists():
        train(yolo, visdrone, data, minutes)
    for name, size in SIZES.items():
        if not exported(folder, name).exists():
            made = yolo(weights).export(format="openvino", quantize=8, imgsz=size, data=data)
            Path(made).rename(exported(folder, name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), float(sys.argv[3]))
