"""Generated aerial scenes of vehicles, with exact labels."""

from edgecount.scenes.draw import Scene, draw_scene
from edgecount.scenes.library import Library
from edgecount.scenes.vehicles import CLASSES
from edgecount.scenes.write import write_scenes

__all__ = ["CLASSES", "Library", "Scene", "draw_scene", "write_scenes"]
