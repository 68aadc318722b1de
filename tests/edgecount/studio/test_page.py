"""The page in a real browser. STUDIO_SHOTS may name a folder for screenshots."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from edgecount.data import read_dataset
from edgecount_runtime import load
from footage import write_dotted_trays, write_video
from squares import draw_squares
from support import save_image

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
PATIENCE = 300_000  # milliseconds; a busy machine must not fail a test
SIZE = (480, 320)


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE / 5)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def studio(browser, source, *flags):
    """A page of a running studio. No script may fail, and nothing may be fetched from elsewhere."""
    command = [sys.executable, "-m", "edgecount", "studio", source, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, faults = server.stdout.readline().split()[1], []
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.set_default_timeout(PATIENCE / 5)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r))
            page.goto(address + "#0")
            expect(page.locator("#model-count")).to_have_text(re.compile(r"\d"))
            yield page
            page.close()
        finally:
            server.terminate()
            assert not faults


def on_screen(page, x, y):
    find = """async (point) => {
        const { map, at } = await import("./static/view.js");
        const box = map.getContainer().getBoundingClientRect();
        const { x, y } = map.latLngToContainerPoint(at(point));
        return [box.left + x, box.top + y];
    }"""
    return page.evaluate(find, [float(x), float(y)])


def click(page, *points, **options):
    for point in points:
        page.mouse.click(*on_screen(page, *point), **options)


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=2)
    page.mouse.up()


def saved(page):
    expect(page.locator("#saved")).to_have_text("All changes saved")


def shoot(page, name):
    if folder := os.environ.get("STUDIO_SHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_labels_are_corrected_and_outlive_a_restart(browser, squares, tmp_path):
    image, drawn = draw_squares(*SIZE, faintest=250)
    source = save_image(tmp_path / "frames" / "<i>a.png", image).parent
    save_image(source / "b.png", draw_squares(*SIZE, seed=1)[0] // 2 + 10)

    def labels():
        saved(page)
        dataset = read_dataset(tmp_path / "frames.studio", missing_labels="skip")
        return dataset, dataset.split("all")[0]

    def holds(x, y):
        return (np.abs(labels()[1].points - (x, y)).max(axis=1) < 2).any()

    with studio(browser, source, "-m", squares) as page:
        expect(page.locator("#images span")).to_have_text(["b", "<i>a"])
        expect(page.locator("#dot-count")).to_have_text("24")
        click(page, (80, 80))
        assert holds(80, 80)
        drag(page, (80, 80), (160, 80))
        page.keyboard.press("Shift+ArrowDown")
        assert not holds(80, 80) and not holds(160, 80)
        page.keyboard.press("Control+z")
        expect(page.locator("#redo")).to_be_enabled()
        assert holds(160, 80)
        click(page, drawn.xy[0], button="right")
        click(page, drawn.xy[1])
        page.keyboard.press("Delete")
        page.get_by_label("New class").fill("<b>van")
        page.keyboard.press("Enter")
        click(page, (160, 80))
        page.keyboard.press("4")
        page.keyboard.press("i")
        drag(page, (400, 280), (470, 280))
        dataset, sample = labels()
        assert len(sample.points) == 22 and sample.model_labelled
        assert dataset.classes[sample.class_ids[-1]] == "<b>van"
        assert not sample.region()[280, 440] and sample.region()[200, 440]
        shoot(page, "labels")
        page.keyboard.press("Shift+R")
        expect(page.locator("#image-name")).to_have_text("b")
        assert not labels()[1].model_labelled

    with studio(browser, source, "-m", squares) as page:
        expect(page.locator("#dot-count")).to_have_text("22")
        expect(page.locator("#reviewed-count")).to_have_text("1 of 2 reviewed")
        (tmp_path / "frames.studio" / "labels" / "<i>a.csv").write_text("x,y\n9,9\n")
        click(page, (240, 160))
        expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
        expect(page.locator("#dot-count")).to_have_text("1")


def test_zones_bays_and_lines_are_drawn_and_counted(browser, squares, tmp_path):
    frames = np.zeros((16, *SIZE[::-1], 3), np.uint8)
    frames[:, 30:54, 28:52, 0] = frames[:, 30:54, 188:212, 0] = 250
    for number, frame in enumerate(frames):
        frame[200:224, 160 + 10 * number : 184 + 10 * number, 1] = 250
    frames[:, 280:] = np.random.default_rng(0).integers(0, 14, (16, 40, SIZE[0], 1))
    video = write_video(tmp_path / "road.avi", frames, rate=8)
    with studio(browser, video, "-m", squares) as page:
        page.get_by_role("button", name="Zones").click()
        expect(page.locator("#shapes-note")).to_contain_text("Nothing is drawn yet")
        page.keyboard.press("b")
        page.locator("#bay-count").fill("4")
        click(page, (2, 10), (320, 10), (320, 74), (2, 74))
        expect(page.locator("#shapes output")).to_have_text(["taken", "free", "taken", "free"])
        expect(page.locator("#free")).to_have_text("2")
        page.keyboard.press("z")
        click(page, (20, 150), (100, 150), (100, 270), (20, 270))
        page.keyboard.press("Enter")
        page.locator("#shape [name=name]").fill("<img src=x>")
        page.keyboard.press("Tab")
        expect(page.locator(".tag")).to_have_text("<img src=x>: 0")
        drag(page, (100, 150), (340, 150))
        expect(page.locator(".tag")).to_have_text("<img src=x>: 1.0")
        page.keyboard.press("l")
        click(page, (250, 290), (250, 120))
        expect(page.locator("#shapes output").last).to_have_text("backward 0 · forward 1")
        assert page.locator("#shapes output").last.evaluate("e => e.scrollWidth <= e.clientWidth")
        shoot(page, "zones")
        page.get_by_role("button", name="Turn the arrow").click()
        expect(page.locator("#shapes output").last).to_have_text("backward 1 · forward 0")
        page.keyboard.press("Delete")
        page.locator("#undo").click()
        page.get_by_role("button", name="row-1-2").click()
        page.get_by_role("button", name="Delete its row").click()
        expect(page.locator("#shapes span")).to_have_text(["<img src=x>", "line-1"])
        page.locator("#undo").click()
        saved(page)
    path = tmp_path / "road.avi.studio" / "zones.geojson"
    assert len(json.loads(path.read_text())["features"]) == 6
    with load(squares, zones=path) as counter:
        assert counter.count(frames[0]).spaces["free"] == 2


def test_adapt_is_cancelled_run_compared_and_downloaded(browser, bundle, checkpoint, tmp_path):
    data = write_dotted_trays(tmp_path / "data", range(5))
    with studio(browser, data, "-m", bundle, "--init", checkpoint) as page:
        page.get_by_role("button", name="Adapt").click()
        expect(page.locator("#no-result")).to_be_visible()
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("#status")).to_contain_text("Cancelled")
        page.get_by_label("Minutes of training").fill("0.05")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#status")).to_contain_text("Train", timeout=PATIENCE)
        shoot(page, "adapting")
        expect(page.locator("#cancel")).to_be_hidden(timeout=2 * PATIENCE)
        assert page.locator("#result").is_visible(), page.locator("#log").text_content()
        report = page.frame_locator("#page")
        expect(report.locator(".verdict")).to_contain_text("with a person's labels")
        verdict = report.locator(".verdict").text_content()
        expect(page.locator("#verdict")).to_have_text(verdict)
        assert "no better" not in verdict or "Check it" in page.locator("#outcome").text_content()
        shoot(page, "adapted")
        page.get_by_role("button", name="Drift report").click()
        expect(report.locator("h1")).to_contain_text("drift report")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the bundle").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            archive.extractall(tmp_path / "device")
        assert load(tmp_path / "device" / "bundle").classes == ["part"]
        page.get_by_role("button", name="Show this model's counts").click()
        expect(page.locator("#model-name")).to_have_text("bundle")
