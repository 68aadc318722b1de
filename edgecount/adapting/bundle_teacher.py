"""A bundle as the teacher, such as a user's own detector."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edgecount.adapting.footage import Shot
from edgecount.adapting.options import LabelOptions
from edgecount.adapting.start import load_anyway
from edgecount.data.classes import choose_classes, class_words
from edgecount.training.mix import PathLike
from edgecount_runtime import Counter, EdgecountError, Objects, Result
from edgecount_runtime.bundle import MANIFEST_NAME, Boxes, Provenance, open_bundle, shipped_folder
from edgecount_runtime.system import sha256


def open_teacher(
    options: LabelOptions, classes: Sequence[str] | None = None
) -> "BundleTeacher | None":
    """None where our own teacher is meant, with whichever head."""
    teacher = options.teacher
    if teacher is None:
        return None
    if Path(teacher).suffix.lower() in (".onnx", ".pt"):
        raise EdgecountError(
            f"{teacher} is no bundle; run edgecount export on its ONNX file, and give that "
            "folder as `teacher`"
        )
    if not shipped_folder(teacher) and Path(teacher).is_file():
        return None
    if options.examples is not None:
        raise EdgecountError("`teacher` and `examples` both say what to count; give only one")
    return BundleTeacher(teacher, classes)


class BundleTeacher:
    """It labels a frame just as it would count it. `classes` are those of its own to teach."""

    def __init__(self, model: PathLike, classes: Sequence[str] | None = None) -> None:
        bundle = open_bundle(model)
        manifest, self._model, self.name = bundle.manifest, model, bundle.name
        if not (isinstance(manifest.readout, Boxes) or manifest.object_locator):
            raise EdgecountError(
                f"{self.name} sums a density map and finds no objects to label; give a detector, "
                "or a model with a score map, as `teacher`"
            )
        known = {str(number): name for number, name in enumerate(manifest.class_names)}
        chosen = choose_classes(Path(model), known, class_words(classes)) or set(known)
        self._ids = np.array(sorted(map(int, chosen)))
        self.classes = tuple(known[str(number)] for number in self._ids)
        self.provenance = Provenance(
            tuple(manifest.licence.split(" AND ")), tuple(manifest.credits)
        )
        self.digest = sha256(bundle.folder / MANIFEST_NAME)

    def counter(self, threads: int | None = None) -> Counter:
        return load_anyway(self._model, threads)

    def finds(self, counter: Counter, shot: Shot) -> tuple[Objects, float]:
        """A frame's objects, and the scale at which they were found."""
        # A detector would shrink a piece to its input, where it slices the whole image.
        scale = counter.scaling.default if shot.window and counter.scaling.boxes else None
        result = counter.count(shot.image, scale=scale)
        return self.taught(result), result.scale

    def taught(self, result: Result) -> Objects:
        """A result's objects of the classes that are taught, numbered as in `classes`."""
        assert result.objects is not None
        found = result.objects[np.isin(result.objects.class_id, self._ids)]
        xy = found.xy.clip(0, (result.width - 0.01, result.height - 0.01))
        return Objects(xy, found.size, np.searchsorted(self._ids, found.class_id), found.score)

    def sample(self, shots: Sequence[Shot]) -> tuple[Objects, float]:
        """The objects of these frames, and its usual scale for them."""
        with self.counter() as counter:
            found, scales = zip(*(self.finds(counter, shot) for shot in shots), strict=True)
        return Objects.concatenate(found), float(np.median(scales))
