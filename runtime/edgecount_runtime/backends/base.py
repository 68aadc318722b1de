"""The contract between a detector and an inference engine."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from edgecount_runtime.backends.frames import FrameEngine, Outputs
from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.errors import BundleError
from edgecount_runtime.system.memory import MIB, release_freed_memory

Fill = Callable[[np.ndarray], None]  # writes one tile into an H×W×3 uint8 buffer
Shape = tuple[int, int]  # a tile's width and height

_RESIZING = 6 * MIB  # kept free for the making of a companion's next tile


@dataclass(frozen=True)
class EngineSpec:
    file: Path
    precision: str
    manifest: Manifest
    threads: int
    device: str | None = None
    cache_dir: Path | None = None
    simulated: bool = False  # the file is another back end's, whose arithmetic is to be copied
    # For an engine that must be built for its shapes beforehand.
    max_memory: int = 2 << 30
    tile: int | None = None  # the side that was asked for, which detectors keep to
    build_memory: int | None = None  # the user's own limit, if there is one


class Engine(ABC):
    """Owns the buffers, so it can size, pin and overlap them as its hardware likes."""

    unseen_memory = 0  # bytes of system memory that it holds, and that do not show as resident
    streaming = False  # a hint from the caller: images of one size will keep coming
    alternating = False  # another: a few shapes take turns, so keep what the largest needs

    def __init__(self, spec: EngineSpec) -> None:
        self.spec = spec

    @staticmethod  # noqa: B027 (one that wraps a running engine has nothing to check)
    def check_usable() -> None:
        """Raise an EdgecountError that says what is missing on this machine, if anything."""

    def hardware(self) -> dict[str, str]:
        """What it runs on, other than the CPU."""
        return {}

    @classmethod
    def default_device(cls) -> str | None:
        """The name of the accelerator that it would use, found without loading a model."""
        return None

    @abstractmethod
    def memory(self, width: int, height: int) -> float:
        """The most bytes that tiles of this shape add to what loading took."""

    def expect(self, width: int, height: int, tiles: int) -> None:  # noqa: B027
        """Told before each `run`, for an engine that can specialise when a shape keeps coming."""

    @abstractmethod
    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        """Yield each tile's outputs, in order. They are valid until the next are asked for."""

    def frames(self, size: Shape, room: float) -> FrameEngine | None:
        """What makes its tiles from NV12 frames of this size, if it can within `room` bytes.

        From then on that is part of its `memory`.
        """
        return None

    @property
    def held_memory(self) -> float:
        """The part of `memory` that it keeps between runs, and would lose to another shape."""
        return 0

    @property
    def loading_memory(self) -> float:
        """The bytes that starting a second one takes; infinite where there can be only one."""
        return math.inf

    def companion(self, room: float) -> "tuple[Engine, float] | None":
        """An engine for a small tile before each image's own, if the change of shape would cost.

        With it come the bytes that stay in use meanwhile, beyond its `memory` and this one's
        `companion_memory`. They are within `room`.
        """
        return None

    @property
    def companion_memory(self) -> float:
        return 0

    def close_companion(self) -> None:  # noqa: B027
        """Give back its memory."""


class CpuEngine(Engine):
    """Runs one tile at a time, in buffers that are kept for as long as the shape stays.

    With more than one thread, the next tile is decoded into a second buffer meanwhile.
    """

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        self._inputs = np.empty((2, 1, 0, 0, 3), np.uint8)
        self._companion: Engine | None = None

    def memory(self, width: int, height: int) -> float:
        second_buffer = 3 * width * height * (self.spec.threads > 1)
        return self._memory(width, height) + second_buffer

    @property
    def held_memory(self) -> float:
        height, width = self._inputs.shape[2:4]
        return self.companion_memory + (self.memory(width, height) if self._inputs.size else 0)

    @property
    def loading_memory(self) -> float:
        """The weights as read, as laid out for the CPU, and their kernels."""
        return 8 * MIB + 4 * self._weights_size

    def companion(self, room: float) -> tuple[Engine, float] | None:
        own = self.held_memory - self.companion_memory
        overhead = own + self.loading_memory - self.companion_memory
        if overhead > room or not (own or self.streaming):  # one photo is not worth an engine
            return None
        self._companion = self._companion or type(self)(self.spec)
        self._companion.streaming, self._companion.alternating = self.streaming, self.alternating
        return self._companion, overhead

    @property
    def companion_memory(self) -> float:
        if self._companion is None:
            return 0
        return self.loading_memory + self._companion.held_memory + _RESIZING

    def close_companion(self) -> None:
        self._companion = None

    @cached_property
    def _weights_size(self) -> int:
        file = self.spec.file
        names = next((v.files for v in self.spec.manifest.variants if file.name in v.files), None)
        return sum(file.with_name(name).stat().st_size for name in names or [file.name])

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        if self._inputs.shape[2:4] != (height, width):
            self._inputs = np.empty((2, 1, height, width, 3), np.uint8)
            self._reshape(width, height)
            if not self.alternating:
                release_freed_memory()
        if self.spec.threads > 1:
            yield from self._overlapped(iter(fills))
            return
        for fill in fills:
            fill(self._inputs[0, 0])
            yield self._infer(self._inputs[0])

    def _overlapped(self, fills: Iterator[Fill]) -> Iterator[Outputs]:
        """The engine moves to the other thread, since a libvips region must stay on its own."""
        current, spare = self._inputs
        if (first := next(fills, None)) is None:
            return
        first(current[0])
        with ThreadPoolExecutor(1) as worker:
            for fill in fills:
                running = worker.submit(self._infer, current)
                fill(spare[0])
                yield running.result()
                current, spare = spare, current
        yield self._infer(current)

    def _check_outputs(self, names: Iterable[str]) -> None:
        if missing := self.spec.manifest.channels.keys() - set(names):
            raise BundleError(
                f"{self.spec.file} lacks the output '{min(missing)}' that its manifest declares; "
                "export it again"
            )

    @abstractmethod
    def _memory(self, width: int, height: int) -> float: ...

    @abstractmethod
    def _reshape(self, width: int, height: int) -> None:
        """Get ready for a new shape, and let go of what the last one needed."""

    @abstractmethod
    def _infer(self, image: np.ndarray) -> Outputs:
        """`image` is 1×H×W×3, and is read where it lies."""
