"""Where the studio's work lies, and that the commands find it there."""

import json
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

import edgecount
from edgecount.apps.studio import companion, labels
from edgecount.apps.studio.workspace import Workspace
from edgecount.data import read_dataset, studio_work, write_sample
from edgecount_runtime import EdgecountError, Objects, load
from edgecount_runtime.system import WriteError
from footage import write_dotted_trays, write_video
from squares import draw_squares
from support import save_image
from zone_files import bays


def review(studio, *images):
    for image in images:
        studio.do({"type": "Review", "image": image})


def test_evaluate_on_the_opened_folder_finds_the_work(start, park, squares):
    studio = start(park)
    studio.do({"type": "Paint", "image": "a", "stroke": [[0, 40], [480, 40]], "radius": 38})
    review(studio, "a")
    for folder in (park, studio.root):
        (row,) = edgecount.evaluate(load(squares), folder).per_image
        assert row["labelled"] == 18 and row["count"] == studio.model_count("a")["count"]
    with pytest.raises(EdgecountError, match="no labelled images"):
        read_dataset(park, studio=False)


def test_train_on_the_opened_folder_finds_the_work(start, park, checkpoint, tmp_path):
    review(start(park), "a", "b")
    output = tmp_path / "model.safetensors"
    edgecount.train(park, output, init=checkpoint, steps=1, batch=1, crop=64)
    assert output.is_file()


def test_adapt_on_the_opened_folder_finds_the_work(start, park, checkpoint, tmp_path, monkeypatch):
    def stop(training_set, *_):
        raise InterruptedError([*training_set.training, *training_set.held_out])

    review(start(park), *"abc")
    monkeypatch.setattr("edgecount.adapting.run.learn", stop)
    with pytest.raises(InterruptedError) as stopped:
        edgecount.adapt(park, tmp_path / "bundle", init=checkpoint, scale=1)
    (frames,) = stopped.value.args
    assert [(len(frame.points), frame.model_labelled) for frame in frames] == [(24, False)] * 3


def test_a_videos_work_is_found(start, tmp_path):
    video = write_video(tmp_path / "road.avi", [draw_squares(faintest=250)[0]] * 2)
    assert studio_work(video) == video
    studio = start(video)
    review(studio, *studio.workspace.images)
    assert len(read_dataset(video).split("all")) == 2


def test_work_is_found_after_both_folders_are_renamed(start, park, tmp_path):
    review(start(park), "b")
    lot = park.rename(tmp_path / "lot")
    (tmp_path / "park.studio").rename(tmp_path / "lot.studio")
    assert len(read_dataset(lot).split("all")[0].points) == 24
    assert start(lot).state("b")["labels"]["reviewed"]
    lot.rename(tmp_path / "elsewhere")
    with pytest.raises(EdgecountError, match="put their folder beside it as lot"):
        start(tmp_path / "lot.studio")


def test_another_tools_labels_are_corrected_in_a_copy(start, park, tmp_path):
    source = tmp_path / "yolo"
    for split in ("train", "valid"):
        shutil.copytree(park, source / split / "images")
        (source / split / "labels").mkdir()
        for name in "abc":
            (source / split / "labels" / f"{name}.txt").write_text("0 0.5 0.5 0.1 0.1\n")
    before, studio = sorted(source.rglob("*")), start(source)
    assert read_dataset(source).root == source  # it has only been looked at
    studio.do({"type": "AddDot", "image": "val/a", "at": [9, 9], "name": "0"})
    assert sorted(source.rglob("*")) == before
    assert {image["state"] for image in studio.images()} == {"reviewed"}
    for folder in (source, source / "valid"):
        assert read_dataset(folder).split("val")[0].points.tolist() == [[240, 160], [9, 9]]
    (source / "train" / "labels" / "b.txt").write_text("")
    with pytest.raises(EdgecountError, match="have changed since the studio copied them"):
        read_dataset(source)


def test_a_split_opens_the_work_on_its_whole_set(start, tmp_path):
    for split in ("train", "val"):
        write_sample(tmp_path / "lot" / split, "a", draw_squares()[0], Objects.of([(5, 5)]))
    for opened, x in (("lot", 20), ("lot/val", 30)):
        start(tmp_path / opened).do({"type": "AddDot", "image": "val/a", "at": [x, 5]})
    assert read_dataset(tmp_path / "lot").split("val")[0].points[:, 0].tolist() == [5, 20, 30]


def test_a_copy_gains_what_its_source_gains(start, tmp_path, caplog):
    def add(name, label):
        save_image(source / "images" / f"{name}.png", draw_squares()[0])
        if label:
            (source / "labels" / f"{name}.txt").write_text("0 0.5 0.5 0.1 0.1\n")

    ((source := tmp_path / "yolo") / "labels").mkdir(parents=True)
    add("b", label=True)
    start(source).do({"type": "AddDot", "image": "b", "at": [9, 9], "name": "0"})
    add("a", label=True)
    add("c", label=False)
    states = [image["state"] for image in start(source).images()]
    assert states == ["reviewed", "reviewed", "unlabelled"]
    assert [len(sample.points) for sample in read_dataset(source).split("all")] == [1, 2]
    (source / "labels" / "a.txt").write_text("")
    assert len(start(source).state("a")["labels"]["dots"]) == 1
    assert "have changed since the studio copied them" in caplog.text


