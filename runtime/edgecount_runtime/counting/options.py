"""The options of `load`, and what a counter makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Union

from edgecount_runtime.bundle.manifest import Bundle
from edgecount_runtime.images.scale import Scaling
from edgecount_runtime.system.memory import parse_size
from edgecount_runtime.system.options import Count, Options, PathName, Positive, Share, Text

if TYPE_CHECKING:
    from edgecount_runtime.zones import Zones

ZoneSource = Union[PathName, Mapping[str, Any], list[Any], "Zones"]


class LoadOptions(Options, frozen=True):
    """How a model is run.

    Attributes:
        backend: "tensorrt", "openvino" or "onnxruntime". By default the best one that works here.
            One that is named never falls back to another.
        precision: "int8", "fp16" or "fp32". By default the fastest that passed its gate.
        threads: How many the engine uses. By default one for each physical core.
        max_memory: The most that the counter adds to this process, in bytes or as text such as
            "256M". By default 512M, or 2G with TensorRT.
        tile: The tiles' side in pixels, halo included. By default the best that fits the budget,
            or the bundle's own where its tiling is not exact.
        scale: Resize each image by this factor. By default it comes from the file's metres per
            pixel, or else from the sizes of the objects that the model finds.
        device: The back end's device, such as "GPU".
        cache_dir: Where the back end keeps compiled models.
        gsd: The images' metres per pixel, in place of `scale`.
        nadir: Take drone photos that do not say where the camera pointed to look straight down.
        min_score: Leave out weaker objects. Where objects are counted, the count falls with them.
    """

    backend: Text | None = None
    precision: Text | None = None
    threads: Count | None = None
    max_memory: int | str | None = None
    tile: Count | None = None
    scale: Positive | None = None
    device: Text | None = None
    cache_dir: PathName | None = None
    gsd: Positive | None = None
    nadir: bool = False
    min_score: Share | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_memory is not None:
            parse_size(self.max_memory)


@dataclass(frozen=True)
class CountOptions:
    """How each image is counted. By default as it is stored, and all of it."""

    scaling: Scaling = Scaling()  # noqa: RUF009 (it is frozen)
    zones: "Zones | None" = None
    min_score: float | None = None

    @classmethod
    def of(cls, bundle: Bundle, options: LoadOptions, find_scale: bool) -> "CountOptions":
        scaling = Scaling.of(bundle, options.scale, options.gsd)
        scaling = replace(scaling, nadir=options.nadir, automatic=find_scale)
        return cls(scaling, None, options.min_score)

    def at_scale(self, scale: float | None, gsd: float | None) -> "CountOptions":
        """With this word on the scale, if it is one, in place of any other."""
        if scale is None and gsd is None:
            return self
        return replace(self, scaling=replace(self.scaling, factor=scale, gsd=gsd, zoom=1.0))

    def within(
        self, zones: ZoneSource | None, size: tuple[int, int] | None = None
    ) -> "CountOptions":
        """With these zones, if there are any, in place of its own."""
        if zones is None:
            return self
        from edgecount_runtime.zones import read_zones  # a fifth of the runtime's time to import

        return replace(self, zones=read_zones(zones, size))
