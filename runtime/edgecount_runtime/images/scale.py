"""How much to resize an image, so that its objects are the size that the model learnt."""

import logging
import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Literal, NamedTuple

from edgecount_runtime.bundle.boxes import Boxes
from edgecount_runtime.errors import EdgecountError, ImageError

if TYPE_CHECKING:
    from edgecount_runtime.bundle.manifest import Bundle

log = logging.getLogger(__name__)

_MOST_ENLARGED = 8  # beyond it a car is a few pixels, and the work grows with the square
_MOST_SHRUNK = 1 / 16
_NEARLY_ONE = (0.98, 1.02)  # resampling blurs, which moves a count more than so small a change does
_USUAL_SPREAD = (0.5, 1.0, 2.0)  # of object sizes, for a bundle that does not state its own


class StatedGsd(NamedTuple):
    """What a file says of its own ground sample distance."""

    gsd: float | None = None  # metres per pixel, from left to right
    origin: str | None = None
    aspect: float = 1.0  # a pixel's height on the ground over its width
    warning: str = ""  # why there is no distance, where one would be expected


class Scale(NamedTuple):
    """The decision for one image. Where nothing fixed it, a counter may find a better one."""

    factor: float
    gsd: float | None = None  # of the original
    origin: str | None = None  # of `gsd`: "given", "geotiff", "sidecar" or "photo"
    aspect: float = 1.0
    fixed_by: Literal["argument", "file", "export"] | None = None


