"""Solutions on their way: through `curate check`, a build, the review screen and an export."""

import json
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest

from curation.records.items import Item
from curation.records.params import load_params
from curation.records.problems import Place
from curation.release.rows import full_row, read_rows
from curation.review.queue import load_queue
from curation.review.screen.page import page_html
from curation.runtime.store import load
from curation.runtime.workers import Limits
from curation.scoring.training.choosing import Wanted
from curation.scoring.training.exporting import export_train
from curation.solutions.checking import check_each
from curation.stages import review, split
from curation.support.validation import validate
from curation.tagging.catalogue import load_catalogue
from curation.tagging.certificates import THEOREM_OF, proof_tags
from tests.pipeline.support import lines, run, run_stages, write_problems

CASES = Path(__file__).with_name("solutions.jsonl")
HANDOUT = r"""\begin{problem}
Let $a,b>0$. Prove that $\frac{a}{b}+\frac{b}{a}\ge 2$.
\end{problem}
\begin{solution}
% a comment
We use Jensen's inequality, and are FLAWED.

We have
$$\frac{a}{b}+\frac{b}{a}-2=\frac{(a+b)^2}{ab}\ge 0.$$
\end{solution}
"""
MANY = [f"Expand it, in way number {k}." for k in range(5)]
ROWS = [
    {
        "id": "chinese",
        "problem": r"Let $x>0$. Find the minimum of $x+\frac9x$.",
        "solution": "由均值不等式即得。",
    },
    {
        "id": "many",
        "problem": r"Let $x$ be real. Find the minimum of $x^2-2x+8$.",
        "solutions": MANY,
    },
    {"id": "false", "problem": r"Let $x>0$. Prove that $x^2+1\ge3x$.", "solution": "So $2^2=5$."},
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solutions")
    write_problems(folder)
    (folder / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    (folder / "raw/problems/handout.tex").write_text(HANDOUT)
    (folder / "params.yaml").write_text("verify: {jobs: 1}\nsplit: {dev: 0, test: 0}")
    run_stages(folder)
    return folder


def bound_of(folder, name):
    rows = read_rows(folder / "processed/release/data/train.parquet")
    return next(r for r in rows if (r["type"], r["credits"][0]["problem_id"]) == ("bound", name))


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    more = tmp_path_factory.mktemp("check") / "more.jsonl"
    riddle = {"id": "riddle", "problem": "Prove that it is harmonious.", "solution": "So $2^2=5$."}
    more.write_text("\n".join(map(json.dumps, [ROWS[0], ROWS[2], riddle])))
    done = run("curate", "check", "--solutions", "--json", "--jobs", "1", CASES, more)
    found = list(map(json.loads, done.stdout.splitlines()))
    for line in found:
        validate("check", line, line["id"])
    return {line["id"]: line for line in found}


@pytest.mark.parametrize("case", lines(CASES), ids=lambda case: case["id"])
def test_the_cases(checked, case):
    line = checked[case["id"]]
    refuted = [step for step in line["steps"] if step["status"] == "refuted"]
    (solution,) = line["solutions"]
    assert {"refuted": bool(refuted), "usable": solution["status"] == "complete"} == case["expect"]
    assert all(step["witness"] for step in refuted)
    assert (solution["status"] == "flawed") == bool(refuted)
    assert bool(solution["note"]) != case["expect"]["usable"]
    assert line["derived_solution"] and "The answer is" not in line["derived_solution"]


def test_check_on_other_kinds_of_rows(checked):
    assert checked["chinese"]["solutions"][0]["language"] == "zh"
    assert checked["chinese"]["derived_solution"].endswith("The answer is $C = 6$.")
    for name, verdict in (("false", "wrong"), ("riddle", "unreadable")):
        line = checked[name]
        found = (line["verdict"], line["solutions"][0]["status"], line["derived_solution"])
        assert found == (verdict, "flawed", None)


@pytest.mark.slow
def test_the_terminal_shows_the_step_its_line_and_the_witness(built):
    shown = run("curate", "check", "--solutions", "raw/problems/handout.tex", cwd=built).stdout
    for words in ("flawed", "False step", "handout.tex:9", "Witness     a = ", "Our proof"):
        assert words in shown


def test_a_flawed_solution_is_in_no_file_of_the_release_and_gives_no_tag(built):
    files = [*(built / "processed/release").glob("json/*"), built / "processed/key/key.jsonl"]
    assert not [path for path in files if "FLAWED" in path.read_text()]
    row = bound_of(built, "handout-1")
    assert "FLAWED" not in json.dumps(row)
    assert (row["solution_status"], row["solution_writer"]) == ("complete", "program")
    assert {tag["basis"] for tag in row["tags"]} == {"proof"} and "jensen" not in row["theorems"]


def test_the_curator_and_the_reviewers_are_told(built):
    (note,) = (
        n for n in lines(built / "processed/stages/items/notes.jsonl") if "flaw" in n["reason"]
    )
    assert Place(**note["place"]) == Place("handout.tex", 9) and set(note["witness"]) == {"a", "b"}
    assert "handout.tex:9 handout-1" in (built / "processed/report.txt").read_text()
    with chdir(built):
        shown = {case.problems[0].id: "a false step" in page_html(case) for case in load_queue()}
    assert shown == {"handout-1": True, "false": True, "chinese": False, "many": False}


def test_authors_come_first_and_what_exceeds_four_is_noted(built):
    first, *others = bound_of(built, "chinese")["solutions"]
    assert (first["writer"], first["language"]) == ("author", "zh")
    assert {(s["writer"], s["language"]) for s in others} == {("program", "en")}
    assert [solution["text"] for solution in bound_of(built, "many")["solutions"]] == MANY[:4]
    notes = lines(built / "processed/stages/split/notes.jsonl")
    assert {n["id"] for n in notes if n["reason"] == "surplus_solution"} == {"many"}
    assert "| author | zh | complete |" in (built / "processed/release/README.md").read_text()


def test_an_approval_covers_only_the_authors_solutions(built):
    with chdir(built):
        item = next(
            i for i in load("review", Item) if {s.language for s in i.solutions} == {"zh", "en"}
        )
    for status, covered in (("approved", {"author"}), ("not_required", set())):
        row = full_row(replace(item, review_status=status), load_catalogue(None))
        assert {s["writer"] for s in row["solutions"] if s["reviewed"]} == covered


def test_written_solutions_change_nothing_that_a_decision_is_tied_to(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "copy"))
    before = [(case.ticket, case.version) for case in load_queue()]
    monkeypatch.setattr(split, "solved", lambda rows, *_: rows)
    split.run(load_params())
    review.run(load_params())
    assert not [s for i in load("review", Item) for s in i.solutions if s.text and not s.problem_id]
    assert [(case.ticket, case.version) for case in load_queue()] == before


@pytest.mark.parametrize(
    ("wanted", "kinds"),
    [
        (None, {("author", "en"), ("program", "en")}),
        (Wanted("program"), {("program", "en")}),
        (Wanted("author", "any"), {("author", "en"), ("author", "zh")}),
        (Wanted(language="zh"), {("author", "zh")}),
    ],
)
def test_an_export_chooses_by_writer_and_language(built, tmp_path, wanted, kinds):
    done = export_train(built / "processed/release", "sft", tmp_path / "out.jsonl", wanted=wanted)
    rows = lines(done.out)
    assert {(row["solution_writer"], row["solution_language"]) for row in rows} == kinds
    for row in rows:
        assert ("均值" in row["messages"][1]["content"]) == (row["solution_language"] == "zh")
    assert done.written + sum(done.left_out.values()) == 6


def test_an_earlier_release_exports(tmp_path):
    old = Path(__file__).parents[1] / "formats/v1/release"
    done = export_train(old, "sft", tmp_path / "old.jsonl")
    assert {row["solution_language"] for row in lines(done.out)} == {"en"}


@pytest.mark.slow
def test_a_limit_leaves_steps_unchecked_until_it_is_raised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def steps(seconds):
        ((_, (found,)),) = check_each([("p", ["So $2^2=5$."], [])], Limits(seconds), 1)
        return len(found["steps"]), bool(found["unchecked"])

    assert [steps(0.001), steps(60), steps(0.001)] == [(0, True), (1, False), (1, False)]


def test_a_classical_proof_always_gives_a_tag():
    book = load_catalogue(None)
    assert set(THEOREM_OF.values()) <= set(book.theorems)

    def theorems(proof):
        return [tag.theorem for tag in proof_tags((), {"holds": [proof]}, book)]

    assert theorems({"rule": "theorem", "name": "engel"}) == ["engel-form"]
    assert theorems({"rule": "clear", "then": [{"rule": "evident"}]}) == ["evident-sign"]
    assert theorems({"rule": "z3"}) == []
