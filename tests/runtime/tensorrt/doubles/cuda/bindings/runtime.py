"""A CUDA runtime in numpy that punishes wrong ordering.

Queued work runs as late as CUDA allows: only when the host waits for something that depends on
it. A missing wait therefore reads stale bytes, as it might on a GPU. Misuse fails an assertion.
"""

import functools
import itertools
from collections import deque
from enum import IntEnum
from types import SimpleNamespace

import numpy as np


class cudaError_t(IntEnum):
    cudaSuccess = 0
    cudaErrorMemoryAllocation = 2
    cudaErrorInsufficientDriver = 35
    cudaErrorLaunchFailure = 719


class cudaMemcpyKind(IntEnum):
    cudaMemcpyHostToDevice = 1
    cudaMemcpyDeviceToHost = 2


cudaStreamNonBlocking, cudaEventBlockingSync, cudaEventDisableTiming = 1, 1, 2

state = SimpleNamespace(
    properties=SimpleNamespace(
        name=b"Orin\0\0",
        major=8,
        minor=7,
        integrated=1,
        multiProcessorCount=8,
        totalGlobalMem=7620 << 20,
    ),
    calls=[],  # (name, arguments)
    failures={},  # name → the status to return
    device={},  # address → bytes
    pinned={},
    streams={},  # handle → queued work
    events={},  # handle → (stream, its place in that queue)
    held=0,  # batches queued and not yet run
)
_handles = itertools.count(1 << 20, 1 << 32)


def _api(function):
    @functools.wraps(function)
    def call(*arguments):
        state.calls.append((function.__name__, arguments))
        if status := state.failures.get(function.__name__):
            return (status, None)
        result = function(*arguments)
        return (cudaError_t.cudaSuccess, *([] if result is None else [result]))

    return call


def _new(table, value):
    table[handle := next(_handles)] = value
    return handle


def _garbage(size):
    return np.full(size, 0x7F, np.uint8)  # as floats, about 3e38


def memory_at(table, address, size):
    assert address in table, "not an allocation of this kind"
    assert size <= len(table[address]), "past the end of the allocation"
    return table[address][:size]


def _run_until(stream, marker):
    queue = state.streams[stream]
    while marker in queue:
        queue.popleft()()


def _drain(stream):
    while queue := state.streams[stream]:
        queue.popleft()()


@_api
def cudaGetDeviceCount():
    return 1


@_api
def cudaSetDevice(number):
    assert number == 0


@_api
def cudaGetDeviceProperties(number):
    return state.properties


@_api
def cudaMalloc(size):
    return _new(state.device, _garbage(size))


@_api
def cudaMallocHost(size):
    block = _garbage(size)
    state.pinned[block.ctypes.data] = block
    return block.ctypes.data


@_api
def cudaFree(address):
    assert not any(state.streams.values()), "freed while work is queued"
    del state.device[address]


@_api
def cudaFreeHost(address):
    assert not any(state.streams.values()), "freed while work is queued"
    del state.pinned[address]


@_api
def cudaStreamCreateWithFlags(flags):
    return _new(state.streams, deque())


@_api
def cudaStreamDestroy(stream):
    assert not state.streams.pop(stream), "destroyed while work is queued"


@_api
def cudaEventCreateWithFlags(flags):
    return _new(state.events, None)


@_api
def cudaEventDestroy(event):
    del state.events[event]


@_api
def cudaMemcpyAsync(target, source, size, kind, stream):
    tables = (state.device, state.pinned)
    to, origin = tables if kind == cudaMemcpyKind.cudaMemcpyHostToDevice else tables[::-1]
    ends = memory_at(to, target, size), memory_at(origin, source, size)
    state.streams[stream].append(lambda: np.copyto(*ends))


@_api
def cudaEventRecord(event, stream):
    assert event in state.events
    state.streams[stream].append(marker := lambda: None)
    state.events[event] = (stream, marker)


@_api
def cudaStreamWaitEvent(stream, event, flags):
    place = state.events[event]
    state.streams[stream].append(lambda: _run_until(*place))


@_api
def cudaEventSynchronize(event):
    _run_until(*state.events[event])


@_api
def cudaStreamSynchronize(stream):
    _drain(stream)


@_api
def cudaDeviceSynchronize():
    for stream in state.streams:
        _drain(stream)
