"""Score vehicle models on each kind of scene, and show their worst errors.

    python benchmarks/vehicles.py DATA MODEL... [--sheets FOLDER] [--report DOWNLOADS]

DATA is what recipes/prepare.py wrote. A model is a bundle, a shipped name or a checkpoint. Choose
between runs on the held-out scenes. --report scores the sets that nothing may be chosen on.
"""

import argparse
import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edgecount.checkpoint import load_checkpoint, peak_decoder
from edgecount.data import Sample, read_dataset
from edgecount.data.classes import translate_classes
from edgecount.scenes import CLASSES
from edgecount.training.devices import fast_arithmetic, place
from edgecount.training.validation import on_labels, predict_maps
from edgecount_runtime import Objects, load
from edgecount_runtime.detection import points_within
from edgecount_runtime.images import Scaling, list_images, open_image, read_image

Find = Callable[[Path | np.ndarray], Objects]

NEAR = (150, 400)  # pixels along a vehicle's longer side
BLOCK = 128  # false vehicles are those in blocks that touch no vehicle and no ignored region
TOP_DOWN = ("packed rows", "junctions and markings")
CROP, CROPS_PER_KIND = 256, 6


def open_model(model: str) -> tuple[Find, Sequence[str]]:
    """A call that finds objects, and the names of the model's classes."""
    if not Path(model).is_file():
        counter = load(model, max_memory="2G")
        return lambda image: counter.count(image).objects, counter.classes
    checkpoint = load_checkpoint(model)
    network, metadata = place(checkpoint.network), checkpoint.metadata

    def find(image: Path | np.ndarray) -> Objects:
        """As the runtime would, but with no automatic scale."""
        with open_image(image, Scaling(model_gsd=metadata.gsd)) as opened:
            pixels, width = opened.pixels(), opened.width
        with fast_arithmetic(network.device):
            maps = predict_maps(network, pixels)
        found = peak_decoder(network, metadata.peak_threshold).objects(maps, network.stride)
        return found.scaled(width / pixels.shape[1])

    return find, network.head.classes


@dataclass
class Scored:
    sample: Sample
    found: Objects  # in the labelled region
    labels: np.ndarray  # the row of each find's label, or -1
    false: int  # in the vehicle-free blocks
    free_pixels: int

    @classmethod
    def of(cls, everywhere: Objects, sample: Sample) -> "Scored":
        found, free = points_within(everywhere, sample.region()), vehicle_free(sample)
        labels = on_labels(found, sample.objects)
        return cls(sample, found, labels, len(points_within(found, free)), int(free.sum()))


def score(find: Find, samples: Sequence[Sample]) -> list[Scored]:
    return [Scored.of(find(sample.image), sample) for sample in samples]


