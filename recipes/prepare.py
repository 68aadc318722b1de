"""From the downloaded sets to the folders that the models train on and are scored on.

    python recipes/prepare.py DOWNLOADS DATA

docs/models.md lists what DOWNLOADS holds. Folders that are in DATA already are kept.
DATA/held-out has scenes that no model trains on, to choose between runs.
"""

import functools
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import msgspec
import numpy as np
from detr import Detr
from generate import generate_scenes
from model_labels import Record, label_once, stored
from street_labels import (
    boxes_for_dots,
    classes_for_boxes,
    clear_ground,
    from_guesses,
    middles_of,
    with_doubts,
)

from edgecount import teacher
from edgecount.checkpoint import load_checkpoint
from edgecount.data import Sample, read_dataset, training_split, write_sample
from edgecount.data.classes import UNKNOWN_CLASS, translate_classes
from edgecount.networks import CountingNetwork
from edgecount.scenes import CLASSES
from edgecount.training.devices import place
from edgecount_runtime import Objects
from edgecount_runtime.bundle.provenance import Provenance
from edgecount_runtime.images import Scaling, image_size, list_images, read_image

# These sets were published stretched to a square.
ROAD_SIZE, JUNKYARD_SIZE, PHOTO_SIZE = (1024, 576), (740, 416), (512, 384)
HELD_OUT_LOTS = ("GOPR01", "GOPR668", "GOPR669")  # by night and by day: how ACPDS names start
_AERIAL_CLASSES = ("car", "truck", "bus", "minibus")
_OPEN_IMAGES_CLASSES = {"0": "ambulance", "1": "bus", "2": "car", "4": "truck"}
_IMAGES_OF_A_KIND = 30
_AROUND = 60  # pixels that are kept around the vehicles of a jam
_NIGHT = 80  # mean grey level

# UC Merced's kinds of land that hold next to no vehicles.
EMPTY_LAND = ("agricultural", "beach", "chaparral", "forest", "golfcourse", "harbor", "runway")
# Its other kinds, and the photos that are mined too, each with the scale that suits the teacher.
MINED_LAND = {
    "streets-above": "intersection freeway overpass parkinglot",
    "roofs": "buildings denseresidential mediumresidential sparseresidential mobilehomepark "
    "storagetanks tenniscourt airplane",
}
_MINED = (*MINED_LAND, "village", "building-site")
LAND_SCALE, VILLAGE_SCALE = 2.0, 0.6
HELD_OUT_LAND = ("river", "baseballdiamond")
# Photos with no vehicle in them (model-labelled): tree shadows, stacked pipes, and bare woods.
EMPTY_PHOTOS = {
    "lewis/images": "4074 4080 4116 4154 4196 4224 4250 4260 4266 4306 4344 4348",
    "caliterra/images": "9356 9368 9370 9372 9374 9376 9400 9402 9404 9406 9416 9418 9420 9424",
}
HELD_OUT_PHOTOS = {"garfield/rgb": "_0003_ _0093_ _0182_"}
PHOTO_SCALE = 0.4
# Varied photos of ShanghaiTech B's training part with no vehicle in them (model-labelled).
SHOPPING_STREETS = """
1 2 3 6 7 11 13 15 16 18 19 22 24 25 26 31 35 39 41 43 44 45 48 49 51 53 55 59 63 64 66 67 68 72 78
81 82 83 85 88 91 94 95 103 105 106 107 108 110 111 113 116 119 126 132 133 135 136 137 139 141 142
148 150 153 157 159 161 162 163 164 166 169 170 174 177 183 184 187 189 197 198 199 200 203 205 206
208 213 214 215 221 227 232 233 248 256 259 260 266 268 269 273 284 286 288 300 301 303 305 306 308
312 316 321 322 330 332 338 343 344 349 356 358 362 365 369 370 378 384 385 386 388 397 399
"""


@dataclass(frozen=True)
class Picture:
    name: str
    image: Path | np.ndarray
    objects: Objects = Objects.of()  # noqa: RUF009
    region: np.ndarray | None = None


Pictures = Iterator[Picture]


def credits_of(*names: str) -> Provenance:
    files = (Path(__file__).parent / "credits" / f"{name}.json" for name in names)
    each = (msgspec.json.decode(file.read_bytes(), type=Provenance) for file in files)
    return functools.reduce(Provenance.__or__, each, Provenance())


