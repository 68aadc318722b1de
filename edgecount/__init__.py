"""Train, prune and export counting networks. To count with one, see `edgecount_runtime`."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgecount.adapting.labelling import label as label
    from edgecount.adapting.run import adapt as adapt
    from edgecount.apps.reports.comparison import compare_counts as compare_counts
    from edgecount.apps.reports.writing import report as report
    from edgecount.apps.studio.opening import open_studio as open_studio
    from edgecount.apps.studio.session import Studio as Studio
    from edgecount.apps.surveys.review import SurveyReview as SurveyReview
    from edgecount.apps.surveys.run import survey as survey
    from edgecount.counting.bay_evaluation import evaluate_bays as evaluate_bays
    from edgecount.counting.evaluation import evaluate as evaluate
    from edgecount.counting.files import count_files as count_files
    from edgecount.demo import run_demo as run_demo
    from edgecount.exporting import calibrate as calibrate
    from edgecount.exporting import export as export
    from edgecount.importing import import_weights as import_weights
    from edgecount.pruning import prune as prune
    from edgecount.studies.methods.scoring import baseline as baseline
    from edgecount.studies.sweeping import sweep as sweep
    from edgecount.training.mix import MixPart as MixPart
    from edgecount.training.options import Round as Round
    from edgecount.training.run import train as train

# Imported on first use, since the device has neither torch nor onnx: name → module, its needs.
_HOMES = {
    "MixPart": ("training.mix", ()),
    "Round": ("training.options", ("torch", "safetensors")),
    "Studio": ("apps.studio.session", ()),
    "SurveyReview": ("apps.surveys.review", ("scipy",)),
    "adapt": ("adapting.run", ("torch", "safetensors", "torch_pruning", "huggingface_hub")),
    "baseline": ("studies.methods.scoring", ()),
    "calibrate": ("exporting", ()),
    "compare_counts": ("apps.reports.comparison", ()),
    "count_files": ("counting.files", ()),
    "evaluate": ("counting.evaluation", ()),
    "evaluate_bays": ("counting.bay_evaluation", ()),
    "export": ("exporting", ()),
    "import_weights": ("importing", ("torch", "safetensors")),
    "label": ("adapting.labelling", ("torch", "safetensors", "huggingface_hub")),
    "open_studio": ("apps.studio.opening", ("xstatic.pkg.leaflet",)),
    "prune": ("pruning", ("torch", "safetensors", "torch_pruning")),
    "report": ("apps.reports.writing", ()),
    "run_demo": ("demo", ("torch", "safetensors", "torch_pruning")),
    "survey": ("apps.surveys.run", ("scipy", "tifffile")),
    "sweep": ("studies.sweeping", ()),
    "train": ("training.run", ("torch", "safetensors")),
}
# The others need "train".
_EXTRAS = {"open_studio": "studio", "survey": "survey", "SurveyReview": "survey"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'edgecount' has no attribute '{name}'")
    from edgecount_runtime.errors import require

    module, needs = _HOMES[name]
    for dependency in needs:
        require(dependency, _EXTRAS.get(name, "train"))
    return getattr(importlib.import_module(f"edgecount.{module}"), name)
