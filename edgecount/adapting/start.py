"""The model that a run starts from, and where a run keeps its own for the next."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from edgecount.checkpoint import load_checkpoint, peak_decoder
from edgecount.data.classes import translate_classes
from edgecount.exporting import network_of
from edgecount.scenes import CLASSES
from edgecount.training.mix import PathLike
from edgecount.training.validation import predict_maps
from edgecount_export.bundle.write import write_float_bundle
from edgecount_runtime import Counter, LoadOptions, Objects, load, load_variant
from edgecount_runtime.bundle import CHECKPOINT_NAME, MANIFEST_NAME, open_bundle, shipped_folder

MEMORY = "2G"  # for a counter on the workstation


def work_folder(output: PathLike) -> Path:
    path = Path(output) if Path(output).name not in ("", "..") else Path(output).resolve()
    return path.with_name(f"{path.name}.work")


def load_anyway(bundle: PathLike, threads: int | None = None) -> Counter:
    """The variant that a device would use, or FP32 if none has passed the gate."""
    usable = any(variant.loads_by_default for variant in open_bundle(bundle).manifest.variants)
    return load(bundle, threads=threads, max_memory=MEMORY, precision=None if usable else "fp32")


def are_vehicles(names: Sequence[str]) -> bool:
    words = [name for name in names if not name.isdigit() and name.casefold() != "vehicle"]
    return bool((translate_classes(np.arange(len(words)), words, CLASSES) >= 0).all())


class StartingModel:
    """A checkpoint, a shipped model, or a bundle beside which `adapt` left its checkpoint."""

    def __init__(self, init: PathLike) -> None:
        self._init = self._file = init
        if isinstance(init, str | Path) and not shipped_folder(init) and Path(init).is_dir():
            places = (folder / CHECKPOINT_NAME for folder in (Path(init), work_folder(init)))
            self._file = next(filter(Path.is_file, places), init)
        self.checkpoint = load_checkpoint(self._file)
        self.network, self.metadata = self.checkpoint.network, self.checkpoint.metadata
        self.name = Path(init).name
        self.counts_vehicles = are_vehicles(self.network.head.classes)
        by_peaks = self.counts_vehicles and self.network.head.has_score
        self.readout = "peaks" if by_peaks else self.metadata.readout

    def finds(self, pixels: np.ndarray) -> Objects:
        """The objects that it counts in an image which is at its scale already."""
        if not self.network.head.has_score:
            return Objects.of()
        decoder = peak_decoder(self.network, self.metadata.peak_threshold)
        return decoder.objects(predict_maps(self.network, pixels), self.network.stride)

    @contextmanager
    def counter(self) -> Iterator[Counter]:
        """As a device would count with it, at the scale that the runtime finds."""
        if shipped_folder(self._init) or Path(self._init, MANIFEST_NAME).is_file():
            with load_anyway(self._init) as counter:
                yield counter
            return
        network = network_of(self._file, self.readout)
        with tempfile.TemporaryDirectory() as scratch:
            bundle = write_float_bundle(Path(scratch, "start"), network, network.graph(), None)
            (variant,), options = bundle.manifest.variants, LoadOptions(max_memory=MEMORY)
            with load_variant(bundle, variant, options, find_scale=True) as counter:
                yield counter
