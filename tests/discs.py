"""Bright discs on a dark ground, as a simulated fixed camera sees them."""

import cv2
import numpy as np

from edgecount.data import write_points


def write_discs(folder, counts, seed=0, size=(128, 64)):
    rng = np.random.default_rng(seed)
    places = np.mgrid[8 : size[0] : 16, 8 : size[1] : 16].reshape(2, -1).T
    (folder / "images").mkdir(parents=True)
    for number, count in enumerate(counts):
        pixels = rng.normal(60, 2, size[::-1]).astype(np.uint8)
        dots = rng.permutation(places)[:count] + rng.integers(-2, 3, (count, 2))
        for dot in dots:
            cv2.circle(pixels, dot.tolist(), 4, 200, -1)
        cv2.imwrite(str(folder / "images" / f"{number}.png"), pixels)
        write_points(folder / "labels" / f"{number}.csv", dots)
    return folder
