"""The two files which say that a model made a folder's labels, and on what terms."""

from pathlib import Path, PurePosixPath
from typing import TypeVar

import msgspec

from edgecount_runtime.bundle import Bundle, Provenance
from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.system import write_file

Note = TypeVar("Note")


class _Labelling(msgspec.Struct):
    labelled_by: str
    reviewed: list[str] = []  # paths of images


class _Credits(Provenance, frozen=True, forbid_unknown_fields=True):
    """Strict, since writing it again would drop a misspelt key."""


class LabelNotes:
    """labelling.json and credits.json, as a data set has them. Earlier ones are added to."""

    def __init__(self, folder: Path, bundle: Bundle) -> None:
        self._paths = (folder / "labelling.json", folder / "credits.json")
        manifest, self._is_written = bundle.manifest, False
        self._labelling = _Labelling(bundle.name, _read(self._paths[0], _Labelling("")).reviewed)
        own = Provenance(tuple(manifest.licence.split(" AND ")), tuple(manifest.credits))
        self._credits = _read(self._paths[1], _Credits()) | own

    def cover(self, name: str) -> None:
        """The labels of this name are now the model's word, even if a person reviewed the last."""
        before = self._labelling.reviewed
        self._labelling.reviewed = [
            image
            for image in before
            if not f"/{PurePosixPath(image).with_suffix('')}".endswith(f"/{Path(name).as_posix()}")
        ]
        if not self._is_written or self._labelling.reviewed != before:
            for path, note in zip(self._paths, (self._labelling, self._credits), strict=True):
                write_file(path, msgspec.json.format(msgspec.json.encode(note)) + b"\n")
            self._is_written = True


def _read(path: Path, default: Note) -> Note:
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else None
        return default if text is None else msgspec.json.decode(text, type=type(default))
    except (OSError, UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise EdgecountError(
            f"{path} cannot be read ({one_line(error)}); mend it, or write to another folder"
        ) from error
