"""A large, slow model that labels images on the workstation, for a small one to learn from.

A frozen DINOv2 backbone, which is downloaded, knows what else there is in the world. A small head
of ours on top of it says which of those things to count.
"""

from edgecount.teacher.backbone import Backbone, load_backbone
from edgecount.teacher.head import CachedFeatures, TeacherHead, fit_head, load_head, read_crops
from edgecount.teacher.labelling import Labels, Teacher, load_teacher, overlaps, region_without
from edgecount.teacher.mining import mine

__all__ = [
    "Backbone",
    "CachedFeatures",
    "Labels",
    "Teacher",
    "TeacherHead",
    "fit_head",
    "load_backbone",
    "load_head",
    "load_teacher",
    "mine",
    "overlaps",
    "read_crops",
    "region_without",
]
