"""Labelled data: reading it in the layouts it comes in, and dividing it for training."""

from edgecount.data.credits import add_credits, terms_of
from edgecount.data.folders import images_in
from edgecount.data.labelling import mark_model_labelled, mark_reviewed, read_labelling
from edgecount.data.masks import read_mask
from edgecount.data.perspective import read_perspective
from edgecount.data.point_files import objects_csv, read_points, write_points
from edgecount.data.reader import MissingLabels, UnlabelledFolderError, read_dataset
from edgecount.data.samples import Dataset, Sample, training_split
from edgecount.data.studio import StudioNotes, fingerprint, studio_folder, studio_work
from edgecount.data.summary import Summary, summarize
from edgecount.data.targets import draw_targets
from edgecount.data.text import Row, read_table, read_text
from edgecount.data.writer import listed_classes, write_labels, write_mask, write_sample

__all__ = [
    "Dataset",
    "MissingLabels",
    "Row",
    "Sample",
    "StudioNotes",
    "Summary",
    "UnlabelledFolderError",
    "add_credits",
    "draw_targets",
    "fingerprint",
    "images_in",
    "listed_classes",
    "mark_model_labelled",
    "mark_reviewed",
    "objects_csv",
    "read_dataset",
    "read_labelling",
    "read_mask",
    "read_perspective",
    "read_points",
    "read_table",
    "read_text",
    "studio_folder",
    "studio_work",
    "summarize",
    "terms_of",
    "training_split",
    "write_labels",
    "write_mask",
    "write_points",
    "write_sample",
]
