"""Serving a page on loopback, to nobody but the holder of its token, and taking its commands."""

import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any

import flask
import msgspec
import waitress
from werkzeug.exceptions import HTTPException
from xstatic.pkg import leaflet

from edgecount.apps.studio.history import Change, History, Place
from edgecount_runtime import EdgecountError

log = logging.getLogger(__name__)

Json = dict[str, Any]

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 64 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def listen(port: int) -> socket.socket:
    """Call it before anything slow, so that a port in use is reported at once."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise EdgecountError(
            f"port {port} is not free ({error.strerror}); give another `port`"
        ) from error


def serve(page: flask.Blueprint, listener: socket.socket, ready: Callable[[str], object]) -> None:
    """Until it is interrupted. `ready` is called with the page's address."""
    port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
    server = waitress.create_server(create_app(page, token, port), sockets=[listener], threads=12)
    ready(f"http://{_LOOPBACK}:{port}/{token}/")
    server.run()


def create_app(page: flask.Blueprint, token: str, port: int) -> flask.Flask:
    """Every address starts with the token, so a page from elsewhere cannot name one."""
    app = flask.Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.register_blueprint(page, url_prefix=f"/{token}")
    library = flask.Blueprint("leaflet", __name__, leaflet.BASE_DIR, "")
    app.register_blueprint(library, url_prefix=f"/{token}/leaflet")
    hosts = {f"{name}:{port}" for name in (_LOOPBACK, "localhost")}

    @app.before_request
    def admit() -> None:
        request = flask.request
        if request.host not in hosts or request.origin not in (None, f"http://{request.host}"):
            flask.abort(403, "the studio answers only its own page, on this machine")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            flask.abort(403, "open the whole address that edgecount studio printed")

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    for kind in (EdgecountError, HTTPException, OSError, msgspec.DecodeError):
        app.register_error_handler(kind, _in_words)
    return app


class _Request(msgspec.Struct):
    receipt: str
    command: Json


def add_commands(
    page: flask.Blueprint,
    history: History,
    work: str,
    state: Callable[[dict[str, str]], Json],
    change: Callable[[Json], Change],
) -> None:
    """The two routes that `static/store.js` talks to.

    Args:
        page: The blueprint to add them to.
        history: It does the changes, and the commands "undo" and "redo".
        work: Names what is edited, so that no page sends its unsaved commands to other work.
        state: What the page shows, for the query that says where it is looking.
        change: What a command does. It raises an EdgecountError to refuse one.
    """

    def answer(**outcome: object) -> flask.Response:
        with history.lock:
            shown = state(flask.request.args.to_dict())
            body = {"work": work, "history": history.describe(), "state": shown, **outcome}
        return flask.Response(msgspec.json.encode(body), mimetype="application/json")

    def act(command: Json) -> Place:
        if (kind := command.get("type")) in ("undo", "redo"):
            return history.undo() if kind == "undo" else history.redo()
        return history.do(change(command))

    page.get("/state", endpoint="state")(answer)

    @page.post("/commands")
    def commands() -> flask.Response:
        try:
            request = msgspec.json.decode(flask.request.get_data(), type=_Request)
            place = history.once(request.receipt, lambda: act(request.command))
        except OSError as error:  # a full or absent disk may come right, so the page tries again
            return answer(failed=str(error))
        except (EdgecountError, msgspec.DecodeError) as error:
            return answer(refused=str(error))
        except Exception:  # the page would send it for ever, and save nothing behind it
            log.exception("a command failed")
            return answer(refused="the studio failed at that change; see its terminal")
        return answer(place=place)


def _in_words(error: Exception) -> tuple[dict[str, str | None], int]:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    return {"error": str(error)}, 400
