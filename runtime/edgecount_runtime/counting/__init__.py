"""The counter that `load` returns: a thin front over detection, zones and outputs."""
