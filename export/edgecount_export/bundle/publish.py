"""Putting a finished bundle in place, so that a kill or a failure never costs a good one."""

import ctypes
import fcntl
import glob
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from edgecount_export.targets import FP32_FILE
from edgecount_runtime.bundle import MANIFEST_NAME, Manifest, open_bundle
from edgecount_runtime.errors import BundleError, EdgecountError
from edgecount_runtime.system import flush, make_folder, writing

log = logging.getLogger(__name__)

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_STAGING = ".staging"
_RANKS = {False: 0, None: 1, True: 2}  # failed, undecided, passed


@contextmanager
def staging(output: Path) -> Iterator[Path]:
    """An empty folder on the same file system as `output`, gone after the block."""
    _check_replaceable(output)
    name, parent = output.resolve().name, output.resolve().parent
    make_folder(parent)
    with writing(output), ExitStack() as stack:
        with _locked(parent):
            _remove_abandoned(parent, name)
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(_STAGING, f".{name}.", parent)
            )
            stack.enter_context(_locked(_mark_of(Path(scratch), name)))
        folder = Path(scratch, name)
        folder.mkdir()
        yield folder


def publish(staged: Path, output: Path, passed: bool | None) -> Path:
    """Move the bundle to `output`, or beside it if the one there did better at the gate."""
    for file in staged.iterdir():
        flush(file)
    with _locked(output.resolve().parent):  # against another export to the same place
        earlier = _manifest(output)
        if earlier and _outcome(earlier) > _RANKS[passed]:
            suffix = ".failed" if passed is False else ".undecided"
            kept, output = output, output.resolve().with_name(output.resolve().name + suffix)
            log.warning("%s did better at the gate and stays; the new bundle is %s", kept, output)
        _check_replaceable(output)
        if output.exists():
            _keep_users_files(output, staged)
            _exchange(staged, output.resolve())
        else:
            staged.rename(output.resolve())
    return output


def _outcome(manifest: Manifest) -> int:
    return min((_RANKS[variant.passed] for variant in manifest.variants), default=0)


@contextmanager
def _locked(path: Path, wait: bool = True) -> Iterator[None]:
    """The lock goes with the process, however that ends."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except OSError:
            if not wait:  # otherwise it is a file system without locks, which must still work
                raise
        yield
    finally:
        os.close(descriptor)


def _mark_of(scratch: Path, name: str) -> Path:
    """Locked while the folder is in use. An export into that folder locks the folder itself."""
    mark = scratch / f"{name}.in-use"
    mark.touch()
    return mark


def _remove_abandoned(parent: Path, name: str) -> None:
    """What an export that was killed left behind."""
    for folder in parent.glob(f".{glob.escape(name)}.*{_STAGING}"):
        with suppress(OSError), _locked(_mark_of(folder, name), wait=False):
            shutil.rmtree(folder)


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
        ours.update(manifest.bay_reader)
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
    swap = getattr(ctypes.CDLL(None), "renameat2", None)
    if swap and not swap(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE):
        return
    aside = second.rename(second.with_name(f"{second.name}.{os.getpid()}.previous"))
    first.rename(second)
    aside.rename(first)
