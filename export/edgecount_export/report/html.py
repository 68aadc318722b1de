"""Writing `report.json`, and `report.html`, which needs no other file and no script."""

import base64
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import cv2
import msgspec
import numpy as np

from edgecount_export.report.measure import Difference
from edgecount_export.report.schema import Report
from edgecount_runtime.bundle import FEWEST_OBJECTS
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot, write_page

_GATE_COLOUR = "#1a7f3722"


def write_report(folder: Path, report: Report, worst: Sequence[Difference]) -> None:
    (folder / "report.json").write_bytes(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    write_page(
        folder / "report.html",
        Path(__file__).with_name("report.html"),
        name=folder.name,
        report=report,
        fewest_objects=FEWEST_OBJECTS,
        plot=_plot(report),
        worst=[(item, _difference_picture(item.cells)) for item in worst],
    )


def _plot(report: Report) -> Plot:
    """Each reduced-precision variant's error on each image, against the FP32 count."""
    reference = np.array(report.reference_counts)
    rows = [row for row in report.variants if row.precision != "fp32"]
    x = Axis.linear("FP32 count", reference.max())
    gate = report.max_drift * x.high
    largest = max([gate, *(np.abs(row.counts - reference).max() for row in rows)])
    plot = Plot(x, Axis.linear("variant − FP32", largest, signed=True), height=240)
    plot.area([(0, 0), (x.high, gate), (x.high, -gate)], _GATE_COLOUR)
    for row, colour in zip(rows, cycle(COLOURS), strict=False):
        shape = "circle" if row.precision == "int8" else "square"
        plot.explain(row.label, colour, shape, filled=False)
        for place in zip(reference, row.counts - reference, strict=True):
            plot.mark(place, colour, shape, filled=False)
    return plot


def _difference_picture(cells: np.ndarray) -> str:
    """Red where the variant counts more, blue where less. No photo goes into a report."""
    level = cells / max(float(np.abs(cells).max()), 1e-9)
    more, less = level.clip(0)[..., None], (-level).clip(0)[..., None]
    picture = 255 - more * (255, 215, 50) - less * (60, 160, 255)  # BGR
    return base64.b64encode(cv2.imencode(".png", picture.astype(np.uint8))[1].tobytes()).decode()
