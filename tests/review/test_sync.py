"""Push, review and pull, against the real server."""

from dataclasses import replace

import pytest

from curation.ledger.files import read_ledger
from curation.review.screen.entries import filled
from curation.review.screen.page import task_fields
from curation.review.studio import push as pushing
from curation.review.studio.pull import pull
from tests.review.syncing import ACCEPT, Desk, Person, case, counts, reject, restate

FIX = restate(r"Let $x>0$. Prove that $x^2+9\ge6x$.")
EARLIER_FORM = """<View className="rv-screen"><HyperText name="page" value="$page"/>
<Choices name="decision" toName="page"><Choice value="Accept" alias="accept"/>
<Choice value="Fix the statement" alias="fix_statement"/></Choices>
<Choices name="statement_target" toName="page" value="$statement_targets"/>
<TextArea name="statement" toName="page"/></View>"""


@pytest.fixture
def desk(studio, tmp_path):
    return Desk(studio, tmp_path / "reviews")


def test_round_trip(desk, tmp_path):
    cases = case("a"), case("b"), case("c", split="train")
    assert counts(desk.push(*cases)) == (3, 0, 0)
    assert counts(desk.push(*cases)) == (0, 0, 0)
    assert desk.views() == {"Dev and test": ["a", "b"], "The rest": ["c"]}
    a, b, _ = (task["id"] for task in desk.tasks())
    for person in (desk.first, desk.second):
        assert person.offered(desk.project) == a
        person.submit(a, ACCEPT)
    desk.first.submit(b, reject("a<b <script>"))
    assert counts(desk.push(*cases)) == (0, 0, 0)

    assert desk.pull().lines() == [
        "Pulled decisions: 3 new (2 accept, 1 reject), 0 already in the ledger."
    ]
    assert desk.pull().lines() == ["Pulled decisions: none new, 3 already in the ledger."]
    ledger = list(read_ledger(desk.ledger))
    assert (ledger[-1].reason, ledger[-1].name) == ("a<b <script>", "first Tester")
    assert [case(name, desk.ledger).state for name in "ab"] == ["approved", "rejected"]
    assert list(pull(desk.studio.connection, desk.title, tmp_path / "other").new) == ledger

    desk.sync("a", "b")
    assert desk.views() == {"Reviewed": ["a", "b"]}
    assert desk.third.offered(desk.project) is None


def test_changed_content_is_a_new_task_and_the_old_keeps_its_work(desk):
    (old,) = desk.start("a")
    page = desk.tasks()[0]["data"]["page"]
    desk.first.submit(old, ACCEPT)
    desk.second.call("POST", f"/api/tasks/{old}/drafts", {"result": reject("Half a thought")})
    changed = case("a", text="Prove more.")
    assert counts(desk.push(changed)) == (1, 0, 1)
    assert counts(desk.push(changed)) == (0, 0, 0)
    before, after = desk.tasks()
    assert before["data"]["page"] == page
    assert len(desk.second.call("GET", f"/api/tasks/{old}/drafts")) == 1
    assert desk.third.offered(desk.project) == after["id"]
    # A tab that was open all along still submits.
    desk.third.submit(old, ACCEPT)
    assert [d.seen for d in desk.pull().new] == [case("a").ticket.seen] * 2
    assert case("a", desk.ledger, text="Prove more.").approvals == 0


@pytest.mark.slow
def test_a_case_moves_between_views_and_comes_back(desk):
    (task,) = desk.start("a")
    assert counts(desk.push(replace(case("a"), need="weak_evidence"))) == (0, 1, 0)
    assert desk.views() == {"Unproved or assumed": ["a"]}
    assert counts(desk.push(replace(case("a"), state="disputed"))) == (0, 0, 1)
    assert desk.views() == {}
    assert counts(desk.push(case("a"))) == (0, 1, 0)
    assert desk.first.offered(desk.project) == task
    desk.first.submit(task, ACCEPT)
    assert [d.decision for d in desk.pull().new] == ["accept"]


def test_three_reviewers_where_three_are_needed(desk):
    (task,) = desk.start("a", needed=3)
    for person in (desk.first, desk.second, desk.third):
        assert person.offered(desk.project) == task
        person.submit(task, ACCEPT)
    assert desk.curator.offered(desk.project) is None


