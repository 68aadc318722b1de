"""What the runtime asks of the operating system: files, memory, processes and hardware.

And of its callers: arguments that meet their constraints.
"""

from edgecount_runtime.system.files import (
    WriteError,
    check_writable_file,
    decode_versioned,
    file_stamp,
    flush,
    make_folder,
    natural_order,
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
    parse_size,
    release_freed_memory,
)
from edgecount_runtime.system.options import (
    Count,
    FileName,
    NotNegative,
    Options,
    PathName,
    Positive,
    Share,
    Text,
    Whole,
    as_paths,
    checked,
    taking,
    wrong_argument,
)
from edgecount_runtime.system.times import read_zone

__all__ = [
    "MIB",
    "Count",
    "FileName",
    "NotNegative",
    "Options",
    "PathName",
    "Positive",
    "Share",
    "Text",
    "Whole",
    "WriteError",
    "as_paths",
    "available_memory",
    "check_writable_file",
    "checked",
    "decode_versioned",
    "describe_hardware",
    "file_stamp",
    "flush",
    "keep_freed_memory",
    "make_folder",
    "natural_order",
    "parse_size",
    "read_zone",
    "release_freed_memory",
    "replacing",
    "sha256",
    "taking",
    "usable_cores",
    "write_file",
    "writing",
    "wrong_argument",
]
