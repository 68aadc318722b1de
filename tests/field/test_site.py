"""A site as its operator meets it: in a browser, on the command line, and under kills."""

import json
import logging
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edgecount_runtime import Camera, load
from mock_site import Lot, Site, bays, spaces, wait_for, write_bays
from scenery import write_video
from squares import picture

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_live_page_on_a_phone(squares, caplog, monkeypatch):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    caplog.set_level(logging.INFO, "edgecount_runtime")
    monkeypatch.setenv("EDGECOUNT_TOKEN", "hunter2")
    odd, lots = "<img src=x> & #1", [Lot(0), Lot(), Lot(), Lot()]
    names, zones = [odd, "b", "c", "last"], bays("<b>A</b>", "A2", lines=["gate"])
    cameras = [
        Camera(name, lot, zones if name == odd else None)
        for name, lot in zip(names, lots, strict=True)
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked, errors = browser.new_page(viewport={"width": 375, "height": 667}), [], []
        page.set_default_timeout(90_000)
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        with Site(load(squares, "onnxruntime", threads=1, scale=1), cameras, serve=0) as site:
            address = wait_for(lambda: re.search(r"live page is at (\S+)", caplog.text))[1]
            page.goto(f"{address}?token=hunter2")
            first = page.locator(".camera").first
            expect(page.locator("h1")).to_have_text("1 free of 2")
            expect(first.locator("h2")).to_have_text(odd)
            expect(first.locator(".view text")).to_have_text(["<b>A</b>", "A2", "gate"])
            expect(first.locator("img")).to_be_visible()
            expect(first.locator("figcaption")).to_contain_text("Taken today")
            assert first.locator(".view").bounding_box()["width"] > 340 and page.url == address
            assert page.evaluate("document.documentElement.scrollWidth") == 375

            first.locator(".view").click()
            expect(page.locator("dialog li.f")).to_have_text(["A2"])
            lots[0].taken = (1,)
            expect(page.locator("dialog li.f")).to_have_text(["<b>A</b>"])
            page.get_by_role("button", name="Back").click()
            expect(page.locator("dialog")).to_be_hidden()

            lots[0].taken = None
            expect(page.locator("#figures")).to_have_text("0 taken, 2 unknown")
            expect(first.locator(".cover")).to_have_text("the source closed")
            assert not [url for url in asked if "camera=last" in url]  # it is off the screen
            del cameras[1]
            site.reload.set()
            expect(page.locator("#cameras h2")).to_have_text([odd, "c", "last"])
        expect(page.locator("#offline")).to_contain_text("does not answer")
    assert all(url.startswith(address) for url in asked) and not errors


def test_check_names_what_is_wrong_and_starts_nothing(cli, squares, tmp_path):
    write_video(tmp_path / "a.avi", [picture((45, 45, 0))])
    write_bays(tmp_path / "a.json", "A1", "A2")
    tables = (f'[[camera]]\nname = "{n}"\nsource = "a.avi"\nzones = "{n}.json"\n' for n in "ab")
    (tmp_path / "site.toml").write_text("".join(tables))
    flags = ["-m", squares, "--backend", "onnxruntime", "--check", "--store", "db", "--serve", 8080]
    done = cli("watch", "--cameras", "site.toml", *flags, cwd=tmp_path)
    assert re.fullmatch(r"ok +a: .*1 of 2 free.*\nFAILED +b: b\.json: no such.*\n", done.stdout)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    done = cli("watch", "a.avi", "--zones", "a.json", "--json", *flags, cwd=tmp_path)
    assert done.returncode == 0 and json.loads(done.stdout)["spaces"] == spaces(2, 1, 1)
    assert not list(tmp_path.glob("db*"))


def test_the_service_unit_stores_reloads_and_prints_no_records():
    unit = (ROOT / "deploy/edgecount@.service").read_text()
    assert re.search(r"^ExecStart=.* --store \S+", unit, re.M) and "--json" not in unit
    assert "\nExecReload=/bin/kill -HUP $MAINPID\n" in unit and "\nStandardOutput=null\n" in unit


def test_kills_outages_and_reloads_lose_nothing_and_store_nothing_twice(broker):
    flags = ["faults", "--cameras", "3", "--fps", "10", "--times", "6", "--seed", "1"]
    command = [sys.executable, ROOT / "benchmarks/soak.py", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert result["crossings"] > 3 and result["changes"] > 10 and result["kills"] == 2


_LEFT_OPEN = """
import sys
from edgecount_runtime import Camera, load, watch_cameras
def lost():
    raise ConnectionError
cameras = [Camera("a", lost)]
records = watch_cameras(load(sys.argv[1], "onnxruntime"), cameras, store="site.db", serve=0)
print(next(records)["type"])
"""


def test_a_program_that_leaves_its_site_running_still_ends(squares, tmp_path):
    command = [sys.executable, "-c", _LEFT_OPEN, squares]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)
    assert (done.returncode, done.stdout) == (0, "gap\n") and "Exception" not in done.stderr
