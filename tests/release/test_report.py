import json
import shutil
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from curation.ledger.files import LEDGER, append
from curation.records.params import load_params
from curation.records.reviews import Decision
from curation.stages import report
from tests.browser import chromium
from tests.pipeline.support import lines, run_stages, write_problems

TIME = "2026-01-02T03:04:05Z"
HOSTILE = "If a<b then </script><script>window.ran = 1</script> <!-- \u2028 costs $title."
HANDOUT = """\
---
author: Zoë Quill
title: Divisors
---
## Problem

Find all primes $p$ such that
$p + 2$ is a square.
"""
SETTINGS = """\
verify: {jobs: 1}
release: {name: 'A <b> $set'}
sources: {files: {mined.jsonl: {where: {topic: algebra}}}}
"""


@pytest.fixture(scope="module")
def processed(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("report")
    write_problems(workspace)
    row = {"id": "<img src=x>", "problem": HOSTILE}
    (workspace / "raw/problems/odd.jsonl").write_text(json.dumps(row))
    (workspace / "raw/problems/week.md").write_text(HANDOUT, "utf-8")
    mined = [{"problem": f"LEFT-OUT row {n}", "topic": "geometry"} for n in range(3)]
    (workspace / "raw/problems/mined.jsonl").write_text("\n".join(map(json.dumps, mined)))
    for leftover in ("week.md~", "week.pdf", "week.aux", "#week.md#"):
        (workspace / "raw/problems" / leftover).write_text("Prove that $2 > 1$.")
    (workspace / "params.yaml").write_text(SETTINGS)
    run_stages(workspace)
    with chdir(workspace):
        rejection = Decision(
            1, "false", "0" * 32, "<i>@x.org", "reject", TIME, reason="Too <b>easy."
        )
        append(LEDGER, [rejection])
        report.run(load_params())
    return workspace / "processed"


def test_the_plots_count_train_and_dev_alone(processed):
    def bars(name):
        data = json.loads((processed / f"plots/{name}.json").read_text())
        return {bar["label"]: bar["count"] for bar in data["bars"]}

    released = json.loads((processed / "funnel.json").read_text())["items"]
    assert sum(bars("evidence").values()) == released["train"] + released["dev"]
    assert "8642" not in str(bars("constants"))
    assert bars("funnel")["release"] == 5


def test_filtered_rows_are_counted_and_not_listed(processed):
    page, text = ((processed / f"report.{kind}").read_text("utf-8") for kind in ("html", "txt"))
    assert '<td class="n">3</td><th>Left out by your filters' in page
    assert "3  filtered" in text
    assert "mined" not in page + text
    assert [row["reason"] for row in lines(processed / "set_aside.jsonl")].count("filtered") == 3


def test_leftovers_take_one_line_and_count_as_no_problems(processed):
    text = (processed / "report.txt").read_text("utf-8")
    assert "Skipped 4 backups and build leftovers: #week.md#, week.aux, week.md~, week.pdf" in text
    assert text.count("week.aux") == 1


def test_the_page_leads_with_what_to_do_and_says_who_decided(processed):
    top = (processed / "report.html").read_text("utf-8").partition("<h1>")[2]
    order = ["Not an inequality", "Waiting for review", "is a draft", "What review did", "<figure"]
    assert sorted(order, key=top.index) == order
    assert "Could not be read" in top
    assert "&lt;i&gt;@x.org rejected" in top
    assert "Too &lt;b&gt;easy." in top


@pytest.mark.slow
def test_the_page_works_alone_in_a_browser(processed, tmp_path):
    alone = shutil.copy(processed / "report.html", tmp_path)
    with chromium() as browser:
        page, faults = browser.page(), []
        page.on("pageerror", faults.append)
        page.goto(f"file://{alone}")
        assert page.inner_text("h1") == "A <b> $set 0.1.0"
        assert page.locator("#charts figure").count() == 4

        page.fill("#query", "img")
        assert "</script><script>window.ran = 1</script> <!--" in page.inner_text("article")
        assert page.evaluate("window.ran") is None

        page.click("text=1 wrong/counterexample")
        expect(page.locator("#shown")).to_have_text("1 of 1")
        assert "Counterexample: x =" in page.inner_text("article")
        assert "<i>@x.org: reject" in page.inner_text("article")

        # The filter that the click set does not outlast a new search.
        for query in ("zoe quill", "Divisors", "PRIMES square", "raw/problems/week.md:8"):
            page.select_option("#group", "train")
            page.fill("#query", query)
            expect(page.locator("#shown")).to_have_text("1 of 1")
            assert "Zoë Quill" in page.inner_text("article")
        page.select_option("#group", "train")
        page.click('text=The filter "train" hides 1 more')
        expect(page.locator("article")).to_have_count(1)

        page.fill("#query", r"BOUND \sqrt")
        page.evaluate("document.fonts.ready")
        root, inside = (page.locator(f"msqrt{p}").first.bounding_box() for p in ("", " mi"))
        assert inside["x"] - root["x"] > 5
        assert (faults, browser.outside) == ([], [])
