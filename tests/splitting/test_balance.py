import json
import random
import shutil
from collections import Counter
from dataclasses import replace

import pytest

from curation.ledger.hashes import seen_hash
from curation.records.params import Mix, SplitParams
from curation.records.reviews import Decision
from curation.release.funnel import funnel, mix_warnings
from curation.release.guessing import guessing
from curation.splitting.assignment import Givens, assign
from curation.splitting.lineage import Past
from curation.statement.fingerprint import digest
from curation.statement.model import OPTION_SPELLINGS
from tests.items.support import made, problem
from tests.pipeline.support import history, item, lines, run_stages
from tests.splitting.records import record_of

NOW = "2026-01-02T03:04:05Z"

TRAIN = SplitParams(dev=0, test=0)
TURNED = dict(zip("ABDEF", "BAEDF", strict=True))


def corpus(size, start=0):
    """Like real sources: mostly >= with the constant on the right, and not all can be loosened."""
    families = {}
    for number in range(start, start + size):
        draw, name = random.Random(number), digest(number)[:16]
        weak, strict = "BE" if draw.random() < 0.66 else "AD"
        changes = [("faithful", weak), ("pushed", "F"), ("loosened", strict)]
        families[name] = [item(name, value=float(number))]
        for change, option in changes[: draw.choice((1, 2, 3, 3, 3, 3))]:
            for swapped in (False, True):
                left, right = ("1", "x") if swapped else ("x", "1")
                key = digest(name, change, swapped)
                fields = {"id": key, "key": key, "change": change, "swapped": swapped}
                fields["answer"] = OPTION_SPELLINGS[TURNED[option] if swapped else option]
                fields["question"] = {"statement": {"left": left, "right": right}}
                families[name].append(replace(item(name, "relation", **fields), problem=key))
    return families


def relations(families, params=TRAIN, frozen=None):
    assigned = assign(families, params, frozen or Givens(history())).items
    return [i for i in assigned if i.type == "relation" and not i.held_back]


def test_each_split_gets_the_mix_and_no_problem_is_dropped():
    families = corpus(900)
    assigned = assign(families, SplitParams(dev=0.3, test=0.3), Givens(history())).items
    assert Counter(i.family for i in assigned) == dict.fromkeys(families, 2)
    for split in ("train", "dev", "test"):
        answers = Counter(
            i.option for i in assigned if i.split == split and i.option and not i.held_back
        )
        assert answers.total() >= 100
        assert all(0.17 < answers[option] / answers.total() < 0.23 for option in "ABDEF")
    assert mix_warnings(assigned, Mix()) == []


def test_the_classifier_sees_a_tell_that_the_blind_guess_misses_and_balancing_removes_it():
    families = corpus(400)
    # Half of the sources turned round: the answers are even, but the constant's side tells.
    naive = [replace(f[1 + k % 2], family=name) for k, (name, f) in enumerate(families.items())]
    told, balanced = (guessing(items)["relation"] for items in (naive, relations(families)))
    assert told["blind_guess"] + 0.05 < told["surface_classifier"]
    assert max(balanced["blind_guess"], balanced["surface_classifier"]) < 0.3


def test_the_target_is_the_curators_and_the_order_of_sources_plays_no_part():
    families = corpus(200)
    params = replace(TRAIN, mix=Mix({"A": 1, "B": 1}, most=0.5))
    chosen = relations(families, params)
    assert {i.option for i in chosen} == {"A", "B"}
    backwards = relations(dict(reversed(families.items())), params)
    assert {i.key for i in chosen} == {i.key for i in backwards}


def test_a_mix_that_cannot_be_reached_is_reported():
    families = {name: members[:2] for name, members in corpus(120).items()}
    warnings = mix_warnings(relations(families), Mix())
    assert [warning[:3] for warning in warnings][-4:] == ["(B)", "(D)", "(E)", "(F)"]
    assert mix_warnings(relations(families)[:99], Mix()) == []


