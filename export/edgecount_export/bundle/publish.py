"""Putting a finished bundle in place, so that a kill or a failure never costs a good one."""

import ctypes
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edgecount_export.targets import FP32_FILE
from edgecount_runtime.bundle import MANIFEST_NAME, Manifest, open_bundle
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.system import flush

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@contextmanager
def staging(output: Path) -> Iterator[Path]:
    """An empty folder on the same file system as `output`, gone after the block."""
    _check_replaceable(output)
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as scratch:
        folder = Path(scratch, output.name)
        folder.mkdir()
        yield folder


def publish(staged: Path, output: Path, failed: bool) -> Path:
    """Move the bundle to `output`, or beside it if it failed and the one there did not."""
    earlier = _manifest(output)
    if failed and earlier and all(variant.passed is not False for variant in earlier.variants):
        output = output.resolve().with_name(output.resolve().name + ".failed")
    _check_replaceable(output)
    for file in staged.iterdir():
        flush(file)
    if output.exists():
        _keep_users_files(output, staged)
        _exchange(staged, output.resolve())
    else:
        staged.rename(output.resolve())
    return output


def _check_replaceable(output: Path) -> None:
    ours = (output / MANIFEST_NAME).is_file() and (output / FP32_FILE).is_file()
    taken = any(output.iterdir()) if output.is_dir() else output.exists()
    if taken and not ours:
        raise EdgecountError(f"{output} exists and is not a bundle; export to a new folder")


def _manifest(folder: Path) -> Manifest | None:
    try:
        return open_bundle(folder).manifest
    except BundleError:
        return None


def _keep_users_files(old: Path, new: Path) -> None:
    ours = {file.name for file in new.iterdir()}
    if manifest := _manifest(old):
        ours.update(name for variant in manifest.variants for name in variant.files)
        ours.update(scene.file for scene in manifest.self_test)
    shutil.copytree(
        old,
        new,
        symlinks=True,
        ignore=lambda folder, _: ours if Path(folder) == old else (),
        dirs_exist_ok=True,
    )


def _exchange(first: Path, second: Path) -> None:
    """In one step on Linux. Elsewhere `second` is briefly under another name, but whole."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    if swap and not swap(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE):
        return
    aside = second.rename(second.with_name(f"{second.name}.{os.getpid()}.previous"))
    first.rename(second)
    aside.rename(first)
