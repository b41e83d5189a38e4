import json
from pathlib import Path

import pytest

from curation.support.validation import validate
from tests.pipeline.support import MEANS, lines, run

FILES = [Path(__file__).with_name(name) for name in ("statements.jsonl", "misreadings.jsonl")]
CASES = [case for file in FILES for case in lines(file)]


@pytest.fixture(scope="module")
def checked():
    done = run("curate", "check", *FILES, "--json")
    assert (done.returncode, done.stderr) == (1, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_one_valid_line_a_problem_in_order(checked):
    assert [result["id"] for result in checked] == [case["id"] for case in CASES]
    for result in checked:
        validate("check", result, result["id"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_known_traps(checked, case):
    result, expect = next(r for r in checked if r["id"] == case["id"]), case["expect"]
    assert result["verdict"] in expect["verdict"]
    if result["verdict"] == "unreadable":
        return
    bound = relation = result
    if result["kind"] == "proof" and result["verdict"] == "confirmed":
        bound, relation, *variants = result["items"]
        assert (bound["variant"], relation["variant"]) == ("faithful", "faithful")
        assert "swapped" in [variant["variant"] for variant in variants]
    if "value" in expect:
        assert bound["value"] == pytest.approx(expect["value"])
    if "relation" in expect:
        assert relation["answer"].startswith(f"({expect['relation']})")


def test_the_account_quotes_the_text(checked):
    result = next(r for r in checked if r["id"] == "unit-circumradius")
    entries = [(e["role"], e["text"]) for e in result["account"]]
    assert entries == [
        ("hypothesis", "triangle $ABC"),
        ("hypothesis", "R=1"),
        ("claim", r"a+b+c\le 3\sqrt{3}"),
    ]
    assert all(result["text"][slice(*e["span"])] == e["text"] for e in result["account"])


@pytest.mark.slow
def test_an_answer_may_be_a_choice_or_stand_in_the_text(tmp_path):
    ask = "Let x > 0. Find the minimum of x + 4/x. "
    rows = [
        {"problem": ask + "(A) 2 (B) 4 (C) 5", "answer": "B"},
        {"problem": ask + "(A) 2 (B) 4 (C) 5", "answer": r"\textbf{(C) } 5"},
        {"problem": ask + "(A) 2 (B) 4 (C) 5", "answer": "(B) 5"},
        {"problem": ask + "Show that it is 4."},
        {"problem": ask + "Show that it is 3."},
        {"problem": ask + "Show that it is 3.", "answer": "4"},
    ]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    done = run("curate", "check", tmp_path / "rows.jsonl", "--json")
    verdicts = [json.loads(line)["verdict"] for line in done.stdout.splitlines()]
    assert verdicts == ["confirmed", "wrong", "unreadable"] * 2


def test_a_chain_is_one_line_with_its_worst_verdict():
    done = run("curate", "check", "--json", r"Let $x>0$. Prove that $x^2+1\ge2x\ge3x$.")
    result = json.loads(done.stdout)
    assert (result["verdict"], result["items"], list(result["witness"])) == ("wrong", [], ["x"])
    assert [part["verdict"] for part in result["parts"]] == ["confirmed", "wrong"]


def test_a_question_past_the_limit_is_undecided():
    result = json.loads(run("curate", "check", "--json", "--seconds", "0.01", MEANS).stdout)
    assert (result["verdict"], result["reason"]) == ("undecided", "time_limit")


def test_a_confirmed_problem_shows_its_reading_and_items():
    done = run("curate", "check", "Prove that $x^2+1\\ge2x$.")
    assert done.returncode == 0
    for shown in ("Read as", "Assuming", "$C = 2$", r"(B) $\geq$"):
        assert shown in done.stdout


@pytest.mark.slow
def test_an_audit_gives_the_right_answer_then_a_summary(tmp_path):
    text = r"Let $x>0$. Find the largest constant $C$ such that $x+\frac{4}{x}\geq C$."
    rows = [
        {"data_id": 7, "problem": text, "answer": "$$C = 5$$"},
        {"data_id": "[/red]\x1b[2J", "problem": text, "answer": "$$C = 4$$"},
        {"data_id": "[/bold]", "problem": "Let $a,b>0$ form a harmonious pair. Prove that $a>b$."},
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    done = run("curate", "check", "rows.json", cwd=tmp_path)
    words = " ".join(done.stdout.split())
    assert (done.returncode, done.stderr) == (1, "")
    for shown in ("Right $C = 4$", "Witness x =", "[/bold]", "^^^", "Checked 3", "wrong 1: 7"):
        assert shown in words
    assert "\x1b" not in words


@pytest.mark.slow
def test_a_workspaces_file_is_read_with_its_settings(tmp_path):
    (tmp_path / "raw/problems/notes").mkdir(parents=True)
    (tmp_path / "raw/problems/notes/one.md").write_text(r"Prove that $x+\frac1x\ge2$.")
    (tmp_path / "params.yaml").write_text("sources: {files: {notes: {default_domain: positive}}}")
    done = run("curate", "check", "--json", "raw/problems/notes", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (result["verdict"], result["place"]) == ("confirmed", "raw/problems/notes/one.md:1")


@pytest.mark.parametrize(
    "arguments", [["check", MEANS, "lost.json"], ["check", "."], ["check"], ["recheck", "."]]
)
def test_it_exits_with_2_when_it_cannot_run(tmp_path, arguments):
    done = run("curate", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Error" in done.stderr
    assert "Traceback" not in done.stderr


def test_help_imports_nothing_heavy():
    heavy = "{'sympy', 'numpy', 'jsonschema'}"
    script = f"import sys, curation.cli.commands; print({heavy} & set(sys.modules))"
    assert run("python", "-c", script).stdout == "set()\n"
