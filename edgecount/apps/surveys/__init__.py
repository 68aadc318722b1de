"""From the overlapping photos of a drone flight to one total and a map."""
