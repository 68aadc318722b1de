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

from edgecount.data import Sample, read_dataset
from edgecount.data.classes import translate_classes
from edgecount.scenes import CLASSES
from edgecount_runtime import Objects, Result, load
from edgecount_runtime.bundle.readout import PeakDecoder
from edgecount_runtime.detection.coverage import cell_coverage
from edgecount_runtime.images import Scaling, list_images, open_image, read_image
from edgecount_runtime.metrics import match_points

Count = Callable[[Path | np.ndarray], Result]

MATCH = 20  # pixels
BLOCK = 128  # false vehicles are those in blocks that touch no vehicle and no ignored region
TOP_DOWN = ("packed rows", "junctions and markings")
CROP, CROPS_PER_KIND = 256, 6


def open_model(model: str) -> tuple[Count, Sequence[str]]:
    """A call that counts, and the names of the model's classes."""
    if not Path(model).is_file():
        counter = load(model, max_memory="2G")
        return counter.count, [row.name for row in counter.bundle.manifest.classes]
    from edgecount.checkpoint import load_checkpoint
    from edgecount.training.devices import fast_arithmetic, place
    from edgecount.training.validation import predict_maps

    checkpoint = load_checkpoint(model)
    network, metadata = place(checkpoint.network), checkpoint.metadata

    def count(image: Path | np.ndarray) -> Result:
        """As the runtime would, but with no automatic scale."""
        with open_image(image, Scaling(model_gsd=metadata.gsd)) as opened:
            pixels, size = opened.pixels(), (opened.width, opened.height)
        with fast_arithmetic(network.device):
            maps = predict_maps(network, pixels)
        scale, density = pixels.shape[1] / size[0], maps["density"][0]
        found = PeakDecoder(metadata.peak_threshold).objects(maps, network.stride).scaled(1 / scale)
        cell = (network.stride / scale,) * 2
        return Result(density.sum(), *size, scale, 1, 0, cell, density, found)

    return count, network.head.classes


@dataclass
class Scored:
    sample: Sample
    errors: np.ndarray  # counted less labelled, in each cell
    cell_size: tuple[float, float]
    false: float  # in the vehicle-free blocks
    free_pixels: int
    found: Objects

    @classmethod
    def of(cls, count: Count, sample: Sample) -> "Scored":
        result, region, free = count(sample.image), sample.region(), vehicle_free(sample)
        density, cell = result.density, result.cell_size
        errors = density * (1 if region is None else cell_coverage(region, *cell))
        columns, rows = (sample.points / cell).astype(int).T
        np.subtract.at(errors, (rows, columns), 1)
        found = Objects.of() if result.objects is None else result.objects
        if region is not None:
            x, y = found.xy.clip(0, (sample.width - 1, sample.height - 1)).astype(int).T
            found = found[region[y, x]]
        false = float((density * cell_coverage(free, *cell)).sum())
        return cls(sample, errors, cell, false, int(free.sum()), found)

    def matches(self) -> tuple[np.ndarray, np.ndarray]:
        return match_points(self.found.xy, self.sample.points, MATCH)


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
    errors = np.array([s.errors.sum() for s in scored])
    truth, found = sum(len(s.sample.points) for s in scored), sum(len(s.found) for s in scored)
    false = 1e6 * sum(s.false for s in scored) / max(sum(s.free_pixels for s in scored), 1)
    line = f"{name:24}{len(scored):7}{truth:9}{np.abs(errors).mean():7.2f}{false:10.2f}"
    if truth:
        f1 = 2 * sum(len(s.matches()[0]) for s in scored) / (truth + found)
        line += f"{np.abs(errors).sum() / truth:8.1%}{errors.sum() / truth:+8.1%}{f1:7.3f}"
    return line


def class_recalls(scored: list[Scored], names: Sequence[str], known: Sequence[str]) -> str:
    """Among the vehicles that were found. `names` are the data's classes, `known` the model's."""
    if not known:
        return "the model has none"
    confusion = np.zeros((len(CLASSES), len(CLASSES) + 1))  # the last is for any other class
    for item in scored:
        found, labelled = item.matches()
        truth = translate_classes(item.sample.class_ids[labelled], names, CLASSES)
        given = translate_classes(item.found.class_id[found], known, CLASSES)
        np.add.at(confusion, (truth, given), 1)
    recalls = confusion.diagonal() / confusion.sum(axis=1).clip(1)
    return ", ".join(f"{name} {recall:.0%}" for name, recall in zip(CLASSES, recalls, strict=True))


def steadiness(count: Count, images: list[np.ndarray]) -> str:
    """Each change's mean effect, as a share of the image's own count."""
    rng, effects = np.random.default_rng(0), []
    for image in images:
        own = count(image).count
        padded = (np.pad(image, ((n, 0), (n, 0), (0, 0)), "edge") for n in (1, 3, 4, 6, 7))
        shifted = [own, *(count(moved).count for moved in padded)]
        changed = (
            np.ascontiguousarray(np.rot90(image)),
            cv2.resize(image, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC),
            image // 2,
            (image + rng.normal(0, 8, image.shape)).clip(0, 255).astype(np.uint8),
        )
        effects.append(
            np.array([np.ptp(shifted), *(abs(count(c).count - own) for c in changed)]) / own
        )
    names = ("range over shifts", "quarter turn", "3× closer", "half as bright", "noise")
    return ", ".join(f"{n} {e:.1%}" for n, e in zip(names, np.mean(effects, axis=0), strict=True))


