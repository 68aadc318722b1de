"""Correcting labels, in a real browser."""

import re
import threading

import pytest
from playwright.sync_api import expect

import edgecount
from browsing import click, drag, on_screen, press, ready, saved, says, shows
from edgecount.apps.studio import labels
from edgecount.apps.studio.routes import routes
from edgecount.data import read_dataset, write_sample
from edgecount_runtime import Counter, Objects, load
from edgecount_runtime.system import WriteError
from squares import draw_squares

FIRST = "#tab=labels&image=a"
TOP_ROW = (1, 40), (479, 40)


@pytest.fixture
def page(visit, park):
    page = visit(park, FIRST)
    shows(page, "#dot-count", "24")
    return page


def stored(page):
    """The first labelled image, as the commands read it, and its dots' classes."""
    saved(page)
    dataset = read_dataset(page.studio.root)
    sample = dataset.split("all")[0]
    ids = [] if sample.class_ids is None else sample.class_ids
    return sample, [dataset.classes[number] for number in ids]


def reviewed(page):
    saved(page)
    return [image["name"] for image in page.studio.images() if image["state"] == "reviewed"]


def seen(page):
    expect(page.locator("#review")).to_be_enabled()


def test_dots_are_added_moved_classed_and_deleted(page):
    def last():
        return pytest.approx(stored(page)[0].points[-1], abs=1.5)

    click(page, (80, 80))
    drag(page, (80, 80), (160, 80))
    assert last() == [160, 80]
    press(page, "[", "Shift+ArrowDown")
    assert last() == [160, 88]
    page.get_by_label("New class").fill("<b>van")
    press(page, "Enter")
    click(page, (160, 88))
    press(page, "4")
    assert stored(page)[1][-1] == "<b>van"
    first, second = stored(page)[0].points[:2]
    click(page, first, button="right")
    click(page, second)
    press(page, "Delete")
    assert len(stored(page)[0].points) == 23


def test_choosing_a_class_leaves_the_last_dot_alone(page):
    page.mouse.dblclick(*on_screen(page, (80, 80)))
    page.get_by_role("button", name="green").click()
    click(page, (160, 80))
    drag(page, (160, 80), (240, 80))
    press(page, "3")
    assert stored(page)[1][24:] == ["red", "green"]


def test_paint_hides_dots_and_the_one_count_follows_it(page, squares):
    press(page, "i")
    drag(page, *TOP_ROW)
    shows(page, "#dot-count", "18")
    saved(page)
    page.check("#show-found")
    (row,) = edgecount.evaluate(load(squares), page.studio.root).per_image
    says(page, "#model-count", f"counts {row['count']:.0f}")
    says(page, "#model-count", "outside the paint")
    assert row["labelled"] == 18 and page.locator("#panel .figures output").count() == 1
    assert not re.search(r"\d+ objects", page.inner_text("#images"))
    page.reload()
    says(ready(page), "#origin", "hides 6 more dots")
    press(page, "e")
    drag(page, *TOP_ROW)
    shows(page, "#dot-count", "24")
    assert len(stored(page)[0].points) == 24


def test_what_is_painted_with_no_connection_is_saved_later(page, site):
    site.context.set_offline(True)
    press(page, "i")
    drag(page, *TOP_ROW)
    press(page, "d")
    click(page, (80, 160), (160, 160))
    press(page, "Control+z")
    says(page, "#saved", "not saved")
    shows(page, "#dot-count", "25")
    site.context.set_offline(False)
    sample, _ = stored(page)
    assert not sample.region()[40, 240] and len(sample.points) == 19


def test_what_a_stopped_studio_missed_is_saved_by_the_next(page, site, start, park):
    site.serve(routes(start(park)))  # the old address is now refused
    click(page, (80, 80))
    says(page, "#saved", "1 change is not saved")
    page.goto(site.address + FIRST)
    shows(page, "#dot-count", "25")
    assert len(stored(page)[0].points) == 25


def test_a_full_disk_is_said_and_tried_again(page, monkeypatch):
    def fail(*_, **__):
        raise WriteError("a.csv cannot be written (No space left on device)")

    monkeypatch.setattr(labels, "write_labels", fail)
    click(page, (80, 80))
    says(page, "#trouble", "No space left")
    says(page, "#saved", "not saved")
    page.click("#undo")
    saved(page)
    click(page, (160, 80))
    says(page, "#trouble", "No space left")
    monkeypatch.undo()
    assert len(stored(page)[0].points) == 25


