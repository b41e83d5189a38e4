import re
import xml.etree.ElementTree as ET

import pytest

from curation.html.changes import compared
from curation.html.maths import typeset_inline, typeset_message

LONG = "+".join(rf"\frac{{a^{n}}}{{b+c}}(x-{n})" for n in range(2, 9)) + r"\ge -1"


def marked(html, name):
    tree = ET.fromstring(f"<p>{html}</p>")
    return [node.text or node.tag for node in tree.iter() if node.get("class") == name]


@pytest.mark.parametrize(
    ("before", "after", "removed", "added"),
    [
        (r"Show $x\ge10ab$.", r"Show \(x \geq 9 ab\).", ["10"], ["9"]),
        ("Let $a$ be real.", "Let $a$ be positive & real.", [], ["positive", "&"]),
        ("$a<b$ <i>", r"$a\le b$ <i>", ["<"], ["≤"]),
        ("$a+b$", r"$\sqrt{a+b}$", [], ["msqrt"]),
    ],
)
def test_only_what_changed_is_marked(before, after, removed, added):
    old, new = compared(before, after)
    assert (marked(old, "removed"), marked(new, "added")) == (removed, added)


@pytest.mark.parametrize("marks", ["$", "$$"])
def test_a_long_formula_can_wrap_at_its_signs_and_loses_nothing(marks):
    html = typeset_inline(marks + LONG + marks)
    pieces = [re.sub("<[^>]*>", "", piece) for piece in html.split("<wbr>")]
    assert pieces == ["a2b+c(x−2)", *(f"+a{n}b+c(x−{n})" for n in range(3, 9)), "≥−1"]
    assert "<wbr>" not in typeset_inline(f"{marks}a+b{marks}")


@pytest.mark.parametrize(
    ("message", "part"),
    [
        (r'In "0 < a \leq 1", both apply.', "<q><math>"),
        (r'"\frac{a}{b..." is <cut>.', r"<code>\frac{a}{b...</code> is &lt;cut&gt;."),
        (r'"be the \textit{sum}" is odd.', r"<code>be the \textit{sum}</code>"),
        (r"By {\it Schur}\label{s}, see~\eqref{eq:1}.", "By <i>Schur</i>, see [eq:1]."),
    ],
)
def test_a_message_is_typeset_as_far_as_it_is_mathematics(message, part):
    assert part in typeset_message(message)
