"""A bundle: its manifest, and opening it with every file checked."""

import hashlib
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.bundle.classes import ObjectClass, class_table, usual_name
from edgecount_runtime.bundle.readout import KINDS, NearPass, PeakDecoder, Peaks, Readout
from edgecount_runtime.bundle.shipped import shipped_folder, shipped_names
from edgecount_runtime.errors import BundleError
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.system.files import Stored, decode_versioned, sha256
from edgecount_runtime.system.options import Positive

FORMAT_VERSION = 3
MANIFEST_NAME = "manifest.json"

# An inexact network's tile holds a 1080p frame, if its activations then leave room in any budget.
_LARGEST_FIXED_TILE, _FIXED_TILE_VALUES = 2048, 24 * 2**20
_MOST_PIXELS = 16384

Pixels = Annotated[int, msgspec.Meta(ge=1, le=_MOST_PIXELS)]
Channels = Annotated[int, msgspec.Meta(ge=1, le=4096)]
FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]  # never outside the folder


class SceneResult(msgspec.Struct):
    """What one variant found in one self-test scene."""

    count: float
    classes: list[float] = []  # in the order of the manifest's
    # The strongest few, each as x, y, width, height, class id and score. An unknown size is 0.
    objects: list[tuple[float, float, float, float, int, float]] = []


class Variant(msgspec.Struct, kw_only=True):
    """One back end at one precision. The first of `files` is the one that the engine opens."""

    backend: str
    precision: str
    files: Annotated[dict[FileName, str], msgspec.Meta(min_length=1)]  # name → SHA-256
    measured: str = "executed"
    passed: bool | None = None  # None: the gate had too few objects to decide
    self_test_counts: list[float] = []  # this variant's own, when it was exported
    self_test_results: list[SceneResult] = []  # likewise, with classes and positions

    @property
    def loads_by_default(self) -> bool:
        """FP32 is what the gate compares with, so it needs no verdict, only not to have failed."""
        return self.precision == "fp32" if self.passed is None else self.passed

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


