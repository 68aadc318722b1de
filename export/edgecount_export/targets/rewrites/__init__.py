"""Changes to a graph that suit an engine."""