@pytest.mark.parametrize("waste", ["own problem", "twice", "skip"])
@pytest.mark.slow
def test_a_wasted_annotation_is_made_up_for_once(desk, waste):
    how = {"author": "Second Tester"} if waste == "own problem" else {}
    (task,) = desk.start("a", **how)
    desk.first.submit(task, ACCEPT)
    person = desk.first if waste == "twice" else desk.second
    person.submit(task, ACCEPT, was_cancelled=waste == "skip")
    assert desk.sync("a", **how).added == 0
    assert counts(desk.sync("a", **how)) == (0, 0, 0)
    assert case("a", desk.ledger, **how).approvals == 1
    assert desk.views()["Dev and test"] == ["a"]
    assert desk.third.offered(desk.project) == task
    desk.third.submit(task, ACCEPT)
    desk.pull()
    assert case("a", desk.ledger, **how).state == "approved"


@pytest.mark.parametrize("spoiled", ["overwritten", "malformed"])
@pytest.mark.slow
def test_a_reviewer_whose_word_was_spoiled_is_asked_again_once(desk, spoiled):
    (task,) = desk.start("a")
    if spoiled == "overwritten":
        desk.second.update(desk.first.submit(task, reject("No.")), ACCEPT)
    else:
        desk.first.submit(task, [filled("decision", ["perhaps"])])
    assert counts(desk.sync("a")) == (1, 0, 1)
    assert counts(desk.sync("a")) == (0, 0, 0)
    assert case("a", desk.ledger).approvals == 0
    for person in (desk.first, desk.second):
        person.submit(person.offered(desk.project), ACCEPT)
    assert desk.sync("a").added == 0
    assert case("a", desk.ledger).state == "approved"


@pytest.mark.slow
def test_later_words_are_kept(desk):
    a, b, c, d = desk.start(*"abcd")
    own, over, fixed = (desk.first.submit(task, ACCEPT) for task in (a, b, c))
    desk.first.submit(d, ACCEPT)
    desk.pull()
    desk.first.update(own, reject("On second thoughts."))
    desk.second.update(over, reject("Not so."))
    desk.second.update(fixed, FIX)
    desk.first.submit(d, reject("Again."))
    desk.pull()
    later = [("first", "reject"), ("second", "reject"), ("second", "fix"), ("first", "reject")]
    assert desk.said() == [("first", "accept")] * 4 + later
    assert [case(name, desk.ledger).state for name in "ab"] == ["rejected", "disputed"]


def test_update_on_anothers_fix_does_not_second_it(desk):
    (task,) = desk.start("a")
    annotation = desk.first.submit(task, FIX)
    desk.pull()
    desk.second.update(annotation, FIX)
    desk.pull()
    assert desk.said() == [("first", "fix"), ("second", "void")]


@pytest.mark.slow
def test_what_does_not_count_is_void_with_its_cause_and_the_rest_goes_on(desk):
    a, b, c, d = desk.start(*"abcd")
    desk.first.submit(a, desk.tasks()[0]["predictions"][0]["result"])
    desk.first.submit(b, [{"from_name": "decision", "value": 7}])
    desk.second.submit(c, ACCEPT, completed_by=desk.first.id)
    copy = {"result": ACCEPT, "completed_by": desk.first.id, "updated_by": desk.first.id}
    tasks = [{"data": desk.tasks()[3]["data"], "annotations": [copy]}]
    desk.second.call("POST", f"/api/projects/{desk.project}/import", tasks)
    desk.third.submit(d, ACCEPT)
    *notes, total = desk.pull().lines()
    causes = ["no decision", "not hold a list", "in the name of, first.sync@", "imported"]
    for note, cause in zip(notes, causes, strict=True):
        assert cause in note
    assert notes[0] == f"Task {a}, first.sync@example.org: not counted. It has no decision."
    assert "(1 accept, 4 void)" in total


@pytest.mark.slow
def test_an_edited_task_is_void_and_is_sent_afresh(desk):
    a, b = desk.start("a", "b")
    for task, edit in zip(desk.tasks(), ({"page": "1 = 1"}, {"ticket": "[]"}), strict=True):
        desk.second.call("PATCH", f"/api/tasks/{task['id']}/", {"data": task["data"] | edit})
    desk.first.submit(a, reject("Trivial."))
    desk.first.submit(b, ACCEPT)
    edited, damaged, _ = desk.pull().lines()
    assert "edited on the server after the push. It said: reject; Trivial." in edited
    assert damaged.startswith(f"Task {b}: not recorded.")
    assert desk.said() == [("first", "void")]
    assert counts(desk.sync("a", "b")) == (2, 0, 2)
    assert counts(desk.sync("a", "b")) == (0, 0, 0)


