"""What a run starts from: the network and its head, its scale, its teacher and its rate."""

import hashlib
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch import nn

from edgecount.checkpoint import IMPORTED, Checkpoint, Metadata, load_checkpoint
from edgecount.importing import new_network
from edgecount.networks import CountingNetwork, build
from edgecount.networks.base import ObjectHead, TwinHead
from edgecount.training.mix import Example, PathLike, TrainingData
from edgecount.training.validation import affordable, predict_maps
from edgecount_runtime.bundle import KINDS, objects_at
from edgecount_runtime.errors import EdgecountError

log = logging.getLogger(__name__)

DEFAULT_ARCH = "small"
_SAME_SCALE = 1.5  # objects within this factor of the model's own say nothing against its scale


def starting_point(
    arch: str | None, init: PathLike, imagenet_weights: PathLike | None, readout: str | None
) -> Checkpoint:
    if readout not in (None, *KINDS):
        raise EdgecountError(f"unknown read-out '{readout}'; choose from: {', '.join(KINDS)}")
    if imagenet_weights is not None and init != "imagenet":
        raise EdgecountError('`imagenet_weights` are for a new network; add `init="imagenet"`')
    if init in ("random", "imagenet"):
        arch = arch or (DEFAULT_ARCH if init == "random" else "resnet18")
        network, arch = (new_network(arch), IMPORTED) if ":" in arch else (build(arch), arch)
        checkpoint = Checkpoint(network, Metadata(arch=arch))
        if init == "imagenet":
            checkpoint.network.load_imagenet(Path(imagenet_weights) if imagenet_weights else None)
    else:
        checkpoint = load_checkpoint(init, also=("random", "imagenet"))
        # After more training, a difference from the unpruned source is no longer pruning's cost.
        checkpoint.unpruned = None
    metadata = checkpoint.metadata
    if arch not in (None, metadata.arch):
        raise EdgecountError(
            f"{init} is a '{metadata.arch}' network, not '{arch}'; leave out `arch`"
        )
    if readout == "peaks" and not checkpoint.network.head.has_score:
        raise EdgecountError(f"'{metadata.arch}' gives no score map; use the sum read-out")
    metadata.readout = readout or metadata.readout
    return checkpoint


def usual_readout(network: CountingNetwork, data: TrainingData) -> str:
    """What has a box stands apart, and is counted one by one. Dots may mark a packed crowd."""
    boxed = data.object_size() is not None and not data.crowds
    return "peaks" if boxed and network.head.has_score else "sum"


def set_near_pass(checkpoint: Checkpoint, wanted: bool) -> None:
    has_sizes = "log_size" in checkpoint.network.head.outputs
    if wanted and not (has_sizes and checkpoint.metadata.readout == "peaks"):
        raise EdgecountError(
            'a near pass compares objects by size; train on boxes with `readout="peaks"`, '
            "or drop `near_pass`"
        )
    checkpoint.metadata.near_pass = wanted


def load_teacher(teacher: PathLike, student: CountingNetwork) -> Checkpoint:
    checkpoint = load_checkpoint(teacher)
    if checkpoint.network.stride != student.stride:
        raise EdgecountError(
            f"{teacher} has cells of {checkpoint.network.stride} px, and the student "
            f"{student.stride}; choose a teacher with the same stride"
        )
    return checkpoint


def usual_learning_rate(
    network: CountingNetwork, init: PathLike, quantization_aware: bool = False
) -> float:
    rate = 0.015 if init == "random" else 0.0015 if init == "imagenet" else 0.005
    if quantization_aware:
        return rate / 25  # the counts are to stay where they are
    # Nothing holds the activations' scale where batch norm is absent.
    normalised = any(isinstance(layer, nn.BatchNorm2d) for layer in network.modules())
    return rate if normalised else rate / 5


def origin_of(*checkpoints: Checkpoint | None) -> str:
    """A digest of weights and licences. A run resumes only from the models that it began with."""
    digest = hashlib.sha256()
    for checkpoint in filter(None, checkpoints):
        digest.update(repr(checkpoint.metadata.provenance).encode())
        for tensor in checkpoint.network.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()


def fit_head(network: CountingNetwork, data: TrainingData) -> None:
    """Give one of our own networks the maps that the labels can teach, keeping what it knows."""
    old = network.head
    if not isinstance(old, TwinHead):
        return
    classes = () if data.crowds else data.classes
    head = ObjectHead(old.score.in_channels, classes, sizes=data.object_size() is not None)
    known = old.state_dict()
    if old.classes != head.classes:
        known = {name: tensor for name, tensor in known.items() if "class_logits" not in name}
    head.load_state_dict(known, strict=False)
    head.spacing = old.spacing if "log_size" in head.outputs else None
    network.head = head


def with_estimated_labels(data: TrainingData, network: CountingNetwork) -> TrainingData:
    """Where no label has a size or a class, take the network's own at each dot.

    Left without any, those maps would drift as the layers below them are tuned.
    """
    head, samples = network.head, list(data.samples)
    if data.crowds or data.classes != head.classes:
        return data
    sizes = "log_size" in head.outputs and data.object_size() is None
    labelled = any(s.class_ids is not None and (s.class_ids >= 0).any() for s in samples)
    classes = "class_logits" in head.outputs and not labelled
    if sizes or classes:
        for index in affordable(samples, network):
            samples[index] = _estimated(samples[index], network, sizes, classes)
    return replace(data, samples=samples)


def _estimated(example: Example, network: CountingNetwork, sizes: bool, classes: bool) -> Example:
    maps = predict_maps(network, example.pixels())
    cells = example.points / (example.width, example.height) * maps["score"].shape[:0:-1]
    columns, rows = cells.astype(int).T
    found = objects_at(maps, rows, columns, network.stride)
    return replace(
        example,
        sizes=found.size / example.scale if sizes else example.sizes,
        class_ids=found.class_id if classes else example.class_ids,
    )


def inherited_gsd(metadata: Metadata, data: TrainingData) -> float | None:
    """The ground resolution of images that state none, judged by the size of their objects."""
    gsd, before, now = metadata.gsd, metadata.object_size, data.object_size()
    if gsd is None:
        return None
    ratio = now[1] / before[1] if before and now else 1.0
    if abs(np.log(ratio)) < np.log(_SAME_SCALE):
        log.info("Keeping the model's %.3g m per pixel; give `gsd` if these images differ", gsd)
        return gsd
    log.warning(
        "objects are %.2g times their size in the model's own images, so these are taken to have "
        "%.3g m per pixel; give `gsd` if they show other things",
        ratio,
        gsd / ratio,
    )
    return gsd / ratio
