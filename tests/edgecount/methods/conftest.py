import numpy as np
import pytest

from discs import write_discs


@pytest.fixture(scope="session")
def discs(tmp_path_factory):
    root = tmp_path_factory.mktemp("discs")
    write_discs(root / "train", np.arange(32) * 7 % 23)
    write_discs(root / "test", [0, 3, 10, 17, 21], seed=1)
    return root
