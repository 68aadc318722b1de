"""The parts of an INT8 graph: what is quantized, to which ranges, with which weights."""
