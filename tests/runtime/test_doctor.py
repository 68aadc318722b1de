import json
import os

import psutil
import pytest

from edgecount_runtime import LoadOptions, diagnose, verify
from edgecount_runtime.diagnostics.doctor import Probe, advise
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
