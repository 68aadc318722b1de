"""The machine that a figure was measured on."""

import ctypes
import os
import platform
import re
import sys
from pathlib import Path

import psutil

_INT8_FEATURES = ("avx2", "avx512bw", "avx512_vnni", "avx_vnni", "amx_int8", "asimddp", "i8mm")
# Jetson Linux releases, newest first, and the JetPack that begins with each.
_JETPACKS = (
    ((38, 0), "7 or later"),
    ((36, 4), "6.1 or 6.2"),
    ((36, 0), "6.0"),
    ((34, 0), "5"),
    ((0, 0), "4 or earlier"),
)


def usable_cores() -> int:
    """Physical cores, or fewer when the process is confined to some."""
    cores = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(cores, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else cores


def has_nvidia_driver() -> bool:
    """Takes microseconds on a machine without one, where importing CUDA's bindings would not."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def has_nvidia_gpu() -> bool:
    """A Jetson has one even where its driver cannot be loaded, as in a plain container."""
    return has_nvidia_driver() or Path("/etc/nv_tegra_release").exists()


def describe_hardware(root: Path = Path("/")) -> dict[str, str]:
    """`board` and `jetpack` are given only where there is one."""
    rows = (line.partition(":") for line in _read(root / "proc/cpuinfo").splitlines())
    info = {key.strip(): value.strip() for key, _, value in rows}
    features = (info.get("flags") or info.get("Features", "")).split()
    optional = {
        "board": _read(root / "proc/device-tree/model").strip("\0\n "),
        "jetpack": _jetpack(_read(root / "etc/nv_tegra_release")),
    }
    return {
        "cpu": info.get("model name") or platform.processor() or platform.machine(),
        "int8_instructions": " ".join(name for name in _INT8_FEATURES if name in features),
        "system": f"{platform.system()} {platform.machine()}",
        **{key: value for key, value in optional.items() if value},
    }


def _jetpack(release: str) -> str:
    """The file begins like "# R36 (release), REVISION: 4.3, ..."."""
    match = re.search(r"R(\d+) \(release\), REVISION: ((\d+)[\d.]*)", release)
    if not match:
        return ""
    name = next(name for first, name in _JETPACKS if (int(match[1]), int(match[3])) >= first)
    return f"{name} (Jetson Linux {match[1]}.{match[2]})"


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
