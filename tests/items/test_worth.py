"""Questions that are not worth asking are marked, and a release passes them over."""

import pytest

from curation.families.equivalents import merge_equivalents
from curation.items.surface import surface
from curation.records.items import Item
from curation.records.params import Mix
from curation.splitting.balance import balance
from tests.items.support import made, problem

ONLY_F = Mix({"F": 1.0})


def relations(text, id="p", with_variants=True):
    items = made(problem(text, id), with_variants)
    return [item for item in items if isinstance(item, Item) and item.type == "relation"]


def changed(text, change):
    return [(i.dull, i.option) for i in relations(text) if i.variant == change]


def test_a_pushed_constant_that_the_first_points_expose_gets_a_substitute():
    # Here (1, 1) and (1, 0) expose every constant, so there is none.
    assert changed(r"Let $a,b\ge0$. Prove that $a+b\ge2\sqrt{ab}$.", "pushed") == [
        ("obvious_points", "F")
    ]
    # Here x = 1 and x = 2 expose 4x, but not a larger constant.
    assert changed(r"Let $x>0$. Prove that $x^3+2\ge3x$.", "pushed") == [
        ("obvious_points", "F"),
        (None, "F"),
    ]


@pytest.mark.parametrize(
    "claim", [r"a^3+b^3\ge ab(a+b)", r"(a-1)(a^3-1)+(b-1)^2\ge0"], ids=["factor", "zero"]
)
def test_a_number_that_the_source_lacks_makes_no_new_question(claim):
    items = relations(f"Let $a,b>0$. Prove that ${claim}$.")
    assert {item.dull for item in items if item.change != "faithful"} == {"scaled_side"}


def test_a_dull_variant_is_released_only_if_it_is_the_one_that_was_published_or_reviewed():
    items = relations(r"Let $a,b\ge0$. Prove that $a+b\ge2\sqrt{ab}$.")
    dull = next(item for item in items if item.dull)
    free, frozen = balance([items, [dull]], ONLY_F, 0, surface)
    assert (free.dull, frozen) == (None, dull)


@pytest.mark.parametrize(
    ("domain", "sides", "dull"),
    [
        ("", r"(a+b)^2 () a^2+2ab+b^2", "plain_identity"),
        ("", r"(a+b+c)(a^2+b^2+c^2-ab-bc-ca) () a^3+b^3+c^3-3abc", None),
        (" with $a+b+c=0$", r"a^3+b^3+c^3 () 3abc", None),
        ("", r"a^2+b () a+b^2", "obvious_points"),
        ("", r"a^2+b^2+50 () 15a", None),
    ],
)
def test_a_source_that_is_an_identity_or_has_no_relation(domain, sides, dull):
    letters = ",".join(letter for letter in "abc" if letter in sides)
    text = (
        f"Let ${letters}$ be real numbers{domain}. Consider the following inequality: $${sides}$$ "
        "Determine the correct inequality relation to fill in the blank."
    )
    (item,) = relations(text, with_variants=False)
    assert item.option in "CF" and item.dull == dull
    assert dull is None or item.difficulty.level == "easy"
    assert item.option == "C" or item.difficulty.short_proof == bool(dull)


@pytest.mark.parametrize("other", [r"a^2+b^2+5\ge2ab+5", r"3a^2+3b^2\ge6ab"])
def test_an_added_constant_or_a_scale_makes_no_second_item(other):
    first, second = (
        relations(f"Let $a,b$ be real numbers. Prove that ${claim}$.", claim, with_variants=False)
        for claim in (r"a^2+b^2\ge2ab", other)
    )
    (merged,) = merge_equivalents(first + second)
    assert len(merged.credits) == 2
