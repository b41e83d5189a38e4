"""`curate edit`, and then the stages."""

import json
import shutil
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.editing.file import load_edits
from curation.ledger.files import LEDGER, append
from curation.records.items import Item
from curation.records.params import load_params
from curation.records.releases import path_of
from curation.records.reviews import Entry
from curation.release.sealing import RECORD
from curation.review.decisions import decide
from curation.review.queue import load_queue
from curation.runtime.store import load, load_losses
from curation.stages import report
from tests.pipeline.support import MEANS, run_stages, write_problems

pytestmark = pytest.mark.slow

ROWS = {
    "typo": r"Let $a,b>0$. Prove that $(a+2b)(2a+b)\ge10ab$.",
    "means": MEANS,
    "spoilt": r"Let $x>0$. Prove that $x+\frac4x\ge4$.",
    "first": r"Let $x$ be real. Prove that $x^4+3\ge4x$.",
    "link": r"Let $x>0$. Prove that $x^3+2\ge3x$.",
    "last": r"Let $x$ be real. Prove that $x^2+9\ge6x$.",
    "slip": r"Let $x>0$. Find the minimum of $x^2+\frac{16}{x}$.",
}
MORE = {
    "means": {"solutions": ["It is plain.", "By AM-GM."]},
    "slip": {"answer": "11"},
    "link": {"varies": "first"},
    "last": {"varies": "link"},
}


def edit(*arguments, code=0):
    done = CliRunner().invoke(app, ["edit", *arguments])
    assert done.exit_code == code, done.output
    return done.output


def items_of(name):
    return [i for i in load("review", Item) if name in (c.problem_id for c in i.credits)]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """What the build after the edits printed. The tests run in its workspace."""
    folder = tmp_path_factory.mktemp("edited")
    write_problems(folder)
    rows = ({"id": name, "problem": text, **MORE.get(name, {})} for name, text in ROWS.items())
    (folder / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "params.yaml").write_text("verify: {jobs: 1}\nsplit: {dev: 0, test: 0}")
    run_stages(folder)
    with chdir(folder):
        edit("typo", "--repair", "1")
        edit("slip", "--repair", "1")
        edit("set.jsonl:2", "--solution", "2", "--tag", "Schur")
        edit(items_of("spoilt")[0].id, "--restate", ROWS["spoilt"].replace("ge4", "ge5"))
        edit("first", "--split", "test")
        edit("means", "--variant", "swapped", "--constant", r"C(a+b) \ge 2\sqrt{ab}")
        edit("last", "--show", "relation", "--constant", r"x^2 + C \ge 7x")
        edit("link", "--exclude", "It's dull: very.")
        edit("last", "--split", "dev")
        with Path("raw/edits.yaml").open("a") as file:
            file.write("  - problem: meens\n    split: dev\n")
        with redirect_stdout(StringIO()) as output:
            run_stages(folder)
        yield output.getvalue()


def reported(printed, name, key):
    line = next(edit.lines[key] for edit in load_edits() if edit.problem == name)
    return next(said for said in printed.splitlines() if f"raw/edits.yaml:{line}: " in said)


def test_a_repair_is_verified_and_published(printed):
    assert {item.answer for item in items_of("typo") if item.type == "bound"} == {"$C = 9$"}


def test_a_false_restatement_is_not_published(printed):
    assert not items_of("spoilt")
    assert "is set aside" in reported(printed, "spoilt", "restate")
    (loss,) = load_losses(["verify"], "set_aside")
    assert (loss.id, bool(loss.witness)) == ("spoilt", True)


def test_no_pin_or_exclusion_parts_relatives(printed):
    assert {item.split for name in ("first", "last") for item in items_of(name)} == {"dev"}
    assert "`last` is pinned to dev" in reported(printed, "first", "split")
    (loss,) = load_losses(["ingest"], "set_aside")
    assert (loss.id, loss.reason) == ("link", "excluded")
    assert loss.message.endswith("It's dull: very.")


def test_a_repair_of_the_answer_is_taken(printed):
    assert "$C = 12$" in [item.answer for item in items_of("slip")]


def test_a_solution_and_tags_are_taken(printed):
    for item in items_of("means"):
        assert item.credits[0].solutions == ("By AM-GM.",)
        assert [tag.theorem for tag in item.tags] == ["schur"]


def test_the_constant_and_the_variant_are_as_asked(printed):
    bound, relation = items_of("means")
    assert (bound.answer, "smallest" in bound.problem) == ("$C = 1$", True)
    assert (relation.variant, relation.option) == ("swapped", "A")
    assert [item.type for item in items_of("last") if not item.held_back] == ["relation"]
    assert "makes it the problem's inequality" in reported(printed, "last", "constant")


def test_a_line_that_matches_nothing_is_reported(printed):
    assert "Is it `means`?" in reported(printed, "meens", "problem")
    report.run(load_params())
    assert "edit_unmatched" in Path("processed/report.html").read_text()


def test_the_command_refuses_and_writes_nothing(printed):
    before = Path("raw/edits.yaml").read_bytes()
    assert "Is it `means`?" in edit("meens", "--keep", code=2)
    assert "0 repairs" in edit("means", "--repair", "1", code=2)
    assert "Did you mean `swapped`?" in edit("means", "--variant", "swaped", code=2)
    edit("means", "--exclude", " ", code=2)
    assert Path("raw/edits.yaml").read_bytes() == before


def test_the_build_names_a_published_item_whose_source_is_gone(printed, tmp_path, capsys):
    shutil.copytree(".", tmp_path, dirs_exist_ok=True)
    shutil.copy(Path("processed/key", RECORD), tmp_path / path_of("0.1.0"))
    source = tmp_path / "raw/problems/set.jsonl"
    source.write_text(source.read_text().partition("\n")[2])
    run_stages(tmp_path)
    assert capsys.readouterr().out.count("source (`typo`, set.jsonl:1) has been deleted") == 2


def test_an_approved_test_item_stays_when_problems_are_added(printed, tmp_path, monkeypatch):
    shutil.copytree(".", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("raw/edits.yaml").write_text("")
    Path("params.yaml").write_text("verify: {jobs: 1}\nsplit: {dev: 0, test: 1}")

    def in_test(*names):
        rows = (json.dumps({"id": name, "problem": ROWS[name]}) for name in names)
        Path("raw/problems/set.jsonl").write_text("\n".join(rows))
        run_stages(tmp_path)
        (shown,) = (i for i in load("review", Item) if i.split == "test" and not i.held_back)
        return shown

    loser = "last" if in_test("first", "last").credits[0].problem_id == "first" else "first"
    approved = in_test(loser)
    (case,) = load_queue()
    append(LEDGER, [decide(case.ticket, Entry("accept"), "r@example.org", "2026-01-02T03:04:05Z")])
    assert in_test("first", "last").id == approved.id
