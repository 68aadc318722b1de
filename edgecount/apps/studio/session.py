"""`Studio`: the state of one source's labels and zones, and the commands that change it."""

import base64
import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import cv2
import msgspec
import numpy as np

from edgecount.apps.studio import commands
from edgecount.apps.studio.counts import Counts
from edgecount.apps.studio.history import Change, History
from edgecount.apps.studio.job import AdaptJob
from edgecount.apps.studio.labels import Dot, ImageLabels, states
from edgecount.apps.studio.workspace import Workspace
from edgecount.apps.studio.zones_file import ZonesFile
from edgecount.data import StudioNotes, add_credits, listed_classes
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import DEFAULT_MODEL
from edgecount_runtime.images import image_size
from edgecount_runtime.system import PathName, write_file

log = logging.getLogger(__name__)

Json = dict[str, Any]

_OWN_ZONES, _OPENED = "zones.geojson", "opened"
_MASK_SIDE = 2048  # the most that the page shows it at
_PAINT = (170, 60, 130, 255)  # BGRA
_SAMPLED = 200  # label files that tell whether a set has classes


class Studio:
    """All that the studio's page shows and does. `close`, or a `with` block, frees the model.

    Args:
        source: A data set, a folder of images, one image, a video, or a camera's address.
        model: The bundle or shipped model whose counts are shown. By default `vehicles-open`, or
            the adapted model if that was chosen last time.
        zones: The zones file to edit or to make. By default `zones.geojson` in the work's folder.
        init: The model that `adapt` starts from; `vehicles-open` by default.
        backbone: A file of DINOv2's weights for `adapt`, in place of a download.
    """

    def __init__(
        self,
        source: PathName,
        model: PathName | None = None,
        *,
        zones: PathName | None = None,
        init: PathName | None = None,
        backbone: PathName | None = None,
    ) -> None:
        if zones is not None:
            _check_zones(Path(zones))
        self.workspace, self.history = Workspace(source), History()
        self.root = root = self.workspace.root
        self._open_zones(None if zones is None else Path(zones).absolute())
        self.is_for_drawing = bool(zones or self.workspace.camera)
        self._is_classless = self._has_no_classes()
        self._scratch = tempfile.TemporaryDirectory()
        self.scratch = Path(self._scratch.name)
        self.job = AdaptJob(root, self.scratch, {"init": init, "backbone": backbone})
        self.counts = self._first_counts(model)

    def __enter__(self) -> "Studio":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.job.cancel()
        self.counts.close()
        self._scratch.cleanup()

    @property
    def zones(self) -> ZonesFile:
        return self._files[self._opened]

    def do(self, command: Mapping[str, Any]) -> None:
        """Carry out and save a command, such as `{"type": "AddDot", "image": "a", "at": [9, 5]}`.

        `edgecount.apps.studio.commands` lists them, and `history.undo()` takes one back.
        """
        self.history.do(self.change(command))

    def change(self, given: Mapping[str, Any]) -> Change:
        """What a command would do."""
        try:
            command = msgspec.convert(given, commands.AnyCommand)
        except msgspec.ValidationError as error:
            raise EdgecountError(f"that is not a valid command ({error}); correct it") from None
        if isinstance(command, commands.LabelCommand):
            labels = ImageLabels(self.workspace, command.image)
            place = {"tab": "labels", "image": command.image}
            return Change(command.title, labels, lambda: self._label(labels, command), place)
        if isinstance(command, commands.ZoneCommand):
            # It may have waited in a page while another file was opened, or for another start.
            if not (file := self._files.get(command.file or self._opened)):
                raise FileNotFoundError(
                    f"a change is for {Path(str(command.file)).name}, which is not open; "
                    "start the studio with that file as its zones"
                )
            return Change(command.title, file, lambda: self._draw(file, command), command.place())
        if isinstance(command, commands.AddClass):
            names = list(dict.fromkeys([*self.classes(), command.name]))
            part = _Setting(lambda: StudioNotes.read(self.root).classes, self._keep_classes)
            return Change(command.title, part, lambda: part.restore(names), {"tab": "labels"})
        if command.file not in self._files:
            raise EdgecountError(f"{command.file} has not been opened; load the page again")
        part = _Setting(lambda: self._opened, self._choose)
        return Change(command.title, part, lambda: part.restore(command.file), {"tab": "zones"})

    def state(self, image: str | None = None) -> Json:
        """The labels and shapes of an image, by default the first. It never waits for the model."""
        images = self.workspace.images
        name = image if image in images else next(iter(images), None)
        return {
            "image": name,
            "classes": _or_error(lambda: {"names": self.classes()}).get("names", []),
            "classless": self._is_classless,
            "counted": self.counts.counter.classes,
            "model": self.counts.name,
            "size": name and _or_error(lambda: {"size": image_size(images[name])}),
            "labels": name and _or_error(lambda: self._describe_labels(name)),
            "zones": self._describe_file()
            | _or_error(lambda: self.zones.read().describe(images[name] if name else None)),
        }

    def images(self) -> list[Json]:
        """Each image's state, and how much of its count is in doubt once that is known."""
        counts = self.counts
        return [
            {"name": n, "state": state, "doubt": counts.doubt(n), "error": counts.failures.get(n)}
            for n, state in states(self.workspace).items()
        ]

    def model_count(self, image: str) -> Json:
        """The model's objects and count outside an image's mask, as `evaluate` has them."""
        labels = ImageLabels(self.workspace, image)
        total, dots = self.counts.outside_mask(image, labels.region()), self._found(image)
        found = [dot for dot, hidden in zip(dots, labels.hidden(dots), strict=True) if not hidden]
        return {"count": total, "found": found}

    def zone_counts(self, image: str) -> Json:
        """The zones' figures in an image, and the lines' in the video as far as it has come."""
        with self.history.lock:
            file = self.zones.path if self.zones.read().zones else None
        return self.counts.in_zones(image, file)

    def classes(self) -> list[str]:
        """In an order that new ones only add to, so that each keeps its key and its colour."""
        counted = [] if self._is_classless else self.counts.counter.classes
        names = *StudioNotes.read(self.root).classes, *listed_classes(self.root), *counted
        return list(dict.fromkeys(filter(None, names)))

    def reviewed_dots(self) -> dict[str, int]:
        """How many dots of each class a person stands for, which decides what `adapt` counts."""
        tally = Counter[str]()
        for name, state in states(self.workspace).items():
            if state == "reviewed":
                with suppress(EdgecountError):  # `adapt` will say what is wrong with the file
                    tally.update(dot.name for dot in ImageLabels(self.workspace, name).dots())
        return dict(tally.most_common())

    def add_zones_file(self, files: Mapping[str, bytes]) -> str:
        """Keep a zones file, or a mask and its JSON, by name. Returns what `OpenZones` takes."""
        names = sorted((Path(name).name for name in files), key=len)
        if not names or not all(name.strip(".") for name in names):
            raise EdgecountError("no file was given; choose a zones file")
        with self.history.lock, tempfile.TemporaryDirectory() as trial:
            folder = next(f for n in count(1) if not (f := self.root / _OPENED / str(n)).exists())
            for place in (Path(trial), folder):
                for name, content in files.items():
                    write_file(place / Path(name).name, content)
                try:
                    ZonesFile(place / names[0], self.root).read()
                except EdgecountError as error:
                    raise EdgecountError(str(error).replace(f"{place}/", "")) from None
            return self._know(folder / names[0])

    def show_adapted(self) -> None:
        """Count with the adapted model from now on, and after a restart."""
        counts = Counts(self.job.bundle, self.workspace)
        with self.history.lock:
            self._note(shows_adapted=True, classes=self.classes())
            earlier, self.counts = self.counts, counts
        earlier.close()

    def _first_counts(self, model: PathName | None) -> Counts:
        if model is None and StudioNotes.read(self.root).shows_adapted:
            try:
                return Counts(self.job.bundle, self.workspace)
            except EdgecountError as error:
                log.warning("%s. The counts are those of %s.", error, DEFAULT_MODEL)
        return Counts(model or DEFAULT_MODEL, self.workspace)

    def _note(self, **values: Any) -> None:
        notes = StudioNotes.read(self.root)
        if (changed := msgspec.structs.replace(notes, **values)) != notes or not notes.classes:
            changed.write(self.root)

    def _keep_classes(self, names: list[str]) -> None:
        self._note(classes=names)

    def _has_no_classes(self) -> bool:
        names = set()
        labelled = (name for name, state in states(self.workspace).items() if state != "unlabelled")
        for name in islice(labelled, _SAMPLED):
            with suppress(EdgecountError):
                names |= {dot.name for dot in ImageLabels(self.workspace, name).dots()}
            if names - {""}:
                break
        return names == {""}

    def _found(self, name: str) -> list[Dot]:
        dots = self.counts.dots(self.counts.result(name))
        return [msgspec.structs.replace(d, name="") for d in dots] if self._is_classless else dots

    def _label(self, labels: ImageLabels, command: commands.LabelCommand) -> None:
        replaces = isinstance(command, commands.ReplaceDots)
        from_model = not labels.exist or (
            isinstance(command, commands.ReplaceDots) and command.by_model
        )
        image_size(labels.image)  # nobody has seen an image that cannot be read
        found = self._found(labels.name) if from_model else []
        dots = labels.dots() if labels.exist else list(found)
        reviewed, region = labels.reviewed and not replaces, None
        command.edit(dots, found)
        if isinstance(command, commands.Review):
            reviewed = command.reviewed
        elif isinstance(command, commands.Paint):
            region = labels.painted(command.stroke, command.radius, command.ignores)
        self._keep_classes(self.classes())
        if found:
            add_credits(self.root, self.counts.terms)
        labels.write(dots, reviewed, self.counts.name, region)

    def _describe_labels(self, name: str) -> Json:
        labels = ImageLabels(self.workspace, name)
        if labels.exist:
            dots = labels.dots()
        elif name in self.counts.results or name in self.counts.failures:
            dots = self._found(name) if name in self.counts.results else []
        else:
            return {"waiting": True}
        shown = [
            {"x": dot.x, "y": dot.y, "name": dot.name, "hidden": hidden}
            for dot, hidden in zip(dots, labels.hidden(dots), strict=True)
        ]
        mask = _picture(labels.region())
        return {"dots": shown, "mask": mask, "stored": labels.exist, "reviewed": labels.reviewed}

    def _open_zones(self, given: Path | None) -> None:
        self._files: dict[str, ZonesFile] = {}
        self._opened = self._know(self.root / _OWN_ZONES)
        for folder in sorted(self.root.glob(f"{_OPENED}/*/")):
            # A mask's JSON and an edited copy have longer names.
            if files := list(folder.iterdir()):
                self._know(min(files, key=lambda path: len(path.name)))
        if given:
            self._opened = self._know(given)
        elif (last := StudioNotes.read(self.root).zones) in self._files:
            self._opened = str(last)

    def _know(self, path: Path) -> str:
        file = ZonesFile(path, self.root)
        self._files.setdefault(file.key, file)
        return file.key

    def _choose(self, key: str) -> None:
        self._note(zones=key)
        self._opened = key

    def _draw(self, file: ZonesFile, command: commands.ZoneCommand) -> None:
        drawing = file.read()
        try:
            command.edit(drawing, self.workspace.image(command.image))
        except EdgecountError as error:
            raise type(error)(str(error).removeprefix("the GeoJSON: ")) from None
        if drawing.zones and isinstance(command, commands.DescribeShape) and command.classes:
            drawing.zones.check_classes(self.counts.counter.classes)
        file.write(drawing)

    def _describe_file(self) -> Json:
        file = self.zones
        target = file.target
        return {
            "file": file.key,
            "files": {key: each.original.name for key, each in self._files.items()},
            "target": _short(target),
            "exists": target.is_file(),
            "original": _short(file.original) if target != file.original else None,
        }


@dataclass(frozen=True)
class _Setting:
    snapshot: Callable[[], Any]
    restore: Callable[[Any], None]


def _check_zones(path: Path) -> None:
    if path.exists():
        if not path.is_file():
            raise EdgecountError(f"{path} is not a file; give a zones file")
        ZonesFile(path, path.parent).read()
    elif path.suffix.lower() not in (".geojson", ".json"):
        raise EdgecountError(f"{path}: no such file; to make a new one, name it as .geojson")


def _or_error(describe: Callable[[], Json]) -> Json:
    """One damaged file must not take the rest of the page with it."""
    try:
        return describe()
    except (EdgecountError, OSError) as error:
        return {"error": str(error)}


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _picture(region: np.ndarray | None) -> str | None:
    """A PNG that is opaque where the image is ignored, as a data address."""
    if region is None:
        return None
    factor = min(1.0, _MASK_SIDE / max(region.shape))
    size = [max(round(side * factor), 1) for side in region.shape[::-1]]
    kept = cv2.resize(region.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    encoded = cv2.imencode(".png", (1 - kept)[..., None] * np.array(_PAINT, np.uint8))[1]
    return f"data:image/png;base64,{base64.b64encode(encoded.tobytes()).decode()}"
