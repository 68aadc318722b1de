import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import edgecount
from edgecount.adapting import tuning
from edgecount.adapting.frames import fitted, judging_split
from edgecount.adapting.options import AdaptOptions
from edgecount.adapting.start import StartingModel
from edgecount.adapting.task import choose_task
from edgecount.adapting.training_set import TrainingSet, gather, write_mix
from edgecount.checkpoint import load_checkpoint
from edgecount.cli import adapting
from edgecount.data import Sample, mark_model_labelled, mark_reviewed, read_dataset
from edgecount.data.classes import UNKNOWN_CLASS
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.bundle import Provenance
from edgecount_runtime.images import read_image
from edgecount_runtime.metrics import match_points
from footage import tray, write_dotted_trays, write_trays
from support import car_park

QUICK = {"targets": ["onnx"], "max_drift": 0.2}


@pytest.fixture(scope="module")
def parts(tmp_path_factory, checkpoint, backbone):
    """Two dotted images, one of which is among the footage too, and no other labels."""
    root = tmp_path_factory.mktemp("parts")
    examples = write_dotted_trays(root / "examples", [0, 1])
    images = write_trays(root / "<b>images", range(2, 10))
    shutil.copy(examples / "images" / "tray-1.jpg", images / "tray-99.jpg")
    options = {"examples": examples, "init": checkpoint, "backbone": backbone}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("edgecount.teacher.examples.CROPS", 30)
        patch.setattr("edgecount.teacher.examples.STEPS", 70)
        return edgecount.adapt(images, root / "<b>parts", steps=120, **options, **QUICK)


def test_the_examples_say_what_the_teacher_labels(parts, checkpoint, backbone, tmp_path):
    made, options = read_dataset(parts.labels), {"init": checkpoint, "backbone": backbone}
    assert made.classes == ("part",)
    for sample, seed in zip(made.split("all"), range(2, 10), strict=True):
        points = tray(seed)[1]
        assert len(match_points(sample.points, points, 8)[0]) == len(points) == len(sample.points)
    images = write_trays(tmp_path / "images", [11])
    with pytest.raises(EdgecountError, match="fitted to examples of part; write to a new folder"):
        edgecount.label(images, parts.labels, **options)
    with pytest.raises(EdgecountError, match="no object that a person marked"):
        edgecount.label(images, tmp_path / "data", examples=parts.labels, **options)


def test_it_learns_a_new_kind_of_object_from_two_images(parts):
    with load(parts.bundle) as counter:
        assert counter.classes == ["part"]
        for seed in range(20, 24):
            image, points = tray(seed)
            assert counter.count(image).count == pytest.approx(len(points), rel=0.2)
        for level in (0, 128, 255):
            assert counter.count(np.full((192, 192, 3), level, np.uint8)).count < 0.5


def test_the_page_says_what_the_latest_frames_were_scored_against(parts):
    comparison, record = parts.comparison, parts.record()
    assert parts.passed and comparison.after.mae < comparison.before.mae
    assert (record["outcome"], record["improved"]) == ("undecided", None)
    assert "undecided" in comparison.verdict
    assert parts.comparison.images == ["tray-8.png", "tray-9.png"]
    page = parts.page.read_text()
    assert "agreement with the teacher" in page and "<b>" not in page and "&lt;b&gt;parts" in page
    most_changed = comparison.images[int(np.argmax(comparison.changed))]
    assert page.index(f"<h2>{most_changed}") == page.index("<h2>") < page.index("<table>")
    assert parts.checkpoint.is_file() and not list(parts.page.parent.glob("training-*"))


def test_a_worse_model_does_not_replace_a_good_one(parts, checkpoint, cli, tmp_path):
    """Every image has a person's labels, so there is no teacher to download."""
    good = shutil.copytree(parts.bundle, tmp_path / "good")
    data = write_dotted_trays(tmp_path / "data", range(30, 35))
    flags = ["--init", checkpoint, "--steps", 0, "--target", "onnx", "--json"]
    done = cli("adapt", data, "-o", good, *flags)
    record = json.loads(done.stdout)
    assert done.returncode == 3 and "was kept" in done.stderr
    assert "training-" not in done.stderr
    assert (record["scored_against"], record["labels"], record["passed"]) == ("people", None, False)
    assert (good / "manifest.json").read_bytes() == (parts.bundle / "manifest.json").read_bytes()
    assert Path(record["bundle"], "manifest.json").is_file()


