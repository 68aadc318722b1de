import numpy as np
import pytest

from edgecount.data import read_dataset, write_points
from edgecount_runtime.errors import EdgecountError


def only_sample(build, name, content):
    return read_dataset(build({"images/a.png": None, f"labels/{name}": content})).split("all")[0]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n10.5,20\n30,40\n",
        "\ufeffx,y\r\n10.5,20\r\n30,40",
        "x,y\r10.5,20\r30,40\r",
        "10.5,20\n30,40\n",
        " X , Y \n\n10.5, 20\n,\n30,40,\n\n",
        '"x","y"\n"10.5","20"\n"30","40"\n',
        "x;y\n10,5;20\n30;40\n",
        "sep=;\nx;y\n10.5;20\n30;40\n",
        "x;y\n10.500;20.000\n30.000;40.000\n",
        "x\ty\n10.5\t20\n30\t40\n",
        "x\ty\n10,5\t20\n30\t40\n",
        ",y,x,note\n0,20,10.5,van\n1,40,30\n",
        "# y,x\n20,1.05e1\n40,30\n",
    ],
)
def test_csv_as_people_save_it(build, text):
    assert only_sample(build, "a.csv", text).points.tolist() == [[10.5, 20], [30, 40]]


@pytest.mark.parametrize(
    "text",
    [
        "0 0.5 0.5 0.2 0.2\n",
        "\ufeff0\t0.5  0.5 0.2 0.2 \r\n\r\n",
        "0.0 0.5 0.5 0.2 0.2 0.93",
        "0 0.4 0.4 0.6 0.4 0.6 0.6 0.4 0.6 0.4 0.4",
    ],
)
def test_yolo_as_tools_save_it(build, text):
    sample = only_sample(build, "a.txt", text)
    np.testing.assert_allclose(sample.points, [[50, 25]])
    np.testing.assert_allclose(sample.sizes, [[20, 10]])


def test_boxes_and_polygons_in_one_file(build):
    sample = only_sample(build, "a.txt", "0 .1 .2 .1 .1\n1 .5 .5 .7 .5 .7 .9\n")
    np.testing.assert_allclose(sample.points, [[10, 10], [60, 35]])


@pytest.mark.parametrize(
    "row",
    [
        "0 .7 .6 .2 .1 .65 .6 .75 .62",
        "0 .7 .6 .2 .1 .65 .6 1 .75 .62 1",
        "0 .7 .6 .2 .1 .65 .6 .93 .75 .62 .41",
        "0 .7 .6 .2 .1 0 0 0 0 0 0",
        "0 .5 .5 .6 .6 .3 .3 .7 .3 .3 .7 .7 .7",
    ],
    ids=["pairs", "flags of one", "confidences", "hidden", "large and central"],
)
def test_key_points_never_pass_for_a_polygon(build, refusal, row):
    root = build({"images/a.png": None, "labels/a.txt": row})
    assert "a.txt, line 1: this looks like a box with key points" in refusal(root)
    build({"data.yaml": f"kpt_shape: [1, {len(row.split()) - 5}]"})
    box = np.array(row.split()[1:5], float) * (100, 50, 100, 50)
    (sample,) = read_dataset(root).split("all")
    np.testing.assert_allclose([*sample.points[0], *sample.sizes[0]], box)
    build({"data.yaml": "kpt_shape: [0, 0]"})
    assert read_dataset(root).split("all")[0].sizes[0].tolist() != box[2:].tolist()


def test_one_visible_key_point_shows_what_the_other_rows_are(build):
    rows = "0 .7 .6 .2 .1 0 0 0 0 0 0\n0 .2 .2 .2 .1 .2 .2 2 0 0 0"
    np.testing.assert_allclose(only_sample(build, "a.txt", rows).points, [[70, 30], [20, 10]])


def test_oriented_boxes_are_not_taken_for_key_points(build):
    rng, rows = np.random.default_rng(0), []
    for _ in range(50):
        corners = np.array([-2 - 1j, 2 - 1j, 2 + 1j, -2 + 1j]) * np.exp(1j * rng.uniform(0, 7))
        corners = corners * rng.uniform(0.005, 0.04) + complex(*rng.uniform(0.1, 0.9, 2))
        rows.append("0 " + " ".join(f"{at.real:.5f} {at.imag:.5f}" for at in corners))
    assert len(only_sample(build, "a.txt", "\n".join(rows)).points) == 50


@pytest.mark.parametrize(("name", "text"), [("a.csv", ""), ("a.csv", "x,y\n"), ("a.txt", "\n")])
def test_empty_means_no_objects(build, name, text):
    assert only_sample(build, name, text).points.shape == (0, 2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "x,y\n\nnan,3"),
        ("a.csv", "x,y\n\n1,inf"),
        ("a.csv", "x,y\n\n#N/A,3"),
        ("a.csv", "x,y\n\n1"),
        ("a.csv", "x,y\n\n,1"),
        ("a.csv", "x,y\n\n1,5,2,5"),
        ("a.csv", "x;y\n\n1.000,5;2"),
        ("a.csv", "x;y\n\n1.024;20\n30;40"),
        ("a.csv", "x;y\n\n1.024;20,5"),
        ("a.csv", "x\ty\n\n1,024\t2,048"),
        ("a.csv", "\n\nleft,top\n1,2"),
        ("a.csv", "\n\n1,2,3,4"),
        ("a.txt", "\n\n0 nan .5 .1 .1"),
        ("a.txt", "\n\n0 .5 .5 .1"),
        ("a.txt", "\n\n0 .1 .1 .2 .1 .2 .2 .1"),
        ("a.txt", "\n\n0 .5 .5 .1 .1 1 .2 .2 .1 .1"),
        ("a.txt", "\n\n0 50 25 10 10"),
        ("a.txt", "\n\n0 .5 .5 -.1 .1"),
        ("a.txt", "\n\n0.5 .5 .5 .1 .1"),
        ("a.txt", "\n\ncar .5 .5 .1 .1"),
    ],
)
def test_malformed_row_names_file_and_line(build, refusal, name, text):
    assert f"{name}, line 3:" in refusal(build({"images/a.png": None, f"labels/{name}": text}))


def test_an_accent_stored_apart_makes_no_second_class(build):
    rows = "x,y,class\n1,2,v\u00e9lo\n3,4,ve\u0301lo"
    dataset = read_dataset(build({"images/a.png": None, "labels/a.csv": rows}), ["v\u00e9lo"])
    assert dataset.classes == ("v\u00e9lo",) and len(dataset.split("all")[0].points) == 2


def test_other_encodings_are_refused(build, refusal):
    root = build({"images/a.png": None, "labels/a.csv": "x,y\n1,2".encode("utf-16")})
    assert "a.csv: not UTF-8" in refusal(root)


@pytest.mark.parametrize("points", [[], [[0, 0], [99.25, 49.5], [99.25, 49.5]]])
def test_written_points_read_back(build, points):
    root = build({"images/a.png": None})
    write_points(root / "labels/a.csv", np.array(points, np.float32))
    assert read_dataset(root).split("all")[0].points.tolist() == points


@pytest.mark.parametrize("points", [[1, 2], [[1, 2, 3]], [[1, np.nan]]])
def test_only_points_are_written(tmp_path, points):
    with pytest.raises(ValueError, match="N×2 finite"):
        write_points(tmp_path / "a.csv", points)


def test_unwritable_points_file(build):
    with pytest.raises(EdgecountError, match="cannot be made"):
        write_points(build({"file": ""}) / "file/a.csv", [[1, 2]])
