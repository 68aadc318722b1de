"""Running `adapt` from the page. Most tests put a script in its place, which prints its lines."""

import json
import shutil
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from browsing import PATIENCE, click, ready, saved, says, shows
from edgecount.apps.studio import job
from edgecount_runtime import load
from footage import write_dotted_trays
from squares import build_bundle

ADAPT = "#tab=adapt"
_SCRIPT = """
import pathlib, sys, time
orders, done = pathlib.Path(sys.argv[1]), 0
print(*sys.argv[3:], flush=True)
while True:
    for line in orders.read_text().splitlines()[done:]:
        print(line, flush=True)
        done += 1
        if line.startswith("{"):
            sys.exit()
    time.sleep(0.05)
"""


class Run:
    """Stands in for the command: it prints what it is told to, and ends with a record."""

    def __init__(self, page, orders):
        self._page, self._orders = page, orders
        orders.write_text("")
        page.click("#run")
        expect(page.locator("#cancel")).to_be_visible()

    def prints(self, *lines):
        with self._orders.open("a") as file:
            file.write("".join(f"{line}\n" for line in lines))

    def ends(self, place, verdict, **manifest):
        root = self._page.studio.root
        (build_bundle(root / place, **manifest) / "report.html").write_text(verdict)
        (page := root / "bundle.work" / "comparison.html").write_text(f"<h1>{verdict}</h1>")
        paths = {"bundle": str(root / place), "page": str(page)}
        self.prints(json.dumps({"type": "adapt", **paths, "improved": True, "verdict": verdict}))
        shows(self._page, "#verdict", verdict)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "COMMAND", (sys.executable, "-c", _SCRIPT, str(tmp_path / "orders")))
    return lambda page: Run(page, tmp_path / "orders")


def downloaded(page, link, folder):
    with page.expect_download() as download:
        page.click(link)
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(folder)
    return folder / "bundle"


def test_the_kept_bundle_is_downloaded_wherever_the_folder_goes(visit, park, run, tmp_path):
    page = visit(park, ADAPT)
    run(page).ends("bundle", "better")
    shows(page, "#outcome", "Put it on the device")
    run(page).ends("bundle.work/rejected", "worse")
    shows(page, "#outcome", "The earlier bundle stays")
    (moved := tmp_path / "moved").mkdir()
    for folder in (park, page.studio.root):
        shutil.move(folder, moved)
    page = visit(moved / "park", ADAPT)
    expect(page.frame_locator("#page").locator("h1")).to_have_text("worse")
    for link, verdict in (("#download", "better"), ("#download-rejected", "worse")):
        assert (downloaded(page, link, tmp_path / verdict) / "report.html").read_text() == verdict


def test_a_run_is_followed_through_lost_answers_and_in_other_tabs(visit, site, park, run):
    page = visit(park, ADAPT)
    running = run(page)
    running.prints("Step 2 of 4: training", "Training: 80%, loss 1", "warning: few objects")
    shows(page, "#adapt-badge", "45%")
    site.context.set_offline(True)
    says(page, "#saved", "No connection")
    site.context.set_offline(False)
    running.prints("Pruning: 10%")
    shows(page, "#status", "Pruning: 10%")
    shows(page, "#adapt-badge", "45%")
    shows(site.open(), "#adapt-badge", "45%")
    running.ends("bundle", "better")
    shows(visit(park, ADAPT), "#warnings", "Few objects")


def test_a_cancelled_run_goes_on_with_its_own_settings(visit, park, run):
    page = visit(park, ADAPT)
    run(page).ends("bundle", "better")
    page.get_by_label("Minutes of training").fill("0.3")
    run(page)
    page.click("#cancel")
    shows(page, "#outcome", "The bundle of an earlier run")
    expect(page.locator("#page")).to_be_hidden()
    page.reload()
    shows(page, "#run", "Go on")
    run(page)
    says(page, "#status", "--minutes=0.3")


def test_an_undecided_gate_is_not_called_ready_and_the_model_is_remembered(visit, park, run):
    page = visit(park, ADAPT)
    run(page).ends("bundle", "better")
    path = page.studio.job.bundle / "manifest.json"
    manifest = json.loads(path.read_text())
    for variant in manifest["variants"]:
        variant["passed"] = None
    path.write_text(json.dumps(manifest))
    page.reload()
    shows(page, "#outcome", "Check it before you use it")
    says(page, "#drift", "undecided")
    page.click("#use")
    shows(page, "#model-name", "bundle")
    shows(visit(park, model=None), "#model-name", "bundle")


def test_the_page_says_what_it_will_count(visit, park, tmp_path):
    page = visit(park, model=build_bundle(tmp_path / "cars", classes=["car", "truck", "bus"]))
    shows(page, "#dot-count", "24")
    page.click("#review")
    saved(page)
    page.click("nav [data-tab=adapt]")
    says(page, "#subject", "It will count vehicles, since you reviewed")
    page.click("nav [data-tab=labels]")
    page.locator("#images .reviewed").click()
    page.get_by_label("New class").fill("ring")
    page.keyboard.press("Enter")
    page.click("#class-all")
    click(ready(page), (80, 80))
    page.click("nav [data-tab=adapt]")
    shows(page, "#subject", "It will count what you reviewed: ring (25 dots).")


def test_a_model_is_adapted_compared_and_downloaded(visit, bundle, checkpoint, tmp_path):
    data = write_dotted_trays(tmp_path / "data", range(5))
    page = visit(data, ADAPT, model=bundle, init=checkpoint)
    page.get_by_label("Minutes of training").fill("0.05")
    page.click("#run")
    expect(page.locator("#cancel")).to_be_visible()
    expect(page.locator("#cancel")).to_be_hidden(timeout=15 * PATIENCE)
    assert page.locator("#result").is_visible(), page.locator("#log").text_content()
    report = page.frame_locator("#page")
    shows(page, "#verdict", report.locator(".verdict").text_content())
    page.get_by_role("button", name="Drift report").click()
    expect(report.locator("h1")).to_contain_text("drift report")
    link = "#download" if page.locator("#download").is_visible() else "#download-rejected"
    # Whether three seconds of training pass the gate depends on the machine.
    assert load(downloaded(page, link, tmp_path / "device"), precision="fp32").classes == ["part"]
