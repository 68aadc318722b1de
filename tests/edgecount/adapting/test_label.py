import json

import numpy as np
import pytest

import edgecount
from edgecount.adapting.subject import LabelTask
from edgecount.data import read_dataset, write_sample
from edgecount.teacher.examples import scale_for
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.metrics import match_points
from footage import write_dotted_trays, write_video
from support import car_park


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

    def interrupted(subject, pixels):
        asked.append(pixels)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return ask(subject, pixels)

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
