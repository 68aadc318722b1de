"""Objects' positions for a GIS."""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from edgecount_runtime.geometry.objects import Objects


def geojson_lines(
    degrees: np.ndarray, objects: Objects, classes: Sequence[str], about: Mapping[str, str]
) -> Iterator[str]:
    """One Point for each object, a feature at a time, since there may be a million.

    `about` adds members to the collection.
    """
    yield json.dumps({"type": "FeatureCollection", **about})[:-1] + ', "features": ['
    for index, position in enumerate(degrees):
        properties: dict[str, object] = dict(
            zip("xy", objects.xy[index].round(2).tolist(), strict=True)
        )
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
