"""Labelled data: reading it in the layouts it comes in, and dividing it for training."""

from edgecount.data.credits import terms_of
from edgecount.data.labelling import mark_model_labelled, mark_reviewed
from edgecount.data.point_files import write_points
from edgecount.data.reader import MissingLabels, read_dataset
from edgecount.data.samples import Dataset, Sample, training_split
from edgecount.data.summary import Summary, summarize
from edgecount.data.writer import write_labels, write_sample

__all__ = [
    "Dataset",
    "MissingLabels",
    "Sample",
    "Summary",
    "mark_model_labelled",
    "mark_reviewed",
    "read_dataset",
    "summarize",
    "terms_of",
    "training_split",
    "write_labels",
    "write_points",
    "write_sample",
]