def test_removing_all_dots_is_undone_from_another_image_after_a_reload(page):
    page.click("#clear")
    saved(page)
    press(page, "n")
    page.reload()
    expect(page.locator("#image-name")).to_have_text(re.compile("[bc]"))
    page.click("#undo")
    shows(page, "#image-name", "a")
    shows(page, "#dot-count", "24")
    page.click("#redo")
    shows(page, "#dot-count", "0")
    page.click("#use-found")
    assert len(stored(page)[0].points) == 24


def test_one_deliberate_act_reviews_one_image(page):
    seen(page)
    page.keyboard.down("r")
    expect(page.locator("#image-name")).not_to_have_text("a")
    seen(page)
    page.keyboard.down("r")  # it is still held
    page.keyboard.up("r")
    assert reviewed(page) == ["a"]
    second = page.inner_text("#image-name")
    page.locator("#review").dblclick()
    expect(page.locator("#image-name")).not_to_have_text(second)
    assert reviewed(page) == ["a", second]
    shows(page, "#reviewed-count", "2 of 3 reviewed")
    press(page, "Control+z")
    shows(page, "#image-name", second)
    assert reviewed(page) == ["a"]


def test_previous_leads_back_and_a_refused_review_stays(visit, park):
    page = visit(park)
    first = page.inner_text("#image-name")
    seen(page)
    press(page, "r")
    shows(page, "#reviewed-count", "1 of 3 reviewed")
    press(page, "p")
    shows(page, "#image-name", first)
    press(page, "n")
    seen(page)
    second = page.inner_text("#image-name")
    (page.studio.root / "labels" / f"{second}.csv").write_text("nonsense")
    press(page, "r")
    says(page, "#saved", "refused")
    shows(page, "#image-name", second)


def test_a_set_with_no_classes_gets_none(visit, squares, tmp_path):
    image, objects = draw_squares(faintest=250)
    write_sample(tmp_path / "data", "a", image, Objects.of(objects.xy))
    page = visit(tmp_path / "data")
    click(page, (80, 80))
    shows(page, "#dot-count", "25")
    assert stored(page)[0].class_ids is None
    assert edgecount.evaluate(load(squares), tmp_path / "data").summary["classes"] == {}


def test_classes_keep_their_keys_after_a_restart(page, visit, park):
    for name in ("zebra", "unused", "Zebra"):
        page.get_by_label("New class").fill(name)
        press(page, "Enter")
    press(page, "4")
    click(page, (80, 80))
    saved(page)
    shows(visit(park), "#classes span", ["red", "green", "blue", "zebra", "unused"])


def test_the_panel_never_shows_another_images_state(visit, site, park, monkeypatch):
    def slowly(counter, image, count=Counter.count, **options):
        assert image.stem != "c" or counted.wait(120)
        return count(counter, image, **options)

    def is_blank():
        shows(page, "#dot-count", "–")
        shows(page, "#review", "Mark as reviewed")
        expect(page.locator("#review")).to_be_disabled()

    counted = threading.Event()
    (park / "b.png").write_text("no picture")
    page = visit(park, FIRST)
    page.studio.do({"type": "Review", "image": "a"})
    page.studio.counts.result("c")
    monkeypatch.setattr(Counter, "count", slowly)
    del page.studio.counts.results["c"]
    try:
        for name, sign, text in (("b", "#empty", "b.png"), ("c", "#busy", "Counting this")):
            page.click(f"#images [title={name}]")
            says(page, sign, text)
            is_blank()
            page.click("#images [title=a]")
            shows(page, "#review", "✓ Reviewed")
    finally:
        counted.set()
    site.context.set_offline(True)
    page.click("#images [title=c]")
    says(page, "#saved", "No connection")
    is_blank()
    site.context.set_offline(False)
    shows(page, "#dot-count", "24")


def test_two_tabs_lose_nothing_of_each_other(page, site):
    other = ready(site.open(place=FIRST))
    shows(other, "#dot-count", "24")
    click(other, (80, 80))
    saved(other)
    click(page, (160, 80))
    assert len(stored(page)[0].points) == 26
