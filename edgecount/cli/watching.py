"""`watch`, which counts a video or a camera frame by frame."""

import logging
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

import edgecount_runtime
from edgecount.cli.options import (
    CounterOptions,
    Csv,
    Json,
    check_one_format,
    checked,
    positive,
    with_counter_options,
)
from edgecount.cli.output import fail, print_count, print_json, zone_columns
from edgecount.tables import Record, csv_printer
from edgecount_runtime.outputs import MqttPublisher, parse_address
from edgecount_runtime.streams import DEFAULT_TIMEOUT, parse_raw

log = logging.getLogger(__name__)

_COLUMNS = (
    *("type", "source", "frame", "time", "elapsed", "count", "raw_count", "dropped", "reason"),
    *("width", "height", "model", "model_sha256", "licence", "backend", "precision", "scale"),
    *("tiles", "seconds", "gsd"),
)


def _number(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, callback=positive, help=text)


@with_counter_options
def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            envvar="EDGECOUNT_SOURCE",
            help="A video file, /dev/video0, an rtsp:// address, or - for raw frames on stdin.",
        ),
    ],
    options: CounterOptions,
    # Typer's own complaint would repeat a second camera's address, password and all.
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    raw: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT:WxH",
            callback=checked(parse_raw),
            help="The source is raw frames: nv12, i420, rgb, bgr or grey, as in nv12:1920x1080.",
        ),
    ] = None,
    fps: Annotated[float | None, _number("N", "Count at most this many frames a second.")] = None,
    every_frame: Annotated[
        bool, typer.Option("--every-frame", help="Make a pipe wait, and drop none of its frames.")
    ] = False,
    smooth: Annotated[float | None, _number("SECONDS", "Average counts over this time.")] = None,
    timeout: Annotated[
        float, _number("SECONDS", "Report a gap when no frame comes for this long.")
    ] = DEFAULT_TIMEOUT,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write annotated video: .mp4, .mkv or .avi.")
    ] = None,
    heatmap: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a heat-map picture of each frame.")
    ] = None,
    points: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each frame's positions as x,y CSV.")
    ] = None,
    mqtt: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            callback=checked(parse_address),
            help="Publish each record, as in mqtts://host:8883/topic.",
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
) -> None:
    """Count what is in view of a camera or video, frame by frame."""
    check_one_format(as_json, as_csv)
    if more:
        raise typer.BadParameter("give one source, in quotes; run one watch for each camera")
    stop = _stop_on_signals()
    # Started first, so that the memory budget covers it.
    publisher = MqttPublisher(mqtt) if mqtt else None
    try:
        counter = options.load()
        records = edgecount_runtime.watch(
            counter,
            source,
            raw=raw,
            live=False if every_frame else None,
            fps=fps,
            smooth=smooth,
            timeout=timeout,
            points=points is not None,
            heatmaps=heatmap,
            video=video,
            stop=stop,
        )
        columns = _COLUMNS + zone_columns(counter)
        show = print_json if as_json else csv_printer(columns) if as_csv else _print_frame
        with closing(records):
            _deliver(records, [show, publisher.publish] if publisher else [show], points)
    finally:
        unsent = publisher.close() if publisher else 0
    problem = f"{unsent} records did not reach the MQTT broker"
    if unsent and not stop.is_set():
        fail(f"{problem}; check it, and run this again")
    if unsent:
        log.warning(problem)


def _stop_on_signals() -> threading.Event:
    """The frame in hand is finished, and files are closed. A second signal does not wait."""
    stop = threading.Event()

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handle)
    return stop


def _deliver(
    records: Iterable[dict[str, Any]], outputs: list[Callable[[Record], None]], points: Path | None
) -> None:
    for record in records:
        if points and "points" in record:
            from edgecount.data import write_points

            write_points(points / f"{record['frame']:06d}.csv", record.pop("points"))
        for output in outputs:
            output(record)


def _print_frame(record: Record) -> None:
    if record["type"] == "gap":
        print(f"{'gap':>10}  at {record['elapsed']:.2f} s: {record['reason']}", flush=True)
    else:
        dropped = f", {record['dropped']} dropped" if record["dropped"] else ""
        print_count(record, f"frame {record['frame']} at {record['elapsed']:.2f} s{dropped}")


COMMANDS = (watch,)
