"""What the runtime asks of the operating system: files, memory, processes and hardware."""

from edgecount_runtime.system.files import (
    WriteError,
    check_writable_file,
    decode_versioned,
    flush,
    make_folder,
    replacing,
    sha256,
    write_file,
    writing,
)
from edgecount_runtime.system.hardware import describe_hardware, usable_cores
from edgecount_runtime.system.memory import (
    MIB,
    available_memory,
    keep_freed_memory,
    memory_limit,
    parse_size,
    release_freed_memory,
)

__all__ = [
    "MIB",
    "WriteError",
    "available_memory",
    "check_writable_file",
    "decode_versioned",
    "describe_hardware",
    "flush",
    "keep_freed_memory",
    "make_folder",
    "memory_limit",
    "parse_size",
    "release_freed_memory",
    "replacing",
    "sha256",
    "usable_cores",
    "write_file",
    "writing",
]
