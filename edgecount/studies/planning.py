"""From a sweep's settings to its jobs and its points.

A file's name ends in a digest of all that made it. So points share their common stages, and a
changed setting or label redoes just what depends on it.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

import edgecount
from edgecount.data import Sample, read_dataset
from edgecount.studies.config import Config, Model
from edgecount.studies.jobs import Job, Runner, run_stages
from edgecount.studies.outside import counted_classes, detector_options, find_model
from edgecount.studies.records import FORMAT_VERSION, Point, Setting, Study, read_record
from edgecount.studies.scoring import Scores, Variants, pooled, score_bundle
from edgecount.studies.stages import copy_bundle, export_bundle, split_data
from edgecount_runtime.bundle import MANIFEST_NAME, Bundle
from edgecount_runtime.errors import EdgecountError, require
from edgecount_runtime.system import sha256


class _Made(NamedTuple):
    """A checkpoint or a bundle, which may be still to make."""

    path: Path
    digest: str


# By the seed that trained or pruned it. None stands for a model that no seed bears on.
_BySeed = dict[int | None, _Made]


class Plan:
    """Paths in the settings are relative to `home`."""

    def __init__(self, config: Config, home: Path, folder: Path) -> None:
        self._config, self._home, self._folder = config, home, folder
        names = [config.data] if isinstance(config.data, str) else config.data
        self._data = [home / name for name in names]
        self._splits = split_data(self._data[0], config.classes)
        self._data_digest = _digest([_fingerprint(root, config.classes) for root in self._data])
        self._variants = list(dict.fromkeys(product(config.backends, config.precisions)))
        self._seeds = config.seeds or [config.seed or 0]
        self._stages: list[dict[Path, Job]] = [{}, {}, {}, {}]  # train, prune, export, score
        self._points: list[tuple[Point, dict[int | None, Job]]] = []  # with their scoring
        for (name, sources), macs in product(self._networks(), dict.fromkeys(config.macs)):
            sources = self._pruned(name, sources, macs) if macs < 1 else sources
            for scale in dict.fromkeys(config.scales):
                stem = f"{name}-macs{macs:g}-scale{scale:g}"
                bundles = {seed: self._exported(stem, one, scale) for seed, one in sources.items()}
                self._add_points(name, macs, scale, bundles, self._variants)
        for model in config.models:
            self._add_model(Model(model) if isinstance(model, str) else model)

    def run(self, runner: Runner) -> Study:
        errors = run_stages([list(stage.values()) for stage in self._stages], runner)
        config, splits = self._config, self._splits
        return Study(
            splits=splits.described,
            baseline_mae=_error_of_guess(splits.train, splits.test),
            baseline_val_mae=_error_of_guess(splits.train, splits.val),
            setting=Setting(config.frame, config.threads, config.seconds),
            points=[self._scored(point, jobs, errors) for point, jobs in self._points],
        )

    def _networks(self) -> Iterator[tuple[str, _BySeed]]:
        config = self._config
        if not (config.architectures or config.checkpoints):
            return
        require("torch", "train")
        from edgecount.checkpoint import find_checkpoint

        for arch in dict.fromkeys(config.architectures):
            yield arch, {seed: self._trained(arch, seed) for seed in self._seeds}
        for name in dict.fromkeys(config.checkpoints):
            path = find_checkpoint(name, self._home)
            yield name.removesuffix(".safetensors"), {None: _Made(path, sha256(path))}

    def _trained(self, arch: str, seed: int) -> _Made:
        options = self._options(self._config.train, seed, arch=arch)
        digest = _digest(self._data_digest, options)
        module, _, factory = arch.rpartition(":")
        code = self._home / f"{module.removesuffix('.py').replace('.', '/')}.py"
        if module and code.is_file():  # and not a module that is installed
            options["arch"], digest = (
                f"{self._home / module}:{factory}",
                _digest(digest, sha256(code)),
            )
        output = self._path("checkpoints", arch, digest, ".safetensors")
        call = partial(edgecount.train, self._data, output, **options)
        self._stages[0][output] = Job(output, call, trains=True)
        return _Made(output, digest)

    def _pruned(self, name: str, sources: _BySeed, macs: float) -> _BySeed:
        pruned: _BySeed = {}
        for seed in self._seeds:
            source = sources.get(seed) or sources[None]
            options = self._options(self._config.prune, seed, macs=macs)
            digest = _digest(source.digest, self._data_digest, options)
            output = self._path("checkpoints", f"{name}-macs{macs:g}", digest, ".safetensors")
            call = partial(edgecount.prune, source.path, self._data, output, **options)
            self._stages[1][output] = Job(output, call, source.path, trains=True)
            pruned[seed] = _Made(output, digest)
        return pruned

    def _exported(self, stem: str, source: _Made, scale: float | None, **more: Any) -> _Made:
        config = self._config
        is_onnx = source.path.suffix.lower() == ".onnx"  # which has only one way to count
        options = msgspec.structs.replace(config.export, readout=None) if is_onnx else config.export
        settings = (config.classes, scale, sorted(set(config.backends)), options)
        digest = _digest(source.digest, self._data_digest, settings, *more.items())
        bundle = self._path("bundles", stem, digest)
        call = partial(export_bundle, source.path, self._data[0], bundle, *settings, **more)
        self._stages[2][bundle] = Job(bundle, call, source.path)
        return _Made(bundle, digest)

    def _add_model(self, model: Model) -> None:
        found, labels = find_model(model, self._home), self._splits.classes
        name = model.path + (f" ({', '.join(model.classes)})" if model.classes else "")
        if not isinstance(found, Bundle):
            options = detector_options(found, model, labels)
            bundle = self._exported(found.stem, _Made(found, sha256(found)), None, **options)
            return self._add_points(name, 1.0, None, {None: bundle}, self._variants)
        own = [(variant.backend, variant.precision) for variant in found.manifest.variants]
        if not (variants := [variant for variant in self._variants if variant in own]):
            raise EdgecountError(
                f"{model.path} has only {', '.join(map(' '.join, own))}; "
                "add one of those to the study's backends and precisions"
            )
        digest = _digest(sha256(found.folder / MANIFEST_NAME))
        copy = self._path("bundles", found.name, digest)
        self._stages[2][copy] = Job(copy, partial(copy_bundle, found, copy))
        counted = counted_classes(found, model, labels)
        return self._add_points(name, 1.0, None, {None: _Made(copy, digest)}, variants, counted)

    def _add_points(
        self,
        name: str,
        macs: float,
        scale: float | None,
        bundles: _BySeed,
        variants: Variants,
        counted: Sequence[str] | None = None,
    ) -> None:
        jobs, classes = {}, self._config.classes
        for seed, (bundle, digest) in bundles.items():
            digest = _digest(digest, self._data_digest, sorted(variants), counted, FORMAT_VERSION)
            scores = self._path("scores", bundle.name.rpartition("-")[0], digest, ".json")
            call = partial(score_bundle, bundle, self._data[0], scores, classes, variants, counted)
            jobs[seed] = self._stages[3][scores] = Job(scores, call, bundle)
        point = partial(Point, model=name, macs=macs, scale=scale, bundle=f"bundles/{bundle.name}")
        self._points += [(point(backend=b, precision=p), jobs) for b, p in variants]

    def _scored(self, point: Point, jobs: dict[int | None, Job], errors: dict[Path, str]) -> Point:
        runs, label = {}, f"{point.backend} {point.precision}"
        for seed, job in jobs.items():
            if job.output in errors:
                return msgspec.structs.replace(point, error=errors[job.output])
            if not (score := read_record(job.output, Scores).variants.get(label)):
                return msgspec.structs.replace(point, error="export makes no such variant")
            assert job.needs
            runs[seed] = f"bundles/{job.needs.name}", score
        return pooled(point, runs, [sample.group for sample in self._splits.test])

    def _options(self, table: msgspec.Struct, seed: int, **more: object) -> dict:
        return msgspec.to_builtins(table) | {"seed": seed, "classes": self._config.classes} | more

    def _path(self, kind: str, stem: str, digest: str, suffix: str = "") -> Path:
        plain = re.sub(r"[^\w.-]+", "_", stem, flags=re.ASCII).lstrip("._")[-80:]
        return self._folder / kind / f"{plain}-{digest}{suffix}"


def _error_of_guess(known: Sequence[Sample], samples: Sequence[Sample]) -> float:
    usual = np.mean([len(sample.points) for sample in known])
    return float(np.mean([abs(len(sample.points) - usual) for sample in samples]))


def _fingerprint(root: Path, classes: list[str] | None) -> list[object]:
    """Without the folder's own path, so that the data may move."""
    return [
        (split, s.image.name, s.image.stat().st_size, s.points.tobytes(), s.ignored.tobytes())
        for split, samples in read_dataset(root, classes).splits.items()
        for s in samples
    ]


def _digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:8]
