import itertools
from pathlib import Path

import numpy as np
import pytest

from edgecount.data import Dataset, Sample, training_split
from edgecount.data.samples import HoldoutRule
from edgecount_runtime.errors import EdgecountError

NUMBERS = itertools.count()
BENCHMARK = HoldoutRule(share=0.08, val_is_for_reporting=True)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def frames(count, group="", content=None):
    paths = [Path(str(next(NUMBERS))) for _ in range(count)]
    for path in paths:
        path.write_text(content or path.name)
    return [Sample(path, 8, 8, np.zeros((0, 2)), group=group) for path in paths]


def dataset(rule=None, **splits):
    return Dataset(Path("set"), "made up", splits, holdout_rule=rule or HoldoutRule())


def groups(samples):
    return {sample.group for sample in samples}


def test_a_val_split_is_used():
    train, val = frames(5), frames(2)
    assert training_split(dataset(train=train, val=val, test=frames(3))) == (train, val)


@pytest.mark.parametrize(("count", "held"), [(2, 1), (3, 1), (16, 2), (80, 10)])
def test_without_groups_the_last_block_is_held_out(count, held):
    train = frames(count)
    data = dataset(train=train, test=frames(3))
    assert training_split(data) == (train[:-held], train[-held:])
    assert data.split("holdout") == train[-held:]


@pytest.mark.parametrize("sizes", [{"all": 1}, {"val": 1}, {"all": 3}, {"train": 1, "val": 1}])
def test_one_image_never_validates_on_itself(sizes):
    splits = {name: frames(size, content="the same") for name, size in sizes.items()}
    with pytest.raises(EdgecountError, match="only one image"):
        training_split(dataset(**splits))


def test_a_copy_of_a_validation_image_is_not_trained_on():
    train, (copy, val) = frames(3), frames(2, content="the same")
    assert training_split(dataset(train=[copy, *train], val=[val])) == (train, [val])


def test_a_benchmark_holds_out_many_whole_flights():
    sizes = [70, 60, 50] + [1, 2, 3, 4] * 80
    flights = [sample for number, size in enumerate(sizes) for sample in frames(size, str(number))]
    train, val = training_split(dataset(BENCHMARK, train=flights, val=frames(2, "0")))
    assert len(val) == round(0.08 * (len(flights) - 70))
    assert len(groups(val)) >= 20
    assert not groups(val) & groups(train)
    assert set(train + val) == set(flights[70:])
    _, again = training_split(dataset(BENCHMARK, train=flights[::-1], val=frames(2, "0")))
    assert set(again) == set(val)


def test_a_whole_scene_is_held_out_unless_it_is_too_large():
    _, val = training_split(dataset(all=frames(20, "a") + frames(60, "b")))
    assert (groups(val), len(val)) == ({"a"}, 20)
    _, val = training_split(dataset(all=frames(40, "a") + frames(40, "b")))
    assert (groups(val), len(val)) == ({"b"}, 10)


def test_a_lone_val_folder_can_be_trained_on():
    val = frames(8)
    assert training_split(dataset(val=val)) == (val[:7], val[7:])


@pytest.mark.parametrize(("rule", "split"), [(None, "test"), (BENCHMARK, "val")])
def test_reporting_images_are_never_trained_on(rule, split):
    with pytest.raises(EdgecountError, match="kept for reporting"):
        training_split(dataset(rule, **{split: frames(9)}))
