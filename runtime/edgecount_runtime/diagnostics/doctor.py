"""What this machine is, which back ends work on it, and what to install or remove."""

import platform
import re
from collections.abc import Mapping
from importlib import import_module, metadata

import msgspec

from edgecount_runtime.backends import BACKENDS
from edgecount_runtime.backends.selection import preferred_backends
from edgecount_runtime.errors import EdgecountError, require
from edgecount_runtime.system.hardware import describe_hardware, has_nvidia_driver, usable_cores
from edgecount_runtime.system.memory import MIB, physical_memory
from edgecount_runtime.system.options import Positive, checked
from edgecount_runtime.system.processes import (
    DEFAULT_TIMEOUT,
    CrashError,
    HangError,
    run_in_subprocess,
)

# Distributions that install the same module, and so overwrite each other's files.
_RIVALS = {
    "onnxruntime": r"onnxruntime(-(gpu|openvino|directml|training|qnn|rocm|migraphx))?",
    "cv2": r"opencv(-contrib)?-python(-headless)?",
}
_OF_INTEREST = "|".join([*_RIVALS.values(), r"edgecount|numpy|pyvips.*|openvino|tensorrt|cuda-.*"])


class Probe(msgspec.Struct):
    works: bool
    detail: str  # the version, or the cause and remedy
    crashed: bool = False
    hung: bool = False


class Diagnosis(msgspec.Struct, tag="doctor"):
    hardware: dict[str, str]
    python: str
    packages: dict[str, str]
    backends: dict[str, Probe]  # in the order that they are preferred
    opencv: Probe
    advice: list[str]

    @property
    def can_count(self) -> bool:
        return any(probe.works for probe in self.backends.values())

    def lines(self) -> list[str]:
        """The machine and its libraries, as a table."""
        rows = {key.replace("_", " "): value or "none" for key, value in self.hardware.items()}
        rows["python"] = self.python
        rows["packages"] = ", ".join(" ".join(package) for package in self.packages.items())
        for name, probe in (self.backends | {"opencv": self.opencv}).items():
            rows[name] = f"{'works' if probe.works else 'unusable'}: {probe.detail}"
        return [f"{key:19}{value}" for key, value in rows.items()]


@checked
def diagnose(timeout: Positive = DEFAULT_TIMEOUT) -> Diagnosis:
    """Find out what this machine is, which back ends work on it, and what to install or remove.

    Each library is tried in a process of its own, since a wrong build crashes on import.

    Args:
        timeout: The seconds that one library may take to start, after which it counts as hung.
    """
    hardware = describe_hardware()
    hardware |= {"cores": str(usable_cores()), "memory": f"{physical_memory() // MIB} MiB"}
    backends = {name: _probe(name, timeout) for name in preferred_backends()}
    packages, opencv = _packages(), _probe("cv2", timeout)
    advice = advise(hardware, packages, backends, opencv)
    return Diagnosis(hardware, platform.python_version(), packages, backends, opencv, advice)


def advise(
    hardware: Mapping[str, str],
    packages: Mapping[str, str],
    backends: Mapping[str, Probe],
    opencv: Probe,
) -> list[str]:
    advice = []
    for module, pattern in _RIVALS.items():
        if len(rivals := [name for name in packages if re.fullmatch(pattern, name)]) > 1:
            advice.append(
                f"{' and '.join(rivals)} each install {module}; "
                f"run pip uninstall {' '.join(rivals)}, and then install just one"
            )
    on_jetson, on_x86 = "jetpack" in hardware, hardware["system"].lower().endswith(("_64", "amd64"))
    if hardware.get("jetpack", "").startswith("6") and packages.get("numpy", "1")[0] != "1":
        advice.append(
            "JetPack 6's own modules are built for numpy 1; "
            'run: pip install "numpy<2" "opencv-python-headless<4.12"'
        )
    if (on_jetson or has_nvidia_driver()) and not backends["tensorrt"].works:
        advice.append(f"the GPU is not used: {backends['tensorrt'].detail}")
    if on_x86 and "openvino" not in packages and not backends["openvino"].works:
        advice.append('OpenVINO is faster on this CPU; run: pip install ".[openvino]"')
    for name, probe in (*backends.items(), ("OpenCV", opencv)):
        if probe.hung:
            advice.append(probe.detail)
        if probe.crashed and name != "tensorrt":
            advice.append(f"this build of {name} does not work here; install another version")
    if not (opencv.works or opencv.crashed or opencv.hung):
        advice.append(f"video and heat maps need OpenCV: {opencv.detail}")
    return advice


def _packages() -> dict[str, str]:
    found: dict[str, str] = {}
    for distribution in metadata.distributions():  # in the order that imports find them
        name = (distribution.name or "").lower().replace("_", "-")
        if re.fullmatch(_OF_INTEREST, name):
            found.setdefault(name, distribution.version)
    return dict(sorted(found.items()))


def _probe(module: str, timeout: float) -> Probe:
    try:
        return Probe(
            True, run_in_subprocess(f"importing {module}", _version, module, timeout=timeout)
        )
    except HangError as error:
        return Probe(False, str(error), hung=True)
    except CrashError as error:
        return Probe(False, error.cause, crashed=True)
    except EdgecountError as error:
        return Probe(False, str(error))


def _version(module: str) -> str:
    if module not in BACKENDS:
        return require(module).__version__
    BACKENDS[module].check_usable()
    version = import_module(module).__version__
    device = BACKENDS[module].engine_class().default_device()
    return f"{version} on {device}" if device else version
