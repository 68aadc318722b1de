"""A finished study as JSON, CSV, a page and a plot."""

from itertools import cycle
from pathlib import Path

import msgspec

from edgecount.studies.choosing import front, usable
from edgecount.studies.records import Point, Study, write_record
from edgecount.tables import write_csv
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot, write_page
from edgecount_runtime.system import replacing

_GREY, _FRONT, _GUESS = "#586374", "#9aa4b2", "#1c2430"
_SHAPES = {"openvino": "circle", "onnxruntime": "square", "tensorrt": "diamond"}
_COSTS = {"latency_ms": "median latency, ms", "peak_memory_mb": "peak memory, MiB"}


def write_results(study: Study, folder: Path, answer: str) -> None:
    write_record(folder / "results.json", study)
    rows = [_as_row(point) for point in study.points]
    write_csv(folder / "results.csv", tuple({key: None for row in rows for key in row}), rows)
    plots = {cost: _pareto_plot(study, cost) for cost in _COSTS if usable(study.points)}
    write_page(
        folder / "results.html",
        Path(__file__).with_name("results.html"),
        name=folder.name,
        study=study,
        answer=answer,
        plots=plots,
        classes=list({name: None for point in study.points for name in point.classes}),
        points=sorted(study.points, key=lambda point: (not point.latency_ms, point.latency_ms)),
    )
    if plots:
        with replacing(folder / "pareto.svg") as scratch:
            scratch.write_text(f"{plots['latency_ms']}\n", encoding="utf-8", errors="replace")


def _as_row(point: Point) -> dict[str, object]:
    row = msgspec.structs.asdict(point)
    for name, score in row.pop("classes").items():
        row |= {f"classes.{name}.mae": score.mae, f"classes.{name}.f1": score.f1}
    for run in row.pop("runs"):
        row |= {f"seeds.{run.seed}.{key}": getattr(run, key) for key in ("val_mae", "test_mae")}
    return row


def _pareto_plot(study: Study, cost: str) -> Plot:
    """Test error is drawn, and the line joins the points that validation put on the front."""

    def place(point: Point) -> tuple[float, float]:
        return getattr(point, cost), point.test_mae or 0

    shown, best, guess = usable(study.points), front(study.points, cost), study.baseline_mae
    costs = [getattr(point, cost) for point in shown]
    errors = [
        guess,
        *(e for p in shown for e in (p.test_mae, p.test_mae_low, p.test_mae_high) if e),
    ]
    # Logarithmic, since a study's points often differ tenfold.
    plot = Plot(Axis.logarithmic(_COSTS[cost], costs), Axis.logarithmic("test MAE", errors))
    plot.line([(plot.x.low, guess), (plot.x.high, guess)], _GUESS)
    plot.line(map(place, best), _FRONT)
    colours = dict(zip(dict.fromkeys(map(_series, shown)), cycle(COLOURS), strict=False))
    for point in shown:
        colour, shape = colours[_series(point)], _SHAPES[point.backend]
        if point.test_mae_low is not None and point.test_mae_high is not None:
            across = getattr(point, cost)
            plot.line([(across, point.test_mae_low), (across, point.test_mae_high)], colour)
        plot.mark(place(point), colour, shape, point.precision == "int8", point.label)
    for point in best:
        if point.scale not in (1, None):
            plot.label(place(point), f"scale {point.scale:g}")
    for name, colour in colours.items():
        plot.explain(name, colour, "line")
    for backend, is_int8 in sorted({(point.backend, point.precision == "int8") for point in shown}):
        plot.explain(
            f"{backend} {'int8' if is_int8 else 'float'}", _GREY, _SHAPES[backend], is_int8
        )
    plot.explain("front, chosen on validation", _FRONT, "line")
    plot.explain("guessing the mean", _GUESS, "line")
    return plot


def _series(point: Point) -> str:
    return point.model + ("" if point.macs == 1 else f", {point.macs:g} of MACs")
