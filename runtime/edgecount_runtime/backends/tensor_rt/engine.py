"""Running tiles on the GPU: while one batch is computed, the next is filled and copied in."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, islice
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.backends.base import Engine, EngineSpec, Fill, Outputs
from edgecount_runtime.backends.tensor_rt.building import INPUT, Recipe, workspace_for
from edgecount_runtime.backends.tensor_rt.cache import PlanCache
from edgecount_runtime.backends.tensor_rt.cuda import Gpu, count_gpus, gpu_number
from edgecount_runtime.backends.tensor_rt.library import import_tensorrt, shared_logger
from edgecount_runtime.backends.tensor_rt.profiles import Profile, choose_profiles
from edgecount_runtime.errors import EdgecountError

log = logging.getLogger(__name__)


class _Buffer(NamedTuple):
    host: np.ndarray  # pinned bytes
    device: int

    def view(self, shape: tuple[int, ...], dtype: type) -> np.ndarray:
        return self.host.view(dtype)[: math.prod(shape)].reshape(shape)


class _Slot:
    """The buffers of one batch. Two slots take turns."""

    def __init__(self, gpu: Gpu, sizes: dict[str, int]) -> None:
        self.buffers = {
            n: _Buffer(gpu.allocate_pinned(s), gpu.allocate(s)) for n, s in sizes.items()
        }
        self.uploaded, self.computed, self.downloaded = gpu.event(), gpu.event(), gpu.event()
        self.results: Outputs = {}  # name → tiles × channels × rows × columns


class TensorRtEngine(Engine):
    """Everything is allocated here, once. The spec's budget and tile decide for what shapes."""

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        manifest = spec.manifest
        self.gpu = gpu = Gpu(gpu_number(spec.device))
        trt = import_tensorrt()
        self._logger = shared_logger(trt)
        wanted = choose_profiles(manifest, spec.precision, spec.max_memory, spec.tile)
        workspace = workspace_for(spec.max_memory)
        is_fixed = manifest.fixed_input is not None
        recipe = Recipe(spec.file, spec.precision, manifest.alignment, wanted, workspace, is_fixed)
        engine, weights = self._open(trt, PlanCache(spec.cache_dir, recipe, gpu, trt.__version__))
        # The builder may have had to do without batches, so the engine has the last word.
        largest = (engine.get_tensor_profile_shape(INPUT, i)[2] for i in range(len(wanted)))
        self._profiles = wanted if is_fixed else [Profile(*tuple(shape)[:3]) for shape in largest]
        self._engine, self._context = engine, engine.create_execution_context()
        self._require(self._context is not None, "get its working memory")
        self._bound: tuple[int, tuple[int, ...]] = (0, ())  # the context's profile and input shape
        most = max(self._profiles, key=lambda profile: profile.pixels)
        shapes = manifest.output_shapes(most.width, most.height)
        sizes = {INPUT: 3 * most.pixels}
        sizes |= {name: 4 * most.batch * math.prod(shape) for name, shape in shapes.items()}
        self._slots = (_Slot(gpu, sizes), _Slot(gpu, sizes))
        self._upload, self._compute, self._download = gpu.stream(), gpu.stream(), gpu.stream()
        # An integrated GPU takes these from system memory, yet they do not show as resident.
        self.unseen_memory = gpu.integrated * (gpu.allocated + weights + _scratch_size(engine))

    @staticmethod
    def check_usable() -> None:
        count_gpus()
        import_tensorrt()

    def hardware(self) -> dict[str, str]:
        return {"gpu": self.gpu.name}

    @classmethod
    def default_device(cls) -> str:
        return Gpu(0).name

    def memory(self, width: int, height: int) -> float:
        covered = any(profile.covers(width, height) for profile in self._profiles)
        return self.unseen_memory if covered else math.inf

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        self.gpu.select()
        self.gpu.wait_for_stream(self._download)  # the last image may have been given up halfway
        number, profile = next(
            (number, p) for number, p in enumerate(self._profiles) if p.covers(width, height)
        )
        waiting, fills = None, iter(fills)
        for slot in cycle(self._slots):
            tiles = slot.buffers[INPUT].view((profile.batch, height, width, 3), np.uint8)
            filled = 0
            # Each is called before the next is asked for, since asking may read on in the file.
            for fill in islice(fills, profile.batch):
                fill(tiles[filled])
                filled += 1
            if filled:
                self._submit(slot, number, tiles[:filled])
            if waiting:
                yield from self._collect(waiting)
            if not filled:
                return
            waiting = slot

    def _open(self, trt: ModuleType, cache: PlanCache) -> tuple[Any, int]:
        """The engine, and the size of its plan, which is mostly weights."""
        self._runtime = runtime = trt.Runtime(self._logger)  # it must outlive the engine
        if plan := cache.stored():
            if (engine := runtime.deserialize_cuda_engine(plan)) is not None:
                return engine, len(plan)
            log.warning("TensorRT refused the cached engine (%s)", self._logger.take_reason())
        plan = cache.build(self.spec.build_memory)
        engine = runtime.deserialize_cuda_engine(plan)
        self._require(engine is not None, "load the engine that it built")
        return engine, len(plan)

    def _submit(self, slot: _Slot, profile: int, tiles: np.ndarray) -> None:
        gpu, context = self.gpu, self._context
        shapes = self.spec.manifest.output_shapes(tiles.shape[2], tiles.shape[1])
        maps = {name: (len(tiles), *shape) for name, shape in shapes.items()}
        gpu.upload(tiles, slot.buffers[INPUT].device, self._upload)
        if self._bound != (profile, tiles.shape):
            self._bind(profile, tiles.shape, maps)
        for name, buffer in slot.buffers.items():
            self._require(context.set_tensor_address(name, buffer.device), f"bind {name}")
        gpu.follow(self._upload, self._compute, slot.uploaded)
        self._require(context.execute_async_v3(int(self._compute)), "run")
        gpu.follow(self._compute, self._download, slot.computed)
        slot.results = {name: slot.buffers[name].view(maps[name], np.float32) for name in maps}
        for name, result in slot.results.items():
            gpu.download(slot.buffers[name].device, result, self._download)
        gpu.record(slot.downloaded, self._download)

    def _bind(
        self, profile: int, shape: tuple[int, ...], maps: Mapping[str, tuple[int, ...]]
    ) -> None:
        context = self._context
        self.gpu.wait_for_stream(self._compute)  # a context must not change under a running batch
        if profile != self._bound[0]:
            switched = context.set_optimization_profile_async(profile, int(self._compute))
            self._require(switched, "change its profile")
        self._bound = (profile, ())
        self._require(context.set_input_shape(INPUT, shape), f"take tiles of shape {shape}")
        for name, wanted in maps.items():
            # Another shape would overrun the buffer, or be read as the wrong cells.
            self._require(
                tuple(context.get_tensor_shape(name)) == wanted, f"give {name} as {wanted}"
            )
        self._bound = (profile, shape)

    def _collect(self, slot: _Slot) -> Iterator[Outputs]:
        self.gpu.wait_for_event(slot.downloaded)
        for index in range(len(slot.results[self.spec.manifest.readout.output])):
            yield {name: maps[index] for name, maps in slot.results.items()}

    def _require(self, succeeded: bool, step: str) -> None:
        if not succeeded:
            raise EdgecountError(
                f"TensorRT cannot {step} ({self._logger.take_reason()}); "
                "lower `max_memory` if the GPU is full, or else run edgecount doctor"
            )


def _scratch_size(engine: Any) -> int:
    if hasattr(engine, "device_memory_size_v2"):
        return engine.device_memory_size_v2
    return engine.device_memory_size
