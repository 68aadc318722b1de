"""The page's requests. Images are named by number, so that no request holds a path."""

import base64
import io
import math
import zipfile
from pathlib import Path
from typing import Annotated, Any, TypeVar

import cv2
import flask
import msgspec
import numpy as np

from edgecount.apps.studio.counts import Counts
from edgecount.apps.studio.drawing import ZonesFile, row_of_bays
from edgecount.apps.studio.job import AdaptJob
from edgecount.apps.studio.tiles import TILE, Pyramids
from edgecount.apps.studio.workspace import Edit, Workspace
from edgecount_runtime import EdgecountError, Objects
from edgecount_runtime.images import image_size

Body = TypeVar("Body")
Json = dict[str, Any]

_MASK_SIDE = 2048  # the most that the page paints at
_PNG = "data:image/png;base64,"
_PAINT = (170, 60, 130, 255)  # BGRA
_DEEPEST_LEVEL = 12


class Session:
    """All that one studio holds."""

    def __init__(self, workspace: Workspace, model: str, scratch: Path, options: Json) -> None:
        self.workspace, self.names = workspace, list(workspace.images)
        self.counts = Counts(model, workspace.images, workspace.video)
        self.zones = ZonesFile(workspace.root / "zones.geojson")
        self.pyramids, self.job = Pyramids(scratch), AdaptJob(workspace.root, scratch)
        self.adapt_options = options

    def show_model(self, model: Path) -> None:
        earlier, workspace = self.counts, self.workspace
        self.counts = Counts(model, workspace.images, workspace.video)
        earlier.close()

    def close(self) -> None:
        self.job.cancel()
        self.counts.close()

    def image(self, number: int) -> tuple[str, Path]:
        if number >= len(self.names):
            flask.abort(404, "there is no such image; load the page again")
        return self.names[number], self.workspace.images[self.names[number]]


class Dot(msgspec.Struct):
    x: float
    y: float
    name: Annotated[str, msgspec.Meta(pattern=r"\A[^\r\n]*\Z")] = ""  # of its class
    score: float = 1.0
    width: float | None = None
    height: float | None = None


class _Labels(msgspec.Struct):
    dots: list[Dot]
    reviewed: bool
    revision: str
    mask: str | None = None  # a PNG that is opaque where the image is ignored


class _Zones(msgspec.Struct):
    document: Json
    revision: str


class _Row(msgspec.Struct):
    corners: list[tuple[float, float]]
    count: int


class _Adaptation(msgspec.Struct):
    minutes: Annotated[float, msgspec.Meta(gt=0)]
    zones: bool = False
    macs: float | None = None


def routes(session: Session) -> flask.Blueprint:
    page = flask.Blueprint("studio", __name__)
    page.get("/", endpoint="page")(lambda: flask.current_app.send_static_file("index.html"))
    for add in (_image_routes, _label_routes, _zone_routes, _adapt_routes):
        add(page, session)
    return page


def _body(kind: type[Body]) -> Body:
    return msgspec.json.decode(flask.request.get_data(), type=kind)


def _image_routes(page: flask.Blueprint, session: Session) -> None:
    @page.get("/project")
    def project() -> Json:
        workspace, counts = session.workspace, session.counts
        images = []
        for name, state in workspace.states().items():
            seen = counts.predictions.get(name)
            figures = {"count": seen.count, "doubt": seen.uncertainty} if seen else {}
            images.append(
                {"name": name, "state": state, "error": counts.failures.get(name), **figures}
            )
        return {
            "name": workspace.source.name,
            "folder": str(workspace.root),
            "video": workspace.video is not None,
            "model": counts.name,
            "classes": list(dict.fromkeys([*workspace.classes(), *counts.counter.classes])),
            "images": images,
            "tile": TILE,
        }

    @page.get("/images/<int:number>/size")
    def size(number: int) -> Json:
        return {"size": image_size(session.image(number)[1])}

    @page.get("/images/<int:number>/thumbnail")
    def thumbnail(number: int) -> flask.Response:
        return flask.send_file(session.pyramids.thumbnail(number, session.image(number)[1]))

    @page.get("/images/<int:number>/tiles/<int(signed=True):zoom>/<int:column>/<int:row>")
    def tile(number: int, zoom: int, column: int, row: int) -> flask.Response:
        image, known = session.image(number)[1], -_DEEPEST_LEVEL <= zoom <= 0
        path = session.pyramids.tile(number, image, -zoom, column, row) if known else None
        return flask.send_file(path) if path else flask.abort(404)


