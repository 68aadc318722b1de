"""Random changes of viewpoint, light and camera."""

import functools

import cv2
import numpy as np

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255
_NOISE_SIDE = 1024
_LAMPS = np.array([(1.0, 0.8, 0.45), (0.6, 0.75, 1.0), (0.9, 1.0, 0.9)], np.float32)  # RGB
_DAYLIT = 60  # mean level. Dimming a dark crop again leaves labels on what cannot be seen.
USUAL_ZOOM = 0.35  # of the way through a range. Enlarged crops hold few objects, so they are rarer.


def random_view(
    rng: np.random.Generator, overhead: bool = False, zooms: tuple[float, float] | None = None
) -> np.ndarray:
    """A 2×2 matrix: zoom, stretch, mirror and turn."""
    zoom = random_zoom(rng, zooms)
    stretch = np.exp(rng.normal(0.0, 0.06))
    angle = _random_turn(rng, overhead)
    cos, sin = np.cos(angle), np.sin(angle)
    scaling = np.diag([rng.choice([-1, 1]) * zoom * stretch, zoom / stretch])
    return np.array([[cos, -sin], [sin, cos]]) @ scaling


def random_zoom(rng: np.random.Generator, zooms: tuple[float, float] | None) -> float:
    if zooms is None:
        return float(np.exp(np.clip(rng.normal(0.0, 0.3), -0.6, 0.75)))
    least, most = np.log(zooms)
    return float(np.exp(least + (most - least) * rng.triangular(0, USUAL_ZOOM, 1)))


def _random_turn(rng: np.random.Generator, overhead: bool) -> float:
    """In an oblique view "up" is a cue worth learning. Quarter turns keep a box's size known."""
    draw, tilt = rng.random(), rng.normal(0.0, 0.06)
    if draw < (0.35 if overhead else 0.08):
        return rng.uniform(-np.pi, np.pi)
    if overhead or draw < 0.16:
        return float(tilt + rng.integers(4) * np.pi / 2)
    return tilt


def relight(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.15:
        pixels = _cast_shadow(pixels, rng)
    if rng.random() < 0.4:
        saturation = 0.0 if rng.random() < 0.15 else rng.uniform(0.4, 1.6)
        pixels = cv2.transform(pixels, saturation * np.eye(3) + (1 - saturation) / 3)
    gain = np.exp(rng.normal(0.0, 0.15) + rng.normal(0.0, 0.04, 3))
    if rng.random() < 0.15 and pixels[::8, ::8].mean() > _DAYLIT:  # dusk
        gain *= rng.uniform(0.3, 0.7)
    curve = _LEVELS ** np.exp(rng.normal(0.0, 0.22)) * gain + rng.normal(0.0, 0.025)
    return cv2.LUT(pixels, (curve.clip(0, 1) * 255).astype(np.uint8)[None])


def degrade(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A cheap camera's lens, sensor and compression."""
    draw = rng.random()
    if draw < 0.16:
        blurred = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.5, 1.3))
        pixels = blurred if draw < 0.1 else cv2.addWeighted(pixels, 2, blurred, -1, 0)
    if rng.random() < 0.2:
        pixels = _noisy(pixels, rng.uniform(2, 12), rng)
    if rng.random() < 0.15:
        quality = int(rng.integers(20, 75))
        _, jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return pixels


def augment_strongly(
    pixels: np.ndarray, ground: np.ndarray | None, rng: np.random.Generator
) -> np.ndarray:
    """What a few data sets lack and other places have. `ground` is a crop with no object in it."""
    draw = rng.random()  # both covers at once would leave labels on what cannot be seen
    if draw < 0.07:  # the shade of a tree
        shade = np.multiply(pixels, np.float32(rng.uniform(0.35, 0.65))).astype(np.uint8)
        pixels = _dappled(pixels, shade, rng.uniform(5, 40), rng.uniform(-0.6, 0.4), rng)
    elif draw < 0.11 and ground is not None:  # leaves and branches in front
        pixels = _dappled(pixels, ground, rng.uniform(3, 14), rng.uniform(0.5, 1.1), rng)
    if rng.random() < 0.2:  # other paint, roofs and soil
        turn = cv2.Rodrigues(np.full(3, rng.uniform(-np.pi, np.pi) / 3**0.5))[0]
        pixels = cv2.transform(pixels, turn)
    if rng.random() < 0.12:  # haze, or a harsh contrast
        contrast, level = rng.uniform(0.45, 1.5), rng.uniform(90, 200)
        pixels = cv2.addWeighted(pixels, contrast, pixels, 0, level * (1 - contrast))
    if rng.random() < 0.12:
        pixels = _softened(pixels, rng)
    return _by_lamplight(pixels, rng) if rng.random() < 0.08 else pixels


