"""From a recipe to an engine that is ready to run, by way of the cache."""

import logging
from typing import Any, NamedTuple

from edgecount_runtime.backends.base import EngineSpec
from edgecount_runtime.backends.tensor_rt.building import Recipe
from edgecount_runtime.backends.tensor_rt.cache import PlanCache
from edgecount_runtime.backends.tensor_rt.cuda import Gpu
from edgecount_runtime.backends.tensor_rt.library import import_tensorrt, shared_logger
from edgecount_runtime.errors import EdgecountError

log = logging.getLogger(__name__)


class Loaded(NamedTuple):
    """A tuple lets go of its last item first, and each of these must outlive the next."""

    runtime: Any
    engine: Any
    context: Any
    memory: int  # bytes on the GPU: the plan, which is mostly weights, and the working memory


class Loader:
    def __init__(self, spec: EngineSpec, gpu: Gpu) -> None:
        self._spec, self.gpu, self._trt = spec, gpu, import_tensorrt()
        self._logger = shared_logger(self._trt)

    def load(self, recipe: Recipe) -> Loaded:
        trt, engine = self._trt, None
        cache = PlanCache(self._spec.cache_dir, recipe, self.gpu, trt.__version__)
        runtime = trt.Runtime(self._logger)
        if (plan := cache.stored()) and (engine := runtime.deserialize_cuda_engine(plan)) is None:
            log.warning("TensorRT refused the cached engine (%s)", self._logger.take_reason())
        if engine is None:
            plan = cache.build(self._spec.build_memory)
            engine = runtime.deserialize_cuda_engine(plan)
            self.require(engine is not None, "load the engine that it built")
        context = engine.create_execution_context()
        self.require(context is not None, "get its working memory")
        return Loaded(runtime, engine, context, len(plan) + _scratch_size(engine))

    def require(self, succeeded: bool, step: str) -> None:
        if not succeeded:
            raise EdgecountError(
                f"TensorRT cannot {step} ({self._logger.take_reason()}); "
                "lower `max_memory` if the GPU is full, or else run edgecount doctor"
            )


def _scratch_size(engine: Any) -> int:
    if hasattr(engine, "device_memory_size_v2"):
        return engine.device_memory_size_v2
    return engine.device_memory_size
