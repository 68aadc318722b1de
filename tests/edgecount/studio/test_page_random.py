"""Random edits, undos, reloads and dropped connections, against a plain model of the work.

STUDIO_SEED and STUDIO_STEPS choose another or a longer run.
"""

import os
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest
from playwright.sync_api import expect

import edgecount
from browsing import click, drag, press, ready, saved, says, shows
from edgecount.data import read_dataset, write_sample
from edgecount_runtime import Objects, load
from edgecount_runtime.zones import read_zones
from squares import CLASSES, draw_squares

SEED, STEPS = int(os.environ.get("STUDIO_SEED", 0)), int(os.environ.get("STUDIO_STEPS", 24))
IMAGES = "a", "b"
PLACES = [(x, y) for x in (40, 120, 200) for y in (40, 120, 200)]  # each has a square


@dataclass(frozen=True)
class Work:
    dots: frozenset  # of image and place
    painted: frozenset = frozenset()  # likewise
    unreviewed: frozenset = frozenset()
    zones: tuple = ()  # of name and place

    def visible(self, image):
        return sorted(place for own, place in self.dots - self.painted if own == image)


class User:
    """Acts on the page, and keeps what the work should then be."""

    def __init__(self, page, work):
        self.page, self.random, self.names = page, random.Random(SEED), 0
        self.past, self.work, self.future = [], work, []
        self.image = "a"

    def go(self, tab, image):
        self.image = image
        switch(self.page, f"nav [data-tab={tab}]", f"#images [title={image}]")
        if tab == "labels":
            shows(self.page, "#dot-count", str(len(self.work.visible(image))))
        ready(self.page)

    def did(self, **changes):
        self.past.append(self.work)
        self.work, self.future = replace(self.work, **changes), []

    def dot(self):
        free = [place for place in PLACES if (self.image, place) not in self.work.painted]
        spot = self.image, self.random.choice(free)
        press(self.page, "d")
        click(self.page, spot[1], button="right" if spot in self.work.dots else "left")
        self.did(dots=self.work.dots ^ {spot})

    def paint(self):
        spot = self.image, (place := self.random.choice(PLACES[:6]))
        press(self.page, "e" if spot in self.work.painted else "i")
        drag(self.page, place, (place[0] + 6, place[1]))
        self.did(painted=self.work.painted ^ {spot})

    def clear(self):
        others = frozenset(spot for spot in self.work.dots if spot[0] != self.image)
        if others == self.work.dots:
            return self.dot()
        self.page.click("#clear")
        return self.did(dots=others, unreviewed=self.work.unreviewed | {self.image})

    def zone(self):
        x, y = place = self.random.choice(PLACES)
        press(self.page, "z")
        click(
            self.page,
            *[(x + dx, y + dy) for dx, dy in ((-30, -30), (30, -30), (30, 30), (-30, 30))],
        )
        press(self.page, "Enter")
        taken = [name for name, _ in self.work.zones]
        name = next(f"zone-{n}" for n in range(1, 99) if f"zone-{n}" not in taken)
        self.did(zones=(*self.work.zones, (name, place)))

    def change_zone(self):
        if not self.work.zones:
            return self.zone()
        zones = list(self.work.zones)
        self.page.locator("#shapes button").nth(number := self.random.randrange(len(zones))).click()
        if self.random.random() < 0.5:
            self.page.click("#remove")
            del zones[number]
        else:
            self.names += 1
            zones[number] = f"name {self.names}", zones[number][1]
            self.page.fill("#shape [name=name]", zones[number][0])
            press(self.page, "Enter", "Escape")
        return self.did(zones=tuple(zones))

    def step(self, way):
        source, target = (self.past, self.future) if way == "undo" else (self.future, self.past)
        expect(self.page.locator(f"#{way}")).to_be_enabled(enabled=bool(source))
        if source:
            self.page.click(f"#{way}")
            target.append(self.work)
            self.work = source.pop()

    def act(self):
        edits = {"labels": [self.dot, self.paint, self.dot, self.paint, self.clear]}
        edits["zones"] = [self.zone, self.change_zone]
        self.go(
            tab := self.random.choice(["labels", "labels", "zones"]), self.random.choice(IMAGES)
        )
        way = self.random.choice(["undo", "undo", "redo", None, None, None, None])
        mishap = self.random.choice(["offline", "unanswered", "reload", None, None])
        if mishap == "offline":
            self.page.context.set_offline(not way)
        elif mishap:
            self.page.route("**/commands*", _unanswered if mishap == "unanswered" else _lost)
        before = self.work, len(self.past)
        if way:
            self.step(way)
        else:
            self.random.choice(edits[tab])()
        if mishap and before != (self.work, len(self.past)) and (mishap != "offline" or not way):
            says(self.page, "#saved", "not saved")
        if mishap == "reload":
            self.page.reload()
        self.page.context.set_offline(False)
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate("dispatchEvent(new Event('online'))")  # or it would wait a second
        saved(self.page)


def switch(page, *buttons):
    """With no pointer, which would cost several frames a button. Other tests click them."""
    for button in buttons:
        page.dispatch_event(button, "click")


def _lost(route):
    route.abort()


def _unanswered(route):
    route.fetch()
    route.abort()


def check(user, root, counter):
    page, work = user.page, user.work
    samples = read_dataset(root).split("all")
    for sample, image in zip(samples, IMAGES, strict=True):
        assert sorted(map(tuple, np.round(sample.points, -1))) == work.visible(image)
        assert sample.model_labelled == (image in work.unreviewed)
    user.go("labels", image := page.inner_text("#image-name"))
    shows(page, "#review", "Mark as reviewed" if image in work.unreviewed else "✓ Reviewed")
    row = edgecount.evaluate(counter, root).per_image[IMAGES.index(image)]
    page.check("#show-found")
    says(page, "#model-count", "counts")
    shown = float(page.inner_text("#model-count").split()[2].rstrip(","))
    assert shown == pytest.approx(row["count"], abs=0.051)

    switch(page, "nav [data-tab=zones]")
    shows(page, "#shapes span", [name for name, _ in work.zones])
    file = root / "zones.geojson"
    assert file.exists() == bool(work.zones)
    if work.zones:
        middles = [
            np.reshape(z.shape.bounds(), (2, 2)).mean(axis=0) for z in read_zones(file).zones
        ]
        assert np.allclose(middles, [place for _, place in work.zones], atol=2)
        zones = counter.count(samples[IMAGES.index(image)].image, zones=file).zones
        expect(page.locator("#shapes")).to_have_attribute("aria-busy", "false")
        shown = map(float, page.locator("#shapes output").all_inner_texts())
        counted = [zones[name]["count"] for name, _ in work.zones]
        assert list(shown) == pytest.approx(counted, abs=0.051)


def test_the_page_the_disk_and_the_commands_agree(visit, squares, tmp_path):
    root = tmp_path / "data"
    for seed, image in enumerate(IMAGES):
        pixels = draw_squares(240, 240, seed, faintest=250)[0]
        write_sample(root, image, pixels, Objects.of(PLACES[::2]), CLASSES)
    work = Work(frozenset((image, place) for image in IMAGES for place in PLACES[::2]))
    user = User(visit(root), work)
    with load(squares) as counter:
        for _ in range(STEPS):
            user.act()
            check(user, root, counter)
