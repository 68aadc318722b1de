"""Everything that changes labels and zones. The page sends these as JSON, tagged by "type"."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from edgecount.apps.studio.drawing import Drawing, row_of_bays
from edgecount.apps.studio.history import Place, StaleError
from edgecount.apps.studio.labels import Dot

_Number = Annotated[float, Meta(gt=-1e8, lt=1e8)]
_Point = tuple[_Number, _Number]
_Index = Annotated[int, Meta(ge=0)]
_Line = Annotated[str, Meta(pattern=r"\A[^\r\n\x00]*\Z")]
_Name = Annotated[str, Meta(pattern=r"\A\S([^\r\n\x00]*\S)?\Z")]
_SAME_PLACE = 0.02  # pixels; labels are stored to a hundredth


class Command(msgspec.Struct, tag=True):
    """Points are x and y in the pixels of `image`, which is an image's name."""

    title: ClassVar[str]


class LabelCommand(Command):
    image: str

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        """Change the dots in place. `found` are the model's."""


class AddDot(LabelCommand):
    title = "adding a dot"
    at: _Point
    name: _Line = ""  # of its class

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        if not any(_is_at(dot, self.at) for dot in dots):
            dots.append(Dot(*self.at, self.name))


class ChangeDot(LabelCommand):
    title = "changing a dot"
    at: _Point
    to: _Point | None = None
    name: _Line | None = None

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        dot = dots[_index(dots, self.at)]
        (dot.x, dot.y), dot.score = self.to or (dot.x, dot.y), 1.0
        dot.name = dot.name if self.name is None else self.name


class RemoveDot(LabelCommand):
    title = "deleting a dot"
    at: _Point

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        del dots[_index(dots, self.at)]


class ClassAllDots(LabelCommand):
    title = "giving all dots one class"
    name: _Line

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        for dot in dots:
            dot.name = self.name


class ReplaceDots(LabelCommand):
    """With none, or with the model's. The image is then no longer reviewed."""

    title = "replacing all dots"
    by_model: bool = False

    def edit(self, dots: list[Dot], found: Sequence[Dot]) -> None:
        dots[:] = found if self.by_model else []


class Paint(LabelCommand):
    """The dots under the paint stay in their file, and count again once it is taken away."""

    title = "painting"
    stroke: Annotated[list[_Point], Meta(min_length=1)]
    radius: Annotated[float, Meta(gt=0, lt=16000)]
    ignores: bool = True


class Review(LabelCommand):
    title = "a mark of review"
    reviewed: bool = True


class ZoneCommand(Command, kw_only=True):
    image: str
    file: str | None = None  # one of the state's `files`; by default the one that is open

    def edit(self, drawing: Drawing, image: Path) -> None:
        raise NotImplementedError

    def place(self) -> Place:
        if isinstance(self, AddPoint | ChangePoint | RemovePoint):
            return {"tab": "zones", "tool": "ground"}
        shapes = self.shapes if isinstance(self, RemoveShapes) else []
        return {"tab": "zones", "shape": shapes[0] if shapes else getattr(self, "shape", None)}


class AddShape(ZoneCommand):
    title = "drawing a shape"
    shape: str  # an id that no other has
    kind: Literal["zone", "line"]
    name: _Name
    corners: Annotated[list[_Point], Meta(min_length=2)]

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.add({self.shape: (self.corners, {"name": self.name})}, self.kind, image)


class AddRow(ZoneCommand):
    """Its bays' ids and names are `shape` and `name`, with "-1", "-2" and so on."""

    title = "drawing a row of bays"
    shape: str
    name: _Name
    corners: list[_Point]
    count: int

    def edit(self, drawing: Drawing, image: Path) -> None:
        bays = {
            f"{self.shape}-{number}": (bay, {"name": f"{self.name}-{number}", "capacity": 1})
            for number, bay in enumerate(row_of_bays(self.corners, self.count), 1)
        }
        drawing.add(bays, "zone", image)


class DescribeShape(ZoneCommand):
    title = "changing a shape's properties"
    shape: str
    name: _Name | UnsetType = UNSET
    capacity: int | UnsetType | None = UNSET
    forward: _Name | UnsetType = UNSET
    backward: _Name | UnsetType = UNSET
    classes: list[_Name] | UnsetType | None = UNSET

    def edit(self, drawing: Drawing, image: Path) -> None:
        given = msgspec.to_builtins(self)
        keys = [key for key in given if key not in ("type", "image", "file", "shape")]
        drawing.set_properties(self.shape, {key: given[key] for key in keys})


class MoveShape(ZoneCommand):
    title = "moving a shape"
    shape: str
    by: _Point
    corner: _Index | None = None

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.move(self.shape, self.by, self.corner, image)


class TurnLine(ZoneCommand):
    title = "turning an arrow"
    shape: str

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.turn(self.shape)


class RemoveShapes(ZoneCommand):
    title = "deleting shapes"
    shapes: list[str]

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.remove(self.shapes)


class ClearZones(ZoneCommand):
    title = "removing all shapes"

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.clear()


class AddPoint(ZoneCommand):
    title = "marking a ground point"
    at: _Point

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.set_point(None, self.at, {}, image)


class ChangePoint(ZoneCommand):
    title = "changing a ground point"
    point: _Index
    to: _Point | None = None
    metres: dict[Literal["east", "north"], _Number | None] = {}

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.set_point(self.point, self.to, dict(self.metres.items()), image)


class RemovePoint(ZoneCommand):
    title = "deleting a ground point"
    point: _Index

    def edit(self, drawing: Drawing, image: Path) -> None:
        drawing.remove_point(self.point)


class AddClass(Command):
    title = "adding a class"
    name: _Name


class OpenZones(Command):
    title = "opening a zones file"
    file: str  # one of the state's `files`


AnyCommand = (
    (AddDot | ChangeDot | RemoveDot | ClassAllDots | ReplaceDots | Paint | Review | AddClass)
    | (AddShape | AddRow | DescribeShape | MoveShape | TurnLine | RemoveShapes | ClearZones)
    | (AddPoint | ChangePoint | RemovePoint | OpenZones)
)


def _is_at(dot: Dot, point: Sequence[float]) -> bool:
    return math.dist((dot.x, dot.y), point) < _SAME_PLACE


def _index(dots: list[Dot], point: Sequence[float]) -> int:
    for index, dot in enumerate(dots):
        if _is_at(dot, point):
            return index
    raise StaleError("that dot was changed elsewhere; this is the newer version")