def write_folder(root: Path, pictures: Pictures, provenance: Provenance) -> None:
    """All of it is for training, or for scoring: what is held out has folders of its own."""
    if root.exists():
        return
    print(f"Writing {root}", flush=True)
    unfinished = root.with_name(f".{root.name}")
    shutil.rmtree(unfinished, ignore_errors=True)
    for item in pictures:
        write_sample(unfinished, item.name, item.image, item.objects, CLASSES, region=item.region)
    (unfinished / "credits.json").write_bytes(msgspec.json.encode(provenance))
    unfinished.rename(root)


def as_labelled(samples: list[Sample], classes: tuple[str, ...] = ()) -> Pictures:
    """Classes that are not among ours become unknown."""
    for sample in samples:
        objects = sample.objects
        objects.class_id[:] = translate_classes(objects.class_id, classes, CLASSES)
        yield Picture(sample.image.stem, sample.image, objects, sample.region())


def unstretched(
    samples: list[Sample], size: tuple[int, int], classes: tuple[str, ...] = ()
) -> Pictures:
    for sample, picture in zip(samples, as_labelled(samples, classes), strict=True):
        pixels = cv2.resize(read_image(sample.image), size, interpolation=cv2.INTER_CUBIC)
        stretch = size[0] / sample.width, size[1] / sample.height
        yield Picture(picture.name, pixels, picture.objects.scaled(stretch))


def detr_guesses(name: str, pixels: Callable[[], np.ndarray]) -> Objects:
    def label(name: str) -> Record:
        guesses = _detr().vehicles(pixels())
        return Record.of(name, guesses[guesses.score > 0.3])

    return label_once("detr", [name], label)[name].as_objects()


_detr = functools.cache(Detr)


def name_in(downloads: Path, path: Path) -> str:
    return path.relative_to(downloads).as_posix()


def car_parks(downloads: Path, samples: list[Sample], surroundings: bool = False) -> Pictures:
    """`surroundings` teach what is no vehicle, but are not sure enough to score on."""
    for sample in samples:
        guesses = detr_guesses(
            name_in(downloads, sample.image), functools.partial(read_image, sample.image)
        )
        objects, region = boxes_for_dots(sample, guesses)
        if surroundings:
            region |= clear_ground(objects, guesses, (sample.height, sample.width))
        yield Picture(sample.image.stem, sample.image, objects, region)


def roads(downloads: Path, samples: list[Sample]) -> Pictures:
    for sample, picture in zip(samples, unstretched(samples, ROAD_SIZE), strict=True):
        guesses = detr_guesses(
            name_in(downloads, sample.image), functools.partial(np.asarray, picture.image)
        )
        labels = classes_for_boxes(picture.objects, guesses, ROAD_SIZE[::-1])
        yield Picture(picture.name, picture.image, *labels)


def stills(downloads: Path, prefix: str) -> Pictures:
    """London's cameras, and the held-out fifth of Singapore's, by DETR's look at each whole."""
    for name in stored("detr"):
        if name.startswith(prefix):
            shape = image_size(downloads / name)[::-1]
            objects, region = from_guesses(stored("detr")[name].as_objects(), shape)
            if "/tuas/" in name:  # DETR misses most of a jam, so only what it found is trusted
                region = middles_of(objects, shape, 0.9)
            if region.any():
                yield Picture(re.sub(r"\W", "-", name), downloads / name, objects, region)


def closer_stills(downloads: Path, prefix: str | tuple[str, ...]) -> Pictures:
    """The rest of Singapore's cameras, as road_stills.py labelled them."""
    for name in (name for name in stored("stills") if name.startswith(prefix)):
        pixels, labels = read_image(downloads / name), stored("stills")[name].as_labels()
        objects, shape = labels.objects, pixels.shape[:2]
        region = labels.region(shape) | middles_of(objects, shape)
        if "/tuas/" in name:  # much of a jam is missed, so only what was found is trusted
            left, top = (objects.xyxy[:, :2].min(axis=0) - _AROUND).clip(0).astype(int)
            right, bottom = (objects.xyxy[:, 2:].max(axis=0) + _AROUND).astype(int)
            pixels, objects = pixels[top:bottom, left:right], objects.shifted((-left, -top))
            region = middles_of(objects, pixels.shape[:2], 0.9)
        yield Picture(re.sub(r"\W", "-", name), pixels, objects, region)


