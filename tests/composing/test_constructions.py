"""Each construction's own proposals, before the verifier sees them."""

from itertools import islice
from random import Random

import pytest

from curation.composing.constructions import CONSTRUCTIONS
from curation.composing.looks import clutter, is_presentable
from curation.composing.proposals import Proposal
from curation.composing.varying import VARIATIONS
from curation.reading import read
from curation.solutions.steps import false_steps
from curation.statement.latex import latex


def proposals(name, count):
    choices = Random(0)
    made = (CONSTRUCTIONS[name](choices) for _ in range(100_000))
    return list(islice(filter(None, made), count))


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_proposal_is_read_and_neither_its_claim_nor_a_step_is_refuted(name):
    found = proposals(name, 3)
    assert len(found) == 3
    for proposal in found:
        assert len(read(proposal.problem)) == 1
        assert len(proposal.moves) >= 3
        claim = f"Hence ${proposal.left} {proposal.relation} {proposal.right}$."
        assert list(false_steps(f"{claim}\n\n{proposal.solution}", proposal.problem)) == []


def test_a_contest_problem_scores_better_than_a_fitted_one():
    def proposal(condition, left, answer):
        return Proposal(f"Let $a, b > 0$ with ${condition}$.", left, r"\geq", answer, answer, ())

    plain = proposal(r"\frac{1}{a} + \frac{2}{b} = 1", r"a + b + \sqrt{a^2 + b^2}", "10")
    fitted = proposal(r"19a + 28b = \frac{13}{7}", r"3a + 11\sqrt{a^2 + 5b^2}", r"\frac{41}{7}")
    assert clutter(plain) < clutter(fitted)
    assert not is_presentable(fitted)
    assert not is_presentable(proposal("a + b = 1", "a^2 + b^2", r"\sqrt{2} + \sqrt{3}"))


NESBITT = r"Let $a, b, c > 0$. Prove that $\sum_{cyc} \frac{a}{b + c} \ge \frac32$."


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("other_weights", r"\frac{2a}{b + c}"),
        ("inner_coefficient", r"\frac{a}{b + 2c} + \frac{b}{c + 2a}"),
        ("sharper_form", r"\frac{3}{2} + \frac{C(a - b)^2}{(a + b + c)^2}"),
        ("new_constraint", r"a \geq b + c"),
    ],
)
def test_a_variation_asks_for_the_best_constant_of_a_changed_problem(name, changed):
    (question,), choices = read(NESBITT), Random(0)
    bounds = [VARIATIONS[name](question, choices) for _ in range(80)]
    assert all(bound.kind == "bound" for bound in bounds)
    statements = (bound.statement for bound in bounds)
    assert any(changed in latex(f) for s in statements for f in (s.left, s.right, *s.hypotheses))
