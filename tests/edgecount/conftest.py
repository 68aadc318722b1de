import numpy as np
import pytest

from edgecount.data import read_dataset, write_sample
from edgecount.scenes import CLASSES, draw_scene, write_scenes
from edgecount_runtime import Objects


@pytest.fixture(scope="session")
def lots(tmp_path_factory):
    """A small labelled data set of easy car parks."""
    root = tmp_path_factory.mktemp("lots")
    write_scenes(root / "train", 6, easy=True, size=(256, 256), seed=10)
    write_scenes(root / "val", 4, easy=True, size=(288, 256), seed=11)
    return root


@pytest.fixture(scope="session")
def centred_lots(tmp_path_factory):
    """As the stored networks learnt them: a car at the edge counts only if its centre shows."""
    root, rng = tmp_path_factory.mktemp("centred"), np.random.default_rng(10)
    for number, split in enumerate(["train"] * 6 + ["val"] * 4):
        scene = draw_scene(rng, 320, 320, easy=True)
        cars = Objects.of(scene.boxes[:, :2] - 32, scene.boxes[:, 2:], scene.class_ids)
        cars = cars[((cars.xy >= 0) & (cars.xy < 256)).all(axis=1)]
        write_sample(root / split, f"{number}", scene.image[32:-32, 32:-32], cars, CLASSES)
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
    teacher.fit_head(teacher.TeacherHead(tiny.channels), readings, 450).save(path)
    return path