def _label_routes(page: flask.Blueprint, session: Session) -> None:
    @page.get("/images/<int:number>")
    def labels(number: int) -> Json:
        name, image = session.image(number)
        (edit, revision), counts = session.workspace.read(name), session.counts
        seen, (width, height) = counts.prediction(name), image_size(image)
        factor = min(1.0, _MASK_SIDE / max(width, height))
        mask_size = max(round(width * factor), 1), max(round(height * factor), 1)
        return {
            "count": seen.count,
            "found": _dots(seen.objects, counts.counter.classes),
            "dots": edit and _dots(edit.objects, edit.classes),
            "reviewed": bool(edit and edit.reviewed),
            "mask": edit and _painted(edit.region, mask_size),
            "maskSize": mask_size,
            "revision": revision,
        }

    @page.put("/images/<int:number>")
    def save_labels(number: int) -> Json:
        body, counts = _body(_Labels), session.counts
        classes = list(dict.fromkeys(dot.name for dot in body.dots if dot.name))
        objects = Objects.of(
            [(dot.x, dot.y) for dot in body.dots],
            [(dot.width or math.nan, dot.height or math.nan) for dot in body.dots],
            [classes.index(dot.name) if dot.name else -1 for dot in body.dots],
            [dot.score for dot in body.dots],
        )
        edit = Edit(objects, classes, body.reviewed, _region(body.mask) if body.mask else None)
        name = session.image(number)[0]
        revision = session.workspace.save(name, edit, body.revision, counts.name, counts.terms)
        return {"revision": revision}


def _dots(objects: Objects, classes: Any) -> list[Json]:
    sizes = np.where(np.isnan(objects.size), None, objects.size.astype(float))  # type: ignore[call-overload]
    rows = zip(objects.xy.tolist(), objects.class_id, objects.score.tolist(), sizes, strict=True)
    dots = (
        Dot(x, y, classes[n] if n >= 0 else "", score, *size) for (x, y), n, score, size in rows
    )
    return [msgspec.structs.asdict(dot) for dot in dots]


def _painted(region: np.ndarray | None, size: tuple[int, int]) -> str | None:
    if region is None or region.all():
        return None
    kept = cv2.resize(region.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    picture = (1 - kept)[..., None] * np.array(_PAINT, np.uint8)
    return _PNG + base64.b64encode(cv2.imencode(".png", picture)[1].tobytes()).decode()


def _region(painted: str) -> np.ndarray:
    try:
        encoded = np.frombuffer(base64.b64decode(painted.removeprefix(_PNG)), np.uint8)
        return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED))[:, :, 3] < 128
    except (ValueError, IndexError, cv2.error):
        raise EdgecountError("the mask is not a transparent PNG; load the page again") from None


def _zone_routes(page: flask.Blueprint, session: Session) -> None:
    @page.get("/zones")
    def zones() -> Json:
        document, revision = session.zones.read()
        return {"document": document, "revision": revision}

    @page.put("/zones")
    def save_zones() -> Json:
        body = _body(_Zones)
        return {"revision": session.zones.save(body.document, body.revision)}

    @page.post("/bays")
    def bays() -> Json:
        body = _body(_Row)
        return {"bays": row_of_bays(body.corners, body.count).tolist()}

    @page.get("/images/<int:number>/zones")
    def zone_counts(number: int) -> Json:
        return session.counts.in_zones(session.image(number)[0], session.zones.zones())

    @page.get("/crossings")
    def crossings() -> Json:
        run = session.counts.crossings(session.zones.zones())
        return {key: getattr(run, key) for key in ("counts", "seconds", "done", "error") if run}


def _adapt_routes(page: flask.Blueprint, session: Session) -> None:
    job = session.job

    def made(what: str) -> Path:
        result = job.result() or flask.abort(404, "no model has been adapted yet")
        path = Path(result[what]).resolve()
        if not (path.exists() and path.is_relative_to(session.workspace.root)):
            flask.abort(404, "the adapted model has been moved or removed; adapt again")
        return path

    @page.get("/adapt")
    def progress() -> Json:
        return job.describe()

    @page.post("/adapt")
    def start() -> Json:
        body = _body(_Adaptation)
        zones = session.zones.path if body.zones else None
        job.start(
            {"minutes": body.minutes, "macs": body.macs, "zones": zones} | session.adapt_options
        )
        return job.describe()

    @page.delete("/adapt")
    def cancel() -> Json:
        job.cancel()
        return job.describe()

    @page.post("/adapt/show")
    def show() -> Json:
        session.show_model(made("bundle"))
        return {}

    @page.get("/adapt/comparison")
    def comparison() -> flask.Response:
        return flask.send_file(made("page"))

    @page.get("/adapt/report")
    def report() -> flask.Response:
        return flask.send_file(made("bundle") / "report.html")

    @page.get("/adapt/bundle.zip")
    def download() -> flask.Response:
        files = {f"bundle/{path.name}": path for path in made("bundle").iterdir()}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, path in (files | {"zones.geojson": session.zones.path}).items():
                if path.is_file() and not path.is_symlink():
                    archive.write(path, name)
        content.seek(0)
        return flask.send_file(content, as_attachment=True, download_name="bundle.zip")
