"""Many cameras above one plane of ground, which may slope. Ground is in metres east and north."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from edgecount_runtime.ground import CameraPlane, rotations

Index = int | np.ndarray  # one camera for all points, or one for each
_FLATTEST = 0.05  # a ray that dips less than this is taken to meet the ground there
_OUTLINE = np.array([[0, 0], [0.5, 0], [1, 0], [1, 0.5], [1, 1], [0.5, 1], [0, 1], [0, 0.5]])


@dataclass(frozen=True)
class Cameras:
    poses: np.ndarray  # N×6: east, north, height above the ground, and heading, pitch, roll
    focal_lengths: np.ndarray  # N, in pixels
    sizes: np.ndarray  # N×2 of width, height
    distortions: np.ndarray  # N: k of the division model; below zero for a barrel
    slope: np.ndarray  # the ground's rise for each metre east and north

    def __len__(self) -> int:
        return len(self.poses)

    def take(self, index: np.ndarray) -> "Cameras":
        names = ("poses", "focal_lengths", "sizes", "distortions")
        return replace(self, **{name: getattr(self, name)[index] for name in names})

    @cached_property
    def turns(self) -> np.ndarray:
        return rotations(self.poses[:, 3:])

    @property
    def tilts(self) -> np.ndarray:
        """Degrees from straight down."""
        return np.degrees(np.arccos(self.turns[:, 2, 2].clip(-1, 1)))

    @property
    def gsds(self) -> np.ndarray:
        """Metres per pixel, in the middle of each picture."""
        return self.poses[:, 2] / self.turns[:, 2, 2].clip(_FLATTEST) / self.focal_lengths

    def plane(self, index: Index) -> CameraPlane:
        return CameraPlane(
            self.poses[index, :3],
            self.turns[index],
            self.focal_lengths[index],
            self.sizes[index],
            self.distortions[index],
            self.slope,
            least_dip=_FLATTEST,
        )

    def footprints(self) -> np.ndarray:
        """N×8×2: the corners of each picture and the middles of its sides, on the ground."""
        planes = self.plane(np.arange(len(self)))
        return np.stack([planes.to_ground(self.sizes * at) for at in _OUTLINE], axis=1)

    def centres(self) -> np.ndarray:
        return self.plane(np.arange(len(self))).to_ground(self.sizes / 2)

    def inside(self, index: Index, ground: np.ndarray) -> np.ndarray:
        """About how many metres each point lies within the picture's edge; negative outside."""
        pixels = self.plane(index).to_pixels(ground)
        return np.minimum(pixels, self.sizes[index] - pixels).min(axis=-1) * self.gsds[index]
