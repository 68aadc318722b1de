"""Objects' positions for a GIS."""

import json
from pathlib import Path

import numpy as np

from edgecount_runtime.system.files import replacing


def write_geojson(path: Path, degrees: np.ndarray, pixels: np.ndarray) -> None:
    """One Point for each object, a feature at a time, since there may be a million."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for index, (position, (x, y)) in enumerate(zip(degrees, pixels, strict=True)):
            feature = {
                "type": "Feature",
                # Eight places are a millimetre.
                "geometry": {"type": "Point", "coordinates": position.round(8).tolist()},
                "properties": {"x": round(x, 2), "y": round(y, 2)},
            }
            file.write((",\n" if index else "\n") + json.dumps(feature))
        file.write("\n]}\n")
