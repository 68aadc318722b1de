"""`watch`, which counts a video or a camera frame by frame."""

import errno
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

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
from edgecount.cli.records import print_record, stream_csv_printer
from edgecount.tables import Record
from edgecount_runtime.outputs import MqttPublisher, parse_address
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

log = logging.getLogger(__name__)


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
    listed, stop = read_cameras(cameras) if cameras else [], threading.Event()
    settings: dict[str, Any] = {"raw": raw, "live": False if every_frame else None, "fps": fps}
    settings |= {"smooth": smooth, "timeout": timeout, "source_fps": source_fps, "stop": stop}
    settings |= {"interval": interval, "hold": hold, "reuse": reuse, "focal_length": focal_length}
    settings |= {"every_frame": every_frame}
    settings |= {"count_blind": count_blind, "frozen_after": frozen_after}
    settings |= {"height": height, "gimbal": gimbal, "gimbal_frame": gimbal_frame}
    _stop_on("SIGTERM", stop)
    _stop_on("SIGHUP", stop)
    connect = partial(MqttPublisher, changes_only=mqtt_changes, home_assistant=home_assistant)
    with ExitStack() as stack:
        publishers = {  # started first, so that the memory budget covers them
            camera: stack.enter_context(connect(url, name=camera or without_secrets(source or "")))
            for camera, url in (_broker_addresses(mqtt, listed) if mqtt else {}).items()
        }
        counter = options.load()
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
            records = edgecount_runtime.watch(counter, sources, **settings)
        else:
            records = edgecount_runtime.watch_cameras(counter, listed, **settings)
        _stop_on("SIGINT", stop)
        show: Callable[[Record], None] = print_json if as_json else print_record
        if output and not as_json:
            show = _print_flow
        if as_csv:
            aerial = bool(mavlink or any(map(_has_flight_log, sources)))
            show = stream_csv_printer(counter, listed, aerial, reuse)
        _deliver(stack.enter_context(closing(records)), show, publishers, stop)
        unsent = sum(publisher.close() for publisher in publishers.values())
    if output and not (as_json or as_csv):
        print_written(output)
    problem = f"{unsent} records did not reach the MQTT broker"
    if unsent and not stop.is_set():
        fail(f"{problem}; check it. The next run sends the crossings and flows among them")
    if unsent:
        log.warning(problem)


def _print_flow(record: Record) -> None:
    if record["type"] == "flow":
        print_record(record)


def _has_flight_log(source: str) -> bool:
    path = Path(source)
    return any(path.rglob("*.[Ss][Rr][Tt]")) if os.path.isdir(path) else bool(find_subtitles(path))  # noqa: PTH112


def _broker_addresses(url: str, cameras: list[Camera]) -> dict[str | None, str]:
    """By the camera's name, which is None for a single source."""
    if not cameras:
        return {None: url}
    broker, base = "/".join(url.split("/")[:3]), parse_address(url).topic
    topics = {camera.name: camera.topic or f"{base}/{camera.name}" for camera in cameras}
    if len(set(topics.values())) < len(topics):
        fail("two cameras have one topic, and would overwrite each other's state; change one")
    return {name: f"{broker}/{quote(topic)}" for name, topic in topics.items()}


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
    publishers: Mapping[str | None, MqttPublisher],
    stop: threading.Event,
) -> None:
    for record in records:
        if publisher := publishers.get(record.get("camera")):
            publisher.publish(record)
        try:
            with printing():
                show(record)
        except OSError as error:
            # The signal that stopped us may have taken the terminal, or the next command, away.
            if not (stop.is_set() and error.errno in (errno.EIO, errno.EPIPE)):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


COMMANDS = (watch,)
