"""Drawing zones, bays, lines and ground points, in a real browser."""

import json
import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import click, drag, on_screen, press, ready, saved, says, shows
from edgecount.apps.studio.routes import routes
from edgecount_runtime import load, watch
from edgecount_runtime.zones import read_zones
from footage import write_video
from squares import draw_squares
from support import save_image
from zone_files import OTHER_TOOLS, QGIS, bays, web_map

ZONES = "#tab=zones&image=a"
NAME = "#shape [name=name]"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lot.geojson"


@pytest.fixture
def drawn(visit, park, file):
    """Opens the studio on a zones file of this text."""

    def opened(text):
        file.write_text(text, "utf-8")
        return visit(park, ZONES, zones=file)

    return opened


def names(page):
    saved(page)
    zones = read_zones(page.studio.zones.path)
    return [shape.name for shape in (*zones.zones, *zones.lines)]


def entry(page, number):
    return page.locator("#shapes button").nth(number)


def draw_zone(page, *corners):
    press(page, "z")
    click(page, *corners)
    press(page, "Enter")


def test_a_rename_changes_only_that_name(drawn, file):
    page = drawn(web_map())
    entry(page, 0).click()
    page.fill(NAME, "<img src=x>")
    press(page, "Enter")
    expect(page.locator(".tag", has_text="<img src=x>: 2")).to_be_visible()
    saved(page)
    assert file.read_text() == web_map().replace("north", "<img src=x>")


def test_the_open_control_takes_other_tools_files_and_leaves_them(visit, park, tmp_path):
    page = visit(park, ZONES)
    for tool in ("Ultralytics", "LabelMe"):
        name, text = OTHER_TOOLS[tool]
        (tmp_path / name).write_text(text)
        page.set_input_files("#zones-input", tmp_path / name)
        says(page, "#zones-target", f"{name} is another tool's file")
        entry(page, 0).click()
        page.fill(NAME, tool)
        press(page, "Enter")
        assert names(page) == [tool] and page.studio.zones.original.read_text() == text
    (tmp_path / "notes.txt").write_text("north side")
    page.set_input_files("#zones-input", tmp_path / "notes.txt")
    says(page, "#toast", "notes.txt: not JSON")
    shows(visit(park, ZONES), "#shapes span", ["LabelMe"])


def test_a_gis_layer_is_drawn_and_a_new_zone_counts_beside_it(drawn, file, squares, park):
    page = drawn(QGIS)
    click(page, (80, 40))
    expect(page.locator(NAME)).to_have_value("north")
    draw_zone(page, (10, 250), (230, 250), (230, 310), (10, 310))
    shows(page, "#shapes output", ["6 of 8 free", "", re.compile(r"^3(\.0)?$")])
    shows(page, "#spaces", "6 of 8 spaces free")
    zones = load(squares, zones=file).count(park / "a.png").zones
    assert [round(zone["count"]) for zone in zones.values()] == [2, 3]


def test_a_double_click_in_the_list_only_selects(drawn):
    page = drawn(bays(24))
    place = entry(page, 1).bounding_box()
    entry(page, 1).dblclick()
    expect(page.locator(NAME)).to_have_value("bay-2")
    assert entry(page, 1).bounding_box() == place and len(names(page)) == 24


def test_names_are_typed_one_after_another_and_outlive_a_reload(drawn):
    page = drawn(bays(3))
    for number, name in enumerate(("one", "two", "three")):
        entry(page, number).click(delay=50)
        page.fill(NAME, name)
    page.reload()
    shows(page, "#shapes span", ["one", "two", "three"])
    assert names(page) == ["one", "two", "three"]


