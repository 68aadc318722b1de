"""The contract between the counter and an inference engine."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.errors import BundleError
from edgecount_runtime.system.memory import MIB, release_freed_memory

Fill = Callable[[np.ndarray], None]  # writes one tile into an H×W×3 uint8 buffer
Outputs = dict[str, np.ndarray]  # name → channels × rows × columns of cells
Shape = tuple[int, int]  # a tile's width and height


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
    tile: int | None = None


class Engine(ABC):
    """Owns the buffers, so it can size, pin and overlap them as its hardware likes."""

    unseen_memory = 0  # bytes of system memory that it holds, and that do not show as resident
    streaming = False  # a hint from the caller: images of one size will keep coming
    alternating = False  # another: a few shapes take turns, so keep what the largest needs

    def __init__(self, spec: EngineSpec) -> None:
        self.spec = spec

    @staticmethod
    @abstractmethod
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

    def aside(self) -> "Engine":
        """An engine for smaller tiles now and then, which leaves this one ready for its own."""
        return self

    def aside_overhead(self) -> float:
        """The bytes that stay in use while `aside()` runs, beyond its own `memory`."""
        return 0

    def memory_with_aside(self, own: Shape, aside: Shape) -> float:
        """Like `memory`, for a caller that runs tiles of one shape here and of another aside."""
        return max(self.memory(*own), self.memory(*aside))

    def split_overhead(self, parts: int) -> float:
        """The bytes in use beside the parts' own `memory`; infinite if it cannot be split."""
        return math.inf

    def split(self, parts: int) -> AbstractContextManager[Sequence["Engine"]]:
        """So many engines, which divide its threads among them and may run at the same time."""
        raise NotImplementedError

    def close_spares(self) -> bool:
        """Give back what `aside` and `split` took, and say whether that was anything."""
        return False


class CpuEngine(Engine):
    """Runs one tile at a time, in buffers that are kept for as long as the shape stays.

    With more than one thread, the next tile is decoded into a second buffer meanwhile. A change of
    shape can cost as much as many tiles, so `aside` starts a second engine.
    """

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        self._inputs = np.empty((2, 1, 0, 0, 3), np.uint8)
        self._aside: CpuEngine | None = None
        self._parts: list[CpuEngine] = []  # those of the last split, for the next

    def memory(self, width: int, height: int) -> float:
        return self._tile_memory(width, height) + self._memory_of([self._aside, *self._parts])

    def aside(self) -> Engine:
        if not self._inputs.size:  # it has no shape to lose yet
            return self
        self._aside = self._aside or type(self)(self.spec)
        return self._aside

    def aside_overhead(self) -> float:
        own = self._tile_memory(*self._shape) if self._inputs.size else 0
        return own + self._loading_memory() + self._memory_of(self._parts)

    def memory_with_aside(self, own: Shape, aside: Shape) -> float:
        second = self._loading_memory() + self._tile_memory(*aside)
        return self.memory(*own) + max(second - self._memory_of([self._aside]), 0)

    def split_overhead(self, parts: int) -> float:
        own = self._tile_memory(*self._shape) if self._inputs.size else 0
        return own + parts * self._loading_memory()

    @contextmanager
    def split(self, parts: int) -> Iterator[Sequence[Engine]]:
        engines = self._parts if len(self._parts) == parts else []
        self.close_spares()  # so that another caller meanwhile gets engines of its own
        spec = replace(self.spec, threads=self.spec.threads // parts)
        engines = engines or [type(self)(spec) for _ in range(parts)]
        yield engines
        self._parts = engines

    def close_spares(self) -> bool:
        had_some = bool(self._aside or self._parts)
        self._aside, self._parts = None, []
        release_freed_memory()
        return had_some

    @property
    def _shape(self) -> Shape:
        return self._inputs.shape[3], self._inputs.shape[2]

    def _memory_of(self, spares: "Iterable[CpuEngine | None]") -> float:
        return sum(self._loading_memory() + e.memory(*e._shape) for e in spares if e)

    def _loading_memory(self) -> float:
        """Of a second engine: the weights as read, as laid out for the CPU, and their kernels."""
        return 8 * MIB + 4 * self._weights_size

    @cached_property
    def _weights_size(self) -> int:
        file = self.spec.file
        names = next((v.files for v in self.spec.manifest.variants if file.name in v.files), None)
        return sum(file.with_name(name).stat().st_size for name in names or [file.name])

    def _tile_memory(self, width: int, height: int) -> float:
        second_buffer = 3 * width * height * (self.spec.threads > 1)
        return self._memory(width, height) + second_buffer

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
