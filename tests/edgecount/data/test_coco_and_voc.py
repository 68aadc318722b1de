import json

import pytest

from edgecount.data import read_dataset

IMAGE = {"id": 7, "file_name": "a.png", "width": 100, "height": 50}
CAR = {"image_id": 7, "category_id": 3, "bbox": [10, 20, 20, 4]}
PERSON = {"image_id": 7, "category_id": 1, "bbox": [70, 20, 2, 4]}
CATEGORIES = [{"id": 1, "name": "person"}, {"id": 3, "name": "car"}]


def coco(annotations=(CAR, PERSON), images=(IMAGE,), categories=CATEGORIES):
    return json.dumps({"images": images, "annotations": annotations, "categories": categories})


def voc(left="10", width=100):
    def item(name, left):
        box = f"<xmin>{left}</xmin><ymin>20</ymin><xmax>30.0</xmax><ymax>24</ymax>"
        return f"<object><name>{name}</name><bndbox>{box}</bndbox></object>"

    size = f"<size><width>{width}</width><height>50</height></size>"
    return f"\ufeff<annotation>{size}{item('person', 28)}{item('Car', left)}</annotation>"


@pytest.mark.parametrize(
    ("image", "labels", "given", "split"),
    [
        ("valid/a.png", "valid/_annotations.coco.json", "", "val"),
        ("valid/a.png", "valid/_annotations.coco.json", "valid", "val"),
        ("train2017/a.png", "annotations/instances_train2017.json", "", "train"),
        ("train2017/a.png", "annotations/instances_train2017.json", "train2017", "train"),
        ("images/test/a.png", "annotations/test.json", "", "test"),
        ("images/a.png", "annotations/instances_default.json", "", "all"),
        ("images/a.png", "result.json", "", "all"),
        ("JPEGImages/a.png", "Annotations/a.xml", "", "all"),
        ("images/a.png", "labels/a.XML", "", "all"),
        ("valid/a.png", "valid/a.xml", "", "val"),
        ("train/images/a.png", "train/annotations/a.xml", "train", "train"),
    ],
)
def test_arrangements(build, image, labels, given, split):
    root = build({image: None, labels: coco() if labels.endswith("json") else voc()}) / given
    assert len(read_dataset(root).split(split)[0].points) == 2
    (sample,) = read_dataset(root, ["car"]).split(split)
    assert (sample.points.tolist(), sample.sizes.tolist()) == ([[20, 22]], [[20, 4]])


def test_coco_passes_over_other_tasks_and_keeps_empty_images(build):
    files = {"annotations/instances_val.json": coco([]), "annotations/captions_val.json": coco()}
    (sample,) = read_dataset(build(files | {"val/a.png": None})).split("val")
    assert sample.points.shape == (0, 2)


def test_a_coco_crowd_is_ignored_only_when_its_class_is_counted(build):
    crowd = PERSON | {"bbox": [0, 0, 50, 50], "iscrowd": 1}
    root = build({"a.png": None, "labels.json": coco([CAR, PERSON, crowd])})
    people, cars = (read_dataset(root, [name]).split("all")[0] for name in ("1", "3"))
    assert (len(people.points), people.region().mean()) == (1, 0.5)
    assert (len(cars.points), cars.region()) == (1, None)


def test_coco_splits_must_agree_on_categories(build, refusal):
    other = coco([], categories=[{"id": 3, "name": "bus"}])
    assert "category 3" in refusal(build({"a.png": None, "train.json": coco(), "val.json": other}))


