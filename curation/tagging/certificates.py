"""The theorems of the program's own proofs: those that it wrote out, or else the certificate's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from curation.records.tags import Tag
from curation.tagging.catalogue import Catalogue
from curation.tagging.tagger import find_tags
from curation.verification.checker.lengths import classical_length, steps_of

# The catalogue's id for a step's `name`, or else for its rule.
THEOREM_OF = {
    **{name: name for name in ("minkowski", "chebyshev", "rearrangement", "schur", "muirhead")},
    **{name: name for name in ("jensen", "bernoulli", "induction", "telescoping", "ravi")},
    **dict.fromkeys(("termwise", "factorwise"), "termwise"),
    "squares": "trivial-inequality",
    "am_gm": "am-gm",
    "power_mean": "power-mean",
    "cauchy_schwarz": "cauchy-schwarz",
    "engel": "engel-form",
    "holder": "generalised-holder",
    "triangle_inequality": "triangle-inequality",
    "tangent_line": "tangent-line",
    "increasing": "derivative-test",
    "homogenise": "homogenisation",
}
_STANDARD_BOUNDS = {
    "exp": "exponential-tangent",
    "ln_above": "exponential-tangent",
    "jordan": "jordan",
}
# What a proof uses that only rearranges until the sign can be read off.
_PLAIN = "evident-sign"


def proof_tags(
    written: Sequence[str], certificate: dict[str, Any] | None, book: Catalogue
) -> tuple[Tag, ...]:
    """Not empty if there is a written proof or a classical one."""
    found = find_tags("", written, book)
    if named := [tag for tag in found if tag.basis == "name"]:
        return tuple(replace(t, basis="proof", solution=None, span=None) for t in named)
    stored = (proof for key in ("classical", "holds") for proof in (certificate or {}).get(key, ()))
    classical = next(filter(classical_length, stored), None)
    # A written proof may take another way than the certificate, and it is what a reader sees.
    theorems = [str(tag.theorem) for tag in found] if written else list(_theorems(classical))
    theorems = theorems or [_PLAIN] * bool(written or classical)
    return tuple(
        Tag(name, category=book.theorems[name].category, basis="proof")
        for name in dict.fromkeys(theorems)
    )


def _theorems(proof: dict[str, Any] | None) -> Iterator[str]:
    for step in steps_of(proof):
        if step.get("name") == "standard_bound":
            yield _STANDARD_BOUNDS.get(step["form"], "derivative-test")
        elif theorem := THEOREM_OF.get(str(step.get("name")).lower()) or THEOREM_OF.get(
            step["rule"]
        ):
            yield theorem
