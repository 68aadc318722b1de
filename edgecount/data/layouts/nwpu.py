"""NWPU-Crowd: `images/`, `mats/`, and lists of the splits. Its test labels are withheld."""

from pathlib import Path

from edgecount.data.folders import Companions, child, entries, has_file, images_in
from edgecount.data.labels import Contents, Labels
from edgecount.data.matlab import read_dots
from edgecount.data.text import Line, read_lines
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(("LicenseRef-NWPU-Crowd",), ("NWPU-Crowd: Wang et al., 2020",))


def read(root: Path) -> Contents | None:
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
        path = files.find(stem, images[stem])
        return Labels(images[stem], read_dots(path, "annPoints"))

    splits = {n: list(map(labels, read_lines(path))) for n, path in lists.items() if path.is_file()}
    return Contents.crowd(splits)
