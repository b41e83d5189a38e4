import re
import xml.etree.ElementTree as ET

import pytest

from curation.html.changes import compared
from curation.html.maths import typeset_inline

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
