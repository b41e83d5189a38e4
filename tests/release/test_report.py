import json
import shutil
from contextlib import chdir

import pytest

from curation.records.params import load_params
from curation.stages import report
from tests.browser import chromium
from tests.pipeline.support import run_stages, write_problems

HOSTILE = "If a<b then </script><script>window.ran = 1</script> <!-- \u2028 costs $title."


@pytest.fixture(scope="module")
def processed(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("report")
    write_problems(workspace)
    row = {"id": "<img src=x>", "problem": HOSTILE}
    (workspace / "raw/problems/odd.jsonl").write_text(json.dumps(row))
    (workspace / "params.yaml").write_text("verify: {jobs: 1}\nrelease: {name: 'A <b> $set'}")
    run_stages(workspace)
    with chdir(workspace):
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
        assert page.inner_text("#shown") == "1 of 1"
        assert "Counterexample: x =" in page.inner_text("article")

        page.select_option("#group", "train")
        page.fill("#query", r"BOUND \sqrt")
        page.evaluate("document.fonts.ready")
        root, inside = (page.locator(f"msqrt{p}").first.bounding_box() for p in ("", " mi"))
        assert inside["x"] - root["x"] > 5
        assert (faults, browser.outside) == ([], [])
