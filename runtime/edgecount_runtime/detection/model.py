"""One variant of a bundle, with its engine running."""

import threading
from typing import NoReturn

from edgecount_runtime.backends.base import Engine
from edgecount_runtime.bundle.manifest import Bundle, Variant
from edgecount_runtime.errors import EdgecountError


class Model:
    def __init__(self, bundle: Bundle, variant: Variant, engine: Engine) -> None:
        self.bundle, self.variant, self.manifest = bundle, variant, bundle.manifest
        self._engine: Engine | None = engine
        self.lock = threading.RLock()  # an engine reuses its buffers, so threads take turns

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            raise EdgecountError(f"this counter of {self.bundle.name} is closed; load it again")
        return self._engine

    def describe(self) -> dict[str, str]:
        """What is counting, under the keys of the JSON output."""
        return {
            "model": self.bundle.name,
            "model_sha256": self.variant.sha256,
            "licence": self.manifest.licence,
            "backend": self.variant.backend,
            "precision": self.variant.precision,
        }

    def on(self, engine: Engine) -> "Model":
        """The same model for one image, on an engine that stands before its own or beside it."""
        model = Model(self.bundle, self.variant, engine)
        model.lock = self.lock
        return model

    def close(self) -> None:
        """An engine frees its buffers, those on a GPU too, when the last reference to it goes."""
        with self.lock:
            self._engine = None

    def __reduce__(self) -> NoReturn:
        raise EdgecountError("a counter cannot be pickled or copied; call load in each process")
