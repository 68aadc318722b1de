"""A bundle: its manifest, and opening it with every file checked."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from edgecount_runtime.bundle.readout import KINDS, Readout
from edgecount_runtime.bundle.shipped import shipped_folder, shipped_names
from edgecount_runtime.errors import BundleError
from edgecount_runtime.system.files import decode_versioned, sha256

FORMAT_VERSION = 2
MANIFEST_NAME = "manifest.json"

Count = Annotated[int, msgspec.Meta(ge=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]  # never outside the folder


class Variant(msgspec.Struct, kw_only=True):
    """One back end at one precision. The first of `files` is the one that the engine opens."""

    backend: str
    precision: str
    files: Annotated[dict[FileName, str], msgspec.Meta(min_length=1)]  # name → SHA-256
    measured: str = "executed"
    passed: bool | None = None
    self_test_counts: list[float] = []  # this variant's own, when it was exported

    @property
    def label(self) -> str:
        return f"{self.backend} {self.precision}"

    @property
    def sha256(self) -> str:
        """The file's digest, or with several files the digest of their digests."""
        first, *rest = self.files.values()
        return hashlib.sha256("".join([first, *rest]).encode()).hexdigest() if rest else first


class SelfTestInput(msgspec.Struct):
    file: FileName
    sha256: str
    count: float  # in FP32, at scale 1


class Locator(msgspec.Struct, frozen=True):
    """An object is a cell of `score` that is above `threshold` and beats its neighbours."""

    threshold: float
    radius: Count = 1  # cells on each side that it must beat


class Manifest(msgspec.Struct, kw_only=True):
    """Each of `outputs` is a float32 map of N × channels × height / stride × width / stride.

    density (1): objects per cell. score (1): how likely the cell is to hold a centre.
    offset (2): x and y from the cell's centre to the object's, in cells. log_size (2): the natural
    logarithm of its width and height, in the network's pixels. class_logits: one for each class.
    """

    format_version: int = FORMAT_VERSION
    stride: Count
    alignment: Count
    halo: Annotated[int, msgspec.Meta(ge=0)]
    exact: bool
    readout: Readout  # how to count
    locator: Locator | None = None  # how to locate; None without a score map
    outputs: dict[str, Count] = {}  # name → channels; format 1 does not declare them
    classes: list[str] = []
    activations_per_pixel: Positive  # most values alive at once, per input pixel
    scale: Positive = 1.0
    object_size: tuple[float, float, float] | None = None  # 5th, 50th, 95th percentile, pixels
    gsd: Positive | None = None  # metres per pixel
    licence: str = "unspecified"
    credits: list[str] = []
    variants: list[Variant] = []
    self_test: list[SelfTestInput] = []

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_NAME).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


@dataclass(frozen=True)
class Bundle:
    name: str
    folder: Path
    manifest: Manifest

    def checked_file(self, name: str, digest: str) -> Path:
        path = self.folder / name
        if not path.is_file():
            raise BundleError(f"{path} is missing; copy the whole bundle again")
        if sha256(path) != digest:
            raise BundleError(f"{path} is damaged (its SHA-256 differs); copy the bundle again")
        return path

    def model_file(self, variant: Variant) -> Path:
        """Check all of a variant's files, and return the one to open."""
        paths = [self.checked_file(name, digest) for name, digest in variant.files.items()]
        return paths[0]


def open_bundle(model: str | os.PathLike[str]) -> Bundle:
    """Read the manifest of a bundle folder, or of a shipped model."""
    folder = shipped_folder(model) or Path(model)
    path = folder / MANIFEST_NAME
    if not path.is_file():
        names = "".join(f", or {name}" for name in shipped_names())
        raise BundleError(
            f"{folder} is not a bundle (no {MANIFEST_NAME}); give a folder that export wrote{names}"
        )
    manifest = decode_versioned(path.read_bytes(), Manifest, FORMAT_VERSION, path, BundleError)
    if manifest.readout.kind not in KINDS:
        raise BundleError(
            f"{path} has an unknown read-out '{manifest.readout.kind}'; upgrade edgecount"
        )
    if manifest.alignment % manifest.stride or manifest.halo % manifest.alignment:
        raise BundleError(f"{path} is damaged (stride, alignment and halo disagree); copy it again")
    return Bundle(folder.resolve().name, folder, manifest)
