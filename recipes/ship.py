"""Make the teacher and the shipped models. After a kill, the same command goes on.

    python recipes/ship.py DOWNLOADS WORK teacher
    python recipes/ship.py DOWNLOADS WORK vehicles-open --rounds 60 --calm 10 --mine 900 --install

Each round trains for so many minutes, from the round before, and is scored on the held-out scenes.
The first starts from the shipped checkpoint, or from --init. docs/models.md lists the downloads.
"""

import argparse
import logging
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import prepare
import torch
from mining import MINES, mine, write_mined
from model_labels import stored

import edgecount
from edgecount import teacher
from edgecount.checkpoint import Checkpoint, Metadata, load_checkpoint
from edgecount.data import Sample, read_dataset, training_split
from edgecount.networks import CountingNetwork, build
from edgecount.networks.base import ObjectHead
from edgecount.scenes import CLASSES, Library, write_scenes
from edgecount.teacher.head import VEHICLES, WholeTeacher
from edgecount.training.crops import CropSampler
from edgecount.training.devices import place
from edgecount.training.loop import Schedule, fit
from edgecount.training.mix import MixPart, read_training_data
from edgecount.training.validation import predict_maps
from edgecount_runtime.bundle import PeakDecoder
from edgecount_runtime.images import read_image
from edgecount_runtime.metrics import match_points

ROOT = Path(__file__).resolve().parents[1]
GSD = 0.09  # metres per pixel at which a car is about 50 px long
THRESHOLDS, MATCH = np.arange(0.26, 0.46, 0.02), 20  # for peaks; and pixels, for their F1
CROP, BATCH = (320, 96) if torch.cuda.is_available() else (256, 16)
TEACHER_CROPS, TEACHER_STEPS = 2000, 2000
SCENES_AT_ONCE = 50
CALM_RATE = 0.001

# Each folder's zooms bring its vehicles to between 12 and 200 px.
# name: (overhead, zooms, share for the teacher, for vehicles-open, for the other two)
MIX = {
    "visdrone": (False, (0.5, 2.6), 0, 0, 56),
    "overhead": (True, (0.45, 4.0), 14, 8, 3),
    "car-parks": (False, (0.2, 1.7), 19, 17, 8),
    "roads": (False, (0.25, 2.6), 18, 16, 7),
    "thermal": (False, (0.35, 2.4), 10, 6, 1.5),
    "lake-shore": (True, (0.25, 1.3), 5, 2, 1),
    "empty-land": (True, (0.9, 4.0), 7, 2.5, 2),
    "empty-photos": (True, (0.3, 2.5), 5, 3, 2),
    "shopping-streets": (False, (0.22, 1.0), 0, 5, 1),
    "scenes": (False, (0.6, 2.0), 12, 9, 3),
    "roadsides": (False, (0.5, 1.8), 0, 9, 2),
    "close-ups": (False, (0.6, 2.0), 6, 7, 3),
    "clutter": (True, (0.6, 2.0), 4, 3, 1.5),
    "mined-lots": (True, (0.7, 3.0), 0, 4, 2),
    "mined-junctions": (True, (0.7, 3.0), 0, 5, 2),
    "mined-roofs": (True, (0.7, 3.0), 0, 5, 3),
    "mined-surveys": (True, (0.7, 2.5), 0, 2, 2),
    "mined-streets": (False, (0.7, 2.0), 0, 3, 2),
}
_COLUMNS = {"teacher": 0, "vehicles-open": 1, "vehicles": 2, "vehicles-nano": 2}
_MORE_OF = {("vehicles-nano", "scenes"): 4}  # or it loses dark cars in packed rows
_PASSED_ON = ("rate", "batch", "teacher", "loss", "consistency", "seed")


def mix_for(name: str, downloads: Path, data: Path) -> list[MixPart]:
    parts = []
    for folder, (overhead, zoom, *shares) in MIX.items():
        share, held = shares[_COLUMNS[name]], folder == "visdrone"
        share *= _MORE_OF.get((name, folder), 1)
        root = downloads / folder if held else data / folder
        if share and (kind := folder.removeprefix("mined-")) in MINES:
            if not stored(kind):
                continue
            root = data / f"{folder}-{len(stored(kind))}"
            write_mined(kind, downloads, root)
        if share:
            parts.append(MixPart(root, share, overhead, zoom, hold_out=held, rough=True))
    return parts


def calmed(part: MixPart) -> MixPart:
    """With half the range of zooms and no rough changes, which teach a model to hedge its bets."""
    least, most = part.zoom
    usual = least * (most / least) ** 0.35  # the zoom that the sampler draws most often
    return replace(part, rough=False, zoom=((least * usual) ** 0.5, (most * usual) ** 0.5))


