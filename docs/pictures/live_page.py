"""Takes live-page.jpg from the site that docs/car-park.md starts, in its first 30 seconds.

python docs/pictures/live_page.py
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1400, "height": 760})
    page.goto("http://localhost:8080/", timeout=0)
    page.locator("img:not([hidden])").nth(1).wait_for(timeout=0)
    page.locator("#site-chart svg").wait_for(timeout=0)
    page.screenshot(path=Path(__file__).with_name("live-page.jpg"), quality=80, timeout=0)
