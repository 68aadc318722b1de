"""How a network wants its pixels, and what its density sums to."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass

from edgecount_runtime.errors import EdgecountError

GREY_WEIGHTS = (0.299, 0.587, 0.114)  # of red, green and blue, as OpenCV and Pillow have them


@dataclass(frozen=True)
class Convention:
    """A network is given (pixel / 255 − mean) / std.

    Args:
        mean: One value for each channel, in the network's order. For a network that takes one
            grey channel, the same value three times.
        std: Likewise. For a network that takes pixels from 0 to 255, it is 1 / 255.
        channels: "rgb" or "bgr". A network with one input channel is given grey either way.
        output_scale: What the network's density sums to for one object.
    """

    mean: Sequence[float] = (0.0, 0.0, 0.0)
    std: Sequence[float] = (1.0, 1.0, 1.0)
    channels: str = "rgb"
    output_scale: float = 1.0

    def __post_init__(self) -> None:
        if not all(isinstance(v, Sized) and len(v) == 3 for v in (self.mean, self.std)):
            raise EdgecountError("`mean` and `std` take three values each, one for each channel")
        if self.channels not in ("rgb", "bgr"):
            raise EdgecountError(
                f"`channels` is rgb or bgr, not {self.channels!r}; a grey network needs neither"
            )
        if not all(value > 0 for value in (*self.std, self.output_scale)):
            raise EdgecountError("`std` and `output_scale` must be above zero")
        if not all(abs(value) <= 1 for value in self.mean) or max(self.std) > 2:
            raise EdgecountError("`mean` and `std` are for pixels from 0 to 1; divide yours by 255")

    def grey_weights(self) -> tuple[float, ...]:
        """What makes a grey channel of the three normalised ones, in the order of `channels`."""
        if len(set(self.mean)) > 1 or len(set(self.std)) > 1:
            raise EdgecountError(
                "this network takes one grey channel; give `mean` and `std` one value three times"
            )
        return GREY_WEIGHTS[::-1] if self.channels == "bgr" else GREY_WEIGHTS
