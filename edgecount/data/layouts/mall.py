"""Mall: 2,000 frames of one camera, with every head dotted in one MATLAB file."""

from pathlib import Path

from edgecount.data.folders import child, images_in
from edgecount.data.labels import Contents, Labels
from edgecount.data.matlab import read_frames
from edgecount.data.perspective import MALL_MAP
from edgecount_runtime.bundle import Provenance

PROVENANCE = Provenance(("LicenseRef-Mall",), ("Mall: Chen, Loy, Gong and Xiang, BMVC 2012",))
_TRAINING_FRAMES = 800


def read(root: Path) -> Contents | None:
    """Its region of interest is not applied, since the published counts are of whole frames."""
    truth, folder, scale = (child(root, name) for name in ("mall_gt.mat", "frames", MALL_MAP))
    if not (truth.is_file() and folder.is_dir()):
        return None
    perspective = scale if scale.is_file() else None
    images = list(images_in(folder).values())
    labels = [
        Labels(image, dots, perspective=perspective)
        for image, dots in zip(images, read_frames(truth, folder, len(images)), strict=True)
    ]
    splits = {"train": labels[:_TRAINING_FRAMES], "test": labels[_TRAINING_FRAMES:]}
    return Contents.crowd(splits)
