import pytest

from curation.tagging.catalogue import catalogue
from curation.tagging.tagger import named_in, theorem_called


@pytest.mark.parametrize(
    ("solution", "theorems"),
    [
        ("By AM–GM and then Schur's inequality.", ["am-gm", "schur"]),
        (r"Since $A M \geq G M$, we are done.", ["am-gm"]),
        ("Use weighted AM-GM.", ["weighted-am-gm"]),
        (r"By H\"older, H\"{o}lder, Hölder or holder.", ["holder"] * 4),
        ("由柯西不等式可得", ["cauchy-schwarz"]),
        ("I am sure that a placeholder and some rearrangement of terms will do.", []),
    ],
)
def test_theorems_named_in_a_solution(solution, theorems):
    tags = list(named_in(solution))
    assert [tag.theorem for tag in tags] == theorems
    assert all(tag.quote in solution for tag in tags)


def test_each_name_in_the_catalogue_leads_to_its_own_theorem():
    for theorem in catalogue().values():
        names = (theorem.id, theorem.name, *theorem.aliases)
        assert {theorem_called(name) for name in names} == {theorem.id}
