import xml.etree.ElementTree as ET

import pytest

from curation.records.reviews import Case, Entry, Target, Ticket
from curation.records.tags import Tag
from curation.review.decisions import Malformed
from curation.review.screen.entries import entry_of, filled
from curation.review.screen.form import label_config, prefill
from curation.tagging.catalogue import Catalogue, Theorem, load_catalogue
from tests.pipeline.support import item

BOOK = load_catalogue(None)
ACCEPT = filled("decision", ["accept"])
AM_GM = ["Inequality Between Means", "am-gm"]


def form(**controls):
    return [filled(name, [value]) for name, value in controls.items()]


def prefilled():
    items = (item("a", tags=(Tag("am-gm"),)), item("a", "relation", tags=(Tag("am-gm"),)))
    targets = [Target("Source 1", "a", "")]
    targets += [Target(f"Item {n}", "a", "", i.problem, i.answer) for n, i in enumerate(items, 1)]
    case = Case("a", Ticket("", tuple(targets), ()), "", "rest", "open", None, 0, 1, (), (), items)
    return {part["from_name"]: part | {"origin": "prediction"} for part in prefill(case, BOOK)}


def test_the_prefill_has_the_tags_and_a_lone_target_but_no_decision():
    parts = prefilled()
    assert set(parts) == {"tags", "shown_tags", "statement_target"}
    assert parts["tags"]["value"] == {"taxonomy": [AM_GM]}
    assert entry_of([*parts.values(), ACCEPT]) == Entry("accept")


@pytest.mark.parametrize(
    ("paths", "tags"),
    [([], ()), ([AM_GM], None), ([AM_GM, ["Induction"]], ("am-gm", "Induction"))],
)
def test_tags_count_only_when_changed(paths, tags):
    edited = [filled("tags", paths)] if paths else []
    assert entry_of([prefilled()["shown_tags"], ACCEPT, *edited]).tags == tags


def test_a_reviewer_who_was_shown_no_tags_has_removed_none():
    assert entry_of([ACCEPT]).tags is None


def test_each_kind_of_fix_takes_its_own_target():
    targets = {"answer_target": "Item 2", "statement_target": "Source 1"}
    answered = form(decision="fix_answer", answer=" (B) ", **targets)
    assert entry_of(answered) == Entry("fix", target="Item 2", answer="(B)")
    restated = form(decision="fix_statement", statement="Find", statement_answer="2", **targets)
    assert entry_of(restated) == Entry("fix", target="Source 1", statement="Find", answer="2")


def test_repairs_and_solutions_come_back_as_fixes():
    assert entry_of(form(decision="repair_2")) == Entry("fix", repair=2)
    for decision, text in (("fix_solution", "Mine."), ("drop_solution", "")):
        result = form(decision=decision, solution_target="Solution 1", solution="Mine.")
        assert entry_of(result) == Entry("fix", target="Solution 1", solution=text)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "not a list"),
        (["accept"], "not a list"),
        ([], "no decision"),
        (form(decision="may\nbe"), "not one of the form's"),
        ([ACCEPT | {"origin": "prediction"}], "beforehand"),
        ([ACCEPT, ACCEPT], "twice"),
        ([filled("decision", ["accept", "reject"])], "2 values"),
        ([ACCEPT | {"value": "accept"}], "does not hold a list"),
        ([ACCEPT, {"from_name": ["x"]}], "not on the form"),
        (form(decision="reject", reason=5), "other than text"),
        (form(decision="accept", tags="am-gm"), "other than text"),
        (form(decision="accept", shown_tags="["), "damaged"),
        (form(decision="fix_answer", answer=" "), "gives none"),
        (form(decision="fix_statement"), "gives none"),
        (form(decision="fix_solution"), "gives none"),
    ],
)
def test_a_malformed_result_gets_a_one_line_cause(result, cause):
    with pytest.raises(Malformed, match=cause) as caught:
        entry_of(result)
    assert "\n" not in str(caught.value)


def test_a_curators_theorem_name_stays_text_in_the_config():
    book = Catalogue({"mine": Theorem("mine", 'a<b & "$page"', "Mine", "")})
    (choice,) = ET.fromstring(label_config(book)).findall(".//Taxonomy/Choice/Choice")
    assert choice.attrib == {"value": 'a<b & "page"', "alias": "mine"}
