"""Objects, boxes and tiles: arrays and arithmetic that every other part shares."""
