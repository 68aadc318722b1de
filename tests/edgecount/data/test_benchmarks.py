import io
import json

import h5py
import numpy as np
import pytest
from scipy.io import savemat

from edgecount.data import read_dataset, training_split
from edgecount.data.perspective import read_perspective


def matlab(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def heads(points):
    cell = np.empty((1, 1), object)
    cell[0, 0] = {"location": np.array(points, float), "number": len(points)}
    return matlab(image_info=cell)


def visdrone(split, stem, text=""):
    folder = f"VisDrone2019-DET-{split}"
    return {f"{folder}/images/{stem}.jpg": None, f"{folder}/annotations/{stem}.txt": text}


def test_visdrone(build):
    rows = "0,0,20,20,0,0,0,0\n5,5,4,4,1,4,0,0\n16,6,8,4,1,9,0,0,\n60,20,2,6,1,1,0,0\n"
    root = build(visdrone("val", "0000007_1_d_2", rows) | {"credits.json": '{"licences":["MIT"]}'})
    dataset = read_dataset(root)
    (sample,) = dataset.split("val")
    assert (sample.points.tolist(), sample.sizes.tolist()) == ([[20, 8]], [[8, 4]])
    assert (sample.group, sample.dropped, (~sample.region()).sum()) == ("0000007", 1, 400)
    assert dataset.provenance.licence == "CC-BY-NC-SA-3.0 AND MIT"
    people = read_dataset(root / "VisDrone2019-DET-val", ["pedestrian"]).split("val")[0]
    assert (people.points.tolist(), len(people.ignored)) == ([[61, 23]], 1)


@pytest.mark.parametrize("row", ["1,1,2,2,1,4", "1,1,2,2,1,12,0,0", "nan,1,2,2,1,4,0,0"])
def test_malformed_visdrone_row(build, refusal, row):
    assert "a.txt, line 1:" in refusal(build(visdrone("val", "a", row)))


def test_visdrone_trains_and_validates_without_the_flights_of_val(build):
    files = visdrone("val", "1_9")
    for flight in "123":
        files |= visdrone("train", f"{flight}_0")
    root = build(files)
    for image in root.rglob("images/*"):
        image.write_bytes(image.read_bytes() + image.name.encode())  # or they would be copies
    train, val = training_split(read_dataset(root))
    assert sorted(sample.group for sample in train + val) == ["2", "3"]


@pytest.mark.parametrize("truth", ["ground_truth", "ground-truth"])
def test_shanghaitech(build, refusal, truth):
    labels = f"test_data/{truth}/GT_IMG_1.mat"
    root = build({"test_data/images/IMG_1.jpg": None, labels: heads([[80, 10], [166, 10]])})
    (sample,) = read_dataset(root).split("test")
    assert (sample.points.tolist(), sample.sizes, sample.dropped) == ([[80, 10]], None, 1)
    assert read_dataset(root).crowds
    assert read_dataset(build({labels: heads([])})).split("test")[0].points.shape == (0, 2)
    assert "location 2: not a number" in refusal(build({labels: heads([[1, 1], [np.nan, 1]])}))
    assert "no variable 'image_info'" in refusal(build({labels: matlab(other=1)}))
    assert "no locations" in refusal(build({labels: matlab(image_info=1)}))
    assert "unreadable MATLAB file" in refusal(build({labels: "junk"}))


@pytest.mark.parametrize(
    ("first", "second", "group"),
    [("20160331_NTU_00001", "20161225_TPZ_00001", "20160331_NTU"), ("0_Rainy", "9_Sunny", "")],
)
def test_carpk_and_pucpr(build, refusal, first, second, group):
    files = {"data/ImageSets/train.txt": first, "data/ImageSets/test.txt": second}
    for stem in (first, second):
        files |= {f"data/Images/{stem}.png": None, f"data/Annotations/{stem}.txt": "10 20 30 24 1"}
    root = build(files)
    for folder in (root, root / "data"):
        dataset = read_dataset(folder)
        (sample,) = dataset.split("train")
        assert (sample.points.tolist(), sample.sizes.tolist()) == ([[20, 22]], [[20, 4]])
        assert (sample.group, dataset.split("test")[0].image.stem) == (group, second)
    assert "line 1: expected" in refusal(build({f"data/Annotations/{first}.txt": "30 2 10 4 1"}))
    assert "test.txt, line 2:" in refusal(build({"data/ImageSets/test.txt": "\nabsent"}))


def test_trancos(build, refusal):
    dots, road = np.zeros((50, 100, 3), np.uint8), np.zeros((50, 100), bool)
    dots[10, [20, 70], 2] = 255  # red, in OpenCV's order
    road[:, :50] = True
    files = {"image_sets/trainval.txt": "image-1.jpg\nimage-2.jpg"}
    for number, split in enumerate(["training", "validation", "test"], 1):
        files[f"image_sets/{split}.txt"] = f"image-{number}.jpg\n"
        files[f"images/image-{number}.jpg"] = None
        files[f"images/image-{number}dots.png"] = dots
        files[f"images/image-{number}mask.mat"] = matlab(BW=road)
    dataset = read_dataset(build(files))
    assert list(dataset.splits) == ["train", "val", "test"]
    (sample,) = dataset.split("train")
    assert (sample.points.tolist(), sample.dropped) == ([[20.5, 10.5]], 1)
    assert np.array_equal(sample.region(), road)
    assert "is 50×100" in refusal(build({"images/image-1mask.mat": matlab(BW=road.T)}))


def test_ucf_cc_50_has_five_folds(build, refusal):
    files = {f"{n}.jpg": None for n in range(1, 11)}
    root = build(files | {f"{n}_ann.mat": matlab(annPoints=[[n, 5.0]]) for n in range(1, 11)})
    assert len(read_dataset(root).split("all")) == 10
    fold = read_dataset(root / "fold-2")
    assert [sample.points[0, 0] for sample in fold.split("test")] == [2, 7]
    assert len(fold.split("train")) == 8 and "no such folder" in refusal(root / "fold-6")
    assert "not rows of x, y" in refusal(build({"3_ann.mat": matlab(annPoints=[[1, 2, 3]])}))


def test_ucf_qnrf(build):
    files = {}
    for split in ("Train", "Test"):
        files[f"{split}/img_0001.jpg"] = None
        files[f"{split}/img_0001_ann.mat"] = matlab(annPoints=[[9.0, 4.0]])
    dataset = read_dataset(build(files))
    assert (dataset.layout, list(dataset.splits)) == ("UCF-QNRF", ["train", "test"])
    assert dataset.split("test")[0].points.tolist() == [[9, 4]]


def test_jhu_crowd(build, refusal):
    files = {"val/images/1.jpg": None, "val/gt/1.txt": "20 10 6 8 1 0\n"}
    dataset = read_dataset(build(files | {"val/images/2.jpg": None, "val/gt/2.txt": ""}))
    crowd, distractor = dataset.split("val")
    assert (crowd.points.tolist(), crowd.sizes.tolist()) == ([[20, 10]], [[6, 8]])
    assert not len(distractor.points) and "-NC" in dataset.provenance.licence
    assert "2.txt, line 1: expected" in refusal(build({"val/gt/2.txt": "20 10"}))


def test_nwpu_crowd(build, refusal):
    files = {"train.txt": "0001 1 1\n", "val.txt": "0002 0 0\n", "test.txt": "0003 1 1\n"}
    files |= {"images_part1/0001.jpg": None, "mats/0001.mat": matlab(annPoints=[[9.0, 4.0]])}
    files |= {"images_part2/0002.jpg": None, "mats/0002.mat": matlab(annPoints=np.zeros((0, 0)))}
    splits = read_dataset(build(files)).splits
    assert {name: len(samples[0].points) for name, samples in splits.items()} == {
        "train": 1,
        "val": 0,
    }
    assert "val.txt, line 1:" in refusal(build({"val.txt": "0009 0 0"}))


def test_ucsd(build, refusal):
    walkway, frames = np.zeros((50, 100), np.uint8), np.empty((1, 1), object)
    walkway[:, :50], frames[0, 0] = 1, {"id": [1, 2], "loc": [[20.0, 9, 1], [70, 9, 1]]}
    files = {"vidf-cvpr/vidf1_33_roi_mainwalkway.mat": matlab(roi={"mask": walkway})}
    for clip in (f"vidf1_33_{n:03}" for n in range(10)):
        files[f"ucsdpeds/vidf/{clip}.y/{clip}_f001.png"] = None
        files[f"vidf-cvpr/{clip}_frame_full.mat"] = matlab(frame=frames)
    train = read_dataset(build(files)).split("train")
    assert [sample.group[-3] for sample in train] == list("3456")
    assert (train[0].points.tolist(), train[0].dropped) == ([[20, 9]], 1)
    assert "labels 1 frames" in refusal(build({"ucsdpeds/vidf/vidf1_33_000.y/f002.png": None}))


def test_ucf_cc_50_as_its_archive_unpacks(build):
    root = build({"UCF_CC_50/1.jpg": None, "UCF_CC_50/1_ann.mat": matlab(annPoints=[[1, 5.0]])})
    assert (
        len(read_dataset(root).split("all"))
        == len(read_dataset(root / "fold-1").split("test"))
        == 1
    )


@pytest.mark.slow
def test_mall(build, refusal):
    frames = np.empty((1, 801), object)
    frames[:] = {"loc": [[20.0, 9], [70, 9]]}
    files = {f"frames/seq_{n:06}.jpg": None for n in range(1, 802)}
    weights = matlab(pMapN=[[4.0], [1.0]])
    root = build(files | {"mall_gt.mat": matlab(frame=frames), "perspective_roi.mat": weights})
    (sample,) = read_dataset(root).split("test")
    assert (sample.image.stem, sample.points.tolist()) == ("seq_000801", [[20, 9], [70, 9]])
    far, near = read_perspective(sample)[:, 0]
    assert near == 2 * far
    assert "labels 801 frames" in refusal(build({"frames/seq_000802.jpg": None}))


def matlab_7_3(values):
    file = io.BytesIO()
    with h5py.File(file, "w", userblock_size=512) as inner:
        inner["point_position"] = np.transpose(values) if values else np.zeros(2, np.uint64)
        inner["point_position"].attrs["MATLAB_empty"] = int(not values)
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + file.getvalue()[128:]


def test_worldexpo(build, refusal):
    frame, dots = np.zeros((576, 720), np.uint8), [[20.0, 500], [700, 9], [30, 40]]
    outline = matlab(
        maskVerticesXCoordinates=[[1.0], [360], [360], [1]],
        maskVerticesYCoordinates=[[1.0], [1], [576], [576]],
    )
    files = {f"train_frame/100156{name}.jpg": frame for name in ("-a", "_b")}
    files |= {
        "train_label/100156/100156-a.mat": matlab_7_3(dots),
        "train_label/100156/100156_b.mat": matlab_7_3([]),
        "train_label/100156/roi.mat": outline,
        "train_perspective/100156.mat": matlab(pMap=[[-1.0], [30.0]]),
        "test_frame/104207/104207_c.jpg": frame,
        "test_label/104207/104207_c.mat": matlab(point_position=dots),
        "test_label/104207/roi.mat": outline,
    }
    root = build(files)
    crowd, empty = read_dataset(root).split("train")
    (scene,) = read_dataset(root / "test_frame" / "104207").split("test")
    assert crowd.points.tolist() == scene.points.tolist() == [[20, 500], [30, 40]]
    assert (len(empty.points), crowd.group, scene.group) == (0, "100156", "104207")
    assert read_perspective(crowd).tolist() == [[0], [30]] and read_perspective(scene) is None
    assert "has no label file" in refusal(build({"train_frame/100156_d.jpg": frame}))
    line = matlab(maskVerticesXCoordinates=[1, 2], maskVerticesYCoordinates=[1, 2])
    (root / "train_frame/100156_d.jpg").unlink()
    assert "no outline" in refusal(build({"train_label/100156/roi.mat": line}))


def test_fsc_147(build, refusal):
    corners = [[10, 5], [10, 25], [40, 25], [40, 5]]
    entry = {"H": 500, "W": 1000, "points": [[80, 9]], "box_examples_coordinates": [corners]}
    lists = {"train": ["2.jpg"], "val": ["3.jpg"], "val_coco": ["3.jpg"], "test": []}
    files = {
        "images_384_VarV2/2.jpg": None,
        "images_384_VarV2/3.jpg": None,
        "annotation_FSC147_384.json": json.dumps({"2.jpg": entry, "3.jpg": entry}),
        "Train_Test_Val_FSC_147.json": json.dumps(lists),
        "ImageClasses_FSC147.txt": "2.jpg\tsea shells\n3.jpg\thot air balloons\n",
    }
    dataset = read_dataset(build(files))
    (sample,) = dataset.split("train")
    assert (list(dataset.splits), sample.group) == (["train", "val"], "sea shells")
    assert (sample.points.tolist(), sample.exemplars.tolist()) == ([[80, 9]], [[10, 5, 30, 20]])
    assert "no image 4.jpg" in refusal(build({"Train_Test_Val_FSC_147.json": '{"val":["4.jpg"]}'}))
    assert "damaged" in refusal(build({"annotation_FSC147_384.json": '{"2.jpg": {}}'}))


def test_urban_trees_have_no_file_for_an_empty_tile(build):
    files = {f"images/long_beach_2020_{n}.tif": None for n in range(2)}
    lists = {"train.txt": "long_beach_2020_0\nlong_beach_2020_1", "train_socal.txt": ""}
    root = build(files | lists | {"csv/long_beach_2020_0.csv": "x,y\n80,9\n"})
    trees, bare = read_dataset(root).split("train")
    assert (trees.points.tolist(), len(bare.points), bare.group) == ([[80, 9]], 0, "long_beach")
