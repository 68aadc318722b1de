"""The board in Prometheus's text format."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from edgecount_runtime.live.board import Board, Watched
from edgecount_runtime.system.memory import resident_memory

Sample = tuple[str, Mapping[str, str], float]

_HELP = {
    "site_spaces": "The site's spaces. A bay that several cameras see counts once.",
    "site_missing_cameras": "The cameras whose zones are not known, which the total leaves out.",
    "spaces": "A camera's spaces.",
    "count": "The objects that a camera sees. It is absent while that is unknown.",
    "camera_up": "Whether a camera's latest frame was counted.",
    "camera_fault": "Whether a camera counts, but has moved or gives too few frames.",
    "record_age_seconds": "The time since a camera's latest frame or gap.",
    "frames_total": "The frames that were counted.",
    "dropped_frames_total": "The frames that newer ones replaced.",
    "gaps_total": "The gap records.",
    "crossings_total": "The objects that have crossed a line.",
    "paused_outputs": "The outputs, such as the store, that cannot be written.",
    "resident_memory_bytes": "What the process holds.",
}
_TALLIES = {"frames_total": "count", "dropped_frames_total": "dropped", "gaps_total": "gap"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


def exposition(board: Board) -> str:
    families = defaultdict(list)
    for name, labels, value in _samples(board):
        pairs = ",".join(f'{key}="{text.translate(_ESCAPES)}"' for key, text in labels.items())
        families[name].append(f"edgecount_{name}{pairs and f'{{{pairs}}}'} {value:.12g}\n")
    return "".join(
        f"# HELP edgecount_{name} {_HELP[name]}\n"
        f"# TYPE edgecount_{name} {'counter' if name.endswith('_total') else 'gauge'}\n"
        + "".join(lines)
        for name, lines in families.items()
    )


def _samples(board: Board) -> Iterator[Sample]:
    total = board.total()
    yield from _spaces("site_spaces", {}, total["spaces"])
    yield "site_missing_cameras", {}, len(total.get("incomplete", ()))
    for name, camera in board.cameras.items():
        yield from _of_camera({"camera": name}, camera)
    yield "paused_outputs", {}, len(board.health()["unwritten"])
    yield "resident_memory_bytes", {}, resident_memory()


def _of_camera(labels: dict[str, str], camera: Watched) -> Iterator[Sample]:
    record = camera.current()
    yield "camera_up", labels, record.get("type") == "count"
    yield "camera_fault", labels, "fault" in record
    yield "record_age_seconds", labels, round(camera.age, 3)
    yield from _spaces("spaces", labels, record.get("spaces", {}))
    if record["count"] is not None:
        yield "count", labels, record["count"]
    for name, kind in _TALLIES.items():
        yield name, labels, camera.tally[kind]
    for line, total in camera.totals.items():
        for way in ("forward", "backward"):
            named = {"line": line, "direction": total[f"{way}_name"]}
            yield "crossings_total", labels | named, total[way]


def _spaces(name: str, labels: dict[str, str], spaces: Mapping[str, int]) -> Iterator[Sample]:
    for state in ("taken", "free", "unknown") if spaces.get("capacity") else ():
        yield name, labels | {"state": state}, spaces[state]