def near_views(downloads: Path, part: str) -> Pictures:
    """Open Images. The set holds each photo twice."""
    dataset = read_dataset(downloads / "open-images", list(_OPEN_IMAGES_CLASSES))
    classes = tuple(_OPEN_IMAGES_CLASSES[number] for number in dataset.classes)
    ordered = sorted(dataset.split(part), key=lambda sample: sample.image, reverse=True)
    samples = list({sample.image.name.split("_")[0]: sample for sample in ordered}.values())
    for sample, picture in zip(samples, unstretched(samples, PHOTO_SIZE, classes), strict=True):
        name = name_in(downloads, sample.image)
        guesses = detr_guesses(name, functools.partial(np.asarray, picture.image))
        labels = with_doubts(picture.objects, guesses, PHOTO_SIZE[::-1])
        yield Picture(picture.name.split("_")[0], picture.image, *labels)


def mined(downloads: Path, paths: list[Path], scale: float) -> Pictures:
    """Views from above, in which the open model proposes vehicles and the teacher judges them."""
    for path in paths:
        if "parkinglot" in path.stem and int(path.stem[-2:]) % 2:
            continue  # neighbouring tiles show one lot
        pixels, name = read_image(path, Scaling(factor=scale)), name_in(downloads, path)

        def label(name: str, pixels: np.ndarray = pixels) -> Record:
            objects, doubts = teacher.mine(*_miners(), pixels)
            return Record.of(name, objects, np.hstack([doubts.xy, doubts.size]))

        labels = label_once("mined", [name], label)[name].as_labels()
        labels.objects.class_id[:] = UNKNOWN_CLASS
        yield Picture(path.stem, pixels, labels.objects, labels.region(pixels.shape[:2]))


@functools.cache
def _miners() -> tuple[teacher.Teacher, CountingNetwork]:
    return teacher.load_teacher(), place(load_checkpoint("vehicles-open").network)


def mined_land(downloads: Path, kinds: str, held_out: bool = False) -> Pictures:
    """Tiles of one place have neighbouring numbers, so the last tenth of a kind is held out."""
    paths = [path for kind in kinds.split() for path in list_images(downloads / "uc-merced" / kind)]
    chosen = [path for path in paths if (int(path.stem[-2:]) >= 90) == held_out]
    return mined(downloads, chosen, LAND_SCALE)


def thermal(downloads: Path) -> Pictures:
    """Neighbouring frames are nearly the same, so some will do. The rest show people and bikes."""
    dataset = read_dataset(downloads / "hit-uav", ["Car", "OtherVehicle"])
    samples = [sample for split in dataset.splits.values() for sample in split]
    samples.sort(key=lambda sample: sample.image.name)
    cars, rest = ([s for s in samples if bool(len(s.points)) == has] for has in (True, False))
    return as_labelled(cars[::2] + rest[::5], dataset.classes)


def lake_shore(downloads: Path) -> Pictures:
    """Only tiles with a boat, a dock or a car in them, since the rest are mostly water."""
    cars, everything = (read_dataset(downloads / "maritime", classes) for classes in (["car"], []))
    for name, samples in cars.splits.items():
        pairs = zip(samples, everything.splits[name], strict=True)
        yield from as_labelled([own for own, full in pairs if len(full.points)], cars.classes)


def empty_land(downloads: Path, kinds: tuple[str, ...], scale: float = 1.0) -> Pictures:
    for path in (path for kind in kinds for path in list_images(downloads / "uc-merced" / kind)):
        yield Picture(path.stem, read_image(path, Scaling(factor=scale)))


def empty_photos(downloads: Path, surveys: dict[str, str]) -> Pictures:
    for folder, numbers in surveys.items():
        for path in list_images(downloads / folder):
            if any(number in path.stem for number in numbers.split()):
                yield Picture(path.stem, read_image(path, Scaling(factor=PHOTO_SCALE)))


def shopping_streets(downloads: Path) -> Pictures:
    """People, scooters, shop signs and windows, which no other open set has."""
    folder = downloads / "countnet" / "ShanghaiTech_B" / "train_data" / "images"
    for number in SHOPPING_STREETS.split():
        yield Picture(number, folder / f"IMG_{number}.jpg")


