"""Objects' positions for a GIS."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from edgecount_runtime.geometry.objects import Objects


def geojson_lines(
    degrees: np.ndarray, objects: Objects, classes: Sequence[str] | None
) -> Iterator[str]:
    """One Point for each object, a feature at a time, since there may be a million.

    Without `classes`, a feature's properties are only its pixel.
    """
    yield '{"type": "FeatureCollection", "features": ['
    for index, position in enumerate(degrees):
        properties: dict[str, object] = dict(
            zip("xy", objects.xy[index].round(2).tolist(), strict=True)
        )
        if classes:
            properties["class"] = classes[objects.class_id[index]]
            properties["score"] = round(float(objects.score[index]), 3)
            for key, side in zip(("width", "height"), objects.size[index].tolist(), strict=True):
                properties[key] = round(side, 2) if np.isfinite(side) else None
        feature = {
            "type": "Feature",
            # Eight places are a millimetre.
            "geometry": {"type": "Point", "coordinates": position.round(8).tolist()},
            "properties": properties,
        }
        yield (",\n" if index else "\n") + json.dumps(feature)
    yield "\n]}\n"
