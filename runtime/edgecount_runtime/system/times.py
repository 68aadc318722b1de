"""Times as records state them."""

from datetime import datetime, timezone, tzinfo

from edgecount_runtime.errors import EdgecountError


def iso_time(seconds: float) -> str:
    """From seconds since the epoch."""
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")


def read_zone(name: str | None) -> tzinfo | None:
    """From a name such as Europe/London, or an offset such as +05:30. None is this machine's."""
    if not name:
        return None
    from zoneinfo import ZoneInfo

    try:
        return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise EdgecountError(
            f"`time_zone` '{name}' is unknown; write it like Europe/London"
        ) from error


def time_keys(time: float, elapsed: float) -> dict[str, str | float]:
    return {"time": iso_time(time), "elapsed": round(elapsed, 6)}
