import pytest

from curation.items.points import point_latex
from curation.release.rows import full_row
from curation.solutions.endings import loose_end, names_an_option, steps_of
from curation.statement.expr import ZERO, call, var
from curation.statement.model import Statement
from curation.support.typesetting import typesetting_fault
from curation.tagging.catalogue import load_catalogue
from tests.items.support import by_variant, made, problem

RECIPROCAL = r"Let $x>0$. Prove that $x+\frac{4}{x}\ge 4$."
PROOF = r"By AM-GM, $x+\frac4x\ge2\sqrt4$. That is $4$."


def test_each_variant_gets_only_a_proof_that_proves_it():
    items = by_variant(problem(RECIPROCAL, solutions=(PROOF,)))
    assert {item.solution_status for item in items.values()} == {"complete"}
    for name, item in items.items():
        (solution,) = item.solutions
        assert solution.text == (None if "pushed" in name else PROOF)
        assert item.ending[-1] == f"The answer is {item.answer}."
    assert "Also, $4 > 3$." in items["loosened"].solutions[0].link
    assert r"3 < x + \frac{4}{x}" in items["loosened+swapped"].solutions[0].link[-1]
    assert r"4 \leq x + \frac{4}{x}" in items["swapped"].solutions[0].link[-1]
    assert "the larger" in items["pushed"].ending[0]
    assert "At $x = 1$, the left side is $5$ and the right side is $6$" in items["pushed"].ending[1]


def test_a_proof_of_a_looser_constant_is_not_attached_to_the_sharp_one():
    items = by_variant(problem(RECIPROCAL.replace(r"\ge 4", r"\ge 3"), solutions=(PROOF,)))
    for name in ("bound", "sharpened", "sharpened+swapped"):
        assert (items[name].solutions, items[name].solution_status) == ((), "none")
        assert "3$, which is not the best constant" in items[name].solution_note
    for name in ("faithful", "swapped"):
        assert items[name].solution_status == "partial"
        assert "never equal" in items[name].solution_note


def test_a_solution_that_names_its_option_stays_with_that_option():
    items = by_variant(problem(RECIPROCAL, solutions=(PROOF + " The answer is (B).",)))
    assert [name for name, item in items.items() if any(s.text for s in item.solutions)] == [
        "faithful"
    ]


@pytest.mark.parametrize(
    ("text", "said", "status"),
    [
        (RECIPROCAL, ["equal at $x = 2$", r"reads $4 \geq C$, so no larger $C$"], "complete"),
        (
            r"Let $a,b>0$. Prove that $2(a^2+b^2)\ge(a+b)^2$.",
            ["$a = b = 1$", "no smaller"],
            "complete",
        ),
        (
            r"Let $x>0$. Prove that $\frac{x}{x+1}<1$.",
            [
                r"$x = \frac{1}{\epsilon}$",
                r"which is $\frac{1}{\epsilon + 1}$, tends to $1$",
                "every smaller $C$ fails",
            ],
            "complete",
        ),
        (
            r"Let $x_1,\dots,x_n>0$ with $x_1+\cdots+x_n=1$. "
            r"Prove that $x_1^2+\cdots+x_n^2\ge\frac1n$.",
            [r"$x_1 = \cdots = x_n = \frac{1}{n}$", "every larger"],
            "complete",
        ),
        (
            r"Let $x_1,\dots,x_n\ge0$ with $x_1+\cdots+x_n=1$. "
            r"Prove that $x_1^2+\cdots+x_n^2\le1$.",
            ["$x_1 = 1$ and $x_i = 0$ for all other $i$", "fails for every smaller $C$"],
            "complete",
        ),
        (
            r"Let $n\ge3$ and $x_1,\dots,x_n\ge0$ with $x_1+\cdots+x_n=1$. "
            r"Prove that $x_1x_2\le\frac14$.",
            ["no smaller $C$ works for $n = "],
            "partial",
        ),
    ],
)
@pytest.mark.slow
def test_the_ending_of_a_bound_says_what_the_evidence_shows(text, said, status):
    bound = made(problem(text, solutions=("Expand.",)))[0]
    assert [words for words in said if words not in " ".join(bound.ending)] == []
    assert bound.solution_status == status


def test_a_point_is_written_as_a_person_would():
    epsilon = var("epsilon")
    point = {"a": ZERO - (-(ZERO + epsilon)), "b": epsilon, "c": call("root", 2, 3) ** 2}
    point["d"] = call("algebraic", 0, -1, -1, 0, 1)
    assert point_latex(point, Statement(ZERO, ZERO)) == (
        r"$a = b = \epsilon$, $c = \sqrt[3]{4}$, $d = \rho$ "
        r"(where $\rho \approx 1.32472$ is a root of $t^{3} - t - 1$)"
    )


def test_a_row_keeps_each_solution_whole_and_marks_what_is_generated():
    bound = made(problem(RECIPROCAL, solutions=("See Problem 12.", PROOF)))[0]
    row = full_row(bound, load_catalogue())
    whole, dangling = row["solutions"]
    assert (whole["text"], dangling["status"]) == (PROOF, "partial")
    assert "Problem 12" in dangling["note"]
    assert [step["origin"] for step in whole["steps"]] == ["generated"] + ["author"] * 2 + [
        "generated"
    ] * 4
    opening, text, closing = row["solution"].split("\n\n")
    assert (opening, text) == ("We first prove that\n$$\nx + \\frac{4}{x} \\geq 4.\n$$", PROOF)
    assert closing == f"So the inequality holds for $C = 4$. {row['solution_ending']}"
    unsolved = full_row(made(problem(RECIPROCAL))[0], load_catalogue())
    assert (unsolved["solution"], unsolved["solution_status"]) == ("", "none")


@pytest.mark.parametrize(
    "steps",
    [
        ["We expand.", "Then $a. B$ follows, i.e. Schur applies."],
        ["We have\n$$\nx \\ge 1. \\quad Y\n$$", "Hence it holds."],
        ["We have\n\n$$x$$\n\nwhich is clear.", "$y$ is alike."],
        ["By the A.M.-G.M. Inequality it holds.", "Done."],
        ["Two cases.", "Take \\begin{itemize}\\item One. Two.\\end{itemize} and stop."],
        ["It costs \\$1.", "That is \\$2 less."],
    ],
)
def test_steps(steps):
    assert steps_of("\n".join(steps)) == steps


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (r"$$x\ge0\tag{2}$$ By (2), it holds.", None),
        ("It goes like the previous exercise.", "previous exercise"),
        ("By the previous inequality and (2), it holds.", "(2)"),
        ("Use the result of problem $31$.", "problem $31$"),
        ("By Theorem 4.2, it holds.", "Theorem 4.2"),
        ("Use Schur's inequality (Theorem 4.2).", None),
        ("Lemma 1. For all $x$, $x^2\\ge0$.\nNow Lemma 1 applies.", None),
        ("The other cases are left to the reader.", "left to the reader"),
    ],
)
def test_references_that_lead_nowhere(text, reference):
    assert loose_end(text) == reference


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The answer is (B).", True),
        (r"So \boxed{\text{A}}.", True),
        ("Hence option (E) holds.", True),
        ("The answer is $C = 2$.", False),
        ("Let $f(A)$ be the area.", False),
    ],
)
def test_solutions_that_name_an_option(text, names):
    assert names_an_option(text) == names


def test_typesetting_notices_a_broken_formula():
    assert typesetting_fault(r"Both $\frac{a}{b}$ and \[\sqrt[3]{x}\] do.") is None
    assert "nosuch" in typesetting_fault(r"Not $$\nosuch{x}$$.")
