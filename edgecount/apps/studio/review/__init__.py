"""The page on which a person corrects a survey's objects, or the crossings of a road.

Each is a `Subject`. The page itself is in `static/review`.
"""
