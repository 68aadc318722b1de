"""The drift gate's limits, which export applies and `verify` applies again on the device.

The default limit on the total depends on how a model counts, so it is the read-out's `max_drift`.
"""

FEWEST_OBJECTS = 100  # with fewer, a drift of 1% is less than one object

# Rounding may move a count from one class to another, or a weak object across its threshold,
# and leave the total as it was. So these are wider than the total's, and never below it.
_MAX_CLASS_DRIFT = 0.05
_MAX_UNMATCHED = 0.1
_MAX_SIZE_CHANGE = 0.1
MATCH_DISTANCE = 2  # cells; further apart than this, two positions are not the same object


def class_limit(max_drift: float) -> float:
    """On the mean drift of each class that has `FEWEST_OBJECTS`."""
    return max(_MAX_CLASS_DRIFT, max_drift)


def unmatched_limit(max_drift: float) -> float:
    """On the share of objects that only one of a variant and FP32 finds."""
    return max(_MAX_UNMATCHED, max_drift)


def size_limit(max_drift: float) -> float:
    """On the mean change of the objects' sizes, which bays and the automatic scale rely on."""
    return max(_MAX_SIZE_CHANGE, max_drift)
