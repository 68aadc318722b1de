"""Counters for any kind of object, which match a few exemplars of it with the image."""
