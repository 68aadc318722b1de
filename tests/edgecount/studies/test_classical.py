import numpy as np
import pytest
from scipy import ndimage

from edgecount.studies.classical import GlobalRegression, MesaDensity, PeakDetector, RidgeDensity


def blobs(count, rng):
    """On a coarse grid away from the border, so that none merge or lose mass."""
    places = 12 + 12 * np.stack(np.divmod(rng.permutation(36)[:count], 6), axis=1)
    image = np.zeros((84, 84))
    image[places[:, 1], places[:, 0]] = 40
    return ndimage.gaussian_filter(image, 2.5) + rng.normal(0.1, 0.02, image.shape), places


@pytest.mark.parametrize(
    ("counter", "error"),
    [(PeakDetector, 0), (RidgeDensity, 2), (MesaDensity, 0.5), (GlobalRegression, 0.5)],
)
def test_each_counts_separate_blobs(counter, error):
    rng = np.random.default_rng(0)
    fitted = counter(*zip(*(blobs(count, rng) for count in range(2, 30, 2)), strict=True))
    for count in (5, 21):
        assert fitted(blobs(count, rng)[0]) == pytest.approx(count, abs=error)