def worst_crops(scored: list[Scored]) -> np.ndarray:
    """A strip of the places with the largest errors: labels are green, and finds red."""
    places = []
    for item in scored:
        cells = max(round(CROP / item.cell_size[0]), 1)
        sums = cv2.boxFilter(item.errors, -1, (cells, cells), normalize=False, borderType=0)
        at = np.unravel_index(np.abs(sums).argmax(), sums.shape)
        places.append((float(sums[at]), np.multiply(at[::-1], item.cell_size), item))
    places.sort(key=lambda place: -abs(place[0]))
    crops = [_marked(*place) for place in places[:CROPS_PER_KIND]]
    return np.hstack(crops + [0 * crops[0]] * (CROPS_PER_KIND - len(crops)))


def _marked(error: float, centre: np.ndarray, item: Scored) -> np.ndarray:
    image, region = read_image(item.sample.image)[..., ::-1].copy(), item.sample.region()
    if region is not None:
        image[~region] //= 2
    for x, y in item.sample.points.astype(int):
        cv2.circle(image, (x, y), 5, (0, 255, 0), 1)
    for x, y in item.found.xy.astype(int):
        cv2.circle(image, (x, y), 3, (0, 0, 255), -1)
    centre = centre.clip(CROP / 2, np.array(image.shape[1::-1]) - CROP / 2)
    crop = cv2.getRectSubPix(image, (CROP, CROP), centre.round().tolist())
    return cv2.putText(crop, f"{error:+.1f}", (4, 18), 0, 0.6, (0, 255, 255), 2)


def held_out(count: Count, known: Sequence[str], data: Path, sheet: Path | None) -> Iterable[str]:
    datasets = {
        folder.name: read_dataset(folder) for folder in sorted(data.glob("held-out/[a-z]*"))
    }
    scored = {k: [Scored.of(count, s) for s in d.split("all")] for k, d in datasets.items()}
    yield from (row(kind, items) for kind, items in scored.items())
    streets = "oblique streets"
    yield f"Recall of classes: {class_recalls(scored[streets], datasets[streets].classes, known)}"
    images = [read_image(s.image) for kind in TOP_DOWN for s in datasets[kind].split("all")[1::3]]
    yield f"Change of the count from above: {steadiness(count, images)}"
    blanks = (np.full((720, 1280, 3), level, np.uint8) for level in (0, 128, 255))
    yield f"Most on a blank frame: {max(count(blank).count for blank in blanks):.3f}"
    if sheet:
        sheet.parent.mkdir(parents=True, exist_ok=True)  # or OpenCV writes nothing, in silence
        cv2.imwrite(str(sheet), np.vstack([worst_crops(items) for items in scored.values()]))


def reported(count: Count, known: Sequence[str], downloads: Path) -> Iterable[str]:
    visdrone = read_dataset(downloads / "visdrone")
    scored = [Scored.of(count, sample) for sample in visdrone.split("val")]
    yield row("VisDrone val", scored)
    yield row(
        "ACPDS val", [Scored.of(count, s) for s in read_dataset(downloads / "acpds").split("val")]
    )
    yield f"Recall of classes on VisDrone val: {class_recalls(scored, visdrone.classes, known)}"
    beach = sum(count(photo).count for photo in list_images(downloads / "brighton"))
    yield f"Brighton Beach, all photos: {beach:.1f}"
    yield f"CNRPark MAE, inside its mask: {_cnrpark_error(count, downloads / 'cnrpark'):.2f}"


def _cnrpark_error(count: Count, folder: Path) -> float:
    inside, errors = read_image(folder / "mask.png")[..., 0] < 128, []
    with (folder / "labels" / "labels_cnrpark.csv").open() as file:
        truth = {line["image_name"]: int(line["real_cars"]) for line in csv.DictReader(file)}
    for frame in list_images(folder / "demo_images"):
        result = count(frame)
        counted = (result.density * cell_coverage(inside, *result.cell_size)).sum()
        errors.append(abs(counted - truth[frame.stem]))
    return float(np.mean(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--sheets", type=Path, help="a folder for pictures of the worst errors")
    parser.add_argument("--report", type=Path, metavar="DOWNLOADS")
    options = parser.parse_args()
    for model in options.models:
        (count, known), name = open_model(model), Path(model).stem
        print(f"\n{name:24} images vehicles    MAE  false/MP   error    bias     F1", flush=True)
        sheet = options.sheets and options.sheets / f"{name}-errors.png"
        lines = reported(count, known, options.report) if options.report else None
        for line in lines or held_out(count, known, options.data, sheet):
            print(line, flush=True)


if __name__ == "__main__":
    main()
