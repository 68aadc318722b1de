"""WorldExpo'10: frames of many cameras, each with an outline to count in and a perspective map."""

from pathlib import Path

from edgecount.data.folders import Companions, child, images_in
from edgecount.data.labels import Contents, Labels
from edgecount.data.matlab import read_dots
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(("LicenseRef-WorldExpo10",), ("WorldExpo'10: Zhang et al., CVPR 2015",))
_SCENE_DIGITS = 6  # with which each frame's name begins


def read(root: Path) -> Contents | None:
    """Papers report each test scene by itself, so `test_frame/SCENE` is read too."""
    frames = {name: child(root, f"{name}_frame") for name in ("train", "test")}
    if root.parent.name.lower() == "test_frame":
        root, frames = root.parents[1], {"test": root}
    splits = {
        name: _read_split(root, name, folder)
        for name, folder in frames.items()
        if folder.is_dir() and child(root, f"{name}_label").is_dir()
    }
    return Contents.crowd(splits)


def _read_split(root: Path, name: str, frames: Path) -> list[Labels]:
    files = Companions(child(root, f"{name}_label"), {".mat"})
    maps = Companions(child(root, f"{name}_perspective"), {".mat"})

    def labels(image: Path) -> Labels:
        scene = image.stem[:_SCENE_DIGITS]
        if (path := files.get(f"{scene}/{image.stem}")) is None:
            return Labels(image, group=scene, missing=files.expected(f"{scene}/{image.stem}"))
        dots = read_dots(path, "point_position")
        outline = files.find(f"{scene}/roi", image, "copy the labels again")
        return Labels(image, dots, outline, group=scene, perspective=maps.get(scene))

    return [labels(image) for image in images_in(frames).values()]
