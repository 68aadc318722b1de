"""How much to resize an image, so that its objects are the size that the model learnt."""

import logging
import math
from dataclasses import dataclass
from typing import NamedTuple

from edgecount_runtime.bundle.manifest import Bundle
from edgecount_runtime.errors import EdgecountError, ImageError

log = logging.getLogger(__name__)

_MOST_ENLARGED = 8  # beyond it a car is a few pixels, and the work grows with the square
_MOST_SHRUNK = 1 / 16
_USUAL_SPREAD = (0.5, 1.0, 2.0)  # of object sizes, for a bundle that does not state its own


class Measured(NamedTuple):
    """What a file says of its own ground sample distance."""

    gsd: float | None = None  # metres per pixel, from left to right
    origin: str | None = None
    aspect: float = 1.0  # a pixel's height on the ground over its width
    doubt: str = ""  # why there is no distance, where one would be expected


class Scale(NamedTuple):
    factor: float
    gsd: float | None = None
    origin: str | None = None
    aspect: float = 1.0


@dataclass(frozen=True)
class Scaling:
    """The user's word comes first, then the file's, and then the bundle's default."""

    bundle: Bundle
    factor: float | None = None
    gsd: float | None = None

    def __post_init__(self) -> None:
        if self.gsd is None:
            return
        if self.factor is not None:
            raise EdgecountError("a scale and a ground sample distance disagree; give only one")
        if not (math.isfinite(self.gsd) and self.gsd > 0):
            raise EdgecountError(
                f"the ground sample distance must be above zero, not {self.gsd}; give it in metres"
            )
        if self.bundle.manifest.gsd is None:
            raise EdgecountError(
                f"{self.bundle.name} does not say which ground sample distance it was trained "
                "for; give --scale instead"
            )
        if self.default > _MOST_ENLARGED:
            raise EdgecountError(self._too_coarse(self.gsd) + "; --gsd is in metres per pixel")
        self._check_range("--gsd", self.gsd, self.default)

    @property
    def default(self) -> float:
        """The factor for an image that says nothing of itself."""
        manifest = self.bundle.manifest
        if self.gsd and manifest.gsd:
            return self.gsd / manifest.gsd
        return self.factor or manifest.scale

    def choose(self, name: str, measured: Measured) -> Scale:
        if self.gsd:
            return Scale(self.default, self.gsd, "given", measured.aspect)
        trained = self.bundle.manifest.gsd
        if measured.gsd is None or trained is None:
            if measured.doubt and trained and self.factor is None:
                log.warning(
                    "%s: %s, so its scale is unknown and %g is used; give --gsd or --scale",
                    *(name, measured.doubt, self.default),
                )
            return Scale(self.default, measured.gsd, measured.origin)
        if self.factor:
            self._check_range(name, measured.gsd, self.factor)
            return Scale(self.factor, measured.gsd, measured.origin)
        factor = measured.gsd / trained
        if factor > _MOST_ENLARGED:
            raise ImageError(
                f"{name}: {self._too_coarse(measured.gsd)}; if the file is wrong, give --gsd"
            )
        self._check_range(name, measured.gsd, factor)
        return Scale(factor, measured.gsd, measured.origin, measured.aspect)

    def _too_coarse(self, gsd: float) -> str:
        trained = self.bundle.manifest.gsd
        return f"{gsd:.3g} m per pixel is too coarse for a model trained at {trained:.3g}"

    def _check_range(self, name: str, gsd: float, factor: float) -> None:
        manifest = self.bundle.manifest
        assert manifest.gsd
        small, usual, large = manifest.object_size or _USUAL_SPREAD
        native = usual * manifest.gsd / gsd  # a usual object's size before resizing
        if not small <= native * factor <= large:
            problem = f"--scale {factor:g} leaves objects outside the sizes that the model learnt"
            remedy = "drop --scale"
        elif native < small:
            problem = "objects are smaller than the model learnt, and enlarging adds no detail"
            remedy = "expect a less exact count"
        elif factor < _MOST_SHRUNK:
            problem = f"the image is shrunk {1 / factor:.0f} times to suit the model"
            remedy = "check that distance"
        else:
            return
        log.warning("%s: at %.3g m per pixel, %s; %s", name, gsd, problem, remedy)