def test_shapes_that_a_stopped_studio_missed_reach_their_own_file(drawn, site, start, park, file):
    page = drawn(bays(2))
    for number, name in enumerate(("spare", "bay-1")):
        entry(page, number).click()
        page.fill(NAME, name)
        press(page, "Enter")
    saved(page)
    site.serve(routes(start(park)))  # the old address is now refused
    entry(page, 0).click()
    page.click("#remove")
    says(page, "#saved", "1 change is not saved")
    page.goto(site.address + ZONES)
    says(page, "#trouble", "lot.geojson, which is not open")
    site.serve(routes(start(park, zones=file)))
    page.goto(site.address + ZONES)
    shows(page, "#shapes span", ["bay-1"])
    saved(page)
    (kept,) = json.loads(file.read_text())["features"]
    assert kept["geometry"] == json.loads(bays(2))["features"][1]["geometry"]


def test_a_refused_name_costs_nothing_else(drawn):
    page = drawn(bays(4))
    entry(page, 1).click()
    page.click("#remove")
    entry(page, 0).click()
    page.fill(NAME, "bay-3")
    press(page, "Enter")
    says(page, "#toast", "are named 'bay-3'")
    page.keyboard.type("-zb")
    press(page, "Enter")
    assert names(page) == ["bay-3-zb", "bay-3", "bay-4"]
    page.click("#undo")
    page.click("#undo")
    shows(page, "#shapes [aria-pressed=true] span", "bay-2")
    assert names(page) == ["bay-1", "bay-2", "bay-3", "bay-4"]


def test_a_refused_zone_is_not_listed(drawn):
    page = drawn(bays(1))
    press(page, "b")
    click(page, (100, 100), (300, 200), (300, 100), (100, 200))
    says(page, "#toast", "do not outline a row")
    says(page, "#saved", "refused")
    shows(page, "#shapes span", ["bay-1"])


def test_undo_takes_corners_back_while_a_zone_is_drawn(drawn, file):
    page = drawn(bays(1))
    draw_zone(page, (100, 100), (200, 100), (200, 200))
    press(page, "z")
    click(page, (300, 100), (400, 100), (450, 30), (450, 300))
    press(page, "Backspace", "Control+z")
    click(page, (400, 200))
    press(page, "Enter")
    assert names(page) == ["bay-1", "zone-1", "zone-2"]
    ring = read_zones(file).zones[2].shape.parts[0][0]
    assert np.allclose(ring[:-1], [(300, 100), (400, 100), (400, 200)], atol=1.5)


def test_one_row_of_imported_bays_is_deleted(drawn):
    page = drawn(bays(24))
    entry(page, 8).click()
    page.get_by_role("button", name="Delete its row of 6").click()
    assert names(page) == [f"bay-{number}" for number in (*range(1, 7), *range(13, 25))]


def test_bays_show_their_names_and_their_form(drawn):
    page = drawn(bays(24))
    expect(page.locator(".bay-name", has_text="bay-23")).to_be_visible()
    click(page, (440, 280))
    expect(page.locator(NAME)).to_have_value("bay-24")
    for shown in (page.locator(NAME), entry(page, 23)):
        expect(shown).to_be_in_viewport()


def test_a_new_rows_bay_is_dragged_but_not_by_a_slip(visit, park, file):
    page = visit(park, ZONES, zones=file)
    press(page, "b")
    page.fill("#bay-count", "2")
    click(page, (80, 80), (240, 80), (240, 160), (80, 160))
    shows(page, "#shapes output", ["taken", "taken"])
    entry(page, 0).click()
    before, (x, y) = file.read_text(), on_screen(page, (110, 110))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 1, y)
    page.mouse.up()
    saved(page)
    assert file.read_text() == before
    drag(page, (80, 80), (60, 70))
    saved(page)
    assert np.allclose(read_zones(file).zones[0].shape.parts[0][0][0], (60, 70), atol=2)


def test_zones_that_are_drawn_again_take_the_new_size(visit, park, file):
    save_image(park / "a.png", draw_squares(320, 320)[0])
    file.write_text(bays(2))
    page = visit(park, ZONES, zones=file)
    says(page, "#shapes-note", "is not the shape of")
    page.click("#draw-again")
    says(page, "#shapes-note", "Nothing is drawn")
    draw_zone(page, (10, 10), (200, 10), (200, 200))
    assert names(page) == ["zone-1"] and read_zones(file).size == (320, 320)


