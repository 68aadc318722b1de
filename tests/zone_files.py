"""Zones files for a 480×320 image, spelt as the tools that write them do."""

import json

BOX = [[10, 10], [150, 10], [150, 70], [10, 70]]  # it holds two of `draw_squares`' objects

# GDAL's driver, which QGIS saves with: a layer over a plain photo, so y is negative.
QGIS = """{
"type": "FeatureCollection",
"name": "parkering",
"crs": { "type": "name", "properties": { "name": "urn:ogc:def:crs:EPSG::3857" } },
"features": [
{ "type": "Feature", "properties": { "fid": 1, "Name": "north", "CAPACITY": 8, "eier": "Bærum" }, \
"geometry": { "type": "MultiPolygon", "coordinates": [ [ [ [ 10.0, -10.0 ], \
[ 150.000000000000028, -10.0 ], [ 150.0, -70.0 ], [ 10.0, -70.0 ], [ 10.0, -10.0 ] ] ] ] } },
{ "type": "Feature", "properties": { "fid": 2, "Name": null, "CAPACITY": null, "eier": null }, \
"geometry": { "type": "MultiLineString", "coordinates": [ [ [ 20.0, -240.0 ], [ 460.0, -240.0 ] \
] ] } }
]
}
"""


def bay(number, per_row=6, **properties):
    """One of rows of bays that stand back to back, each around one square."""
    x, y = 80 * (number % per_row), 80 * (number // per_row)
    ring = [[x + 2, y], [x + 78, y], [x + 78, y + 80], [x + 2, y + 80], [x + 2, y]]
    return {
        "type": "Feature",
        "properties": {"name": f"bay-{number + 1}", "capacity": 1, **properties},
        "geometry": {"type": "Polygon", "coordinates": [ring]},
    }


def bays(count):
    features = [bay(number) for number in range(count)]
    return json.dumps({"type": "FeatureCollection", "image_size": [480, 320], "features": features})


def web_map():
    """As geojson.io and its like keep them: with ids, styles and heights, and some unnamed."""
    ring = [[*corner, 12.5] for corner in (*BOX, BOX[0])]
    north = {"type": "Polygon", "coordinates": [ring]}
    features = [
        {"type": "Feature", "id": 7, "style": {"fill": "red"}, "bbox": [10, 10, 150, 70]}
        | {"properties": {"name": "north", "classes": "red, green, blue"}, "geometry": north},
        bay(8) | {"properties": None},
        bay(9) | {"properties": {"owner": "council"}},
    ]
    about = {"name": "lot", "metadata": {"by": "ourselves"}, "bbox": [10, 10, 318, 160]}
    return json.dumps({"type": "FeatureCollection", **about, "features": features}, indent=2)


def _labelme():
    shape = {"label": "north", "points": [[float(x), float(y)] for x, y in BOX], "group_id": None}
    shape |= {"description": "", "shape_type": "polygon", "flags": {}, "mask": None}
    image = {"imagePath": "a.png", "imageData": None, "imageHeight": 320, "imageWidth": 480}
    return json.dumps({"version": "5.5.0", "flags": {}, "shapes": [shape], **image}, indent=2)


def _label_studio():
    value = {"points": [[x / 4.8, y / 3.2] for x, y in BOX], "polygonlabels": ["north"]}
    region = {"original_width": 480, "original_height": 320, "image_rotation": 0, "value": value}
    region |= {"id": "Xq3", "from_name": "label", "to_name": "image", "type": "polygonlabels"}
    data = {"image": "/data/upload/1/0a1b2c3d-a.png"}
    return json.dumps([{"id": 1, "annotations": [{"id": 1, "result": [region]}], "data": data}])


def _via():
    xs, ys = zip(*BOX, strict=True)
    region = {"shape_attributes": {"name": "polygon", "all_points_x": xs, "all_points_y": ys}}
    regions = [region | {"region_attributes": {"name": "north"}}]
    return json.dumps({"a.png99": {"filename": "a.png", "size": 99, "regions": regions}})


_CVAT = """<?xml version="1.0" encoding="utf-8"?>
<annotations>
  <version>1.1</version>
  <meta><job><labels><label><name>north</name></label></labels></job></meta>
  <image id="0" name="a.png" width="480" height="320">
    <polygon label="north" source="manual" occluded="0" \
points="10.00,10.00;150.00,10.00;150.00,70.00;10.00,70.00" z_order="0">
    </polygon>
  </image>
</annotations>
"""
_ARCGIS = {
    "geometryType": "esriGeometryPolygon",
    "features": [{"attributes": {"FID": 0, "Name": "north"}, "geometry": {"rings": [BOX]}}],
}

# By tool: the file's name and text. Each has BOX as its first shape.
OTHER_TOOLS = {
    "Ultralytics": ("bounding_boxes.json", json.dumps([{"points": BOX}], indent=4)),
    "Roboflow": ("polygons.json", json.dumps([BOX])),
    "LabelMe": ("a.json", _labelme()),
    "CVAT": ("annotations.xml", _CVAT),
    "Label Studio": ("project-1-at-2025.json", _label_studio()),
    "VIA": ("via_export_json.json", _via()),
    "ArcGIS": ("zones.json", json.dumps(_ARCGIS)),
}
