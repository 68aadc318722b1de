"""From an ONNX file to a serialized engine. Versions differ, so features are looked for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from edgecount_runtime.backends.tensor_rt.library import shared_logger
from edgecount_runtime.backends.tensor_rt.profiles import Profile
from edgecount_runtime.errors import EdgecountError, one_line

INPUT = "image"

Dimensions = tuple[int, ...]


class Recipe(NamedTuple):
    file: Path
    precision: str
    alignment: int
    profiles: Sequence[Profile]
    workspace: int = 1 << 30  # bytes that one layer may work in
    is_fixed: bool = False  # the file takes one shape, and so needs no profile
    # In place of `profiles`, for a graph that is no network: each input's least and most.
    inputs: Mapping[str, tuple[Dimensions, Dimensions]] | None = None


def workspace_for(max_memory: int) -> int:
    """Up to half of the budget; left alone, it is all of a Jetson's memory."""
    return max_memory // 2


def build_plan(trt: ModuleType, recipe: Recipe, timings: bytes = b"") -> tuple[bytes, bytes]:
    """Return the engine, and `timings` with the kernel timings of this build added."""
    logger = shared_logger(trt)
    logger.take_reason()  # what an earlier failure left behind is no reason for this one
    builder = trt.Builder(logger)
    config = builder.create_builder_config()
    config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, recipe.workspace)
    config.clear_flag(trt.BuilderFlag.TF32)  # it rounds FP32 to ten bits, which export never saw
    network = builder.create_network(_set_typing(trt, config, recipe.precision))
    parser = trt.OnnxParser(network, logger)  # it owns the weights, so it must outlive the build
    if not parser.parse(recipe.file.read_bytes()):
        reason = one_line(parser.get_error(0)) if parser.num_errors else logger.take_reason()
        raise _refusal(trt, "parse", recipe, reason)
    for ranges in _input_ranges(network, recipe):
        shapes = builder.create_optimization_profile()
        for name, (least, most) in ranges.items():
            shapes.set_shape(name, least, most, most)
        if config.add_optimization_profile(shapes) < 0:
            raise _refusal(trt, "set the shapes of", recipe, logger.take_reason())
    timing_cache = _attach_timings(config, timings)
    plan = builder.build_serialized_network(network, config)
    if plan is None:
        raise _refusal(trt, "build", recipe, logger.take_reason())
    measured = None if timing_cache is None else timing_cache.serialize()
    return bytes(plan), b"" if measured is None else bytes(measured)


def _input_ranges(
    network: Any, recipe: Recipe
) -> list[Mapping[str, tuple[Dimensions, Dimensions]]]:
    """For each optimisation profile."""
    if recipe.inputs or recipe.is_fixed:
        return [recipe.inputs] if recipe.inputs else []
    batched, least = _free_the_batch(network), (1, recipe.alignment, recipe.alignment, 3)
    return [
        {INPUT: (least, (most.batch if batched else 1, most.height, most.width, 3))}
        for most in recipe.profiles
    ]


def _set_typing(trt: ModuleType, config: Any, precision: str) -> int:
    """Make the types in the file the ones that run. Returns the network's flags."""
    if hasattr(trt.NetworkDefinitionCreationFlag, "STRONGLY_TYPED"):
        return 1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED)
    if precision != "fp32":  # an INT8 file has FP16 for the layers that it leaves out
        config.set_flag(trt.BuilderFlag.FP16)
    if precision == "int8":
        config.set_flag(trt.BuilderFlag.INT8)
        # NVIDIA's samples for 8.6 say that weights stored as int8 need this.
        config.set_flag(trt.BuilderFlag.OBEY_PRECISION_CONSTRAINTS)
    return 1 << int(trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH)


def _free_the_batch(network: Any) -> bool:
    """The file takes one image. Let it take several, unless a layer has the 1 built in."""
    image = network.get_input(0)
    image.shape = (-1, -1, -1, 3)
    layers = (network.get_layer(index) for index in range(network.num_layers))
    tensors = (layer.get_output(index) for layer in layers for index in range(layer.num_outputs))
    if all(_follows_the_batch(tensor.shape) for tensor in tensors):
        return True
    image.shape = (1, -1, -1, 3)
    return False


def _follows_the_batch(shape: Any) -> bool:
    # A shape that TensorRT cannot work out has a negative length, which len() refuses.
    return shape.__len__() >= 0 and (-1 not in tuple(shape) or shape[0] == -1)


def _attach_timings(config: Any, timings: bytes) -> Any:
    """Timings from another GPU or version are refused, and then the build starts afresh."""
    for stored in (timings, b""):
        cache = config.create_timing_cache(stored)
        if cache is not None and config.set_timing_cache(cache, False):
            return cache
    return None


def _refusal(trt: ModuleType, step: str, recipe: Recipe, reason: str) -> EdgecountError:
    return EdgecountError(
        f"TensorRT {trt.__version__} cannot {step} {recipe.file} ({reason}); "
        "try a larger `max_memory`, another `precision`, or a newer TensorRT"
    )
