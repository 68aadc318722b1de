import json
import os
import re
import shutil

import psutil
import pytest

from edgecount_runtime import LoadOptions, checkup, diagnose, verify
from edgecount_runtime.diagnostics import doctor
from edgecount_runtime.diagnostics.doctor import Probe, advise
from edgecount_runtime.system import hardware
from edgecount_runtime.system.hardware import describe_hardware

WORKS = Probe(True, "1.0")


def jetson(root, release):
    files = {
        "proc/cpuinfo": "processor\t: 0\nFeatures\t: fp asimd asimddp\n",
        "proc/device-tree/model": "NVIDIA Jetson Orin Nano\0",
        "etc/nv_tegra_release": f"# {release}, GCID: 1, BOARD: generic\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return describe_hardware(root) | {"system": "Linux aarch64"}


@pytest.mark.parametrize(
    ("release", "jetpack"),
    [
        ("R35 (release), REVISION: 4.1", "5 (Jetson Linux 35.4.1)"),
        ("R36 (release), REVISION: 3.0", "6.0 (Jetson Linux 36.3.0)"),
        ("R36 (release), REVISION: 4.3", "6.1 or 6.2 (Jetson Linux 36.4.3)"),
    ],
)
def test_the_board_is_named(tmp_path, release, jetpack):
    hardware = jetson(tmp_path, release)
    assert (hardware["board"], hardware["jetpack"]) == ("NVIDIA Jetson Orin Nano", jetpack)
    assert hardware["int8_instructions"] == "asimddp"


def test_advice_for_a_muddled_jetson(tmp_path):
    hardware = jetson(tmp_path, "R36 (release), REVISION: 4.3")
    names = ("onnxruntime", "onnxruntime-gpu", "opencv-python", "opencv-python-headless")
    backends = {"tensorrt": Probe(False, "no cuda-python"), "onnxruntime": WORKS}
    advice = advise(hardware, dict.fromkeys(names, "1") | {"numpy": "2.2.6"}, backends, WORKS)
    expected = ("uninstall onnxruntime onnxruntime-gpu", "install cv2", "numpy<2", "no cuda-python")
    assert all(words in line for words, line in zip(expected, advice, strict=True))
    tidy = {"numpy": "1.26.4", "onnxruntime": "1.23.2", "opencv-python-headless": "4.11"}
    assert not advise(hardware, tidy, backends | {"tensorrt": WORKS}, WORKS)


def test_doctor_outlives_a_back_end_that_crashes_on_import(cli, tmp_path):
    (tmp_path / "openvino.py").write_text("import os; os.abort()")
    done = cli("doctor", "--json", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    found = json.loads(done.stdout)
    assert done.returncode == 0 and found["backends"]["onnxruntime"]["works"]
    assert found["backends"]["openvino"]["detail"] == "importing openvino crashed (Aborted)"
    assert any("build of openvino" in advice for advice in found["advice"])


def test_a_back_end_that_hangs_is_reported_and_ended(bundle, tmp_path, monkeypatch):
    (tmp_path / "openvino.py").write_text("import time; time.sleep(600)")
    monkeypatch.syspath_prepend(tmp_path)
    _, *variants = verify(bundle, LoadOptions("openvino"), timeout=1)
    assert [check.passed for check in variants] == [False, False]
    assert all("importing openvino gave no answer in 1 s" in check.error for check in variants)
    found = diagnose(timeout=0.001)
    assert found.backends["openvino"].hung and any("`timeout`" in line for line in found.advice)
    assert not [child for child in psutil.Process().children() if str(tmp_path) in child.cmdline()]


def test_checkup_writes_versions_and_each_variants_figures(cli, bundle, tmp_path):
    done = cli("checkup", bundle, "--backend", "onnxruntime", cwd=tmp_path)
    report = (tmp_path / "edgecount-checkup.txt").read_text()
    assert done.returncode == 0 and report in done.stdout and len(report.splitlines()) < 30
    assert "Every check passed" in report and re.search(r"packages .*numpy \d", report)
    for precision in ("int8", "fp32"):
        assert re.search(rf"onnxruntime {precision} +passed +\S+% +\S+% +[\d.]+ +\d+\n", report)


def test_checkup_reports_an_idle_gpu_and_a_damaged_file(bundle, tmp_path, monkeypatch):
    (shutil.copytree(bundle, tmp_path / "copy") / "model.int8.onnx").write_bytes(b"")
    monkeypatch.setattr(hardware, "has_nvidia_gpu", lambda: True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(doctor, "_probe", lambda name, _: Probe(name != "tensorrt", "no CUDA"))
    found = checkup(tmp_path / "copy", report=tmp_path / "report.txt")
    report = (tmp_path / "report.txt").read_text()
    assert len(found.problems) == 2 and "- the GPU cannot be used: no CUDA" in report
    assert "- ~/copy/model.int8.onnx is damaged" in report
