"""Licences, and the mark of a model's labels, stay with a set however it is laid out."""

import pytest

from edgecount.data import mark_reviewed, read_dataset, write_sample
from edgecount_runtime import Objects
from edgecount_runtime.bundle import Provenance

CREDITS = '{"licences": ["MIT"], "credits": ["A. Pilot"]}'
LABELLING = '{"labelled_by": "a model"}'
VISDRONE = "0000001_02999_d_0000005"


def labelled(stem, images="images", labels="labels"):
    return {f"{images}/{stem}.png": None, f"{labels}/{stem}.csv": "1,2"}


def test_credits_apply_to_the_set_and_to_each_split(build):
    root = build(labelled("a", "val/images", "val/labels") | {"credits.json": CREDITS})
    for folder in (root, root / "val"):
        assert read_dataset(folder).provenance == Provenance(("MIT",), ("A. Pilot",))


@pytest.mark.parametrize("files", [{}, {"credits.json": '{"credits": ["A. Pilot"]}'}])
def test_unknown_terms_stay_unknown_beside_known_ones(build, files):
    terms = read_dataset(build(labelled("a") | files)).provenance
    assert terms.licence == "unspecified"
    assert (terms | Provenance(("MIT",))).licence == "MIT AND unspecified"


@pytest.mark.parametrize("stem", [VISDRONE, f"{VISDRONE}_jpg.rf.0a1b", "uav0000013_00000_v_01"])
def test_converted_visdrone_keeps_its_licence(build, stem):
    assert read_dataset(build(labelled(stem))).provenance.licence == "CC-BY-NC-SA-3.0"
    assert read_dataset(build(labelled("a"))).provenance.licence.endswith("3.0 AND unspecified")
    root = build({"credits.json": CREDITS})
    assert read_dataset(root).provenance.licence == "CC-BY-NC-SA-3.0 AND MIT"


def test_a_copy_under_another_name_keeps_it_too(build, tmp_path):
    image = build(labelled(VISDRONE)) / f"images/{VISDRONE}.png"
    write_sample(tmp_path / "copy", "0001", image, Objects.of())
    assert read_dataset(tmp_path / "copy").provenance.licence == "CC-BY-NC-SA-3.0"


@pytest.mark.parametrize(
    ("images", "labels"),
    [("{}/images", "{}/labels"), ("images/{}", "Labels/{}"), ("{}", "{}")],
)
@pytest.mark.parametrize("stem", ["a", "east/a"])
def test_notes_among_the_labels_cover_those_labels_alone(build, images, labels, stem):
    files = labelled("b", images.format("val"), labels.format("val"))
    images, labels = images.format("train"), labels.format("train")
    files |= labelled(stem, images, labels) | labelled("c", images, labels)
    root = build(files | {f"{labels}/credits.json": CREDITS, f"{labels}/labelling.json": LABELLING})
    mark_reviewed(root, root / images / "c.png")
    dataset = read_dataset(root)
    marked = {s.image.stem for split in dataset.splits.values() for s in split if s.model_labelled}
    assert (marked, dataset.labelled_by) == ({"a"}, "a model")
    assert dataset.provenance.licence == "MIT AND unspecified"
    split = read_dataset(root / images.removesuffix("/images"))
    licence = "MIT" if images == labels else "MIT AND unspecified"  # the images' own are unknown
    assert (split.provenance.licence, split.labelled_by) == (licence, "a model")
