"""`credits.json`, in which any data set can say whose it is and on what terms."""

from pathlib import Path

import msgspec

from edgecount.data.folders import child, set_folders
from edgecount.data.text import read_text
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import write_file


class _Credits(Provenance, frozen=True, forbid_unknown_fields=True):
    """Strict, since a misspelt key would silently lose a licence."""


def read_credits(root: Path) -> Provenance:
    provenance = Provenance()
    for folder in set_folders(root):
        if (path := child(folder, "credits.json")).is_file():
            provenance |= _decode(path)
    return provenance


def add_credits(root: Path, provenance: Provenance) -> None:
    text = msgspec.json.encode(read_credits(root) | provenance)
    write_file(child(root, "credits.json"), msgspec.json.format(text) + b"\n")


def _decode(path: Path) -> Provenance:
    try:
        return msgspec.json.decode(read_text(path), type=_Credits)
    except msgspec.DecodeError as error:
        raise EdgecountError(
            f'{path}: {one_line(error)}; expected {{"licences": [...], "credits": [...]}}'
        ) from error