@pytest.mark.parametrize("how", ["accept", "published"])
def test_frozen_choices_stand_and_new_families_restore_the_balance(how):
    old = corpus(50)
    if how == "published":
        shown = [replace(f[1], family=name, split="train") for name, f in old.items()]
        frozen = Givens(history(), Past([record_of(shown)]))
    else:
        frozen = Givens(
            history(
                *(Decision(1, name, seen_hash(f[:2]), "a", how, NOW) for name, f in old.items())
            )
        )
    assert {i.variant for i in relations(old)} != {"faithful"}
    chosen = relations(old | corpus(150, 50), frozen=frozen)
    assert {i.variant for i in chosen if i.family in old} == {"faithful"}
    assert max(Counter(i.option for i in chosen).values()) < 0.24 * len(chosen)


def test_a_rejected_family_stays_as_it_was_seen_and_does_not_count():
    old = {name: f for name, f in corpus(150).items() if f[1].option == "B"}
    ledger = [Decision(1, name, seen_hash(f[:2]), "a", "reject", NOW) for name, f in old.items()]
    chosen = relations(old | corpus(100, 150), frozen=Givens(history(*ledger)))
    assert {i.option for i in chosen if i.family in old} == {"B"}
    assert sum(i.option == "B" for i in chosen if i.family not in old) > 15


@pytest.mark.slow
def test_a_reviewed_choice_outlives_a_change_of_the_mix(built, tmp_path):
    workspace = shutil.copytree(built, tmp_path / "copy")

    def listed():
        cases = lines(workspace / "processed/stages/review/queue/rest.jsonl")
        return {case["problems"][0]["id"]: case for case in cases}

    before = listed()
    ticket = before["means"]["ticket"]
    decision = {"format": 1, "problem": "means", "seen": ticket["seen"], "reviewer": "r"}
    decision |= {"decision": "accept", "time": "2026-01-02T03:04:05Z"}
    (workspace / "raw/reviews/ledger.jsonl").write_text(json.dumps(decision))
    (workspace / "params.yaml").write_text("split: {mix: {target: {F: 1}, most: 1}}")
    run_stages(workspace, "split")
    after = listed()
    assert after["means"]["ticket"] == ticket
    assert [after[name]["items"][1]["answer"][:3] == "(F)" for name in ("means", "chain")] == [
        False,
        True,
    ]


def test_the_metrics_do_not_depend_on_test_answers():
    families = {name: members[1:] for name, members in corpus(60).items()}
    items = assign(families, SplitParams(), Givens(history())).items
    other = [
        replace(i, answer="(C) $=$", evidence="numeric") if i.split == "test" else i for i in items
    ]
    assert other != items
    assert funnel({}, items) == funnel({}, other)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"Let $a,b>0$. Prove that $a+b\ge2\sqrt{ab}$.", True),
        (r"Let $a,b>0$ with $a+b=5$. Prove that $ab\le\frac{25}{4}$.", True),
        (r"Let $a,b>0$ with $a+b=1$. Prove that $\frac1a+\frac4b\ge9$.", False),
        (r"Let $a,b\ge0$ with $a+b=1$. Prove that $a^2+b^2\le1$.", False),
        (r"Let $x>0$. Prove that $x+\frac4x\ge4$.", False),
        # The sides meet where a = b, but there the constant drops out.
        (r"Let $a,b>0$. Prove that $(a^2-b^2)^2\ge4ab(a-b)^2$.", False),
        (
            r"Let $x_1,\dots,x_n>0$ with $x_1+\cdots+x_n=1$. "
            r"Prove that $x_1^2+\cdots+x_n^2\ge\frac1n$.",
            True,
        ),
    ],
)
def test_setting_all_variables_equal(text, found):
    bound = made(problem(text))[0]
    assert (bound.type, "equal_variables" in bound.shortcuts) == ("bound", found)


def test_one_more_family_changes_few_variants_of_a_large_corpus():
    before = {item.family: item.key for item in relations(corpus(1200))}
    after = relations(corpus(1201))
    assert sum(before.get(item.family) != item.key for item in after) < 160
    assert max(Counter(item.option for item in after).values()) < 0.22 * len(after)
