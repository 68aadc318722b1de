"""Tiled inference within a memory budget, and reading counts and objects out of its maps."""
