"""What `adapt` gains on later frames of one scene, and how well it counts other things.

    python benchmarks/adapting.py DOWNLOADS WORK [--model MODEL] [--cases NAME...] [--minutes N]

DOWNLOADS holds the data sets that docs/benchmarks.md lists, and WORK gets the labels and bundles.
Each case learns from the earlier frames, with no labels or with two examples, and is scored
through the runtime against people's labels of the later ones, which it has never seen.
"""

import argparse
import csv
import logging
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.io import loadmat

import edgecount
from edgecount.adapting import spread
from edgecount.data import mark_model_labelled, read_dataset, write_sample
from edgecount_runtime import Objects, load
from edgecount_runtime.images import list_images, read_image
from edgecount_runtime.metrics import counted_blocks
from edgecount_runtime.system.opencv import silence_opencv
from edgecount_runtime.video import recorded_frames

EARLIER, MOST_FRAMES, EXAMPLES = 0.6, 100, 2
LONDON = {  # the clips of each camera, in order of time
    "london-03601": ["5_2019-06-28_13-02-35", "17_2019-07-02_09-01-45"],
    "london-07355": ["7_2019-06-28_13-02-51"],
    "london-06514": ["3_2019-06-28_13-03-07"],
    "london-03604": ["11_2019-06-29_13-01-45"],
}


@dataclass(frozen=True)
class Frame:
    pixels: np.ndarray
    count: int
    points: np.ndarray | None = None
    region: np.ndarray | None = None


def london(clips: list[str], downloads: Path) -> Iterator[Frame]:
    for clip in clips:
        (tracks,) = (downloads / "tfl" / "xml_files").glob(f"{clip}*.xml")
        shown = [
            int(box.attrib["frame"])
            for box in ElementTree.parse(tracks).iter("box")
            if box.get("outside") == "0" and box.findtext("attribute[@name='type']") != "motorbike"
        ]
        video = downloads / "tfl" / "videos" / f"{tracks.stem.split('_', 1)[1]}.mp4"
        for frame in recorded_frames(video, 2):
            yield Frame(frame.pixels[..., ::-1].copy(), shown.count(frame.number))


def cnrpark(downloads: Path) -> Iterator[Frame]:
    folder = downloads / "cnrpark"
    inside = read_image(folder / "mask.png")[..., 0] < 128
    with (folder / "labels" / "labels_cnrpark.csv").open() as file:
        truth = {line["image_name"]: int(line["real_cars"]) for line in csv.DictReader(file)}
    for path in list_images(folder / "demo_images"):
        yield Frame(read_image(path), truth[path.stem], region=inside)


def aerial(prefix: str, downloads: Path) -> Iterator[Frame]:
    for sample in read_dataset(downloads / "aerial-cars").split("val"):
        if sample.image.name.startswith(prefix):
            yield Frame(read_image(sample.image), len(sample.points))


def trees(downloads: Path) -> Iterator[Frame]:
    folder = downloads / "urban-trees"
    for labels in sorted((folder / "csv").glob("santa_monica_2020_*.csv")):
        points = np.loadtxt(labels, delimiter=",", skiprows=1, ndmin=2)
        # Its fourth band is near infrared, and no alpha.
        bands = cv2.imread(str(folder / "images" / f"{labels.stem}.tif"), cv2.IMREAD_UNCHANGED)
        yield Frame(bands[..., 2::-1].copy(), len(points), points)


def mall(downloads: Path) -> Iterator[Frame]:
    folder = downloads / "countnet" / "Mall"
    truth = loadmat(folder / "mall_gt.mat")["frame"][0]
    for path in spread(list_images(folder / "frames"), MOST_FRAMES):
        points = truth[int(path.stem.split("_")[1]) - 1][0, 0][0]
        yield Frame(read_image(path), len(points), points)


