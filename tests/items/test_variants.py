import re
from dataclasses import replace

import pytest

from curation.deriving import variant_verdicts as derived
from curation.deriving.nearby import nearby
from curation.families.duplicates import merge_duplicates
from curation.reading import read, read_answer
from curation.records.items import Gap
from curation.records.verdicts import Budget
from curation.statement.codec import from_json
from curation.statement.expr import compare
from curation.statement.latex import latex
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.replay import recheck
from curation.verification.search.program import to_float
from curation.verification.verify import verify
from tests.items.support import by_variant, made, problem, studied

RECIPROCAL = r"Let $x>0$. Prove that $x+\frac{4}{x}\ge 4$."
TIGHT = {"faithful": "B", "swapped": "A", "pushed": "F", "pushed+swapped": "F"}
ALL_FIVE = TIGHT | {"loosened": "E", "loosened+swapped": "D"}
CASES = [
    (RECIPROCAL, ALL_FIVE),
    (r"Let $a,b>0$. Prove that $a^3+b^3\ge a^2b+ab^2$.", ALL_FIVE),
    (r"Let $x>0$. Find the minimum value of $x+\frac2x$.", ALL_FIVE),
    (r"Let $a,b>0$ with $a+b=2$. Prove that $1-ab\ge0$.", ALL_FIVE),
    # At the origin the sides are equal whatever the factor.
    (r"Let $a,b$ be real. Prove that $a^2+b^2\ge2ab$.", TIGHT),
    (
        r"Let $x>0$. Prove that $x+\frac{4}{x}>3$.",
        TIGHT | {"faithful": "E", "swapped": "D", "sharpened": "B", "sharpened+swapped": "A"},
    ),
    (
        r"Let $a,b$ be real. Prove that $(a+b)^2=a^2+2ab+b^2$.",
        {"faithful": "C", "pushed": "F", "pushed+swapped": "F"},
    ),
    (r"Let $x_1,\dots,x_n>0$ with $x_1\cdots x_n=1$. Prove that $x_1+\cdots+x_n\ge n$.", ALL_FIVE),
]


@pytest.mark.parametrize(("text", "answers"), CASES)
def test_each_variant_has_its_answer_and_a_certificate_that_replays(text, answers):
    made_here = made(problem(text), with_variants=True)
    assert [gap for gap in made_here if isinstance(gap, Gap) and gap.type != "bound"] == []
    items = [item for item in made_here if item.type == "relation"]
    assert items[0].variant == "faithful"
    found = {item.variant: item.option for item in items}
    assert (found.keys(), sorted(found.values())) == (answers.keys(), sorted(answers.values()))
    assert len({(item.source_key, item.family_keys) for item in items}) == 1
    assert len({item.key for item in items}) == len(items)
    for item in items:
        assert bool(item.variant_note) == (item.variant != "faithful")
        conclusion = recheck(from_json(Question, item.question), item.certificate)
        assert (conclusion.relation, conclusion.evidence) == (item.option, item.evidence)


@pytest.mark.parametrize("text", [text for text, _ in CASES[:4]])
def test_the_verifier_finds_the_same_answer_from_the_published_text_alone(text):
    for item in by_variant(problem(text)).values():
        if item.type == "relation":
            (question,) = read(item.problem)
            assert (verify(question).relation, item.evidence) == (item.option, "certificate")


def test_a_constant_that_narrows_the_gap_is_not_taken_for_a_looser_one():
    source = studied(problem(RECIPROCAL)).parts[0].relation
    (tighter,) = read(RECIPROCAL.replace(r"\ge 4", r"\ge 5"))
    step = compare(4, ">", 5)
    with pytest.raises(Rejected):
        derived.loosened(source, replace(tighter, kind="relation", relation=None), step, Budget())


def constant(text):
    (question,) = read(r"Let $x>0$. Find the largest constant $C$ such that $x\ge C$.")
    return read_answer(text, question)


@pytest.mark.parametrize(
    "text",
    ["2", "3", "9", "27", "144", r"\frac32", r"\frac14", r"2\sqrt3", r"\frac{3\sqrt3}{2}", "-3"],
)
@pytest.mark.parametrize("upward", [True, False])
def test_a_changed_constant_is_near_and_looks_like_the_old_one(text, upward):
    old = constant(text)
    for seed in "abcd":
        new = nearby(old, upward, seed)[0]
        assert (to_float(new) > to_float(old)) == upward
        assert 0.49 < to_float(new) / to_float(old) < 2.01
        before, after = (len(re.findall(r"\d", latex(value))) for value in (old, new))
        assert abs(before - after) <= 1


@pytest.mark.parametrize(
    "claim",
    [
        r"a+b\ge\frac{4ab}{a+b}",
        r"\frac{a^2}{b}+\frac{b^2}{a}\ge\frac{(a+b)^2}{a+b}",
        r"a+1\ge\frac{4a}{1+a}",
    ],
)
def test_a_new_factor_goes_into_the_fraction_as_an_author_would_write_it(claim):
    items = by_variant(problem(f"Let $a,b>0$. Prove that ${claim}$."))
    for name in ("pushed", "loosened"):
        assert (r"\cdot" in items[name].problem, items[name].evidence) == (False, "certificate")


def test_a_constant_that_is_a_sum_up_to_n_is_left_alone():
    (question,) = read(r"Let $n$ be a positive integer. Prove that $n\ge\sum_{i=1}^n\frac1i$.")
    assert nearby(question.statement.right, True, "seed") == []


def test_variants_of_duplicates_merge_and_each_credits_both():
    turned = r"Let $x>0$. Prove that $4\le\frac{4}{x}+x$."
    items = [i for k, t in enumerate((RECIPROCAL, turned)) for i in made(problem(t, str(k)), True)]
    relations = [item for item in merge_duplicates(items) if item.type == "relation"]
    assert sorted(item.option for item in relations) == list("ABDEFF")
    assert {len(item.credits) for item in relations} == {2}
    assert sorted(item.option for item in relations if item.variant == "faithful") == ["A", "B"]


def test_a_variant_that_is_another_source_is_left_to_that_source():
    loose = problem(RECIPROCAL.replace(r"\ge 4", "> 3"), "loose")
    merged = merge_duplicates([*made(loose, True), *made(problem(RECIPROCAL, "tight"), True)])
    assert len({item.id for item in merged}) == len(merged)
    (weak,) = (item for item in merged if item.option == "B")
    assert (weak.variant, [credit.problem_id for credit in weak.credits]) == ("faithful", ["tight"])
