"""Writing our own layout: `images/`, `labels/` and `masks/`."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np

from edgecount.data.credits import add_credits, benchmark_terms
from edgecount.data.folders import images_in
from edgecount.data.labelling import read_labelling
from edgecount.data.point_files import objects_csv
from edgecount.data.text import read_lines
from edgecount_runtime import Objects
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import IMAGE_SUFFIXES, image_size
from edgecount_runtime.system import PathName, checked, replacing, write_file, wrong_argument

_JPEG_QUALITY = 95


@checked
def write_sample(
    root: PathName,
    name: PathName,
    image: str | os.PathLike[str] | np.ndarray,
    objects: Objects,
    classes: Sequence[str] = (),
    *,
    region: np.ndarray | None = None,
    overwrite: bool = False,
) -> Path:
    """Add one labelled image to a data set, and return the path of its label file.

    Args:
        root: The data set's folder, or one split's. It is made if need be.
        name: The image's name with no suffix, such as "0001", or "flight-2/0001" in a group.
        image: A file, which is copied, or an H×W×3 RGB array of uint8, which is saved as JPEG.
        objects: In pixels of the upright image.
        classes: The names that `objects.class_id` stands for; none if objects have no class.
        region: H×W booleans, false where the image is to be ignored.
        overwrite: Replace labels of this name, unless a person has reviewed them.
    """
    root, name, parts = Path(root), os.fspath(name), PurePosixPath(name).parts
    if not parts or any(part.startswith((".", "/")) for part in parts):
        raise EdgecountError(f"`name` is {name!r}; give a name such as '0001' or 'flight-2/0001'")
    if not isinstance(image, str | os.PathLike | np.ndarray):
        raise wrong_argument("image", "a path or an array", image)
    size = image.shape[1::-1] if isinstance(image, np.ndarray) else image_size(image)
    if not isinstance(objects, Objects):
        raise EdgecountError(f"`objects` is {objects!r:.60}; make them with Objects.of")
    if region is not None and region.shape[::-1] != size:
        raise EdgecountError(f"`region` has the shape {region.shape}; give it {size[::-1]}")
    labels, text = root / "labels" / f"{name}.csv", objects_csv(objects, classes)
    suffix = ".jpg" if isinstance(image, np.ndarray) else Path(image).suffix
    picture = root / "images" / f"{name}{suffix}"
    _check_free(root, name, picture, text, overwrite)

    # The image comes last: readers pass over labels that have none, so a kill spoils nothing.
    if not isinstance(image, np.ndarray) and (terms := benchmark_terms(Path(image))):
        add_credits(root, terms)  # a new name would hide them
    _list_classes(root, classes)
    write_mask(root, name, region, size)
    write_file(labels, text)
    _write_image(picture, image)
    return labels


def write_labels(
    root: Path,
    name: str,
    image: Path,
    objects: Objects,
    classes: Sequence[str] = (),
    *,
    region: np.ndarray | None = None,
) -> None:
    """Replace the labels of an image that is in a data set already, whoever made them.

    The arguments are those of `write_sample`, but without `region` an earlier mask stays.
    """
    text = objects_csv(objects, classes)
    _list_classes(root, classes)
    if region is not None or not (root / "masks" / f"{name}.png").is_file():
        write_mask(root, name, region, image_size(image))
    write_file(root / "labels" / f"{name}.csv", text)


def _check_free(root: Path, name: str, picture: Path, text: str, overwrite: bool) -> None:
    rivals = [root / "images" / f"{name}{suffix}" for suffix in IMAGE_SUFFIXES]
    for rival in (*rivals, root / "labels" / f"{name}.txt"):
        if rival.exists() and rival.suffix != picture.suffix.lower():
            raise EdgecountError(f"{rival} has this name already; remove it, or give another")
    labels = root / "labels" / f"{name}.csv"
    # Labels without their image may be corrected ones, or just what a killed run left.
    if not labels.exists() or (not picture.exists() and labels.read_bytes() == text.encode()):
        return
    if not overwrite:
        raise EdgecountError(f"{labels} exists; write somewhere else, or give `overwrite=True`")
    if (labelling := read_labelling(root, picture.parent)) and not labelling.covers(picture):
        raise EdgecountError(f"{labels} was reviewed by a person; remove it to label it again")


def listed_classes(root: Path) -> list[str]:
    path = root / "classes.txt"
    return [line.text.strip() for line in read_lines(path)] if path.is_file() else []


def _list_classes(root: Path, classes: Sequence[str]) -> None:
    path, listed = root / "classes.txt", listed_classes(root)
    if new := [name for name in classes if name not in listed]:
        write_file(path, "".join(f"{name}\n" for name in listed + new))


def write_mask(root: Path, name: str, region: np.ndarray | None, size: tuple[int, ...]) -> None:
    """Once one image has a mask every labelled image needs one, so the others get white ones."""
    masks = root / "masks"
    if not masks.is_dir():
        if region is None or region.all():
            return
        earlier = images_in(root / "images") if (root / "images").is_dir() else {}
        for stem, image in earlier.items():
            if any((root / "labels" / f"{stem}{kind}").is_file() for kind in (".csv", ".txt")):
                _save(masks / f"{stem}.png", np.full(image_size(image)[::-1], 255, np.uint8))
    inside = np.ones(size[::-1], bool) if region is None else region.astype(bool)
    _save(masks / f"{name}.png", inside * np.uint8(255))


def _write_image(path: Path, image: str | os.PathLike[str] | np.ndarray) -> None:
    if isinstance(image, np.ndarray):
        _save(path, image, Q=_JPEG_QUALITY)
    elif not (path.exists() and path.samefile(image)):
        with replacing(path) as scratch:
            shutil.copyfile(image, scratch)


def _save(path: Path, pixels: np.ndarray, **options: int) -> None:
    import pyvips

    if pixels.dtype != np.uint8:
        raise EdgecountError(f"`image` holds {pixels.dtype}; give an RGB array of uint8")
    picture = pyvips.Image.new_from_array(np.ascontiguousarray(pixels))
    write_file(path, picture.write_to_buffer(path.suffix, **options))
