"""The live page's routes, and the server that runs beside the cameras."""

import hmac
import json
import logging
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import flask
import waitress
from waitress import wasyncore

from edgecount_runtime.errors import EdgecountError, one_line
from edgecount_runtime.live.access import is_loopback, parse_listener
from edgecount_runtime.live.board import Board
from edgecount_runtime.live.charts import STEP
from edgecount_runtime.live.metrics import exposition
from edgecount_runtime.live.viewer import Viewer

log = logging.getLogger(__name__)

_WIDTHS = range(160, 1921)  # of a picture
_COOKIE_AGE = 365 * 86400
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@contextmanager
def serving(board: Board, address: str | int) -> Iterator[None]:
    host, port, token = parse_listener(address)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        cause = one_line(getattr(error, "strerror", None) or error).split(" (while")[0]
        raise EdgecountError(
            f"cannot listen on {address} ({cause}); give another `serve`"
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page asks for much at once
    channels: dict[int, Any] = {}
    server = waitress.create_server(
        create_app(board, token),
        channels,
        sockets=[listener],
        threads=2,
        max_request_body_size=1024,
        channel_timeout=30,
    )
    thread = threading.Thread(target=server.run, name="edgecount-page", daemon=True)
    thread.start()
    shown = f"[{host}]" if ":" in host else host
    log.info("the live page is at http://%s:%d/", shown, listener.getsockname()[1])
    try:
        yield
    finally:
        if not sys.is_finalizing():  # by then no thread runs
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
            thread.join()


def create_app(board: Board, token: str | None) -> flask.Flask:
    app = flask.Flask(__name__)
    _guard(app, token)

    def viewer() -> Viewer:
        return board.viewers.get(flask.request.args.get("camera", "")) or flask.abort(404)

    @app.get("/")
    def page() -> flask.Response:
        return app.send_static_file("index.html")

    @app.get("/state")
    def state() -> flask.Response:
        return _json(board.state())

    @app.get("/health")
    def health() -> tuple[flask.Response, int]:
        found = board.health()
        return _json(found), 503 if found["status"] == "down" else 200

    @app.get("/metrics")
    def metrics() -> flask.Response:
        text = exposition(board).encode(errors="replace")
        return flask.Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")

    @app.get("/overview")
    def overview() -> flask.Response:
        return _json(board.overview())

    @app.get("/charts")
    def charts() -> flask.Response:
        start = min(max(flask.request.args.get("from", 0, int), 0), 1 << 40)
        return _json({"step": STEP, "charts": board.charts.since(start)})

    @app.get("/shapes")
    def shapes() -> flask.Response:
        return _json(viewer().shapes() or flask.abort(404))

    @app.get("/picture")
    def picture() -> flask.Response:
        width = min(max(flask.request.args.get("width", 1280, int), _WIDTHS[0]), _WIDTHS[-1])
        return flask.Response(viewer().picture(width) or flask.abort(404), mimetype="image/jpeg")

    return app


def _guard(app: flask.Flask, token: str | None) -> None:
    # Other servers on this host are sent the cookie too, so it is not the token itself.
    secret = (token or "").encode(errors="replace")
    ticket = hmac.new(secret, b"live page", "sha256").hexdigest()
    cookie = f"edgecount-{ticket[:8]}"

    @app.before_request
    def admit() -> flask.Response | None:
        request = flask.request
        if not token:
            # A page from elsewhere can point its own name at 127.0.0.1, and then read ours.
            if _names_loopback(request.headers.get("Host", "localhost")):
                return None
            return _refusal(403, "Use localhost in the address, or set EDGECOUNT_TOKEN.")
        # Werkzeug raises for a header that is not ASCII.
        login = (
            request.authorization if request.headers.get("Authorization", "").isascii() else None
        )
        given = (request.args.get("token"), login.token or login.password if login else None)
        flask.g.has_token = any(_equal(each, secret) for each in given)
        if flask.g.has_token or _equal(request.cookies.get(cookie), ticket.encode()):
            return None
        refusal = _refusal(401, "Give EDGECOUNT_TOKEN as the password, with any user name.")
        refusal.headers["WWW-Authenticate"] = 'Basic realm="edgecount", charset="UTF-8"'
        return refusal

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        if flask.g.get("has_token") and flask.request.path == "/":
            response.set_cookie(cookie, ticket, _COOKIE_AGE, httponly=True, samesite="Lax")
        response.headers.update(_HEADERS)
        return response


def _names_loopback(header: str) -> bool:
    try:
        return "@" not in header and is_loopback(urlsplit(f"//{header}").hostname or "")
    except ValueError:
        return False


def _equal(given: str | None, secret: bytes) -> bool:
    return bool(given) and hmac.compare_digest(str(given).encode(errors="replace"), secret)


def _refusal(status: int, remedy: str) -> flask.Response:
    return flask.Response(remedy + "\n", status, mimetype="text/plain")


def _json(value: object) -> flask.Response:
    return flask.Response(json.dumps(value, separators=(",", ":")), mimetype="application/json")
