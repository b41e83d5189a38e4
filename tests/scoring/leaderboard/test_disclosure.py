import pytest

from curation.scoring.files import Asked
from curation.scoring.leaderboard.disclosure import disclosed
from curation.scoring.leaderboard.scores import Score


def ids(*bounds):
    return {str(n) for n in range(*bounds)}


ALL, EVEN = ids(60), ids(0, 60, 2)


def shown(categories=None, answered=ALL, right=EVEN, clean=ALL):
    def of(name):
        return tuple(label for label, members in (categories or {}).items() if name in members)

    items = [Asked(name, "P", "bound", "1", of(name), True) for name in sorted(ALL)]
    return disclosed(items, answered, right & answered, clean)


@pytest.mark.parametrize(
    ("categories", "kept"),
    [
        ({"a": ids(30), "b": ids(20, 45)}, "ab"),
        ({"a": ids(30), "small": ids(40, 49)}, "a"),
        ({"all but one": ids(59)}, ""),
        ({"a": ids(31), "b": ids(30)}, "a"),
        # No two are alike, and yet a - b - c is one item.
        ({"a": ids(41), "b": ids(20), "c": ids(20, 40)}, "ab"),
        # With the total, they give the one item that is in neither.
        ({"a": ids(30), "b": ids(30, 59)}, "a"),
    ],
)
def test_no_sum_or_difference_of_bars_is_a_few_items(categories, kept):
    assert "".join(shown(categories)[2]["category"]) == kept


def test_a_group_is_as_large_as_its_answered_items():
    assert shown({"a": ids(30)}, answered=ids(28, 60))[2]["category"] == {}


def test_a_plot_with_a_group_that_is_all_right_is_left_out():
    assert "category" not in shown({"a": ids(20), "b": ids(20, 40)}, right=EVEN | ids(20))[2]


def test_all_right_looks_like_one_wrong_and_none_like_one():
    groups = {"a": ids(30)}
    assert shown(groups, right=ALL) == shown(groups, right=ids(59))
    assert shown(groups, right=set()) == shown(groups, right=ids(1))
    assert shown(answered=ids(20), right=ALL)[:2] == (Score(19, 20, 60),) * 2


def test_a_lone_refuted_step_does_not_tell_whether_its_answer_is_right():
    assert shown(clean=ALL - {"0"}) == shown(clean=ALL - {"1"})
    assert shown(clean=ALL - {"0"})[1] == Score(29, 30, 60)
    assert shown(clean={"0"})[1] == shown(clean={"1"})[1] == Score(0, 1, 60)
    assert shown(clean=ids(40))[1] == Score.exact(20, 60)
