"""Built and approved families stay as they are."""

import random
from dataclasses import replace

import pytest

from curation.families.kinship import QUOTIENT
from curation.ledger.hashes import seen_hash
from curation.records.edits import Edit
from curation.records.params import Mix, SplitParams
from curation.records.reviews import Decision
from curation.splitting.assignment import Givens, assign
from curation.splitting.built import LastBuild, read_built, write_built
from curation.splitting.relatives import RelativeKeys
from curation.support.errors import CannotRun
from tests.pipeline.support import history, item

STABLE = SplitParams(stable=True)
AFRESH = SplitParams()


def corpus(numbers, pins=None):
    def family(name):
        same = {"pin": (pins or {}).get(name), "type": "relation"}
        return [
            item(name, value=float(random.Random(name).randrange(9)), pin=same["pin"]),
            item(name, **same),
            item(name, **same, key=f"{name}-swapped", swapped=True, answer="(A)"),
            item(name, **same, key=f"{name}-pushed", change="pushed", answer="(F)"),
        ]

    return {f"f{number}": family(f"f{number}") for number in numbers}


def build(families, params=STABLE, after=(), decisions=(), edits=None, **givens):
    last = LastBuild(line for result in after for line in result.built)
    lines = dict.fromkeys(("problem", "variant"), 1)
    entries = {name: Edit(name, lines, **fields) for name, fields in (edits or {}).items()}
    given = Givens(history(*decisions), surface_of=lambda _: {}, last=last, edits=entries, **givens)
    return assign(families, params, given)


def places(result):
    return {(i.family, i.type): (i.key, i.split, i.held_back) for i in result.items}


def changed(old, new):
    old, new = places(old), places(new)
    return {key[0] for key in old.keys() & new.keys() if old[key] != new[key]}


def having(result, split):
    return sorted({i.family for i in result.items if i.split == split})


def approvals(result, names):
    families = {name: [i for i in result.items if i.family == name] for name in names}
    return [
        replace(
            Decision(1, name, seen_hash(items), "r", "accept", "2026-01-02T03:04:05Z"),
            split=items[0].split,
            shown=next(i.key for i in items if not i.held_back),
        )
        for name, items in families.items()
    ]


@pytest.fixture(scope="module")
def first():
    return build(corpus(range(40)))


def test_problems_come_and_go_and_nothing_else_changes(first):
    assert not changed(first, build(corpus(range(40)), AFRESH))
    assert changed(first, build(corpus(range(5, 50)), AFRESH, [first]))
    last = first
    for numbers in (range(45), range(10, 45), range(10, 80), range(10, 80)):
        result = build(corpus(numbers), after=[last])
        assert not changed(last, result) and not result.losses
        last, before = result, last
    assert last.built == before.built
    assert len(having(last, "test")) == 14


def test_the_curators_settings_take_effect(first):
    families = corpus(range(40))
    for params in (replace(STABLE, seed=1), replace(STABLE, mix=Mix({"A": 1, "B": 3}))):
        fresh = build(families, params)
        assert changed(first, fresh) and not changed(build(families, params, [first]), fresh)
    more, fewer = (build(families, replace(STABLE, test=n), [first]) for n in (11, 5))
    assert (len(having(more, "test")), len(changed(first, more))) == (11, 3)
    assert (len(having(fewer, "test")), len(changed(first, fewer))) == (5, 3)
    assert set(having(fewer, "test")) < set(having(first, "test"))


def test_a_kept_family_outlasts_the_settings(first):
    names = [having(first, split)[0] for split in ("train", "dev", "test")]
    edits = {name: {"keep": True} for name in names}
    for params in (replace(STABLE, seed=1), SplitParams(seed=2, dev=0, test=1.0)):
        moved = changed(first, build(corpus(range(40)), params, [first], edits=edits))
        assert moved and moved.isdisjoint(names)


def test_an_edit_changes_only_its_family_and_can_be_taken_back(first):
    name = having(first, "train")[0]
    edits = {name: {"show": "relation", "variant": "pushed"}}
    pinned = build(corpus(range(40), {name: "test"}), after=[first], edits=edits)
    assert changed(first, pinned) == {name}
    assert places(pinned)[name, "relation"] == (f"{name}-pushed", "test", False)
    assert name in having(build(corpus(range(40)), after=[pinned]), "train")
    (note,) = build(corpus(range(40)), edits={name: {"variant": "loosened"}}).losses
    assert (note.reason, "faithful, pushed, swapped" in note.message) == ("edit_not_obeyed", True)


@pytest.mark.parametrize("params", [AFRESH, STABLE, SplitParams(seed=3, dev=6, test=8)])
def test_an_approved_item_keeps_its_split_type_and_variant(first, params):
    names = having(first, "test") + having(first, "dev")
    words = approvals(first, names)
    assert changed(first, build(corpus(range(150)), params)) & {*names}
    assert not changed(first, build(corpus(range(150)), params, decisions=words)) & {*names}


def test_secrecy_and_relatives_outrank_it(first):
    secret, public, open_ = *having(first, "test")[:2], having(first, "train")[0]
    result = build(
        corpus(range(40)),
        after=[first],
        decisions=approvals(first, [public]),
        edits={public: {"keep": True}},
        relatives=RelativeKeys({secret: [QUOTIENT], open_: [QUOTIENT]}),
        in_public_corpora=lambda items: ["other/1"] * (items[0].source_key == public),
    )
    assert secret in having(result, "train") and public not in having(result, "test")
    assert {(n.id, n.reason) for n in result.losses} == {(secret, "moved"), (public, "moved")}


def test_a_new_relative_follows_the_built_family(first):
    name = having(first, "test")[0]
    keys = {name: [QUOTIENT], **{f"f{k}": [QUOTIENT] for k in (40, 41, 42)}}
    result = build(corpus(range(43)), after=[first], relatives=RelativeKeys(keys))
    assert not changed(first, result) and {*keys} < {*having(result, "test")}
    again = build(corpus(range(43)), after=[result], relatives=RelativeKeys(keys))
    assert again.built == result.built


def test_merged_records_give_one_result_in_any_order(first, tmp_path):
    ours = build(corpus([*range(40), *range(50, 70)]), after=[first])
    theirs = build(corpus([*range(45), *range(60, 70)]), after=[first])
    assert (disputed := changed(ours, theirs))
    families = corpus([*range(45), *range(50, 70)])
    one, other = (build(families, after=order) for order in ([ours, theirs], [theirs, ours]))
    assert one.built == other.built
    assert changed(ours, one) | changed(theirs, one) == disputed

    path = tmp_path / "built.jsonl"
    write_built([*ours.built, *theirs.built], path)
    givens = Givens(history(), surface_of=lambda _: {}, last=read_built(path))
    assert assign(families, STABLE, givens).built == one.built
    path.write_text("<<<<<<< HEAD\n")
    with pytest.raises(CannotRun, match=r"built\.jsonl:1 .* keep the lines of both"):
        read_built(path)
