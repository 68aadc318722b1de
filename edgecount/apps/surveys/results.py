"""What a survey returns, and the same as GeoJSON, KML and CSV."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edgecount.apps.surveys.merging import ENOUGH_VIEWS
from edgecount.apps.surveys.photos import LeftOut
from edgecount.tables import printable, write_csv
from edgecount_runtime.outputs import geojson_lines
from edgecount_runtime.outputs.pages import write_page
from edgecount_runtime.system import replacing
from edgecount_runtime.zones import spaces

_COLUMNS = ("id", "longitude", "latitude", "class", "score", "seen", "views", "photos", "zone")


@dataclass(frozen=True)
class SurveyObject:
    """One object on the ground.

    Attributes:
        id: Its number in the files and the report.
        score: The model's, from 0 to 1, averaged over the photos that show it. An object that
            a person added has none.
        photos: Those that show it, the one from most nearly above first.
        views: How many photos show its place, with the object or without.
        zones: The names of those that hold it.
        doubt: Why it is not counted, or nothing.
        review: "accepted", "rejected" or "added", if a person did that.
        model_class: The model's class, if a person gave it another.
    """

    id: int
    longitude: float
    latitude: float
    class_name: str
    score: float | None
    photos: list[str]
    views: int
    zones: list[str]
    doubt: str = ""
    review: str = ""
    model_class: str = ""

    @property
    def certainty(self) -> float:
        """From 0 to 1, by its score and the share of the photos that show it."""
        return 1 if self.score is None else self.score * len(self.photos) / self.views

    def properties(self) -> dict[str, Any]:
        score = self.score and round(self.score, 3)
        properties = {"id": self.id, "class": self.class_name, "score": score}
        properties |= {"seen": len(self.photos), "views": self.views, "photos": self.photos}
        others = {name: getattr(self, name) for name in ("zones", "doubt", "review", "model_class")}
        return properties | {name: value for name, value in others.items() if value}


@dataclass(frozen=True)
class Corrected:
    """What a person changed.

    Attributes:
        model_count: The total before that.
        checked: How many objects the person judged, changed or not.
        accepted: Those that were doubtful.
        unmatched: In words, each correction that fits nothing in this run.
    """

    model_count: int
    checked: int
    accepted: list[SurveyObject]
    rejected: list[SurveyObject]
    added: list[SurveyObject]
    reclassed: list[SurveyObject]
    unmatched: list[str]

    def to_record(self) -> dict[str, int]:
        return {key: len(n) if isinstance(n, list) else n for key, n in vars(self).items()}

    def describe(self) -> str:
        figures = self.to_record()
        kinds = ("accepted", "rejected", "added", "reclassed")
        changes = ", ".join(f"{figures[kind]} {kind}" for kind in kinds if figures[kind])
        return (
            f"The model counted {self.model_count}. A person checked {self.checked}, "
            f"and changed {'these: ' + changes if changes else 'none'}."
        )


@dataclass(frozen=True)
class Survey:
    """A survey's result.

    Attributes:
        objects: Those that are counted. With zones, only those in a zone.
        doubtful: Those that some photo shows, but that are not counted.
        classes: The count of each class.
        zones: Each zone's record, as `count` gives it, with `coverage`: the share that was seen.
        photos: The names of those that were used.
        left_out: Each file that was not, with the reason.
        sites: The number of photos and the count of each separate place.
        warnings: What may make the total wrong.
        model: What counted, under the keys of the JSON output.
        seconds: The time of each stage.
        corrected: What a person changed, if the folder has corrections. All the rest follows them.
    """

    objects: list[SurveyObject]
    doubtful: list[SurveyObject]
    classes: dict[str, int]
    zones: dict[str, dict[str, Any]]
    photos: list[str]
    left_out: list[LeftOut]
    sites: list[dict[str, Any]]
    warnings: list[str]
    model: dict[str, str]
    seconds: dict[str, float] = field(default_factory=dict)
    corrected: Corrected | None = None

    @property
    def count(self) -> int:
        return len(self.objects)

    @property
    def under_three_views(self) -> float:
        """The share of the count that too few photos show for a moving vehicle to be outvoted."""
        few = sum(item.views < ENOUGH_VIEWS and not item.review for item in self.objects)
        return few / max(self.count, 1)

    @property
    def spaces(self) -> dict[str, int] | None:
        """The capacity of all zones, and how much of it is taken, free and unknown."""
        return spaces(self.zones)

    def to_record(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return {
            "type": "survey",
            "count": self.count,
            "classes": self.classes,
            "photos": len(self.photos),
            "zones": self.zones,
            **({"spaces": self.spaces} if self.spaces else {}),
            "under_three_views": round(self.under_three_views, 3),
            "doubtful": len(self.doubtful),
            **({"corrections": self.corrected.to_record()} if self.corrected else {}),
            "left_out": len(self.left_out),
            "sites": self.sites,
            "warnings": self.warnings,
            **self.model,
            "seconds": round(sum(self.seconds.values()), 2),
        }


def summarise(left_out: list[LeftOut]) -> list[str]:
    """A line for each kind of reason, the commonest first."""
    kinds = Counter(map(_kind, left_out))
    first = {_kind(item): item for item in reversed(left_out)}
    return [
        f"{first[kind].source}{f' and {count - 1} like it' * (count > 1)}: {first[kind].reason}"
        for kind, count in kinds.most_common()
    ]


def _kind(item: LeftOut) -> str:
    """A reason without its numbers and file names."""
    return " ".join(word for word in item.reason.split() if word.strip(",;").isalpha())


def write_objects(folder: Path, title: str, survey: Survey) -> None:
    about = {"labelled_by": survey.model["model"], "licence": survey.model["licence"]}
    for name, items in {"objects": survey.objects, "doubtful": survey.doubtful}.items():
        points = (((item.longitude, item.latitude), item.properties()) for item in items)
        with replacing(folder / f"{name}.geojson") as scratch, scratch.open("w") as file:
            file.writelines(geojson_lines(points, about))
    rows = (_row(item) | about for item in survey.objects)
    write_csv(folder / "objects.csv", (*_COLUMNS, "licence", "review", "model_class"), rows)
    template, rows = Path(__file__).with_name("objects.kml"), (_row(n) for n in survey.objects)
    write_page(
        folder / template.name, template, title=title, about=about, rows=rows, text=printable
    )


def _row(item: SurveyObject) -> dict[str, Any]:
    row = {key: value for key, value in item.properties().items() if key != "zones"}
    row |= {"longitude": item.longitude, "latitude": item.latitude}
    return row | {"photos": "; ".join(item.photos), "zone": "; ".join(item.zones)}
