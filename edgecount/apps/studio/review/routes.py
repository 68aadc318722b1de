"""The review page's requests."""

from dataclasses import replace

import flask
import msgspec

from edgecount.apps.studio.history import Change, History
from edgecount.apps.studio.review.follower import Follower
from edgecount.apps.studio.review.subject import Json, OneCorrection, Subject
from edgecount.apps.studio.server import add_commands
from edgecount.tables import printable
from edgecount_runtime import EdgecountError

_DOWNLOADS = ("report.html", "count*.xlsx", "objects.*", "mosaic*.tif")


def review_routes(subject: Subject, follower: Follower) -> flask.Blueprint:
    page, history = flask.Blueprint("review", __name__), History()
    page.get("/", endpoint="page")(lambda: flask.current_app.send_static_file("review/index.html"))

    def downloads() -> list[str]:
        return [path.name for like in _DOWNLOADS for path in sorted(subject.output.glob(like))]

    def files() -> Json:
        folder, names = printable(str(subject.output)), list(map(printable, downloads()))
        return follower.describe() | {"folder": folder, "names": names}

    def state(_: dict[str, str]) -> Json:
        try:
            return subject.state() | {"files": files()}
        except (EdgecountError, OSError) as error:  # another program has damaged a file
            return {"error": printable(str(error))}

    def change(command: Json) -> Change:
        """The same change, which also wakes the follower when it is done, undone or redone."""
        own = subject.change(command)

        def restore(snapshot: object) -> None:
            own.part.restore(snapshot)
            follower.changed()

        def make() -> None:
            own.make()
            follower.changed()

        return replace(own, part=OneCorrection(own.part.snapshot, restore), make=make)

    add_commands(page, history, printable(subject.work), state, change)
    page.get("/files", endpoint="files")(files)

    @page.get("/listing")
    def listing() -> flask.Response:
        with history.lock:
            return flask.Response(
                msgspec.json.encode(subject.listing()), mimetype="application/json"
            )

    @page.get("/pictures/<name>")
    def picture(name: str) -> flask.Response:
        jpeg = subject.picture(name) or flask.abort(404, "there is no such picture")
        return flask.Response(
            jpeg, mimetype="image/jpeg", headers={"Cache-Control": "max-age=3600"}
        )

    @page.get("/files/<name>")
    def download(name: str) -> flask.Response:
        if name not in downloads():
            flask.abort(404, "there is no such file")
        return flask.send_file(subject.output.absolute() / name, as_attachment=True, max_age=0)

    return page
