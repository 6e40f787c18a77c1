"""Runs a page's server beside a test, and draws on its recording view."""

import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from fiveshot.review.page.server import PageServer


@contextmanager
def running(page, routes):
    server = PageServer(page, routes)
    thread = threading.Thread(target=server.run)
    thread.start()

    def stop():
        server.stop()
        thread.join()

    try:
        yield server.address, stop
    finally:
        stop()


def point(page, across, up):
    """A place on the recording, by its shares of the view."""
    expect(page.locator(".main img")).to_be_visible()
    field = page.locator(".main .field").bounding_box()
    return field["x"] + across * field["width"], field["y"] + (1 - up) * field["height"]


def drag(page, first, last):
    page.mouse.move(*point(page, *first))
    page.mouse.down()
    page.mouse.move(*point(page, *last), steps=2)
    page.mouse.up()
