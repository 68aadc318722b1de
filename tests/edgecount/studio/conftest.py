import shutil
from contextlib import ExitStack

import pytest

from edgecount.apps.studio.routes import routes
from edgecount.apps.studio.session import Studio
from squares import draw_squares
from support import save_image


@pytest.fixture(scope="module")
def _site():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    from browsing import PATIENCE, Site

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        site = Site(playwright.chromium.launch(executable_path=shutil.which("chromium")))
        yield site
        site.close()


@pytest.fixture
def site(_site):
    yield _site
    _site.clear()


@pytest.fixture
def park(tmp_path):
    """Three images of 24 squares each, whose centres lie near 40 + 80 n."""
    for seed, name in enumerate("abc"):
        save_image(tmp_path / "park" / f"{name}.png", draw_squares(seed=seed, faintest=250)[0])
    return tmp_path / "park"


@pytest.fixture
def start(squares):
    """Starts a `Studio`, by default with the model of squares."""
    with ExitStack() as stack:
        yield lambda source, model=squares, **more: stack.enter_context(
            Studio(source, model, **more)
        )


@pytest.fixture
def visit(start, site):
    """Starts a studio, and gives its page, whose `studio` it is."""
    from browsing import ready

    def opened(source, place="", **options):
        studio = start(source, **options)
        page = site.open(routes(studio), place)
        page.studio = studio
        return page if "tab=adapt" in place else ready(page)

    return opened
