"""Draw one labelled scene."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgecount.scenes import collage, painter
from edgecount.scenes.camera import CAR_METRES, Camera
from edgecount.scenes.layout import CarMaker, Mark, SceneLayout
from edgecount.scenes.library import Library
from edgecount.scenes.night import lamplit
from edgecount.scenes.photo import develop
from edgecount.scenes.shapes import Solid, Thing
from edgecount.scenes.skins import Skins
from edgecount.scenes.textures import shaded, surface_colour, weathered
from edgecount.scenes.vehicles import vehicle
from edgecount_runtime.errors import EdgecountError

CAR_LENGTHS = (15.0, 115.0)
EASY_CAR_LENGTH = 28.0
_LAMPLIT = 0.3  # of the hard roadside scenes
_REAL = 0.9  # of the vehicles, where a library has skins


@dataclass(frozen=True, eq=False)
class Scene:
    """A vehicle at the edge is labelled if about a third of it shows, with the box of that part."""

    image: np.ndarray  # H×W×3, uint8 RGB
    boxes: np.ndarray  # N×4: centre x, centre y, width, height, in pixels
    class_ids: np.ndarray | None = None  # N indices into CLASSES


def draw_scene(
    rng: np.random.Generator,
    width: int,
    height: int,
    car_length: float | None = None,
    *,
    easy: bool = False,
    dense: float = 0.45,
    oblique: float = 0.4,
    library: Library | None = None,
    roadside: bool = False,
    hard: bool = False,
) -> Scene:
    """Draw car parks, roads and their surroundings, with cars about `car_length` pixels long.

    `rng` decides all that is drawn, and `width` and `height` are the picture's, in pixels.
    `dense` is the chance of mostly car parks, and `oblique` that of a slanted view. An `easy`
    scene is a clean car park from straight above, which a network learns within a minute.
    With a `library`, most scenes have real ground, and most from above have real cars.
    A `roadside` scene looks along roads from low down, so that queues hide each other.
    A `hard` one may be by night, and has more trucks, buses and half-hidden cars.
    """
    if car_length is None:
        car_length = EASY_CAR_LENGTH if easy else pick_car_length(rng, CAR_LENGTHS)
    if min(width, height) < 1 or car_length < 4:
        raise EdgecountError(
            f"cannot draw cars of {car_length:g} px in {width}×{height} px; "
            "give a positive size and cars of at least 4 px"
        )
    if easy:
        return _easy_scene(rng, width, height, car_length)
    library = library or Library()
    slanted = roadside or rng.random() < oblique
    camera = Camera(width, height, car_length, *_pick_pose(rng, slanted, roadside, hard))
    # A cut-out is flat, so it only passes for a car from above.
    real_cars = rng.choice([0, 0.5, 0.85, 1]) if library.cars and not slanted else 0
    real_land = bool(library.ground) and rng.random() < 0.6
    layout = SceneLayout(
        rng, camera, _car_maker(rng, camera, library, real_cars), rng.random() < dense
    )
    layout.roads, layout.hard = roadside, hard
    layout.fill(surroundings=not real_land)
    ground = _drawn_ground(rng, layout, 1)
    if library.paving and rng.random() < 0.5:
        paving = collage.real_paving(rng, library, width, height)
        ground = _within(camera, layout.paving, paving, ground)
    if real_land:
        land = collage.real_ground(rng, library.ground, width, height)
        ground = _within(camera, layout.paving, ground, land) if rng.random() < 0.85 else land
    ground = _marked(rng, layout, ground)
    night = hard and rng.random() < _LAMPLIT * (1 if roadside else 0.4)
    scene = _paint(rng, layout, ground, painter.pick_light(rng), night, library.skins)
    return replace(scene, image=develop(rng, scene.image, may_darken=not night))


def pick_car_length(rng: np.random.Generator, lengths: tuple[float, float]) -> float:
    """Small cars are the rarer choice, since a scene holds so many more of them."""
    low, high = lengths
    return float(low * (high / low) ** rng.triangular(0, 0.65, 1))


def _easy_scene(rng: np.random.Generator, width: int, height: int, car_length: float) -> Scene:
    camera = Camera(width, height, car_length, _pick_yaw(rng), tilt=0, distance=20)
    layout = SceneLayout(rng, camera, lambda *at: _drawn_car(rng, *at), dense=True, plain=True)
    layout.fill()
    ground = painter.paint_marks(_drawn_ground(rng, layout, 0.4), camera, layout.paint)
    return _paint(rng, layout, ground, painter.PLAIN_LIGHT)


def _pick_yaw(rng: np.random.Generator) -> float:
    """Pilots tend to line the picture up with the rows."""
    if rng.random() < 0.5:
        return float(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06))
    return rng.uniform(0, 2 * np.pi)


def _pick_pose(
    rng: np.random.Generator, oblique: bool, roadside: bool, hard: bool
) -> tuple[float, float, float]:
    """A camera's yaw, tilt and distance. From low down, a long lens keeps the horizon out."""
    if roadside:
        return np.pi / 2 + rng.normal(0, 0.27), rng.triangular(0.8, 1.25, 1.36), rng.uniform(4.5, 6)
    tilt = rng.uniform(0.5, 1.2 if hard else 1.08) if oblique else rng.uniform(0, 0.3)
    return _pick_yaw(rng), tilt, rng.uniform(2, 3.5) + 8 * hard * max(tilt - 1, 0)