@dataclass(frozen=True)
class Scaling:
    """The rule for every image: the user's word first, then the file's, then the export's.

    With no arguments, images are left as they are stored.

    Args:
        factor: The user's own factor. 0.5 halves each side.
        gsd: The user's word for the images' metres per pixel, in place of `factor`.
        model_gsd: The metres per pixel that the model learnt. Without it, a file's own is unused.
        exported: The factor that the bundle was exported with, if any.
        object_size: The 5th, 50th and 95th percentile of the sizes that the model learnt.
        model: A bundle's name, for messages.
        automatic: Whether the caller finds the scale itself where nothing fixes it.
        nadir: Take a photo that does not say where its camera pointed to look straight down.
        zoom: How many times smaller the images are than those that the rest was meant for.
        boxes: A detector's read-out. An image is shrunk to its input, unless it is too large.
    """

    factor: float | None = None
    gsd: float | None = None
    model_gsd: float | None = None
    exported: float | None = None
    object_size: tuple[float, float, float] | None = None
    model: str = ""
    automatic: bool = False
    nadir: bool = False
    zoom: float = 1.0
    boxes: Boxes | None = None

    @classmethod
    def of(
        cls, bundle: "Bundle", factor: float | None = None, gsd: float | None = None
    ) -> "Scaling":
        manifest = bundle.manifest
        exported = manifest.scale if manifest.fixed_scale or manifest.scale != 1 else None
        readout, sizes = manifest.readout, manifest.object_size
        boxes = readout if isinstance(readout, Boxes) and not manifest.fixed_scale else None
        return cls(factor, gsd, manifest.gsd, exported, sizes, bundle.name, boxes=boxes)

    def __post_init__(self) -> None:
        if self.factor is not None:
            check_scale(self.factor)
        if self.gsd is None:
            return
        if self.factor is not None:
            raise EdgecountError("`scale` and `gsd` both set the scale; give only one")
        if not _is_positive(self.gsd):
            raise EdgecountError(
                f"the ground sample distance must be a number above zero, not {self.gsd!r}; "
                "give it in metres"
            )
        if self.model_gsd is None and self.boxes:
            return  # a detector keeps its own scale, and the metres serve for speeds
        if self.model_gsd is None:
            raise EdgecountError(
                f"{self.model or 'the model'} does not say which ground sample distance it was "
                "trained for; give `scale` instead"
            )
        if self.gsd / self.model_gsd > _MOST_ENLARGED:
            raise EdgecountError(self._too_coarse(self.gsd) + "; `gsd` is in metres per pixel")
        if self.zoom == 1:
            self._check_range("`gsd`", self.gsd, self.default)

    @property
    def default(self) -> float:
        """The factor for an image that says nothing of itself."""
        if self.gsd and self.model_gsd:
            return snapped(self.zoom * self.gsd / self.model_gsd)
        return snapped(self.zoom * (self.factor or self.exported or 1.0))

    def zoomed(self, ratio: float) -> "Scaling":
        """For a camera that now shows the same view with `ratio` times fewer pixels a side."""
        return self if ratio == 1 else replace(self, zoom=self.zoom * ratio)

    def choose(self, name: str, measured: StatedGsd, size: tuple[int, int]) -> Scale:
        if self.zoom > 1 and self.default > _MOST_ENLARGED:
            raise ImageError(
                f"{name}: the frames would now have to be enlarged {self.default:.3g} times; "
                "restore the camera's resolution"
            )
        if self.gsd:
            fitting = self.boxes and not self.model_gsd and _fitting(self.boxes, *size)
            factor = fitting or self.default
            return Scale(factor, self.gsd * self.zoom, "given", measured.aspect, "argument")
        if self.factor:
            if measured.gsd and self.model_gsd:
                self._check_range(name, measured.gsd, self.default)
            return Scale(self.default, measured.gsd, measured.origin, fixed_by="argument")
        if measured.gsd and self.model_gsd:
            return self._from_file(name, measured)
        if self.boxes:
            factor = _fitting(self.boxes, *size) or self.default
            return Scale(factor, measured.gsd, measured.origin, fixed_by="export")
        self._warn_if_unused(name, measured)
        fixed_by: Literal["export"] | None = "export" if self.exported else None
        return Scale(self.default, measured.gsd, measured.origin, fixed_by=fixed_by)

    def _from_file(self, name: str, measured: StatedGsd) -> Scale:
        assert measured.gsd and self.model_gsd
        factor = snapped(measured.gsd / self.model_gsd)
        if factor > _MOST_ENLARGED:
            raise ImageError(
                f"{name}: {self._too_coarse(measured.gsd)}; if the file is wrong, give `gsd`"
            )
        self._check_range(name, measured.gsd, factor)
        return Scale(factor, measured.gsd, measured.origin, measured.aspect, "file")

    def _warn_if_unused(self, name: str, measured: StatedGsd) -> None:
        guessed = self.automatic and not self.exported
        if measured.gsd and self.model and not guessed:
            log.warning(
                "%s has %.3g m per pixel, but %s does not say what it was trained for, so a scale "
                "of %g is used; give `scale`, or train it with `gsd`",
                *(name, measured.gsd, self.model, self.default),
            )
        if not (measured.warning and self.model_gsd):
            return
        used = "is guessed from the objects' sizes" if guessed else f"{self.default:g} is used"
        log.warning(
            "%s: %s, so its scale is unknown and %s; give `gsd` or `scale`",
            *(name, measured.warning, used),
        )

    def _too_coarse(self, gsd: float) -> str:
        return f"{gsd:.3g} m per pixel is too coarse for a model trained at {self.model_gsd:.3g}"

    def _check_range(self, name: str, gsd: float, factor: float) -> None:
        assert self.model_gsd
        small, usual, large = self.object_size or _USUAL_SPREAD
        native = usual * self.model_gsd / gsd  # a usual object's size before resizing
        if self.factor and not small <= native * factor <= large:
            problem = f"`scale={factor:g}` leaves objects outside the sizes that the model learnt"
            remedy = "drop `scale`"
        elif native < small:
            problem = "objects are smaller than the model learnt, and enlarging adds no detail"
            remedy = "expect a less exact count"
        elif factor < _MOST_SHRUNK:
            problem = f"the image is shrunk {1 / factor:.0f} times to suit the model"
            remedy = "check that distance"
        else:
            return
        log.warning("%s: at %.3g m per pixel, %s; %s", name, gsd, problem, remedy)


def shrunk_to_fit(boxes: Boxes, width: int, height: int) -> float:
    """The factor at which an image fits a detector's input. It never enlarges."""
    factor = min(boxes.width / width, boxes.height / height)
    return 1.0 if factor >= 1 else min(factor, _NEARLY_ONE[0] - 0.001)


def _fitting(boxes: Boxes, width: int, height: int) -> float | None:
    factor = shrunk_to_fit(boxes, width, height)
    return factor if factor == 1 or max(width, height) <= boxes.shrinks_up_to else None


def snapped(factor: float) -> float:
    """Exactly 1 for a factor that is nearly so."""
    return 1.0 if _NEARLY_ONE[0] <= factor <= _NEARLY_ONE[1] else float(factor)


def check_scale(scale: float) -> None:
    if not _is_positive(scale):
        raise EdgecountError(
            f"the scale must be a number above zero, not {scale!r}; 0.5 halves each side"
        )


def _is_positive(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < math.inf
