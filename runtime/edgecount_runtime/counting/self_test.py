"""Whether a variant counts the bundle's own scenes here as it did when it was exported."""

import msgspec
import numpy as np

from edgecount_runtime.bundle.manifest import SceneResult
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.options import CountOptions
from edgecount_runtime.detection.collectors import AllObjects
from edgecount_runtime.geometry.objects import Objects

_OBJECTS_KEPT = 10  # of each scene: the strongest, which rounding cannot take under the threshold
_LOWERED_THRESHOLD = 0.5  # and should it, they are still looked for at this share of it
_CELLS_AWAY = 0.5
_SIZE_RATIO = 1.15
# Where two cells or two classes nearly tie, rounding can decide for the other.
_SHARE_THAT_MAY_DIFFER = 0.2


class SelfTest(msgspec.Struct):
    counts: list[float]
    expected: list[float]
    passed: bool
    faults: list[str] = []  # of classes and positions

    def describe(self) -> str:
        if not self.expected:
            return "the bundle has no self-test"
        if self.faults:
            return f"in the self-test, {self.faults[0]}"
        counts, expected = (
            ", ".join(f"{count:.1f}" for count in row) for row in (self.counts, self.expected)
        )
        return f"it counted {counts} in the self-test, against {expected} at export"


def count_scenes(counter: Counter) -> list[SceneResult]:
    """What `counter` finds in each self-test scene of its bundle, for export to record."""
    return [scene for scene, _ in _count_scenes(counter)]


def run_self_test(counter: Counter) -> SelfTest:
    """Against the variant's own results, so that drift which the gate accepted is not a fault."""
    manifest, variant = counter.bundle.manifest, counter.variant
    found = _count_scenes(counter)
    counts = [scene.count for scene, _ in found]
    expected = (
        variant.self_test_counts
        or [scene.count for scene in variant.self_test_results]
        or [scene.count for scene in manifest.self_test]
    )
    share, objects = manifest.readout.self_test_tolerance
    if not len(counts) == len(expected) > 0 or any(
        abs(count - wanted) > max(share * wanted, objects)
        for count, wanted in zip(counts, expected, strict=True)
    ):
        return SelfTest(counts, expected, False)
    faults = []
    for (scene, candidates), wanted in zip(found, variant.self_test_results, strict=False):
        tolerance = max(share * wanted.count, objects)
        faults += _class_faults(counter.classes, scene, wanted, tolerance)
        faults += _object_faults(candidates, wanted, counter.detector.stride)
    return SelfTest(counts, expected, not faults, faults)


def _count_scenes(counter: Counter) -> list[tuple[SceneResult, Objects]]:
    """Each scene's result at scale 1, with its weaker objects too."""
    bundle, found = counter.bundle, []
    threshold = counter.detector.threshold
    weak = [] if threshold is None else [AllObjects(_LOWERED_THRESHOLD * threshold)]
    plain = Counter(counter.model, counter.budget, CountOptions())
    for scene in bundle.manifest.self_test:
        result = plain.count(bundle.checked_file(scene.file, scene.sha256), collectors=weak)
        recorded = SceneResult(result.count, list(result.classes.values()))
        if result.objects is not None:
            recorded.objects = _strongest(result.objects)
        found.append((recorded, weak[0].objects if weak else Objects.of()))
    return found


def _strongest(objects: Objects) -> list[tuple[float, float, float, float, int, float]]:
    kept = objects[np.argsort(-objects.score, kind="stable")[:_OBJECTS_KEPT]]
    table = np.column_stack([kept.xy, np.nan_to_num(kept.size), kept.class_id, kept.score])
    return [
        (x, y, width, height, int(class_id), score)
        for x, y, width, height, class_id, score in table.round(2).tolist()
    ]


def _class_faults(
    names: list[str], scene: SceneResult, wanted: SceneResult, tolerance: float
) -> list[str]:
    return [
        f"it counted {count:.1f} of the class {name}, against {expected:.1f} at export"
        for name, count, expected in zip(names, scene.classes, wanted.classes, strict=False)
        if abs(count - expected) > tolerance
    ]


def _object_faults(candidates: Objects, wanted: SceneResult, stride: int) -> list[str]:
    lost = 0
    for x, y, width, height, class_id, _ in wanted.objects:
        same = np.linalg.norm(candidates.xy - (x, y), axis=1) <= _CELLS_AWAY * stride
        same &= candidates.class_id == class_id
        if width and height:
            ratios = candidates.size / (width, height)
            same &= np.logical_and.reduce(np.maximum(ratios, 1 / ratios) <= _SIZE_RATIO, axis=1)
        lost += not same.any()
    if lost <= max(_SHARE_THAT_MAY_DIFFER * len(wanted.objects), 1):
        return []
    return [f"{lost} of {len(wanted.objects)} objects differ from export's in place, size or class"]
