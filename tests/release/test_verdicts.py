"""`curate recheck` on a build's verdicts, the wrong and the ill posed among them."""

import json

import pytest

from curation.release.verdicts import recheck_verdicts
from curation.support.errors import CannotRun
from tests.pipeline.support import MEANS, lines, run, run_stages
from tests.release.test_release import WITHOUT_SEARCH

LARGEST = r"Let $x>0$. Find the largest constant $C$ such that "
PROBLEMS = {
    "proved": (MEANS, None),
    "counterexample": (r"Let $x>0$. Prove that $x^2+1\ge3x$.", None),
    "not_sharp": (LARGEST + r"$x^2+4\ge Cx$.", "C = 3"),
    "not_a_constant": (LARGEST + r"$x^2+9\ge Cx$.", "C = x"),
    "empty_domain": (r"Let $x>2$ with $x^2<1$. Prove that $x^3\ge x$.", None),
    "unbounded": (LARGEST + r"$1-x^2\ge C$.", None),
    "attained": (LARGEST + r"$x^2+16>Cx$.", None),
    "not_attained": (r"Let $x>0$. Find the minimum of $x^2+x$.", None),
    "answer_mismatch": (r"Let $x>0$. Prove that $x^3+2\ge3x$.", "C = 2"),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    (folder / "raw/problems").mkdir(parents=True)
    rows = ({"id": name, "problem": p, "answer": a} for name, (p, a) in PROBLEMS.items())
    (folder / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "params.yaml").write_text("verify: {jobs: 1}")
    run_stages(folder)
    return folder / "processed/stages/verify"


def test_every_verdict_of_a_build_is_replayed_without_search(verdicts):
    subjects = " ".join(replay.subject for replay in recheck_verdicts(verdicts))
    assert [reason for reason in PROBLEMS if f"/{reason})" not in subjects] == []
    done = run("python", "-c", WITHOUT_SEARCH, "recheck", verdicts)
    assert done.stdout.endswith(" verdicts rechecked in full.\n0 failed.\n"), done


def edited(verdicts, tmp_path, name, change):
    (line,) = (line for line in lines(verdicts / "refuted.jsonl") if line["id"] == name)
    change(line)
    (tmp_path / "edited.jsonl").write_text(json.dumps(line))
    (replay,) = recheck_verdicts(tmp_path / "edited.jsonl")
    return replay


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("counterexample", lambda line: line.update(verdict="confirmed"), "shows wrong"),
        ("counterexample", lambda line: line["certificate"].update(witness={"x": "9"}), "rejected"),
        ("not_sharp", lambda line: line.update(given="C = 4"), "another answer"),
        ("unbounded", lambda line: line.update(reason="attained"), "shows ill_posed/unbounded"),
        ("attained", lambda line: line["question"].update(relation=">="), "rejected"),
        ("attained", lambda line: line.update(question={"kind": "riddle"}), "rejected"),
    ],
)
def test_an_edited_verdict_fails(verdicts, tmp_path, name, change, fault):
    assert fault in edited(verdicts, tmp_path, name, change).fault


def test_a_solvers_step_is_run_again(verdicts, tmp_path):
    def forged(better):
        def change(line):
            line["evidence"], line["certificate"]["claim"]["proof"] = "solver", {"rule": "z3"}
            line["certificate"] = json.loads(json.dumps(line["certificate"]).replace('"4"', better))
            line["question"] = json.loads(json.dumps(line["question"]).replace('"4"', better))

        return edited(verdicts, tmp_path, "not_sharp", change)

    assert (forged('"4"').fault, forged('"4"').not_rechecked) == (None, None)
    assert "The solver, run again, finds a point" in forged('"5"').fault


def test_a_verdict_without_its_certificate_is_not_rechecked(verdicts, tmp_path):
    replay = edited(verdicts, tmp_path, "attained", lambda line: line.pop("certificate"))
    assert replay.not_rechecked and not replay.fault


def test_another_file_is_refused(verdicts):
    with pytest.raises(CannotRun, match="record 1 is no verdict"):
        list(recheck_verdicts(verdicts / "kept.jsonl"))