@pytest.mark.slow
def test_a_grown_catalogue_updates_the_form_and_keeps_the_tasks(desk, monkeypatch):
    (task,) = desk.start("a")
    desk.first.submit(task, ACCEPT)
    assert desk.push(case("a")).notes == ()
    book = pushing.load_catalogue()
    new = replace(next(iter(book.theorems.values())), id="new-lemma", name="New lemma")
    grown = replace(book, theorems={**book.theorems, new.id: new})
    monkeypatch.setattr(pushing, "load_catalogue", lambda: grown)
    pushed = desk.push(case("a"))
    assert (pushed.notes, counts(pushed)) == (("Updated the form.",), (0, 0, 0))
    assert "new-lemma" in desk.curator.call("GET", f"/api/projects/{desk.project}/")["label_config"]
    assert [d.decision for d in desk.pull().new] == ["accept"]


def leaver(desk, name):
    account = desk.studio.add_reviewer(f"{name}.{desk.project}@example.org", "Gone Tester")
    return Person(desk.studio.url, account)


@pytest.mark.slow
def test_the_decisions_of_a_removed_member_keep_their_author(desk):
    a, b = desk.start("a", "b")
    gone = leaver(desk, "removed")
    gone.submit(a, ACCEPT)
    desk.pull()
    gone.submit(a, ACCEPT)
    gone.submit(b, ACCEPT)
    desk.curator.call("DELETE", f"/api/organizations/1/memberships/{gone.id}/")
    desk.pull()
    assert {(d.reviewer, d.name) for d in read_ledger(desk.ledger)} == {(gone.email, "Gone Tester")}
    assert [case(name, desk.ledger).approvals for name in "ab"] == [1, 1]


@pytest.mark.slow
def test_an_erased_account_keeps_what_was_pulled_and_adds_no_approval(desk):
    a, b = desk.start("a", "b")
    gone = leaver(desk, "erased")
    gone.submit(a, ACCEPT)
    desk.pull()
    gone.submit(b, ACCEPT)
    desk.curator.call("DELETE", f"/api/users/{gone.id}/")
    note, _ = desk.pull().lines()
    assert note.startswith(f"Task {b}, ") and "erased before a pull" in note
    assert [decision for _, decision in desk.said()] == ["accept", "void"]
    assert desk.sync("a", "b").added == 0
    assert [case(name, desk.ledger).approvals for name in "ab"] == [1, 0]
    # Of two tasks that were begun, the server offers either first.
    desk.first.submit(offered := desk.first.offered(desk.project), ACCEPT)
    assert {offered, desk.first.offered(desk.project)} == {a, b}


@pytest.mark.slow
def test_pull_names_a_decision_that_never_arrived_and_a_crowded_task(desk):
    (task,) = desk.start("a")
    desk.curator.call("POST", f"/api/tasks/{task}/drafts", {"result": reject("Circular.")})
    desk.third.call("POST", f"/api/tasks/{task}/drafts", {"result": [filled("tags", [])]})
    lost = "`reject` was chosen and never submitted. It said: Circular."
    (note,) = desk.pull().notes
    assert note == f"Task {task} (a), {desk.curator.email}: {lost} They can still submit it."
    for person in (desk.first, desk.second, desk.third):
        person.submit(task, ACCEPT)
    crowded, note = desk.pull().notes
    assert "3 reviewers took it, and 2 were asked" in crowded and "task is closed" in note
    desk.curator.submit(task, reject("Circular."))
    desk.pull()
    assert (desk.pull().notes, case("a", desk.ledger).state) == ((), "disputed")


@pytest.mark.slow
def test_a_project_with_the_earlier_form_keeps_its_annotations(desk, monkeypatch):
    def fields(shown):
        return {name: task_fields(shown)[name] for name in ("page", "statement_targets")}

    with monkeypatch.context() as earlier:
        earlier.setattr(pushing, "label_config", lambda _: EARLIER_FORM)
        earlier.setattr(pushing, "task_fields", fields)
        a, b = desk.start("a", "b")
    desk.first.submit(a, ACCEPT)
    desk.first.submit(b, FIX)
    pushed = desk.push(case("a"), replace(case("b"), alerts=("Again.",)))
    assert (pushed.notes, counts(pushed)) == (("Updated the form.",), (2, 0, 2))
    assert desk.views()["Back for review"] == ["b"]
    assert [d.decision for d in desk.pull().new] == ["accept", "fix"]
    assert case("a", desk.ledger).approvals == 1
