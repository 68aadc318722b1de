"""Keeping a GPU busy, which takes these small networks' crops faster than Python can give them.

Every core draws crops into a pool on the GPU, and steps take their batches from the pool, so a
crop may be used a few times. A step is replayed as a CUDA graph, since launching its kernels one
by one would take longer than running them.
"""

import gc
import math
import multiprocessing
import os
import queue
import threading
from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from edgecount.networks import CountingNetwork
from edgecount.training.crops import REPLAYED, CropSampler
from edgecount.training.devices import as_input
from edgecount.training.distributed import is_one_of_many
from edgecount.training.objective import Objective, stack_maps, truth_from
from edgecount.training.state import TrainingState, check_finite
from edgecount_runtime.system import usable_cores

Crops = tuple[torch.Tensor, torch.Tensor]  # pixels, and `stack_maps` of their targets

_CHUNK, _MOST_CROPS, _MEMORY_SHARE = 32, 16384, 0.2
_EAGER_STEPS = 3  # cuDNN picks its kernels, and the optimizers make their state, before a capture
_STEPS_AHEAD = 8  # reading the loss makes Python wait for the GPU
_LOSSES_ON_MAPS = ("poisson", "pixel", "composition")  # the others' shapes vary with the dots


def can_replay(network: CountingNetwork, objective: Objective) -> bool:
    fixed = network.fixed_graph and objective.loss in _LOSSES_ON_MAPS
    alone = not (objective.quantization_aware or is_one_of_many())
    return network.device.type == "cuda" and fixed and alone


class CropPool:
    """The latest crops, and how much the network last counted on the background of each."""

    def __init__(self, like: Crops, capacity: int) -> None:
        self._stores = [part.new_empty(capacity, *part.shape[1:]) for part in like]
        self._false_counts = like[1].new_zeros(capacity)
        self.added = 0

    def add(self, crops: Crops) -> None:
        """Chunks are all of one size, which divides the capacity."""
        start = self.added % len(self._false_counts)
        places = slice(start, start + len(crops[0]))
        for store, part in zip(self._stores, crops, strict=True):
            store[places] = part
        self._false_counts[places] = 0
        self.added += len(crops[0])

    def choose(self, size: int) -> torch.Tensor:
        """The places of a batch. Crops that fooled the network come up more often."""
        false_counts = self._false_counts[: self.added]
        hard = false_counts / false_counts.sum().clamp(min=1e-6)
        chances = (REPLAYED * hard + (1 - REPLAYED) / len(hard)).cumsum(0)
        draws = torch.rand(size, device=chances.device) * chances[-1]
        return torch.searchsorted(chances, draws).clamp(max=len(hard) - 1)

    def __getitem__(self, places: torch.Tensor) -> Crops:
        return self._stores[0][places], self._stores[1][places]

    def remember(self, places: torch.Tensor, false_counts: torch.Tensor) -> None:
        self._false_counts[places] = false_counts.clamp(min=0)


class _Chunks(IterableDataset[Crops]):
    def __init__(self, sampler: CropSampler) -> None:
        self._sampler = sampler

    def __iter__(self) -> Iterator[Crops]:
        if worker := get_worker_info():
            self._sampler.branch(worker.id)
            cv2.setNumThreads(0)
            os.nice(10)  # the process that drives the GPU comes first
        while True:
            batch = self._sampler.batch(_CHUNK)
            yield torch.from_numpy(batch.pixels), torch.from_numpy(stack_maps(batch))


