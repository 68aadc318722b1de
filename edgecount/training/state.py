"""Everything that a killed run needs in order to go on."""

import copy
import math
from pathlib import Path

import msgspec
import torch

from edgecount.checkpoint import with_prefix, write_tensors
from edgecount.networks import CountingNetwork
from edgecount.training.optimizer import make_optimizers
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import decode_versioned

FORMAT_VERSION = 1


class Position(msgspec.Struct):
    job: str  # a digest of the data and settings, so that one job never resumes another
    step: int = 0
    seconds: float = 0.0
    format_version: int = FORMAT_VERSION


class TrainingState:
    def __init__(self, network: CountingNetwork, job: str) -> None:
        self.network = network
        self.average, self._averaged = copy.deepcopy(network).requires_grad_(False), 0
        self._means, self._values = _floats(self.average), _floats(network)
        self.optimizers = make_optimizers(network)
        self.position = Position(job)

    def descend(self, loss: torch.Tensor) -> None:
        """Take one step down the loss, and bring the averaged network up to date."""
        self.optimize(loss)
        self.update_average()

    def optimize(self, loss: torch.Tensor) -> None:
        loss.backward()
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()

    def update_average(self) -> None:
        """Average the weights over roughly the last thirtieth of the steps."""
        self._averaged += 1
        torch._foreach_lerp_(self._means, self._values, min(1.0, 30 / self._averaged))

    def save(self, path: Path) -> None:
        tensors = self.network.state_dict(prefix="network/")
        tensors |= self.average.state_dict(prefix="average/")
        for number, optimizer in enumerate(self.optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{key}": state[key] for key in state}
        write_tensors(path, tensors, msgspec.json.encode(self.position).decode())

    def restore(self, tensors: dict[str, torch.Tensor], text: str, path: Path) -> None:
        position = decode_versioned(text, Position, FORMAT_VERSION, path)
        if position.job != self.position.job:
            raise EdgecountError(
                f"{path} holds an unfinished run with other data or settings, or from another "
                "model; "
                "repeat that command to finish it, or delete the file to start afresh"
            )
        self.position = position
        self._averaged = position.step
        self.network.load_state_dict(with_prefix(tensors, "network/"))
        self.average.load_state_dict(with_prefix(tensors, "average/"))
        for number, optimizer in enumerate(self.optimizers):
            state: dict[int, dict[str, torch.Tensor]] = {}
            for name, tensor in with_prefix(tensors, f"optimizer{number}/").items():
                index, key = name.split("/")
                state.setdefault(int(index), {})[key] = tensor
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})


def _floats(network: CountingNetwork) -> list[torch.Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


def check_finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise EdgecountError("the loss is no longer finite; train again with a lower `rate`")
    return loss
