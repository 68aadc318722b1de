"""The teacher's own layers, and fitting them to features that were computed once."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from torch import nn

from edgecount.checkpoint import read_tensors, write_tensors
from edgecount.networks.base import CountingNetwork, Head, ObjectHead, conv_block
from edgecount.progress import progress_bar
from edgecount.teacher.backbone import PROVENANCE, STRIDE, Backbone
from edgecount.training.crops import Batch, CropSampler
from edgecount.training.devices import fast_arithmetic, place
from edgecount.training.objective import Objective, truth_of
from edgecount.training.optimizer import set_learning_rate
from edgecount.training.state import TrainingState
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import decode_versioned

FORMAT_VERSION = 1
VEHICLES = Path(__file__).with_name("vehicles.safetensors")  # learnt from open data only
_WIDTH, _BATCH, _RATE, _WARM_UP_STEPS = 64, 8, 0.012, 20


class _Description(msgspec.Struct):
    channels: int
    classes: tuple[str, ...]
    sizes: bool
    provenance: Provenance
    width: int = _WIDTH
    format_version: int = FORMAT_VERSION


class TeacherHead(CountingNetwork):
    """From the backbone's features to the same maps as a student gives."""

    def __init__(
        self, channels: int, classes: Sequence[str] = (), sizes: bool = True, width: int = _WIDTH
    ) -> None:
        super().__init__()
        self.channels, self.width, self.provenance = channels, width, PROVENANCE
        self.squeeze = nn.Sequential(conv_block(channels, width, 1), nn.Dropout2d(0.1))
        self.near = conv_block(width, width)
        # A large object's centre can be found only from its far edges.
        self.far = nn.Sequential(
            conv_block(width, width, stride=2),
            conv_block(width, width),
            conv_block(width, width),
            nn.Upsample(scale_factor=2),
        )
        self.merge = conv_block(width, width // 2)
        self.head = ObjectHead(width // 2, classes, sizes)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        near = self.near(self.squeeze(image))
        return self.merge(near + self.far(near))

    def save(self, path: Path) -> None:
        sizes = "log_size" in self.head.outputs
        description = _Description(
            self.channels, self.head.classes, sizes, self.provenance, self.width
        )
        write_tensors(path, self.state_dict(), msgspec.json.encode(description).decode())


def load_head(file: str | os.PathLike[str] = VEHICLES) -> TeacherHead:
    """A head that `TeacherHead.save` wrote; by default the shipped one, for vehicles."""
    path = Path(file)
    if not path.is_file():
        raise EdgecountError(f"{path}: no such file; give a teacher's head")
    tensors, text = read_tensors(path)
    description = decode_versioned(text, _Description, FORMAT_VERSION, path)
    head = TeacherHead(
        description.channels, description.classes, description.sizes, description.width
    )
    head.load_state_dict(tensors)
    head.provenance = description.provenance
    return place(head).eval()  # type: ignore[return-value]


class WholeTeacher(CountingNetwork):
    """A head on its frozen backbone, to train like any network where every crop can be read."""

    def __init__(self, backbone: Backbone, top: TeacherHead) -> None:
        super().__init__()
        self.backbone, self.top = backbone, top

    @property
    def head(self) -> Head:  # type: ignore[override]
        return self.top.head

    def features(self, image: torch.Tensor) -> torch.Tensor:
        with torch.autocast(image.device.type, enabled=False):  # it chooses its own formats
            features = self.backbone.read(image)
        return self.top.features(features)


class CachedFeatures(NamedTuple):
    """What the backbone made of some crops, and what a head should make of that."""

    features: list[torch.Tensor]
    crops: list[Batch]  # of one crop each


def read_crops(backbone: Backbone, sampler: CropSampler, count: int) -> CachedFeatures:
    """The slow step. DINOv2's features of a 256 px crop take 2.4 MB."""
    cached = CachedFeatures([], [])
    with progress_bar("Reading crops") as show:
        for index in range(count):
            crop = sampler.batch(1)
            cached.features.append(backbone.features(crop.pixels[0]).to("cpu", torch.bfloat16))
            cached.crops.append(crop)
            show((index + 1) / count, f"{index + 1} of {count}")
    return cached


def fit_head(
    head: TeacherHead,
    cached: CachedFeatures,
    steps: int,
    seed: int = 0,
    rate: float = _RATE,
    objective: Objective = Objective(),  # noqa: B008
) -> TeacherHead:
    """Train on the features for so many steps, and return the averaged head."""
    state, rng = TrainingState(place(head).train(), ""), np.random.default_rng(seed)
    with progress_bar("Fitting the teacher's head") as show:
        for step in range(steps):
            warm_up = min(1.0, (step + 1) / _WARM_UP_STEPS)
            set_learning_rate(state.optimizers, rate * warm_up * (1 - step / steps))
            loss = _loss(head, cached, rng.integers(len(cached.crops), size=_BATCH), objective)
            state.descend(loss)
            show((step + 1) / steps, f"loss {loss.item():.2f}")
    assert isinstance(state.average, TeacherHead)
    return state.average.eval()


def _loss(
    head: TeacherHead, cached: CachedFeatures, chosen: np.ndarray, objective: Objective
) -> torch.Tensor:
    cells = torch.stack([cached.features[index].permute(1, 2, 0) for index in chosen])
    batch = Batch.concatenate([cached.crops[index] for index in chosen])
    output = run_head(head, cells.permute(0, 3, 1, 2))
    truth = truth_of(batch, STRIDE, head.device)
    return objective.against_labels(output, head.head, truth) / len(chosen)


def run_head(head: TeacherHead, features: torch.Tensor) -> tuple[torch.Tensor, ...]:
    with fast_arithmetic(head.device):
        fast = torch.is_autocast_enabled(head.device.type)
        return head(features.to(head.device, torch.bfloat16 if fast else torch.float32))
