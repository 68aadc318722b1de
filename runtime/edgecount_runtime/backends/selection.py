"""What is known of each back end without importing it, and which variant is tried first."""

import pkgutil
import platform
from dataclasses import dataclass, replace

from edgecount_runtime.backends.base import Engine, EngineSpec
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.system import hardware

PRECISIONS = ("int8", "fp16", "fp32")
DEFAULT_MEMORY = "512M"


@dataclass(frozen=True)
class Backend:
    location: str  # its engine, as module:class within this package
    precisions: tuple[str, ...] = ("int8", "fp32", "fp16")  # on a CPU, FP16 is only a smaller file
    default_memory: str = DEFAULT_MEMORY
    needs_cuda: bool = False
    builds: bool = False  # its first start on a device compiles for minutes, and is then cached

    @property
    def has_hardware(self) -> bool:
        return not self.needs_cuda or hardware.has_nvidia_gpu()

    def engine_class(self) -> type[Engine]:
        return pkgutil.resolve_name(f"{__package__}.{self.location}")

    def check_usable(self) -> None:
        """Raise an EdgecountError that says what is missing on this machine, if anything."""
        if not self.has_hardware:
            raise EdgecountError(
                "TensorRT needs an NVIDIA driver, and there is none here; "
                "install it, or choose another `backend`"
            )
        self.engine_class().check_usable()


BACKENDS = {
    # The libraries of CUDA and TensorRT count against the budget too.
    "tensorrt": Backend(
        "tensor_rt.engine:TensorRtEngine", PRECISIONS, "2G", needs_cuda=True, builds=True
    ),
    "openvino": Backend("open_vino:OpenVinoEngine"),
    "onnxruntime": Backend("onnx_runtime:OnnxRuntimeEngine"),
}


def start_engine(backend: str, spec: EngineSpec, max_memory: int, tile: int | None) -> Engine:
    return BACKENDS[backend].engine_class()(replace(spec, max_memory=max_memory, tile=tile))


def preferred_backends() -> list[str]:
    """The GPU first. Of the others OpenVINO is the faster on x86, but on Arm it runs in float."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        return ["tensorrt", "openvino", "onnxruntime"]
    return ["tensorrt", "onnxruntime", "openvino"]


def candidates(
    bundle: Bundle,
    backend: str | None,
    precision: str | None,
    device: str | None = None,
    undecided: bool = False,
) -> list[Variant]:
    """The variants that may run, best first.

    One that has not passed the gate needs its precision named, or `undecided` if it did not fail.
    """
    if backend not in (None, *BACKENDS):
        raise EdgecountError(f"unknown back end '{backend}'; choose from: {', '.join(BACKENDS)}")
    if precision not in (None, *PRECISIONS):
        choices = ", ".join(PRECISIONS)
        raise EdgecountError(f"unknown precision '{precision}'; choose from: {choices}")
    backends = [backend] if backend else preferred_backends()
    if not backend and (device or "").upper() == "CPU":
        backends = [name for name in backends if not BACKENDS[name].needs_cuda]
    precisions = [precision] if precision else list(PRECISIONS)
    found = [
        variant
        for variant in bundle.manifest.variants
        if variant.backend in backends
        and variant.precision in precisions
        and (precision or variant.loads_by_default or (undecided and variant.passed is None))
    ]
    if not found:
        raise _none_to_run(bundle, backend, precision)

    def rank(variant: Variant) -> tuple[bool, int, int]:
        speed = BACKENDS[variant.backend].precisions.index(variant.precision)
        return not variant.loads_by_default, backends.index(variant.backend), speed

    return sorted(found, key=rank)


def _none_to_run(bundle: Bundle, backend: str | None, precision: str | None) -> BundleError:
    variants = bundle.manifest.variants
    if not any(variant.loads_by_default for variant in variants) and not precision:
        return BundleError(
            f"{bundle.folder} has no passing variant, and its report.html says why; "
            "export it again, or give `precision` to count with it all the same"
        )
    wanted = " ".join(filter(None, (backend, precision))) or "passing"
    held = ", ".join(variant.label for variant in variants)
    return BundleError(f"{bundle.folder} has no {wanted} variant; name one of: {held}")
