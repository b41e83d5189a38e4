import random
from collections import Counter
from dataclasses import replace

import pytest

from curation.ledger.hashes import seen_hash
from curation.records.params import LeastDifficulty, SplitParams
from curation.records.reviews import Decision
from curation.records.tags import Difficulty, Structure, Tag
from curation.splitting.assignment import Givens, assign
from curation.splitting.shortfalls import dull_sources, shortfalls
from tests.pipeline.support import history, item

EASY = Structure(3, "rational", "cyclic", True, (), "all_equal")
PARAMS = SplitParams(dev=40, test=60)


def corpus(size, start=0, **fields):
    """Half of the answers are 1, and the categories are uneven."""
    families = {}
    for number in range(start, start + size):
        draw, name = random.Random(number), f"f{number}"
        tags = (Tag(None, category=draw.choices("abcd", (6, 2, 1, 1))[0]),)
        value = draw.choice((1.0, float(draw.randrange(2, 60))))
        families[name] = [
            item(name, tags=tags, **{"value": value} | fields),
            item(name, "relation", tags=tags, **fields),
        ]
    return families


def run(families, params=PARAMS, *decisions, **givens):
    return assign(families, params, Givens(history(*decisions), **givens))


def slots(*args, **givens):
    shown = (i for i in run(*args, **givens).items if i.split != "train" and not i.held_back)
    return {i.family: (i.split, i.type) for i in shown}


def decisions(families, names, word="accept"):
    return [
        Decision(1, name, seen_hash(families[name]), who, word, "2026-01-02T03:04:05Z")
        for name in names
        for who in ("first@example.org", "second@example.org")
    ]


def listing(names):
    return lambda items: ["other/1"] * (items[0].source_key in names)


