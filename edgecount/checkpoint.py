"""Checkpoints: safetensors files whose metadata says how to rebuild the network."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from edgecount.networks import CountingNetwork, build
from edgecount.networks.base import ObjectHead
from edgecount.networks.blueprint import Blueprint, Replay
from edgecount.networks.density import DensityNetwork
from edgecount.networks.widths import set_widths, widths_of
from edgecount_runtime.bundle import (
    CHECKPOINT_NAME,
    SUM,
    PeakDecoder,
    Peaks,
    Provenance,
    Readout,
    shipped_folder,
    shipped_names,
)
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import decode_versioned, replacing

FORMAT_VERSION = 2
IMPORTED = "imported"  # the architecture of a user's own network
_KEY, _DIGEST = "edgecount", "tensors_sha256"
_UNPRUNED = "unpruned/"


class Design(msgspec.Struct):
    """How to build an imported network."""

    stride: int
    alignment: int
    blueprint: Blueprint


class Metadata(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    arch: str
    widths: dict[str, list[int]] = {}
    unpruned_widths: dict[str, list[int]] | None = None
    design: Design | None = None
    unpruned_design: Design | None = None
    outputs: tuple[str, ...] = ()  # the head's maps; format 1 has the architecture's own
    classes: tuple[str, ...] = ()  # what the head tells apart
    chosen_classes: tuple[str, ...] | None = None  # the labels that it learnt from: --classes
    readout: str = "sum"
    peak_threshold: float = 0.3
    unpruned_peak_threshold: float = 0.3
    peak_spacing: float | None = None
    unpruned_peak_spacing: float | None = None
    near_pass: bool = False  # whether its bundle looks for near objects in a smaller copy too
    reads_bays: bool = False  # whether its bundle gets the bay reader, which knows only vehicles
    object_size: tuple[float, float, float] | None = None  # 5th, 50th, 95th percentile, pixels
    gsd: float | None = None  # metres per pixel of the training images
    provenance: Provenance = Provenance()


@dataclass
class Checkpoint:
    """A network and its history. A pruned one keeps its source, so exports can state the cost."""

    network: CountingNetwork
    metadata: Metadata
    unpruned: CountingNetwork | None = None

    def save(self, path: Path) -> None:
        tensors = dict(self.network.state_dict())
        if self.unpruned is not None:
            tensors |= self.unpruned.state_dict(prefix=_UNPRUNED)
        metadata = msgspec.structs.replace(
            self.metadata,
            format_version=FORMAT_VERSION,
            widths=widths_of(self.network),
            outputs=self.network.head.outputs,
            classes=self.network.head.classes,
            peak_spacing=self.network.head.spacing,
            unpruned_peak_spacing=None if self.unpruned is None else self.unpruned.head.spacing,
            unpruned_widths=None if self.unpruned is None else widths_of(self.unpruned),
            design=_design_of(self.network),
            unpruned_design=_design_of(self.unpruned),
        )
        write_tensors(path, tensors, msgspec.json.encode(metadata).decode())


def _design_of(network: CountingNetwork | None) -> Design | None:
    if isinstance(network, DensityNetwork) and isinstance(network.body, Replay):
        return Design(network.stride, network.alignment, network.body.blueprint())
    return None


def peak_decoder(network: CountingNetwork, threshold: float) -> PeakDecoder:
    """How this network's objects are found, in the toolkit and in its bundle alike."""
    return PeakDecoder(threshold, spacing=network.head.spacing)


def readout_of(kind: str, decoder: PeakDecoder) -> Readout:
    return Peaks(decoder.threshold, decoder.radius, decoder.spacing) if kind == "peaks" else SUM


