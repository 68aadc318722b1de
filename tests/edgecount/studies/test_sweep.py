import csv
import json
import shutil
import subprocess
import sys

import pytest

import edgecount
from edgecount.studies import choosing, jobs, planning
from edgecount.studies.records import Point
from edgecount_runtime import EdgecountError

NAME = "=<b>mine"
SETTINGS = """
data = "{data}"
checkpoints = ["{name}.safetensors"]
macs = {macs}
precisions = ["fp32", "int8"]
frame = [256, 256]
seconds = 0.01
[export]
ranges = "minmax"
max_drift = "5%"
"""
# Ray's API server calls cloud metadata services even with its dashboard and usage reports off,
# so it is not started, and the cluster runs in a network namespace that has only loopback.
ON_RAY = """
import os, subprocess, sys, tempfile
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
import ray, ray._private.node
assert ray._private.node.Node.start_api_server
ray._private.node.Node.start_api_server = lambda *_, **__: None
with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as scratch:
    cluster = ray.init("local", num_cpus=1, include_dashboard=False, _node_ip_address="127.0.0.1",
                       object_store_memory=100 << 20, _temp_dir=scratch)
    command = [sys.executable, "-m", "edgecount", "sweep", sys.argv[1], "--json"]
    status = subprocess.call([*command, "--ray", cluster.address_info["gcs_address"]])
    ray.shutdown()
sys.exit(status)
"""


def write_config(folder, checkpoint, data, macs=(1.0,)):
    shutil.copy(checkpoint, folder / f"{NAME}.safetensors")
    (folder / "s.toml").write_text(SETTINGS.format(data=data, name=NAME, macs=list(macs)))
    return folder / "s.toml"


@pytest.fixture(scope="module")
def study(tmp_path_factory, checkpoint, centred_lots):
    """Its second pruning ratio is out of reach."""
    config = write_config(tmp_path_factory.mktemp("sweep"), checkpoint, centred_lots, (1.0, 0.01))
    return config, edgecount.sweep(config)


def test_a_failed_point_spares_the_others(study):
    _, (folder, found, answer) = study
    good, failed = found.points[:2], found.points[2:]
    assert all(p.latency_ms > 0 < p.peak_memory_mb and p.val_mae != p.test_mae for p in good)
    assert len(failed) == 2 and all("raise `macs`" in point.error for point in failed)
    assert found.best.val_mae == min(point.val_mae for point in good)
    assert found.best.bundle in answer and len(list((folder / "bundles").iterdir())) == 1
    assert json.loads((folder / "results.json").read_text())["best"]["bundle"] == found.best.bundle


def test_names_stay_text(study):
    folder = study[1].folder
    rows = csv.DictReader((folder / "results.csv").read_text().splitlines())
    assert {row["model"] for row in rows} == {f"'{NAME}"}
    for name in ("results.html", "pareto.svg"):
        text = (folder / name).read_text()
        assert "&lt;b&gt;mine" in text and "<b>" not in text


def test_a_second_run_redoes_only_what_is_missing(study, monkeypatch):
    config, (folder, found, _) = study
    next((folder / "scores").iterdir()).unlink()
    attempt, made = jobs._attempt, []
    monkeypatch.setattr(jobs, "_attempt", lambda j: made.append(j.output.parent.name) or attempt(j))
    assert edgecount.sweep(config).study.points == found.points
    assert made == ["checkpoints", "scores"]


def test_a_device_times_a_copy_and_its_file_merges_back(study, tmp_path):
    folder = study[1].folder
    copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("timings"))
    script = "import sys; sys.modules.update(torch=None, onnx=None, scipy=None)\n"
    command = [sys.executable, "-c", script + "import edgecount.__main__", "sweep", copy, "--json"]
    there = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    shutil.copy(copy / "timings" / f"{there['machine']}.json", folder / "timings" / "board.json")
    merged = edgecount.sweep(folder, machine="board").study
    assert [p.latency_ms for p in merged.points] == [p["latency_ms"] for p in there["points"]]
    assert edgecount.sweep(folder, machine="board", max_memory="1M").study.best is None
    with pytest.raises(EdgecountError, match=r"there are: .*board"):
        edgecount.sweep(folder, machine="absent")


