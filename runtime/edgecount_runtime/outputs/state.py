"""A stream's latest state in whole numbers, and its sensors as Home Assistant discovers them."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

State = dict[str, Any]

_STEP = 0.75  # how far a count must be from a whole number to leave it, so that it does not dither
_DISCOVERY_PREFIX = "homeassistant"


class StateKeeper:
    """Reduces `count` and `gap` records to what a sign would show."""

    def __init__(self) -> None:
        self.state: State = {}
        self._compared: State | None = None

    def update(self, record: Mapping[str, Any]) -> bool:
        """Whether this record changed the state."""
        last = self.state
        state: State = {"count": _whole(record.get("count"), last.get("count"))}
        if zones := record.get("zones"):
            before = last.get("zones", {})
            state["zones"] = {name: _zone(zones[name], before.get(name, {})) for name in zones}
        if "spaces" in record:
            state["spaces"] = record["spaces"]
        if "fault" in record:
            state["fault"] = record["fault"]
        if totals := record.get("totals", last.get("totals")):
            state["totals"] = totals
        # Where there are spaces, a car that drives about among them is no news.
        # Nor is it beside lines, where only some frames are counted whole.
        is_aside = "spaces" in state or ("totals" in state and "zones" not in state)
        compared = state | {"count": "reason" in record} if is_aside else state
        if compared == self._compared:
            return False
        self._compared = compared
        notes = {key: record[key] for key in ("time", "reason", "licence") if key in record}
        self.state = state | notes
        return True


def _whole(count: float | None, last: int | None) -> int | None:
    if count is None:
        return None
    return last if last is not None and abs(count - last) < _STEP else round(count)


def _zone(zone: Mapping[str, Any], last: State) -> State:
    if "occupied" in zone:
        return {"occupied": zone["occupied"], "since": zone.get("since")}
    if "taken" not in zone:
        return {"count": _whole(zone["count"], last.get("count"))}
    if zone.get("unknown", 0) >= max(int(zone.get("capacity", 0)), 1):  # it is out of view
        return {"taken": None, "free": None}
    free = zone["capacity"] - zone["taken"] - zone.get("unknown", 0)
    return {"taken": zone["taken"], "free": free}


def discovery_messages(topic: str, state: State) -> Iterator[tuple[str, str]]:
    """The topic and payload that announce each sensor of a state that is kept at TOPIC/state."""
    node = _node(topic)
    device = {"identifiers": [node], "name": topic, "manufacturer": "edgecount"}
    for name, path, settings in _sensors(state):
        sensor = _identifier(" ".join(path))
        is_binary = settings.get("device_class") == "occupancy"
        payload = settings | {
            "name": name,
            "unique_id": f"{node}_{sensor}",
            "state_topic": f"{topic}/state",
            "value_template": _template(path, is_binary),
            "availability_topic": f"{topic}/status",
            "device": device,
            "origin": {"name": "edgecount"},
        }
        component = "binary_sensor" if is_binary else "sensor"
        yield f"{_DISCOVERY_PREFIX}/{component}/{node}/{sensor}/config", json.dumps(payload)


def discovery_filter(topic: str) -> str:
    """It matches the topics of all sensors that were ever announced for this one."""
    return f"{_DISCOVERY_PREFIX}/+/{_node(topic)}/+/config"


def _node(topic: str) -> str:
    return _identifier(f"edgecount {topic}")


def _sensors(state: State) -> Iterator[tuple[str, tuple[str, ...], State]]:
    level = {"state_class": "measurement"}
    if "spaces" in state:
        yield "Free spaces", ("spaces", "free"), level
        yield "Taken spaces", ("spaces", "taken"), level
        if "count" not in state:  # a site's, where one lost camera leaves the others counting
            yield "Unknown spaces", ("spaces", "unknown"), level
            yield "Cameras missing from the total", ("incomplete",), level
    elif "zones" in state or "totals" not in state:
        yield "Count", ("count",), level
    for name, zone in state.get("zones", {}).items():
        if "occupied" in zone:
            yield name, ("zones", name, "occupied"), {"device_class": "occupancy"}
        else:
            key = "free" if "free" in zone else "count"
            yield f"{name} {key}", ("zones", name, key), level
    for name, line in state.get("totals", {}).items():
        for way in ("forward", "backward"):
            label = f"{name} {line.get(f'{way}_name', way)}"
            yield label, ("totals", name, way), {"state_class": "total_increasing"}


def _template(path: tuple[str, ...], is_binary: bool) -> str:
    """It gives None, which Home Assistant shows as unknown, for whatever a gap hides."""
    *outer, last = (json.dumps(key, ensure_ascii=False) for key in path)
    value = "value_json" + "".join(f".get({key}, {{}})" for key in outer) + f".get({last})"
    if is_binary:
        value = f'{{true: "ON", false: "OFF"}}.get({value})'
    elif path == ("incomplete",):
        value = f"({value} or []) | length"
    elif path[0] == "spaces" and path[1] != "unknown":
        figure = 'value_json.get("spaces", {{}}).get("{}")'.format
        value = f"none if {figure('unknown')} == {figure('capacity')} else {value}"
    return "{{ " + value + " }}"


def _identifier(name: str) -> str:
    """A discovery topic takes only letters, digits, - and _. The digest keeps names apart."""
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]+', '_', name)[:48]}_{digest}"
