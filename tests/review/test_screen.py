import re
from contextlib import chdir
from dataclasses import replace

import pytest

from curation.records.problems import Place
from curation.records.solutions import Authored
from curation.records.steps import Step
from curation.review.queue import load_queue
from curation.review.screen.page import page_html, task_fields
from tests.pipeline.support import run_stages, write_problems

HOSTILE = "a<b <script>x</script>"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("screen")
    write_problems(workspace)
    (workspace / "params.yaml").write_text("verify: {jobs: 1}")
    run_stages(workspace)
    with chdir(workspace):
        return {problem.id: case for case in load_queue() for problem in case.problems}


def test_every_target_is_on_the_screen_and_can_be_chosen(cases):
    fields = task_fields(cases["means"])
    choices = [*fields["statement_targets"], *fields["answer_targets"]]
    labels = [target.label for target in cases["means"].ticket.targets]
    assert [choice["value"] for choice in choices] == labels
    assert len({choice["hotkey"] for choice in choices}) == len(labels) > 3
    assert all(f"{label}, " in fields["page"] for label in labels)
    assert "<msqrt>" in fields["page"]
    assert "By AM-GM." in fields["page"]


def test_a_twin_that_is_held_back_is_marked(cases):
    assert page_html(cases["square"]).count("held back") == 1


def test_a_problem_that_was_set_aside_says_why(cases):
    assert "Counterexample: x = " in page_html(cases["false"])
    assert "could not be read" in page_html(cases["riddle"])


def test_an_unverified_answer_and_a_fix_in_force_are_announced(cases):
    case = cases["square"]
    items = tuple(replace(item, evidence="unverified") for item in case.items)
    problem = replace(case.problems[0], formal="Restated", fix="name")
    changed = page_html(replace(case, items=items, problems=(problem,)))
    for words in ("Not verified.", "A reviewer's fix"):
        assert words in changed
        assert words not in page_html(case)


def test_alerts_come_first_and_all_text_stays_text(cases):
    case = cases["false"]
    texts = dict.fromkeys(("text", "formal", "answer", "title"), HOSTILE)
    problem = replace(case.problems[0], place=Place(HOSTILE, 1), solutions=(HOSTILE,), **texts)
    loss = replace(case.losses[0], message=HOSTILE, witness={HOSTILE: HOSTILE})
    html = page_html(replace(case, problems=(problem,), losses=(loss, loss), alerts=(HOSTILE,)))
    assert "<script" not in html
    assert html.index("Back for review") < html.index("a&lt;b") < html.index("Set aside")


def test_only_decisions_that_mean_something_are_offered(cases):
    def offered(name):
        return [choice["alias"] for choice in task_fields(cases[name])["decisions"]]

    repairs = [f"repair_{n}" for n, _ in enumerate(cases["false"].repairs, 1)]
    assert repairs and offered("false") == [*repairs, "fix_statement", "reject"]
    assert 'class="added"' in page_html(cases["false"])
    assert "accept" not in offered("riddle")
    assert {"accept", "fix_solution", "drop_solution"} <= set(offered("means"))


def test_a_solution_is_shown_with_its_steps_and_no_latex_is_raw(cases):
    steps = (Step(r"a &\ge \frac12", 0, "refuted", "At a = 0."), Step("a^2 > 0", 0, "unchecked"))
    alert = r'The step "\sqrt{a} \ge 1" fails, as does `Let $\frac1a$` with `C = \frac32`.'
    case = cases["square"]
    problem = replace(case.problems[0], solutions=("So.",), title=r"On $\pi$")
    solutions = ((Authored("So.", "en", steps=steps),),)
    html = page_html(replace(case, problems=(problem,), solutions=solutions, alerts=(alert,)))
    assert "Steps: 1 false, 1 unchecked" in html and "At a = 0." in html
    assert not re.search(r"[\\$]", re.sub("<pre>.*?</pre>", "", html, flags=re.DOTALL))
