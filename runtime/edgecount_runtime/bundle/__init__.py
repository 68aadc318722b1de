"""Bundles: their manifest, their licences, and those that ship in the wheel."""
