"""What each model judge looks for. The texts are model-written."""

from curation.scoring.records import JudgeName

_TOY_CASE = """\
The fault: a general claim is drawn from special values.
Fail the response if it concludes that an inequality holds on the whole domain, that a relation
has a certain direction, or that a constant is the best one, only because of the cases it tried
(a = b = c, a few numbers, small n, a limit), and never proves the claim in general.
These are sound, and pass:
- a special value as a counterexample, or to rule out an option;
- one value on each side, to show that no relation holds;
- an equality case or a limit that shows a bound to be sharp, when the bound is also argued for;
- trying values to guess an answer that is then proved."""

_LOGICAL_GAP = """\
The fault: a step that the answer depends on is asserted without an argument.
Fail the response if it
- states a claim that is not routine with only "clearly", "it is known" or "it can be shown";
- appeals to a numerical search, a plot or a calculation that it does not show;
- assumes where an extremum lies ("by symmetry, at a = b = c") without proof;
- uses a theorem whose hypotheses do not hold, or draws what does not follow from it;
- gives an answer with no derivation.
These are sound, and pass: routine algebra left out; a standard named theorem, used correctly
without proof; an ordering or a scaling that symmetry or homogeneity allows; a dropped attempt."""

_APPROXIMATION = """\
The fault: a rounded value stands in for an exact one in the argument.
Fail the response if it replaces an exact quantity (a root, a fraction, pi, a logarithm) by a
rounded decimal and then computes with it, decides an equality or a close comparison by it, or
gives it as the answer.
These are sound, and pass:
- an exact decimal, such as 0.5 for 1/2;
- a decimal shown beside an exact value, on which nothing depends;
- a rigorous enclosure, such as 1.41 < sqrt(2) < 1.42;
- one comparison of simple constants whose gap is far larger than the rounding."""

RUBRICS: dict[JudgeName, str] = {
    "toy_case": _TOY_CASE,
    "logical_gap": _LOGICAL_GAP,
    "approximation": _APPROXIMATION,
}