def prepare_training(downloads: Path, data: Path) -> None:
    def train(name: str) -> list[Sample]:
        return read_dataset(downloads / name).split("train")

    lots = [s for s in train("acpds") if not s.image.name.startswith(HELD_OUT_LOTS)]
    village = list_images(downloads / "boruszyn")[::4]
    site = list_images(downloads / "caliterra" / "images")[::3]
    folders = {
        "overhead": (as_labelled(train("aerial-cars"), _AERIAL_CLASSES), "aerial-cars"),
        "car-parks": (car_parks(downloads, lots, surroundings=True), "acpds detr"),
        "roads": (roads(downloads, train("topview-traffic")), "topview-traffic detr"),
        "expressways": (
            closer_stills(downloads, ("singapore/87-cameras", "singapore/2018")),
            "singapore detr",
        ),
        "border": (closer_stills(downloads, "singapore/tuas"), "singapore detr"),
        "london": (stills(downloads, "tfl"), "tfl detr"),
        "near-views": (near_views(downloads, "train"), "open-images detr"),
        "streets-above": (mined_land(downloads, MINED_LAND["streets-above"]), "uc-merced"),
        "roofs": (mined_land(downloads, MINED_LAND["roofs"]), "uc-merced"),
        "village": (mined(downloads, village, VILLAGE_SCALE), "boruszyn"),
        "building-site": (mined(downloads, site, PHOTO_SCALE), "surveys"),
        "thermal": (thermal(downloads), "hit-uav"),
        "lake-shore": (lake_shore(downloads), "maritime"),
        "empty-land": (empty_land(downloads, EMPTY_LAND), "uc-merced"),
        "empty-photos": (empty_photos(downloads, EMPTY_PHOTOS), "surveys"),
        "shopping-streets": (shopping_streets(downloads), "shanghaitech"),
    }
    for name, (pictures, sources) in folders.items():
        provenance = credits_of(*sources.split())
        if name in (
            *_MINED,
            "expressways",
            "border",
        ):  # what labelled them passes its own data's terms on
            provenance |= teacher.load_head().provenance
        write_folder(data / name, pictures, provenance)


def prepare_held_out(downloads: Path, data: Path) -> None:
    def split(name: str, part: str) -> list[Sample]:
        return read_dataset(downloads / name).split(part)

    visdrone = read_dataset(downloads / "visdrone")
    flights = training_split(visdrone)[1]
    dark = [read_image(s.image, Scaling(factor=1 / 8)).mean() < _NIGHT for s in flights]
    day, night = ([s for s, d in zip(flights, dark, strict=True) if d == n] for n in (False, True))
    lots = [s for s in split("acpds", "train") if s.image.name.startswith(HELD_OUT_LOTS)]
    folders = {
        "packed rows": unstretched(split("junkyard", "train")[::2], JUNKYARD_SIZE),
        "junctions and markings": as_labelled(split("aerial-cars", "val")[::2], _AERIAL_CLASSES),
        "trees and shadows": empty_photos(downloads, HELD_OUT_PHOTOS),
        "oblique streets": as_labelled(day, visdrone.classes),
        "road cameras": roads(downloads, split("topview-traffic", "val")[::2]),
        "expressways": stills(downloads, "singapore"),
        "near vehicles": near_views(downloads, "val"),
        "roofs and crossings": mined_land(downloads, " ".join(MINED_LAND.values()), held_out=True),
        "pole cameras": car_parks(downloads, lots),
        "night": as_labelled(night, visdrone.classes),
        "no vehicles": empty_land(downloads, HELD_OUT_LAND, scale=2),
    }
    for name, pictures in folders.items():
        write_folder(data / "held-out" / name, pictures, Provenance())


def prepare_export(downloads: Path, data: Path) -> None:
    """Open images to calibrate on, and held-out ones for the gate. VisDrone is for `vehicles`."""
    sources = {
        "calibration": "overhead,car-parks,roads,expressways,streets-above,near-views",
        "gate": "held-out/packed rows,held-out/junctions and markings,held-out/pole cameras,"
        "held-out/road cameras,held-out/expressways",
    }
    for name, folders in sources.items():
        (data / name).mkdir(exist_ok=True)
        for folder in folders.split(","):
            images = list_images(data / folder / "images")
            for image in images[:: -(-len(images) // _IMAGES_OF_A_KIND)]:
                shutil.copyfile(image, data / name / f"{Path(folder).name}-{image.name}")
    if not (data / "visdrone").exists():
        (data / "visdrone").symlink_to(downloads / "visdrone")


def main(downloads: Path, data: Path) -> None:
    prepare_training(downloads, data)
    prepare_held_out(downloads, data)
    generate_scenes(data)
    prepare_export(downloads, data)


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