class _Feeder(threading.Thread):
    """Copies chunks to the GPU on a stream of its own, so that it never waits for a step."""

    def __init__(self, sampler: CropSampler, device: torch.device) -> None:
        super().__init__(daemon=True)
        # Forked workers share the decoded images, but must not decode any: libvips would hang.
        forks = "fork" in multiprocessing.get_all_start_methods() and sampler.decode_all()
        workers = usable_cores() - 1 if forks else 0
        context = "fork" if workers else None
        loader = DataLoader(
            _Chunks(sampler), None, num_workers=workers, multiprocessing_context=context
        )
        gc.freeze()  # a worker would hang if it collected an engine whose threads it does not have
        try:
            self._chunks, self._device = iter(loader), device
        finally:
            gc.unfreeze()
        self._ready: queue.SimpleQueue[Crops | Exception] = queue.SimpleQueue()
        self._stopping = threading.Event()
        self.start()

    def run(self) -> None:
        try:
            with torch.cuda.stream(torch.cuda.Stream(self._device)):
                for pixels, maps in self._chunks:
                    if self._stopping.is_set():
                        return
                    self._ready.put((pixels.to(self._device), maps.to(self._device)))
        except Exception as error:  # raised again in the thread that trains
            self._ready.put(error)

    def waiting(self) -> int:
        return self._ready.qsize()

    def take(self) -> Crops:
        crops = self._ready.get()
        if isinstance(crops, Exception):
            raise crops
        for part in crops:
            part.record_stream(torch.cuda.current_stream())
        return crops

    def stop(self) -> None:
        self._stopping.set()
        self.join()
        del self._chunks  # which ends the workers


class GpuSteps:
    """Call it to take one step. It returns a recent loss."""

    def __init__(
        self, state: TrainingState, teacher: CountingNetwork | None, sampler: CropSampler, size: int
    ) -> None:
        self._state, self._teacher, device = state, teacher, state.network.device
        self._feeder = _Feeder(sampler, device)
        first = self._feeder.take()
        room = torch.cuda.mem_get_info()[0] * _MEMORY_SHARE // sum(part.nbytes for part in first)
        self._pool = CropPool(first, int(np.clip(room * _CHUNK, _CHUNK, _MOST_CROPS)))
        self._pool.add(first)
        while self._pool.added < 4 * size:
            self._pool.add(self._feeder.take())
        self._places, self._loss = self._pool.choose(size), torch.zeros((), device=device)
        self._objective: Objective | None = None
        self._stream, self._steps, self._recent_loss = torch.cuda.Stream(), 0, math.nan

    def __call__(self, objective: Objective) -> float:
        if objective != self._objective:
            self._objective, self._steps, self._graph = objective, 0, torch.cuda.CUDAGraph()
        for _ in range(self._feeder.waiting()):
            self._pool.add(self._feeder.take())
        self._places.copy_(self._pool.choose(len(self._places)))
        if self._steps <= _EAGER_STEPS:
            self._prepare(objective)
        if self._steps >= _EAGER_STEPS:
            self._graph.replay()
        self._state.update_average()
        if self._steps % _STEPS_AHEAD == 0:
            self._recent_loss = check_finite(self._loss.item())
        self._steps += 1
        return self._recent_loss

    def _prepare(self, objective: Objective) -> None:
        """Take one of the first steps as usual, or record the one that all the rest repeat."""
        recording = torch.cuda.graph(
            self._graph, stream=self._stream, capture_error_mode="thread_local"
        )
        torch.cuda.synchronize()
        with (
            torch.backends.cudnn.flags(enabled=True, benchmark=True),
            recording if self._steps == _EAGER_STEPS else torch.cuda.stream(self._stream),
        ):
            self._step(objective)
        torch.cuda.synchronize()

    def _step(self, objective: Objective) -> None:
        network, (pixels, maps) = self._state.network, self._pool[self._places]
        image, truth = as_input(pixels, network.device), truth_from(maps, [], network.stride)
        loss, false_counts = objective.on_device(network, image, truth, self._teacher)
        self._state.optimize(loss)
        self._pool.remember(self._places, false_counts)
        self._loss.copy_(loss.detach())

    @property
    def crops_drawn(self) -> int:
        return self._pool.added

    def close(self) -> None:
        self._feeder.stop()
