"""`studio`: opening a source, and serving the page that edits it."""

import os
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from edgecount.apps.studio.routes import Session, routes
from edgecount.apps.studio.server import listen, serve
from edgecount.apps.studio.workspace import Workspace

PathLike = str | os.PathLike[str]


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
    with listen(port) as listener, tempfile.TemporaryDirectory() as scratch:
        options = {"init": init, "backbone": backbone}
        session = Session(Workspace(Path(source)), os.fspath(model), Path(scratch), options)
        with closing(session):
            serve(routes(session), listener, ready)
