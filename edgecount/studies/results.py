"""A finished study as JSON, CSV, a page and a plot."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import msgspec

from edgecount.studies.choosing import front, usable
from edgecount.studies.records import Point, Study, write_record
from edgecount.tables import write_csv
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot, write_page
from edgecount_runtime.system import replacing

_GREY, _FRONT = "#586374", "#9aa4b2"
_SHAPES = {"openvino": "circle", "onnxruntime": "square", "tensorrt": "diamond"}
_COSTS = {"latency_ms": "median latency, ms", "peak_memory_mb": "peak memory, MiB"}


def write_results(study: Study, folder: Path, answer: str) -> None:
    write_record(folder / "results.json", study)
    rows = [msgspec.structs.asdict(point) for point in study.points]
    write_csv(folder / "results.csv", Point.__struct_fields__, rows)
    plots = {cost: _pareto_plot(study.points, cost) for cost in _COSTS if usable(study.points)}
    write_page(
        folder / "results.html",
        Path(__file__).with_name("results.html"),
        name=folder.name,
        study=study,
        answer=answer,
        plots=plots,
        points=sorted(study.points, key=lambda point: (not point.latency_ms, point.latency_ms)),
    )
    if plots:
        with replacing(folder / "pareto.svg") as scratch:
            scratch.write_text(f"{plots['latency_ms']}\n", encoding="utf-8", errors="replace")


def _pareto_plot(points: Sequence[Point], cost: str) -> Plot:
    """Test error is drawn, and the line joins the points that validation put on the front."""

    def place(point: Point) -> tuple[float, float]:
        return getattr(point, cost), point.test_mae or 0

    shown, best = usable(points), front(points, cost)
    costs, errors = zip(*map(place, shown), strict=True)
    # Logarithmic, since a study's points often differ tenfold.
    plot = Plot(Axis.logarithmic(_COSTS[cost], costs), Axis.logarithmic("test MAE", errors))
    plot.line(map(place, best), _FRONT)
    colours = dict(zip(dict.fromkeys(map(_series, shown)), cycle(COLOURS), strict=False))
    for point in shown:
        colour, shape = colours[_series(point)], _SHAPES[point.backend]
        plot.mark(place(point), colour, shape, point.precision == "int8", point.label)
    for point in best:
        if point.scale != 1:
            plot.label(place(point), f"scale {point.scale:g}")
    for name, colour in colours.items():
        plot.explain(name, colour, "line")
    for backend, is_int8 in sorted({(point.backend, point.precision == "int8") for point in shown}):
        plot.explain(
            f"{backend} {'int8' if is_int8 else 'float'}", _GREY, _SHAPES[backend], is_int8
        )
    plot.explain("front, chosen on validation", _FRONT, "line")
    return plot


def _series(point: Point) -> str:
    return point.model + ("" if point.macs == 1 else f", {point.macs:g} of MACs")
