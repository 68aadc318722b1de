"""UCF_CC_50 and UCF-QNRF: beside each image, NAME_ann.mat with one dot for each head."""

from pathlib import Path

from edgecount.data.folders import child, paired, split_folders
from edgecount.data.labels import Contents, Labels
from edgecount.data.matlab import read_dots
from edgecount_runtime.bundle import Provenance

CC_50 = Provenance(("LicenseRef-UCF-CC-50",), ("UCF_CC_50: Idrees et al., CVPR 2013",))
QNRF = Provenance(("LicenseRef-UCF-QNRF",), ("UCF-QNRF: Idrees et al., ECCV 2018",))
_FOLDS = 5


def read_qnrf(root: Path) -> Contents | None:
    folders = split_folders(root, lambda folder: any(folder.glob("img_*_ann.mat")))
    return Contents.crowd({name: _read_folder(folder) for name, folder in folders.items()})


def read_cc_50(root: Path) -> Contents | None:
    """`FOLDER/fold-N`, which need not exist, tests on every fifth image from the Nth."""
    fold = {f"fold-{n + 1}": n for n in range(_FOLDS)}.get(root.name)
    folder = root if fold is None else root.parent
    if (inner := child(folder, "UCF_CC_50")).is_dir():  # its archive has a read-me beside this
        folder = inner
    if not child(folder, "1_ann.mat").is_file():
        return None
    images = _read_folder(folder)
    if fold is None:
        return Contents.crowd({"all": images})
    train = [labels for index, labels in enumerate(images) if index % _FOLDS != fold]
    return Contents.crowd({"train": train, "test": images[fold::_FOLDS]})


def _read_folder(folder: Path) -> list[Labels]:
    pairs = paired(folder, folder, ".mat", "{}_ann")
    return [Labels(image, read_dots(path, "annPoints")) for image, path in pairs]
