"""Naming a detector's classes, and choosing those to count."""

from collections.abc import Sequence

from edgecount_runtime.bundle import ObjectClass, class_table, usual_name
from edgecount_runtime.errors import EdgecountError

# By COCO's own numbers, of which DETR keeps the unused ones, and YOLO does not.
_COCO = """-,person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,\
fire hydrant,-,stop sign,parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,\
giraffe,-,backpack,umbrella,-,-,handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,\
baseball bat,baseball glove,skateboard,surfboard,tennis racket,bottle,-,wine glass,cup,fork,knife,\
spoon,bowl,banana,apple,sandwich,orange,broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,\
potted plant,bed,-,dining table,-,-,toilet,-,tv,laptop,mouse,remote,keyboard,cell phone,microwave,\
oven,toaster,sink,refrigerator,-,book,clock,vase,scissors,teddy bear,hair drier,toothbrush\
""".split(",")  # noqa: SIM905
_VEHICLES = ("car", "motorcycle", "bus", "truck", "boat", "airplane")
_UNUSED = ("-", "N/A")
_MOST_LISTED = 12


def choose_classes(
    number: int, stated: Sequence[str] | None, wanted: Sequence[str] | None
) -> tuple[dict[int, str], str]:
    """The classes to count, by their numbers in the file, and where their names came from."""
    names, origin = _names(number, stated, wanted)
    if not wanted:
        numbers = [index for index, name in enumerate(names) if name not in _UNUSED]
    else:
        numbers = list(dict.fromkeys(_number_of(name, names) for name in wanted))
    chosen = [names[index] for index in numbers]
    return {
        index: f"{name} {index}" if chosen.count(name) > 1 else name
        for index, name in zip(numbers, chosen, strict=True)
    }, origin


def table_of(names: Sequence[str]) -> list[ObjectClass]:
    """Beside vehicles, COCO's benches and parking meters take no bay."""
    rows = class_table(names)
    others = [row.name in _COCO and row.name not in _VEHICLES for row in rows]
    if not any(row.parks and not other for row, other in zip(rows, others, strict=True)):
        return rows
    return [
        ObjectClass(row.name, row.long, row.parks and not other)
        for row, other in zip(rows, others, strict=True)
    ]


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _names(
    number: int, stated: Sequence[str] | None, wanted: Sequence[str] | None
) -> tuple[Sequence[str], str]:
    if stated and len(stated) == number:
        return stated, "the file names them"
    if wanted and len(set(wanted)) == number and not all(name.isdecimal() for name in wanted):
        return list(dict.fromkeys(wanted)), "the file names none, so these were taken in its order"
    for coco in (_COCO, [name for name in _COCO if name not in _UNUSED]):
        if number == len(coco):
            return coco, f"the file names none, and its {number} were assumed to be COCO's"
    return [f"class{index}" for index in range(number)], "the file names none"


def _number_of(name: str, names: Sequence[str]) -> int:
    for spelling in (str, str.casefold):
        if spelling(name) in (spelt := [spelling(each) for each in names]):
            return spelt.index(spelling(name))
    if name.isdecimal() and int(name) < len(names):
        return int(name)
    known = [each for each in names if each not in _UNUSED]
    if names[0] == "class0":
        raise EdgecountError(
            f"the detector does not name its {len(names)} classes; "
            f"give `classes` all {len(names)} names in its order, or some of their numbers"
        )
    alike = [each for each in known if usual_name(each) == usual_name(name)]
    raise EdgecountError(
        f"the detector has no class '{name}'; give `classes` some of: {listed(alike or known)}"
    )
