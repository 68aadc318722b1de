"""The layouts that are recognised. To add one, write its module and give it a row here."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from edgecount.data.labels import Contents
from edgecount.data.layouts import (
    carpk,
    coco,
    fsc147,
    images_labels,
    jhu,
    mall,
    nwpu,
    shanghaitech,
    tools,
    trancos,
    ucf,
    ucsd,
    urban_trees,
    visdrone,
    voc,
    worldexpo,
)
from edgecount.data.samples import HoldoutRule
from edgecount_runtime.bundle import Provenance


class Layout(NamedTuple):
    name: str
    read: Callable[[Path], Contents | None]  # None when the folder is in another layout
    provenance: Provenance = Provenance()
    holdout_rule: HoldoutRule = HoldoutRule()
    default_classes: tuple[str, ...] = ()  # empty for all
    has_folds: bool = False  # named as subfolders that do not exist
    crowds: bool = False
    image_names: re.Pattern[str] | None = None  # if they are like no other set's

    @property
    def is_benchmark(self) -> bool:
        return bool(self.provenance.credits)


# The first match wins. Benchmarks lead, because people convert them to YOLO labels in place,
# and only the original files have the ignored regions and imply the licence.
LAYOUTS = (
    Layout("CARPK or PUCPR+", carpk.read, carpk.PROVENANCE, image_names=carpk.IMAGE_NAMES),
    Layout("TRANCOS", trancos.read, trancos.PROVENANCE, image_names=trancos.IMAGE_NAMES),
    Layout(
        "VisDrone",
        visdrone.read,
        visdrone.PROVENANCE,
        HoldoutRule(share=0.08, val_is_for_reporting=True),
        visdrone.VEHICLES,
        image_names=visdrone.IMAGE_NAMES,
    ),
    Layout(
        "ShanghaiTech",
        shanghaitech.read,
        shanghaitech.PROVENANCE,
        HoldoutRule(share=0.1, val_is_for_reporting=True),
        crowds=True,
    ),
    Layout("UCF_CC_50", ucf.read_cc_50, ucf.CC_50, has_folds=True, crowds=True),
    Layout("UCF-QNRF", ucf.read_qnrf, ucf.QNRF, crowds=True),
    Layout("JHU-CROWD++", jhu.read, jhu.PROVENANCE, crowds=True),
    Layout(
        "NWPU-Crowd",
        nwpu.read,
        nwpu.PROVENANCE,
        HoldoutRule(val_is_for_reporting=True),
        crowds=True,
    ),
    Layout("Mall", mall.read, mall.PROVENANCE, crowds=True),
    Layout("WorldExpo'10", worldexpo.read, worldexpo.PROVENANCE, crowds=True),
    Layout("FSC-147", fsc147.read, fsc147.PROVENANCE, HoldoutRule(val_is_for_reporting=True)),
    Layout("Urban trees", urban_trees.read, urban_trees.PROVENANCE),
    Layout("images and labels", images_labels.read),
    Layout("COCO", coco.read),
    Layout("VOC", voc.read),
    Layout("Darknet", images_labels.read_side_by_side),
    Layout("CVAT, Label Studio, LabelMe, VIA, Roboflow CSV", tools.read),
    # Last, since it searches subfolders.
    Layout("UCSD", ucsd.read, ucsd.PROVENANCE, crowds=True, image_names=ucsd.IMAGE_NAMES),
)