def _drawn_car(rng: np.random.Generator, x: float, y: float, heading: float) -> Thing:
    return vehicle(rng).placed(x, y, heading, rng.uniform(0.95, 1.04))


def _car_maker(
    rng: np.random.Generator, camera: Camera, library: Library, real_share: float
) -> CarMaker:
    def make(x: float, y: float, heading: float) -> Thing:
        if rng.random() >= real_share:
            return _drawn_car(rng, x, y, heading)
        if library.ground and rng.random() < 0.05:
            return collage.decoy(rng, library, x, y, heading)
        return collage.real_car(rng, library, camera.pixels_per_metre * CAR_METRES, x, y, heading)

    return make


def _within(camera: Camera, marks: list[Mark], inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """One image where the marks lie, and another elsewhere."""
    mask = painter.cover(camera, marks)
    return cv2.blendLinear(inner, outer, mask, 1 - mask)


def _drawn_ground(rng: np.random.Generator, layout: SceneLayout, wear: float) -> np.ndarray:
    camera = layout.camera
    colour = np.clip(surface_colour(rng, "concrete", "dirt", "grass"), 0, 255).astype(np.uint8)
    ground = np.tile(colour, (camera.height, camera.width, 1))
    return weathered(rng, painter.paint_marks(ground, camera, layout.land + layout.paving), wear)


def _marked(rng: np.random.Generator, layout: SceneLayout, ground: np.ndarray) -> np.ndarray:
    """The ground with its painted lines and oil stains."""
    camera = layout.camera
    ground = painter.paint_marks(ground, camera, layout.paint)
    if not layout.stains:
        return ground
    stains = painter.cover(camera, layout.stains) * rng.uniform(0.05, 0.3)
    spread = int(camera.pixels_per_metre * rng.uniform(0.15, 0.5)) * 2 + 1
    return shaded(ground, 1 - cv2.blur(stains, (spread, spread)))


def _paint(
    rng: np.random.Generator,
    layout: SceneLayout,
    ground: np.ndarray,
    light: painter.Light,
    night: bool = False,
    skins: dict[int, Skins] | None = None,
) -> Scene:
    things, boxes = painter.arrange(layout.camera, layout.things, layout.hard)
    ground = painter.cast_shadows(ground, layout.camera, things, light)
    shown = _in_skins(rng, layout.camera, things, skins) if skins else things
    image = painter.paint_things(rng, ground, layout.camera, shown, light)
    if night:
        image = lamplit(rng, image, layout.camera, things)
    return Scene(image, boxes[:, :4], boxes[:, 4].astype(int))


def _in_skins(
    rng: np.random.Generator, camera: Camera, things: list[Thing], skins: dict[int, Skins]
) -> list[Thing]:
    return [
        skins[thing.class_id].worn_by(rng, camera, thing)
        if isinstance(thing, Solid) and thing.vehicle and thing.class_id in skins and draw < _REAL
        else thing
        for thing, draw in zip(things, rng.random(len(things)), strict=True)
    ]
