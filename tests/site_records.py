"""Records as `watch` gives them for a car park, at any time that a test chooses."""

from edgecount_runtime.system.times import iso_time

MONDAY = 1_772_409_600  # 2 March 2026, midnight UTC


def frame(second, bays, camera="north", since=None, started=0, **keys):
    """`bays` gives each name True, False or None. `since` has seconds for some of them."""
    zones = {
        name: {"count": None, "capacity": 1, "taken": 0, "unknown": 1, "occupied": None}
        if taken is None
        else {"count": int(taken), "capacity": 1, "taken": int(taken), "occupied": taken}
        for name, taken in bays.items()
    }
    for name, began in (since or {}).items():
        zones[name]["since"] = iso_time(MONDAY + began)
    states = list(bays.values())
    spaces = {"capacity": len(bays), "taken": states.count(True), "free": states.count(False)}
    record = _stamped("count", second, camera, started) | {"count": spaces["taken"]}
    record |= {"model": "squares", "licence": "MIT"}
    if bays:
        record |= {"zones": zones, "spaces": spaces | {"unknown": states.count(None)}}
    return record | keys


def gap(second, reason="the source closed", camera="north", started=0, **keys):
    return _stamped("gap", second, camera, started) | {"count": None, "reason": reason} | keys


def crossing(second, track, camera="north", started=0, **keys):
    passed = {"line": "gate", "direction": "in", "track": track, "class": "car"}
    return _stamped("crossing", second, camera, started) | passed | keys


def _stamped(kind, second, camera, started):
    times = {"time": iso_time(MONDAY + second), "elapsed": second - started}
    return {"type": kind, "source": "frames", **times} | ({"camera": camera} if camera else {})
