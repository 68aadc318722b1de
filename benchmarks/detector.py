"""A detector's bundle beside its maker's own tools, on one core. Run it in the peers' environment.

    python benchmarks/detector.py drift BUNDLE FILE.onnx FRAMES PEER
    python benchmarks/detector.py speed BUNDLE FRAMES PEER
    python benchmarks/detector.py mosaic FRAMES large.jpg
    python benchmarks/detector.py large large.jpg BUNDLE|PEER CLASSES

FRAMES is a folder that the export never saw. PEER is Ultralytics' OpenVINO INT8 export of the same
file. For `drift` it may be the calibration images instead, on which stock NNCF is then run.
"""

import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from edgecount_runtime import load
from edgecount_runtime.backends import import_openvino
from edgecount_runtime.images import image_size, list_images, open_image
from edgecount_runtime.metrics import drift as drift_of
from edgecount_runtime.system.memory import MIB, peak_resident_memory

MOSAIC = (8, 12)  # frames of 1920×1080, which make 199 megapixels


def maker(model: str, classes: list[str]):
    """A call that counts a BGR frame or a file as Ultralytics does, by our thresholds."""
    from peer_yolo import import_yolo

    yolo = import_yolo(Path(tempfile.gettempdir()))(model, task="detect")
    numbers = [number for number, name in yolo.names.items() if name in classes]
    options = {"conf": 0.25, "iou": 0.45, "agnostic_nms": True, "classes": numbers}
    return lambda frame: len(yolo.predict(frame, **options)[0].boxes)


def stock_nncf(counter, calibration: str):
    """A call that counts a file with NNCF's defaults on the bundle's float graph."""
    openvino = import_openvino()
    import nncf

    from edgecount_calibration import box_tiles

    readout, core = counter.bundle.manifest.readout, openvino.Core()

    def pixels(path: Path) -> np.ndarray:
        with open_image(path, counter.scaling) as opened:
            (tile,) = box_tiles(opened.source(), readout, 1, seed=0)[0].values()
        return tile[None]

    model = core.read_model(counter.bundle.folder / "model.fp32.onnx")
    # As Ultralytics does, and without which no box survives: the decoding stays in float.
    decoding = nncf.IgnoredScope(patterns=["decode/.*"], validate=False)
    images = nncf.Dataset(list_images(Path(calibration)), pixels)
    quantized = nncf.quantize(model, images, ignored_scope=decoding)
    run = core.compile_model(quantized, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})

    def count(path: Path) -> int:
        outputs = run(pixels(path))
        return len(readout.objects({name: outputs[name][0] for name in ("boxes", "scores")}))

    return count


def drift(bundle: str, file: str, frames: str, peer: str) -> None:
    """Each side's INT8 against its own FP32."""
    paths = list_images(Path(frames))
    exact, rounded = (load(bundle, "openvino", each, threads=1) for each in ("fp32", "int8"))
    ours, theirs = ([each.count(path).count for path in paths] for each in (exact, rounded))
    print(f"{len(paths)} frames, {sum(ours)} objects\nedgecount: {drift_of(theirs, ours)}")
    if not any(Path(peer).glob("*.xml")):
        print(f"NNCF: {drift_of(list(map(stock_nncf(exact, peer), paths)), ours)}")
        return
    reference, found = (list(map(maker(each, exact.classes), paths)) for each in (file, peer))
    print(f"Ultralytics: {drift_of(found, reference)}")
    print(f"Our FP32 against theirs: {drift_of(ours, reference)}")


def speed(bundle: str, frames: str, peer: str) -> None:
    """From a decoded frame to its objects, in turns, by the processor's own time."""
    import cv2
    from interleaved import keep_to_one_core

    keep_to_one_core()
    images = [cv2.imread(str(path)) for path in list_images(Path(frames))[:25]]
    counter = load(bundle, "openvino", "int8", threads=1)
    calls = {"edgecount": lambda image: counter.count(image, "bgr")}
    calls["Ultralytics"] = maker(peer, counter.classes)
    times: dict[str, list[float]] = {name: [] for name in calls}
    for image in images:
        for name, call in calls.items():
            started = time.process_time()
            call(image)
            times[name].append(1000 * (time.process_time() - started))
    print({name: f"{np.median(taken[2:]):.1f} ms" for name, taken in times.items()})


def mosaic(frames: str, output: str) -> None:
    import pyvips

    paths = [path for path in list_images(Path(frames)) if image_size(path) == (1920, 1080)]
    chosen = islice(cycle(paths), MOSAIC[0] * MOSAIC[1])
    pieces = [pyvips.Image.new_from_file(str(path), access="sequential") for path in chosen]
    pyvips.Image.arrayjoin(pieces, across=MOSAIC[0]).write_to_file(output, Q=90)


def large(image: str, model: str, classes: str) -> None:
    """One side in each run, since the peak of memory is the process's."""
    if (Path(model) / "manifest.json").exists():
        counter = load(model, "openvino", "int8", threads=1)
        started, count = time.process_time(), counter.count(image).count
    else:
        from peer_yolo import import_yolo

        import_yolo(Path(tempfile.gettempdir()))
        from sahi import AutoDetectionModel
        from sahi.predict import get_sliced_prediction

        options = {"model_path": model, "confidence_threshold": 0.25, "task": "detect"}
        detector = AutoDetectionModel.from_pretrained("ultralytics", **options)
        others = [name for name in detector.category_names if name not in classes.split(",")]
        merging = {"postprocess_class_agnostic": True, "exclude_classes_by_name": others}
        started = time.process_time()
        found = get_sliced_prediction(image, detector, 640, 640, verbose=0, **merging)
        count = len(found.object_prediction_list)
    seconds, peak = time.process_time() - started, peak_resident_memory() / MIB
    print(f"{count} objects in {seconds:.1f} s, with a peak of {peak:.0f} MiB")


if __name__ == "__main__":
    {each.__name__: each for each in (drift, speed, mosaic, large)}[sys.argv[1]](*sys.argv[2:])
