import json
from pathlib import Path

import pytest
import yaml

from curation.records.steps import Step
from curation.scoring.leaderboard import results
from curation.scoring.records import Checked
from tests.scoring.leaderboard.support import (
    DEV,
    HOSTILE,
    TEST,
    files_of,
    ranking,
    responses,
    run,
    save,
    unpacked,
    write_release,
    wrong,
)


@pytest.fixture(autouse=True)
def _workspace(tmp_path, monkeypatch):
    """Workers take seconds to start, so only test_browser.py runs the real step checker."""

    def check(given, _label):
        false = Checked((Step("FALSE", 0, "refuted", "It fails.", {"a": "41/43"}),))
        return {name: false if "FALSE" in r.response else Checked() for name, r in given.items()}

    monkeypatch.setattr(results, "check_cached", check)
    monkeypatch.chdir(tmp_path)
    write_release()


def test_a_model_has_a_dev_and_a_test_file_and_cannot_rise_by_leaving_items_out():
    save("toy-dev.json", responses(DEV[:1], text="FALSE") + responses(DEV[1:], lambda n: n < 2))
    save("toy/test.json", responses(TEST, lambda n: n < 30))
    warned = run("toy-dev.json", "toy/test.json", save("few.json", responses(DEV[:1])))
    assert "few.json: no response to 3 dev items" in warned
    toy, shortcut, equal, blind, few = ranking("dev")
    assert toy.startswith("1 toy 75.0% 3 of 4 CI 30–95% 50.0% 2 of 4")
    assert few.startswith("2 few 3 of 4 missing, counted as wrong 25.0% 1 of 4")
    assert blind.startswith("Blind guess") and "50.0% 2 of 4" in blind
    assert "75.0%" in shortcut and equal.startswith("Equal variables")
    assert [row[:20] for row in ranking("test")] == ["1 toy 75.0% 30 of 40"]
    assert ">a = 41/43<" in unpacked()


def test_the_site_holds_nothing_of_the_test_items_and_is_the_same_for_another_key():
    def right(n):
        return n % 5 < 3

    given = save("toy.json", responses(TEST, right, "A secret thought.") + responses(DEV))
    run(given)
    text = unpacked()
    assert "The dev solution" in text and "The train solution" in text
    assert "By category" in text.partition('id="test-plots"')[2].partition("</section>")[0]
    for secret in ("7654", "test0", "secret thought", "test solution", "8765432", "twin", "dev098"):
        assert secret not in text
    # In each pair, the two items are in the same groups, and swap their marks.
    other = list(TEST)
    for was_right, was_wrong in ((0, 24), (1, 13)):
        other[was_right] = TEST[was_right] | {"answer": ("$C = 6$", "(A) $\\leq$")[was_right]}
        other[was_wrong] = TEST[was_wrong] | {"answer": wrong(TEST[was_wrong])}
    write_release(Path("other"), other)
    run(given, "--release", "other/release", out="again")
    assert files_of("again") == files_of()


def test_a_file_that_answers_few_test_items_gets_no_score():
    silent = [row | {"response": "I pass."} for row in responses(TEST[3:])]
    run(save("probe.json", responses(TEST[:3]) + silent))
    assert ranking("test") == ["probe under 10 readable answers withheld withheld no steps found"]
    assert 'href="responses.html"' not in unpacked()


def test_responses_to_another_version_are_marked_or_refused():
    rows = responses(DEV)
    rows[0]["problem"] += " Also, a > b."
    rows[3]["data_id"] = "old"
    assert "another version" in run(save("toy.json", rows))
    (toy,) = (row for row in ranking("dev") if " toy " in row)
    assert "2 responses made for another version 50.0%" in toy
    assert unpacked().count("Made for another version") == 2
    for stale in (rows[:1], rows[3:]):
        assert "another version" in run(save("toy.json", stale), code=2)


def test_test_responses_need_the_key_of_their_release():
    given = save("toy.json", responses(TEST))
    write_release(Path("other"), TEST[1:])
    assert "test items differ" in run(given, "--key", "other/key", code=2)
    Path("processed/key").rename("kept")
    assert "Give --key" in run(given, code=2)
    run(given, "--key", "kept")


def test_without_a_release_all_files_are_held_to_the_items_of_all():
    own = [
        item | row | {"data_id": n}
        for n, (row, item) in enumerate(zip(responses(DEV), DEV, strict=True))
    ]
    assert "own `answer`" in run(save("all.json", own), save("one.json", own[:1]))
    assert ranking("dev")[-1].startswith("2 one 3 of 4 missing") and "By category" in unpacked()
    assert "The train solution" not in unpacked()
    forged = save("one.json", [own[0] | {"answer": "$C = 1$"}])
    assert "differ in the problem or the answer of `0`" in run("all.json", forged, code=2)
    run("all.json", forged, "--key", "all.json")
    assert ranking("dev")[-1].startswith("2 one 3 of 4 missing, counted as wrong 25.0%")
    run(save("all.json", [row | {"data_split": "test"} for row in own]))
    assert "2000" not in unpacked().replace("w3.org/2000", "")


def test_names_titles_and_responses_stay_text():
    given = save("<b>&.json", responses(DEV, text=HOSTILE + f" $\\text{{{HOSTILE}}}$"))
    run(given)
    assert "&lt;b&gt;&amp;" in unpacked()
    title = f"---\nsdk: docker\n{HOSTILE}"
    run(given, "--name", f"../{HOSTILE}", "--title", title, "--note", HOSTILE, out="named")
    header = yaml.safe_load(Path("named/README.md").read_text().split("---\n")[1])
    assert header["sdk"] == "static"
    Path("named/README.md").unlink()
    assert "<img" not in unpacked("named") and "<script>" not in unpacked("named")


def test_a_rebuild_drops_a_model_and_keeps_the_owners_files():
    one, two = (save(f"{name}.json", responses(DEV)) for name in ("kept", "dropped"))
    run(one, two)
    run(two, one, out="swapped")
    assert files_of() == files_of("swapped") and ".nojekyll" in files_of()
    own = dict.fromkeys(("README.md", "CNAME", "assets/0123456789abcdef.js"), b"mine")
    for name, content in own.items():
        Path("site", name).write_bytes(content)
    run(one)
    run(one, out="fresh")
    assert files_of() == files_of("fresh") | own
    run(save("tested.json", responses(TEST)))
    assert "responses.html" not in files_of()


@pytest.mark.parametrize(
    ("arguments", "out", "message"),
    [
        (["a.json"], "mine", "mine/index.html is not a leaderboard's"),
        (["a.json"], "a.json", "which is a file"),
        (["a.json"], "processed", "would be published"),
        (["runs/test.json"], "runs", "would be published"),
        (["a.json", "runs/a.json"], "site", "Tell them apart with --name"),
        (["a.json", "runs/a.json", "--name", "x"], "site", "once for each file"),
        (["a.json", "--name", " "], "site", "give a --name"),
        (["a.json", "--release", "runs"], "site", "is no release"),
    ],
)
def test_refusals(arguments, out, message):
    for name, items in {"a.json": DEV, "runs/a.json": DEV, "runs/test.json": TEST}.items():
        save(name, responses(items))
    save("mine/index.html", "mine")
    assert message in run(*arguments, out=out, code=2)
    assert json.loads(Path("mine/index.html").read_text()) == "mine"
    assert not Path("site").exists()
