import os
import sys

import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.backends import disk_cache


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


def test_orins_of_different_sizes_share_no_engine(gpu, start, tmp_path):
    start()
    gpu.properties.multiProcessorCount = 16
    start()
    gpu.properties.totalGlobalMem *= 2
    start()
    assert len(list((tmp_path / "engines").glob("*.plan"))) == 3


def test_the_engines_used_longest_ago_make_room(gpu, start, tmp_path, monkeypatch):
    start(), start("fp16")
    (tmp_path / "engines" / "mine.plan").write_bytes(bytes(1 << 20))
    for file in (tmp_path / "engines").iterdir():
        os.utime(file, (0, 0))
    monkeypatch.setattr(
        disk_cache, "_MOST_BYTES", 2.1 * only(tmp_path, "fp32*.plan").stat().st_size
    )
    start(), start("int8")
    kept = sorted(file.name[:4] for file in (tmp_path / "engines").glob("*.plan"))
    assert kept == ["fp32", "int8", "mine"]


def test_a_build_is_held_to_the_budget_and_serves_it_once_it_is_made(
    gpu_bundle, gpu_environment, cli
):
    count = ("count", gpu_bundle / "self-test-1.png", "-m", gpu_bundle, "--backend", "tensorrt")
    count, tight = (*count, "--precision", "int8"), ("--max-memory", "600M")
    greedy = gpu_environment | {"DOUBLE_FAULT": "greedy"}
    done = cli(*count, *tight, env=greedy)
    assert done.returncode == 1 and "needs more than 600M to build" in done.stderr
    assert cli(*count, env=gpu_environment).returncode == 0
    assert cli(*count, *tight, env=greedy).returncode == 0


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
