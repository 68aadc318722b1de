"""One server and one browser for the studio's pages, and a person's hands on them."""

import socket
import threading

import waitress
from playwright.sync_api import expect

from edgecount.apps.studio.server import create_app

PATIENCE = 60_000  # milliseconds; a busy machine must not fail a test


class Site:
    """It serves whichever blueprint was given last, at one port, as a restarted studio would."""

    def __init__(self, browser):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port, self._starts = self._listener.getsockname()[1], 0
        self._server = waitress.create_server(self._answer, sockets=[self._listener], threads=8)
        threading.Thread(target=self._server.run, daemon=True).start()
        self.context = browser.new_context(viewport={"width": 1280, "height": 800})
        self.context.set_default_timeout(PATIENCE)
        self.context.on("weberror", lambda event: self.faults.append(event.error.stack))
        self.context.on("request", self._check)
        self.faults = []

    def serve(self, blueprint):
        self._starts += 1
        self._app = create_app(blueprint, f"token{self._starts}", self._port)
        self.address = f"http://127.0.0.1:{self._port}/token{self._starts}/"

    def open(self, blueprint=None, place=""):
        """A new tab. With no blueprint, it shows the last one."""
        if blueprint:
            self.serve(blueprint)
        page = self.context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(self.address + place)
        return page

    def clear(self):
        """No script may have failed, and nothing may have been fetched from elsewhere."""
        for page in self.context.pages:
            page.close()
        self.context.set_offline(False)
        faults, self.faults = self.faults, []
        assert not faults, faults

    def close(self):
        self._server.trigger.pull_trigger(self._server.close)

    def _answer(self, environ, start_response):
        return self._app(environ, start_response)

    def _check(self, request):
        if not request.url.startswith((f"http://127.0.0.1:{self._port}/", "data:")):
            self.faults.append(request.url)


def on_screen(page, point):
    find = """async (point) => {
        const { map, at } = await import("./static/view.js");
        const box = map.getContainer().getBoundingClientRect();
        const { x, y } = map.latLngToContainerPoint(at(point));
        return [box.left + x, box.top + y];
    }"""
    return page.evaluate(find, [float(value) for value in point])


def click(page, *points, **options):
    for point in points:
        page.mouse.click(*on_screen(page, point), **options)


def drag(page, start, end):
    page.mouse.move(*on_screen(page, start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, end), steps=2)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, selector, text):
    expect(page.locator(selector)).to_have_text(text)


def says(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def saved(page):
    shows(page, "#saved", "All changes saved")


def ready(page):
    """Wait until the image is in its place."""
    page.wait_for_selector(".leaflet-tile-loaded", state="attached")
    return page
