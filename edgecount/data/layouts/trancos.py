"""TRANCOS: beside each image, a picture of its dots and a mask of the road."""

from pathlib import Path

import numpy as np

from edgecount.data.folders import Companions, child, images_in
from edgecount.data.image_lists import listed_splits
from edgecount.data.labels import Annotations, Contents, Labels
from edgecount_runtime.images import read_image


def read(root: Path) -> Contents | None:
    folder, lists = child(root, "images"), child(root, "image_sets")
    if not (lists.is_dir() and any(folder.glob("*dots.png"))):
        return None
    images = {stem: path for stem, path in images_in(folder).items() if not stem.endswith("dots")}
    dots, masks = Companions(folder, {".png"}), Companions(folder, {".mat"}, "mask")

    def labels(stem: str) -> Labels:
        image = images[stem]
        return _read_labels(
            image, dots.find(f"{stem}dots", image), masks.find(f"{stem}mask", image)
        )

    splits = listed_splits(lists, images)
    return Contents(
        {name: list(map(labels, stems)) for name, stems in splits.items()}, {"vehicle": "vehicle"}
    )


def _read_labels(image: Path, dots: Path, mask: Path) -> Labels:
    red = read_image(dots)[..., 0]  # one red pixel marks each vehicle
    centres = np.argwhere(red > 127)[:, ::-1] + 0.5
    height, width = red.shape
    return Labels(image, Annotations.dots(centres, "vehicle"), mask, stated_size=(width, height))
