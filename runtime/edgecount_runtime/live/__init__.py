"""The live page of `watch`, with `/state`, `/health` and `/metrics`. Flask loads only to serve."""

from edgecount_runtime.live.access import parse_listener
from edgecount_runtime.live.board import Board

__all__ = ["Board", "parse_listener"]