def _by_lamplight(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Night: little light, but for pools of one colour."""
    lamps = cv2.resize(rng.random((4, 4), np.float32) ** 3, pixels.shape[:2])[..., None]
    light = np.float32(rng.uniform(0.12, 0.35)) + lamps * _LAMPS[rng.integers(len(_LAMPS))]
    return cv2.multiply(pixels, light, dtype=cv2.CV_8U)


def with_distractors(
    pixels: np.ndarray, ground: np.ndarray, boxes: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Busy patches of `ground` beside the objects' `boxes`, which are left as they are.

    Where look-alikes and objects never share a picture, a network tells the pictures apart.
    """
    pixels, side = pixels.copy(), len(pixels)
    for _ in range(rng.integers(2, 7)):
        size = (side * rng.uniform(0.15, 0.5, 2)).astype(int)
        target, *sources = rng.integers(side - size, size=(4, 2))
        if touches(boxes, target, size):
            continue
        patches = (_window(ground, corner, size) for corner in sources)
        patch = max(patches, key=lambda patch: cv2.meanStdDev(patch)[1].sum())
        paste(pixels, patch, target)
    return pixels


def paste(pixels: np.ndarray, patch: np.ndarray, corner: np.ndarray) -> None:
    """Fade a patch in. Objects and distractors get the same edge, so that it tells nothing."""
    down, across = (np.linspace(-1, 1, n, dtype=np.float32) ** 4 for n in patch.shape[:2])
    share = (2.5 * (1 - down[:, None] - across)).clip(0, 1)
    window = _window(pixels, corner, np.array(patch.shape[1::-1]))
    window[:] = cv2.blendLinear(patch, window, share, 1 - share)


def touches(boxes: np.ndarray, corner: np.ndarray, size: np.ndarray) -> bool:
    return bool(((boxes[:, :2] < corner + size) & (boxes[:, 2:] > corner)).all(axis=1).any())


def _window(pixels: np.ndarray, corner: np.ndarray, size: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = corner, corner + size
    return pixels[top:bottom, left:right]


def _dappled(
    pixels: np.ndarray, cover: np.ndarray, grain: float, level: float, rng: np.random.Generator
) -> np.ndarray:
    """`cover` shows in patches of about `grain` pixels, the fewer the higher `level` is."""
    side = len(pixels)
    coarse, fine = (
        cv2.resize(rng.standard_normal((int(side / size) + 2,) * 2, np.float32), (side, side))
        for size in (grain, grain / 2.5)
    )
    share = ((1.3 * coarse + 0.7 * fine - level) * 3 + 0.5).clip(0, 1).astype(np.float32)
    return cv2.blendLinear(cover, pixels, share, 1 - share)


def _softened(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Enlarged from a small picture, or smeared along one axis."""
    shrink = rng.uniform(1.4, 3.0)
    across, down = [(shrink, shrink), (shrink, shrink), (shrink, 1), (1, shrink)][rng.integers(4)]
    small = cv2.resize(pixels, None, fx=1 / across, fy=1 / down, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, pixels.shape[:2])


def _noisy(pixels: np.ndarray, sigma: float, rng: np.random.Generator) -> np.ndarray:
    side = len(pixels)
    top, left = rng.integers(_NOISE_SIDE, size=2)
    noise = _noise(side + _NOISE_SIDE)[top : top + side, left : left + side]
    return cv2.addWeighted(pixels, 1, noise, sigma, 0, dtype=cv2.CV_8U)


@functools.lru_cache(maxsize=1)
def _noise(side: int) -> np.ndarray:
    """Drawing fresh noise would take longer than all the rest of a crop."""
    return np.random.default_rng(0).standard_normal((side, side, 3), np.float32)


def _cast_shadow(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    side = len(pixels)
    shade = np.full_like(pixels, 255)
    corners = rng.integers(-side // 2, side * 3 // 2, (5, 2)).astype(np.int32)
    darkness = rng.uniform(70, 180)
    cv2.fillConvexPoly(shade, cv2.convexHull(corners), (darkness, darkness, darkness * 1.15))
    return cv2.multiply(pixels, cv2.blur(shade, (5, 5)), scale=1 / 255)


def blank(side: int, rng: np.random.Generator) -> np.ndarray:
    """What a covered, dazzled or dead camera sends, with the padding that follows its edges."""
    colour = [np.zeros(3), np.full(3, 255), rng.uniform(0, 255, 1), rng.uniform(0, 255, 3)]
    pixels = np.full((side, side, 3), colour[rng.integers(4)], np.uint8)
    pixels = _noisy(pixels, float(rng.choice([0, 0, 3, 15, 50])), rng)
    rows, columns = side - rng.integers(-32, 32, 2).clip(0)
    pixels[rows:], pixels[:, columns:] = 0, 0
    return pixels
