import json
import shutil

import numpy as np
import pytest

import edgecount
from edgecount.adapting.options import LabelOptions
from edgecount.adapting.start import StartingModel
from edgecount.adapting.task import LabelTask, choose_task
from edgecount.data import read_dataset, write_sample
from edgecount.teacher.examples import scale_for
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.bundle import DEFAULT_MODEL
from edgecount_runtime.metrics import match_points
from footage import write_dotted_trays, write_video
from support import car_park, save_image


@pytest.fixture
def options(checkpoint, head, backbone):
    return {"init": checkpoint, "teacher": head, "backbone": backbone}


def test_vehicles_are_labelled_and_marked_as_a_models_work(lots, options, tmp_path):
    result = edgecount.label(lots / "train", tmp_path, **options)
    made, truth = read_dataset(tmp_path), read_dataset(lots).split("train")
    assert "teacher" in made.labelled_by and "Apache-2.0" in made.provenance.licences
    assert (result.images, made.classes) == (6, ("car", "truck", "bus"))
    pairs = list(zip(made.split("all"), truth, strict=True))
    right = sum(len(match_points(ours.points, true.points, 10)[0]) for ours, true in pairs)
    assert right > 0.9 * result.objects and right > 0.6 * sum(len(s.points) for s in truth)
    assert all(sample.model_labelled for sample, _ in pairs)


def test_it_resumes_and_keeps_what_a_person_did(lots, options, tmp_path, monkeypatch):
    first = read_dataset(lots).split("train")[0].image
    write_sample(tmp_path, first.stem, first, Objects.of([(5, 5)]))
    asked, ask = [], LabelTask.label

    def interrupted(task, pixels):
        asked.append(pixels)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return ask(task, pixels)

    monkeypatch.setattr(LabelTask, "label", interrupted)
    with pytest.raises(KeyboardInterrupt):
        edgecount.label(lots / "train", tmp_path, **options)
    assert edgecount.label(lots / "train", tmp_path, **options).kept == 1
    assert len(asked) == 6
    (tmp_path / "labels" / "000003.csv").write_text("x,y\n")
    assert edgecount.label(lots / "train", tmp_path, **options).images == 0
    samples = read_dataset(tmp_path).split("all")
    assert samples[0].points.tolist() == [[5, 5]] and not len(samples[3].points)
    assert [sample.model_labelled for sample in samples] == [False] + [True] * 5
    with pytest.raises(EdgecountError, match="another image of the same name"):
        edgecount.label(lots / "val", tmp_path, **options)


