from curation.html.steps import marked_html
from curation.records.steps import Step


def marked(text, *quotes):
    steps = [Step(quote, text.index(quote), "refuted", "No.", {"x": "<1"}) for quote in quotes]
    return marked_html(text, steps).split('<div class="refuted">')


def test_a_mark_takes_whole_lines_and_cuts_no_formula():
    before, mark = marked("One.\nSo\n\\[\nx = y\n\n= 3\n\\]\nTwo.", "= 3")
    assert before == "<p>One.\nSo</p>"
    assert "\\[" not in mark and "<mi>y</mi>" in mark and "x = &lt;1" in mark
    assert mark.endswith("</div></div><p>Two.</p>")


def test_steps_of_one_line_share_a_mark():
    _, first, second = marked("1 = 2 and 3 = 4\n5 = 6", "5 = 6", "1 = 2", "3 = 4")
    assert (first.count("Refuted"), second.count("Refuted")) == (2, 1)
