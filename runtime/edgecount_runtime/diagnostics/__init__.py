"""Checking and timing a bundle on this device."""
