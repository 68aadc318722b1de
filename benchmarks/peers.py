"""The shipped models' speed beside YOLO26n, SAHI and CSRNet, on one core.

    python benchmarks/peers.py FOLDER

FOLDER is the one that peer_yolo.py filled.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from interleaved import frame, race, streaming
from peer_yolo import SIZES, exported, import_yolo

from edgecount_runtime import load
from edgecount_runtime.backends.open_vino import import_openvino

CONFIDENCE = 0.25


def whole(folder: Path, image: np.ndarray) -> Callable[[], object]:
    model = import_yolo(folder)(exported(folder, "frame"), task="detect")
    bgr = np.ascontiguousarray(image[..., ::-1])
    return partial(model, bgr, conf=CONFIDENCE, imgsz=SIZES["frame"], max_det=1000)


def sliced(folder: Path, image: np.ndarray) -> Callable[[], object]:
    import_yolo(folder)
    from sahi import AutoDetectionModel
    from sahi.predict import get_sliced_prediction

    options = {"model_path": str(exported(folder, "slice")), "confidence_threshold": CONFIDENCE}
    model = AutoDetectionModel.from_pretrained("ultralytics", task="detect", **options)
    return partial(
        get_sliced_prediction, image, model, *SIZES["slice"], verbose=0, force_postprocess_type=True
    )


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
    calls["YOLO26n, whole call"] = whole(folder, image)
    calls["YOLO26n, network alone"] = bare_network(folder)
    calls["YOLO26n with SAHI"] = sliced(folder, image)
    calls["CSRNet in PyTorch"] = csrnet_in_pytorch(image)
    for model in ("vehicles-open", "vehicles-nano"):
        for backend in ("openvino", "onnxruntime"):
            counter = load(model, backend, "int8", threads=1)
            calls[f"{model}, {backend}"] = streaming(counter, image)
    times = race(calls, rounds=11)
    for name, ms in times.items():
        print(f"| {name} | {ms:.1f} ms | {times['YOLO26n, network alone'] / ms:.2f} |")


if __name__ == "__main__":
    speed(Path(sys.argv[1]))
