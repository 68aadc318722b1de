"""Sizes as users write them, and what the process really holds."""

import ctypes
import platform
import re
from pathlib import Path

import psutil

from edgecount_runtime.errors import EdgecountError

MIB = 1 << 20
_UNITS = {"": 1, "K": 1 << 10, "M": MIB, "G": 1 << 30}
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def parse_size(size: int | str) -> int:
    """Bytes, from a number of them or from text such as `512M` or `1.5G`. M is MiB."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMG]?)(?:I?B)?", str(size).strip().upper())
    if not match:
        raise EdgecountError(f"'{size}' is not a size; write it like 512M or 2G")
    return int(float(match[1]) * _UNITS[match[2]])


def format_size(size: float) -> str:
    """Rounded up, so that a budget of this size would do."""
    return f"{int(-(-size // MIB))}M"


def resident_memory() -> int:
    return psutil.Process().memory_info().rss


def peak_resident_memory() -> int:
    """From Linux's own mark, since getrusage would include the process that started this one."""
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(peak[1]) * 1024 if peak else resident_memory()


def physical_memory() -> int:
    return psutil.virtual_memory().total


def release_freed_memory() -> None:
    """glibc holds on to freed pages, and they count as resident until it is told to let go."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def keep_freed_memory() -> None:
    """Training frees and allocates the same large tensors each step; spare it the page faults."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
