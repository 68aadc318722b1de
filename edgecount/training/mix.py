"""The data of a run: several labelled folders, each with its share of the crops."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from edgecount.data import Dataset, MissingLabels, Sample, read_dataset, summarize, training_split
from edgecount.data.classes import translate_classes
from edgecount.training.augment import USUAL_ZOOM, random_zoom
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import Scaling, image_gsd, image_size, list_images, read_image
from edgecount_runtime.system import Options, PathName, as_paths, wrong_argument

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
Decoded = tuple[np.ndarray, np.ndarray | None]


class MixPart(Options, frozen=True):
    """A labelled folder, and how training draws crops from it.

    Attributes:
        folder: The data set.
        share: Its weight among the parts. Without shares, crops are even over all pixels.
        overhead: Whether it looks straight down, so that any turn of a picture is as likely.
        zoom: The least and greatest enlargement. By default crops stay near their own size.
        classes: The labels to learn from in this folder, in place of the run's own `classes`.
        validates: Whether a folder with no val split keeps some images back to validate on.
        rough: Whether crops also get other hues, haze, foliage and soft focus. That helps a
            model that is to count anywhere, in a long run.
        lend: Whether its boxed objects are also pasted into the rough crops of other parts that
            look the same way. Rare classes are pasted most.
    """

    folder: PathName
    share: float | None = None
    overhead: bool = False
    zoom: tuple[float, float] | None = None
    classes: Sequence[str] | None = None
    validates: bool = True
    rough: bool = False
    lend: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.zoom is not None and not (len(self.zoom) == 2 and 0 < self.zoom[0] <= self.zoom[1]):
            raise wrong_argument("zoom", "the least and the greatest enlargement", self.zoom)


Data = PathLike | MixPart | Sequence[PathLike | MixPart]


@dataclass(frozen=True, eq=False)
class Example(Sample):
    """A sample as training sees it. Its class ids are the network's."""

    scale: float = 1.0  # what brings the image to the network's ground resolution
    weight: float = 1.0  # of each of its pixels, in the draw
    overhead: bool = False
    zoom: tuple[float, float] | None = None
    rough: bool = False
    lend: bool = False
    # By scale and halvings. Copies share it, so that a later round decodes nothing again.
    decoded: dict[tuple[float, int], Decoded] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, sample: Sample, **changes: Any) -> "Example":
        values = {part.name: getattr(sample, part.name) for part in fields(sample)}
        return cls(**values | changes)

    def gentle(self) -> "Example":
        """With two thirds of the range of zooms, and no rough changes."""
        if self.zoom is None:
            return replace(self, rough=False)
        least, most = self.zoom
        usual = least * (most / least) ** USUAL_ZOOM
        zoom = (least**2 * usual) ** (1 / 3), (most**2 * usual) ** (1 / 3)
        return replace(self, rough=False, zoom=zoom)

    def pixels(self) -> np.ndarray:
        return read_image(self.image, Scaling(factor=self.scale))


@dataclass(frozen=True)
class TrainingData:
    """The first data set is the one that matters: it alone fits the read-outs and validates."""

    samples: list[Example]
    first_size: int  # how many of `samples` are the first data set's
    validation: list[Example]
    provenance: Provenance
    crowds: bool
    classes: tuple[str, ...]

    @property
    def first(self) -> list[Example]:
        return self.samples[: self.first_size]

    def own_gsd(self) -> float | None:
        """The usual ground resolution of those images that state one."""
        known = [gsd for sample in self.samples if (gsd := image_gsd(sample.image))]
        return float(np.median(known)) if known else None

    def at_gsd(self, gsd: float) -> "TrainingData":
        """Rescaled as the runtime will rescale these images for a model of this resolution."""

        def rescaled(examples: list[Example]) -> list[Example]:
            return [replace(e, scale=(image_gsd(e.image) or gsd) / gsd) for e in examples]

        return replace(self, samples=rescaled(self.samples), validation=rescaled(self.validation))

    def object_size(self) -> tuple[float, float, float] | None:
        """In the network's pixels. Dots have no size, so the other folders' boxes stand in."""
        if any(sample.zoom for sample in self.samples):
            return _zoomed_sizes(self.samples)
        for examples in (self.first, self.samples):
            sized = [replace(e, sizes=e.sizes * e.scale) for e in examples if e.sizes is not None]
            if size := summarize(sized).object_size:
                return size
        return None


