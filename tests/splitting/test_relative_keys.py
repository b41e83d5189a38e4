from itertools import pairwise

import pytest

from curation.families.kinship import CLAIM, MOST_CHAINED, QUOTIENT, kinship, variation_keys
from curation.families.relatives import relative_keys
from tests.splitting.pairs import asked, pairs


@pytest.mark.parametrize("pair", pairs(), ids=lambda pair: f"{'-+'[pair.related]}{pair.kind}")
def test_relatives_share_a_key_and_look_alikes_do_not(pair):
    first, second = (relative_keys(*asked(short)) for short in (pair.first, pair.second))
    assert bool(first & second) == pair.related


@pytest.mark.parametrize(
    "short",
    [
        r"a,b,c>0; a+b+c=1 :: (a+2b+3c+4)^{24}\ge(a+b^2+c^3)^{23}",
        r"x>0 :: \frac1{x-x}\ge1",
        r"x>0; x=x :: x-x\ge0",
        r"x,y>0; x+y=1; x+y=2 :: x^{1/29}+y^{1/23}\ge xy",
    ],
)
def test_what_is_too_large_or_degenerate_has_fewer_keys_and_no_error(short):
    assert not relative_keys(*asked(short)) & relative_keys(*asked(r"x>0 :: x^2+1\ge2x"))


def chain(kind, length=40):
    return {f"f{k:02}": [f"{kind}{k}", f"{kind}{k + 1}"] for k in range(length)}


def test_a_chain_is_cut_and_each_cut_link_is_kept():
    kin = kinship(chain(CLAIM))
    assert max(map(len, kin.groups)) <= MOST_CHAINED
    together = {pair for names in (*kin.groups, *kin.apart) for pair in pairwise(names)}
    assert together == {(f"f{k:02}", f"f{k + 1:02}") for k in range(39)}
    assert kinship(dict(reversed(chain(CLAIM).items()))).groups == kin.groups


def test_substituted_forms_and_the_relatives_of_an_anchor_are_never_parted():
    assert len(kinship(chain(QUOTIENT)).groups) == 1
    star = {f"f{k}": [CLAIM] for k in range(MOST_CHAINED + 1)}
    assert (len(kinship(star).groups), len(kinship(star, {"f3"}).groups)) == (len(star), 1)


def test_variations_of_an_absent_problem_share_a_key():
    keys = variation_keys([("a", "absent"), ("b", "absent"), ("c", "b"), ("d", "e"), ("f", None)])
    assert keys["a"] == keys["b"] == keys["c"] != keys["d"] == keys["e"]
    assert "f" not in keys
