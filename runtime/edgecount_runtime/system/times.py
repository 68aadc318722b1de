"""Times as records state them."""

from datetime import datetime, timezone


def iso_time(seconds: float) -> str:
    """From seconds since the epoch."""
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")


def time_keys(time: float, elapsed: float) -> dict[str, str | float]:
    return {"time": iso_time(time), "elapsed": round(elapsed, 6)}
