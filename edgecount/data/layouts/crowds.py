"""The crowd benchmarks. Each has a dot or a box on every head, most of them in MATLAB files."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from edgecount.data.folders import (
    Companions,
    child,
    entries,
    has_file,
    images_in,
    labels_images,
    paired,
    split_folders,
)
from edgecount.data.labels import PERSON, Annotations, Contents, Labels
from edgecount.data.matlab import as_dots, read_dots, read_frames, read_variable
from edgecount.data.perspective import MALL_MAP
from edgecount.data.text import Line, read_lines, read_numbers
from edgecount_runtime import Objects
from edgecount_runtime.errors import EdgecountError

_UCF_FOLDS = 5
_MALL_TRAINING_FRAMES = 800
_UCSD_TRAINING_CLIPS = range(3, 7)  # frames 601 to 1400
_WORLDEXPO_SCENE_DIGITS = 6  # with which each frame's name begins


def shanghaitech(root: Path) -> Contents | None:
    def truth(folder: Path) -> Path:
        return child(folder, "ground_truth", "ground-truth")

    def heads(path: Path) -> Annotations:
        try:
            points = np.asarray(read_variable(path, "image_info")[0, 0][0, 0][0], float)
        except (IndexError, TypeError, ValueError) as error:
            raise EdgecountError(f"{path}: image_info has no locations; copy it again") from error
        return as_dots(path, points)

    def read(folder: Path) -> list[Labels]:
        pairs = paired(child(folder, "images"), truth(folder), ".mat", "GT_{}")
        return [Labels(image, heads(path)) for image, path in pairs]

    return _in_splits(root, lambda folder: has_file(truth(folder), ".mat"), read)


def jhu(root: Path) -> Contents | None:
    """In each split, `images/` and `gt/`, with one row for each head."""

    def holds_data(folder: Path) -> bool:
        return labels_images(child(folder, "gt"), {".txt"}, child(folder, "images"))

    def heads(path: Path) -> Annotations:
        rows = read_numbers(path, 6, "x y width height occlusion blur", lambda r: min(r[2:4]) >= 0)
        return Annotations(Objects.of(rows[:, :2], rows[:, 2:4]), [PERSON] * len(rows), sized=True)

    def read(folder: Path) -> list[Labels]:
        pairs = paired(child(folder, "images"), child(folder, "gt"), ".txt")
        return [Labels(image, heads(path)) for image, path in pairs]

    return _in_splits(root, holds_data, read)


def ucf_qnrf(root: Path) -> Contents | None:
    return _in_splits(root, lambda folder: any(folder.glob("img_*_ann.mat")), _ucf_folder)


def ucf_cc_50(root: Path) -> Contents | None:
    """`FOLDER/fold-N`, which need not exist, tests on every fifth image from the Nth."""
    fold = {f"fold-{n + 1}": n for n in range(_UCF_FOLDS)}.get(root.name)
    folder = root if fold is None else root.parent
    if (inner := child(folder, "UCF_CC_50")).is_dir():  # its archive has a read-me beside this
        folder = inner
    if not child(folder, "1_ann.mat").is_file():
        return None
    images = _ucf_folder(folder)
    if fold is None:
        return _people({"all": images})
    train = [labels for index, labels in enumerate(images) if index % _UCF_FOLDS != fold]
    return _people({"train": train, "test": images[fold::_UCF_FOLDS]})


def _ucf_folder(folder: Path) -> list[Labels]:
    pairs = paired(folder, folder, ".mat", "{}_ann")
    return [Labels(image, read_dots(path, "annPoints")) for image, path in pairs]


def nwpu(root: Path) -> Contents | None:
    """`images/`, `mats/`, and lists of the splits. Its test labels are withheld."""
    lists = {name: child(root, f"{name}.txt") for name in ("train", "val")}
    if not (has_file(child(root, "mats"), ".mat") and lists["train"].is_file()):
        return None
    # The images are distributed as images_part1 to images_part5, which many users merge.
    parts = (path for path in entries(root) if path.name.lower().startswith("images"))
    images = {stem: image for part in parts for stem, image in images_in(part).items()}
    files = Companions(child(root, "mats"), {".mat"})

    def labels(line: Line) -> Labels:
        stem = line.text.split()[0]  # its brightness and its density class follow
        if stem not in images:
            raise line.error(f"there is no image named {stem!r}; add it, or remove the line")
        return Labels(images[stem], read_dots(files.find(stem, images[stem]), "annPoints"))

    return _people({n: list(map(labels, read_lines(p))) for n, p in lists.items() if p.is_file()})


def mall(root: Path) -> Contents | None:
    """Its region of interest is not applied, since the published counts are of whole frames."""
    truth, folder, scale = (child(root, name) for name in ("mall_gt.mat", "frames", MALL_MAP))
    if not (truth.is_file() and folder.is_dir()):
        return None
    perspective = scale if scale.is_file() else None
    labels = [Labels(*frame, perspective=perspective) for frame in _clip(folder, truth)]
    train, test = labels[:_MALL_TRAINING_FRAMES], labels[_MALL_TRAINING_FRAMES:]
    return _people({"train": train, "test": test})


def ucsd(root: Path) -> Contents | None:
    """The frames and the labels come in two archives, so each is looked for a few levels down."""

    def find(name: str) -> Path | None:
        return next((path for depth in range(4) for path in root.glob("*/" * depth + name)), None)

    if (mask := find("vidf1_33_roi_mainwalkway.mat")) is None:
        return None
    splits: dict[str, list[Labels]] = {"train": [], "test": []}
    for clip in range(10):
        name = f"vidf1_33_{clip:03}"
        if (folder := find(f"{name}.y")) is None:
            raise EdgecountError(f"{root} has no folder {name}.y; unpack UCSD's frames into it")
        frames = _clip(folder, mask.with_name(f"{name}_frame_full.mat"))
        split = splits["train" if clip in _UCSD_TRAINING_CLIPS else "test"]
        split += [Labels(*frame, mask, group=folder.name) for frame in frames]
    return _people(splits)


def _clip(folder: Path, truth: Path) -> list[tuple[Path, Annotations]]:
    images = images_in(folder).values()
    return list(zip(images, read_frames(truth, folder, len(images)), strict=True))


def worldexpo(root: Path) -> Contents | None:
    """Papers report each test scene by itself, so `test_frame/SCENE` is read too."""
    frames = {name: child(root, f"{name}_frame") for name in ("train", "test")}
    if root.parent.name.lower() == "test_frame":
        root, frames = root.parents[1], {"test": root}
    splits = {
        name: _worldexpo_split(root, name, folder)
        for name, folder in frames.items()
        if folder.is_dir() and child(root, f"{name}_label").is_dir()
    }
    return _people(splits)


def _worldexpo_split(root: Path, name: str, frames: Path) -> list[Labels]:
    """Each camera has an outline to count in, and may have a perspective map."""
    files = Companions(child(root, f"{name}_label"), {".mat"})
    maps = Companions(child(root, f"{name}_perspective"), {".mat"})

    def labels(image: Path) -> Labels:
        scene = image.stem[:_WORLDEXPO_SCENE_DIGITS]
        if (path := files.get(f"{scene}/{image.stem}")) is None:
            return Labels(image, group=scene, missing=files.expected(f"{scene}/{image.stem}"))
        dots = read_dots(path, "point_position")
        outline = files.find(f"{scene}/roi", image, "copy the labels again")
        return Labels(image, dots, outline, group=scene, perspective=maps.get(scene))

    return [labels(image) for image in images_in(frames).values()]


def _in_splits(
    root: Path, holds_data: Callable[[Path], bool], read: Callable[[Path], list[Labels]]
) -> Contents | None:
    return _people({name: read(path) for name, path in split_folders(root, holds_data).items()})


def _people(splits: dict[str, list[Labels]]) -> Contents | None:
    return Contents(splits, {PERSON: PERSON}) if splits else None
