"""A user's own detector: telling what its file is, and giving it the one form that bundles hold."""
