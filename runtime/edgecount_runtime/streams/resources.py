"""What a site's cameras share: an engine for each model, and the memory budget."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from edgecount_runtime.bundle.manifest import MANIFEST_NAME, open_bundle
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.loading import load
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.errors import BudgetError
from edgecount_runtime.streams.cameras import Camera, Listed
from edgecount_runtime.streams.sharing import CameraEngine, SharedEngine
from edgecount_runtime.system import MIB, available_memory, sha256
from edgecount_runtime.video import DECODER_CODE

_ENGINE_SHARE = 0.25  # of the memory that is left after loading
_MACHINE_SHARE = 0.8  # of the free memory, which the default budget stays within
_FOR_TILES = 4 * MIB  # what a camera needs beside its frames, at least

ModelKey = tuple[Path, str] | None  # its folder and its manifest's digest, or the site's own


@dataclass
class _Share(Budget):
    """One camera's. A decoder counts FFmpeg's code as its own, and that is loaded only once."""

    granted: int = 0
    bonus: int = 0
    most_held: int = 0

    def holding(self, size: int) -> Budget:
        self.most_held = max(self.most_held, size)
        return super().holding(size)


class Resources:
    """The engines get a quarter of the budget, and the cameras divide the rest equally.

    Where no `max_memory` was given, it grows until each camera has what it would have alone.
    """

    def __init__(self, counter: Counter, listed: Sequence[Listed]) -> None:
        counter.budget.load_opencv()
        self._counter, self._whole = counter, replace(counter.budget)
        self._alone, self._free = counter.budget.room, _MACHINE_SHARE * available_memory()
        self._engines: dict[ModelKey, SharedEngine] = {}
        self._loading: dict[ModelKey, int] = {}  # the bytes that further models took
        self._cameras = len(listed)
        self.expect(listed)

    def expect(self, listed: Sequence[Listed]) -> None:
        """These are about to be prepared."""
        self._models = max(len({str(c.model) for c in listed if isinstance(c, Camera)}), 1)

    def model_key(self, camera: Camera) -> ModelKey:
        """It changes when the bundle is exported again."""
        if not camera.model:
            return None
        bundle = open_bundle(camera.model)
        own = self._counter.bundle
        if bundle.folder.resolve() == own.folder.resolve() and bundle.manifest == own.manifest:
            return None
        return bundle.folder.resolve(), sha256(bundle.folder / MANIFEST_NAME)

    def counter_for(self, camera: Camera, key: ModelKey, decodes: bool) -> Counter:
        shared = self._engines.get(key) or self._start(camera, key)
        zones = camera.zones or self._counter.zones
        with self._whole.charging(f"zones of {camera.name}"):
            options = shared.counter.options.at_scale(camera.scale, camera.gsd).within(zones)
        decodes = decodes and isinstance(camera.source, str | os.PathLike)
        whole = self._whole
        share = _Share(whole.limit, whole.limit, bonus=decodes * DECODER_CODE)
        share._charged, share.surcharge = whole._charged, whole.surcharge
        counter = Counter(shared.counter.model.on(CameraEngine(shared)), share, options)
        self.divide([counter], self._cameras)
        return counter

    def check_room(self, running: Collection[Counter], cameras: int) -> None:
        """Raise if the cameras that are counting could not go on, were there this many."""
        share = self._division(cameras)[1]
        for budget in (counter.budget for counter in running):
            assert isinstance(budget, _Share)
            if share < budget.granted and share + budget.bonus < budget.most_held + _FOR_TILES:
                raise BudgetError(
                    "the memory budget has no room for it beside the others; "
                    "start again with a larger `max_memory`"
                )

    def divide(self, counters: Collection[Counter], cameras: int) -> None:
        """Give each of these its part, as one of so many cameras."""
        limit, share = self._division(cameras)
        self._cameras = cameras
        for budget in (counter.budget for counter in counters):
            assert isinstance(budget, _Share)
            room = budget.room + share - budget.granted if budget.granted else share + budget.bonus
            budget.limit, budget.spent, budget.granted = limit, limit - room, share or -1
            budget.dilution = cameras / (1 - _ENGINE_SHARE)

    def keep_only(self, keys: Collection[ModelKey]) -> None:
        for key in self._engines.keys() - set(keys):
            shared = self._engines.pop(key)
            shared.__exit__()
            if key is not None:
                self._whole.spent -= self._loading.pop(key)
                shared.counter.close()

    def _start(self, camera: Camera, key: ModelKey) -> SharedEngine:
        counter = self._counter
        if key is not None:
            counter = load(camera.model, **msgspec.structs.asdict(counter.loaded_with))
            self._loading[key] = counter.budget.spent
            self._whole.spent += counter.budget.spent
        room = self._limit(self._cameras) - self._whole.spent
        shared = SharedEngine(counter, _ENGINE_SHARE * min(room / self._models, self._alone))
        shared.__enter__()
        self._engines[key] = shared
        return shared

    def _limit(self, cameras: int) -> int:
        whole = self._whole
        if self._counter.loaded_with.max_memory is not None:
            return whole.limit
        wanted = cameras * self._alone / (1 - _ENGINE_SHARE)
        return max(whole.limit, whole.spent + int(min(wanted, self._free)))

    def _division(self, cameras: int) -> tuple[int, int]:
        """The whole budget, and each camera's part."""
        limit = self._limit(cameras)
        room = limit - self._whole.spent
        engines = max(sum(shared.room for shared in self._engines.values()), _ENGINE_SHARE * room)
        return limit, int((room - engines - DECODER_CODE) / cameras)
