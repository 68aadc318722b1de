"""Peak resident memory of `edgecount count` on very large images, and on many different ones.

    python benchmarks/memory.py MODEL SCRATCH_FOLDER [CASE...] [-- MORE COUNT OPTIONS]

The images repeat one generated car park, and are kept in the folder for the next run.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

CASES = {"jpeg": "512M", "tiff": "256M", "tight": "128M", "folder": "256M"}
INPUTS = {"jpeg": "400-megapixels.jpg", "tiff": "gigapixel.tif", "folder": "500-images"}
INPUTS["tight"] = INPUTS["tiff"]


def make_input(case: str, path: Path) -> None:
    import numpy as np
    import pyvips

    from edgecount.scenes import draw_scene

    rng = np.random.default_rng(0)
    scene = pyvips.Image.new_from_array(draw_scene(rng, 2000, 2000, 45, oblique=0).image)
    if case == "jpeg":
        scene.replicate(10, 10).jpegsave(path)
    elif case in ("tiff", "tight"):
        scene.replicate(16, 16).tiffsave(
            path, tile=True, tile_width=256, tile_height=256, compression="jpeg", bigtiff=True
        )
    else:
        path.mkdir()
        for number in range(500):
            width, height = np.exp(rng.uniform(np.log(100), np.log(2000), 2)).astype(int).tolist()
            scene.crop(0, 0, width, height).jpegsave(path / f"{number}.jpg")


def measure(case: str, model: str, scratch: Path, options: list[str]) -> None:
    path = scratch / INPUTS[case]
    if not path.exists():
        # In a child, because the kernel counts a parent's memory in its children's peaks.
        subprocess.run([sys.executable, __file__, "--make", case, str(path)], check=True)
    command = [sys.executable, "-m", "edgecount", "count", str(path), "-m", model, "--json"]
    command += ["--max-memory", CASES[case], *options]
    if case != "tight":
        command += ["--heatmap", str(scratch / "heatmaps")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        records = [json.loads(line) for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{case} failed")
    count, tiles = (sum(record[key] for record in records) for key in ("count", "tiles"))
    print(
        f"{INPUTS[case]}, {records[0]['backend']} {records[0]['precision']}: "
        f"peak {usage.ru_maxrss / 1024:.0f}M of {CASES[case]}, "
        f"{count:,.0f} objects, {tiles} tiles, {usage.ru_utime + usage.ru_stime:.0f} s of CPU",
        flush=True,
    )


def main(arguments: list[str]) -> None:
    if arguments[0] == "--make":
        return make_input(arguments[1], Path(arguments[2]))
    split = arguments.index("--") if "--" in arguments else len(arguments)
    model, scratch, *cases = arguments[:split]
    Path(scratch).mkdir(parents=True, exist_ok=True)
    for case in cases or CASES:
        measure(case, model, Path(scratch), arguments[split + 1 :])


if __name__ == "__main__":
    main(sys.argv[1:])
