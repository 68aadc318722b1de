"""`watch`, which counts a video or a camera frame by frame."""

import errno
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
    check_one_format,
    checked,
    positive,
    with_counter_options,
)
from edgecount.cli.output import (
    fail,
    print_json,
    print_written,
    printing,
)
from edgecount.cli.records import print_check, print_record, stream_csv_printer
from edgecount.tables import Record, printable
from edgecount_runtime import Counter
from edgecount_runtime.live import parse_listener
from edgecount_runtime.outputs import parse_address
from edgecount_runtime.store import DEFAULT_KEEP
from edgecount_runtime.streams import (
    DEFAULT_FROZEN_AFTER,
    DEFAULT_HOLD,
    DEFAULT_INTERVAL,
    DEFAULT_TIMEOUT,
    Camera,
    read_cameras,
)
from edgecount_runtime.system import parse_size
from edgecount_runtime.telemetry import GimbalFrame, check_address, find_subtitles
from edgecount_runtime.video import is_url, parse_raw, without_secrets


def _number(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, callback=positive, help=text)


@with_counter_options
def watch(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE...",
            envvar="EDGECOUNT_SOURCE",
            help="The videos or stills of one recording, or their folder; /dev/video0; "
            "an rtsp:// address; or - for raw frames on stdin.",
        ),
    ] = None,
    *,
    options: CounterOptions,
    # The variable holds one source, which typer would split at its spaces if it filled a list.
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
        bool, typer.Option("--every-frame", help="Count all of every frame, and make a pipe wait.")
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
    tracks: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each track as CSV, in pixels and metres."),
    ] = None,
    crops: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep a picture of each crossing.")
    ] = None,
    max_disk: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            callback=checked(parse_size),
            help="Each of those five deletes its oldest files beyond this. For a camera, 4G.",
        ),
    ] = None,
    mqtt: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            callback=checked(parse_address),
            help="Publish each record, as in mqtts://host:8883/topic.",
        ),
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep changes, crossings and gaps in this SQLite file."),
    ] = None,
    keep: Annotated[
        float | None,
        _number("DAYS", f"How long the store keeps them. By default {DEFAULT_KEEP:g}."),
    ] = None,
    serve: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT",
            callback=checked(parse_listener),
            help="Serve a live page, /state, /health and /metrics. A HOST needs EDGECOUNT_TOKEN.",
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Try the settings on one frame, and start nothing.")
    ] = False,
    as_json: Json = False,
    as_csv: Csv = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the records as JSON Lines. After a kill, the same command goes on.",
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let -o and --points replace earlier files.")
    ] = False,
    start: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When a recording began, as in 2026-03-02T07:00."),
    ] = None,
    time_zone: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Of that, and of files' names. By default, local."),
    ] = None,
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
        typer.Option(
            "--count-blind", help="Count black, covered, garbled, frozen and panning frames too."
        ),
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
    height: Annotated[
        float | None, _number("METRES", "The camera's height, in place of the telemetry's.")
    ] = None,
    gimbal: Annotated[
        int | None,
        typer.Option(metavar="ID", min=0, help="Which of several gimbals carries the camera."),
    ] = None,
    gimbal_frame: Annotated[
        GimbalFrame | None,
        typer.Option(help="What the gimbal's angles are measured from, if it says so wrongly."),
    ] = None,
    reuse: Annotated[
        bool, typer.Option("--reuse", help="Skip still frames even with --every-frame or --video.")
    ] = False,
    cameras: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="In place of SOURCE: all the cameras of a TOML file."),
    ] = None,
) -> None:
    """Count what is in view of a camera or video, its free bays, and what crosses its lines."""
    check_one_format(as_json, as_csv)
    sources = [source, *(more or [])] if source else []
    if bool(source) == bool(cameras) or (more and any(map(is_url, sources))):
        raise typer.BadParameter("give watch one SOURCE, in quotes, or several with --cameras FILE")
    if source and source.lower().endswith(".toml"):
        raise typer.BadParameter("a TOML file is a list of cameras; give it as --cameras FILE")
    if cameras and (video or heatmap or points or tracks or crops or mavlink):
        raise typer.BadParameter(
            "--video, --heatmap, --points, --tracks, --crops and --mavlink are for one SOURCE"
        )
    if cameras and (output or start or time_zone):
        raise typer.BadParameter("-o, --start and --time-zone are for one SOURCE")
    if (mqtt_changes or home_assistant) and not mqtt:
        raise typer.BadParameter("--mqtt-changes and --home-assistant need a broker; give --mqtt")
    if keep and not store:
        raise typer.BadParameter("--keep is the days that a store holds; give --store FILE")
    stop, reload = threading.Event(), threading.Event()
    settings: dict[str, Any] = {"raw": raw, "live": False if every_frame else None, "fps": fps}
    settings |= {"smooth": smooth, "timeout": timeout, "source_fps": source_fps, "stop": stop}
    settings |= {"interval": interval, "hold": hold, "reuse": reuse, "focal_length": focal_length}
    settings |= {"every_frame": every_frame}
    settings |= {"count_blind": count_blind, "frozen_after": frozen_after}
    settings |= {"height": height, "gimbal": gimbal, "gimbal_frame": gimbal_frame}
    settings |= {"store": store, "keep": keep or DEFAULT_KEEP, "serve": serve, "mqtt": mqtt}
    settings |= {"mqtt_changes": mqtt_changes, "home_assistant": home_assistant}
    if check:
        return _check(options.load(), cameras, sources, settings, as_json)
    if source:
        settings |= {"heatmaps": heatmap, "video": video, "mavlink": mavlink}
        settings |= {
            "point_files": points,
            "tracks": tracks,
            "crops": crops,
            "overwrite": overwrite,
            "max_disk": max_disk,
        }
        settings |= {"output": output, "start": start, "time_zone": time_zone}
    _stop_on("SIGTERM", stop)
    if cameras and hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: reload.set())
    else:
        _stop_on("SIGHUP", stop)
    counter = options.load()
    if cameras:
        records = edgecount_runtime.watch_cameras(counter, cameras, reload=reload, **settings)
    else:
        records = edgecount_runtime.watch(counter, sources, **settings)
    _stop_on("SIGINT", stop)
    show: Callable[[Record], None] = print_json if as_json else print_record
    if (store or serve) and not as_json:
        show = _print_nothing
    if output and not as_json:
        show = _print_flow
    if as_csv:
        aerial = bool(mavlink or any(map(_has_flight_log, sources)))
        listed = read_cameras(cameras, skip_wrong=True) if cameras else []
        show = stream_csv_printer(counter, listed, aerial, reuse)
    with closing(records):
        _deliver(records, show, stop)
    if output and not (as_json or as_csv):
        print_written(output)


