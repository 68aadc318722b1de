"""`credits.json`, in which any data set can say whose it is and on what terms."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from edgecount.data.folders import absolute, child, notes_about
from edgecount.data.layouts import LAYOUTS
from edgecount.data.text import read_json, write_json
from edgecount_runtime.bundle import Provenance

_NAME, _EXPECTED = "credits.json", 'expected {"licences": [...], "credits": [...]}'
# A licence like any other, so that no union with known ones can pass for open.
_UNSPECIFIED = Provenance(("unspecified",))


class _Credits(Provenance, frozen=True, forbid_unknown_fields=True):
    """Strict, since a misspelt key would silently lose a licence."""


def terms_of(root: Path, images: Sequence[Path], known: Provenance | None = None) -> Provenance:
    """The licences and credits of these images in and below `root`, beside any that are `known`.

    The licence is "unspecified" if nothing gives one for some image.
    """
    terms = known = known or Provenance()
    licensed = {}
    for folder in dict.fromkeys(image.parent for image in images):
        notes = notes_about(root, folder, _NAME)
        # One among the labels has the terms of the model that made them, and not the images'.
        own = [path for path in notes if absolute(folder).is_relative_to(path.parent)]
        licensed[folder] = bool((known | _stated(own)).licences)
        terms |= _stated(notes)
    for image in images:
        by_name = benchmark_terms(image)
        if by_name or not licensed[image.parent]:
            terms |= by_name or _UNSPECIFIED
    return terms


def benchmark_terms(image: Path) -> Provenance | None:
    """A benchmark that was converted to another layout is still known by its images' names."""
    named = (row for row in LAYOUTS if row.image_names and re.search(row.image_names, image.stem))
    return next((row.provenance for row in named), None)


def add_credits(root: Path, provenance: Provenance) -> None:
    write_json(child(root, _NAME), _stated(notes_about(root, root, _NAME)) | provenance)


def _stated(paths: Iterable[Path]) -> Provenance:
    terms = Provenance()
    for path in paths:
        terms |= read_json(path, _Credits, "not valid", _EXPECTED)
    return terms