def _zoomed_sizes(samples: Sequence[Example]) -> tuple[float, float, float] | None:
    """The 5th, 50th and 95th percentile, as a mix with shares and zooms shows the objects."""
    rng, sizes, weights = np.random.default_rng(0), [], []
    for sample in samples:
        own = np.sqrt(sample.objects.size.prod(axis=1)) * sample.scale
        for size in own[own > 0]:
            zoom = random_zoom(rng, sample.zoom)
            sizes.append(size * zoom)
            weights.append(sample.weight / zoom)  # an enlarged crop holds fewer
    if not sizes:
        return None
    order = np.argsort(sizes)
    shares = np.cumsum(np.array(weights)[order]) / np.sum(weights)
    low, middle, high = np.interp([0.05, 0.5, 0.95], shares, np.array(sizes)[order]).tolist()
    return low, middle, high


def read_training_data(
    data: Data,
    chosen: Sequence[str] | None,
    known_classes: Sequence[str] = (),
    unlabelled: Sequence[PathLike] = (),
    remembered: bool = False,
    missing_labels: MissingLabels = "error",
) -> TrainingData:
    """Read the labels that `chosen` names; `remembered` says that a checkpoint named them.

    `known_classes` are the starting network's, and are kept if they can express the labels.
    """
    parts = _parts(data)
    datasets = [_read(part, chosen, remembered, missing_labels) for part in parts]
    classes = _network_classes(datasets, known_classes)
    splits, provenance = [], Provenance()
    for part, dataset in zip(parts, datasets, strict=True):
        if part.validates and sum(map(len, dataset.splits.values())) > 1:
            training, validation = training_split(dataset)
        else:
            training, validation = dataset.splits.get("train") or dataset.split("all"), []
        splits.append([_examples(s, part, dataset, classes) for s in (training, validation)])
        provenance |= dataset.provenance
        log.info("%s (%s): training on %s", part.folder, dataset.layout, summarize(training))
    samples = [sample for training, _ in splits for sample in training]
    if not any(len(sample.points) for sample in samples):
        raise EdgecountError(
            "the training images hold no labelled object; check labels and classes"
        )
    weight = float(np.mean([sample.weight for sample in samples]))
    samples += [example for folder in unlabelled for example in _unlabelled(Path(folder), weight)]
    first, held_out = splits[0]
    return TrainingData(samples, len(first), held_out, provenance, datasets[0].crowds, classes)


def _parts(data: Data) -> list[MixPart]:
    given = [data] if isinstance(data, str) or not isinstance(data, Iterable) else data
    parts = [
        item if isinstance(item, MixPart) else MixPart(as_paths("data", [item])[0])
        for item in given
    ]
    if not parts:
        raise EdgecountError("there is nothing to train on; give a folder of labelled images")
    shares = [part.share for part in parts if part.share is not None]
    if shares and (len(shares) < len(parts) or min(shares) <= 0):
        raise EdgecountError("give every part of the mix a share above zero, or none of them")
    return parts


def _read(
    part: MixPart, chosen: Sequence[str] | None, remembered: bool, missing_labels: MissingLabels
) -> Dataset:
    read = partial(read_dataset, part.folder, missing_labels=missing_labels)
    if part.classes or not chosen or not remembered:
        return read(part.classes or chosen)
    dataset = read()
    if not dataset.classes:  # plain dots are taken to mark what the model counts
        return dataset
    log.info(
        "%s: reading the classes that the model learnt from: %s", part.folder, ",".join(chosen)
    )
    return read(chosen)


def _network_classes(datasets: Sequence[Dataset], known: Sequence[str]) -> tuple[str, ...]:
    """Bare numbers name nothing, so they replace no names, and one number is no class at all."""
    names = list(dict.fromkeys(name for dataset in datasets for name in dataset.classes))
    words = [name for name in names if not name.isdigit()]
    if known and (translate_classes(np.arange(len(words)), words, known) >= 0).all():
        return tuple(known)
    return tuple(words or (names if len(names) > 1 else ()))


def _examples(
    samples: Sequence[Sample], part: MixPart, dataset: Dataset, classes: Sequence[str]
) -> list[Example]:
    area = sum(sample.width * sample.height for sample in samples)
    weight = 1.0 if part.share is None else part.share / max(area, 1)
    drawing = {"overhead": part.overhead, "zoom": part.zoom, "rough": part.rough, "lend": part.lend}
    examples = []
    for sample in samples:
        ids = sample.class_ids
        ids = None if ids is None else translate_classes(ids, dataset.classes, classes)
        examples.append(Example.of(sample, class_ids=ids, weight=weight, **drawing))
    return examples


def _unlabelled(folder: Path, weight: float) -> list[Example]:
    examples = []
    for path in list_images(folder):
        width, height = image_size(path)
        everything = np.array([[0, 0, width, height]])
        nothing = np.zeros((0, 2))
        examples.append(Example(path, width, height, nothing, ignored=everything, weight=weight))
    if not examples:
        raise EdgecountError(f"{folder} holds no images; check the path")
    return examples
