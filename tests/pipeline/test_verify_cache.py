import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest

from curation.records.items import Finding, Part, Study
from curation.records.verdicts import Verdict
from curation.runtime.cache import Cache
from curation.runtime.code_version import PACKAGE
from curation.runtime.workers import Stopped, Workers
from curation.stages import verify as stage
from curation.stages.verifying import jobs
from curation.stages.verifying.results import Attempt
from curation.stages.verifying.strength import better, still_certified
from curation.statement.codec import from_json
from curation.statement.expr import number
from curation.support.errors import CannotRun
from curation.verification import verify as verifier
from tests.pipeline.support import ROOT, run
from tests.pipeline.verifying import (
    OUTPUT,
    as_if_edited,
    easy,
    files,
    prepare,
    saved,
    verified,
    verifiers,
)
from tests.verification.test_workers import gone, wait_until

FALSE = {"id": "false", "problem": r"Let $x>0$. Prove that $x^2+1\ge3x$."}
MARKED = {
    "id": "marked",
    "problem": r"Let $x>0$. Find the largest constant $C$ such that $x+\frac{4}{x}\ge C$.",
    "answer": "4",
}
PROBLEMS = [easy(2), FALSE, easy(3)]


class Machine:
    """Runs the real study in this process. It lists the work, and can be slow or broken."""

    def __init__(self, monkeypatch):
        self.jobs, self.questions = [], []
        # The limit that each question to the verifier hits, and the kind that is left unproved.
        self.stop = self.too_hard = None
        self._honest = verifier.verify
        monkeypatch.setattr(verifier, "verify", self._verify)
        monkeypatch.setattr(Workers, "run", self._run)

    def _verify(self, question, *rest):
        self.questions.append(question.kind)
        if self.stop:
            raise TimeoutError
        verdict = self._honest(question, *rest)
        return replace(verdict, evidence="numeric") if question.kind == self.too_hard else verdict

    def _run(self, function, order, limits, cancelled):
        if function is not jobs.work:
            return function(order, None)
        self.jobs.append(order)
        steps = [None]
        try:
            return jobs.work(order, steps.append)
        except TimeoutError:
            return Stopped(self.stop, "Stopped.", steps[-1])

    def work(self, workspace, **settings):
        """How many jobs a run takes."""
        self.jobs.clear()
        self.questions.clear()
        self.output = verified(workspace, **settings)
        return len(self.jobs)

    def studies(self):
        lines = self.output["kept.jsonl"].splitlines()
        return [from_json(Study, json.loads(line)) for line in lines]

    def bounds(self):
        return [study.parts[0].bound.verdict.evidence for study in self.studies()]


@pytest.fixture
def machine(monkeypatch):
    return Machine(monkeypatch)


