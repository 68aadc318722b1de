"""The network that a run starts from, its teacher, and how fast it may change."""

import os
from pathlib import Path

from edgecount.checkpoint import Checkpoint, Metadata, load_checkpoint
from edgecount.networks import CountingNetwork, build
from edgecount_runtime.bundle.readout import KINDS
from edgecount_runtime.errors import EdgecountError

Source = str | os.PathLike[str]

DEFAULT_ARCH = "small"


def starting_point(
    arch: str | None, init: Source, imagenet_weights: Source | None, readout: str | None
) -> Checkpoint:
    if readout not in (None, *KINDS):
        raise EdgecountError(f"unknown read-out '{readout}'; choose from: {', '.join(KINDS)}")
    if imagenet_weights is not None and init != "imagenet":
        raise EdgecountError("--imagenet-weights are for a new network; add --init imagenet")
    if init in ("random", "imagenet"):
        arch = arch or (DEFAULT_ARCH if init == "random" else "resnet18")
        checkpoint = Checkpoint(build(arch), Metadata(arch=arch))
        if init == "imagenet":
            checkpoint.network.load_imagenet(Path(imagenet_weights) if imagenet_weights else None)
    else:
        checkpoint = load_checkpoint(init)
        # After more training, a difference from the unpruned source is no longer pruning's cost.
        checkpoint.unpruned = None
    metadata = checkpoint.metadata
    if arch not in (None, metadata.arch):
        raise EdgecountError(
            f"{init} is a '{metadata.arch}' network, not '{arch}'; leave out --arch"
        )
    if readout == "peaks" and not checkpoint.network.head.has_score:
        raise EdgecountError(f"'{metadata.arch}' gives no score map; use the sum read-out")
    metadata.readout = readout or metadata.readout
    return checkpoint


def load_teacher(teacher: Source, student: CountingNetwork) -> Checkpoint:
    checkpoint = load_checkpoint(teacher)
    if checkpoint.network.stride != student.stride:
        raise EdgecountError(
            f"{teacher} has cells of {checkpoint.network.stride} px, and the student "
            f"{student.stride}; choose a teacher with the same stride"
        )
    return checkpoint


def usual_rate(network: CountingNetwork, init: Source, quantization_aware: bool = False) -> float:
    rate = 0.015 if init == "random" else 0.0015 if init == "imagenet" else 0.005
    if quantization_aware:
        return rate / 25  # the counts are to stay where they are
    # Nothing holds the activations' scale where batch norm is absent.
    return rate if network.head.has_score else rate / 5
