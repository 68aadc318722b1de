"""Running tiles on the GPU: while one batch is computed, the next is filled and copied in."""

import logging
import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle, islice

import numpy as np

from edgecount_runtime.backends.base import Engine, EngineSpec, Fill, Outputs, Shape
from edgecount_runtime.backends.tensor_rt.building import INPUT, Recipe, workspace_for
from edgecount_runtime.backends.tensor_rt.cuda import Gpu, count_gpus, gpu_number
from edgecount_runtime.backends.tensor_rt.frames import FRAME_SIZES, Network, TensorRtFrames
from edgecount_runtime.backends.tensor_rt.library import import_tensorrt
from edgecount_runtime.backends.tensor_rt.loading import Loader
from edgecount_runtime.backends.tensor_rt.profiles import Profile, choose_profiles
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.memory import format_size

log = logging.getLogger(__name__)


class _Slot:
    """The buffers of one batch. Two slots take turns."""

    def __init__(self, gpu: Gpu, sizes: dict[str, int]) -> None:
        self.buffers = {name: gpu.buffer(size) for name, size in sizes.items()}
        self.uploaded, self.computed, self.downloaded = gpu.event(), gpu.event(), gpu.event()
        self.results: Outputs = {}  # name → tiles × channels × rows × columns


class _Network:
    """The bundle's graph in TensorRT, with the shape that it was last given."""

    def __init__(self, spec: EngineSpec, loader: Loader) -> None:
        self._manifest, self._gpu, self._require = spec.manifest, loader.gpu, loader.require
        manifest, workspace = spec.manifest, workspace_for(spec.max_memory)
        wanted = choose_profiles(manifest, spec.precision, spec.max_memory, spec.tile)
        is_fixed = manifest.fixed_input is not None
        recipe = Recipe(spec.file, spec.precision, manifest.alignment, wanted, workspace, is_fixed)
        self.loaded = loader.load(recipe)
        engine = self.loaded.engine
        # The builder may have had to do without batches, so the engine has the last word.
        largest = (engine.get_tensor_profile_shape(INPUT, i)[2] for i in range(len(wanted)))
        self.profiles = wanted if is_fixed else [Profile(*tuple(shape)[:3]) for shape in largest]
        self.stream = self._gpu.stream()
        self._bound: tuple[int, tuple[int, ...]] = (0, ())  # the context's profile and input shape

    def profile_for(self, width: int, height: int) -> int:
        return next(n for n, profile in enumerate(self.profiles) if profile.covers(width, height))

    def run(self, slot: _Slot, width: int, height: int, batch: int = 1) -> None:
        """Queue the tiles that the slot will have on the GPU by then."""
        context = self.loaded.context
        wanted = (self.profile_for(width, height), (batch, height, width, 3))
        if self._bound != wanted:
            self._bind(*wanted)
        for name, buffer in slot.buffers.items():
            self._require(context.set_tensor_address(name, buffer.device), f"bind {name}")
        self._require(context.execute_async_v3(int(self.stream)), "run")

    def _bind(self, profile: int, shape: tuple[int, ...]) -> None:
        context = self.loaded.context
        self._gpu.wait_for_stream(self.stream)  # a context must not change under a running batch
        if profile != self._bound[0]:
            switched = context.set_optimization_profile_async(profile, int(self.stream))
            self._require(switched, "change its profile")
        self._bound = (profile, ())
        self._require(context.set_input_shape(INPUT, shape), f"take tiles of shape {shape}")
        for name, size in self._manifest.output_shapes(shape[2], shape[1]).items():
            # Another shape would overrun the buffer, or be read as the wrong cells.
            found, wanted = tuple(context.get_tensor_shape(name)), (shape[0], *size)
            self._require(found == wanted, f"give {name} as {wanted}")
        self._bound = (profile, shape)


