"""The few CUDA calls that we need, with every status checked."""

import ctypes
import importlib
import logging
import math
import re
import weakref
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import hardware

log = logging.getLogger(__name__)

_OTHER_BACKEND = "or choose another `backend`"
_EXTRAS = "it is in the extra jetpack60, jetpack6, jetpack7 or tensorrt"


def import_cuda() -> ModuleType:
    errors = []
    for name in ("cuda.bindings.runtime", "cuda.cudart"):  # the second is from before 12.6.1
        try:
            return importlib.import_module(name)
        except ImportError as error:
            errors.append(error)
    raise EdgecountError(
        f"cuda-python cannot be imported ({one_line(errors[0])}); "
        f"install the one for your CUDA: {_EXTRAS}"
    )


def count_gpus() -> int:
    """At least one, or an error. TensorRT itself may crash when it finds none."""
    if not hardware.has_nvidia_driver():
        raise EdgecountError(
            f"TensorRT needs an NVIDIA driver, and there is none here; install it, {_OTHER_BACKEND}"
        )
    cuda = import_cuda()
    try:
        status, count = cuda.cudaGetDeviceCount()
    except RuntimeError as error:  # the bindings cannot find their libraries
        raise EdgecountError(
            f"CUDA cannot start ({one_line(error)}); install the cuda-python for yours: {_EXTRAS}"
        ) from error
    if status != cuda.cudaError_t.cudaSuccess or not count:
        raise EdgecountError(
            f"CUDA finds no GPU ({status.name}); check the driver, that cuda-python is no newer "
            f"than it, and that this user is in the groups video and render, {_OTHER_BACKEND}"
        )
    return count


def gpu_number(device: str | None) -> int:
    """From `device`, which is GPU, GPU.1, cuda:1 or plain 1."""
    match = re.fullmatch(r"(?:gpu|cuda)?[.:]?(\d*)", (device or "").lower())
    count = count_gpus()
    if not match or int(match[1] or 0) >= count:
        choices = ", ".join(f"GPU.{number}" for number in range(count))
        raise EdgecountError(f"TensorRT has no device '{device}' here; choose from: {choices}")
    return int(match[1] or 0)


class Buffer(NamedTuple):
    host: np.ndarray  # pinned bytes
    device: int

    def view(self, shape: tuple[int, ...], dtype: type) -> np.ndarray:
        return self.host.view(dtype)[: math.prod(shape)].reshape(shape)


class Gpu:
    """One device. What is allocated through it is freed when it is collected."""

    def __init__(self, number: int) -> None:
        self._cuda = cuda = import_cuda()
        self.number = number
        self.select()
        properties = self._call(cuda.cudaGetDeviceProperties, number)
        name = properties.name.partition(b"\0")[0].decode()
        self.name = f"{name} (SM {properties.major}.{properties.minor})"
        # Every Orin has one name. A Jetson's exact memory moves with what its firmware reserves.
        gibibytes = round(properties.totalGlobalMem / 2**30)
        self.model = f"{self.name}, {properties.multiProcessorCount} SMs, {gibibytes} GiB"
        self.integrated = bool(properties.integrated)  # as on a Jetson: it uses system memory
        self.allocated = 0  # bytes, pinned ones included
        self.pinned = 0
        self._done: Any = None
        self._owned: list[tuple[Callable[..., Any], Any]] = []
        # At exit the driver takes it all back, and may be gone before we are.
        weakref.finalize(self, _release, cuda, number, self._owned).atexit = False

    def select(self) -> None:
        """CUDA's current device is a setting of each thread."""
        self._call(self._cuda.cudaSetDevice, self.number)

    def allocate(self, size: int) -> int:
        self.allocated += size
        return int(self._own(self._cuda.cudaFree, self._cuda.cudaMalloc, size))

    def allocate_pinned(self, size: int) -> np.ndarray:
        """Only page-locked memory can be copied while the GPU computes."""
        self.allocated += size
        self.pinned += size
        address = self._own(self._cuda.cudaFreeHost, self._cuda.cudaMallocHost, size)
        return np.asarray((ctypes.c_uint8 * size).from_address(int(address)))

    def buffer(self, size: int) -> Buffer:
        return Buffer(self.allocate_pinned(size), self.allocate(size))

    def stream(self) -> Any:
        cuda = self._cuda
        create, flags = cuda.cudaStreamCreateWithFlags, cuda.cudaStreamNonBlocking
        return self._own(cuda.cudaStreamDestroy, create, flags)

    def event(self) -> Any:
        cuda = self._cuda
        # Waiting then sleeps, and leaves the core to the decoder.
        flags = cuda.cudaEventDisableTiming | cuda.cudaEventBlockingSync
        return self._own(cuda.cudaEventDestroy, cuda.cudaEventCreateWithFlags, flags)

    def upload(self, source: np.ndarray, target: int, stream: Any) -> None:
        cuda, host = self._cuda, source.ctypes.data
        kind = cuda.cudaMemcpyKind.cudaMemcpyHostToDevice
        self._call(cuda.cudaMemcpyAsync, target, host, source.nbytes, kind, stream)

    def download(self, source: int, target: np.ndarray, stream: Any) -> None:
        cuda, host = self._cuda, target.ctypes.data
        kind = cuda.cudaMemcpyKind.cudaMemcpyDeviceToHost
        self._call(cuda.cudaMemcpyAsync, host, source, target.nbytes, kind, stream)

    def record(self, event: Any, stream: Any) -> None:
        self._call(self._cuda.cudaEventRecord, event, stream)

    def follow(self, earlier: Any, later: Any, event: Any) -> None:
        """Hold the stream `later` until `earlier` has done what it has been given so far."""
        self.record(event, earlier)
        self._call(self._cuda.cudaStreamWaitEvent, later, event, 0)

    def wait_for_event(self, event: Any) -> None:
        self._call(self._cuda.cudaEventSynchronize, event)

    def wait_for_stream(self, stream: Any) -> None:
        self._call(self._cuda.cudaStreamSynchronize, stream)

    def sleep_until_done(self, stream: Any) -> None:
        """For a long wait, through which `wait_for_stream` would keep a core busy."""
        if self._done is None:
            self._done = self.event()
        self.record(self._done, stream)
        self.wait_for_event(self._done)

    def _own(self, release: Callable[..., Any], create: Callable[..., Any], argument: int) -> Any:
        handle = self._call(create, argument)
        self._owned.append((release, handle))
        return handle

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return _checked(self._cuda, function, *arguments)


def _checked(cuda: ModuleType, function: Callable[..., Any], *arguments: object) -> Any:
    status, *values = function(*arguments)
    if status != cuda.cudaError_t.cudaSuccess:
        full = status == cuda.cudaError_t.cudaErrorMemoryAllocation
        remedy = "free some memory, or lower `max_memory`" if full else "run edgecount doctor"
        raise EdgecountError(f"{function.__name__} failed with {status.name}; {remedy}")
    return values[0] if values else None


def _release(cuda: ModuleType, number: int, owned: list[tuple[Callable[..., Any], Any]]) -> None:
    try:
        _checked(cuda, cuda.cudaSetDevice, number)
        if owned:
            _checked(cuda, cuda.cudaDeviceSynchronize)  # an abandoned image may be in flight
        for release, handle in reversed(owned):
            _checked(cuda, release, handle)
    except EdgecountError as error:  # a finalizer has no caller to raise to
        log.warning("%s", error)
