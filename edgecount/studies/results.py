"""A finished study as JSON, CSV, a page and a plot."""

from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import msgspec

from edgecount.studies.choosing import usable
from edgecount.studies.plot import add, pareto_plot
from edgecount.studies.records import Point, Study, write_record
from edgecount.tables import write_csv
from edgecount_runtime.system import replacing

_COLUMNS = {
    "gmacs": ("GMAC", ".2f"),
    "val_mae": ("Validation MAE", ".2f"),
    "test_mae": ("Test MAE", ".2f"),
    "drift": ("Drift", ".2%"),
    "latency_ms": ("Latency, ms", ".1f"),
    "peak_memory_mb": ("Memory, MiB", ".0f"),
}
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 1000px; margin: 2em auto }
h1 { font-size: 1.5em } h2 { font-size: 1.15em; margin-top: 1.8em }
table { border-collapse: collapse }
th, td { padding: .3em .7em; text-align: right; border-bottom: 1px solid #dde2e8 }
tr :first-child, tr :last-child { text-align: left } .front { font-weight: 600 }
.answer { padding: .8em 1em; background: #eef3fb; border-left: 6px solid #2166c0 }
"""


def write_results(study: Study, folder: Path, answer: str) -> None:
    write_record(folder / "results.json", study)
    rows = [msgspec.structs.asdict(point) for point in study.points]
    write_csv(folder / "results.csv", Point.__struct_fields__, rows)
    page = tostring(_page(study, folder.name, answer), "unicode", method="html")
    _write_text(folder / "results.html", f"<!doctype html>\n{page}")
    if usable(study.points):
        plot = pareto_plot(study.points, "latency_ms")
        _write_text(folder / "pareto.svg", tostring(plot, "unicode"))


def _write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8", errors="replace")


def _page(study: Study, name: str, answer: str) -> Element:
    page, setting = Element("html", lang="en"), study.setting
    head, body = add(page, "head"), add(page, "body")
    add(head, "meta", charset="utf-8")
    add(head, "style", _STYLE)
    for parent, tag in ((head, "title"), (body, "h1")):
        add(parent, tag, f"{name}: accuracy against latency")
    add(body, "p", answer, class_="answer")
    method = (
        f"Chosen and reported on: {study.splits}. Guessing the training mean gives a test MAE of "
        f"{study.baseline_mae:.2f}. Timed on one decoded {setting.frame[0]}×{setting.frame[1]} "
        f"frame, threads: {setting.threads}, on {', '.join(filter(None, study.hardware.values()))}."
    )
    add(body, "p", method)
    for title, cost in (("Latency", "latency_ms"), ("Memory", "peak_memory_mb")):
        if usable(study.points):
            add(body, "h2", title)
            body.append(pareto_plot(study.points, cost))
    add(body, "h2", "All points")
    table = add(body, "table")
    header = add(table, "tr")
    for title in ("Point", *(title for title, _ in _COLUMNS.values()), "Notes"):
        add(header, "th", title)
    for point in sorted(study.points, key=lambda point: (not point.latency_ms, point.latency_ms)):
        _add_row(table, point)
    return page


def _add_row(table: Element, point: Point) -> None:
    row = add(table, "tr", class_="front" if point.latency_front else "")
    add(row, "td", point.label, title=point.bundle)
    for key, (_, form) in _COLUMNS.items():
        add(row, "td", "–" if getattr(point, key) is None else format(getattr(point, key), form))
    notes = {
        "latency front": point.latency_front,
        "memory front": point.memory_front,
        "failed the drift gate": point.passed is False,
        "errors simulated": point.measured == "simulated",
        point.error or "": point.error,
    }
    add(row, "td", ", ".join(note for note, applies in notes.items() if applies))