def generated(size: int, downloads: Path) -> Iterator[Frame]:
    """Rings of any colour, among bars of the same colours that must not be counted."""
    side = 16 * size
    for rng in map(np.random.default_rng, range(30)):
        image = cv2.resize(rng.integers(70, 150, (10, 10, 3), np.uint8), (side, side))
        grid = np.mgrid[size : side - size : 1.6 * size, size : side - size : 1.6 * size]
        places = rng.permutation(grid.reshape(2, -1).T)
        places = (places + rng.uniform(-0.25, 0.25, places.shape) * size).astype(int)
        count = int(rng.integers(10, 45))
        for number, place in enumerate(places[: count + 15]):
            colour, radius = rng.integers(0, 256, 3).tolist(), rng.uniform(0.35, 0.5) * size
            if number < count:
                cv2.circle(image, place.tolist(), round(radius), colour, size // 5, cv2.LINE_AA)
            else:
                reach = (rng.uniform(-1, 1, 2) * radius).astype(int)
                cv2.line(
                    image, (place - reach).tolist(), (place + reach).tolist(), colour, size // 4
                )
        yield Frame(image, count, places[:count] + 0.5)


CASES: dict[str, Callable[[Path], Iterator[Frame]]] = {
    **{name: partial(london, clips) for name, clips in LONDON.items()},
    "cnrpark": cnrpark,
    "junction": partial(aerial, "DJI_0762"),
    "aerial-street": partial(aerial, "MOS"),
    "trees": trees,
    "mall": mall,
    **{f"rings-{size}": partial(generated, size) for size in (12, 32, 90)},
}


def error_of(model: str | Path, frames: list[Frame]) -> float:
    with load(model, max_memory="2G") as counter:
        counts = [counted_blocks(counter.count(f.pixels), f.region).sum() for f in frames]
    return float(np.abs(np.subtract(counts, [frame.count for frame in frames])).mean())


def write_frames(frames: list[Frame], folder: Path, first: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames, first):
        cv2.imwrite(str(folder / f"{number:04d}.png"), frame.pixels[..., ::-1])
    return folder


def self_labelled(model: str, images: Path, folder: Path) -> Path:
    """The student's own objects as labels, to show what the teacher adds."""
    with load(model) as counter:
        for path in list_images(images):
            objects = counter.count(path).objects or Objects.of()
            write_sample(folder, path.stem, path, objects, counter.classes, overwrite=True)
    mark_model_labelled(folder, model)
    return folder


def run_case(name: str, options: argparse.Namespace) -> str:
    frames, work = list(CASES[name](options.downloads)), options.work / name
    cut = round(EARLIER * len(frames))
    earlier, later = frames[:cut], frames[cut:]
    mean = float(np.mean([frame.count for frame in later]))

    def adapted(source: Path, label: str, **more: Path) -> str:
        shutil.rmtree(work / label, ignore_errors=True)
        started, spent = time.monotonic(), time.process_time()
        result = edgecount.adapt(
            source,
            work / label,
            init=options.model,
            minutes=options.minutes,
            steps=options.steps,
            frames=options.frames,
            seed=options.seed,
            readout=options.readout,
            targets=options.targets,
            **more,
        )
        wall, cpu = (time.monotonic() - started) / 60, (time.process_time() - spent) / 60
        error = error_of(result.bundle, later)
        return (
            f"{label} {error:.2f} ({error / mean:.0%}; scale {result.report.scale:g}, "
            f"gate {result.report.passed}, {wall:.1f} min, {cpu:.1f} CPU-min)"
        )

    if earlier[0].points is not None:
        for number, frame in enumerate(earlier[:EXAMPLES]):
            dots = Objects.of(frame.points)
            write_sample(work / "examples", f"{number}", frame.pixels, dots, overwrite=True)
        guess = np.mean([frame.count for frame in earlier[:EXAMPLES]])
        images = write_frames(earlier[EXAMPLES:], work / "frames", EXAMPLES)
        results = [f"examples' mean {np.mean([abs(f.count - guess) for f in later]):.2f}"]
        results.append(adapted(images, "adapted", examples=work / "examples"))
    else:
        images = write_frames(earlier, work / "frames")
        results = [f"before {error_of(options.model, later):.2f}", adapted(images, "adapted")]
        if options.self_training:
            results.append(
                adapted(self_labelled(options.model, images, work / "own"), "self-trained")
            )
    return f"{name}: {len(later)} frames of {mean:.1f} objects; MAE: {', '.join(results)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("downloads", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="vehicles-open", help="or a bundle with its checkpoint")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--frames", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--readout")
    parser.add_argument("--targets", nargs="+")
    parser.add_argument("--self-training", action="store_true", help="also learn with no teacher")
    options = parser.parse_args()
    silence_opencv()  # it warns of each tag of a GeoTIFF
    logging.basicConfig(format="%(message)s")
    logging.getLogger("edgecount").setLevel(logging.INFO)
    for name in options.cases:
        print(run_case(name, options), flush=True)


if __name__ == "__main__":
    main()
