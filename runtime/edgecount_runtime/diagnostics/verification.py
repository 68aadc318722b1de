"""Checking a bundle on the device: its files, its self-test, and its drift on real images."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from edgecount_runtime.backends import BACKENDS
from edgecount_runtime.bundle.gate import FEWEST_OBJECTS
from edgecount_runtime.bundle.manifest import Bundle, Variant, open_bundle
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counting.loading import LoadOptions
from edgecount_runtime.counting.self_test import SelfTest, run_self_test
from edgecount_runtime.diagnostics.timing import (
    FRAME,
    hardware_of,
    sample_frame,
    size_mb,
    time_frames,
)
from edgecount_runtime.diagnostics.variants import VariantRunner, load_as_count_does
from edgecount_runtime.errors import BundleError, EdgecountError, ImageError
from edgecount_runtime.images import image_size, list_images
from edgecount_runtime.metrics import Drift, drift
from edgecount_runtime.metrics.agreement import (
    Agreement,
    ClassDrift,
    ObjectDrift,
    Prediction,
    compare,
)
from edgecount_runtime.system.options import NotNegative, PathName, Positive, checked
from edgecount_runtime.system.processes import DEFAULT_TIMEOUT

OUTCOMES = {True: "passed", False: "FAILED", None: "undecided"}
_PIXELS_PER_STEP = 10e6
_REFERENCE_ORDER = ("onnxruntime", "openvino", "tensorrt")


class FileCheck(msgspec.Struct, tag="files"):
    files: int
    passed: bool
    errors: list[str]


class VariantCheck(msgspec.Struct, tag="variant", kw_only=True):
    """The keys of a variant in `report.json`, as they are on this device."""

    backend: str
    precision: str
    measured: str = "executed"
    passed: bool | None = False  # None: it works here, but too few objects have judged its drift
    error: str | None = None  # why it has not passed
    self_test: SelfTest | None = None
    images: int = 0  # the user's, or else the self-test's
    drift: Drift | None = None
    reference: str | None = None  # the variant that counted the user's images in FP32
    int8_mac_share: float | None = None  # as exported
    latency_ms: float | None = None
    peak_memory_mb: float | None = None
    size_mb: float | None = None
    hardware: dict[str, str] = {}
    classes: dict[str, ClassDrift] = {}  # this and the next are of the user's images
    objects: ObjectDrift | None = None

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.passed]

    def describe(self) -> str:
        """Why it has not passed."""
        return f"{self.backend} {self.precision} {self.outcome.lower()}: {self.error}"


class _Expected(NamedTuple):
    """FP32's result for one of the user's images."""

    prediction: Prediction
    found_scale: float | None  # at which every variant then counts it


class _ReportRow(msgspec.Struct):
    backend: str
    precision: str
    int8_mac_share: float


class _Report(msgspec.Struct):
    """What we need of `report.json`, which a device may do without."""

    max_drift: float | None = None
    variants: list[_ReportRow] = []


@checked
def verify(
    model: PathName = DEFAULT_MODEL,
    options: LoadOptions | None = None,
    images: PathName | None = None,
    max_drift: NotNegative | None = None,
    timeout: Positive = DEFAULT_TIMEOUT,
) -> Iterator[FileCheck | VariantCheck]:
    """Check a bundle on this device, and yield the outcome for its files and for each variant.

    Each variant runs in a process of its own, so a back end that crashes or hangs only fails.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        options: As for `load`. A back end or a precision left out means each one that is here.
        images: A folder of images on which to measure each variant's drift from FP32.
        max_drift: The most mean drift that passes, as a fraction. By default, export's limit.
        timeout: The seconds that one step may take, after which a back end counts as hung.
    """
    bundle = open_bundle(model)
    runner = VariantRunner(bundle, options, timeout)
    paths = [] if images is None else _image_paths(Path(images))
    files = _check_files(bundle)
    yield files
    if not files.passed:
        return
    report = _read_report(bundle)
    shares = {(row.backend, row.precision): row.int8_mac_share for row in report.variants}
    steps = sum(1 + math.prod(image_size(path)) / _PIXELS_PER_STEP for path in paths)
    reference, expected = _reference(runner, paths, steps) if paths else (None, [])
    limits = (max_drift, bundle.manifest.max_drift, report.max_drift)
    limit = next((each for each in limits if each is not None), bundle.manifest.readout.max_drift)
    for variant in runner.variants():
        try:
            runner.build(variant, runner.options)
            arguments = (bundle, variant, runner.options, paths, expected, limit)
            check = runner.run(variant, _check_variant, *arguments, steps=steps)
        except EdgecountError as error:
            yield VariantCheck(
                backend=variant.backend, precision=variant.precision, error=str(error)
            )
            continue
        check.reference = reference
        check.int8_mac_share = shares.get((variant.backend, variant.precision))
        yield check


def _image_paths(images: Path) -> list[Path]:
    paths = list_images(images) if images.is_dir() else [images]
    if not paths or not images.exists():
        raise ImageError(f"there are no images at {images}; give a folder of the real scene")
    return paths


def _check_files(bundle: Bundle) -> FileCheck:
    """All of them, whichever back ends are here."""
    manifest, errors = bundle.manifest, []
    files = {item for variant in manifest.variants for item in variant.files.items()}
    files.update((scene.file, scene.sha256) for scene in manifest.self_test)
    files.update(manifest.bay_reader.items())
    for name, digest in sorted(files):
        try:
            bundle.checked_file(name, digest)
        except BundleError as error:
            errors.append(str(error))
    return FileCheck(len(files), not errors, errors)


def _read_report(bundle: Bundle) -> _Report:
    try:
        return msgspec.json.decode((bundle.folder / "report.json").read_bytes(), type=_Report)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return _Report()


def _reference(
    runner: VariantRunner, paths: Sequence[Path], steps: float
) -> tuple[str, list[_Expected]]:
    """From the first back end that can run the FP32 file: on a CPU, if there is one that works."""
    bundle, errors = runner.bundle, []
    floats = {v.backend: v for v in bundle.manifest.variants if v.precision == "fp32"}
    for variant in (floats[backend] for backend in _REFERENCE_ORDER if backend in floats):
        on_gpu = BACKENDS[variant.backend].needs_cuda
        options = runner.options if on_gpu else msgspec.structs.replace(runner.options, device=None)
        try:
            runner.build(variant, options)
            arguments = (bundle, variant, options, paths)
            return variant.label, runner.run(variant, _count, *arguments, steps=steps)
        except ImageError:
            raise
        except EdgecountError as error:
            errors.append(error)
    raise errors[0] if errors else BundleError(f"{bundle.folder} has no FP32 file; export it again")


def _count(
    bundle: Bundle, variant: Variant, options: LoadOptions, paths: Sequence[Path]
) -> list[_Expected]:
    results = map(load_as_count_does(bundle, variant, options, find_scale=True).count, paths)
    return [
        _Expected(Prediction.of(result), result.scale if result.scale_source == "objects" else None)
        for result in results
    ]


def _check_variant(
    bundle: Bundle,
    variant: Variant,
    options: LoadOptions,
    paths: Sequence[Path],
    expected: list[_Expected],
    limit: float,
) -> VariantCheck:
    counter = load_as_count_does(bundle, variant, options)
    test = run_self_test(counter)
    timing = time_frames(counter, sample_frame(bundle, *FRAME), seconds=0.2)
    in_float = [scene.count for scene in bundle.manifest.self_test]
    check = VariantCheck(
        backend=variant.backend,
        precision=variant.precision,
        self_test=test,
        images=len(paths) or len(test.counts),
        drift=drift(test.counts, in_float) if test.counts else None,
        latency_ms=timing.latency_ms,
        peak_memory_mb=timing.peak_memory_mb,
        size_mb=size_mb(bundle.folder, variant),
        hardware=hardware_of(counter),
    )
    agreement = None
    if paths:
        found = [
            Prediction.of(counter.count(path, scale=each.found_scale))
            for path, each in zip(paths, expected, strict=True)
        ]
        agreement = compare(found, [each.prediction for each in expected])
        check.drift, check.classes = agreement.drift, agreement.classes
        check.objects = agreement.objects
    check.passed, check.error = _verdict(variant, test, agreement, limit)
    return check


def _verdict(
    variant: Variant, test: SelfTest, agreement: Agreement | None, limit: float
) -> tuple[bool | None, str | None]:
    """Never better than export's: the self-test shows only that it counts as it did there."""
    if not test.passed:
        return False, test.describe()
    if agreement and (faults := agreement.faults(limit)):
        return False, f"it {faults[0]}"
    if variant.passed is False:
        return False, "it failed its gate at export; see report.html"
    if variant.passed is None:
        return None, "export left its gate undecided; see report.html"
    if agreement and not agreement.can_be_judged:
        return None, f"the images hold fewer than {FEWEST_OBJECTS} objects; add more"
    return True, None