@pytest.mark.parametrize("by_a_person", [6, 2])
def test_a_model_that_is_worse_on_a_persons_labels_is_not_the_result(
    by_a_person, lots, checkpoint, tmp_path, monkeypatch, capsys
):
    """Two frames are too few to hold any out, and still enough to refute it."""
    data = shutil.copytree(lots / "train", tmp_path / "data")
    mark_model_labelled(data, "a model")
    for image in sorted(data.glob("images/*"))[:by_a_person]:
        mark_reviewed(data, image)

    def blinded(training_set, task, options, work):
        model, path = load_checkpoint(checkpoint), work / "training" / "blind.safetensors"
        model.metadata.readout, model.metadata.peak_threshold = "peaks", 0.999
        model.save(path)
        return path

    monkeypatch.setattr("edgecount.adapting.run.learn", blinded)
    with pytest.raises(SystemExit) as stopped:
        adapting.adapt(data, tmp_path / "lot", init=str(checkpoint), target=["onnx"], as_json=True)
    record = json.loads(capsys.readouterr().out)
    assert stopped.value.code == 3 and not (tmp_path / "lot").exists()
    assert (record["outcome"], record["passed"], record["improved"]) == ("worse", False, False)
    assert record["held_out"] == (by_a_person == 6) and Path(record["bundle"]).name == "rejected"


def test_training_goes_on_past_a_damaged_resume_file(lots, checkpoint, tmp_path, monkeypatch):
    def killed(student, data, schedule, output, teacher):
        output.with_name(f"{output.name}.resume").write_bytes(bytes(99))
        raise KeyboardInterrupt

    options, data = AdaptOptions(init=checkpoint, steps=1), read_dataset(lots)
    task = choose_task(StartingModel(checkpoint), options, [], data, None, None)
    arguments = gather(task, data, None, None), task, options, tmp_path
    monkeypatch.setattr("edgecount.adapting.training_set._REHEARSAL_SCENES", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tuning, "run_job", killed)
        tuning.learn(*arguments)
    assert load_checkpoint(tuning.learn(*arguments)).metadata.readout == "peaks"


@pytest.mark.parametrize(("by_a_person", "split"), [(0, "val"), (4, "train")])
def test_the_threshold_is_fitted_on_unlearnt_frames_that_no_person_labelled(
    by_a_person, split, lots, checkpoint, tmp_path, monkeypatch
):
    folder = shutil.copytree(lots / "train", tmp_path / "data")
    mark_model_labelled(folder, "a model")
    for image in sorted(folder.glob("images/*"))[:by_a_person]:
        mark_reviewed(folder, image)
    splits = set()

    def fitted_high(network, *sets):
        splits.update(frame.image.parts[-3] for frames in sets for frame in frames)
        return 0.69

    monkeypatch.setattr(tuning, "fit_readouts", fitted_high)
    monkeypatch.setattr("edgecount.adapting.training_set._REHEARSAL_SCENES", 2)
    options, data = AdaptOptions(init=checkpoint, steps=0), read_dataset(folder)
    task = choose_task(StartingModel(checkpoint), options, [], data, None, None)
    tuned = tuning.learn(gather(task, data, None, None), task, options, tmp_path)
    assert splits == {split} and load_checkpoint(tuned).metadata.peak_threshold == 0.69


@pytest.mark.parametrize(("by_a_person", "share"), [(0, 0.5), (1, 1)])
def test_on_a_models_labels_alone_the_weights_move_half_way(
    by_a_person, share, lots, tmp_path, monkeypatch
):
    folder = shutil.copytree(lots / "train", tmp_path / "data")
    mark_model_labelled(folder, "a model")
    for image in sorted(folder.glob("images/*"))[:by_a_person]:
        mark_reviewed(folder, image)
    monkeypatch.setattr("edgecount.adapting.training_set._REHEARSAL_SCENES", 2)
    options, data = AdaptOptions(steps=5), read_dataset(folder)
    task = choose_task(StartingModel(options.init), options, [], data, None, None)
    for _ in range(2):  # the second is as after a kill
        result = tuning.learn(gather(task, data, None, None), task, options, tmp_path)
        start, tuned, made = (
            load_checkpoint(path).network.head.score.weight.detach().numpy()
            for path in (options.init, result.with_stem("tuned"), result)
        )
        assert (tuned != start).any()
        assert made == pytest.approx(start + share * (tuned - start), abs=1e-6)


