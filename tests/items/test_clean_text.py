import pytest

from curation.solutions.authored import proofread
from curation.solutions.language import language_of
from tests.items.support import by_variant, problem


@pytest.mark.parametrize(
    ("written", "published"),
    [
        (
            r"We have $$x\ge0\label{eq:x}$$ By~\eqref{eq:x}, or (\ref{eq:x}), it holds.",
            r"We have \begin{equation*}x\ge0 \tag{1}\end{equation*} By (1), or (1), it holds.",
        ),
        (
            r"\begin{align}a&\ge b\label{u}\\c&\ge d\label{v}\end{align} Use \eqref{v}.",
            r"\begin{align}a&\ge b\\c&\ge d \tag{1}\end{align} Use (1).",
        ),
        (
            r"\startplaceformula[eq:2] \startformula x^2\ge0\stopformula\stopplaceformula"
            r" So \in{Eq.}[eq:2] holds.",
            r"\begin{equation*} x^2\ge0 \tag{1}\end{equation*} So (1) holds.",
        ),
        (r"By \nameref{thm:cs}, it holds.", "By the Cauchy-Schwarz inequality, it holds."),
        (r"By H\"older, \emph{this} holds~\cite{hlp}.", "By Hölder, *this* holds."),
        (r"{\bf{\it Idea:}} Expand. \qed", "Idea: Expand."),
        (r"For $x\in\RR$, it is $\ge\eps$.", r"For $x\in\mathbb{R}$, it is $\ge\varepsilon$."),
        ("Use Schur's inequality (Theorem 4.2, Chap. 4).", "Use Schur's inequality."),
        (r"\begin{itemize}\item One.\item Two.\end{itemize}", "- One.\n- Two."),
        ("\t\tExpand.\n% check this\n\t\tDone.", "Expand.\nDone."),
        (r"It is $\mbox{clear}$ for $\{a, b\}$.", r"It is $\mbox{clear}$ for $\{a, b\}$."),
        ("So $x > 0$ (1). By (1), it holds.", "So $x > 0$ (1). By (1), it holds."),
        ("The second solution of $x^2=1$ is $-1$.", "The second solution of $x^2=1$ is $-1$."),
        (r"It suffices to show $(a-b)^2\ge0$.", r"It suffices to show $(a-b)^2\ge0$."),
    ],
)
def test_what_can_be_made_whole(written, published):
    found = proofread(written)
    assert (found.text, found.faults) == (published, ())


@pytest.mark.parametrize(
    ("written", "reason", "gone"),
    [
        ("<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> b", "merge conflict", "==="),
        (r"See this. \input{proofs/one}", "loads a file", "input"),
        (r"We did it in \autoref{prob:one}.", "`prob:one`", "autoref"),
        (r"Then $\gap{a}\ge0$ holds.", "macro `gap`", r"\gap"),
        (r"By \CS, it holds.", "macro `CS`", r"\CS"),
        ("[asy] draw(A--B); [/asy] So $AB$ is least.", "figure", "draw"),
        (r"\includegraphics[width=3cm]{a.png} So it holds.", "figure", "png"),
        ("As the figure below shows, it holds.", "figure below", None),
        ("We get $$a>b$$ Adding (1) and (2), it holds.", "`(1)`", None),
        ("Similar to previous problems, it holds.", "previous problems", None),
        ("如图，结论成立。", "如图", None),
        ("So $x^^2$ is small.", "malformed", None),
        ("It suffices to show that $$a^2+b^2", "never closed", None),
        ("We expand, and then", "middle of a sentence", None),
        (r"We have $a+b\ge$", "middle of a sentence", None),
        ("Expand. TODO: the last case.", "TODO", None),
        (r"It remains to prove that $a^3+b^3\ge ab(a+b)$.", "still to be shown", None),
        ("Expand. Does this look familiar?", "question", None),
    ],
)
def test_what_cannot_is_partial_with_the_reason(written, reason, gone):
    found = proofread(written)
    assert found.status == "partial" and reason in found.note
    assert gone is None or gone not in found.text


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("By AM-GM we are done.", "en"),
        (r"$a^2+b^2\ge2ab$.", "en"),
        ("Let α be the angle.", "en"),
        ("利用 Cauchy-Schwarz 即可。", "zh"),
        ("相加相乗平均の不等式より成り立つ。", "ja"),
        ("По неравенству Коши $a+b>0$.", "ru"),
        ("Nach der Ungleichung von Cauchy gilt $a>0$.", "de"),
        ("Par l'inégalité de Cauchy, on a donc $a>0$.", "fr"),
        ("Theo bất đẳng thức Cauchy ta có $a>0$.", "vi"),
    ],
)
def test_languages(text, language):
    assert language_of(text) == language


def test_a_proof_with_only_weak_signs_does_not_give_a_strict_answer():
    weak, strict = r"We have $x^2+1\ge2x$.", r"We have $x^2+2\ge2x+1>2x$."
    items = by_variant(problem(r"Let $x$ be real. Prove $x^2+2>2x$.", solutions=(weak, strict)))
    assert [(s.text, s.status) for s in items["faithful"].solutions] == [
        (strict, "complete"),
        (weak, "partial"),
    ]


@pytest.mark.parametrize(("domain", "status"), [("", "partial"), ("Let $a,b>0$. ", "complete")])
def test_a_proof_for_positive_numbers_does_not_prove_an_item_about_all(domain, status):
    text = domain + r"Prove that $a^4+b^4\ge a^3b+ab^3$."
    items = by_variant(problem(text, solutions=("Apply Muirhead.",)))
    assert items["faithful"].solution_status == status
