import numpy as np
import pytest

from edgecount.data import read_dataset
from edgecount.scenes import write_scenes


@pytest.fixture(scope="session")
def lots(tmp_path_factory):
    """A small labelled data set of easy car parks."""
    root = tmp_path_factory.mktemp("lots")
    write_scenes(root / "train", 6, easy=True, size=(256, 256), seed=10)
    write_scenes(root / "val", 4, easy=True, size=(288, 256), seed=11)
    return root


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    from tiny_backbone import write_tiny_backbone

    return write_tiny_backbone(tmp_path_factory.mktemp("backbone") / "model.safetensors")


@pytest.fixture(scope="session")
def head(backbone, lots, tmp_path_factory):
    """A teacher's head for the tiny backbone, which knows the cars of `lots`."""
    import torch

    from edgecount import teacher
    from edgecount.training.crops import CropSampler

    torch.manual_seed(0)
    tiny, path = teacher.load_backbone(backbone), tmp_path_factory.mktemp("head") / "head"
    sampler = CropSampler(read_dataset(lots).split("train"), 96, 8, np.random.default_rng(0))
    readings = teacher.read_crops(tiny, sampler, 200)
    teacher.fit_head(teacher.TeacherHead(tiny.channels), readings, 300).save(path)
    return path
