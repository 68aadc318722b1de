"""How many parking bays a model gets right, against zones files whose bays have a `truth`."""

from collections import Counter as Tally
from pathlib import Path
from typing import Any

from edgecount.counting.evaluation import Evaluation
from edgecount.progress import progress_bar
from edgecount_runtime import Counter, EdgecountError
from edgecount_runtime.images import list_images
from edgecount_runtime.system import PathName, checked
from edgecount_runtime.zones import Zones, read_zones

_TRUTHS = dict.fromkeys(["taken", "occupied", "true", "yes", "1"], True)
_TRUTHS |= dict.fromkeys(["free", "empty", "vacant", "false", "no", "0"], False)
_OUTCOMES = ("right", "called_free", "called_taken", "unknown")


@checked
def evaluate_bays(
    counter: Counter, images: PathName, zones: PathName, zones_size: tuple[int, int] | None = None
) -> Evaluation:
    """Compare each bay's state with its `truth`, which is "taken" or "free".

    A bay with no truth is left out, and one that the model cannot see is not right.

    Args:
        counter: From `edgecount_runtime.load`.
        images: An image, or a folder of them.
        zones: Its zones file, or a folder with a GeoJSON file of each image's name.
        zones_size: The width and height that they were drawn on, in place of the files'.
    """
    pairs = [(image, read_zones(file, zones_size)) for image, file in _pairs(images, zones)]
    truths = [_truths(drawn) for _, drawn in pairs]
    rows: list[dict[str, Any]] = []
    with progress_bar("Evaluating", log_lines=False) as show:
        for (image, drawn), truth in zip(pairs, truths, strict=True):
            show(len(rows) / len(pairs), "")
            rows.append(_score(image, counter.count(image, zones=drawn).zones, truth))
    totals = {key: sum(row[key] for row in rows) for key in ("bays", *_OUTCOMES)}
    summary = {"images": len(rows), **totals, "accuracy": totals["right"] / totals["bays"]}
    return Evaluation(summary | counter.describe(), rows)


def _pairs(images: PathName, zones: PathName) -> list[tuple[Path, Path]]:
    """A truth holds for one moment, so each zones file is paired with one image."""
    images, zones = Path(images), Path(zones)
    files = [zones]
    if zones.is_dir():
        listed = (path for path in sorted(zones.iterdir()) if not path.name.startswith("."))
        files = [path for path in listed if path.suffix.lower() in (".geojson", ".json")]
    if not files:
        raise EdgecountError(f"{zones} holds no GeoJSON file; give one for each image")
    if not images.is_dir() and not zones.is_dir():
        return [(images, zones)]
    found = list_images(images) if images.is_dir() else [images]
    found = [path for path in found if path.parent.name != "masks"]
    pairs = []
    for file in files:
        own = [path for path in found if path.stem == file.stem]
        if len(own) > 1 or (images.is_dir() and not own):
            raise EdgecountError(
                f"{images} holds {len(own)} images named {file.stem}, and {file} needs one; "
                "name each zones file after the image that its truth is for"
            )
        pairs += [(image, file) for image in own]
    return pairs or [(images, zones / f"{images.stem}.geojson")]  # which will be reported missing


def _truths(zones: Zones) -> dict[str, bool]:
    known = [zone for zone in zones.zones if zone.truth]
    if not known:
        raise EdgecountError(
            f'{zones.path} has no bay with a truth; add "truth": "taken" or "free" to their '
            "properties, or drop `zones` to compare whole images with their labels"
        )
    for zone in known:
        if zone.capacity != 1 or zone.truth.lower() not in _TRUTHS:
            raise EdgecountError(
                f"{zones.path}: {zone.name!r} has the truth {zone.truth!r}; "
                'give "taken" or "free", and only to bays, whose capacity is 1'
            )
    return {zone.name: _TRUTHS[zone.truth.lower()] for zone in known}


def _score(image: Path, zones: dict[str, Any], truth: dict[str, bool]) -> dict[str, Any]:
    names = {None: "unknown", False: "called_free", True: "called_taken"}
    states = {name: zones[name]["occupied"] for name in truth}
    wrong = [name for name in truth if states[name] is not truth[name]]
    tally = Tally(names[states[name]] for name in wrong)
    tally["right"] = len(truth) - len(wrong)
    figures = {key: tally[key] for key in _OUTCOMES}
    return {"source": str(image), "bays": len(truth), **figures, "wrong": ", ".join(wrong)}
