"""Pages and plots that need no other file, for every report that edgecount writes."""

from edgecount_runtime.outputs.pages.plots import COLOURS, Axis, Plot
from edgecount_runtime.outputs.pages.templates import write_page

__all__ = ["COLOURS", "Axis", "Plot", "write_page"]
