"""A survey's classes: which of the model's go into each, and its passenger car units (PCU)."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from edgecount.apps.reports.history import History
from edgecount.data import Row, read_table
from edgecount_runtime import EdgecountError

# The values that are usual in British junction studies.
_USUAL_PCU = {
    name: pcu
    for pcu, names in {
        0.0: "person pedestrian people",
        0.2: "bicycle cycle pedalcycle bike pc pcl",
        0.4: "motorcycle motorbike motor moped scooter mc mcl ptw",
        1.0: "car taxi van lgv",
        1.5: "ogv1 mgv",
        2.0: "bus coach psv",
        2.3: "truck lorry hgv ogv2",
    }.items()
    for name in names.split()
}
_HEADINGS = ("class", "surveyclass", "pcu")
_FORM = "a class, its class in the survey, and perhaps its PCU, as in truck,HGV,2.3"
_LARGEST_PCU = 100


@dataclass
class Scheme:
    """With no rows, every class keeps its own name.

    Attributes:
        names: The survey's class for each of the model's, by `plain` names. None leaves it out.
        factors: The PCU that were stated, by the survey's classes.
        sources: The model's classes that were met, by the survey's class that they went into.
    """

    names: dict[str, str | None] = field(default_factory=dict)
    factors: dict[str, float] = field(default_factory=dict)
    sources: dict[str | None, list[str]] = field(default_factory=dict)

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.names.values())))

    def survey_class(self, name: str) -> str | None:
        """A person may have given a crossing the survey's own class."""
        own = next((each for each in self.classes if plain(each) == plain(name)), name)
        return self.names.get(plain(name), own)

    def pcu(self, name: str) -> float:
        """As stated, or as is usual for its name or for the classes in it, or else 1."""
        names = map(plain, (name, *self.sources.get(name, ())))
        return self.factors.get(name, next((_USUAL_PCU[n] for n in names if n in _USUAL_PCU), 1.0))

    def knows(self, name: str) -> bool:
        return plain(name) in {*_USUAL_PCU, *self.names, *map(plain, self.classes)}

    def in_order(self, names: list[str]) -> list[str]:
        return [
            *(n for n in self.classes if n in names),
            *(n for n in names if n not in self.classes),
        ]

    def apply(self, history: History) -> None:
        met = [name for period in history.periods for name in period.classes]
        met += [passage.class_name for passage in history.passages]
        new = {name: self.survey_class(name) for name in dict.fromkeys(met)}
        for name, to in new.items():
            self.sources[to] = list(dict.fromkeys([*self.sources.get(to, []), name]))
        if not self.names:
            return
        for period in history.periods:
            period.classes = list(dict.fromkeys(filter(None, map(new.get, period.classes))))
        history.passages = [
            passage._replace(class_name=to)
            for passage in history.passages
            if (to := new[passage.class_name])
        ]

    def unlisted(self) -> list[str]:
        """The classes that were met, and that the table does not have."""
        return [name for name in self.sources if name and self.names and name not in self.classes]


def plain(name: str) -> str:
    """A name without what people vary: case, spaces, signs and the plural."""
    letters = re.sub(r"[\W_]+", "", normalize("NFKC", name).casefold()) or name
    return re.sub(r"(?<=bus)s?es$|(?<=ch)es$|(?<=ss)es$|(?<=..[^su])s$", "", letters).replace(
        "lorrie", "lorry"
    )


def read_scheme(path: Path) -> Scheme:
    scheme, (rows, _) = Scheme(), read_table(path)
    first, columns = _layout(rows)
    for row in rows[first:]:
        name, to, factor = (row.fields[n] if n < len(row.fields) else "" for n in columns)
        if not name or (len(row.fields) > len(columns) and not first):
            raise row.line.unexpected(_FORM)
        if not to:
            raise row.line.error(
                f"{name} has no class in the survey; give one, or - to leave it out"
            )
        to = next((each for each in scheme.classes if plain(each) == plain(to)), to)
        if scheme.names.setdefault(plain(name), None if to == "-" else to) not in (to, None):
            raise row.line.error(f"{name} has a class in the survey already; keep one of its rows")
        if factor and scheme.factors.setdefault(to, pcu := _factor(row, factor)) != pcu:
            raise row.line.error(f"{to} has another PCU already; give it one")
    if not scheme.names:
        raise EdgecountError(f"{path} has no classes; in each row write {_FORM}")
    return scheme


def _layout(rows: list[Row]) -> tuple[int, list[int]]:
    """The first row after the headings, which may be left out, and the three columns."""
    for number, row in enumerate(rows, 1):
        headings = list(map(plain, row.fields))
        if headings[0] == "class" or {"surveyclass", "pcu"} & set(headings):
            if {"class", "surveyclass"} <= set(headings):
                return number, [[*headings, name].index(name) for name in _HEADINGS]
            if headings[0] in _HEADINGS[1:]:
                raise row.line.unexpected("the headings class,survey class,pcu")
            return number, [0, 1, 2]
    return 0, [0, 1, 2]


def _factor(row: Row, text: str) -> float:
    if not re.fullmatch(r"\d*[.,]?\d+", text) or float(text.replace(",", ".")) > _LARGEST_PCU:
        raise row.line.unexpected(_FORM)
    return float(text.replace(",", "."))
