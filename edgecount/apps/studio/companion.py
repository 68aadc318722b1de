"""`NAME.studio`, the folder beside a source, and how the source's images get into it."""

import hashlib
import logging
import re
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

from edgecount.adapting import files_of, save_jpeg, video_frames
from edgecount.data import (
    Dataset,
    Sample,
    StudioNotes,
    UnlabelledFolderError,
    add_credits,
    fingerprint,
    images_in,
    mark_model_labelled,
    read_dataset,
    read_labelling,
    studio_folder,
    write_sample,
)
from edgecount_runtime import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.system import make_folder
from edgecount_runtime.video import sought_frames

log = logging.getLogger(__name__)

_VIDEO_FRAMES = 120  # which a folder's videos share
_HEAD = 1 << 16  # bytes that tell a video from another of its size


def companion(source: Path) -> Path:
    """It is made, or else given what the source has gained since."""
    root = studio_folder(source)
    if (images := root / "images").is_symlink() and not images.exists():
        raise EdgecountError(
            f"the images of {root} were in {images.readlink()}, which is gone; "
            f"put their folder beside it as {root.stem}"
        )
    if not images.is_dir():
        _build(source, root)
    elif source != root and not images.is_symlink():
        try:
            _update(source, root)
        except EdgecountError as error:
            log.warning("%s. The studio shows what it has in %s.", error, root.name)
    log.info("Your work is saved in %s", root)
    return root


def other_labels(folder: Path) -> Dataset | None:
    """Those that the folder itself holds, whatever the studio has saved beside it."""
    try:
        if folder.is_dir():
            return read_dataset(folder, missing_labels="skip", studio=False)
    except UnlabelledFolderError:
        pass
    return None


def _build(source: Path, root: Path) -> None:
    files, dataset = files_of(source), other_labels(source)
    if root.exists():
        raise EdgecountError(f"{root} has no folder of images; put it back there as images/")
    folder = root.with_name(f".{root.name}")  # until it is whole
    shutil.rmtree(folder, ignore_errors=True)
    make_folder(folder)
    try:
        if dataset:
            _copy(dataset, folder, {})
        elif not _has_images(files):
            _take_frames(files, folder)
        elif source.is_dir():
            (folder / "images").symlink_to(Path("..", source.name))
        else:
            make_folder(folder / "images")
            (folder / "images" / source.name).symlink_to(Path("..", "..", source.name))
        folder.rename(root)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _has_images(files: dict[str, Path]) -> bool:
    return any(path.suffix.lower() in IMAGE_SUFFIXES for path in files.values())


def _update(source: Path, root: Path) -> None:
    notes = StudioNotes.read(root)
    if notes.copied and (dataset := other_labels(source)):
        present = images_in(root / "images")
        known = {
            split: [sample for sample in samples if _name(split, sample) in present]
            for split, samples in dataset.splits.items()
        }
        if fingerprint(replace(dataset, splits=known)) != notes.copied:
            raise EdgecountError(
                f"the labels of {source} have changed since the studio copied them; "
                f"move {root.name} away to start from these"
            )
        _copy(dataset, root, present)
    elif notes.videos and not _has_images(files := files_of(source)):
        _take_frames(files, root)


def _name(split: str, sample: Sample) -> str:
    return Path("" if split == "all" else split, sample.group, sample.image.stem).as_posix()


def _copy(dataset: Dataset, root: Path, present: dict[str, Path]) -> None:
    """Images with no labels come too, since they are what is left to do."""
    labelled, reviewed, notes = set(), [], StudioNotes.read(root)
    for split, samples in dataset.splits.items():
        for sample in samples:
            labelled.add(sample.image)
            if (name := _name(split, sample)) not in present:
                objects, region = sample.objects, sample.region()
                write_sample(root, name, sample.image, objects, dataset.classes, region=region)
                if not sample.model_labelled:
                    reviewed.append(root / "images" / f"{name}{sample.image.suffix}")
    if list(dataset.splits) == ["all"] and (dataset.root / "images").is_dir():
        for name, image in images_in(dataset.root / "images").items():
            if image not in labelled and name not in present:
                make_folder((root / "images" / name).parent)
                shutil.copyfile(image, root / "images" / f"{name}{image.suffix}")
    if notes.copied != (copied := fingerprint(dataset)):
        add_credits(root, dataset.provenance)
        labelling = read_labelling(root, root)
        if model := dataset.labelled_by or (labelling and labelling.labelled_by):
            mark_model_labelled(root, model, reviewed=reviewed)
        notes.copied = copied
        notes.write(root)


def _take_frames(videos: dict[str, Path], root: Path) -> None:
    """Of those that are new. They replace the unlabelled frames of videos that are gone."""
    notes, images = StudioNotes.read(root), root / "images"
    names = {_digest(video): name for name, video in videos.items()}
    new = [digest for digest in names if digest not in notes.videos]
    most = max(_VIDEO_FRAMES // len(videos), 2)
    for digest in new:
        name, video = names[digest], videos[names[digest]]
        stems = (name + f"-{number}" * (number > 1) for number in count(1))
        stem = next(stem for stem in stems if stem not in notes.videos.values())
        log.info("Taking frames from %s", video.name)
        sought = sought_frames(video, most)
        if not [save_jpeg(images / f"{stem}-{f.number:06d}.jpg", f.pixels) for f in sought]:
            video_frames(stem, video, images, most)
        notes.videos[digest] = stem
        notes.write(root)
    if new:
        _drop_frames(root, {stem for digest, stem in notes.videos.items() if digest not in names})


def _drop_frames(root: Path, stems: set[str]) -> None:
    notes, kept = StudioNotes.read(root), set()
    for name, frame in images_in(root / "images").items():
        stem = re.sub(r"-\d+$", "", name)
        if stem in stems and not (root / "labels" / f"{name}.csv").exists():
            frame.unlink()
        else:
            kept.add(stem)
    notes.videos = {digest: stem for digest, stem in notes.videos.items() if stem in kept}
    notes.write(root)


def _digest(video: Path) -> str:
    with video.open("rb") as file:
        return f"{video.stat().st_size}-{hashlib.sha256(file.read(_HEAD)).hexdigest()[:16]}"