class TensorRtEngine(Engine):
    """What tiles need is allocated here, once. The spec's budget and tile decide their shapes."""

    def __init__(self, spec: EngineSpec) -> None:
        super().__init__(spec)
        self.gpu = gpu = Gpu(gpu_number(spec.device))
        self._loader = Loader(spec, gpu)
        self._network = own = _Network(spec, self._loader)
        most = max(own.profiles, key=lambda profile: profile.pixels)
        maps = spec.manifest.output_shapes(most.width, most.height)
        sizes = {INPUT: 3 * most.pixels}
        sizes |= {name: 4 * most.batch * math.prod(shape) for name, shape in maps.items()}
        self._slots = (_Slot(gpu, sizes), _Slot(gpu, sizes))
        self._upload, self._download = gpu.stream(), gpu.stream()
        # An integrated GPU takes these from system memory, yet they do not show as resident.
        self._for_tiles = gpu.integrated * (gpu.allocated + own.loaded.memory)
        self.unseen_memory = self._for_tiles
        self._frames: TensorRtFrames | None = None
        self._refused: set[Shape] = set()  # the sizes of frame that are left to the CPU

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
        covered = any(profile.covers(width, height) for profile in self._network.profiles)
        return self.unseen_memory if covered else math.inf

    def run(self, width: int, height: int, fills: Iterable[Fill]) -> Iterator[Outputs]:
        self.gpu.select()
        self.gpu.wait_for_stream(self._download)  # the last image may have been given up halfway
        profile = self._network.profiles[self._network.profile_for(width, height)]
        waiting, fills = None, iter(fills)
        for slot in cycle(self._slots):
            tiles = slot.buffers[INPUT].view((profile.batch, height, width, 3), np.uint8)
            filled = 0
            # Each is called before the next is asked for, since asking may read on in the file.
            for fill in islice(fills, profile.batch):
                fill(tiles[filled])
                filled += 1
            if filled:
                self._submit(slot, tiles[:filled])
            if waiting:
                yield from self._collect(waiting)
            if not filled:
                return
            waiting = slot

    def frames(self, size: Shape, room: float) -> TensorRtFrames | None:
        self.gpu.select()
        self.gpu.wait_for_stream(self._download)  # they share the first slot
        if self._frames and _holds(self._frames.largest, size):
            return self._frames
        largest = next((each for each in FRAME_SIZES if _holds(each, size)), size)
        if largest in self._refused:
            return None
        try:
            self._frames = self._start_frames(largest, room - self._for_tiles)
        except EdgecountError as error:
            log.warning("the CPU prepares NV12 frames of %d×%d, since %s", *size, str(error))
            self._refused.add(largest)
            return None
        self.unseen_memory = self._for_tiles + self._frames.memory
        return self._frames

    def _start_frames(self, largest: Shape, room: float) -> TensorRtFrames:
        if largest not in FRAME_SIZES:
            raise EdgecountError("the GPU takes them up to {}×{}".format(*FRAME_SIZES[-1]))
        own, slot, spec = self._network, self._slots[0], self.spec
        tile = (max(p.width for p in own.profiles), max(p.height for p in own.profiles))
        shared = Network(spec.manifest, tile, slot.buffers, own.stream, partial(own.run, slot))
        frames = TensorRtFrames(shared, self._loader, largest, workspace_for(spec.max_memory))
        if frames.memory > room / 2:  # the rest of the count needs room too
            raise EdgecountError(
                f"the GPU needs {format_size(frames.memory)} for that; raise `max_memory`"
            )
        return frames

    def _submit(self, slot: _Slot, tiles: np.ndarray) -> None:
        gpu, compute, (batch, height, width, _) = self.gpu, self._network.stream, tiles.shape
        gpu.upload(tiles, slot.buffers[INPUT].device, self._upload)
        gpu.follow(self._upload, compute, slot.uploaded)
        self._network.run(slot, width, height, batch)
        gpu.follow(compute, self._download, slot.computed)
        for name, size in self.spec.manifest.output_shapes(width, height).items():
            slot.results[name] = slot.buffers[name].view((batch, *size), np.float32)
            gpu.download(slot.buffers[name].device, slot.results[name], self._download)
        gpu.record(slot.downloaded, self._download)

    def _collect(self, slot: _Slot) -> Iterator[Outputs]:
        self.gpu.wait_for_event(slot.downloaded)
        for index in range(len(slot.results[self.spec.manifest.readout.output])):
            yield {name: maps[index] for name, maps in slot.results.items()}


def _holds(largest: Shape, size: Shape) -> bool:
    return size[0] <= largest[0] and size[1] <= largest[1]
