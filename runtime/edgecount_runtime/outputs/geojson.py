"""Objects' positions for a GIS."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence


def geojson_lines(
    points: Iterable[tuple[Sequence[float], Mapping[str, object]]], about: Mapping[str, str]
) -> Iterator[str]:
    """A feature at a time, since there may be a million.

    Args:
        points: Each one's longitude and latitude, and its properties.
        about: Further members of the collection.
    """
    yield json.dumps({"type": "FeatureCollection", **about})[:-1] + ', "features": ['
    for index, (place, properties) in enumerate(points):
        # Eight places are a millimetre.
        point = {"type": "Point", "coordinates": [round(float(each), 8) for each in place]}
        feature = {"type": "Feature", "geometry": point, "properties": properties}
        yield (",\n" if index else "\n") + json.dumps(feature)
    yield "\n]}\n"
