"""A model's engine, and the spare ones that some work needs beside it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.memory import release_freed_memory


class EnginePool:
    """A change of shape can cost an engine as much as many tiles, so tiles of a second shape get a
    second engine. And threads work best on small images with an engine each.

    Spare engines are kept for the next time, until their memory is needed.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine: Engine | None = engine
        self._secondary: Engine | None = None
        self._parts: list[Engine] = []  # those of the last split

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            raise EdgecountError("this counter is closed; load it again")
        return self._engine

    @property
    def spare_memory(self) -> float:
        """The bytes that the spare engines hold."""
        return self.engine.companion_memory + _memory_of([self._secondary, *self._parts])

    def secondary(self) -> Engine:
        """An engine for other tiles now and then, which leaves the first ready for its own."""
        engine = self.engine
        if not (self._can_add and engine.held_memory):  # it has no shape to lose
            return engine
        self._secondary = self._secondary or type(engine)(engine.spec)
        return self._secondary

    def secondary_overhead(self) -> float:
        """The bytes that stay in use while `secondary()` runs, beyond its own `memory`."""
        if not self._can_add:
            return 0
        return self.engine.held_memory + self.engine.loading_memory + _memory_of(self._parts)

    def split_overhead(self, parts: int) -> float:
        """The bytes in use beside the parts' own `memory`; infinite if it cannot be split."""
        return self.engine.held_memory + parts * self.engine.loading_memory

    @contextmanager
    def split(self, parts: int) -> Iterator[Sequence[Engine]]:
        """So many engines, which divide the threads among them and may run at the same time."""
        engines = self._parts if len(self._parts) == parts else []
        self.close_spares()  # so that another caller meanwhile gets engines of its own
        spec = replace(self.engine.spec, threads=self.engine.spec.threads // parts)
        engines = engines or [type(self.engine)(spec) for _ in range(parts)]
        yield engines
        self._parts = engines

    def close_spares(self) -> bool:
        """Give back what the spare engines took, and say whether there were any."""
        had_some = bool(self.spare_memory)
        self.engine.close_companion()
        self._secondary, self._parts = None, []
        release_freed_memory()
        return had_some

    def close(self) -> None:
        """An engine frees its buffers, those on a GPU too, when the last reference to it goes."""
        self._engine, self._secondary, self._parts = None, None, []
        release_freed_memory()

    @property
    def _can_add(self) -> bool:
        return math.isfinite(self.engine.loading_memory)


def _memory_of(spares: Iterable[Engine | None]) -> float:
    return sum(engine.loading_memory + engine.held_memory for engine in spares if engine)
