"""The chromium on PATH, driven by playwright, and kept from reaching beyond this machine."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    # For requests that no page makes, and that `route` therefore never sees.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
]


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme in ("file", "data", "blob") or parts.hostname in ("127.0.0.1", "localhost")


@dataclass
class Chromium:
    browser: Browser
    # Addresses that a page asked for and was refused.
    outside: list[str] = field(default_factory=list)

    def page(self, **options):
        """With cookies of its own, as for another person. `options` are `new_context`'s."""
        context = self.browser.new_context(
            **{"viewport": LAPTOP, "service_workers": "block"} | options
        )
        context.route(lambda url: not is_local(url), self._refuse)
        # Asked for this, a Label Studio server fetches a file from the internet.
        context.route("**/heidi-tips*", lambda route: route.abort())
        return context.new_page()

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "These tests need chromium on PATH: apt-get install chromium."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        try:
            yield Chromium(browser)
        finally:
            browser.close()
