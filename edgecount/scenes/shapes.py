"""What stands in a scene: solids made of flat faces, and sprites made of pixels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Solid:
    """Four-cornered faces, anticlockwise from outside. Later faces are painted over earlier."""

    faces: np.ndarray  # F×4×3
    normals: np.ndarray  # F×3
    colours: np.ndarray  # F×3
    gloss: np.ndarray  # F
    outline: np.ndarray  # N×3 points whose hull is the silhouette
    vehicle: bool = False
    class_id: int = 0  # of a vehicle

    def placed(self, x: float, y: float, heading: float = 0, scale: float = 1) -> "Solid":
        turn = rotation(heading)
        matrix = np.empty((3, 4))
        matrix[:, :3], matrix[:, 3] = turn.T * scale, (x, y, 0)
        faces = cv2.transform(self.faces.reshape(1, -1, 3), matrix).reshape(-1, 4, 3)
        outline = cv2.transform(self.outline[None], matrix)[0]
        return replace(self, faces=faces, normals=self.normals @ turn, outline=outline)


@dataclass(frozen=True)
class Sprite:
    """An RGBA picture stretched over three world points."""

    pixels: np.ndarray
    corners: np.ndarray  # top left, top right, bottom left
    outline: np.ndarray
    vehicle: bool = False
    class_id: int = 0


Thing = Solid | Sprite


def rotation(heading: float) -> np.ndarray:
    """Turns row vectors anticlockwise about z."""
    cos, sin = np.cos(heading), np.sin(heading)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def solid(faces: np.ndarray, colours: ArrayLike, gloss: float = 0) -> Solid:
    """`colours` is one colour, or one per face."""
    a, b = faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1]
    normals = a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]
    normals /= np.sqrt((normals**2).sum(axis=1, keepdims=True)) + 1e-9
    each = np.zeros((len(faces), 3)) + np.asarray(colours)
    return Solid(faces, normals, each, np.full(len(faces), gloss), faces.reshape(-1, 3))


def join(*parts: Solid) -> Solid:
    return Solid(
        np.concatenate([part.faces for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colours for part in parts]),
        np.concatenate([part.gloss for part in parts]),
        np.concatenate([part.outline for part in parts]),
    )


def rectangle(x0: float, y0: float, x1: float, y1: float, z: float = 0) -> np.ndarray:
    return np.array([[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]], float)


def walls(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """The faces between two anticlockwise rings of points."""
    following = np.arange(1, len(lower) + 1) % len(lower)
    return np.stack([lower, lower[following], upper[following], upper], axis=1)


def lid(ring: np.ndarray) -> np.ndarray:
    """The faces that close a convex ring with an even number of points."""
    return ring[[[i, i + 1, -i - 2, -i - 1] for i in range(len(ring) // 2 - 1)]]


def box(x0: float, y0: float, x1: float, y1: float, z0: float, z1: float) -> np.ndarray:
    """Four walls, then the top."""
    top = rectangle(x0, y0, x1, y1, z1)
    return np.concatenate([walls(rectangle(x0, y0, x1, y1, z0), top), top[None]])


def panels(face: np.ndarray, columns: int, rows: int, wide: float, tall: float) -> np.ndarray:
    """A grid of smaller faces on a face, each filling `wide` by `tall` of its cell."""
    row, column = np.divmod(np.arange(columns * rows)[:, None], columns)
    u = ((column + 0.5 + np.array([-0.5, 0.5, 0.5, -0.5]) * wide) / columns)[..., None]
    v = ((row + 0.5 + np.array([-0.5, -0.5, 0.5, 0.5]) * tall) / rows)[..., None]
    return (face[0] * (1 - u) + face[1] * u) * (1 - v) + (face[3] * (1 - u) + face[2] * u) * v
