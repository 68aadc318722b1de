"""Weights that were saved elsewhere: reading them without running code, and matching names."""

import argparse
import logging
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn

from edgecount_runtime.errors import EdgecountError, one_line, require

log = logging.getLogger(__name__)

Weights = dict[str, torch.Tensor]

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
HUB_FILE = "model.safetensors"
_WRAPPERS = ("state_dict", "model_state_dict", "model", "net", "network", "weights")
_WRAPPER_LAYERS = ("module", "_orig_mod")  # of DataParallel and torch.compile
# Training scripts save their best score and their options beside the weights. These are data.
_SCALAR = np.float64().__reduce__()[0]
_PLAIN_DATA: list[Any] = [
    argparse.Namespace,
    np.dtype,
    *(type(np.dtype(kind)) for kind in ("f4", "f8", "i4", "i8")),
    *((_SCALAR, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")),
]


def read_weights(path: Path) -> Weights:
    if not path.is_file():
        raise EdgecountError(f"{path}: no such file; give a .pth, .safetensors or .h5 file")
    h5py = require("h5py", "train") if path.suffix.lower() == ".h5" else None
    try:
        if h5py:
            with h5py.File(path) as file:
                return {name: torch.as_tensor(values[()]) for name, values in file.items()}
        if path.suffix.lower() == ".safetensors":
            return load_file(path)
        with torch.serialization.safe_globals(_PLAIN_DATA):
            saved = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise EdgecountError(
            f"{path} is damaged, or holds objects that only its own code can load, such as a "
            "whole model; save it again with torch.save(model.state_dict(), ...)"
        ) from error
    except Exception as error:  # a damaged file raises whatever the parser trips over
        # Given other bytes, the unpickler fails on a lookup, and its message is a bare number.
        cause = "it is no file of weights" if isinstance(error, LookupError) else one_line(error)
        raise EdgecountError(f"{path} cannot be read ({cause}); copy it again") from error
    if weights := _unwrap(saved):
        return weights
    raise EdgecountError(f"{path} holds no state dict under {', '.join(_WRAPPERS)}; save it so")


def _unwrap(saved: object) -> Weights | None:
    if not isinstance(saved, Mapping):
        return None
    if all(isinstance(k, str) and isinstance(v, torch.Tensor) for k, v in saved.items()):
        return dict(saved)
    return next(filter(None, (_unwrap(saved.get(key)) for key in _WRAPPERS)), None)


def load_matching(
    module: nn.Module, weights: Weights, source: Path, remedy: str = "check `arch`"
) -> None:
    """Load every one of the module's tensors, whatever prefix the saved names share."""
    own = module.state_dict()
    saved = {_bare(name): tensor for name, tensor in weights.items()}
    # Batch norm's step counter is absent from older files, and changes no output.
    names = {_bare(name): name for name in own if not name.endswith("num_batches_tracked")}
    first = next(iter(names), "")
    prefixes = {"", *(name.removesuffix(first) for name in saved if name.endswith(f".{first}"))}
    prefix = max(sorted(prefixes), key=lambda p: sum(p + name in saved for name in names))
    found = {n.removeprefix(prefix): t for n, t in saved.items() if n.startswith(prefix)}
    faults = [
        *(f"{name} is missing" for name in names if name not in found),
        *(f"{n} is unexpected" for n in found if n not in names and found[n].is_floating_point()),
        *(
            f"{name} is {list(found[name].shape)}, not {list(own[names[name]].shape)}"
            for name in names
            if name in found and found[name].shape != own[names[name]].shape
        ),
    ]
    if faults:
        raise EdgecountError(
            f"{source} does not fit the architecture ({len(faults)} differences, as: {faults[0]}); "
            f"{remedy}"
        )
    module.load_state_dict(own | {names[name]: found[name] for name in names})


def _bare(name: str) -> str:
    return ".".join(part for part in name.split(".") if part not in _WRAPPER_LAYERS)


def load_trunk(layers: nn.Module, prefix: str, repository: str, file: Path | None) -> None:
    """Fill `layers` from an ImageNet classifier whose names are theirs after `prefix`."""
    path = file or download(repository, 'give it as `imagenet_weights`, or use `init="random"`')
    names = {prefix + name for name in layers.state_dict()}
    trunk = {name: tensor for name, tensor in read_weights(path).items() if name in names}
    load_matching(layers, trunk, path, f"give the weights of {repository}, or check `arch`")


def download(repository: str, remedy: str, about: str = "weights") -> Path:
    """A repository's weights from the Hugging Face cache, or else from the hub, announced first."""
    hub = require("huggingface_hub", "train")
    if isinstance(cached := hub.try_to_load_from_cache(repository, HUB_FILE), str):
        return Path(cached)
    log.info("Downloading %s (%s) from the Hugging Face hub", repository, about)
    try:
        return Path(hub.hf_hub_download(repository, HUB_FILE))
    except Exception as error:  # the hub's errors share no base class
        raise EdgecountError(
            f"cannot download {HUB_FILE} from {repository} ({one_line(error)}); {remedy}"
        ) from error