def find_checkpoint(
    model: str | os.PathLike[str], home: Path = Path(), also: tuple[str, ...] = ()
) -> Path:
    """A shipped model's file, or a path from `home`. `also` are the caller's own words for one."""
    if not isinstance(model, str | os.PathLike):
        raise EdgecountError(f"a model must be a checkpoint's path or a name, not {model!r:.60}")
    folder = shipped_folder(model)
    path = folder / CHECKPOINT_NAME if folder else home / model
    if not path.is_file():
        cause = "it is a folder" if path.is_dir() else "no such file"
        names = ", ".join([*also, *shipped_names()])
        raise EdgecountError(
            f"{path} is not a checkpoint ({cause}); "
            f"give a file that train wrote, or one of: {names}"
        )
    return path


def load_checkpoint(model: str | os.PathLike[str], also: tuple[str, ...] = ()) -> Checkpoint:
    """Open a checkpoint file, or a shipped model by name."""
    path = find_checkpoint(model, also=also)
    tensors, text = read_tensors(path)
    metadata = decode_versioned(text, Metadata, FORMAT_VERSION, path)
    source = {name: tensors.pop(name) for name in list(tensors) if name.startswith(_UNPRUNED)}
    try:
        network = _rebuild(metadata, metadata.design, metadata.widths, tensors)
        network.head.spacing, checkpoint = metadata.peak_spacing, Checkpoint(network, metadata)
        if metadata.unpruned_widths:
            design, weights = metadata.unpruned_design, with_prefix(source, _UNPRUNED)
            widths = metadata.unpruned_widths
            checkpoint.unpruned = _rebuild(metadata, design, widths, weights)
            checkpoint.unpruned.head.spacing = metadata.unpruned_peak_spacing
    except (AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise EdgecountError(f"{path} is damaged ({one_line(error)}); copy it again") from error
    return checkpoint


def _rebuild(
    metadata: Metadata,
    design: Design | None,
    widths: dict[str, list[int]],
    weights: dict[str, torch.Tensor],
) -> CountingNetwork:
    network: CountingNetwork
    if design is not None:
        body = Replay.from_blueprint(design.blueprint)
        network = DensityNetwork(body, design.stride, design.alignment)
    else:
        network = build(metadata.arch)
        if "offset" in metadata.outputs:
            inputs, sizes = widths["head.score"][0], "log_size" in metadata.outputs
            network.head = ObjectHead(inputs, metadata.classes, sizes)
        set_widths(network, widths)
    network.load_state_dict(weights)
    return network.eval()


def with_prefix(tensors: dict[str, torch.Tensor], prefix: str) -> dict[str, torch.Tensor]:
    """The tensors whose names start with `prefix`, under the rest of their names."""
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}


def write_tensors(path: Path, tensors: dict[str, torch.Tensor], text: str) -> None:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    text = json.dumps(json.loads(text) | {_DIGEST: _digest(plain)}, separators=(",", ":"))
    with replacing(path) as scratch:
        scratch.write_bytes(save(plain, {_KEY: text}))


def read_tensors(path: Path) -> tuple[dict[str, torch.Tensor], str]:
    try:
        with safe_open(path, "pt") as file:
            names, text = file.keys(), (file.metadata() or {})[_KEY]
            tensors = {name: file.get_tensor(name).clone() for name in names}
        _check_whole(tensors, msgspec.json.decode(text, type=dict).get(_DIGEST))
        return tensors, text
    except (SafetensorError, KeyError, ValueError, msgspec.DecodeError) as error:
        raise EdgecountError(
            f"{path} is damaged, or not an edgecount checkpoint ({one_line(error)}); "
            "give a file that train, prune or import wrote"
        ) from error


def _check_whole(tensors: dict[str, torch.Tensor], digest: object) -> None:
    """An unfinished copy may have its full length, with zeros in place of what never came."""
    if digest is not None:
        if digest != _digest(tensors):
            raise ValueError("its weights do not match their SHA-256")
    elif any(not t.any() for name, t in tensors.items() if name.endswith(".running_var")):
        raise ValueError("part of it is zeros")  # a file with no digest shows it only so


def _digest(tensors: dict[str, torch.Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].flatten().view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()