def generate_scenes(data: Path) -> None:
    """Scenes of drawn and pasted vehicles, and of clutter, on real ground from the open sets."""
    kinds = {
        "scenes": (1500, {"oblique": 0.55}),
        "close-ups": (400, {"oblique": 0.55, "car_length": (60, 150)}),
        "clutter": (500, {"clutter": 1.0}),
        "roadsides": (600, {"roadside": True, "car_length": (22, 120)}),
    }
    for number, (name, (count, kind)) in enumerate(kinds.items()):
        if not (data / name).exists():
            _library(data)  # read before the workers fork, so that they share it
            seeds = [100 * number + part for part in range(count // SCENES_AT_ONCE)]
            _write_in_parts(data / name, partial(_write_part, data, **kind), seeds)


@cache
def _library(data: Path) -> Library:
    library, overhead = Library(), read_dataset(data / "overhead")
    library.add_cars(overhead.split("all"), overhead.provenance)
    others = (read_dataset(data / name) for name in ("roads", "empty-photos", "shopping-streets"))
    for dataset in (overhead, *others):
        library.add_ground(dataset.split("all"), dataset.provenance)
    return library


def _write_part(data: Path, root: Path, **kind: Any) -> Path:
    return write_scenes(root, count=SCENES_AT_ONCE, dense=0.55, library=_library(data), **kind)


def _write_in_parts(root: Path, write: Callable[..., Path], seeds: list[int]) -> None:
    unfinished = root.with_name(f".{root.name}")
    shutil.rmtree(unfinished, ignore_errors=True)
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(0,)) as pool:
        jobs = [pool.submit(write, unfinished / str(seed), seed=seed) for seed in seeds]
    for part in (job.result() for job in jobs):
        for name in ("images", "labels"):
            (unfinished / name).mkdir(exist_ok=True)
            (part / name).rename(unfinished / name / part.name)
        shutil.copytree(part, unfinished, dirs_exist_ok=True)
        shutil.rmtree(part)
    unfinished.rename(root)


def train_teacher(options: argparse.Namespace, data: Path) -> None:
    found = read_training_data(mix_for("teacher", options.downloads, data), None, CLASSES)
    backbone = teacher.load_backbone(options.backbone)
    torch.manual_seed(options.seed)
    head = teacher.TeacherHead(backbone.channels, CLASSES)
    head.provenance |= found.provenance
    if options.rounds:  # a GPU can read new crops at every step
        resume = options.work / "teacher.resume"
        schedule = Schedule(sum(options.rounds), None, options.rate, options.seed, batch=48)
        fit(WholeTeacher(backbone, head), found.samples, schedule, resume).top.save(VEHICLES)
        resume.unlink(missing_ok=True)
    else:
        sampler = CropSampler(found.samples, 192, 8, np.random.default_rng(options.seed))
        readings = teacher.read_crops(backbone, sampler, TEACHER_CROPS)
        teacher.fit_head(head, readings, TEACHER_STEPS).save(VEHICLES)


def new_network(name: str, path: Path) -> Path:
    torch.manual_seed(0)
    arch = "context-nano" if name == "vehicles-nano" else "context"
    network = build(arch)
    network.head = ObjectHead(32, CLASSES)
    Checkpoint(network, Metadata(arch=arch)).save(path)
    return path


def train_rounds(name: str, options: argparse.Namespace, data: Path) -> Path:
    runs, model = options.work / "runs", options.init or name
    if model == "random":
        model = new_network(name, runs / f"{name}-0.safetensors")
    if options.macs:
        whole, model = model, runs / f"{name}-cut.safetensors"
        if not model.exists():
            mix = mix_for(name, options.downloads, data)
            edgecount.prune(whole, mix, model, macs=options.macs, steps=0)
    if options.mine and not options.rounds:
        mine_mistakes(model, options, data)
    for number, minutes in enumerate(options.rounds, start=1):
        output = runs / f"{name}-{number}.safetensors"
        if not output.exists():
            learnt = number > 1 or options.init != "random"
            if options.mine and learnt and not Path(f"{output}.resume").exists():
                mine_mistakes(model, options, data)
            mix, seed = mix_for(name, options.downloads, data), options.seed + number
            train_round(mix, output, options, init=model, minutes=minutes, seed=seed)
        model = output
    if options.calm:
        rough, model = model, runs / f"{name}-{len(options.rounds)}-calm.safetensors"
        if not model.exists():
            mix = [calmed(part) for part in mix_for(name, options.downloads, data)]
            train_round(mix, model, options, init=rough, minutes=options.calm, rate=CALM_RATE)
    return Path(model)


def train_round(mix: list[MixPart], output: Path, options: argparse.Namespace, **own: Any) -> None:
    how = {key: getattr(options, key) for key in _PASSED_ON} | own
    edgecount.train(mix, output, crop=CROP, gsd=GSD, **how)
    score = [sys.executable, ROOT / "benchmarks" / "vehicles.py", options.work / "data", output]
    subprocess.run([*score, "--sheets", output.parent], check=True)


def mine_mistakes(model: Path, options: argparse.Namespace, data: Path) -> None:
    student = place(load_checkpoint(model).network)
    judge = teacher.load_teacher(backbone=options.backbone)
    for name in MINES:
        mine(name, options.downloads, data, student, judge, options.mine // len(MINES))


def export(name: str, trained: Path, options: argparse.Namespace, data: Path) -> None:
    """The open model's INT8 ranges, too, are fitted without VisDrone."""

    def held_out(*kinds: str) -> list[Sample]:
        return [s for kind in kinds for s in read_dataset(data / "held-out" / kind).split("all")]

    judged = held_out("packed rows", "pole cameras")
    sources = [data / folder for folder in ("overhead", "car-parks", "roads")]
    if name != "vehicles-open":
        judged += held_out("oblique streets", "night")
        sources += [options.downloads / "visdrone"] * 6  # as in training, it is most of the mix
    checkpoint, final = load_checkpoint(trained), trained.with_name(f"{name}.safetensors")
    # A fitted gain makes up for vehicles that are too far to see, and overcounts plain scenes.
    checkpoint.network.head.gain.fill_(1.0)
    scenes = [judged, held_out("junctions and markings", "road cameras")]
    checkpoint.metadata.peak_threshold = best_threshold(checkpoint.network, scenes)
    checkpoint.metadata.object_size = sizes_as_trained(mix_for(name, options.downloads, data))
    checkpoint.save(final)
    calibration = _evenly([training_split(read_dataset(source))[0] for source in sources])
    report = edgecount.export(
        final,
        calibration,
        options.work / name,
        validation=_evenly(scenes),
        compact=True,
    )
    shutil.copyfile(final, report.folder / "checkpoint.safetensors")
    if options.install and report.folder == options.work / name:
        shipped = ROOT / "runtime" / "edgecount_runtime" / "models" / name
        shutil.rmtree(shipped)
        shutil.copytree(report.folder, shipped)


def best_threshold(network: CountingNetwork, scenes: list[list[Sample]]) -> float:
    """The peaks' threshold at which the positions' F1, averaged over these sets, is best."""
    scores = []
    for samples in scenes:
        matched, totals = sum(_matches(network, sample) for sample in samples)
        scores.append(2 * matched / totals)
    return round(float(THRESHOLDS[np.mean(scores, axis=0).argmax()]), 2)


def _matches(network: CountingNetwork, sample: Sample) -> np.ndarray:
    """At each threshold, how many finds match a label, and how many finds and labels there are."""
    maps = predict_maps(network, read_image(sample.image))
    found = PeakDecoder(THRESHOLDS[0]).objects(maps, network.stride)
    if (region := sample.region()) is not None:
        x, y = found.xy.clip(0, (sample.width - 1, sample.height - 1)).astype(int).T
        found = found[region[y, x]]
    kept = [found.xy[found.score > threshold] for threshold in THRESHOLDS]
    matched = [len(match_points(xy, sample.points, MATCH)[0]) for xy in kept]
    return np.array([matched, [len(xy) + len(sample.points) for xy in kept]])


def sizes_as_trained(mix: list[MixPart]) -> tuple[float, ...]:
    """The 5th, 50th and 95th percentile of the objects' sizes, as the mix zooms them."""
    samples, rng = read_training_data(mix, None, CLASSES).samples, np.random.default_rng(0)
    batch = CropSampler(samples, 256, 8, rng).batch(600)
    at_centres = batch.attributes.transpose(0, 2, 3, 1)[batch.score[:, 0] == 1]
    sizes = np.exp(at_centres[:, 3:5].mean(axis=1))
    return tuple(np.nanpercentile(sizes, [5, 50, 95]).tolist())


def _evenly(sets: list[list[Sample]], most: int = 120) -> list[Path]:
    """As many images from each set. A set that is named again gives others each time."""
    steps = (-(-len(samples) * len(sets) // most) for samples in sets)
    chosen = (s[n % step :: step] for n, (s, step) in enumerate(zip(sets, steps, strict=True)))
    return [sample.image for samples in chosen for sample in samples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("downloads", type=lambda text: Path(text).absolute())
    add("work", type=lambda text: Path(text).absolute())
    add("name", choices=_COLUMNS)
    add("--rounds", type=float, nargs="*", default=[], metavar="MINUTES")
    add("--calm", type=float, metavar="MINUTES", help="for a last, gentle round")
    add("--init", help="a checkpoint, a shipped model or random")
    add("--macs", type=float, help="first prune to this share of the work")
    add("--mine", type=int, default=0, metavar="CROPS", help="to label before each round")
    add("--teacher", help="a checkpoint or shipped model to distil from")
    add("--backbone", help="a file of DINOv2's weights, in place of a download")
    add("--batch", type=int, default=BATCH)
    add("--rate", type=float, default=0.008)
    add("--loss", default="whole")
    add("--consistency", type=float, default=0.0)
    add("--seed", type=int, default=0)
    add("--no-export", action="store_true")
    add("--install", action="store_true", help="replace the shipped bundle")
    options = parser.parse_args()
    if options.mine and options.name != "vehicles-open":
        parser.error("all models share the mined labels, so only vehicles-open may propose them")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("edgecount").setLevel(logging.INFO)
    data = options.work / "data"
    (options.work / "runs").mkdir(parents=True, exist_ok=True)
    prepare.main(options.downloads, data)
    generate_scenes(data)
    if options.name == "teacher":
        train_teacher(options, data)
        return
    trained = train_rounds(options.name, options, data)
    if not options.no_export:
        export(options.name, trained, options, data)


if __name__ == "__main__":
    main()
