from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from curation.html.paths import through
from curation.html.plot import figure_of, gap_plot
from curation.html.region import GapFunction
from curation.reading import read
from curation.statement.expr import number
from tests.html.support import AM_GM, LIMIT, items


def path_of(text, **centre):
    (question,) = read(text)
    point = {name: number(value) for name, value in centre.items()}
    fixed = {name: point[name] for name in point if name == "n"}
    function = GapFunction(question.statement, question.relation, fixed, point)
    return through(function, function.coordinates(point), equal=True)


@pytest.mark.parametrize(
    ("text", "centre", "inside"),
    [
        (
            r"Let $a, b, c > 0$ with $abc = 1$. Prove that $a + b + c \ge 3$.",
            {"a": 1, "b": 1, "c": 1},
            lambda a, b, c: np.isclose(a * b * c, 1) & (a > 0),
        ),
        (
            r"Let $x \ge 2$. Prove that $x^2 \ge 4$.",
            {"x": 2},
            lambda x: x >= 2,
        ),
        (
            r"Let $a, b, c$ be the sides of a triangle. Prove that $(a-b)^2 + (c-1)^2 \ge 0$.",
            {"a": 9, "b": 9, "c": 1},
            lambda a, b, c: (a < b + c) & (b < a + c) & (c < a + b),
        ),
        (  # No variable can be solved for.
            r"Let $a, b > 0$ with $a^5 + a + b^5 + b = 4$. Prove that $a + b \le 2$.",
            {"a": 1, "b": 1},
            lambda a, b: np.isclose(a**5 + a + b**5 + b, 4),
        ),
        (  # A pole lies between two samples.
            r"Let $x$ be real. Prove that $\frac{(x-1)^2}{(7x-10)^2} \ge 0$.",
            {"x": 1},
            lambda x: x < 10 / 7,
        ),
        (
            r"Let $a_1, \ldots, a_n > 0$ with $a_1 + \cdots + a_n = n$. "
            r"Prove that $a_1^2 + \cdots + a_n^2 \ge n$.",
            {"n": 3, "a_1": 1, "a_2": 1, "a_3": 1},
            lambda a, b, c: np.isclose(a + b + c, 3) & (c > 0),
        ),
    ],
)
def test_a_path_stays_in_the_domain_and_shows_a_gap(text, centre, inside):
    path = path_of(text, **centre)
    assert inside(*path.points).all()
    assert list(path.points[:, path.marks[0]]) == [v for k, v in centre.items() if k != "n"]
    assert path.gap.min() > -1e-9 and path.gap.max() > 1e-3


def test_a_direction_of_equality_cases_is_passed_over():
    assert path_of(r"Let $a, b \ge 0$. Prove that $ab \ge 0$.", a=1, b=0).axis == "b"
    assert path_of(r"Let $a > 0$. Prove that $(\sqrt{a})^2 - a \ge 0$.", a=1) is None


def test_a_bound_is_drawn_at_its_best_constant():
    figure = figure_of(items(AM_GM)["bound"])
    assert figure.y == pytest.approx(figure.x + 1 - 2 * np.sqrt(figure.x))
    assert figure.marks == ((1, 0),)


def test_a_limit_is_marked_as_not_reached():
    figure = figure_of(items(LIMIT)["bound"])
    assert figure.hollow and (figure.y > 0).all() and (np.diff(figure.y) > 0).all()


def test_none_of_the_above_joins_a_witness_on_each_side():
    (_, below), (_, above) = figure_of(items(AM_GM)["pushed"]).marks
    assert below < 0 < above


def test_whole_numbers_are_dots():
    text = r"Let $n$ be a positive integer. Prove that $n^2 + 2n \ge 3n$."
    figure = figure_of(items(text)["faithful"])
    assert figure.dotted and figure.x.min() == 1
    assert figure.y == pytest.approx((figure.x - 1) * figure.x)


def test_the_figure_is_small_well_formed_and_repeatable():
    item = items(AM_GM)["faithful"]
    html = gap_plot(item)
    assert html == gap_plot(item) and len(html.encode()) < 2048
    assert "not evidence" in ElementTree.fromstring(html).find("figcaption").text


def test_no_point_or_a_damaged_item_gives_no_plot():
    item = items(AM_GM)["faithful"]
    assert gap_plot(replace(item, certificate=None, equality=None)) is None
    assert gap_plot(replace(item, question={})) is None


def test_where_one_term_shows_no_gap_two_are_drawn():
    text = (
        r"Let $n \ge 1$ and let $a_1, \ldots, a_n > 0$ with $a_1 + \cdots + a_n = 1$. "
        r"Prove that $a_1^2 + \cdots + a_n^2 \ge \frac{1}{n}$."
    )
    item = replace(items(text)["faithful"], equality={"n": number(1), "a_1": number(1)})
    figure = figure_of(item)
    assert "n = 2, a₁ = a₂ = 0.5" in figure.caption
    assert figure.y == pytest.approx(2 * (figure.x - 0.5) ** 2)
