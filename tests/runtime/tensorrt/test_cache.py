import sys

import pytest

from edgecount_runtime import EdgecountError, load


@pytest.fixture
def start(gpu, gpu_bundle, tmp_path):
    def start(precision="fp32", folder=tmp_path / "engines", **options):
        return load(gpu_bundle, "tensorrt", precision, cache_dir=folder, **options)

    return start


def only(folder, pattern):
    (path,) = (folder / "engines").glob(pattern)
    return path


def test_an_engine_is_built_once_for_a_model_and_a_gpu(gpu, start):
    start(), start(tile=512), start(max_memory="3G")
    assert gpu.builds == 1
    start("int8")
    assert gpu.builds == 2
    gpu.properties.name = b"Thor"
    start()
    assert gpu.builds == 3
    start(max_memory="8G")  # the workspace follows the budget
    assert gpu.builds == 4


def test_timings_carry_over_to_the_next_build(start, tmp_path):
    start(), start(tile=2000)
    assert only(tmp_path, "*.timings").read_bytes().endswith(b"\n++")


def test_another_version_is_named_and_rebuilt(gpu, start, monkeypatch, caplog):
    start()
    monkeypatch.setenv("DOUBLE_VERSION", "11.4.1")
    del sys.modules["tensorrt"]
    start(), start()
    assert "is from TensorRT 10.3.0, and this is 11.4.1" in caplog.text
    assert gpu.builds == 2


@pytest.mark.parametrize(
    "damage",
    [lambda plan: plan[:-100], lambda plan: plan[:-1] + b"!", lambda _: b"", lambda _: b"\xff\n"],
)
def test_a_damaged_engine_never_reaches_tensorrt(gpu, start, tmp_path, damage):
    start()
    plan = only(tmp_path, "*.plan")
    plan.write_bytes(damage(plan.read_bytes()))
    start(), start()
    assert gpu.builds == 2


def test_another_models_engine_under_this_name_is_rebuilt(gpu, start, tmp_path):
    start(), start("int8")
    only(tmp_path, "fp32*.plan").write_bytes(only(tmp_path, "int8*.plan").read_bytes())
    start()
    assert gpu.builds == 3


def test_an_engine_that_tensorrt_refuses_is_rebuilt(gpu, start, caplog):
    start()
    gpu.properties.integrated = 0  # a difference that the key does not see
    start()
    assert gpu.builds == 2 and "built for another device" in caplog.text


def test_a_read_only_cache_serves_but_cannot_be_built_in(gpu, start, monkeypatch):
    start()
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write anywhere
    start()
    with pytest.raises(EdgecountError, match="give a writable `cache_dir`"):
        start("int8")
    assert gpu.builds == 1
