"""Pages and plots that need no other file, for every report that edgecount writes."""

from edgecount_runtime.outputs.pages.plots import COLOURS, Axis, Plot
from edgecount_runtime.outputs.pages.templates import load_template, write_page

__all__ = ["COLOURS", "Axis", "Plot", "load_template", "write_page"]
