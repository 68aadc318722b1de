"""One variant of a bundle, with its engine running."""

import threading
from typing import NoReturn

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.backends.pool import EnginePool
from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.detection.detector import Detector
from edgecount_runtime.detection.maps import MapDetector
from edgecount_runtime.detection.slicing import BoxDetector
from edgecount_runtime.errors import EdgecountError


class Model:
    """Hold its `lock` while a detector of its runs, since an engine reuses its buffers."""

    def __init__(self, bundle: Bundle, variant: Variant, engine: Engine) -> None:
        self.bundle, self.variant, self.pool = bundle, variant, EnginePool(engine)
        self.lock = threading.RLock()

    def detector(self) -> Detector:
        """The kind that the bundle calls for."""
        if isinstance(self.bundle.manifest.readout, Boxes):
            return BoxDetector(self.bundle, self.pool)
        return MapDetector(self.bundle, self.pool)

    def on(self, engine: Engine) -> "Model":
        """The same variant on this engine."""
        return self if engine is self.pool.engine else Model(self.bundle, self.variant, engine)

    def describe(self) -> dict[str, str]:
        """What is counting, under the keys of the JSON output."""
        return {
            "model": self.bundle.name,
            "model_sha256": self.variant.sha256,
            "licence": self.bundle.manifest.licence,
            "backend": self.variant.backend,
            "precision": self.variant.precision,
        }

    def close(self) -> None:
        with self.lock:
            self.pool.close()

    def __reduce__(self) -> NoReturn:
        raise EdgecountError("a counter cannot be pickled or copied; call load in each process")
