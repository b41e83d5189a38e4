import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from curation.families.cross_check import contradicts
from curation.families.duplicates import merge_duplicates
from curation.families.equivalents import merge_equivalents
from curation.families.grouping import families
from curation.families.keys import family_keys
from curation.families.overlap import read_dataset
from curation.reading import read
from curation.statement.ground import ground
from curation.statement.normal import normal_form
from curation.support.typesetting import typesetting_fault
from tests.items.support import made, problem
from tests.pipeline.support import item
from tests.splitting.rewrites import NEAR_MISSES, REWRITES, as_proof, reread

STARTER = Path(__file__).parents[2] / "raw/problems"
NESBITT = r"\frac{a}{b+c}+\frac{b}{c+a}+\frac{c}{a+b}\ge\frac32"
SQUARES = r"(a+b+c)^2\ge3(ab+bc+ca)"


def claim(text, given="", letters="a,b,c"):
    return f"Let ${letters}>0${given and f' with ${given}$'}. Prove that ${text}$."


def related(first, second):
    return bool(family_keys(read(first)[0]) & family_keys(read(second)[0]))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (claim(NESBITT), claim(r"2(a^3+b^3+c^3)\ge ab(a+b)+bc(b+c)+ca(c+a)")),
        (claim(NESBITT), claim(r"\frac1{1-a}+\frac1{1-b}+\frac1{1-c}\ge\frac92", "a+b+c=1")),
        (claim(SQUARES), claim(r"ab+bc+ca\le\frac13", "a+b+c=1")),
        (claim(SQUARES), claim(r"x^2+y^2+z^2\ge3", "x+y+z=3", "x,y,z")),
        (claim(r"a+b+c\ge3\sqrt[3]{abc}"), claim(r"a+b+c\ge3", "abc=1")),
        (claim(r"a+b+c\ge3\sqrt[3]{abc}"), claim(r"a+b+c\ge5", "abc=8")),
        (
            claim(r"a+b\ge\sqrt{4ab}", "", "a,b"),
            claim(r"\sqrt{\frac ab}+\sqrt{\frac ba}\ge2", "", "a,b"),
        ),
        (
            r"Let $n$ be a positive integer. Prove that $\sum_{k=1}^n\frac1{k^2}<2$.",
            r"Let $m$ be a positive integer. Prove that $7>3\sum_{j=1}^m\frac1{j^2}$.",
        ),
        (claim(r"ab+c\le1", "a+b+c=1"), claim(r"bc+a\le1", "2-2a=2b+2c")),
        (
            claim(r"a^2+bc+d^3+f\ge gh", "", "a,b,c,d,f,g,h"),
            claim(r"h^2+ga+b^3+c\ge df", "", "a,b,c,d,f,g,h"),
        ),
    ],
)
def test_one_family(first, second):
    assert related(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (claim(r"a+b+c\ge3", "abc=1"), claim(r"a+b+c\ge3", "ab+bc+ca=3")),
        (claim(r"a^2+b+c\ge1", "a+b+c=1"), claim(r"a^2+b+c\ge1", "a+b+c=3")),
        (claim(r"a^2+2b^2+c^2\ge2ab"), claim(r"a^2+3b^2+c^2\ge2ab")),
        (claim(r"a^2b+b^2c+c^2a\le4", "a+b+c=3"), claim(r"a^2b+b^2c+c^2b\le4", "a+b+c=3")),
        (claim(NESBITT), claim(NESBITT, r"a\ge b+c")),
        (claim("2>1"), claim("3>1")),
        (claim("(a+b)^2=a^2+2ab+b^2"), claim("(a+b)(a-b)=a^2-b^2")),
    ],
)
def test_near_misses(first, second):
    assert not related(first, second)


@cache
def starter_claims():
    readings = read_dataset([STARTER]).readings
    return [c for r in readings if (c := as_proof(r.questions[0], r.answer))]


@pytest.mark.parametrize("change", [*REWRITES, *NEAR_MISSES])
def test_seeded_rewrites_of_the_starter_corpus(change):
    draw = random.Random(change.__name__)
    pairs = [(c, new) for c in starter_claims() if (new := change(c, draw))]
    pairs = draw.sample(pairs, min(len(pairs), 20))
    together = [bool(family_keys(old) & family_keys(reread(new))) for old, new in pairs]
    assert together
    assert sum(together) >= 0.95 * len(together) if change in REWRITES else not any(together)


def test_the_second_opinion_objects_to_a_wrong_form():
    plain, other, narrower = (
        ground(read(text)[0].statement)
        for text in (claim(NESBITT), claim(SQUARES), claim(NESBITT, r"a\ge 999b"))
    )
    form = normal_form(plain)
    assert not contradicts(form, plain)
    assert contradicts(form, other)
    assert contradicts(form, narrower)
    assert contradicts(replace(form, core=-form.core), plain)


def test_families_are_linked_through_keys_and_through_problems_in_any_order():
    items = [
        item("one", keys=("d",), problem="chain"),
        item("two", keys=("c", "e"), problem="chain"),
        item("three", keys=("b", "e")),
        item("alone", keys=("a",)),
    ]
    for ordered in (items, items[::-1]):
        assert {name: len(group) for name, group in families(ordered).items()} == {"a": 1, "b": 3}


@cache
def items_of(name):
    text = {
        "short": claim(r"xy\le\frac14", "x+y=1", "x,y"),
        "long": claim(r"(a+b)\left(\frac1a+\frac1b\right)\ge4", "", "a,b"),
        "fourth": claim(r"8(a^4+b^4)\ge(a+b)^4", "", "a,b"),
        "loose": claim(r"xy\le\frac13", "x+y=1", "x,y"),
    }[name]
    return made(problem(text, name, solutions=(f"The {name} proof.",)))


def merged(*names, published=()):
    items = merge_duplicates(i for name in names for i in items_of(name))
    return merge_equivalents(items, published)


def test_equivalent_statements_are_published_once_with_every_solution_and_credit():
    items = merged("short", "long")
    assert sorted(items, key=lambda i: i.key) == sorted(
        merged("long", "short"), key=lambda i: i.key
    )
    assert sorted(i.type for i in items) == ["bound", "relation"]
    for one in items:
        assert {credit.problem_id for credit in one.credits} == {"short", "long"}
        own, borrowed = one.solutions
        assert (own.status, borrowed.status) == ("complete", "partial")
        assert "equivalent form" in borrowed.note
        assert one.problem[:20] not in borrowed.link[-1]
        assert "$$" in borrowed.link[-1]
        assert not typesetting_fault(borrowed.link[-1])


def test_a_published_item_never_gives_way():
    short, long = ({i.key for i in items_of(name)} for name in ("short", "long"))
    for published in (short, long, short | long):
        assert {i.key for i in merged("short", "long", published=published)} == published


def test_a_hidden_positive_factor_keeps_the_family_but_not_the_item():
    items = merged("fourth", "long")
    assert [len(i.credits) for i in items] == [1, 1, 1, 1]
    assert len(families(items)) == 1


def test_another_constant_is_the_same_family_but_another_relation_item():
    items = merged("loose", "long")
    assert sorted(i.type for i in items) == ["bound", "relation", "relation"]
    assert len(families(items)) == 1
