"""Runs commands on the stored format 1 files, and prints what a script could rely on, as JSON.

They share one process, apart from pytest's, since the memory budget covers the whole process.
"""

import contextlib
import csv
import io
import json
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

STORED = Path(__file__).resolve().parents[1] / "fixtures" / "v1"
SUM = "-m bundle --backend onnxruntime --precision fp32"
PEAKS = "-m peaks-bundle --backend onnxruntime --precision fp32"
EXPORT = "export bundle/model.fp32.onnx --calibration model.calibration --validation views"
COMMANDS = (
    f"count lot/images {SUM} --json",
    f"count lot/images {PEAKS} --json --points points --heatmap maps",
    f"count lot/images/1.png {SUM} --json --zones zones.json --scale 1",
    f"count lot/images/1.png {PEAKS} --json --zones zones.json",
    f"count lot/images/1.png {SUM} --csv",
    f"count lot/images/1.png {SUM} --csv --zones zones.json",
    f"count missing.jpg lot/images/1.png {SUM} --json",
    f"count lot/images {SUM} --points none",
    f"count lot/images {SUM} --json --csv",
    f"count lot/images {SUM} --scale 0",
    "count lot/images -m missing",
    f"evaluate lot {SUM} --json --detailed --per-image rows.csv",
    f"evaluate lot {PEAKS} --json --detailed",
    f"evaluate lot {SUM} --csv",
    f"evaluate missing {SUM}",
    f"watch clip.avi {SUM} --json --smooth 1 --zones zones.json",
    f"watch clip.avi {PEAKS} --json --points frames",
    f"watch clip.avi {SUM} --csv --zones zones.json",
    f"watch missing.mp4 {SUM}",
    "verify bundle --backend onnxruntime --precision int8 --json",
    "verify damaged --backend onnxruntime --precision int8",
    "bench bundle --backend onnxruntime --precision fp32 --frame 64x64 --seconds 0.01 --json",
    "doctor --json",
    f"{EXPORT} --target onnx --max-drift 0.0001% -o failed",
    f"{EXPORT} --max-drift 1 -o unused",
    "no-such-command",
)
FILES = ("points/1.csv", "frames/000000.csv", "rows.csv", "maps/1.heatmap.jpg")
FILES += ("failed/report.json", "failed/report.html")
# The same on every machine. A record's other values are held to their type alone.
VALUES = {"type", "count", "raw_count", "width", "height", "frame", "capacity", "free"}
VALUES |= {"occupancy", "images", "split", "mae", "rmse", "mean_error", "nae", "scale"}
# What is inside these depends on the machine.
OPAQUE = {"hardware", "packages", "backends", "advice", "machine", "versions", "worst_images"}


def prepare():
    import cv2

    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    Path(shutil.copytree("bundle", "damaged"), "model.fp32.onnx").write_bytes(b"")
    Path("lot/images").mkdir(parents=True)
    Path("lot/labels").mkdir()
    for number in (1, 2):
        shutil.copy(f"bundle/self-test-{number}.png", f"lot/images/{number}.png")
        Path(f"lot/labels/{number}.csv").write_text("x,y\n20,30\n100.5,90\n")
    outline = {"type": "Polygon", "coordinates": [[[0, 0], [150, 0], [150, 200], [0, 200]]]}
    zone = {"type": "Feature", "properties": {"name": "a", "capacity": 40}, "geometry": outline}
    Path("zones.json").write_text(json.dumps({"type": "FeatureCollection", "features": [zone]}))
    frame = cv2.imread("lot/images/1.png")
    Path("views").mkdir()
    for shift in range(12):  # enough for the gate to decide
        cv2.imwrite(f"views/{shift}.png", frame[shift:, 3 * shift :])
    video = cv2.VideoWriter("clip.avi", cv2.VideoWriter.fourcc(*"FFV1"), 10, frame.shape[1::-1])
    for _ in range(2):
        video.write(frame)
    video.release()


def shape(value, key="", exact=True):
    """A JSON value with what varies replaced by the name of its type."""
    if value is None or key in OPAQUE:
        return None
    if isinstance(value, dict):
        return {name: shape(inner, name, exact) for name, inner in value.items()}
    if isinstance(value, list):
        return {"first": shape(value[0], exact=exact)} if value else {}
    if exact and key in VALUES:
        return value
    return "a number" if type(value) in (int, float) else f"a {type(value).__name__}"


def columns(text):
    return {"columns": next(csv.reader(io.StringIO(text)))}


def run(command):
    from edgecount.cli import main

    sys.argv, printed, status = ["edgecount", *shlex.split(command)], io.StringIO(), 0
    try:
        with contextlib.redirect_stdout(printed):
            main()
    except SystemExit as stop:
        status = stop.code or 0
    facts, text = {"status": status}, printed.getvalue()
    if text and "--csv" in command:
        facts |= columns(text)
    elif "--json" in command:
        exact = command.startswith(("count", "watch", "evaluate"))
        lines = text.splitlines()
        facts |= {f"line {i}": shape(json.loads(line), exact=exact) for i, line in enumerate(lines)}
    return facts


def written(path):
    if path.suffix == ".csv":
        return columns(path.read_text()) | {"width": len(columns(path.read_text())["columns"])}
    return shape(json.loads(path.read_text()), exact=False) if path.suffix == ".json" else None


def transcribe():
    prepare()
    facts = {command: run(command) for command in COMMANDS}
    facts |= {name: written(Path(name)) for name in FILES if Path(name).exists()}
    facts.get("rows.csv", {}).pop("width", None)  # only a file of points must not gain columns
    return facts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(json.dumps(transcribe()))