def test_crossings_are_those_of_watch_on_the_same_file(visit, squares, file, tmp_path):
    frames = np.zeros((16, 320, 480, 3), np.uint8)
    for number, frame in enumerate(frames):
        frame[200:224, 160 + 10 * number : 184 + 10 * number, 1] = 250
    frames[:, 280:] = np.random.default_rng(0).integers(0, 14, (16, 40, 480, 1))
    video = write_video(tmp_path / "road.avi", frames, rate=8)
    page = visit(video, zones=file)
    expect(page.locator("body")).to_have_attribute("data-tab", "zones")
    draw_zone(page, (400, 10), (470, 10), (470, 80))
    press(page, "l")
    click(page, (250, 290), (250, 120))
    page.fill("#shape [name=forward]", "east")
    press(page, "Enter")
    expect(page.locator("#shapes output").last).to_have_text("east 1 · backward 0")
    records = watch(load(squares, zones=file), video)
    assert Counter(r["direction"] for r in records if r["type"] == "crossing") == {"east": 1}
    page.click("#flip")
    expect(page.locator("#shapes output").last).to_have_text("east 0 · backward 1")
    page.fill("#shape [name=classes]", "red, blue")
    press(page, "Enter")
    saved(page)
    expect(page.locator("#shapes")).to_have_attribute("aria-busy", "false")
    says(page, "#shapes-note", "over the whole video")
    expect(page.locator("#shapes output").last).to_have_text("east 0 · backward 0")
    assert read_zones(file).lines[0].classes == ("red", "blue")


def test_ground_points_reach_the_file_once_they_fit(drawn, file):
    page = drawn(bays(1))
    press(page, "g")
    corners = {(60, 300): (0, 0), (420, 300): (7, 0), (300, 60): (0, 30), (180, 60): (7, 30)}
    for pixel, (east, north) in corners.items():
        click(page, pixel)
        press(page, *str(east), "Tab", *str(north), "Enter")
    says(page, "#ground-note", "swapped")
    saved(page)
    assert file.read_text() == bays(1)
    page.reload()
    press(ready(page), "g")
    for point, east in ((3, "7"), (4, "0")):
        page.get_by_label(f"Point {point} east").fill(east)
    press(page, "Enter")
    says(page, "#ground-note", "The squares are 2 m wide")
    middle = read_zones(file).ground.to_ground(np.array([[240.0, 120.0]]))
    assert np.allclose(middle, [[3.5, 15]], atol=0.3)  # where the diagonals meet
    assert json.loads(file.read_text())["features"] == json.loads(bays(1))["features"]
    assert len(page.studio.state()["zones"]["ground"]["grid"]) > 10


class _Camera(BaseHTTPRequestHandler):
    def do_GET(self):
        picture = cv2.imencode(".jpg", draw_squares(faintest=250)[0])[1].tobytes()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        try:
            while not self.server.done.wait(0.05):
                self.wfile.write(part + picture + b"\r\n")
        except OSError:
            pass

    def log_message(self, *_):
        pass


def test_bays_are_drawn_on_a_cameras_frame(visit, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Camera) as camera:
        camera.done = threading.Event()
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        try:
            page = visit(f"http://me:hunter2@127.0.0.1:{camera.server_port}/live", zones=file)
            expect(page.locator("#take-frame")).to_be_visible()
        finally:
            camera.done.set()
            camera.shutdown()
    expect(page.locator("body")).to_have_attribute("data-tab", "zones")
    press(page, "b")
    page.fill("#bay-count", "2")
    click(page, (80, 80), (240, 80), (240, 160), (80, 160))
    shows(page, "#spaces", "0 of 2 spaces free")
    assert read_zones(file).size == (480, 320)
    assert "hunter2" not in page.content() + str(list(tmp_path.rglob("*")))
