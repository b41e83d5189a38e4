import base64
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.html.maths import font_css, typeset, typeset_inline


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.open = [], set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}
        self.open += [tag] * (tag != "br")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def test_paragraphs_and_formulas():
    html = typeset("Let $a>0$.\r\n\r\nThen\n$$\n\\sqrt{a}\n\n$$\n**as $a$ is**, for \\$5.")
    assert Page(html).tags == [
        "p",
        "math",
        "mi",
        "mo",
        "mn",
        "p",
        "math",
        "msqrt",
        "mi",
        "b",
        "math",
        "mi",
    ]
    assert html.count('display="block"') == 1
    assert html.endswith("for $5.</p>")
    assert typeset_inline("a\n\nb") == "a<br>b"


@pytest.mark.parametrize(
    "wrapping",
    [
        "@",
        "$@$",
        r"$\text{@}$",
        r"$\operatorname{@}$",
        r"$\unknown @$",
        r"$\eqref{@}$",
        r"\begin{align}a\tag{@}\end{align}",
        r"\textbf{@}",
        "**@**",
        "# @",
    ],
)
def test_markup_in_a_source_stays_text(wrapping):
    page = Page(typeset(wrapping.replace("@", "<script>x</script>")))
    assert not {"script", "a"} & set(page.tags)
    assert "<script>x</script>" in page.text


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (r"\mbox{if } x", "if"),
        (r"\text{if $x>0$ then}", "x>0"),
        (r"\begin{eqnarray*}a&=&b\end{eqnarray*}", "a=b"),
        (r"\sum_{\substack{i<j\\j<n}} 1", "i<jj<n"),
        (r"a \tag{7}", "(7)"),
        (r"\left<a\right>", "⟨a⟩"),
        (r"a &= b \\ &= c", "a=b=c"),
        (r"x \in \RR", "ℝ"),
        ("50% + x", "50%+x"),
    ],
)
def test_what_the_converter_lacks_is_respelled(formula, shown):
    page = Page(typeset(f"$${formula}$$"))
    assert "code" not in page.tags
    assert shown in page.text


def test_lines_stay_apart_and_get_no_invented_numbers():
    assert Page(typeset(r"$$a=b\\c=d$$")).tags.count("mtr") == 2
    assert Page(typeset(r"\begin{align}a&=b\\c&=d\end{align}")).text == "a=bc=d"


@pytest.mark.parametrize("formula", [r"$\half<1$", "$" + "{" * 500 + "a" + "}" * 500 + "$"])
def test_a_failed_formula_is_shown_as_marked_source(formula):
    html = typeset(formula)
    assert 'class="untypeset"' in html
    assert Page(html).text == formula


@pytest.mark.parametrize("opener", [r"\[", r"\(", r"\begin{align}"])
def test_unclosed_openers_stay_text(opener):
    assert Page(typeset(f"{opener} x " * 5000 + "$y$")).text == f"{opener} x " * 5000 + "y"


PIECES = [*"$${}<>&\"'\\*#%x \n\x00\ud800", r"\[", r"\]", r"\text{", r"\textbf{", r"\emph{", "**"]
PIECES += ["<img src=x>", r"\begin{align}", r"\end{align}", r"\color{", r"\label{", "\n\n", "# "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_balanced_harmless_html(text):
    page = Page(typeset(text).encode().decode())
    assert not page.open
    assert all(tag in ("p", "b", "i", "br", "code") or tag[0] == "m" for tag in page.tags)
    assert not {"src", "href"} & page.attributes


def test_the_font_is_embedded_and_forced():
    css = font_css(".rv")
    assert base64.b64decode(re.search(r"base64,([^)]*)", css)[1]).startswith(b"wOF2")
    assert ".rv math,.rv math *{font-family:PageMath,math !important}" in css
    assert not set("<>&$") & set(css)
