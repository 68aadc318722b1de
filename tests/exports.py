"""One box, polygon and dot on a 100×50 image, in the form that each annotation tool saves."""

import csv
import io
import json

BOX, TRIANGLE, DOT = [10, 20, 30, 24], [[50, 10], [70, 10], [70, 40]], [90, 5]


def cvat(image="a.png", dot=True, subset=""):
    points = '<points label="person" source="manual" occluded="0" points="90.00,5.00"/>'
    return f"""<?xml version="1.0" encoding="utf-8"?>
<annotations><version>1.1</version>
<meta><job><labels><label><name>car</name></label><label><name>bus</name></label></labels></job></meta>
<image id="0" name="{image}" subset="{subset}" width="100" height="50">
  <tag label="sunny"/>
  <box label="car" occluded="0" xtl="18.00" ytl="12.00" xbr="22.00" ybr="32.00" rotation="90.00"/>
  <polygon label="bus" occluded="0" points="50.00,10.00;70.00,10.00;70.00,40.00"/>
  {points if dot else ""}
</image></annotations>"""


def labelme(image="a.png", dot=True):
    shapes = [("car", "rectangle", [BOX[2:], BOX[:2]]), ("bus", "polygon", TRIANGLE)]
    shapes += [("person", "point", [DOT])] * dot
    rows = [
        {"label": label, "points": points, "group_id": None, "shape_type": kind, "flags": {}}
        for label, kind, points in shapes
    ]
    size = {"imageHeight": 50, "imageWidth": 100}
    return json.dumps({"version": "5.4.1", "shapes": rows, "imagePath": image, **size})


def _label_studio_values(dot):
    return [
        {"x": 10, "y": 40, "width": 20, "height": 8, "rotation": 0, "rectanglelabels": ["car"]},
        {"points": [[x, 2 * y] for x, y in TRIANGLE], "polygonlabels": ["bus"]},
    ] + [{"x": 90, "y": 10, "width": 0.3, "keypointlabels": ["person"]}] * dot


def label_studio(image="a.png", dot=True):
    size = {"original_width": 100, "original_height": 50}
    result = [
        {"id": f"r{number}", "from_name": "label", "value": value, **size}
        for number, value in enumerate(_label_studio_values(dot))
    ]
    annotations = [{"result": result}, {"result": [], "was_cancelled": True}]
    data = {"image": f"/data/upload/1/0a1b2c3d-{image}"}
    return json.dumps([{"id": 1, "annotations": annotations, "data": data}])


def label_studio_min(image="a.png", dot=True):
    values = [v | {"original_width": 100, "original_height": 50} for v in _label_studio_values(dot)]
    address = f"/data/local-files/?d=photos/{image}"
    return json.dumps([{"image": address, "id": 1, "label": values, "annotation_id": 4}])


def _via_regions(dot):
    xs, ys = zip(*TRIANGLE, strict=True)
    return [
        ({"name": "rect", "x": 10, "y": 20, "width": 20, "height": 4}, {"kind": "car"}),
        ({"name": "polygon", "all_points_x": xs, "all_points_y": ys}, {"kind": {"bus": True}}),
    ] + [({"name": "point", "cx": 90, "cy": 5}, {"kind": "person"})] * dot


def via(image="a.png", dot=True):
    regions = [{"shape_attributes": s, "region_attributes": a} for s, a in _via_regions(dot)]
    return json.dumps({f"{image}99": {"filename": image, "size": 99, "regions": regions}})


def via_csv(image="a.png"):
    file = io.StringIO()
    file.write("filename,file_size,file_attributes,region_count,region_id,")
    file.write("region_shape_attributes,region_attributes\n")
    for number, region in enumerate(_via_regions(True)):
        csv.writer(file).writerow([image, 99, "{}", 3, number, *map(json.dumps, region)])
    return file.getvalue()


def via3(image="a.png", dot=True):
    shapes = [[2, 10, 20, 20, 4], [7, 50, 10, 70, 10, 70, 40]] + [[1, *DOT]] * dot
    regions = {f"1_{n}": {"vid": "1", "xy": xy, "av": {"1": str(n)}} for n, xy in enumerate(shapes)}
    options = {"0": "car", "1": "bus", "2": "person"}
    return json.dumps(
        {
            "attribute": {"1": {"aname": "class", "options": options}},
            "file": {"1": {"fid": "1", "fname": image}},
            "metadata": regions | {"1_note": {"vid": "1", "xy": [], "av": {}}},
            "view": {"1": {"fid_list": ["1"]}},
        }
    )


# The tools that zones can come from too, each with a file name.
DRAWING_TOOLS = {
    cvat: "annotations.xml",
    labelme: "a.json",
    label_studio: "project-1-at-2025.json",
    label_studio_min: "project-1-at-2025.json",
    via: "via_export_json.json",
    via3: "via_project.json",
}
