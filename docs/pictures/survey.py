"""The top of a survey's report, for a simulated flight. It needs Chromium and Playwright.

python docs/pictures/survey.py [MODEL]
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from edgecount import survey
from edgecount.scenes import draw_scene
from edgecount.scenes.flights import Flight
from edgecount_runtime import load

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    folder, rng = Path(scratch), np.random.default_rng(4)
    scene = draw_scene(rng, 1536, 896, 50, dense=1, oblique=0)
    Flight(scene.image, gsd=0.09).write(folder / "flight", rng)
    survey(load(*sys.argv[1:]), folder / "flight", folder)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1100, "height": 1000})
    page.goto((folder / "report.html").as_uri())
    page.screenshot(path=Path(__file__).with_suffix(".jpg"), quality=70)
