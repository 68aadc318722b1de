"""`studio`: opening a source, and serving the page that edits it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from edgecount.apps.studio.review.follower import Follower
from edgecount.apps.studio.review.routes import review_routes
from edgecount.apps.studio.review.sources import mosaic_for, subject_of
from edgecount.apps.studio.routes import routes
from edgecount.apps.studio.server import listen, serve
from edgecount.apps.studio.session import Studio
from edgecount_runtime.system import PathName
from edgecount_runtime.zones import Zones


def open_studio(
    source: PathName,
    model: PathName | None = None,
    port: int = 0,
    *,
    zones: PathName | None = None,
    init: PathName | None = None,
    backbone: PathName | None = None,
    ready: Callable[[str], object] = print,
) -> None:
    """Serve the studio on this machine alone, until it is interrupted.

    Args:
        source: A data set, a folder of images, one image, a video, or a camera's address.
            A survey's folder, records, a store or a report's folder opens for corrections.
        model: The bundle or shipped model whose counts are shown. By default `vehicles-open`, or
            the adapted model if that was chosen last time.
        port: The port to listen on. By default, any that is free.
        zones: The zones file to edit or to make. By default `zones.geojson` in the work's folder.
            A survey's zones are drawn on its mosaic.
        init: The model that `adapt` starts from; `vehicles-open` by default.
        backbone: A file of DINOv2's weights for `adapt`, in place of a download.
        ready: Is called with the page's address, which holds its secret token.
    """
    with listen(port) as listener, _zones_quiet():
        source = (zones and mosaic_for(Path(zones), Path(source))) or source
        if subject := subject_of(Path(source), any((model, zones, init, backbone))):
            with Follower(subject) as follower:
                serve(review_routes(subject, follower), listener, ready)
            return
        with Studio(source, model, zones=zones, init=init, backbone=backbone) as studio:
            serve(routes(studio), listener, ready)


@contextmanager
def _zones_quiet() -> Iterator[None]:
    """Zones are laid on an image after each edit, and each warning would come again."""
    logger, said = logging.getLogger(Zones.__module__), dict[str, logging.LogRecord]()

    def is_first(record: logging.LogRecord) -> bool:
        return said.setdefault(record.msg, record) is record

    logger.addFilter(is_first)
    try:
        yield
    finally:
        logger.removeFilter(is_first)