def test_voc_image_sets(build):
    files = {f"JPEGImages/{stem}.png": None for stem in "abc"}
    files |= {"Annotations/a.xml": voc(width=0), "Annotations/b.xml": "<annotation/>"}
    files |= {"ImageSets/Main/trainval.txt": "a\nb", "ImageSets/Main/val.txt": "b"}
    splits = read_dataset(build(files)).splits
    counts = {name: [len(sample.points) for sample in split] for name, split in splits.items()}
    assert counts == {"train": [2], "val": [0]}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", coco()[:-9], "a.json: not valid COCO"),
        ("a.json", coco([CAR, CAR | {"bbox": [1, 2, 3]}]), "annotations[1].bbox"),
        ("a.json", coco([CAR | {"bbox": [1, 2, -3, 4]}]), "annotations[0].bbox"),
        ("a.json", coco([CAR | {"bbox": [float("nan"), 2, 3, 4]}]), "not valid COCO"),
        ("a.json", coco([CAR | {"bbox": ["nan", 2, 3, 4]}]), "annotations[0].bbox"),
        ("a.json", coco([CAR | {"image_id": 8}]), "annotations[0]: image 8"),
        ("a.json", coco([CAR | {"category_id": 2}]), "category 2 is not listed"),
        ("a.json", coco(images=[IMAGE, IMAGE]), "the same id"),
        ("a.json", coco(images=[IMAGE | {"file_name": "b.png"}]), "'b.png' is missing"),
        ("a.json", coco(images=[IMAGE | {"width": 200}]), "made for 200×50"),
        ("a.xml", voc(left="NaN"), "a.xml, object 2:"),
        ("a.xml", voc(left="31"), "a.xml, object 2:"),
        ("a.xml", voc()[:-9], "line 1"),
        ("a.xml", "", "a.xml: not valid XML"),
        ("a.json", coco([CAR | {"bbox": []}]), "annotations[0] has no bbox"),
        ("a.json", coco(images=[IMAGE, IMAGE | {"id": 8}]), "a.png twice"),
        ("a.xml", "<annotations/>", "expected <annotation>"),
        ("a.xml", voc(width=200), "made for 200×50"),
    ],
)
def test_refusals(build, refusal, name, text, cause):
    assert cause in refusal(build({"a.png": None, name: text}))


@pytest.mark.parametrize(
    ("labels", "image", "name"),
    [
        ("annotations/instances_default.json", "images/default/a.png", "a.png"),
        ("result.json", "images/0a1b2c3d-a.png", "..\\..\\media\\upload\\4\\0a1b2c3d-a.png"),
        ("result.json", "images/0a1b2c3d-a.png", "images/1/0a1b2c3d-a.png"),
        ("result.json", "images/North Lot.png", "/data/upload/1/0a1b2c3d-North_Lot.png"),
    ],
)
def test_coco_whose_file_names_are_not_the_paths(build, labels, image, name):
    root = build({image: None, labels: coco(images=[IMAGE | {"file_name": name}])})
    (sample,) = read_dataset(root).split("all")
    assert (sample.image, len(sample.points)) == (root / image, 2)


def test_an_image_is_never_borrowed_from_another_split(build, refusal):
    files = {"annotations/val.json": coco(), "images/train/a.png": None, "images/val/b.png": None}
    assert "'a.png' is missing" in refusal(build(files))


@pytest.mark.parametrize(
    "changes",
    [
        {"bbox": ["10", "20", "20.00", "4.00"]},
        {"image_id": 7.0, "category_id": 3.0},
        {"image_id": "7", "category_id": "3", "iscrowd": False},
        {"bbox": [], "segmentation": [[10, 20, 15, 20, 15, 22], [28, 24, 30, 24, 30, 23]]},
        {"iscrowd": 1, "segmentation": {"counts": [9, 3]}, "attributes": {"occluded": False}},
        {"bbox": [18, 12, 4, 20], "attributes": {"occluded": False, "rotation": 90.0}},
    ],
)
def test_coco_annotations_as_tools_write_them(build, changes):
    dataset = read_dataset(build({"a.png": None, "a.json": coco([CAR | changes])}))
    (sample,) = dataset.split("all")
    assert sample.objects.xyxy.tolist() == [pytest.approx([10, 20, 30, 24])]
    assert dataset.classes[sample.class_ids[0]] == "car"


def test_mostly_crowds_get_a_warning(build, caplog):
    read_dataset(build({"a.png": None, "a.json": coco([CAR | {"iscrowd": 1}])}))
    assert "iscrowd" in caplog.text


def test_roboflows_project_is_no_class(build):
    categories = [
        {"id": 0, "name": "traffic", "supercategory": "none"},
        {"id": 3, "name": "car", "supercategory": "traffic"},
    ]
    files = {"train/a.png": None, "train/_annotations.coco.json": coco([CAR], [IMAGE], categories)}
    assert read_dataset(build(files)).classes == ("car",)


def test_a_space_beside_a_category_s_name_hides_nothing(build):
    categories = [{"id": 1, "name": "car "}, {"id": 3, "name": "car"}]
    root = build({"images/a.png": None, "result.json": coco(categories=categories)})
    assert len(read_dataset(root, ["car"]).split("all")[0].points) == 2


def test_a_box_of_four_zeros_is_no_object_in_the_corner(build, refusal):
    boxless = CAR | {"bbox": [0, 0, 0, 0]}
    outlined = boxless | {"segmentation": [[10, 20, 30, 20, 30, 24]]}
    root = build({"images/a.png": None, "result.json": coco([outlined])})
    assert read_dataset(root).split("all")[0].points.tolist() == [[20, 22]]
    assert "no bbox and no outline" in refusal(build({"result.json": coco([boxless])}))
