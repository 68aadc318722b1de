"""The report in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")


def test_dots_show_on_a_small_map_and_keep_their_size_on_the_ground_close_up(flown, baseline):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 600, "height": 150})
        page.goto((flown[1].parent / "survey/report.html").as_uri())

        def dot_width():
            return page.evaluate('document.querySelector("circle").getBoundingClientRect().width')

        assert dot_width() == pytest.approx(6, abs=0.1)
        for _ in range(4):
            page.locator("svg").dispatch_event("dblclick")
        assert 20 < dot_width() < 60
        page.get_by_text("Whole map").click()
        assert dot_width() == pytest.approx(6, abs=0.1)
