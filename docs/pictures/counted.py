"""Draws town.jpg, and counts it into counted.jpg.

python docs/pictures/counted.py [MODEL]
"""

import sys
from pathlib import Path

import numpy as np
import pyvips

from edgecount.scenes import draw_scene
from edgecount_runtime import load

HERE = Path(__file__).parent

scene = draw_scene(np.random.default_rng(13), 1280, 640, 52, oblique=0, dense=0.7)
pyvips.Image.new_from_array(scene.image).jpegsave(HERE / "town.jpg", Q=85)
with load(*sys.argv[1:2]) as counter:
    result = counter.count(HERE / "town.jpg", heatmap=HERE / "counted.jpg")
smaller = pyvips.Image.new_from_buffer((HERE / "counted.jpg").read_bytes(), "")
smaller.jpegsave(HERE / "counted.jpg", Q=80)
print(f"Counted {result.count} of {len(scene.boxes)} vehicles")