@pytest.fixture(scope="module")
def cold(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("cold")
    prepare(workspace, PROBLEMS)
    verified(workspace)
    return workspace


@pytest.fixture
def warm(cold, tmp_path):
    return shutil.copytree(cold, tmp_path / "warm")


@pytest.fixture
def fresh(tmp_path):
    prepare(tmp_path, PROBLEMS)
    return tmp_path


def test_with_nothing_to_do_nothing_heavy_is_imported_and_no_cluster_is_needed(cold, warm):
    (warm / "params.yaml").write_text("verify: {scheduler: 'tcp://127.0.0.1:1'}")
    script = (
        "import sys; from curation.records.params import load_params\n"
        "from curation.stages import verify\n"
        "verify.run(load_params())\n"
        "print({'sympy', 'numpy', 'z3', 'distributed'} & sys.modules.keys())"
    )
    assert run(sys.executable, "-c", script, cwd=warm).stdout.endswith("set()\n")
    assert files(warm / OUTPUT) == files(cold / OUTPUT)


def test_only_new_mathematics_is_verified(warm, machine):
    moved = [easy(3, id="renamed", solution="Another proof.", author="A"), FALSE, easy(2)]
    prepare(warm, moved, "elsewhere.jsonl")
    assert machine.work(warm) == 0
    problem = machine.studies()[0].problem
    assert (problem.id, problem.solutions) == ("renamed", ("Another proof.",))
    assert b"elsewhere.jsonl" in machine.output["set_aside.jsonl"]

    prepare(warm, [*moved, easy(4), easy(4, id="copy")])
    assert machine.work(warm) == 1


def test_other_words_for_the_same_question_verify_nothing(warm, machine):
    reworded = easy(2, problem=r"For every real $x>0$, show that $x+\frac{4}{x}\ge4$.")
    prepare(warm, [reworded, FALSE, easy(3)])
    assert machine.work(warm) == 0


def test_duplicates_that_affect_each_other_are_verified_together(warm, machine, tmp_path):
    for folder in (warm, tmp_path / "anew"):
        prepare(folder, [MARKED, *PROBLEMS])
    assert machine.work(warm) == 1
    assert [study.parts[0].placement for study in machine.studies()[:2]] == ["marked"] * 2
    assert machine.output == verified(tmp_path / "anew")

    prepare(warm, PROBLEMS)
    assert machine.work(warm) == 0
    assert machine.studies()[0].parts[0].placement == "constant_side"


def test_a_proof_survives_a_new_duplicate_on_a_slow_machine(warm, machine):
    prepare(warm, [*PROBLEMS, MARKED])
    machine.stop = "time_limit"
    machine.work(warm)
    parts = {study.problem.id: study.parts[0] for study in machine.studies()}
    assert parts["easy-2"].claim.verdict.evidence == "certificate"


@pytest.mark.parametrize("budget", [{"effort": 0.1}, {"seconds": 0.001}, {"effort": 9}])
def test_what_is_proved_is_left_alone_under_any_budget(cold, warm, machine, budget):
    assert machine.work(warm, **budget) == 0
    assert machine.output == files(cold / OUTPUT)


def test_more_effort_asks_only_the_open_questions(fresh, machine):
    machine.too_hard = "bound"
    machine.work(fresh)
    assert machine.bounds() == ["numeric"] * 2
    machine.too_hard = None
    assert machine.work(fresh) == machine.work(fresh, effort=0.5) == 0

    machine.stop = "time_limit"
    assert machine.work(fresh, effort=2) == 2
    assert machine.bounds() == ["numeric"] * 2

    machine.stop = None
    assert machine.work(fresh, effort=2, seconds=600) == 2
    assert (machine.questions, machine.bounds()) == (["bound"] * 2, ["certificate"] * 2)


@pytest.mark.parametrize(
    ("limit", "useless", "larger"),
    [
        ("time_limit", {"memory_mb": 9999}, {"seconds": 61}),
        ("memory_limit", {"seconds": 61}, {"memory_mb": 9999}),
    ],
)
def test_a_stop_is_retried_when_its_limit_grows(cold, fresh, machine, limit, useless, larger):
    machine.stop = limit
    assert machine.work(fresh) == 3
    assert {study.parts[0].claim.verdict.reason for study in machine.studies()} == {limit}
    machine.stop = None
    assert machine.work(fresh) == machine.work(fresh, **useless) == 0
    assert machine.work(fresh, **larger) == 3
    assert machine.output == files(cold / OUTPUT)


@pytest.mark.parametrize("accident", ["worker_died", "internal_error"])
def test_an_accident_is_not_cached(cold, fresh, machine, accident):
    machine.stop = accident
    assert machine.work(fresh) == 3
    assert machine.output["kept.jsonl"].count(accident.encode()) >= 3
    machine.stop = None
    assert machine.work(fresh) == 3
    assert machine.output == files(cold / OUTPUT)


def test_new_code_verifies_again_and_keeps_what_its_checker_accepts(warm, machine, monkeypatch):
    monkeypatch.setattr(stage, "verifier_version", lambda: "newer")
    machine.stop = "time_limit"
    assert machine.work(warm) >= 3
    proved = [study.parts[0] for study in machine.studies() if study.problem.id != "false"]
    assert [(p.claim.verdict.evidence, p.bound.verdict.evidence) for p in proved] == [
        ("certificate", "certificate")
    ] * 2
    assert machine.work(warm) == 0

    monkeypatch.setattr(stage, "verifier_version", lambda: "stricter")
    monkeypatch.setattr(jobs, "still_certified", lambda finding: False)
    machine.work(warm)
    assert {study.parts[0].claim.verdict.verdict for study in machine.studies()} == {"undecided"}


@pytest.fixture
def part(cold):
    first = (cold / OUTPUT / "kept.jsonl").read_bytes().splitlines()[0]
    return from_json(Study, json.loads(first)).parts[0]


def changed(finding, **fields):
    return replace(finding, verdict=replace(finding.verdict, **fields))


def test_an_old_verdict_must_be_the_one_that_its_certificate_gives(part):
    assert still_certified(part.claim) and still_certified(part.bound)
    assert not still_certified(changed(part.claim, relation="E"))
    assert not still_certified(changed(part.claim, certificate=None))
    assert not still_certified(changed(part.bound, constant=number(5)))
    strict = replace(part.claim.question, relation=">")
    assert not still_certified(Finding(strict, part.claim.verdict))


def test_a_finished_search_may_overrule_numeric_evidence_but_no_proof(part):
    numeric = Part(changed(part.claim, evidence="numeric"))
    doubted = Part(Finding(part.claim.question, Verdict("undecided", None, "any", "")))
    assert better(numeric, doubted, finished=True) is doubted
    assert better(numeric, doubted, finished=False) is numeric
    for weaker in (numeric, doubted, replace(part, bound=None), replace(part, variants=())):
        for finished in (True, False):
            assert better(part, weaker, finished) is better(weaker, part, finished) is part


def test_less_effort_may_end_within_the_same_limits():
    assert not Attempt(2, 60, 100, "time_limit").covers(Attempt(1, 60, 100))


@pytest.mark.parametrize("damage", ["entry", "file"])
def test_damage_is_recomputed(cold, warm, machine, damage):
    path = warm / ".cache/verify.sqlite"
    content = path.read_bytes()
    assert b'"verdict": "confirmed"' in content
    forged = content.replace(b'"verdict": "confirmed"', b'"verdict": "undecided"', 1)
    path.write_bytes(forged if damage == "entry" else b"x" * 5000)
    assert machine.work(warm) == (1 if damage == "entry" else 3)
    assert machine.output == files(cold / OUTPUT)


@pytest.mark.parametrize("losses", [1, 99])
def test_results_that_the_cache_loses_are_made_again(cold, fresh, machine, monkeypatch, losses):
    honest, puts = Cache.put, count()

    def put(cache, given, value):
        if b"attempts" not in value or next(puts) >= losses:
            honest(cache, given, value)

    monkeypatch.setattr(Cache, "put", put)
    if losses == 1:
        assert machine.work(fresh) == 4
        assert machine.output == files(cold / OUTPUT)
    else:
        with pytest.raises(CannotRun, match="loses results"):
            machine.work(fresh)


def test_results_behind_a_slow_job_are_saved_at_once(fresh, machine, monkeypatch):
    def first_waits_for_the_others(self, function, order, limits, cancelled):
        if b'"4"' in order.duplicates[0]:
            wait_until(lambda: saved(fresh) == 2)
        return canned[order.duplicates]

    machine.work(fresh)
    canned = {order.duplicates: jobs.work(order, lambda _: None) for order in machine.jobs}
    assert sum(b'"4"' in duplicates[0] for duplicates in canned) == 1
    (fresh / ".cache/verify.sqlite").unlink()
    monkeypatch.setattr(Workers, "run", first_waits_for_the_others)
    assert verified(fresh, jobs=2) == machine.output


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *((name, True) for name in ("verification/provers/sos.py", "deriving/variants.py")),
        *((name, False) for name in ("items/wording.py", "statement/prose.py", "cli/score.py")),
        *((name, False) for name in ("records/tags.py", "release/card.py", "records/params.py")),
        *((name, False) for name in ("reading/problems.py", "runtime/cache.py", "runtime/pool.py")),
    ],
)
def test_which_edits_change_the_version(name, counts):
    before = jobs.verifier_version()
    with as_if_edited(name):
        assert (jobs.verifier_version() != before) == counts


