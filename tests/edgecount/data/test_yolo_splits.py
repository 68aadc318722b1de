import pytest

from edgecount.data import read_dataset

ROW = "0 .5 .5 .1 .1\n"
FLAT = {f"images/{n}.png": None for n in "abcd"} | {f"labels/{n}.txt": ROW for n in "abcd"}


def members(root, **options):
    splits = read_dataset(root, **options).splits
    return {name: "".join(s.image.stem for s in split) for name, split in splits.items()}


@pytest.mark.parametrize(
    "prefix", ["./images/", "images/", "/home/me/set/images/", "D:\\set\\images\\", ""]
)
@pytest.mark.parametrize("described", [True, False])
def test_lists_of_images(build, prefix, described):
    lists = {"train": "cab", "val": "c", "test": "d"}
    files = {
        f"autosplit_{split}.txt": "".join(f"{prefix}{name}.png\r\n" for name in names)
        for split, names in lists.items()
    }
    if described:
        lines = [f"{split}: /home/me/set/autosplit_{split}.txt\n" for split in lists]
        files["data.yaml"] = "".join(lines) + "names: [car]"
    assert members(build(FLAT | files)) == {"train": "ab", "val": "c", "test": "d"}


@pytest.mark.parametrize("text", ["train: images\nval: images", "train: ../train/images"])
def test_a_description_that_divides_nothing(build, text):
    assert members(build(FLAT | {"data.yaml": text})) == {"all": "abcd"}


@pytest.mark.parametrize("form", ["{day}/{part}", "{part}/{day}"])
def test_folders_of_any_name(build, form):
    files = {}
    for day, name in (("mon", "a"), ("tue", "b"), ("wed", "c")):
        files[f"{form.format(day=day, part='images')}/{name}.png"] = None
        files[f"{form.format(day=day, part='labels')}/{name}.txt"] = ROW
    mon, tue, wed = (form.format(day=day, part="images") for day in ("mon", "tue", "wed"))
    files["data.yaml"] = f"train: [{mon}, {wed}]\nval: {tue}\ntest:\nnames: [car]"
    assert members(build(files)) == {"train": "ac", "val": "b"}


def test_cvats_darknet_export(build):
    files = {"obj.names": "bus\ncar", "train.txt": "data/obj_train_data/a.png"}
    for folder, name in (("obj_train_data", "a"), ("obj_Validation_data", "b")):
        files |= {f"{folder}/{name}.png": None, f"{folder}/{name}.txt": "1 .5 .5 .1 .1"}
    root = build(files)
    assert members(root, classes=["car"]) == {"train": "a", "val": "b"}


def test_cvats_ultralytics_export_divided_afterwards(build):
    files = {name.replace("/", "/Train/"): content for name, content in FLAT.items()}
    files["Train.txt"] = "".join(f"data/images/Train/{name}.png\n" for name in "abcd")
    root = build(files | {"data.yaml": "Train: Train.txt\nnames:\n  0: car\npath: ."})
    assert members(root) == {"train": "abcd"}
    build({"data.yaml": "train: Train.txt\nval: b.txt", "b.txt": "images/Train/b.png"})
    assert members(root) == {"train": "acd", "val": "b"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"train.txt": "a.png\ne.png"}, "train.txt, line 2: there is no image 'e.png'"),
        ({"data.yaml": "train: a.txt\nval: b.txt", "a.txt": "a.png"}, "b.txt, is missing"),
        (
            {"train.txt": "e.png"}
            | {f"images/{folder}/e.png": None for folder in "xy"}
            | {f"labels/{folder}/e.txt": ROW for folder in "xy"},
            "'e.png' may be",
        ),
    ],
)
def test_refusals(build, refusal, files, cause):
    assert cause in refusal(build(FLAT | files))


def test_images_without_labels(build, refusal):
    root = build(FLAT | {"images/e.png": None})
    assert 'missing_labels="empty"' in refusal(root)
    assert members(root, missing_labels="skip") == {"all": "abcd"}
    samples = read_dataset(root, missing_labels="empty").split("all")
    assert [len(sample.points) for sample in samples] == [1, 1, 1, 1, 0]
