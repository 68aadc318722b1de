import numpy as np
import pyvips

from edgecount.data import read_dataset, summarize


def left_half(white=255):
    mask = np.zeros((50, 100), np.uint8)
    mask[:, :50] = white
    return mask


def test_dots_at_the_edge_are_clipped_and_those_beyond_dropped(build, caplog):
    text = "x,y\n-1,5\n100,50\n166,5\n-2,5\n5,52\n"
    (sample,) = read_dataset(build({"images/a.png": None, "labels/a.csv": text})).split("all")
    assert sample.points.astype(np.float32).astype(int).tolist() == [[0, 5], [99, 49]]
    assert sample.dropped == 3 and "3 labels lie outside" in caplog.text


def test_labels_that_were_made_on_a_larger_image_are_refused(build, refusal):
    text = "".join(f"{x},20\n" for x in range(5, 200, 10))
    root = build({"images/a.png": None, "labels/a.csv": text})
    assert "10 of 20 labels lie outside" in refusal(root)


def test_dots_outside_the_mask_are_dropped(build):
    root = build({"images/a.jpg": None, "labels/a.csv": "49.9,5\n50,5", "masks/a.png": left_half()})
    (sample,) = read_dataset(root).split("all")
    assert (sample.points.tolist(), sample.dropped) == ([[49.9, 5]], 1)
    assert np.array_equal(sample.region(), left_half() > 0)


def test_faulty_masks(build, refusal):
    root = build({"images/a.png": None, "labels/a.csv": "", "masks/b.png": None})
    assert "a.png has no mask" in refusal(root)
    assert "is 50×100, but a.png is 100×50" in refusal(build({"masks/a.png": left_half().T}))
    assert "holds 0 and 1" in refusal(build({"masks/a.png": left_half(white=1)}))


def test_labels_refer_to_the_upright_image(build):
    image = pyvips.Image.black(100, 50).copy()
    image.set_type(pyvips.GValue.gint_type, "orientation", 6)
    root = build({"images/a.jpg": image.write_to_buffer(".jpg"), "labels/a.txt": "0 .5 .9 0 0"})
    (sample,) = read_dataset(root).split("all")
    assert (sample.width, sample.height, sample.points.tolist()) == (50, 100, [[25, 90]])


def test_summary(build):
    text = "0 .5 .5 .1 .2\n0 .5 .5 .3 .6\n0 1.5 .5 .9 .9"
    root = build(
        {"images/a.png": None, "labels/a.txt": text, "images/b.png": None, "labels/b.csv": "1,1"}
    )
    samples = read_dataset(root).split("all")
    assert str(summarize(samples)) == (
        "2 images, 3 objects, median size 20 px (90% from 11 to 29), 1 label dropped"
    )
    assert str(summarize(samples[1:])) == "1 image, 1 object, 0 labels dropped"
    assert summarize([]).object_size is None
