"""Counting many files, and scoring the counts against labels."""