def test_the_verifier_takes_only_one_sentence_from_the_wording():
    folders = ("verification", "deriving", "statement", "records", "stages/verifying")
    code = "".join(path.read_text() for name in folders for path in (PACKAGE / name).rglob("*.py"))
    assert set(re.findall(r"statement\.prose import (.*)", code)) == {"WHERE_DEFINED"}


def test_a_missing_extra_is_named(fresh, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CannotRun, match="extra `cluster`"):
        verified(fresh, scheduler="tcp://127.0.0.1:1")


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["worker", "run"])
def test_a_kill_changes_nothing(tmp_path, victim, monkeypatch):
    calm, hit = tmp_path / "calm", tmp_path / "hit"
    for workspace in (calm, hit):
        prepare(workspace, map(easy, range(2, 32)))
    (hit / "params.yaml").write_text("verify: {jobs: 2}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with subprocess.Popen([sys.executable, "-m", "curation.stages", "verify"], cwd=hit) as process:
        wait_until(lambda: saved(hit) >= 2)
        workers = verifiers(process.pid)
        (workers[0] if victim == "worker" else process).kill()
        assert process.wait(120) == (0 if victim == "worker" else -9)
    wait_until(lambda: all(gone(worker.pid) for worker in workers))
    expected = verified(calm)
    if victim == "run":
        left = 30 - saved(hit)
        assert 0 < Machine(monkeypatch).work(hit) == left <= 28
    assert files(hit / OUTPUT) == expected