@pytest.mark.parametrize(
    "gone", [["images/000001.jpg"], ["images", "masks"], ["masks/*1.png", "images/*1.jpg"]]
)
def test_a_label_file_stays_without_its_image(gone, lots, options, tmp_path):
    edgecount.label(lots / "train", tmp_path, scale=1, **options)
    (tmp_path / "labels" / "000001.csv").write_text("x,y,class\n10,10,car\n")
    labels = {path: path.read_bytes() for path in tmp_path.glob("labels/*")}
    for path in [path for pattern in gone for path in tmp_path.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert edgecount.label(lots / "train", tmp_path, scale=1, **options).kept == 6
    assert {path: path.read_bytes() for path in tmp_path.glob("labels/*")} == labels
    assert len(read_dataset(tmp_path).split("all")) == 6


def test_ones_own_labels_in_a_new_folder_stay_a_persons(lots, options, tmp_path):
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels" / "000000.csv").write_text("x,y,class\n10,10,car\n")
    assert edgecount.label(lots / "train", tmp_path, scale=1, **options).images == 5
    first, *others = read_dataset(tmp_path).split("all")
    assert first.points.tolist() == [[10, 10]] and not first.model_labelled
    assert all(sample.model_labelled for sample in others)


@pytest.mark.parametrize(
    "spoil",
    [lambda data: b"", lambda data: data[:200], lambda data: data[:200] + bytes(99) + data[299:]],
)
def test_a_damaged_resume_file_is_made_again(spoil, lots, options, tmp_path, monkeypatch):
    whole = edgecount.label(lots / "val", tmp_path / "whole", scale=1, **options)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr("edgecount.adapting.labelling._mark", None)
        edgecount.label(lots / "val", tmp_path / "data", scale=1, **options)
    saved = next(tmp_path.glob("data/.unfinished/*"))
    saved.write_bytes(spoil(saved.read_bytes()))
    again = edgecount.label(lots / "val", tmp_path / "data", scale=1, **options)
    assert (again.objects, again.doubts) == (whole.objects, whole.doubts)


@pytest.mark.parametrize(("scale", "fault"), [(100, "large"), (1e300, "large"), (1e-4, "small")])
def test_a_scale_past_any_use_is_refused(scale, fault, lots, options, tmp_path):
    with pytest.raises(EdgecountError, match=f"too {fault} to label; give a `scale`"):
        edgecount.label(lots / "val", tmp_path, scale=scale, **options)


def test_every_video_is_labelled_and_what_one_lacks_is_named(options, tmp_path, caplog):
    image, footage = car_park(128, 128).image, tmp_path / "footage"
    (footage / "day-2").mkdir(parents=True)
    save_image(footage / "DJI_1.jpg", image)
    for name in ("DJI_1.avi", "DJI_1.mov", "day-2/DJI_1.avi"):
        write_video(footage / name, [image])
    cut = write_video(footage / "cut.avi", [image] * 12)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    result = edgecount.label(footage, tmp_path / "data", scale=1, **options)
    labels = tmp_path / "data" / "labels"
    names = {path.relative_to(labels).with_suffix("").as_posix() for path in labels.rglob("*.csv")}
    assert names > {"DJI_1", "DJI_1.avi-000000", "DJI_1.mov-000000", "day-2/DJI_1-000000"}
    (missing,) = result.missing
    assert missing.startswith(f"{cut} has no whole frames from ") and missing.endswith("to 6.0 s")
    assert "passed over" not in caplog.text
    assert "unspecified" in read_dataset(tmp_path / "data").provenance.licences


def test_a_persons_labels_say_what_is_too_far_away(tmp_path):
    frame = save_image(tmp_path / "frame.png", car_park(256, 256).image)
    write_sample(tmp_path / "data", "far", frame, Objects.of([(9, 9)], [(8, 8)], [0]), ["car"])
    start, options = StartingModel(DEFAULT_MODEL), LabelOptions(scale=1)
    alone = choose_task(start, options, [frame], None, None, None)
    told = choose_task(start, options, [frame], read_dataset(tmp_path / "data"), None, None)
    assert told.review.least_size == 8 and alone.review.least_size > 16


def test_a_video_is_labelled_only_in_its_zones(options, tmp_path, caplog):
    video = write_video(tmp_path / "lot.avi", [car_park(256, 256).image] * 9)
    right = {"type": "Polygon", "coordinates": [[[128, 0], [256, 0], [256, 256], [128, 256]]]}
    (tmp_path / "zones.json").write_text(json.dumps(right))
    caplog.set_level("INFO")
    edgecount.label(video, tmp_path / "data", frames=4, zones=tmp_path / "zones.json", **options)
    samples = read_dataset(tmp_path / "data").split("all")
    assert len(samples) == 4 and "camera is fixed" in caplog.text
    for sample in samples:
        assert len(sample.points) and not sample.dropped and not sample.region()[:, :120].any()


@pytest.mark.parametrize("radius", [5, 12, 40])
def test_dots_tell_the_size_of_their_objects(radius, backbone, tmp_path):
    from edgecount.teacher import load_backbone

    dotted = write_dotted_trays(tmp_path, [0, 1], radius=radius, side=20 * radius)
    factor = scale_for(read_dataset(dotted).split("all"), load_backbone(backbone))
    assert np.isclose(2 * radius * factor, 24, rtol=0.35)
