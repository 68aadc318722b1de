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
    def __init__(self):
        self._shapes = {}

    def set_shape(self, name, smallest, best, largest):
        assert np.all(np.diff([smallest, best, largest], axis=0) >= 0)
        self._shapes[name] = (smallest, best, largest)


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
            config._profiles = [{"image": (shape,) * 3}]
        assert network._flags == 1 << max(NetworkDefinitionCreationFlag)
        needed = {"fp16": {"FP16"}, "int8": {"FP16", "INT8", "OBEY_PRECISION_CONSTRAINTS"}}
        assert names == (needed.get(_precision(model), set()) if _major == 8 else set())
        batches = [profile["image"][2][0] for profile in config._profiles if "image" in profile]
        assert network._image.shape[0] == -1 or set(batches) <= {1}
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
        return self._profiles[index][name]

    def create_execution_context(self):
        return IExecutionContext(self._model, self._profiles)

    def _scratch(self):
        largest = (shapes[2] for profile in self._profiles for shapes in profile.values())
        return _SCRATCH_PER_PIXEL * max(int(np.prod(shape[:3])) for shape in largest)

    if _major < 11:
        device_memory_size = property(_scratch)
    if _major > 8:
        device_memory_size_v2 = property(_scratch)


class IExecutionContext:
    _STRIDE = 8

    def __init__(self, model, profiles):
        self._model, self._profiles, self._profile = model, profiles, profiles[0]
        self._shapes, self._addresses, self._batches = {}, {}, []

    def set_optimization_profile_async(self, index, stream):
        assert not state.held, "the profile changed under a running batch"
        self._profile, self._shapes = self._profiles[index], {}
        return True

    def set_input_shape(self, name, shape):
        assert not state.held, "the shape changed under a running batch"
        smallest, _, largest = self._profile[name]
        fits = np.all(np.diff([smallest, shape, largest], axis=0) >= 0)
        self._shapes[name] = shape if fits else None
        return bool(fits)

    def get_tensor_shape(self, name):
        batch, height, width, _ = self._shapes["image"]
        _, channels, *cells = next(o.shape for o in self._session.get_outputs() if o.name == name)
        if len(cells) == 1:
            return (batch, channels, *cells)
        return (batch, channels, height // self._STRIDE, width // self._STRIDE)

    def set_tensor_address(self, name, address):
        self._addresses[name] = address
        return True

    def execute_async_v3(self, stream):
        names = [output.name for output in self._session.get_outputs()]
        if "image" not in self._profile:
            return self._queue_frame_graph(names, stream)
        images = self._tensor("image", self._shapes["image"], np.uint8)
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

    def _queue_frame_graph(self, names, stream):
        inputs, addresses = {}, dict(self._addresses)
        for each in self._session.get_inputs():
            is_fixed = all(isinstance(side, int) for side in each.shape)
            shape = each.shape if is_fixed else self._shapes[each.name]
            kind = np.uint8 if "uint8" in each.type else np.float32
            inputs[each.name] = self._tensor(each.name, shape, kind)
        assert not {addresses[name] for name in names} & {addresses[name] for name in inputs}

        def compute():
            state.held -= 1
            for name, result in zip(names, self._session.run(names, inputs), strict=True):
                if _fault(f"wrong-{name}", self._model):
                    result.flat[1] += 1
                target = memory_at(state.device, addresses[name], result.nbytes)
                target[:] = result.ravel().view(np.uint8)

        state.held += 1
        state.streams[stream].append(compute)
        return True

    @functools.cached_property
    def _session(self):
        options = _onnxruntime().SessionOptions()
        options.intra_op_num_threads = 1
        return _onnxruntime().InferenceSession(self._model, options, ["CPUExecutionProvider"])

    def _tensor(self, name, shape, dtype):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        return memory_at(state.device, self._addresses[name], size).view(dtype).reshape(shape)
