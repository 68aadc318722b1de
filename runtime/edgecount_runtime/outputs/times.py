"""Times as records state them."""

from datetime import datetime, timezone

from edgecount_runtime.detection.result import Record


def iso_time(seconds: float) -> str:
    """From seconds since the epoch."""
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="milliseconds")


def time_keys(time: float, elapsed: float) -> Record:
    return {"time": iso_time(time), "elapsed": round(elapsed, 6)}
