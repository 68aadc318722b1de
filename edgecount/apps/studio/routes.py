"""The page's requests. None of them holds a path."""

import io
import zipfile
from pathlib import Path

import flask
import msgspec

from edgecount.apps.studio.job import Settings
from edgecount.apps.studio.server import Json, add_commands
from edgecount.apps.studio.session import Studio
from edgecount.apps.studio.tiles import TILE, Pyramids
from edgecount_runtime.bundle import usual_name

_DEEPEST_LEVEL = 12


def routes(studio: Studio) -> flask.Blueprint:
    page = flask.Blueprint("studio", __name__)
    page.get("/", endpoint="page")(lambda: flask.current_app.send_static_file("index.html"))

    def state(query: dict[str, str]) -> Json:
        return studio.state(query.get("image"))

    add_commands(page, studio.history, str(studio.root), state, studio.change)
    for add in (_image_routes, _zone_routes, _adapt_routes):
        add(page, studio)
    return page


def _json(answer: Json) -> flask.Response:
    return flask.Response(msgspec.json.encode(answer), mimetype="application/json")


def _image_routes(page: flask.Blueprint, studio: Studio) -> None:
    workspace, pyramids = studio.workspace, Pyramids(studio.scratch)

    def image(number: int) -> Path:
        paths = list(workspace.images.values())
        return paths[number] if number < len(paths) else flask.abort(404, "there is no such image")

    @page.get("/project")
    def project() -> Json:
        return {
            "name": workspace.name,
            "folder": str(studio.root),
            "video": workspace.video is not None,
            "camera": workspace.camera is not None,
            "images": studio.images(),
            "opens": "zones" if studio.is_for_drawing else "labels",
            "tile": TILE,
            "adapting": studio.job.describe(),
        }

    @page.post("/frames")
    def take_frame() -> Json:
        return {"image": workspace.take_frame()}

    @page.get("/counts/labels")
    def model_count() -> flask.Response:
        return _json(studio.model_count(flask.request.args["image"]))

    @page.get("/images/<int:number>/thumbnail")
    def thumbnail(number: int) -> flask.Response:
        return flask.send_file(pyramids.thumbnail(number, image(number)))

    @page.get("/images/<int:number>/tiles/<int(signed=True):zoom>/<int:column>/<int:row>")
    def tile(number: int, zoom: int, column: int, row: int) -> flask.Response:
        known = -_DEEPEST_LEVEL <= zoom <= 0
        path = pyramids.tile(number, image(number), -zoom, column, row) if known else None
        return flask.send_file(path) if path else flask.abort(404)


def _zone_routes(page: flask.Blueprint, studio: Studio) -> None:
    @page.get("/counts/zones")
    def zone_counts() -> flask.Response:
        return _json(studio.zone_counts(flask.request.args["image"]))

    @page.post("/zones")
    def upload() -> Json:
        files = {file.filename or "": file.read() for file in flask.request.files.getlist("file")}
        return {"file": studio.add_zones_file(files)}

    @page.get("/zones")
    def download() -> flask.Response:
        return flask.send_file(studio.zones.path, as_attachment=True, max_age=0)


def _adapt_routes(page: flask.Blueprint, studio: Studio) -> None:
    job = studio.job

    @page.get("/adapt/plan")
    def plan() -> flask.Response:
        dots = studio.reviewed_dots()
        return _json({"dots": dots, "kinds": [usual_name(name) for name in dots]})

    @page.post("/adapt")
    def start() -> Json:
        job.start(msgspec.json.decode(flask.request.get_data(), type=Settings), studio.zones.path)
        return {}

    @page.delete("/adapt")
    def cancel() -> Json:
        job.cancel()
        return {}

    @page.post("/adapt/show")
    def show() -> Json:
        studio.show_adapted()
        return {}

    @page.get("/adapt/comparison")
    def comparison() -> flask.Response:
        return flask.send_file(job.made("page"))

    @page.get("/adapt/report")
    def report() -> flask.Response:
        return flask.send_file(job.made("bundle") / "report.html")

    @page.get("/adapt/bundle.zip")
    def bundle() -> flask.Response:
        return _archive(job.bundle, studio.zones.path, "bundle.zip")

    @page.get("/adapt/rejected.zip")
    def rejected() -> flask.Response:
        return _archive(job.made("bundle"), studio.zones.path, "rejected.zip")


def _archive(bundle: Path, zones: Path, name: str) -> flask.Response:
    files = {f"bundle/{path.name}": path for path in bundle.iterdir() if not path.is_symlink()}
    for path in (zones, zones.with_name(f"{zones.name}.json")):  # a mask's names lie beside it
        files[path.name] = path
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, path in files.items():
            if path.is_file():
                archive.write(path, inner)
    content.seek(0)
    return flask.send_file(content, as_attachment=True, download_name=name)
