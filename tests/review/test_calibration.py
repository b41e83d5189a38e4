"""Calibrating the judges: the arithmetic, and the round trip through the real server."""

import json
import uuid
from pathlib import Path

import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.review.studio.push import push as push_reviews
from curation.scoring.calibration.labels import LABELS, Label, append_labels, read_labels
from curation.scoring.calibration.sample import Judged, draw
from curation.scoring.records import JUDGES
from tests.browser import chromium
from tests.review.syncing import Person
from tests.review.test_browser import BLOCK, HOSTILE, check_typesetting, log_in

pytestmark = pytest.mark.slow

PROBLEM = r"Let $x>0$. Find the largest $C$ such that $x+\frac1x\ge C\sqrt{2}$."
FILE = "judged.jsonl"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(studio, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_URL", studio.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", studio.token)
    return ("--project", f"Calibration {uuid.uuid4().hex[:8]}")


def calibrate(*arguments, code=0):
    done = CliRunner().invoke(app, ["calibrate", *arguments], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def row(response, outcome="pass"):
    """`outcome` is the toy-case judge's. The others pass it."""
    judgements = [
        {"judge": judge, "outcome": outcome if judge == "toy_case" else "pass"}
        | {"quote": "SECRET quote", "reason": "SECRET reason"}
        for judge in JUDGES
    ]
    given = {"data_id": "1", "problem": PROBLEM, "type": "bound", "response": response}
    return given | {"judgements": judgements}


def write(*rows):
    Path(FILE).write_text("".join(json.dumps(each) + "\n" for each in rows))


def key(response):
    return Judged(PROBLEM, response, {}).key


def faults(*present):
    return {judge: judge in present for judge in JUDGES}


def label(response, toy_case, reviewer="first@example.org", day=1):
    time = f"2026-01-{day:02}T00:00:00.000000Z"
    said = faults("toy_case") if toy_case else faults()
    return Label(key(response), reviewer, said, time, uuid.uuid4().hex)


def result(*present):
    return [
        {"from_name": judge, "to_name": "page", "type": "choices"}
        | {"value": {"choices": ["present" if judge in present else "absent"]}}
        for judge in JUDGES
    ]


def report():
    return json.loads(calibrate("report", FILE, "--json"))


def number_of(pushed):
    return int(pushed.rpartition("/projects/")[2].partition("/")[0])


def test_rates_come_from_undisputed_judged_responses_alone():
    cells = [("fail", True)] * 3 + [("fail", False)] + [("pass", True)] * 2 + [("pass", False)] * 4
    cells += [("not_judged", True), ("not_judged", False), ("fail", True)]
    write(*(row(str(n), outcome) for n, (outcome, _) in enumerate(cells)), row("unlabelled"))
    labels = [label(str(n), present, day=2) for n, (_, present) in enumerate(cells)]
    labels += [label("12", False, "second@example.org"), label("1", True, "second@example.org")]
    # A reviewer's earlier word, merged in later; and another model's response to the same problem.
    labels += [label("0", False, "First@example.org", day=1), label("another", True)]
    append_labels(LABELS, labels)

    measured = report()
    judges = measured.pop("judges")
    assert judges["toy_case"] == {
        **{"precision": 3 / 4, "recall": 3 / 5, "f1": pytest.approx(2 / 3)},
        **{"true_positives": 3, "false_positives": 1, "false_negatives": 2, "true_negatives": 4},
        **{"disputed": 1, "not_judged": 2},
    }
    assert measured == {
        **{"responses": 14, "labelled": 13, "labelled_by_several": 2},
        **{"reviewers": 2, "labelled_elsewhere": 1},
    }
    table = [" ".join(line.split()) for line in calibrate("report", FILE).splitlines()]
    assert "toy_case 0.75 0.60 0.67 3 1 2 4 1 2" in table
    assert "computation - - - 0 0 0 13 0 0" in table


def test_without_labels_nothing_is_claimed():
    write(row("one", "fail"))
    append_labels(LABELS, [label("one, reworded", True)])
    said = calibrate("report", FILE)
    assert "Nothing is measured" in said and "F1" not in said
    assert "the labels of 1 response" in said
    assert report()["judges"] == {}


def test_the_sample_depends_on_the_seed_and_not_on_order_or_verdicts():
    def drawn(responses, outcome, size, seed):
        judged = [Judged(PROBLEM, str(each), {"toy_case": outcome}) for each in responses]
        return [each.response for each in draw(judged, size, seed)]

    sample = drawn(range(100), "pass", 10, 0)
    assert len(set(sample)) == 10
    assert drawn(reversed(range(100)), "fail", 20, 0)[:10] == sample
    assert set(drawn(range(100), "pass", 10, 1)) != set(sample)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "holds no responses"),
        ([[]], f"{FILE}:1"),
        ([row("a"), row("b", "maybe")], f"{FILE}:2"),
        ([row("a"), row("a", "fail")], "twice, with different verdicts"),
        ([row("a") | {"judgements": row("a")["judgements"] * 2}], "two verdicts of one judge"),
    ],
)
def test_a_bad_file_is_refused(rows, message):
    write(*rows)
    assert message in calibrate("report", FILE, code=2)


