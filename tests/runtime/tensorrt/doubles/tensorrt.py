"""TensorRT as we use it, computing with ONNX Runtime in the CUDA double's memory.

DOUBLE_VERSION chooses which version's names exist; tests/platforms holds those to the real ones.
DOUBLE_FAULT makes it misbehave, as in "miscount:int8".
"""

import functools
import os
import pickle
import time
from enum import IntEnum
from types import SimpleNamespace

import numpy as np
from cuda.bindings.runtime import memory_at, state

__version__ = os.environ.get("DOUBLE_VERSION", "10.3.0")
_major = int(__version__.partition(".")[0])
_SCRATCH_PER_PIXEL = 20

NetworkDefinitionCreationFlag = IntEnum(
    "NetworkDefinitionCreationFlag",
    {
        8: {"EXPLICIT_BATCH": 0},
        10: {"EXPLICIT_BATCH": 0, "STRONGLY_TYPED": 1},
        11: {"STRONGLY_TYPED": 0},
    }[_major],
)
BuilderFlag = IntEnum(
    "BuilderFlag", ["TF32", *(["FP16", "INT8", "OBEY_PRECISION_CONSTRAINTS"] * (_major < 11))]
)
MemoryPoolType = IntEnum("MemoryPoolType", ["WORKSPACE"])


def _fault(kind, model):
    faults = os.environ.get("DOUBLE_FAULT", "").split()
    return kind in faults or f"{kind}:{_precision(model)}" in faults


def _precision(model):
    return "int8" if b"DequantizeLinear" in model else "fp16" if b"/half" in model else "fp32"


@functools.cache
def _onnxruntime():
    import onnxruntime

    return onnxruntime


class ILogger:
    Severity = IntEnum("Severity", ["INTERNAL_ERROR", "ERROR", "WARNING"], start=0)


class _Network:
    num_layers = 1

    def __init__(self, flags):
        self._flags, self._image = flags, SimpleNamespace(shape=(1, -1, -1, 3))

    def get_input(self, index):
        return self._image

    def get_layer(self, index):
        batch = 1 if _fault("fixed-batch", self._model) else self._image.shape[0]
        output = SimpleNamespace(shape=(batch, 1, -1, -1))
        return SimpleNamespace(num_outputs=1, get_output=lambda index: output)


class OnnxParser:
    num_errors = 0

    def __init__(self, network, logger):
        self._network = network

    def parse(self, model):
        self._network._model = model
        return True


class IOptimizationProfile:
    def set_shape(self, name, smallest, best, largest):
        assert name == "image"
        assert np.all(np.diff([smallest, best, largest], axis=0) >= 0)
        self._shapes = (smallest, best, largest)


class ITimingCache:
    def __init__(self, stored):
        self._stored = stored

    def serialize(self):
        return memoryview(self._stored + b"+")  # one for each build that it has seen


class IBuilderConfig:
    builder_optimization_level = 3

    def __init__(self):
        self._flags, self._profiles, self._workspace = {BuilderFlag.TF32}, [], None

    def set_flag(self, flag):
        self._flags.add(flag)

    def clear_flag(self, flag):
        self._flags.discard(flag)

    def set_memory_pool_limit(self, pool, size):
        self._workspace = size

    def add_optimization_profile(self, profile):
        self._profiles.append(profile._shapes)
        return len(self._profiles) - 1

    def create_timing_cache(self, stored):
        return ITimingCache(stored)

    def set_timing_cache(self, cache, ignore_mismatch):
        return True


