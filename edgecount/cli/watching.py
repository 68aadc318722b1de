"""`watch`, which counts a video or a camera frame by frame."""

import errno
import logging
import os
import signal
import sys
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
    FocalLength,
    Json,
    Overwrite,
    check_one_format,
    checked,
    positive,
    with_counter_options,
)
from edgecount.cli.output import (
    class_columns,
    fail,
    print_count,
    print_json,
    space_columns,
    zone_columns,
)
from edgecount.tables import Record, csv_printer, printable
from edgecount_runtime import Counter
from edgecount_runtime.outputs import MqttPublisher, parse_address
from edgecount_runtime.streams import (
    DEFAULT_FROZEN_AFTER,
    DEFAULT_HOLD,
    DEFAULT_INTERVAL,
    DEFAULT_TIMEOUT,
    PointFiles,
    flow_rows,
    parse_raw,
    without_secrets,
)
from edgecount_runtime.telemetry import check_address, find_subtitles

log = logging.getLogger(__name__)

_COLUMNS = (
    *("type", "source", "frame", "time", "elapsed", "count", "raw_count", "dropped", "reason"),
    *("width", "height", "model", "model_sha256", "licence", "backend", "precision", "scale"),
    *("tiles", "seconds", "gsd"),
)
_AERIAL_COLUMNS = ("telemetry", "latitude", "longitude", "camera_height", "heading")
_LINE_COLUMNS = ("line", "direction", "track", "class", "start", "end", "coverage", "crossings")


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
        Path | None, typer.Option(metavar="DIR", help="Write each frame's objects as CSV.")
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
    overwrite: Overwrite = False,
    source_fps: Annotated[
        float | None, _number("N", "The frame rate of a raw or bare recording.")
    ] = None,
    interval: Annotated[
        float, _number("SECONDS", "With lines, the time that each flow record covers.")
    ] = DEFAULT_INTERVAL,
    hold: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0, help="A space changes when that lasts this long."),
    ] = DEFAULT_HOLD,
    count_blind: Annotated[
        bool,
        typer.Option("--count-blind", help="Count black, covered, garbled and frozen frames too."),
    ] = False,
    frozen_after: Annotated[
        float, _number("SECONDS", "A live picture that never changes is a gap after this long.")
    ] = DEFAULT_FROZEN_AFTER,
    mqtt_changes: Annotated[
        bool, typer.Option("--mqtt-changes", help="Publish a frame only if it changes the state.")
    ] = False,
    home_assistant: Annotated[
        bool, typer.Option("--home-assistant", help="Announce sensors to Home Assistant, by MQTT.")
    ] = False,
    mavlink: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            callback=checked(check_address),
            help="Take the pose from this autopilot, and send it the count: udpin:HOST:PORT.",
        ),
    ] = None,
    focal_length: FocalLength = None,
) -> None:
    """Count what is in view of a camera or video, its free bays, and what crosses its lines."""
    check_one_format(as_json, as_csv)
    if more:
        raise typer.BadParameter("give one source, in quotes; run one watch for each camera")
    if (mqtt_changes or home_assistant) and not mqtt:
        raise typer.BadParameter("--mqtt-changes and --home-assistant need a broker; give --mqtt")
    stop = threading.Event()
    _stop_on("SIGTERM", stop)
    _stop_on("SIGHUP", stop)
    publisher = None
    if mqtt:  # started first, so that the memory budget covers it
        publisher = MqttPublisher(
            mqtt,
            changes_only=mqtt_changes,
            home_assistant=home_assistant,
            name=without_secrets(source),
        )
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
            heatmaps=heatmap,
            video=video,
            stop=stop,
            source_fps=source_fps,
            interval=interval,
            hold=hold,
            count_blind=count_blind,
            frozen_after=frozen_after,
            mavlink=mavlink,
            focal_length=focal_length,
            stages=[PointFiles(counter, points, overwrite)] if points else [],
        )
        _stop_on("SIGINT", stop)
        aerial = bool(mavlink or find_subtitles(Path(source)))
        show = print_json if as_json else _csv_printer(counter, aerial) if as_csv else _print_record
        with closing(records):
            _deliver(records, show, publisher, stop)
    finally:
        unsent = publisher.close() if publisher else 0
    problem = f"{unsent} records did not reach the MQTT broker"
    if unsent and not stop.is_set():
        fail(f"{problem}; check it, and run this again")
    if unsent:
        log.warning(problem)


def _stop_on(name: str, stop: threading.Event) -> None:
    """The frame in hand is finished, and files are closed. A second signal does not wait."""

    def handle(number: int, _frame: object) -> None:
        # One hang-up may come twice: from the terminal, and from the shell.
        signal.signal(number, signal.SIG_IGN if name == "SIGHUP" else signal.SIG_DFL)
        stop.set()

    number = getattr(signal, name, None)
    under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
    if number and not under_nohup:
        signal.signal(number, handle)


def _deliver(
    records: Iterable[Record],
    show: Callable[[Record], None],
    publisher: MqttPublisher | None,
    stop: threading.Event,
) -> None:
    for record in records:
        if publisher:
            publisher.publish(record)
        try:
            show(record)
        except OSError as error:
            # The signal that stopped us may have taken the terminal, or the next command, away.
            if not (stop.is_set() and error.errno in (errno.EIO, errno.EPIPE)):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _csv_printer(counter: Counter, aerial: bool) -> Callable[[Record], None]:
    """A `flow` record takes a row for each line and direction."""
    zones = counter.zones.zones if counter.zones else []
    columns = _COLUMNS + zone_columns(counter) + space_columns(counter) + class_columns(counter)
    columns += tuple(f"{zone.name}.since" for zone in zones if zone.capacity == 1)
    columns += _AERIAL_COLUMNS if aerial else ()
    has_lines = counter.zones and counter.zones.lines
    write = csv_printer(columns + _LINE_COLUMNS if has_lines else columns)

    def show(record: Record) -> None:
        for row in flow_rows(record) if record["type"] == "flow" else [record]:
            write(row)

    return show


def _print_record(record: Record) -> None:
    kind, when = record["type"], f"at {record['elapsed']:.2f} s"
    if kind == "count":
        dropped = f", {record['dropped']} dropped" if record["dropped"] else ""
        print_count(record, f"frame {record['frame']} {when}{dropped}")
        return
    if kind == "flow":
        text = _describe_flow(record)
    elif kind == "crossing":
        text = f"{when}: {record['class']} over {record['line']}, {record['direction']}"
    else:
        text = f"{when}: {record['reason']}"
    print(f"{kind:>10}  {printable(text)}", flush=True)


def _describe_flow(record: Record) -> str:
    start, end = (
        at if isinstance(at, str) else f"{at:g} s" for at in (record["start"], record["end"])
    )
    figures = [
        f"{row['line']} {row['direction']} {row['crossings']}"
        for row in flow_rows(record)
        if row["crossings"] is not None
    ]
    return f"{start} to {end}, {record['coverage']:.0%} seen: {', '.join(figures) or 'unknown'}"


COMMANDS = (watch,)
