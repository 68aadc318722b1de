"""The layouts that are recognised. To add one, write its module and give it a row here."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from edgecount.data.labels import Contents
from edgecount.data.layouts import (
    carpk,
    coco,
    crowds,
    fsc147,
    images_labels,
    tools,
    trancos,
    urban_trees,
    visdrone,
    voc,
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
    image_names: str = ""  # a pattern, if they are like no other set's

    @property
    def is_benchmark(self) -> bool:
        return bool(self.provenance.credits)


def _terms(licence: str, credit: str) -> Provenance:
    return Provenance((licence,), (credit,))


_REPORTED = HoldoutRule(val_is_for_reporting=True)
_CARPK = _terms("LicenseRef-CARPK", "CARPK and PUCPR+: Hsieh et al., ICCV 2017")
_TRANCOS = _terms(
    "LicenseRef-TRANCOS", "TRANCOS: Guerrero-Gómez-Olmedo et al., University of Alcalá, 2015"
)
_VISDRONE = _terms("CC-BY-NC-SA-3.0", "VisDrone2019-DET: AISKYEYE team, Tianjin University")
_SHANGHAITECH = _terms("LicenseRef-ShanghaiTech", "ShanghaiTech: Zhang et al., CVPR 2016")
_CC_50 = _terms("LicenseRef-UCF-CC-50", "UCF_CC_50: Idrees et al., CVPR 2013")
_QNRF = _terms("LicenseRef-UCF-QNRF", "UCF-QNRF: Idrees et al., ECCV 2018")
_JHU = _terms("LicenseRef-JHU-CROWD-NC", "JHU-CROWD++: Sindagi, Yasarla and Patel, 2020")
_NWPU = _terms("LicenseRef-NWPU-Crowd", "NWPU-Crowd: Wang et al., 2020")
_MALL = _terms("LicenseRef-Mall", "Mall: Chen, Loy, Gong and Xiang, BMVC 2012")
_WORLDEXPO = _terms("LicenseRef-WorldExpo10", "WorldExpo'10: Zhang et al., CVPR 2015")
_FSC = _terms("LicenseRef-FSC-147", "FSC-147: Ranjan et al., CVPR 2021")
_TREES = _terms("CC-BY-4.0", "Urban tree detection data: Ventura et al., 2024")
_UCSD = _terms("LicenseRef-UCSD", "UCSD pedestrians: Chan, Liang and Vasconcelos, CVPR 2008")

# The first match wins. Benchmarks lead, because people convert them to YOLO labels in place,
# and only the original files have the ignored regions.
LAYOUTS = (
    Layout("CARPK or PUCPR+", carpk.read, _CARPK, image_names=r"\d{8}_(NTU|GF[12]|TPZ)_\d{5}"),
    Layout("TRANCOS", trancos.read, _TRANCOS, image_names=r"image-[123]-\d{6}(?!\d)"),
    Layout(
        "VisDrone",
        visdrone.read,
        _VISDRONE,
        HoldoutRule(share=0.08, val_is_for_reporting=True),
        visdrone.VEHICLES,
        image_names=r"\d{7}_\d{5}_d_\d{7}|uav\d{7}_\d{5}_[vs]",  # photos, and videos' frames
    ),
    Layout(
        "ShanghaiTech",
        crowds.shanghaitech,
        _SHANGHAITECH,
        HoldoutRule(share=0.1, val_is_for_reporting=True),
        crowds=True,
    ),
    Layout("UCF_CC_50", crowds.ucf_cc_50, _CC_50, has_folds=True, crowds=True),
    Layout("UCF-QNRF", crowds.ucf_qnrf, _QNRF, crowds=True),
    Layout("JHU-CROWD++", crowds.jhu, _JHU, crowds=True),
    Layout("NWPU-Crowd", crowds.nwpu, _NWPU, _REPORTED, crowds=True),
    Layout("Mall", crowds.mall, _MALL, crowds=True),
    Layout("WorldExpo'10", crowds.worldexpo, _WORLDEXPO, crowds=True),
    Layout("FSC-147", fsc147.read, _FSC, _REPORTED),
    Layout("Urban trees", urban_trees.read, _TREES),
    Layout("images and labels", images_labels.read),
    Layout("COCO", coco.read),
    Layout("VOC", voc.read),
    Layout("Darknet", images_labels.read_side_by_side),
    Layout("CVAT, Label Studio, LabelMe, VIA, Roboflow CSV", tools.read),
    # Last, since it searches subfolders.
    Layout("UCSD", crowds.ucsd, _UCSD, crowds=True, image_names=r"vidf1_33_\d{3}_f\d{3}"),
)