def test_a_new_video_replaces_the_unlabelled_frames_of_the_old(start, tmp_path):
    video = write_video(tmp_path / "road.avi", [draw_squares(seed=1)[0]] * 2)
    review(start(video), "road-000001")
    write_video(video, [draw_squares(seed=2)[0]])
    assert set(Workspace(video).images) == {"road-000001", "road-2-000000"}
    renamed = video.rename(tmp_path / "lane.avi")
    (tmp_path / "road.avi.studio").rename(tmp_path / "lane.avi.studio")
    assert set(Workspace(renamed).images) == {"road-000001", "road-2-000000"}


def test_long_videos_are_sought_in_and_share_the_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(companion, "_VIDEO_FRAMES", 6)
    monkeypatch.delattr(companion, "video_frames")  # which decodes all of a video
    (card := tmp_path / "card").mkdir()
    for name, first in (("a", 0), ("b", 50)):
        frames = [np.full((32, 32, 3), first + number // 2, np.uint8) for number in range(300)]
        write_video(card / f"{name}.avi", frames)
    greys = {name: cv2.imread(str(path)).mean() for name, path in Workspace(card).images.items()}
    wanted = {f"{n}-{100 * k:06d}": 50 * (k + (n == "b")) for n in "ab" for k in range(3)}
    assert greys == pytest.approx(wanted, abs=4)


def test_a_folder_of_the_first_release_opens_whole(start, park, squares, tmp_path):
    root = tmp_path / "park.studio"
    for folder in ("labels", "bundle.work"):
        (root / folder).mkdir(parents=True)
    (root / "images").symlink_to("../park")
    for name in "ab":
        table = "x,y,class,score,width,height\n40.00,40.00,van,1.000,,\n"
        (root / "labels" / f"{name}.csv").write_text(table)
        mask = np.full((320, 480), 255, np.uint8)
        mask[300:] = 255 * (name == "b")
        save_image(root / "masks" / f"{name}.png", mask)
    (root / "classes.txt").write_text("van\n")
    (root / "labelling.json").write_text('{"labelled_by": "old", "reviewed": ["images/a.png"]}')
    (root / "zones.geojson").write_text(json.dumps(json.loads(bays(3)), indent=1))
    shutil.copytree(squares, root / "bundle")
    result = {"bundle": "/old/park.studio/bundle", "page": "/old/park.studio/bundle.work/c.html"}
    (root / "bundle.work" / "result.json").write_text(json.dumps(result))
    studio = start(park)
    state = studio.state("a")
    assert [image["state"] for image in studio.images()] == ["reviewed", "labelled", "unlabelled"]
    assert state["labels"]["dots"] == [{"x": 40, "y": 40, "name": "van", "hidden": False}]
    assert state["labels"]["mask"] and not studio.state("b")["labels"]["mask"]
    assert len(state["zones"]["shapes"]) == 3 and state["classes"][0] == "van"
    assert studio.job.describe()["result"]["at_output"]
    assert studio.job.made("page") == root / "bundle.work" / "c.html"
    assert len(read_dataset(park).split("all")) == 2


def test_columns_that_a_user_added_outlive_an_edit(start, tmp_path):
    root = write_dotted_trays(tmp_path / "data", [0])
    (path := root / "labels" / "tray-0.csv").write_text('id,x,y,note\n7,5,6,"bent, old"\n8,9,9,\n')
    start(root).do({"type": "RemoveDot", "image": "tray-0", "at": [9, 9]})
    assert path.read_text().splitlines()[1] == '5.00,6.00,,1.000,,,7,"bent, old"'


def test_a_change_that_fails_half_way_is_taken_back(start, park, monkeypatch):
    def fail(*_):
        monkeypatch.undo()
        raise WriteError("the disk is full")

    studio = start(park)
    monkeypatch.setattr(labels, "mark_reviewed", fail)
    with pytest.raises(WriteError):
        review(studio, "a")
    assert not studio.state("a")["labels"]["stored"] and not studio.history.describe()["undo"]


_WITHOUT_TRAINING = """
import sys
sys.modules.update(dict.fromkeys(["torch", "onnx", "scipy", "safetensors", "h5py"]))
import edgecount
edgecount.open_studio
with edgecount.Studio(*sys.argv[1:]) as studio:
    corners = [[0, 0], [160, 0], [160, 80], [0, 80]]
    row = {"shape": "a", "name": "row-1", "corners": corners, "count": 2}
    studio.do({"type": "AddRow", "image": "a", **row})
    print(studio.zone_counts("a")["spaces"]["taken"], studio.job.describe()["obstacle"])
"""


def test_only_adapting_needs_pytorch(park, squares):
    command = [sys.executable, "-c", _WITHOUT_TRAINING, park, squares]
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert said.startswith("2 adapting needs the train extra") and ".[train]" in said
