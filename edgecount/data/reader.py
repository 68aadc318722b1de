"""From a folder to a Dataset."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from edgecount.data.bounds import place, without_repeats
from edgecount.data.classes import choose_classes, class_words, composed, known_classes
from edgecount.data.credits import terms_of
from edgecount.data.folders import absolute, set_folders
from edgecount.data.labelling import model_labelled
from edgecount.data.labels import NO_CLASS, Contents, used_keys
from edgecount.data.layouts import LAYOUTS, Layout
from edgecount.data.samples import Dataset, Sample
from edgecount.data.studio import StudioNotes, fingerprint, is_studios, studio_work
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system import PathName, checked

log = logging.getLogger(__name__)

MissingLabels = Literal["error", "empty", "skip"]
_MANY_OUTSIDE, _SHARE_OUTSIDE = 10, 0.2  # turning a 4:3 image puts a quarter outside


class UnlabelledFolderError(EdgecountError):
    """A folder is in no known layout, as opposed to being a faulty data set."""


@checked
def read_dataset(
    root: PathName,
    classes: Sequence[str] | None = None,
    *,
    missing_labels: MissingLabels = "error",
    default_classes: Sequence[str] | None = None,
    studio: bool = True,
) -> Dataset:
    """Read a folder of labelled images, or one of its splits, in any recognised layout.

    Args:
        root: The folder.
        classes: Names or numbers of the classes to read. By default all of them, or for VisDrone
            its vehicles.
        missing_labels: What to make of an image that has no labels: an "error", "empty" of
            objects, or one to "skip".
        default_classes: The classes that a model was trained on. Those that the labels have are
            read if `classes` is not given.
        studio: Where the studio has saved labels for `root` beside it, read those.
    """
    root = absolute(Path(root))
    work = studio_work(root) if studio else root
    if missing_labels == "error" and is_studios(work):
        missing_labels = "skip"
    if work == root:
        return _read(root, classes, missing_labels, default_classes)
    log.info("Reading the labels that the studio saved in %s", work)
    dataset = _read(work, classes, missing_labels, default_classes)
    return _standing_for(dataset, root)


def _standing_for(copy: Dataset, source: Path) -> Dataset:
    """The studio's copy of a labelled set keeps the set's rules, and must not hide newer labels."""
    work = set_folders(copy.root)[-1]
    if not (copied := StudioNotes.read(work).copied):
        return copy
    try:
        original = _read(work.with_suffix(""), None, "skip", None)
    except UnlabelledFolderError:
        return copy
    if fingerprint(original) != copied:
        raise EdgecountError(
            f"the labels of {source} have changed since the studio copied them; give {copy.root} "
            f"for the studio's labels, or move {work.name} away for these"
        )
    return replace(copy, holdout_rule=original.holdout_rule, crowds=original.crowds)


def _read(
    root: Path,
    classes: Sequence[str] | None,
    missing_labels: MissingLabels,
    default_classes: Sequence[str] | None,
) -> Dataset:
    layout, contents = _recognise(root)
    known = {key: composed(name) for key, name in contents.classes.items()}
    contents = replace(_labelled(contents, missing_labels), classes=known)
    asked = class_words(classes)
    chosen = _choose(root, contents, asked, default_classes or (), layout.default_classes)
    wanted = {key: name for key, name in known.items() if not chosen or key in chosen}
    names = tuple(dict.fromkeys(wanted.values()))  # Roboflow lists a name twice
    numbers = {key: names.index(name) for key, name in wanted.items()}
    splits = {
        name: [place(labels, chosen, numbers) for labels in contents.splits[name]]
        for name in ("train", "val", "test", "all")
        if contents.splits.get(name)
    }
    if not splits:
        raise EdgecountError(f"{root} has no images; add JPEG, PNG, TIFF or WebP files")
    if not layout.is_benchmark:  # whose published counts include any repeats
        splits = {name: _drop_repeats(samples) for name, samples in splits.items()}
        _check_outside([sample for samples in splits.values() for sample in samples])
    images = [sample.image for samples in splits.values() for sample in samples]
    unreviewed, labelled_by = model_labelled(root, images)
    for samples in splits.values():
        samples[:] = [replace(s, model_labelled=s.image in unreviewed) for s in samples]
    return Dataset(
        root,
        contents.tool or layout.name,
        splits,
        terms_of(root, images, layout.provenance),
        layout.holdout_rule,
        layout.crowds,
        names,
        labelled_by,
    )


def _recognise(root: Path) -> tuple[Layout, Contents]:
    exists = root.is_dir()
    try:
        for layout in (layout for layout in LAYOUTS if exists or layout.has_folds):
            if (contents := layout.read(root)) is not None:
                return layout, contents
    except OSError as error:
        raise EdgecountError(
            f"{error.filename}: cannot be read ({error.strerror}); check it"
        ) from error
    if root.is_file():
        raise EdgecountError(f"{root} is a file; give the folder that holds labels and images")
    if not exists:
        raise EdgecountError(f"{root}: no such folder; check the name")
    names = ", ".join(layout.name for layout in LAYOUTS)
    raise UnlabelledFolderError(
        f"{root}: no labelled images recognised; expected images/ and labels/ (x,y CSV or YOLO "
        f"text), here or in train/, val/ and test/, or another known layout ({names})"
    )


def _labelled(contents: Contents, missing_labels: str) -> Contents:
    if missing_labels not in get_args(MissingLabels):
        raise EdgecountError(
            f"`missing_labels` is 'error', 'empty' or 'skip', not {missing_labels!r}"
        )
    splits = dict(contents.splits)
    for name, split in contents.splits.items():
        if not (bare := [labels for labels in split if labels.missing]):
            continue
        lack = f"{bare[0].image} has no {bare[0].missing}"
        if missing_labels == "skip" and len(bare) < sum(map(len, contents.splits.values())):
            splits[name] = [labels for labels in split if not labels.missing]
        elif len(bare) == len(split):  # its labels were mislaid, and it is not a split of blanks
            fault = UnlabelledFolderError if missing_labels == "skip" else EdgecountError
            raise fault(f"{lack}, nor has any image beside it; add the labels")
        elif missing_labels == "error":
            raise EdgecountError(
                f'{lack}; label it, give `missing_labels="empty"` if such images show no '
                'objects, or `missing_labels="skip"` to leave them out'
            )
        fate = "are left out" if missing_labels == "skip" else "count as empty"
        log.info("%d of %d images have no labels, and %s", len(bare), len(split), fate)
    return replace(contents, splits=splits)


def _choose(
    root: Path,
    contents: Contents,
    asked: Sequence[str] | None,
    remembered: Sequence[str],
    usual: Sequence[str],
) -> set[str] | None:
    """The keys of the classes to read; None for all."""
    known = contents.classes
    unclassed = NO_CLASS in used_keys(contents.splits)
    if asked and known and unclassed:
        raise EdgecountError(
            f"{root}: some of its labels have no classes, and a choice would lose them; "
            "give each a class, or drop `classes`"
        )
    if not asked and remembered and not unclassed:
        if keys := set(known_classes(known, remembered)):
            if others := sorted({known[key] for key in used_keys(contents.splits) - keys}):
                log.info(
                    "leaving out the labels of classes that the model does not count: %s; "
                    "`classes` chooses others",
                    ", ".join(others),
                )
            return keys
        if len(known) > 1:
            log.warning(
                "the model learnt the classes %s, which the labels of %s do not name; "
                "choose among theirs with `classes`",
                ", ".join(remembered),
                root,
            )
    asked = asked or usual
    return choose_classes(root, known, asked) if asked else None


def _check_outside(samples: list[Sample]) -> None:
    """A few are slips. Where many lie outside, those inside are in the wrong place too."""
    if not (outside := sum(sample.outside for sample in samples)):
        return
    first = next(sample.image for sample in samples if sample.outside)
    total = sum(len(sample.points) + sample.dropped for sample in samples)
    if outside >= max(_MANY_OUTSIDE, total * _SHARE_OUTSIDE):
        raise EdgecountError(
            f"{outside} of {total} labels lie outside their images, the first in {first}; "
            "give the upright images of the size that was labelled, or remove those labels"
        )
    log.warning(
        "%d labels lie outside their images and were dropped, the first in %s", outside, first
    )


def _drop_repeats(samples: list[Sample]) -> list[Sample]:
    kept = [without_repeats(sample) for sample in samples]
    changed = [old for old, new in zip(samples, kept, strict=True) if new.dropped > old.dropped]
    if changed:
        repeats = sum(s.dropped for s in kept) - sum(s.dropped for s in samples)
        log.warning("%d duplicate boxes were dropped, the first in %s", repeats, changed[0].image)
    return kept
