"""`studio`: listening on loopback, and letting in only the page that holds the token."""

import os
import secrets
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import flask
import msgspec
import waitress
from werkzeug.exceptions import HTTPException
from xstatic.pkg import leaflet

from edgecount.apps.studio.routes import Session, routes
from edgecount.apps.studio.workspace import StaleError, Workspace
from edgecount_runtime import EdgecountError

PathLike = str | os.PathLike[str]

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 64 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def open_studio(
    source: PathLike,
    model: PathLike = "vehicles-open",
    port: int = 0,
    *,
    init: PathLike | None = None,
    backbone: PathLike | None = None,
    ready: Callable[[str], object] = print,
) -> None:
    """Serve the studio on this machine alone, until it is interrupted.

    Args:
        source: A data set, a folder of images, a video, or one image of any size.
        model: The bundle or shipped model whose counts are shown.
        port: The port to listen on. By default, any that is free.
        init: The model that `adapt` starts from; `vehicles-open` by default.
        backbone: A file of DINOv2's weights for `adapt`, in place of a download.
        ready: Is called with the page's address, which holds its secret token.
    """
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise EdgecountError(
            f"port {port} is not free ({error.strerror}); give another `port`"
        ) from error
    port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
    with listener, _session(source, model, {"init": init, "backbone": backbone}) as session:
        app = create_app(session, token, port)
        server = waitress.create_server(app, sockets=[listener], threads=12)
        ready(f"http://{_LOOPBACK}:{port}/{token}/")
        server.run()


@contextmanager
def _session(source: PathLike, model: PathLike, options: dict[str, object]) -> Iterator[Session]:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        session = Session(Workspace(Path(source)), os.fspath(model), scratch, options)
        stack.callback(session.close)
        yield session


def create_app(session: Session, token: str, port: int) -> flask.Flask:
    """Every address starts with the token, so a page from elsewhere cannot name one."""
    app = flask.Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.register_blueprint(routes(session), url_prefix=f"/{token}")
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


def _in_words(error: Exception) -> tuple[dict[str, str | None], int]:
    if isinstance(error, HTTPException):
        return {"error": error.description}, error.code or 500
    return {"error": str(error)}, 409 if isinstance(error, StaleError) else 400
