"""Draws car-park.jpg and its bays, car-park.json, and counts it into car-park-bays.jpg.

python docs/pictures/car_park.py [MODEL]
"""

import json
import sys
from pathlib import Path

import numpy as np
import pyvips

from edgecount.scenes import painter
from edgecount.scenes.camera import Camera
from edgecount.scenes.layout import Mark
from edgecount.scenes.shapes import rectangle
from edgecount.scenes.textures import weathered
from edgecount.scenes.vehicles import vehicle
from edgecount_runtime import load

HERE = Path(__file__).parent
WIDTH, HEIGHT = 960, 540
ROWS = {"A": 13.5, "B": 2.5, "C": -2.5, "D": -13.5}  # metres from the middle

rng = np.random.default_rng(3)
camera = Camera(WIDTH, HEIGHT, car_length=62, yaw=0.12, tilt=0.7, distance=1)
lines, cars, features = [], [], []
for row, y in ROWS.items():
    for number, x in enumerate(np.arange(-10, 10) * 2.6 + 1.3, 1):
        lines += [rectangle(at - 0.06, y - 2.5, at + 0.06, y + 2.5) for at in (x - 1.3, x + 1.3)]
        corners = camera.project(rectangle(x - 1.3, y - 2.5, x + 1.3, y + 2.5)).round().astype(int)
        geometry = {"type": "Polygon", "coordinates": [[*corners.tolist(), corners[0].tolist()]]}
        properties = {"name": f"{row}{number}", "capacity": 1}
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
        if rng.random() < 0.7:
            heading = np.pi * (rng.integers(2) + 0.5) + rng.normal(0, 0.03)
            cars.append(vehicle(rng).placed(x + rng.normal(0, 0.08), y, heading, 1))
passing = vehicle(rng).placed(-6, -8, 0, 1)

ground = weathered(rng, np.full((HEIGHT, WIDTH, 3), (98, 98, 102), np.uint8), 0.5)
ground = painter.paint_marks(ground, camera, [Mark(np.stack(lines), np.full(3, 225))])
things, _ = painter.arrange(camera, [*cars, passing])
light = painter.Light(np.array([0.3, 0.3, 0.9]), 0.35, 1)
ground = painter.cast_shadows(ground, camera, things, light)
image = painter.paint_things(rng, ground, camera, things, light)
pyvips.Image.new_from_array(image).jpegsave(HERE / "car-park.jpg", Q=85)
listed = ",\n".join(map(json.dumps, features))
start = f'"type": "FeatureCollection", "image_size": [{WIDTH}, {HEIGHT}]'
(HERE / "car-park.json").write_text(f'{{{start}, "features": [\n{listed}\n]}}\n')

with load(sys.argv[1] if len(sys.argv) > 1 else "vehicles-open") as counter:
    result = counter.count(
        HERE / "car-park.jpg", zones=HERE / "car-park.json", heatmap=HERE / "car-park-bays.jpg"
    )
print(f"{result.spaces}, with {len(cars)} cars parked")
