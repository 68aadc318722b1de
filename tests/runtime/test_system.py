import errno
import os

import pytest

from edgecount_runtime import EdgecountError
from edgecount_runtime.system import memory
from edgecount_runtime.system.files import replacing, write_file

MIB = memory.MIB


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/pod/job",
            "sys/fs/cgroup/pod/job/memory.max": "max",
            "sys/fs/cgroup/pod/job/memory.current": MIB,
            "sys/fs/cgroup/pod/memory.max": 64 * MIB,
            "sys/fs/cgroup/pod/memory.current": 60 * MIB,
            "sys/fs/cgroup/pod/memory.stat": f"anon 1\ninactive_file {20 * MIB}",
        },
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": 64 * MIB,
            "sys/fs/cgroup/memory/memory.usage_in_bytes": 40 * MIB,
        },
    ],
    ids=["cgroup 2, limited above", "cgroup 1, in a container"],
)
def test_a_containers_limit_is_what_counts(tmp_path, monkeypatch, files):
    for name, content in files.items():
        write_file(tmp_path / name, f"{content}\n")
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    assert memory.available_memory() == 24 * MIB


def test_a_full_disk_names_the_file_and_leaves_the_earlier_one(tmp_path):
    path = tmp_path / "counts.csv"
    write_file(path, "earlier")
    with pytest.raises(EdgecountError, match=r"counts\.csv.*space"), replacing(path) as scratch:
        scratch.write_text("half of")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_two_writers_do_not_mix(tmp_path):
    with replacing(tmp_path / "a") as first, replacing(tmp_path / "a") as second:
        first.write_text("first")
        second.write_text("second")
    assert (tmp_path / "a").read_text() == "first"


def test_a_link_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / ("long" * 63), tmp_path / "link"
    write_file(target, "earlier")
    target.chmod(0o600)
    link.symlink_to(target)
    write_file(link, "later")
    assert target.read_text() == "later" and target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "cause"), [("file/a", "cannot be made"), ("", "a folder"), ("x" * 300, "too long")]
)
def test_places_that_cannot_be_written(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(EdgecountError, match=cause):
        write_file(tmp_path / name, "")
