"""The drift gate's limits, which export applies and `verify` applies again on the device.

The default limit on the total depends on how a model counts, so it is the read-out's `max_drift`.
"""

FEWEST_OBJECTS = 100  # with fewer, a drift of 1% is less than one object
