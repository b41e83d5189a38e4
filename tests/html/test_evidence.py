import re
from dataclasses import replace

from curation.html.evidence import evidence_html
from tests.html.support import AM_GM, LIMIT, items


def words(item):
    return re.sub(r"<[^>]*>", "", evidence_html(item))


def test_a_proved_bound_names_its_equality_case():
    said = words(items(AM_GM)["bound"])
    assert said.startswith("Proved.")
    assert "the sides are equal at a=b=1" in said
    assert "The answer is" not in said


def test_a_limit_path_and_a_strict_witness():
    assert "Limit path. Take x=" in words(items(LIMIT)["bound"])
    assert "the left side is the smaller" in words(items(LIMIT)["faithful"])


def test_a_variant_says_how_it_was_made_and_shows_both_witnesses():
    said = words(items(AM_GM)["pushed"])
    assert "Changed from the source." in said
    assert "is the larger" in said and "is the smaller" in said


def test_search_is_never_called_a_proof_and_names_the_sizes(without_theorems):
    text = (
        r"Let $n \ge 2$ and let $a_1, \ldots, a_n$ be positive reals. "
        r"Prove that $a_1 + \cdots + a_n \ge n \sqrt[n]{a_1 \cdots a_n}$."
    )
    item = items(text)["faithful"]
    assert item.evidence == "numeric"
    assert words(item).startswith("Not proved.")
    assert "It tried n = 2, 3, 4, 5" in words(item)


def test_an_unverified_item_has_no_certificate_and_its_text_is_escaped():
    item = replace(
        items(LIMIT)["faithful"],
        evidence="unverified",
        certificate=None,
        ending=(),
        doubt="Out of time.",
        assumptions=("<script>a<b",),
    )
    assert words(item).startswith("Not checked. This is the author")
    assert "Out of time." in words(item)
    assert "Witness" not in words(item)
    assert "&lt;script&gt;a&lt;b" in evidence_html(item)