def vehicle_free(sample: Sample) -> np.ndarray:
    region = sample.region()
    busy = np.zeros((sample.height, sample.width), bool) if region is None else ~region
    for left, top, right, bottom in sample.objects.xyxy.clip(0).astype(int):
        busy[top : bottom + 1, left : right + 1] = True
    for axis, side in enumerate(busy.shape):
        blocks = np.logical_or.reduceat(busy, np.arange(0, side, BLOCK), axis=axis)
        busy = blocks.take(np.arange(side) // BLOCK, axis=axis)
    return ~busy


def row(name: str, scored: list[Scored]) -> str:
    errors = np.array([len(s.found) - len(s.sample.points) for s in scored])
    truth, found = sum(len(s.sample.points) for s in scored), sum(len(s.found) for s in scored)
    false = 1e6 * sum(s.false for s in scored) / max(sum(s.free_pixels for s in scored), 1)
    line = f"{name:24}{len(scored):7}{truth:9}{np.abs(errors).mean():7.2f}{false:10.2f}"
    if truth:
        f1 = 2 * sum((s.labels >= 0).sum() for s in scored) / (truth + found)
        line += f"{np.abs(errors).sum() / truth:8.1%}{errors.sum() / truth:+8.1%}{f1:7.3f}"
    return line


def class_recalls(scored: list[Scored], names: Sequence[str], known: Sequence[str]) -> str:
    """Among the vehicles that were found. `names` are the data's classes, `known` the model's."""
    if not known:
        return "the model has none"
    confusion = np.zeros((len(CLASSES), len(CLASSES) + 1))  # the last is for any other class
    for item in scored:
        found, labelled = item.labels >= 0, item.labels[item.labels >= 0]
        truth = translate_classes(item.sample.class_ids[labelled], names, CLASSES)
        given = translate_classes(item.found.class_id[found], known, CLASSES)
        np.add.at(confusion, (truth[truth >= 0], given[truth >= 0]), 1)
    rows = zip(CLASSES, confusion.diagonal(), confusion.sum(axis=1), strict=True)
    return ", ".join(f"{name} {right / max(n, 1):.0%} of {n:.0f}" for name, right, n in rows)


def steadiness(find: Find, images: list[np.ndarray]) -> str:
    """Each change's mean effect, as a share of the image's own count."""
    rng, effects = np.random.default_rng(0), []
    for image in images:
        own = len(find(image))
        padded = (np.pad(image, ((n, 0), (n, 0), (0, 0)), "edge") for n in (1, 3, 4, 6, 7))
        shifted = [own, *(len(find(moved)) for moved in padded)]
        changed = (
            np.ascontiguousarray(np.rot90(image)),
            cv2.resize(image, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC),
            image // 2,
            (image + rng.normal(0, 8, image.shape)).clip(0, 255).astype(np.uint8),
        )
        effects.append(
            np.array([np.ptp(shifted), *(abs(len(find(c)) - own) for c in changed)]) / own
        )
    names = ("range over shifts", "quarter turn", "3× closer", "half as bright", "noise")
    return ", ".join(f"{n} {e:.1%}" for n, e in zip(names, np.mean(effects, axis=0), strict=True))


def found_once(scored: list[Scored]) -> str:
    """The near vehicles that have a find, and no further one in their box that has no label."""
    outcomes = []
    for item in scored:
        labels, extra = item.sample.objects, item.found.xy[item.labels < 0]
        longest = labels.size.max(axis=1)
        for row in np.flatnonzero((longest >= NEAR[0]) & (longest <= NEAR[1])):
            doubled = (abs(extra - labels.xy[row]) < labels.size[row] / 2).all(axis=1).any()
            outcomes.append((row in item.labels, row in item.labels and not doubled))
    found, once = np.mean(outcomes, axis=0)
    return f"{found:.0%} of {len(outcomes)} are found, and {once:.0%} once"


def worst_crops(scored: list[Scored]) -> np.ndarray:
    """A strip of the places with the most mistakes: labels are green, and finds red."""
    places = []
    for item in scored:
        missed = np.delete(item.sample.points, item.labels[item.labels >= 0], axis=0)
        wrong = np.vstack([missed, item.found.xy[item.labels < 0]])
        near = (abs(wrong[:, None] - wrong) < CROP / 2).all(axis=2).sum(axis=1)
        places += [(near.max(), wrong[near.argmax()], item)] if len(wrong) else []
    places.sort(key=lambda place: -place[0])
    crops = [_marked(*place) for place in places[:CROPS_PER_KIND]]
    return np.hstack(crops + [np.zeros((CROP, CROP, 3), np.uint8)] * (CROPS_PER_KIND - len(crops)))


def _marked(mistakes: int, centre: np.ndarray, item: Scored) -> np.ndarray:
    image, region = read_image(item.sample.image)[..., ::-1].copy(), item.sample.region()
    if region is not None:
        image[~region] //= 2
    for x, y in item.sample.points.astype(int):
        cv2.circle(image, (x, y), 5, (0, 255, 0), 1)
    for x, y in item.found.xy.astype(int):
        cv2.circle(image, (x, y), 3, (0, 0, 255), -1)
    centre = centre.clip(CROP / 2, np.array(image.shape[1::-1]) - CROP / 2)
    crop = cv2.getRectSubPix(image, (CROP, CROP), centre.round().tolist())
    return cv2.putText(crop, str(mistakes), (4, 18), 0, 0.6, (0, 255, 255), 2)


def held_out(find: Find, known: Sequence[str], data: Path, sheet: Path | None) -> Iterable[str]:
    datasets = {
        folder.name: read_dataset(folder) for folder in sorted(data.glob("held-out/[a-z]*"))
    }
    scored = {k: score(find, d.split("all")) for k, d in datasets.items()}
    yield from (row(kind, items) for kind, items in scored.items())
    for kind in ("oblique streets", "expressways"):
        yield f"Classes on {kind}: {class_recalls(scored[kind], datasets[kind].classes, known)}"
    for kind in ("expressways", "near vehicles"):
        yield f"Vehicles of {NEAR[0]} to {NEAR[1]} px, {kind}: {found_once(scored[kind])}"
    images = [read_image(s.image) for kind in TOP_DOWN for s in datasets[kind].split("all")[1::3]]
    yield f"Change of the count from above: {steadiness(find, images)}"
    blanks = (np.full((720, 1280, 3), level, np.uint8) for level in (0, 128, 255))
    yield f"Most on a blank frame: {max(len(find(blank)) for blank in blanks)}"
    if sheet:
        sheet.parent.mkdir(parents=True, exist_ok=True)  # or OpenCV writes nothing, in silence
        cv2.imwrite(str(sheet), np.vstack([worst_crops(items) for items in scored.values()]))


def reported(find: Find, known: Sequence[str], downloads: Path) -> Iterable[str]:
    visdrone = read_dataset(downloads / "visdrone")
    scored = score(find, visdrone.split("val"))
    yield row("VisDrone val", scored)
    yield row("ACPDS val", score(find, read_dataset(downloads / "acpds").split("val")))
    yield f"Recall of classes on VisDrone val: {class_recalls(scored, visdrone.classes, known)}"
    beach = sum(len(find(photo)) for photo in list_images(downloads / "brighton"))
    yield f"Brighton Beach, all photos: {beach}"
    yield f"CNRPark MAE, inside its mask: {_cnrpark_error(find, downloads / 'cnrpark'):.2f}"


def _cnrpark_error(find: Find, folder: Path) -> float:
    inside = read_image(folder / "mask.png")[..., 0] < 128
    with (folder / "labels" / "labels_cnrpark.csv").open() as file:
        truth = {line["image_name"]: int(line["real_cars"]) for line in csv.DictReader(file)}
    frames = list_images(folder / "demo_images")
    return float(
        np.mean([abs(len(points_within(find(f), inside)) - truth[f.stem]) for f in frames])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--sheets", type=Path, help="a folder for pictures of the worst errors")
    parser.add_argument("--report", type=Path, metavar="DOWNLOADS")
    options = parser.parse_args()
    for model in options.models:
        (find, known), name = open_model(model), Path(model).stem
        print(f"\n{name:24} images vehicles    MAE  false/MP   error    bias     F1", flush=True)
        sheet = options.sheets and options.sheets / f"{name}-errors.png"
        lines = reported(find, known, options.report) if options.report else None
        for line in lines or held_out(find, known, options.data, sheet):
            print(line, flush=True)


if __name__ == "__main__":
    main()
