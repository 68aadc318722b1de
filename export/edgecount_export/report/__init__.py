"""Measuring a written bundle, applying the gate, and reporting both."""
