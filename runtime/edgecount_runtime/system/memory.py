"""Sizes as users write them, and what the process really holds."""

import ctypes
import platform
import re
from collections.abc import Iterator
from pathlib import Path

import psutil

from edgecount_runtime.errors import EdgecountError

MIB = 1 << 20
_UNITS = {"": 1, "K": 1 << 10, "M": MIB, "G": 1 << 30}
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_ROOT = Path("/")
_CGROUP_V1 = (
    "sys/fs/cgroup/memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    "total_inactive_file",
)
_CGROUP_V2 = ("sys/fs/cgroup", "memory.max", "memory.current", "inactive_file")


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


def available_memory() -> int:
    """What this process could still take, beside all that runs on the machine or in its container.

    Processes that start together each see the same figure, and must share it.
    """
    left = (max(limit - used, 0) for limit, used in _cgroup_memory())
    return min([psutil.virtual_memory().available, *left])


def _cgroup_memory() -> Iterator[tuple[int, int]]:
    """The limit and the use of each control group above this process that has a limit."""
    for line in _text(_ROOT / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit_file, use_file, cache_key = _CGROUP_V1 if controllers else _CGROUP_V2
        # A container may be told its group's full path, and yet have that group as its root.
        for level in (Path(group), *Path(group).parents):
            folder = _ROOT / mount / level.relative_to("/")
            limit, used = _text(folder / limit_file), _text(folder / use_file)
            if limit.isdigit() and used.isdigit():
                # Idle file pages count as use, but the kernel gives them up when asked.
                idle = re.search(rf"^{cache_key} (\d+)", _text(folder / "memory.stat"), re.M)
                yield int(limit), int(used) - (int(idle[1]) if idle else 0)


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""


def release_freed_memory() -> None:
    """glibc holds on to freed pages, and they count as resident until it is told to let go."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def keep_freed_memory() -> None:
    """Training frees and allocates the same large tensors each step; spare it the page faults."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
