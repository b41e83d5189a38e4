"""A typo of each kind is undone, and what is offered is proved as it is written."""

import pytest

from curation.reading import meaning, read
from curation.reading.problems import understand
from curation.records.problems import Place, Problem
from curation.records.verdicts import Budget
from curation.repairing.search import repairs
from curation.repairing.suggesting import repairs_of
from curation.runtime.workers import Limits
from curation.verification.verify import verify

ABC = "Let $a,b,c>0$. Prove that "
slow = pytest.mark.slow


def offered(text, answer=None, solutions=()):
    return repairs(understand(Problem("p", Place("p.md", 1), text, solutions, answer)), Budget())


def meant(text):
    return list(map(meaning, read(text)))


def typo(template, printed, right, *marks):
    texts = (template.replace("@", part) for part in (printed, right))
    return pytest.param(*texts, marks=marks, id=f"{printed} for {right}")


@pytest.mark.parametrize(
    ("printed", "original"),
    [
        typo(r"Let $x>0$. Prove that $x + 1/x @ 2$.", r"\le", r"\ge"),
        typo(r"Let $x$ be real. Prove that $x^2 + 9 \ge @x$.", "17", "6"),
        typo(r"Let $a,b>0$. Prove that $a + b \le @\sqrt{a^2+b^2}$.", r"\frac54", r"\sqrt{2}"),
        typo(r"Let $x$ be @. Prove that $x + 1/x \ge 2$.", "real", "positive"),
        typo(ABC + r"$(a+b+c)^2 \ge 3(ab+bc+@)$.", "cb", "ca", slow),
        typo(ABC + r"$a^3+b^3+@ \ge 3abc$.", "c^2", "c^3", slow),
        typo(ABC + r"$(a+b)(b+c)(c@a) \ge 8abc$.", "-", "+", slow),
        typo(ABC + r"$(a+b)(b+c)(c+a) \ge 8@$.", "ab", "abc", slow),
        typo(
            ABC + r"$\frac{a}{b+c}+\frac{b}{c+a}+@ \ge \frac32$.",
            r"\frac{a}{b+c}",
            r"\frac{c}{a+b}",
            slow,
        ),
        typo(r"Let $a,b,c>0$ with $a+b+c=@$. Prove that $abc \le 1$.", "8", "3", slow),
        typo(r"Let $a,b>0$@. Prove that $a^2+b^2 \ge \frac12$.", "", " with $a+b=1$", slow),
        typo(r"Let $x>0$. Prove that $x^2+1 @ 2x$.", ">", r"\ge"),
        typo(r"Let $a,b>0$. Prove that $2(a^2+b^2) \ge @ \ge 4ab$.", "(a+b)^3", "(a+b)^2", slow),
    ],
)
def test_the_original_comes_first(printed, original):
    assert meant(next(offered(printed)).statement) == meant(original)


def test_each_repair_is_proved_and_sharp_as_it_is_written():
    found = list(offered(r"Prove that $x^2 + 1 \ge 3x$."))
    assert found[0].change == "Write $2x$ in place of $3x$."
    for repair in found:
        verdict = verify(*read(repair.statement))
        assert (verdict.verdict, verdict.evidence) == ("confirmed", repair.evidence)
        assert verdict.relation in "AB"


def test_the_solution_decides_between_two_repairs():
    text = r"Let $a,b>0$. Prove that $a^2+b^2 \ge 2$."
    first = next(offered(text, solutions=("Since $ab = 1$, this is AM-GM.",)))
    assert (first.change, first.support) == ("Assume also $ab = 1$.", "The solution has $ab = 1$.")
    assert "a + b = 2" in next(offered(text, solutions=("Use $a+b=2$.",))).change


@pytest.mark.parametrize(
    ("text", "given", "change", "answer"),
    [
        (r"Let $x>0$. Find the minimum of $x+4/x$.", "5", "The answer is", "$C = 4$"),
        (r"Let $x>0$. Find the maximum of $x+4/x$.", None, "Ask for the minimum", "$C = 4$"),
        (r"Find the minimum of $x+4/x$.", "4", "Assume also $x > 0$", None),
        (r"Let $x>0$. Prove that $x+4/x \ge 4$.", "5", "The answer is", "$C = 4$"),
    ],
)
def test_a_question_with_an_answer(text, given, change, answer):
    first = next(offered(text, given))
    assert first.change.startswith(change)
    assert first.answer == answer


@slow
def test_nothing_is_made_true_by_a_square_or_a_minus_sign():
    text = r"Let $a,b$ be real. Prove that $@$."
    for claim, empty in (
        (r"a^3 - b \ge 0", r"(a^3 - b)^2 \ge 0"),
        (r"|a - b| \le |a + b|", r"-|a - b| \le |a + b|"),
    ):
        found = [meant(repair.statement) for repair in offered(text.replace("@", claim))]
        assert meant(text.replace("@", empty)) not in found


def test_neither_an_identity_nor_a_true_problem_is_offered():
    found = offered(r"Let $x$ be real. Prove that $(x+1)^2 \ge x^2 + 2x + 2$.")
    assert all(verify(*read(repair.statement)).relation != "C" for repair in found)
    assert not list(offered(r"Prove that $x^2 + 1 \ge 2x$."))


@pytest.mark.slow
def test_a_search_that_is_stopped_leaves_a_note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reading = understand(Problem("p", Place("p.md", 1), r"Let $x>0$. Prove that $x^2+1\ge3x$."))
    found, (note,) = repairs_of([reading], Budget(), Limits(seconds=0.001, memory_mb=2048), 1)
    assert (found, note.id, note.reason) == ({}, "p", "repairs_stopped")