def _check(
    counter: Counter,
    cameras: Path | None,
    sources: list[str],
    settings: dict[str, Any],
    as_json: bool,
) -> None:
    failed, one = [], []
    if sources:
        topic = settings["mqtt"] and parse_address(settings["mqtt"]).topic
        name = printable(without_secrets(sources[0]))
        one = [Camera(name, sources if sources[1:] else sources[0], topic=topic)]
    for record in edgecount_runtime.check_cameras(counter, cameras or one, **settings):
        (print_json if as_json else print_check)(record)
        failed += [] if record["passed"] else [f"'{record['camera']}'"]
    if failed:
        fail(f"the check failed for {', '.join(failed)}; mend that, and check again")


def _print_nothing(record: Record) -> None:
    """A store or a page is for runs that nobody reads line by line."""


def _print_flow(record: Record) -> None:
    if record["type"] == "flow":
        print_record(record)


def _has_flight_log(source: str) -> bool:
    path = Path(source)
    return any(path.rglob("*.[Ss][Rr][Tt]")) if os.path.isdir(path) else bool(find_subtitles(path))  # noqa: PTH112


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
    records: Iterable[Record], show: Callable[[Record], None], stop: threading.Event
) -> None:
    for record in records:
        try:
            with printing():
                show(record)
        except OSError as error:
            # The signal that stopped us may have taken the terminal, or the next command, away.
            if not (stop.is_set() and error.errno in (errno.EIO, errno.EPIPE)):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


COMMANDS = (watch,)
