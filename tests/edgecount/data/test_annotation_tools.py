import json

import numpy as np
import pytest

import exports
from edgecount.data import read_dataset

TOOLS = exports.DRAWING_TOOLS | {exports.via_csv: "via_export_csv.csv"}
ROBOFLOW = "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,100,50,car,10,20,30,24\n"


def counts(root, **options):
    splits = read_dataset(root, **options).splits
    return {name: [len(sample.points) for sample in split] for name, split in splits.items()}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("images", "labels", "split"),
    [
        ("", "", "all"),
        ("images/", "", "all"),
        ("images/", "labels/", "all"),
        ("valid/",) * 2 + ("val",),
    ],
)
def test_every_tool_gives_the_same_objects(build, tool, images, labels, split):
    if labels == "labels/" and tool in (exports.cvat, exports.via_csv):
        labels = "annotations/"
    files = {f"{images}a.png": None, labels + TOOLS[tool]: tool(), "notes.json": "{unfinished"}
    dataset = read_dataset(build(files))
    (sample,) = dataset.split(split)
    np.testing.assert_allclose(sample.points, [[20, 22], [60, 25], [90, 5]])
    np.testing.assert_allclose(sample.sizes, [[20, 4], [20, 30], [np.nan] * 2])
    assert [dataset.classes[number] for number in sample.class_ids] == ["car", "bus", "person"]


@pytest.mark.parametrize("tool", TOOLS)
def test_an_image_that_is_missing_or_not_mentioned(build, refusal, tool):
    assert "is missing" in refusal(build({"b.png": None, TOOLS[tool]: tool()}))
    root = build({"a.png": None})
    assert "b.png has no labels from" in refusal(root)
    assert counts(root, missing_labels="skip") == {"all": [3]}
    assert counts(root, missing_labels="empty") == {"all": [3, 0]}


def test_roboflows_table(build):
    dataset = read_dataset(build({"test/a.png": None, "test/_annotations.csv": ROBOFLOW}))
    assert dataset.split("test")[0].objects.xyxy.tolist() == [exports.BOX]
    assert (dataset.layout, dataset.classes) == ("Roboflow CSV", ("car",))


def test_a_cvat_project_with_subsets_whose_images_share_names(build):
    train, val = (
        exports.cvat(dot=name == "Train", subset=name) for name in ("Train", "Validation")
    )
    text = train.removesuffix("</annotations>") + val[val.index("<image ") :]
    files = {"images/Train/a.png": None, "images/Validation/a.png": None, "annotations.xml": text}
    assert counts(build(files)) == {"train": [3], "val": [2]}


def test_cvat_tracks_and_groups(build):
    def box(frame, outside=0):
        return f'<box frame="{frame}" outside="{outside}" xtl="1" ytl="1" xbr="9" ybr="9"/>'

    def part(left):
        polygon = f'<polygon frame="0" outside="0" points="{left},20;{left},30;{left + 5},30"/>'
        return f'<track id="{left}" label="bus" group_id="4">{polygon}</track>'

    track = f'<track id="0" label="car">{box(0)}{box(1)}{box(2, outside=1)}</track>'
    files = {f"images/frame_00000{frame}.PNG": None for frame in range(3)}
    root = build(
        files | {"annotations.xml": f"<annotations>{track}{part(40)}{part(60)}</annotations>"}
    )
    assert counts(root) == {"all": [2, 1, 0]}
    assert read_dataset(root, ["bus"]).split("all")[0].objects.xyxy.tolist() == [[40, 20, 65, 30]]


def test_labelme_files_that_were_renamed_with_their_images(build):
    files = {"b.png": None, "b.json": exports.labelme("..\\old\\a.png")}
    assert counts(build(files)) == {"all": [3]}


def test_labelme_key_points_are_no_objects(build):
    document = json.loads(exports.labelme())
    document["shapes"][0]["group_id"] = document["shapes"][2]["group_id"] = 0
    assert counts(build({"a.png": None, "a.json": json.dumps(document)})) == {"all": [2]}


def test_a_label_studio_task_that_nobody_did_is_not_an_empty_image(build, refusal):
    tasks = json.loads(exports.label_studio())
    tasks.append({"id": 2, "data": {"image": "b.png"}, "annotations": []})
    root = build({"a.png": None, "b.png": None, "tasks.json": json.dumps(tasks)})
    assert "b.png has no finished annotation" in refusal(root)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", exports.labelme().replace("rectangle", "star"), "a.json, shape 1: a 'star'"),
        ("a.json", exports.labelme().replace("100", "200"), "made for 200×50"),
        ("a.json", exports.labelme()[:-9], "a.json: not JSON"),
        ("x.xml", exports.cvat().replace("<box", "<blob"), "image a.png, shape 2: <blob>"),
        ("x.xml", exports.cvat().replace("18.00", "nan"), "not a finite number"),
        ("x.json", exports.label_studio().replace('"points"', '"rle"'), "task 1, region 2"),
        ("x.json", exports.via().replace('"width"', '"w"'), "region 1: 'width' is missing"),
        ("x.json", exports.via3().replace("[7,", "[9,"), "region 1_1: shape 9"),
        ("x.csv", exports.via_csv().replace('rect""', "rect"), "x.csv, line 2"),
        ("x.csv", ROBOFLOW.replace("24", "n/a"), "x.csv, line 2"),
    ],
)
def test_what_is_not_understood_is_an_error(build, refusal, name, text, cause):
    assert cause in refusal(build({"a.png": None, name: text}))


def test_two_exports_of_one_image(build, refusal):
    files = {"a.png": None, "old.json": exports.via(), "new.json": exports.via()}
    assert "again in old.json" in refusal(build(files))


def test_a_label_studio_address_without_a_suffix(build):
    assert counts(build({"a.png": None, "tasks.json": exports.label_studio("a")})) == {"all": [3]}
