import platform
from importlib import metadata
from types import SimpleNamespace

import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.backends import onnx_runtime


@pytest.fixture
def jetson(tmp_path, monkeypatch):
    def set_up(online, version):
        (tmp_path / "present").write_text("0-7\n")
        (tmp_path / "online").write_text(f"{online}\n")
        monkeypatch.setattr(onnx_runtime, "_CPUS", tmp_path)
        monkeypatch.setattr(platform, "machine", lambda: "aarch64")
        monkeypatch.setattr(
            metadata, "distributions", lambda name: [SimpleNamespace(version=version)]
        )
        onnx_runtime._check_cores.cache_clear()

    onnx_runtime.import_onnxruntime()
    return set_up


def test_an_old_release_is_refused_while_cores_are_off(jetson, bundle):
    jetson("0-3", "1.23.2")
    with pytest.raises(EdgecountError, match=r"1\.23\.2 crashes .*nvpmodel"):
        load(bundle, "onnxruntime")


@pytest.mark.parametrize(("online", "version"), [("0-7", "1.23.2"), ("0-3", "1.27.0")])
def test_with_every_core_on_or_a_newer_release_it_starts(jetson, bundle, online, version):
    jetson(online, version)
    assert load(bundle, "onnxruntime").variant.backend == "onnxruntime"
