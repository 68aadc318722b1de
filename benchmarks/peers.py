"""Our models beside YOLO26n, SAHI, supervision and CSRNet, on one core.

    python benchmarks/peers.py {speed,accuracy,memory} FOLDER [--visdrone DATA]

FOLDER is the one that peer_yolo.py filled.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from interleaved import frame, race, streaming
from peer_yolo import SIZES, exported, import_yolo

from edgecount.data import Sample
from edgecount.studies.stages import split_data
from edgecount_runtime import load
from edgecount_runtime.backends.open_vino import import_openvino
from edgecount_runtime.detection.coverage import points_within
from edgecount_runtime.images import read_image

Detector = Callable[[np.ndarray | str], np.ndarray]  # RGB or a file, to rows of x, y, confidence
LOWEST_CONFIDENCE = 0.05
THRESHOLDS = np.arange(LOWEST_CONFIDENCE, 0.9, 0.01)


def whole(folder: Path, size: str) -> Detector:
    model = import_yolo(folder)(exported(folder, size), task="detect")

    def detect(image: np.ndarray) -> np.ndarray:
        options = {"conf": LOWEST_CONFIDENCE, "imgsz": SIZES[size], "max_det": 1000}
        boxes = model(np.ascontiguousarray(image[..., ::-1]), **options)[0].boxes
        return np.column_stack([boxes.xywh[:, :2], boxes.conf])

    return detect


def sliced(folder: Path, confidence: float = LOWEST_CONFIDENCE) -> Detector:
    import_yolo(folder)
    from sahi import AutoDetectionModel
    from sahi.predict import get_sliced_prediction

    options = {"model_path": str(exported(folder, "slice")), "confidence_threshold": confidence}
    model = AutoDetectionModel.from_pretrained("ultralytics", task="detect", **options)

    def detect(image: np.ndarray | str) -> np.ndarray:
        found = get_sliced_prediction(
            image, model, *SIZES["slice"], verbose=0, force_postprocess_type=True
        )
        rows = [(*p.bbox.to_xywh(), p.score.value) for p in found.object_prediction_list]
        boxes = np.reshape(rows, (-1, 5))
        return np.column_stack([boxes[:, :2] + boxes[:, 2:4] / 2, boxes[:, 4]])

    return detect


def bare_network(folder: Path) -> Callable[[], object]:
    file = next(exported(folder, "frame").glob("*.xml"))
    options = {"INFERENCE_NUM_THREADS": 1, "PERFORMANCE_HINT": "LATENCY"}
    request = import_openvino().Core().compile_model(file, "CPU", options).create_infer_request()
    request.get_input_tensor().data[:] = frame(1280, 736).transpose(2, 0, 1) / 255
    return request.infer


def csrnet_in_pytorch(image: np.ndarray) -> Callable[[], object]:
    import torch

    from edgecount.networks import build

    torch.set_num_threads(1)
    network = build("csrnet").eval().requires_grad_(False)
    return partial(network, torch.from_numpy(image).permute(2, 0, 1)[None] / 255)


def speed(folder: Path) -> None:
    image, calls = frame(), {}
    calls["YOLO26n, whole call"] = partial(whole(folder, "frame"), image)
    calls["YOLO26n, network alone"] = bare_network(folder)
    calls["YOLO26n with SAHI"] = partial(sliced(folder, 0.25), image)
    calls["CSRNet in PyTorch"] = csrnet_in_pytorch(image)
    for model in ("vehicles", "vehicles-nano"):
        for backend in ("openvino", "onnxruntime"):
            counter = load(model, backend, "int8", threads=1)
            calls[f"{model}, {backend}"] = streaming(counter, image)
    times = race(calls, rounds=11)
    for name, ms in times.items():
        print(f"| {name} | {ms:.1f} ms | {times['YOLO26n, network alone'] / ms:.2f} |")


def errors_by_threshold(detect: Detector, samples: list[Sample]) -> np.ndarray:
    errors = []
    for sample in samples:
        found = detect(read_image(sample.image))
        found[:, :2] = found[:, :2].clip(0, (sample.width - 1, sample.height - 1))
        confidences = points_within(found, sample.region())[:, 2]
        errors.append((confidences[:, None] >= THRESHOLDS).sum(axis=0) - len(sample.points))
    return np.abs(errors).mean(axis=0)


def accuracy(folder: Path, visdrone: Path) -> None:
    splits = split_data(visdrone, None)
    detectors = {f"whole, at {size}": whole(folder, name) for name, size in SIZES.items()}
    for name, detect in (detectors | {"with SAHI": sliced(folder)}).items():
        best = errors_by_threshold(detect, splits.val).argmin()
        mae = errors_by_threshold(detect, splits.test)[best]
        print(f"| YOLO26n, {name} | {THRESHOLDS[best]:.2f} | {mae:.2f} |", flush=True)


def count_large_image(way: str, folder: Path) -> None:
    if way == "SAHI":
        from PIL import Image

        Image.MAX_IMAGE_PIXELS = None
        sliced(folder, 0.25)(str(folder / "large.tif"))
    else:
        model = import_yolo(folder)(exported(folder, "slice"), task="detect")
        import rasterio
        from supervision import Detections, InferenceSlicer

        slicer = InferenceSlicer(lambda t: Detections.from_ultralytics(model(t[..., ::-1])[0]))
        with rasterio.open(folder / "large.tif") as raster:
            slicer(raster)


def memory(folder: Path) -> None:
    import pyvips

    large = pyvips.Image.new_from_array(frame(2000, 2000)).replicate(10, 5)
    large.tiffsave(folder / "large.tif", tile=True, compression="jpeg")
    ours = ["-m", "edgecount", "count", folder / "large.tif", "--max-memory", "256M"]
    commands = {f"vehicles, {b}": [*ours, "--backend", b] for b in ("openvino", "onnxruntime")}
    commands |= {way: [__file__, way, folder] for way in ("SAHI", "supervision")}
    for name, command in commands.items():
        # GNU time is small, and the kernel counts a parent's memory in its child's peak.
        timed = ["time", "--format", "%M %e", sys.executable, *command]
        run = subprocess.run(timed, check=True, capture_output=True, text=True)
        kibibytes, seconds = map(float, run.stderr.split()[-2:])
        print(f"| {name} | {kibibytes / 1024:.0f} MiB | {seconds:.0f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["speed", "accuracy", "memory", "SAHI", "supervision"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--visdrone", type=Path, default=Path("visdrone"))
    arguments = parser.parse_args()
    measures = {"speed": speed, "memory": memory}
    measures["accuracy"] = partial(accuracy, visdrone=arguments.visdrone)
    measures.get(arguments.measure, partial(count_large_image, arguments.measure))(arguments.folder)


if __name__ == "__main__":
    main()