class Builder:
    def __init__(self, logger):
        self._logger = logger

    def create_builder_config(self):
        return IBuilderConfig()

    def create_network(self, flags):
        return _Network(flags)

    def create_optimization_profile(self):
        return IOptimizationProfile()

    def build_serialized_network(self, network, config):
        model, names = network._model, {flag.name for flag in config._flags}
        assert config._workspace
        if not config._profiles:  # which only a file of one fixed shape may do without
            session = _onnxruntime().InferenceSession(model, None, ["CPUExecutionProvider"])
            shape = tuple(session.get_inputs()[0].shape)
            assert network._image.shape[0] == 1 and all(isinstance(side, int) for side in shape)
            config._profiles = [(shape,) * 3]
        assert network._flags == 1 << max(NetworkDefinitionCreationFlag)
        needed = {"fp16": {"FP16"}, "int8": {"FP16", "INT8", "OBEY_PRECISION_CONSTRAINTS"}}
        assert names == (needed.get(_precision(model), set()) if _major == 8 else set())
        assert network._image.shape[0] == -1 or all(p[2][0] == 1 for p in config._profiles)
        if _fault("crash", model):
            os.kill(os.getpid(), 11)
        if _fault("greedy", model):
            self._heap = np.ones(700 << 20, np.uint8)
            time.sleep(30)
        if _fault("unbuildable", model):
            self._logger.log(ILogger.Severity.WARNING, "a remark")
            self._logger.log(ILogger.Severity.ERROR, "no tactic\nfor this layer")
            return None
        return memoryview(pickle.dumps((__version__, state.properties, model, config._profiles)))


class Runtime:
    def __init__(self, logger):
        self._logger = logger

    def deserialize_cuda_engine(self, plan):
        version, gpu, model, profiles = pickle.loads(plan)  # damage is a crash, as it may well be
        assert version == __version__
        if gpu != state.properties:
            self._logger.log(ILogger.Severity.ERROR, "built for another device")
            return None
        return ICudaEngine(model, profiles)


class ICudaEngine:
    def __init__(self, model, profiles):
        self._model, self._profiles = model, profiles

    def get_tensor_profile_shape(self, name, index):
        return self._profiles[index]

    def create_execution_context(self):
        return IExecutionContext(self._model, self._profiles)

    def _scratch(self):
        return _SCRATCH_PER_PIXEL * max(int(np.prod(p[2][:3])) for p in self._profiles)

    if _major < 11:
        device_memory_size = property(_scratch)
    if _major > 8:
        device_memory_size_v2 = property(_scratch)


class IExecutionContext:
    _STRIDE = 8

    def __init__(self, model, profiles):
        self._model, self._profiles, self._profile = model, profiles, profiles[0]
        self._shape, self._addresses, self._batches = None, {}, []

    def set_optimization_profile_async(self, index, stream):
        assert not state.held, "the profile changed under a running batch"
        self._profile, self._shape = self._profiles[index], None
        return True

    def set_input_shape(self, name, shape):
        assert not state.held, "the shape changed under a running batch"
        fits = np.all(np.diff([self._profile[0], shape, self._profile[2]], axis=0) >= 0)
        self._shape = shape if fits else None
        return bool(fits)

    def get_tensor_shape(self, name):
        batch, height, width, _ = self._shape
        _, channels, *cells = next(o.shape for o in self._session.get_outputs() if o.name == name)
        if len(cells) == 1:
            return (batch, channels, *cells)
        return (batch, channels, height // self._STRIDE, width // self._STRIDE)

    def set_tensor_address(self, name, address):
        self._addresses[name] = address
        return True

    def execute_async_v3(self, stream):
        names = [output.name for output in self._session.get_outputs()]
        images = self._tensor("image", self._shape, np.uint8)
        maps = [self._tensor(name, self.get_tensor_shape(name), np.float32) for name in names]
        gain = 0.5 if _fault("miscount", self._model) else 1

        def compute():
            state.held -= 1
            for index, image in enumerate(images):
                results = self._session.run(names, {"image": image[None]})
                for target, result in zip(maps, results, strict=True):
                    target[index] = gain * result[0]

        state.held += 1
        state.streams[stream].append(compute)
        self._batches.append(len(images))
        return True

    @functools.cached_property
    def _session(self):
        options = _onnxruntime().SessionOptions()
        options.intra_op_num_threads = 1
        return _onnxruntime().InferenceSession(self._model, options, ["CPUExecutionProvider"])

    def _tensor(self, name, shape, dtype):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        return memory_at(state.device, self._addresses[name], size).view(dtype).reshape(shape)
