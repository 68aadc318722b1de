"""Every check of a new device in one call, and a report that is short enough to send."""

import logging
from pathlib import Path

import msgspec

from edgecount_runtime.bundle.manifest import open_bundle
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from edgecount_runtime.counting.loading import LoadOptions
from edgecount_runtime.diagnostics.doctor import Diagnosis, diagnose
from edgecount_runtime.diagnostics.timing import FRAME
from edgecount_runtime.diagnostics.verification import FileCheck, VariantCheck, verify
from edgecount_runtime.errors import EdgecountError, ImageError
from edgecount_runtime.outputs.text import printable
from edgecount_runtime.system import hardware
from edgecount_runtime.system.files import check_writable_file, write_file
from edgecount_runtime.system.options import PathName, Positive, checked
from edgecount_runtime.system.processes import DEFAULT_TIMEOUT

log = logging.getLogger(__name__)

_ROW = "{:18}{:>10}{:>8}{:>8}{:>12}{:>10}"


class Checkup(msgspec.Struct, tag="checkup"):
    model: str
    device: Diagnosis
    variants: list[VariantCheck]
    problems: list[str]  # none, if the device is fit to count

    def describe(self) -> str:
        """The report, as plain text. The user's home folder is written as ~."""
        undecided = (check for check in self.variants if check.passed is None)
        findings = [*self.problems, *(check.describe() for check in undecided)]
        outcome = [f"- {finding}" for finding in findings] or ["Every check passed."]
        sections = [[f"edgecount checkup of {self.model}"], outcome, self.device.lines()]
        if self.device.advice:
            sections.append([f"- {advice}" for advice in self.device.advice])
        if self.variants:
            sections.append(self._table())
        text = "\n\n".join("\n".join(map(printable, lines)) for lines in sections)
        return text.replace(f"{Path.home()}/", "~/") + "\n"

    def _table(self) -> list[str]:
        head = _ROW.format("variant", "outcome", "drift", "bias", "latency ms", "peak MiB")
        images = max(check.images for check in self.variants)
        own = any(check.reference for check in self.variants)
        return [
            head,
            *map(_row, self.variants),
            f"Drift is from FP32, on {images} {'images' if own else 'self-test scenes'}.",
            f"Latency and memory are for one frame of {FRAME[0]}x{FRAME[1]}.",
        ]


@checked
def checkup(
    model: PathName = DEFAULT_MODEL,
    options: LoadOptions | None = None,
    images: PathName | None = None,
    report: PathName | None = None,
    timeout: Positive = DEFAULT_TIMEOUT,
) -> Checkup:
    """Run `diagnose` and `verify`. What is wrong with the device is in the result, not raised.

    Args:
        model: A bundle's folder, or the name of a shipped model.
        options: As for `load`. A back end or a precision left out means each one that is here.
        images: A folder of images to measure drift on. By default the self-test's scenes.
        report: A text file to write the outcome to.
        timeout: The seconds that one step may take, after which a back end counts as hung.
    """
    name = open_bundle(model).name
    if report is not None:
        check_writable_file(Path(report))
    found = Checkup(name, diagnose(timeout), [], [])
    gpu = found.device.backends["tensorrt"]
    if hardware.has_nvidia_gpu() and not gpu.works:
        found.problems.append(f"the GPU cannot be used: {gpu.detail}")
    try:
        for check in verify(model, options, images, timeout=timeout):
            _add(found, check)
    except ImageError:
        raise
    except EdgecountError as error:
        found.problems.append(str(error))
    if report is not None:
        write_file(Path(report), found.describe())
    return found


def _add(found: Checkup, check: FileCheck | VariantCheck) -> None:
    if isinstance(check, FileCheck):
        found.problems += check.errors
        return
    log.info("Checked %s %s", check.backend, check.precision)
    found.variants.append(check)
    if check.passed is False:
        found.problems.append(check.describe())


def _row(check: VariantCheck) -> str:
    label = f"{check.backend} {check.precision}"
    if check.self_test is None:
        return _ROW.format(label, "not run", *"----")
    drift = (f"{check.drift.mean:.2%}", f"{check.drift.bias:+.2%}") if check.drift else "--"
    cost = f"{check.latency_ms:.1f}", f"{check.peak_memory_mb:.0f}"
    return _ROW.format(label, check.outcome, *drift, *cost)