class Manifest(msgspec.Struct, kw_only=True):
    """Each of `outputs` is a float32 map of N × channels × height / stride × width / stride.

    density (1): objects per cell. score (1): how likely the cell is to hold a centre.
    offset (2): x and y from the cell's centre to the object's, in cells. log_size (2): the natural
    logarithm of its width and height, in the network's pixels. class_logits: one for each class.

    With the read-out `Boxes`, the outputs are those that it describes.
    """

    format_version: int = FORMAT_VERSION
    stride: Pixels
    alignment: Pixels
    halo: Annotated[int, msgspec.Meta(ge=0, le=_MOST_PIXELS)]
    exact: bool  # whether tiling leaves the maps as they are
    tile: Annotated[int, msgspec.Meta(ge=1)] | None = None  # if not, the side that tiles keep to
    readout: Readout  # how to count
    locator: PeakDecoder | None = None  # how to locate; None without a score map
    near_pass: NearPass | None = None  # only with the peaks read-out, and sizes
    bay_reader: dict[FileName, str] = {}  # weights for a second opinion on bays: name → SHA-256
    outputs: dict[str, Channels] = {}  # name → channels; format 1 does not declare them
    classes: list[ObjectClass] = []  # by class id
    activations_per_pixel: Positive  # most values alive at once, per input pixel
    scale: Positive = 1.0
    fixed_scale: bool = False  # it was given at export, so the runtime looks for no other
    found_scale: Positive | None = None  # by export, for a runtime that cannot look for one
    object_size: tuple[float, float, float] | None = None  # 5th, 50th, 95th percentile, pixels
    gsd: Positive | None = None  # metres per pixel
    licence: str = "unspecified"
    credits: list[str] = []
    max_drift: float | None = None  # the gate's limit; format 1 has it only in its report
    variants: list[Variant] = []
    self_test: list[SelfTestInput] = []

    def __post_init__(self) -> None:
        if not self.exact and self.tile is None:
            side = min(
                math.sqrt(_FIXED_TILE_VALUES / self.activations_per_pixel), _LARGEST_FIXED_TILE
            )
            self.tile = max(int(side) // self.alignment * self.alignment, self.grid.smallest_tile)

    @property
    def grid(self) -> Grid:
        return Grid(self.alignment, self.halo)

    @property
    def channels(self) -> dict[str, int]:
        """The graph's outputs, in either format."""
        return self.outputs or dict.fromkeys(["density", self.readout.output], 1)

    def output_shapes(self, width: int, height: int) -> dict[str, tuple[int, ...]]:
        """For one tile of this size, with the channels first."""
        cells: tuple[int, ...] = (height // self.stride, width // self.stride)
        if isinstance(self.readout, Boxes):
            cells = (self.readout.candidates,)
        return {name: (channels, *cells) for name, channels in self.channels.items()}

    @property
    def fixed_input(self) -> tuple[int, int] | None:
        """The width and height of the graph's input, if it takes no other."""
        readout = self.readout
        return (readout.width, readout.height) if isinstance(readout, Boxes) else None

    @property
    def class_table(self) -> list[ObjectClass]:
        """By class id. A model that names no classes has the one class "object"."""
        return self.classes or [ObjectClass("object")]

    @property
    def class_names(self) -> list[str]:
        return [row.name for row in self.class_table]

    @property
    def object_locator(self) -> PeakDecoder | None:
        """Where peaks are counted, the objects are those very peaks."""
        return self.readout.decoder if isinstance(self.readout, Peaks) else self.locator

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


class _Outline(msgspec.Struct):
    """What decides how the rest is read."""

    format_version: int
    readout: dict[str, object]


class _ClassNames(msgspec.Struct):
    """The classes of formats 1 and 2."""

    classes: list[str] = []


def open_bundle(model: str | os.PathLike[str]) -> Bundle:
    """Read the manifest of a bundle folder, or of a shipped model."""
    if not isinstance(model, str | os.PathLike):
        raise BundleError(f"`model` must be a bundle's folder or a name, not {model!r:.60}")
    folder = shipped_folder(model) or Path(model)
    path = folder / MANIFEST_NAME
    if not path.is_file():
        if model == "vehicles":
            raise BundleError(
                "vehicles is for non-commercial use, and is not installed; "
                "to install it, run: EDGECOUNT_MODELS=all pip install ."
            )
        names = "".join(f", or {name}" for name in shipped_names())
        names = names or ", since edgecount was installed without models"
        raise BundleError(
            f"{folder} is not a bundle (no {MANIFEST_NAME}); give a folder that export wrote{names}"
        )
    manifest = _read_manifest(path)
    if fault := _fault(manifest):
        raise BundleError(f"{path} is damaged ({fault}); copy it again")
    return Bundle(folder.resolve().name, folder, manifest)


def _read_manifest(path: Path) -> Manifest:
    def decode(text: bytes, kind: type[Stored]) -> Stored:
        return decode_versioned(text, kind, FORMAT_VERSION, path, BundleError)

    text = path.read_bytes()
    outline = decode(text, _Outline)
    if (kind := outline.readout.get("kind")) not in (*KINDS, Boxes.kind):
        raise BundleError(f"{path} has an unknown read-out '{kind}'; upgrade edgecount")
    if outline.format_version == FORMAT_VERSION:
        return decode(text, Manifest)
    table = _migrated_classes(decode(text, _ClassNames).classes)
    keys = decode(text, dict[str, msgspec.Raw]) | {"format_version": 3, "classes": table}
    manifest = decode(msgspec.json.encode(keys), Manifest)
    if kind == Peaks.kind:  # these divided each peak among the classes, and now it has one
        for scene in (
            scene for variant in manifest.variants for scene in variant.self_test_results
        ):
            scene.classes = []
    return manifest


def _migrated_classes(names: list[str]) -> list[ObjectClass]:
    """A synonym was not long before format 3, and a bundle's crossings must stay what they were."""
    return [
        ObjectClass(row.name, row.long and row.name == usual_name(row.name), row.parks)
        for row in class_table(names)
    ]


def _fault(manifest: Manifest) -> str | None:
    if manifest.alignment % manifest.stride or manifest.halo % manifest.alignment:
        return "stride, alignment and halo disagree"
    if manifest.tile is not None and manifest.tile < manifest.grid.smallest_tile:
        return "its tile is all halo"
    channels, classes = manifest.channels, len(manifest.class_names)
    if len(set(manifest.class_names)) < classes:
        return "two classes have one name"
    if size := manifest.fixed_input:
        if min(size) < 4 * manifest.halo or manifest.exact or manifest.near_pass:
            return "its tiling is not a detector's"
        fits = channels in ({"boxes": rows, "scores": classes} for rows in (4, 5))
        return None if fits else "its outputs are not a detector's boxes and scores"
    needed = ["density", manifest.readout.output]
    if manifest.locator:
        needed.append("score")
    if classes > 1:
        needed.append("class_logits")
    if missing := [name for name in needed if name not in channels]:
        return f"it declares no output '{missing[0]}'"
    if (locator := manifest.object_locator) and not locator.fits(channels):
        return "a spacing needs the outputs 'offset' and 'log_size'"
    if manifest.near_pass and not (isinstance(manifest.readout, Peaks) and "log_size" in channels):
        return "a near pass needs the peaks read-out and sizes"
    expected = {"density": 1, "score": 1, "offset": 2, "log_size": 2, "class_logits": classes}
    for name, number in expected.items():
        if channels.get(name, number) != number:
            return f"'{name}' has {channels[name]} channels, not {number}"
    return None
