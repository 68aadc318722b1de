"""Records of a simulated traffic count, as `watch` writes them for a recording with a clock."""

import json
from collections import Counter
from datetime import datetime, timezone
from typing import NamedTuple

SEVEN = datetime(2026, 7, 1, 6, tzinfo=timezone.utc).timestamp()  # 07:00 in London
CLASSES = ("car", "truck", "bus")
# East and south were drawn so that forward leads in, and the others so that it leads out.
ARMS = {
    "north": [[380, 90], [260, 90]],
    "east": [[430, 120], [430, 240]],
    "south": [[390, 280], [250, 280]],
    "west": [[210, 120], [210, 240]],
}
INWARD = {"north": "backward", "east": "forward", "south": "forward", "west": "backward"}
OTHER = {"forward": "backward", "backward": "forward"}


class Vehicle(NamedTuple):
    """It enters at `seconds`, and leaves five seconds later. An end that is None is not seen."""

    seconds: float
    origin: str | None
    destination: str | None = None
    kind: str = "car"
    speed: float | None = None


def iso(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")


def simulate(vehicles, minutes, lines=ARMS, unseen=(), start=SEVEN, source="card", first_track=0):
    """`unseen` are whole minutes. A frame is given only where something changes."""

    def record(kind, seconds, **keys):
        time = {"time": iso(start + seconds), "elapsed": seconds}
        return {"type": kind, "source": source, **time, **keys}

    clock = {"clock": "name", "time_zone": "Europe/London"}
    frame = {"count": 1, "model": "m", "licence": "MIT", "recorded": True, **clock}
    crossings, sums = [], Counter()
    for track, (seconds, origin, destination, kind, speed) in enumerate(vehicles, first_track):
        ends = [(seconds, origin, INWARD.get(origin))] if origin else []
        ends += [(seconds + 5, destination, OTHER[INWARD[destination]])] if destination else []
        for at, line, direction in ends:
            about = {"line": line, "direction": direction, "track": track, "class": kind}
            crossings.append(record("crossing", at, **about, speed=speed))
            sums[at // 60, line, direction, kind] += 1
    drawn = {name: {"points": points} for name, points in lines.items()}
    records = [record("count", 0, frame=0, **frame)]
    records += [record("view", 0, width=640, height=360, lines=drawn), *crossings]
    for minute in range(minutes):
        seen, end = minute not in unseen, 60 * minute + 60
        if seen and minute - 1 in unseen:
            records.append(record("count", 60 * minute, frame=minute, **frame))
        if not seen and minute - 1 not in unseen:
            gap = {"reason": "between files", "recorded": True, **clock}
            records.append(record("gap", 60 * minute, **gap))
        figures = {
            line: {
                f"{way}_classes": {n: sums[minute, line, way, n] for n in CLASSES} for way in OTHER
            }
            for line in lines
        }
        span = {"start": iso(start + end - 60), "end": iso(start + end), "coverage": int(seen)}
        figures = figures if seen else {line: {} for line in lines}
        records.append(record("flow", end, **span, lines=figures, **clock))
    records += [record("count", 60 * minutes - n, frame=9999 - n, **frame) for n in (2, 1)]
    return sorted(records, key=lambda each: each["elapsed"])


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
