"""Edited releases whose hashes and JSON copies were all made anew."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curation.release import evidence
from curation.release.manifest import commitment
from curation.release.recheck import recheck_release
from curation.release.rows import COLUMNS, json_row, rows_hash
from curation.statement.fingerprint import digest
from curation.statement.prose import RELATION_CLOSING, WHERE_DEFINED
from tests.pipeline.support import MEANS, lines, run, run_stages
from tests.release.test_release import WITHOUT_SEARCH, rows

PRIME = 2**127 - 1
LIST = r"Let $n\ge2$ and let $x_1,\dots,x_n$ be"
PROBLEMS = {
    "means": MEANS,
    "pole": r"Let $x$ be real. Prove that $x^2+\frac{1}{x^2}\ge2$.",
    "list": rf"{LIST} real. Prove that $\sum_{{i=1}}^n x_i^2+n\ge2\sum_{{i=1}}^n x_i$.",
    "poles": rf"{LIST} real. Prove that $\sum_{{i=1}}^n (x_i^4+\frac{{1}}{{x_i^4}})\ge2n$.",
    "secret": r"Let $x>0$. Find the minimum value of $x+\frac{9}{x}$.",
}


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recheck")
    (folder / "raw/problems").mkdir(parents=True)
    common = {"solution": "By AM-GM.", "source": "Sheet", "license": "MIT"}
    sources = (
        {"id": name, "problem": text, "split": "test" if name == "secret" else "train", **common}
        for name, text in PROBLEMS.items()
    )
    (folder / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, sources)))
    (folder / "params.yaml").write_text(
        "verify: {jobs: 1}\nsplit: {mix: {target: {B: 1}, most: 1.0}}"
    )
    run_stages(folder)
    return folder / "processed"


@pytest.fixture
def release(first_build, tmp_path):
    shutil.copytree(first_build / "key", tmp_path / "key")
    return shutil.copytree(first_build / "release", tmp_path / "release")


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def rehash(release, split, table):
    pq.write_table(pa.Table.from_pylist(table, COLUMNS), release / f"data/{split}.parquet")
    (release / f"json/{split}.json").write_text(json.dumps(list(map(json_row, table))))
    manifest = json.loads((release / "manifest.json").read_text())
    manifest["splits"][split] = {"rows": len(table), "sha256": rows_hash(rows(release, split))}
    manifest["rows"] = rows_hash([manifest["splits"]])
    (release / "manifest.json").write_text(json.dumps(manifest))


def edit(release, name, change, proof=lambda line: None, new_id=False):
    """`name` is a source and a type. With `new_id`, the id is made from the edited text too."""
    table, path = rows(release, "train"), release / "certificates/train.jsonl"
    (row,) = (r for r in table if f"{r['credits'][0]['problem_id']} {r['type']}" == name)
    proofs = lines(path)
    (line,) = (line for line in proofs if line["data_id"] == row["data_id"])
    before = json.dumps([row, line])
    row.update(change(row))
    proof(line)
    assert json.dumps([row, line]) != before
    if new_id:
        row["data_id"] = line["data_id"] = digest(row["problem"])[:16]
    write(path, proofs)
    rehash(release, "train", table)


def faults(release, key=None):
    return " ".join(replay.fault for replay in recheck_release(release, key) if replay.fault)


def swap(column, old, new):
    return lambda row: {column: row[column].replace(old, new)}


def put(**columns):
    return lambda row: columns


def answer(new, **more):
    """In the solutions too."""

    def change(row):
        columns = {c: row[c] for c in ("answer", "solution", "solution_ending", "solutions")}
        old, other = (json.dumps(text)[1:-1] for text in (row["answer"], new))
        return json.loads(json.dumps(columns).replace(old, other)) | more

    return change


def test_a_release_that_was_only_hashed_anew_passes(release):
    rehash(release, "train", rows(release, "train"))
    replays = list(recheck_release(release, release.parent / "key"))
    assert len(replays) == 10
    assert [r for r in replays if r.fault or r.not_rechecked] == []


BOUND, RELATION = "means bound", "means relation"
A, B = r"(A) $\leq$", r"(B) $\geq$"
EDITS = [
    (BOUND, answer(f"$C = {2 + PRIME}$"), "answer is not the one"),
    (BOUND, answer("$C = 2^{128}$", value=2.0**128), "answer is not the one"),
    (BOUND, answer("$K = 2$"), "another constant"),
    (BOUND, put(value=2.0000000001), "`value`"),
    (BOUND, put(value=None), "`value`"),
    (BOUND, put(value=float("nan")), "`value`"),
    (BOUND, put(choices=[A] * 6), "`choices`"),
    (BOUND, put(evidence="solver"), "claims solver"),
    (BOUND, put(evidence="unverified", review_status="approved_unverified"), "has a certificate"),
    (BOUND, put(review_status="approved_unverified"), "status does not fit"),
    (BOUND, put(data_split="dev"), "`data_split`"),
    (BOUND, put(data_id="0" * 16), "no certificate"),
    (BOUND, put(assumptions=["The variables are integers."]), "`assumptions`"),
    (BOUND, put(assumptions=None), "`assumptions`"),
    (BOUND, swap("problem", "Find", "Hint: use AM-GM. Find"), "text"),
    (BOUND, swap("solution", "The answer is $C = 2$", "The answer is $C = 3$"), "`solution`"),
    (BOUND, swap("solution_ending", "is $C = 2$", "is $C = 3$"), "`solution_ending`"),
    (BOUND, put(solutions=[]), "`solution`"),
    (BOUND, put(solution_status="partial"), "`solution_status`"),
    (BOUND, put(solution_note="It has a gap."), "`solution_note`"),
    (BOUND, put(license="CC0"), "`license`"),
    (BOUND, put(source="Another"), "`source`"),
    (BOUND, put(credits=[]), "`source`"),
    (BOUND, put(theorems="{}"), "`theorems`"),
    (BOUND, put(categories=[]), "`categories`"),
    (BOUND, put(variant="swapped"), "`variant`"),
    (RELATION, put(value=2.0), "`value`"),
    (RELATION, put(answer="(B) ≥"), "not one of its `choices`"),
    (RELATION, put(answer=r"(B) $\leq$"), "letter and sign disagree"),
    (RELATION, put(choices=None), "`choices`"),
    (RELATION, lambda row: {"choices": row["choices"][::-1]}, "`choices`"),
    (RELATION, put(type="bound"), "another kind"),
    ("pole bound", put(assumptions=[]), "where both are defined"),
]


@pytest.mark.parametrize(("name", "change", "fault"), EDITS)
def test_an_edited_column_fails(release, name, change, fault):
    edit(release, name, change)
    assert fault in faults(release)


def without_the_convention(row):
    assert WHERE_DEFINED in row["assumptions"]
    others = [sentence for sentence in row["assumptions"] if sentence != WHERE_DEFINED]
    return swap("problem", f"{WHERE_DEFINED} ", "")(row) | {"assumptions": others}


OPTIONS = RELATION_CLOSING[RELATION_CLOSING.index("\n\nOptions:") :]
STRONGEST = " Choose the strongest relation that holds for all admissible values."
TEXTS = [
    (RELATION, swap("problem", OPTIONS, ""), "six options"),
    (RELATION, swap("problem", RELATION_CLOSING, ""), "six options"),
    (RELATION, swap("problem", STRONGEST, ""), "six options"),
    (RELATION, swap("problem", "strongest", "weakest"), "six options"),
    (RELATION, swap("problem", f"{A}\n\n{B}", f"{B}\n\n{A}"), "six options"),
    (RELATION, swap("problem", f"{A}\n\n{B}", "(A) $\\geq$\n\n(B) $\\leq$"), "six options"),
    (RELATION, swap("problem", "None of the above", "All of the above"), "six options"),
    (RELATION, swap("problem", "2", str(2 + PRIME)), "another question"),
    (BOUND, swap("problem", "largest", "smallest"), "another question"),
    (BOUND, swap("problem", "non-negative ", ""), "another question"),
    ("list bound", swap("problem", "which may depend on", "independent of"), "another question"),
    ("pole bound", without_the_convention, "only where both are defined"),
    ("pole relation", without_the_convention, "only where both are defined"),
    ("poles relation", without_the_convention, "only where both are defined"),
]


@pytest.mark.parametrize(("name", "change", "fault"), TEXTS)
def test_an_edited_text_fails_even_under_a_new_id(release, name, change, fault):
    edit(release, name, change, new_id=True)
    assert fault in faults(release)


def test_rows_that_are_dropped_or_repeated_fail(release):
    first, _, *rest = rows(release, "train")
    rehash(release, "train", [first, first, *rest])
    assert "same id" in faults(release) and "but no row" in faults(release)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda row: {"type": {"bound": "relation", "relation": "bound"}[row["type"]]}, "kind"),
        (put(choices=[A] * 6), "`choices`"),
        (put(review_status="not_required"), "needs review"),
        (put(review_status="approved"), "`draft`"),
    ],
)
def test_an_edited_test_row_fails_without_the_key(release, change, fault):
    rehash(release, "test", [row | change(row) for row in rows(release, "test")])
    assert fault in faults(release)


def test_the_key_shows_that_a_test_row_asks_something_else(release):
    rehash(release, "test", [r | swap("problem", "9", "4")(r) for r in rows(release, "test")])
    assert "not a test row of the release" in faults(release, release.parent / "key")


def test_an_edited_key_fails_even_under_a_new_commitment(release):
    key = release.parent / "key/key.jsonl"
    wrong = answer(f"$C = {6 + PRIME}$")
    write(key, [row | wrong(row) if row["type"] == "bound" else row for row in lines(key)])
    assert "commits to" in faults(release, key)
    manifest = json.loads((release / "manifest.json").read_text())
    salt = json.loads(key.with_name("record.json").read_text())["salt"]
    manifest["key_commitment"] = commitment(salt, rows_hash(lines(key)))
    (release / "manifest.json").write_text(json.dumps(manifest))
    assert faults(release, key) == "The answer is not the one that was verified."


def test_a_key_without_certificates_is_not_counted_as_rechecked(release):
    (release.parent / "key/certificates.jsonl").unlink()
    done = run("curate", "recheck", release, "--key", release.parent / "key")
    assert done.returncode == 0 and "2 items not rechecked." in done.stdout


def on_the_solvers_word(line):
    line["certificate"]["holds"] = [{"rule": "z3"}]


def test_the_solver_is_run_again_or_the_row_is_not_rechecked(release, monkeypatch):
    edit(release, BOUND, put(evidence="solver"), on_the_solvers_word)
    done = run("curate", "recheck", release)
    assert done.returncode == 0 and "1 item rechecked with the solver" in done.stdout
    done = run("python", "-c", WITHOUT_SEARCH, "recheck", release)
    assert "z3, which is not installed" in done.stdout and "with the solver" not in done.stdout
    monkeypatch.setattr(evidence, "solve", lambda goal, reach: False)
    (open_,) = (replay for replay in recheck_release(release) if replay.evidence == "solver")
    assert "did not decide" in open_.not_rechecked


def test_a_solvers_step_is_no_certificate(release):
    edit(release, BOUND, put(), on_the_solvers_word)
    assert "claims certificate evidence, but has solver" in faults(release)


def test_a_false_answer_on_the_solvers_word_fails(release):
    def forged(line):
        on_the_solvers_word(line)
        line["certificate"] |= {"relation": "E"}

    edit(release, RELATION, answer("(E) $>$", evidence="solver"), forged)
    assert "The solver, run again, finds a point" in faults(release)


@pytest.mark.slow
def test_a_bound_that_is_approached_as_n_grows_rechecks(tmp_path):
    """Its certificate holds no point at which to see that the sides are defined."""
    text = r"Let $n$ be a positive integer. Prove that $\sum_{k=1}^n \frac{1}{k(k+1)} \le 1$."
    (tmp_path / "raw/problems").mkdir(parents=True)
    (tmp_path / "raw/problems/a.jsonl").write_text(json.dumps({"problem": text, "split": "train"}))
    (tmp_path / "params.yaml").write_text("verify: {jobs: 1}")
    run_stages(tmp_path)
    release = tmp_path / "processed/release"
    assert '"growth"' in (release / "certificates/train.jsonl").read_text()
    assert [replay.fault for replay in recheck_release(release) if replay.fault] == []
