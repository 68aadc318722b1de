"""Urban trees: aerial tiles in `images/`, a dot on each tree in `csv/`, and lists of the splits."""

from pathlib import Path

from edgecount.data.folders import Companions, child, has_file, images_in
from edgecount.data.image_lists import listed_splits
from edgecount.data.labels import Annotations, Contents, Labels
from edgecount.data.point_files import read_points


def read(root: Path) -> Contents | None:
    tables, folder = child(root, "csv"), child(root, "images")
    if not (child(root, "train_socal.txt").is_file() and has_file(tables, ".csv")):
        return None
    images, files = images_in(folder), Companions(tables, {".csv"})

    def labels(stem: str) -> Labels:
        path = files.get(stem)  # a tile with no trees has no file
        trees = Annotations.dots(read_points(path).objects.xy if path else [], "tree")
        return Labels(images[stem], trees, group=stem.rsplit("_", 2)[0])  # CITY_YEAR_NUMBER

    splits = {name: list(map(labels, stems)) for name, stems in listed_splits(root, images).items()}
    return Contents(splits, {"tree": "tree"})