def test_labels_of_a_newer_format_stop_the_report():
    write(row("a"))
    append_labels(LABELS, [label("a", True)])
    path = LABELS / "labels.jsonl"
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    assert "labels.jsonl:1 has format 2" in calibrate("report", FILE, code=2)


def test_round_trip(studio, project):
    names = ("agreed", "skipped", "drafted", "twice", "overwritten", "malformed", "edited")
    write(
        *(row(name, "fail") for name in names),
        row("half a pair \ud800 and \0"),
        row("agreed", "fail"),
    )
    assert "3 new, 0 already" in calibrate("push", FILE, "--size", "3", *project)
    assert "5 new, 3 already" in calibrate("push", FILE, *project)
    pushed = calibrate("push", FILE, *project)
    assert "0 new, 8 already" in pushed

    first, second = (
        Person(studio.url, studio.add_reviewer(f"{name}@example.org"))
        for name in ("first", "second")
    )
    stored = first.tasks(number_of(pushed))
    assert len(stored) == 8
    assert {name for each in stored for name in each["data"]} == {"key", "page", "seal"}
    assert "SECRET" not in json.dumps(stored) and not any(each["predictions"] for each in stored)
    by_key = {each["data"]["key"]: each for each in stored}
    task = {name: by_key[key(name)]["id"] for name in names}

    first.submit(task["agreed"], result("toy_case"))
    changeable = second.submit(task["agreed"], result("toy_case"))
    first.submit(task["skipped"], result("toy_case"), was_cancelled=True)
    first.call("POST", f"/api/tasks/{task['drafted']}/drafts", {"result": result("toy_case")})
    first.submit(task["twice"], result())
    first.submit(task["twice"], result("toy_case"))
    second.update(first.submit(task["overwritten"], result()), result("toy_case"))
    first.submit(task["malformed"], result()[:3])
    second.submit(task["malformed"], [result()[0] | {"value": {"choices": ["?"]}}, *result()[1:]])
    first.submit(task["edited"], result("toy_case"))
    altered = by_key[key("edited")]["data"] | {"page": "Another text."}
    first.call("PATCH", f"/api/tasks/{task['edited']}/", {"data": altered})

    pulled = calibrate("pull", *project)
    assert f"3 new, 0 already in {LABELS}, 6 not counted" in pulled
    for cause in ("skipped", "second annotation", "saved over", "yes or no", "was edited"):
        assert cause in pulled
    assert [(each.response, each.reviewer, each.faults) for each in read_labels(LABELS)] == [
        (key("agreed"), first.email, faults("toy_case")),
        (key("agreed"), second.email, faults("toy_case")),
        (key("twice"), first.email, faults()),
    ]
    toy_case = report()["judges"]["toy_case"]
    assert (toy_case["precision"], toy_case["recall"]) == (0.5, 1)

    before = (LABELS / "labels.jsonl").read_bytes()
    second.update(changeable, result())
    assert "1 new, 2 already" in calibrate("pull", *project)
    assert (LABELS / "labels.jsonl").read_bytes().startswith(before)
    assert report()["judges"]["toy_case"]["disputed"] == 1
    assert "1 new, 7 already" in calibrate("push", FILE, *project)


def test_a_review_project_is_left_alone(studio, project, tmp_path):
    write(row("a"))
    push_reviews(studio.connection, [], project[1], tmp_path / "reviews")
    assert "not made by `curate calibrate push`" in calibrate("push", FILE, *project, code=2)
    assert "has no calibration project" in calibrate("pull", *project, code=2)


def test_a_reviewer_labels_by_keyboard(studio, project, tmp_path):
    write(row(f"### Step 1\n{BLOCK}\n\nThe answer is $C=\\boxed{{\\sqrt2}}$.\n\n{HOSTILE}", "fail"))
    number = number_of(calibrate("push", FILE, *project))
    with chromium() as browser:
        page = log_in(browser, studio.url, studio.add_reviewer("first@example.org"))
        page.set_default_timeout(60_000)
        page.goto(f"{studio.url}/projects/{number}/data")
        page.get_by_text("Label All Tasks").click()
        page.get_by_text("What counts as each fault").click()
        page.get_by_text("The fault: a general claim").wait_for()
        page.wait_for_timeout(1000)  # Label Studio binds its keys after it draws.
        check_typesetting(page)
        for digit in "2358":
            page.keyboard.press(digit)
        page.screenshot(path=tmp_path / "screen.png")
        with page.expect_response(
            lambda reply: reply.request.method == "POST" and "/annotations" in reply.url
        ):
            page.keyboard.press("Control+Enter")
        assert browser.outside == []
    calibrate("pull", *project)
    assert [each.faults for each in read_labels(LABELS)] == [faults("toy_case", "logical_gap")]
