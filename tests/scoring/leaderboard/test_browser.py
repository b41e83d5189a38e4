"""The site in a real browser, built with the real step checker."""

import json
import threading
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from curation.runtime.workers import Workers
from tests.browser import LAPTOP, chromium
from tests.pipeline.conftest import built  # noqa: F401
from tests.scoring.leaderboard.support import (
    DEV,
    FALSE_STEP,
    HOSTILE,
    files_of,
    ranking,
    responses,
    run,
    save,
    write_release,
)

pytestmark = pytest.mark.slow
PHONE = {"width": 360, "height": 740}
WIDE = "$$\\frac{" + "+".join("x" * 80) + "}{2}$$"
NAMES = ["--name", HOSTILE, "--name", "made-up"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("leaderboard")):
        write_release()
        save("a.json", responses(DEV, text=f"{FALSE_STEP}\n\n{HOSTILE}\n\n{WIDE}"))
        save("b.json", responses(DEV[:3], lambda n: n == 0))
        run("a.json", "b.json", *NAMES)
    return folder


@pytest.fixture(params=["file", "sub-path"])
def address(request, folder):
    if request.param == "file":
        yield (folder / "site").as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site"
        server.shutdown()


def test_a_reader_sorts_compares_and_searches(address):
    with chromium() as browser:
        page = browser.page(viewport=LAPTOP if address.startswith("http") else PHONE)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: faults.append(line.text))

        def check_page():
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert page.evaluate("window.hit") is None and not page.locator("img").count()

        page.goto(f"{address}/index.html")
        first = page.locator("#dev tbody bdi").first
        expect(first).to_have_text(HOSTILE)
        page.get_by_role("button", name="Right and no refuted step").click()
        expect(first).to_have_text("made-up")
        page.get_by_role("button", name="Right and no refuted step").click()
        expect(first).to_have_text(HOSTILE)
        check_page()

        page.get_by_role("link", name="Items").click()
        expect(page.locator("#shown")).to_have_text("Showing 20 of 64.")
        page.click("#more")
        expect(page.locator("article")).to_have_count(40)
        page.locator("article").first.get_by_role("button", name="Schur").click()
        expect(page.locator("#shown")).to_have_text("Showing 20 of 22.")
        page.fill("#query", "a+b 1557")
        expect(page.locator("article .id")).to_have_text(["train057"])
        page.reload()
        expect(page.locator("article footer")).to_have_text(["A made-up author · Licence: CC0-1.0"])
        page.click("#clear")
        expect(page.locator("#shown")).to_have_text("Showing 20 of 64.")
        check_page()

        page.get_by_role("link", name="The models’ responses").first.click()
        cards = page.locator(".response")
        expect(cards).to_have_count(2)
        left, right = (card.bounding_box() for card in cards.all())
        assert left["y"] == right["y"] and left["x"] < right["x"]
        expect(cards.first).to_contain_text(HOSTILE)
        expect(page.locator(".refuted .witness")).to_contain_text("a = ")
        expect(page.locator(".refuted")).not_to_contain_text("settles")
        page.click(".jump")
        check_page()
        page.get_by_label("made-up").uncheck()
        expect(cards.last).to_be_hidden()
        assert not faults and not browser.outside


def test_a_second_build_starts_no_worker_and_gives_the_same_bytes(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(Workers, "run", lambda *_, **__: pytest.fail("A step was checked again."))
    run("a.json", "b.json", *NAMES, out="again")
    assert files_of("again") == files_of()


def test_a_built_release(built, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    release = built / "processed" / "release"
    dev = json.loads((release / "json" / "dev.json").read_text())
    run(save("gold.json", responses(dev)), "--release", release)
    assert ranking("dev")[0].startswith("1 gold 100.0%")
    assert any(row.startswith("Blind guess") for row in ranking("dev"))