@pytest.mark.parametrize(("dev", "test"), [(40, 60), (0.1, 0.15), (0.1, 60)])
@pytest.mark.parametrize("seed", range(3))
def test_sizes_types_categories_and_answers_are_as_asked(dev, test, seed):
    families, params = corpus(400), SplitParams(seed, dev, test)
    items = run(families, params).items
    categories = Counter(members[0].tags[0].category for members in families.values())
    for split, size in (("dev", 40), ("test", 60)):
        shown = [i for i in items if i.split == split and not i.held_back]
        assert Counter(i.type for i in shown) == {"bound": size // 2, "relation": size // 2}
        assert sum(i.split == split and i.held_back for i in items) == size
        assert max(Counter(i.value for i in shown if i.type == "bound").values()) <= 0.075 * size
        found = Counter(i.tags[0].category for i in shown)
        assert all(abs(found[name] - n * size / 400) < 1 for name, n in categories.items())
    assert list(shortfalls(items, params)) == []


def test_the_seed_decides_and_the_order_of_sources_does_not():
    families = corpus(300)
    assert slots(families) == slots(dict(reversed(families.items())))
    assert slots(families) != slots(families, replace(PARAMS, seed=1))


def test_one_counts_a_family_and_one_point_zero_takes_all():
    assert len(slots(corpus(9), SplitParams(dev=0, test=1))) == 1
    assert len(slots(corpus(9), SplitParams(dev=0, test=1.0))) == 9


def test_a_new_family_moves_few_others():
    params, moves = SplitParams(), []
    before = slots(corpus(200), params)
    for size in range(201, 241):
        after = slots(corpus(size), params)
        moves.append(sum(before.get(n) != after.get(n) for n in corpus(size - 1)))
        before = after
    assert sum(moves) / len(moves) < 2


def test_items_that_resist_shortcuts_and_proved_ones_are_preferred():
    families = corpus(200, structure=EASY) | corpus(200, 200, evidence="numeric") | corpus(200, 400)
    bounds = [name for name, (_, kind) in slots(families).items() if kind == "bound"]
    assert all(int(name[1:]) >= 400 for name in bounds) and len(bounds) == 50


def test_what_the_corpus_does_not_allow_is_said():
    families = {name: members[:1] for name, members in corpus(70, value=1.0).items()}
    said = "\n".join(shortfalls(run(families).items, PARAMS))
    assert "dev has 10 families, and split.dev asks for 40" in said
    assert "test has 60 bound items among 60, not half" in said
    assert "In test, one answer is more than 15%" in said


def test_families_with_both_types_make_up_for_those_with_one():
    families = corpus(50) | {name: members[:1] for name, members in corpus(50, 50).items()}
    found = Counter(slots(families, SplitParams(dev=0, test=100)).values())
    assert found == {("test", "bound"): 50, ("test", "relation"): 50}


def test_pinned_families_take_slots_and_unverified_ones_do_not():
    pinned = corpus(50, 300, pin="test") | corpus(50, 400, pin="train")
    doubted = corpus(30, 500, doubt="Undecided.") | corpus(5, 600, doubt="Undecided.", pin="dev")
    found = slots(corpus(200) | pinned | doubted)
    assert Counter(split for split, _ in found.values()) == {"test": 60, "dev": 45}
    assert sum(place == ("test", "bound") for place in found.values()) == 30
    assert {found[name][0] for name in corpus(50, 300)} == {"test"}
    assert not found.keys() & (corpus(50, 400) | corpus(30, 500)).keys()


def test_a_public_pin_overrules_a_secret_one_and_says_so():
    result = run({"f": [item("secret", pin="test"), item("public", pin="train")]})
    assert [(note.id, note.reason) for note in result.losses] == [("secret", "pin_overruled")]
    assert [member.split for member in result.items] == ["train", "train"]


def test_public_families_stay_out_of_test_and_dev_leaves_it_the_others():
    families = corpus(160) | corpus(1, 900, pin="test")
    public = listing({*corpus(100), "f900"})
    found = slots(families, in_public_corpora=public)
    assert {name for name, (split, _) in found.items() if split == "test"} == {*corpus(60, 100)}
    assert [note.id for note in run(families, in_public_corpora=public).losses] == ["f900"]


def test_a_benchmarks_families_stay_out_of_train_and_are_accounted_for():
    listed = corpus(100)
    result = run(corpus(200), in_benchmarks=listing(listed))
    splits = {i.family: i.split for i in result.items if i.family in listed}
    assert set(splits.values()) == {"dev", "test"}
    assert {(loss.id, loss.reason) for loss in result.losses} == {
        (name, "in_benchmark") for name in listed.keys() - splits.keys()
    }


def test_approval_moves_nothing_and_keeps_a_family_in_as_the_corpus_grows():
    families = corpus(150)
    before = slots(families)
    ledger = decisions(families, list(before)[:70])
    assert slots(families, PARAMS, *ledger) == before
    approved = {decision.problem for decision in ledger}
    assert approved - slots(corpus(600)).keys()
    after = slots(corpus(600), PARAMS, *ledger)
    assert approved <= after.keys()
    assert Counter(after.values()) == Counter(before.values())


def test_a_rejected_family_frees_its_slot():
    families = corpus(300)
    before = slots(families)
    rejected = list(before)[:5]
    after = slots(families, PARAMS, *decisions(families, rejected, "reject"))
    assert not after.keys() & rejected
    assert Counter(after.values()) == Counter(before.values())


def test_the_draw_does_not_depend_on_a_familys_name_which_holds_its_answer():
    families = corpus(300)
    renamed = slots({name[::-1]: members for name, members in families.items()})
    assert {name[::-1]: place for name, place in renamed.items()} == slots(families)


def graded(easy, medium, hard):
    """The easy families are numbered from 0, the medium from 1000 and the hard from 2000."""
    return (
        corpus(easy, difficulty=Difficulty("easy"))
        | corpus(medium, 1000, difficulty=Difficulty("medium"))
        | corpus(hard, 2000, difficulty=Difficulty("hard"))
    )


@pytest.mark.parametrize(
    ("dev", "test", "sizes", "wanted"),
    [
        ("easy", "hard", (40, 0, 60), {("dev", "easy"): 40, ("test", "hard"): 60}),
        ("medium", "hard", (99, 9, 20), {("dev", "medium"): 9, ("test", "hard"): 20}),
        ("hard", "easy", (60, 0, 40), {("dev", "hard"): 40, ("test", "easy"): 60}),
        ("hard", "hard", (99, 99, 70), {("dev", "hard"): 10, ("test", "hard"): 60}),
    ],
)
def test_dev_and_test_take_nothing_easier_than_asked(dev, test, sizes, wanted):
    params = replace(PARAMS, least_difficulty=LeastDifficulty(dev, test))
    items = run(graded(*sizes), params).items
    shown = (i for i in items if i.split != "train" and not i.held_back)
    assert Counter((i.split, i.difficulty.level) for i in shown) == wanted
    said = "\n".join(shortfalls(items, params))
    assert ("hard enough" in said) == (sum(wanted.values()) < 100)


def test_a_pinned_family_stays_however_easy_and_is_reported():
    families = graded(1, 0, 200)
    families["f0"] = [
        replace(one, credits=(replace(one.credits[0], split="test"),)) for one in families["f0"]
    ]
    params = replace(PARAMS, least_difficulty=LeastDifficulty("hard", "hard"))
    assert slots(families, params)["f0"][0] == "test"
    said = "\n".join(shortfalls(run(families, params).items, params))
    assert "test has 1 easier family" in said


def test_approvals_bring_back_no_family_that_is_too_easy():
    families = graded(5, 0, 200)
    params = replace(PARAMS, least_difficulty=LeastDifficulty("hard", "hard"))
    assert "f0" not in slots(families, params, *decisions(families, ["f0"]))


def test_a_dull_question_stays_in_train_with_a_note():
    dull = {name: both[1:] for name, both in corpus(50, dull="plain_identity").items()}
    result = run(dull | corpus(60, 50))
    assert {one.split for one in result.items if one.dull} == {"train"}
    assert [note.reason for note in dull_sources(result.items)] == ["plain_identity"] * 50