def test_a_point_that_fails_its_gate_does_not_just_vanish(study, tmp_path, caplog):
    folder, found, _ = study[1]
    assert "not drawn" not in (folder / "results.html").read_text()
    copy = shutil.copytree(folder, tmp_path / "copy")
    record = json.loads((copy / "study.json").read_text())
    record["points"][1]["passed"] = False
    (copy / "study.json").write_text(json.dumps(record))
    edgecount.sweep(copy, machine=found.machine)
    assert "int8 failed its drift gate" in caplog.text
    assert "not drawn" in (copy / "results.html").read_text()


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (".", "it is a folder")])
def test_a_misnamed_checkpoint_stops_a_study_before_any_work(lots, tmp_path, name, cause):
    config = planning.Config(str(lots), checkpoints=["vehicles", name])
    with pytest.raises(EdgecountError, match=f"{cause}.*one of: vehicles"):
        planning.Plan(config, tmp_path, tmp_path)


def test_stages_are_shared_and_named_by_what_made_them(lots, tmp_path):
    def outputs(**changes):
        settings = {"architectures": ["nano"], "macs": [1, 0.5], "scales": [1, 0.5]} | changes
        stages = []

        def run(ready):
            stages.append({job.output for job in ready})
            return ["not run" if job.output.suffix == ".json" else None for job in ready]

        planning.Plan(planning.Config(str(lots), **settings), tmp_path, tmp_path).run(run)
        return stages

    first = outputs()
    assert list(map(len, first)) == [1, 1, 4, 4]
    assert outputs(precisions=["fp32"])[:3] == first[:3]
    assert not any(old & new for old, new in zip(first, outputs(seed=1), strict=True))


def test_a_job_on_ray_gets_a_node_s_cpus_or_a_gpu_s_share_of_them():
    nodes = [
        {"CPU": 0},
        {"CPU": 8},
        {"CPU": 24, "GPU": 4},
    ]  # the head takes no work
    assert jobs.resources(nodes, trains=True) == {"num_cpus": 6, "num_gpus": 1}
    assert jobs.resources(nodes, trains=False) == {"num_cpus": 8, "num_gpus": 0}
    assert jobs.resources(nodes[:2], trains=True) == {"num_cpus": 8, "num_gpus": 0}


def test_validation_chooses_and_the_gate_excludes():
    def point(val_mae, latency_ms, memory, **more):
        names = dict(model="m", macs=1, scale=1, backend="b", precision="p", bundle="")  # noqa: C408
        costs = {"latency_ms": latency_ms, "peak_memory_mb": memory}
        return Point(**names, **costs, val_mae=val_mae, test_mae=1 / val_mae, **more)

    fast, beaten, heavy, slow = (
        point(9, 2, 90),
        point(9.5, 3, 80),
        point(5, 9, 300),
        point(4, 30, 99),
    )
    points = [slow, beaten, heavy, fast, point(1, 1, 1, passed=False), point(1, 1, 1, error="x")]
    points.append(point(4.9996, 12, 310))  # `heavy` on a slower engine
    assert choosing.front(points, "latency_ms") == [fast, heavy, slow]
    assert choosing.front(points, "peak_memory_mb") == [beaten, fast, slow]
    assert [choosing.best(points, 20, memory) for memory in (400, 200, 10)] == [heavy, fast, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('data = "d"\narchitecture = ["nano"]', "unknown field 'architecture'"),
        ('data = "d"\narchitectures = ["nano"]\nmacs = [50]', "macs"),
        ('\ufeffdata = "d"\r\n', "give some architectures"),
        ('data = "d"\nmodels = ["m"]\nseed = 1\nseeds = [1, 2]', "not both"),
        ("data = d", "line 1"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text, encoding="utf-8")
    with pytest.raises(EdgecountError, match=message):
        edgecount.sweep(tmp_path / "s.toml")


def test_jobs_run_on_a_ray_cluster(checkpoint, centred_lots, tmp_path):
    apart = ["unshare", "--map-root-user", "--net"]
    if not all(map(shutil.which, ("unshare", "ip"))) or subprocess.call([*apart, "true"]):
        pytest.skip("this needs unshare and ip, to give Ray a network of its own")
    config = write_config(tmp_path, checkpoint, centred_lots)
    config.write_text(config.read_text().replace('"fp32", ', ""))
    command = [*apart, sys.executable, "-c", ON_RAY, config]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=280)
    assert done.returncode == 0, done.stderr
    assert "Handed 1 jobs to Ray" in done.stderr and "Calibrating" not in done.stderr
    assert json.loads(done.stdout.splitlines()[-1])["best"]["test_mae"] > 0
