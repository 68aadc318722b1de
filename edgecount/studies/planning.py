"""From a sweep's settings to its jobs and its points.

A file's name ends in a digest of all that made it. So points share their common stages, and a
changed setting or label redoes just what depends on it.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import msgspec
import numpy as np

import edgecount
from edgecount.checkpoint import find_checkpoint
from edgecount.data import read_dataset
from edgecount.studies.config import Config
from edgecount.studies.jobs import Job, Runner, run_stages
from edgecount.studies.records import Point, Setting, Study, read_record
from edgecount.studies.stages import Scores, export_bundle, score_bundle, split_data
from edgecount_runtime.system import sha256


class Plan:
    """Paths in the settings are relative to `home`."""

    def __init__(self, config: Config, home: Path, folder: Path) -> None:
        self._config, self._home, self._folder = config, home, folder
        names = [config.data] if isinstance(config.data, str) else config.data
        self._data = [home / name for name in names]
        self._splits = split_data(self._data[0], config.classes)
        self._data_digest = _digest([_fingerprint(root, config.classes) for root in self._data])
        self._variants = list(dict.fromkeys(product(config.backends, config.precisions)))
        self._stages: list[dict[Path, Job]] = [{}, {}, {}, {}]  # train, prune, export, score
        self._points: list[tuple[Point, Path]] = []
        for (name, source, digest), macs in product(self._models(), dict.fromkeys(config.macs)):
            if macs < 1:
                source, digest = self._prune(name, source, digest, macs)
            for scale in dict.fromkeys(config.scales):
                self._export(name, source, digest, macs, scale)

    def run(self, runner: Runner) -> Study:
        errors = run_stages([list(stage.values()) for stage in self._stages], runner)
        points = [_scored(point, scores, errors.get(scores)) for point, scores in self._points]
        config, splits = self._config, self._splits
        usual = np.mean([len(sample.points) for sample in splits.train])
        return Study(
            splits=splits.described,
            baseline_mae=float(np.mean([abs(len(s.points) - usual) for s in splits.test])),
            setting=Setting(config.frame, config.threads, config.seconds),
            points=points,
        )

    def _models(self) -> Iterator[tuple[str, Path, str]]:
        """Each one's name, checkpoint and digest."""
        config = self._config
        for arch in dict.fromkeys(config.architectures):
            options = self._options(config.train, arch=arch)
            digest = _digest(self._data_digest, options)
            output = self._path("checkpoints", arch, digest, ".safetensors")
            call = partial(edgecount.train, self._data, output, **options)
            self._stages[0][output] = Job(output, call, trains=True)
            yield arch, output, digest
        for name in dict.fromkeys(config.checkpoints):
            path = find_checkpoint(name, self._home)
            yield name.removesuffix(".safetensors"), path, sha256(path)

    def _prune(self, name: str, source: Path, digest: str, macs: float) -> tuple[Path, str]:
        options = self._options(self._config.prune, macs=macs)
        digest = _digest(digest, self._data_digest, options)
        output = self._path("checkpoints", f"{name}-macs{macs:g}", digest, ".safetensors")
        call = partial(edgecount.prune, source, self._data, output, **options)
        self._stages[1][output] = Job(output, call, source, trains=True)
        return output, digest

    def _export(self, name: str, source: Path, digest: str, macs: float, scale: float) -> None:
        config, data = self._config, self._data[0]
        settings = (config.classes, scale, sorted(set(config.backends)), config.export)
        digest = _digest(digest, self._data_digest, settings)
        stem = f"{name}-macs{macs:g}-scale{scale:g}"
        bundle = self._path("bundles", stem, digest)
        scores = self._path("scores", stem, _digest(digest, sorted(self._variants)), ".json")
        exporting = partial(export_bundle, source, data, bundle, *settings)
        scoring = partial(score_bundle, bundle, data, scores, config.classes, self._variants)
        self._stages[2][bundle] = Job(bundle, exporting, source)
        self._stages[3][scores] = Job(scores, scoring, bundle)
        point = partial(Point, model=name, macs=macs, scale=scale, bundle=f"bundles/{bundle.name}")
        self._points += [(point(backend=b, precision=p), scores) for b, p in self._variants]

    def _options(self, table: msgspec.Struct, **more: object) -> dict:
        shared = {"seed": self._config.seed, "classes": self._config.classes}
        return msgspec.to_builtins(table) | shared | more

    def _path(self, kind: str, stem: str, digest: str, suffix: str = "") -> Path:
        plain = re.sub(r"[^\w.-]+", "_", stem, flags=re.ASCII).lstrip("._")[-80:]
        return self._folder / kind / f"{plain}-{digest}{suffix}"


def _scored(point: Point, scores: Path, error: str | None) -> Point:
    label = f"{point.backend} {point.precision}"
    fields = {"error": error} if error else read_record(scores, Scores).variants[label]
    return msgspec.structs.replace(point, **fields)


def _fingerprint(root: Path, classes: list[str] | None) -> list[object]:
    """Without the folder's own path, so that the data may move."""
    return [
        (split, s.image.name, s.image.stat().st_size, s.points.tobytes(), s.ignored.tobytes())
        for split, samples in read_dataset(root, classes).splits.items()
        for s in samples
    ]


def _digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:8]
