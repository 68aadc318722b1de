"""Writing `report.json`, and `report.html`, which needs no other file and no script."""

import base64
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import jinja2
import msgspec
import numpy as np

from edgecount_export.report.measure import Difference
from edgecount_export.report.schema import Report

_WIDTH, _HEIGHT = 760, 240  # of the plot's inside


def write_report(folder: Path, report: Report, worst: Sequence[Difference]) -> None:
    (folder / "report.json").write_bytes(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("edgecount_export", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["show"] = lambda value, form: "–" if value is None else format(value, form)
    page = templates.get_template("report.html").render(
        name=folder.name,
        report=report,
        plot=_plot(report),
        worst=[(item, _difference_picture(item.cells)) for item in worst],
    )
    (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")


def _plot(report: Report) -> dict[str, Any]:
    """Each reduced-precision variant's error against the FP32 count, in SVG coordinates."""
    reference = np.array(report.reference_counts)
    errors = {v.label: v.counts - reference for v in report.variants if v.precision != "fp32"}
    right = _round_number(reference.max())
    top = _round_number(
        max([report.max_drift * right, *(np.abs(e).max() for e in errors.values())])
    )

    def place(count: float, error: float) -> tuple[float, float]:
        return round(count / right * _WIDTH, 1), round((1 - error / top) * _HEIGHT / 2, 1)

    gate = report.max_drift * right
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "gate": [place(0, 0), place(right, gate), place(right, -gate)],
        "x_ticks": [(place(x, 0)[0], f"{x:g}") for x in np.linspace(0, right, 5)],
        "y_ticks": [(place(0, y)[1], f"{y:+g}" if y else "0") for y in np.linspace(-top, top, 5)],
        "series": {label: list(map(place, reference, values)) for label, values in errors.items()},
    }


def _round_number(value: float) -> float:
    """The next number up that divides into four tidy steps."""
    unit = 10 ** math.floor(math.log10(max(value, 0.01)))
    return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= value)


def _difference_picture(cells: np.ndarray) -> str:
    """Red where the variant counts more, blue where less. No photo goes into a report."""
    level = cells / max(float(np.abs(cells).max()), 1e-9)
    more, less = level.clip(0)[..., None], (-level).clip(0)[..., None]
    picture = 255 - more * (255, 215, 50) - less * (60, 160, 255)  # BGR
    return base64.b64encode(cv2.imencode(".png", picture.astype(np.uint8))[1].tobytes()).decode()