def test_classes_are_learnt_from_a_person_and_not_from_the_teachers_review(
    lots, tmp_path, monkeypatch
):
    monkeypatch.setattr("edgecount.adapting.training_set._REHEARSAL_SCENES", 2)
    options, (own, *rest) = AdaptOptions(), read_dataset(lots).split("train")
    task = choose_task(StartingModel(options.init), options, [own.image], None, None, None)
    taught = [replace(sample, model_labelled=True) for sample in rest]
    write_mix(tmp_path, TrainingSet([own, *taught[1:]], taught[:1], Provenance()), task, 0)
    (by_a_person,) = read_dataset(tmp_path / "people").split("train")
    assert by_a_person.class_ids.tolist() == own.class_ids.tolist()
    for sample in read_dataset(tmp_path / "teacher").split("train"):
        assert set(sample.class_ids.tolist()) == {UNKNOWN_CLASS}


def test_a_pruned_model_of_one_zone_still_sees_cars_elsewhere(
    lots, checkpoint, head, backbone, tmp_path
):
    """A person has labelled two frames, and the teacher labels the others."""
    data = shutil.copytree(lots / "train", tmp_path / "data")
    for labels in sorted(data.glob("labels/*"))[2:]:
        labels.unlink()
    top = {"type": "Polygon", "coordinates": [[[0, 0], [256, 0], [256, 128], [0, 128]]]}
    (tmp_path / "zones.json").write_text(json.dumps(top))
    options = {"init": checkpoint, "teacher": head, "backbone": backbone, **QUICK}
    zones, output = tmp_path / "zones.json", tmp_path / "lot"
    result = edgecount.adapt(data, output, zones=zones, macs=0.85, steps=100, **options)
    assert len(list(result.labels.glob("labels/*"))) == 4
    assert result.comparison.images == ["000004.jpg", "000005.jpg"] and result.report.pruning
    scene = car_park()
    with load(output) as counter:
        counted = counter.count(scene.image)
    found, cars = counted.objects.xy, scene.boxes[:, :2]
    assert counted.count == len(found) == pytest.approx(len(cars), rel=0.3)
    assert len(match_points(found, cars, 12)[0]) > 0.8 * max(len(cars), len(found))


@pytest.mark.parametrize(
    ("authors", "held"),
    [("tttttttt", [6, 7]), ("tttttppp", [3, 4]), ("pptpttpt", [3, 6]), ("pp", [1]), ("tt", [1])],
)
def test_the_latest_frames_judge_and_a_persons_come_first(authors, held):
    blank = Sample(Path(), 8, 8, np.zeros((0, 2)))
    frames = [replace(blank, model_labelled=author == "t") for author in authors]
    training, judges = judging_split(frames, examples=0)
    assert [frames.index(frame) for frame in judges] == held
    assert len(training) == len(frames) - len(held)


def test_a_huge_labelled_image_is_cut_up_with_its_labels(tmp_path, monkeypatch):
    monkeypatch.setattr("edgecount.adapting.footage._MOST_WHOLE", 1e3)
    monkeypatch.setattr("edgecount.adapting.footage._PIECE", 50)
    (sample,) = read_dataset(write_dotted_trays(tmp_path / "data", [0])).split("all")
    pieces = fitted(sample, None, None, tmp_path / "pieces")
    assert len(pieces) == 4 and sum(len(piece.points) for piece in pieces) == len(sample.points)
    for piece in pieces:
        assert (read_image(piece.image)[(*piece.points.astype(int).T[::-1], 0)] > 200).all()


def test_what_would_fail_at_the_end_fails_at_the_start(lots, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(EdgecountError, match="is not a bundle"):
        edgecount.adapt(lots, tmp_path)
    with pytest.raises(EdgecountError, match="`macs` is a share"):
        edgecount.adapt(lots, tmp_path / "new", macs=50)
    with pytest.raises(EdgecountError, match="no such file or folder"):
        edgecount.adapt(tmp_path / "absent", tmp_path / "new")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": -1}, "steps"),
        ({"max_drift": -1}, "max_drift"),
        ({"frames": 1}, "too few frames"),
        ({"classes": ["car"]}, "chooses among your labels"),
        ({"examples": "images"}, "holds no labels; dot the objects"),
        ({"examples": "images/tray-0.png"}, "is a file, and `examples` is a folder"),
        ({"source": "rtsp://camera/stream"}, "record a video"),
        ({"source": "cut.mp4"}, "not a video that can be read; copy it again$"),
    ],
)
def test_a_mistake_is_named_before_the_teacher_is_asked(
    options, message, checkpoint, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_trays(tmp_path / "images", range(2))
    Path("cut.mp4").write_bytes(bytes(99))
    usual = {"source": "images", "output": "new", "init": checkpoint, "backbone": "absent"}
    with pytest.raises(EdgecountError, match=message):
        edgecount.adapt(**usual | options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut.mp4", "images"]


def test_an_adapted_bundle_can_be_started_from(parts):
    assert StartingModel(parts.bundle).network.head.classes == ("part",)
