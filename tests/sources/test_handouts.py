"""Styles of handout. In each, <n> becomes problem n's statement and [[n]] its solution."""

import re

import pytest

from curation.records.problems import Problem
from curation.sources import load_folder


def statement(n):
    return rf"Prove that $x^2 + {n} \ge {n}$."


def filled(template):
    template = re.sub(r"<(\d)>", lambda m: statement(m[1]), template)
    return re.sub(r"\[\[(\d\w?)\]\]", r"Argument \1, as $x^2 \\ge 0$.", template)


def summary(records):
    """ "1:1a,1b 2:" says that problem 1 has solutions 1a and 1b, and problem 2 has none."""
    words = []
    for record in records:
        if not isinstance(record, Problem):
            words.append(record.reason)
            continue
        n = re.search(r"\+ (\d)", record.text)
        assert n, record.text
        assert record.text == statement(n[1])
        solutions = ("+".join(re.findall(r"Argument (\w+)", s)) for s in record.solutions)
        words.append(f"{n[1]}:{','.join(solutions)}")
    return " ".join(words)


def env(name, body, argument=""):
    return f"\\begin{{{name}}}{argument}\n{body}\n\\end{{{name}}}\n"


def p(n, argument=""):
    return env("problem", f"<{n}>", argument)


def s(n, argument=""):
    return env("solution", f"[[{n}]]", argument)


def proof(n, argument=""):
    return env("proof", f"[[{n}]]", argument)


def items(*bodies, argument=""):
    return env("enumerate", "\n".join(f"\\item {body}" for body in bodies), argument)


LEMMA = env("lemma", "$y > 0$.")
SOLUTIONS = "\\section{Solutions}\n"
UNPAIRED = "unpaired_solution"

LATEX = {
    "following": (p(1) + s(1) + p(2) + p(3) + s(3), "1:1 2: 3:3"),
    "nested": (env("exercise", "<1>" + env("soln", "[[1]]")) + p(2), "1:1 2:"),
    "starred": (env("example*", "<1>") + proof(1), "1:1"),
    "two solutions": (p(1) + s("1a") + s("1b") + p(2) + s(2), "1:1a,1b 2:2"),
    "marked alternative": (p(1) + p(2) + s("2a") + s("2b", "[Second solution]"), "1: 2:2a,2b"),
    "a theorem's proof": (p(1) + env("theorem", "$y > 0$.") + proof(9), "1:"),
    "lemma before the solution": (p(1) + LEMMA + proof(9) + s(1), "1:1"),
    "lemma before the proof": (p(1) + LEMMA + proof(9) + proof(1), "1:1"),
    "lemma inside the solution": (p(1) + env("solution", LEMMA + proof(9) + "[[1]]"), "1:9+1"),
    "prose between": (p(1) + "Here is one way.\n" + proof(1), "1:1"),
    "proof of a claim in prose": (p(1) + s(1) + "Also $y > 0$.\n" + proof(9), f"1:1 {UNPAIRED}"),
    "hint and remark": (
        env("problem", "<1>" + env("hint", "Square.") + s(1) + env("remark", "Nice.")),
        "1:1",
    ),
    "hint between": (p(1) + env("hint", "Square.") + s(1), "1:1"),
    "section between": (p(1) + "\\section{Means}\n" + proof(9), f"1: {UNPAIRED}"),
    "by label": (
        p(1, r"\label{a}")
        + p(2, r"\label{b}")
        + SOLUTIONS
        + proof(2, r"[Solution to Problem~\ref{b}]")
        + s(1, r"[\Cref{a}]"),
        "1:1 2:2",
    ),
    "by label in braces": (
        p(1, r"\label{a}") + p(2) + SOLUTIONS + s(1, r"{\ref{a}}"),
        "1:1 2:",
    ),
    "by a missing label": (p(1) + s(9, r"[of \ref{gone}]"), f"1: {UNPAIRED}"),
    "citing a label": (
        p(1, r"\label{a}") + p(2) + s(2, r"[Using Problem \ref{a}]"),
        "1: 2:2",
    ),
    "by number": (p(1) + p(2) + p(3) + SOLUTIONS + s(3, "[3]") + s(1, "[Problem 1]"), "1:1 2: 3:3"),
    "by number with a shared counter": (
        r"\newtheorem{lemma}{Lemma}[section]\newtheorem{problem}[lemma]{Problem}\section{A}"
        + LEMMA
        + p(1)
        + p(2)
        + SOLUTIONS
        + s(1, "[Solution to Problem 1.2]"),
        "1:1 2:",
    ),
    "given numbers": (p(1, "{7}") + p(2, "{9}") + SOLUTIONS + s(2, "{9}"), "1: 2:2"),
    "at the end in order": (p(1) + p(2) + SOLUTIONS + s(1) + s(2), "1:1 2:2"),
    "at the end, one missing": (
        p(1) + p(2) + p(3) + SOLUTIONS + s(1) + s(3),
        f"1: 2: 3: {UNPAIRED} {UNPAIRED}",
    ),
    "in a row without a heading": (p(1) + p(2) + s(1) + s(2), f"1: 2: {UNPAIRED} {UNPAIRED}"),
    "list": ("\\section{Exercises}\n" + items("<1>", "<2>" + s(2)), "1: 2:2"),
    "list without a heading": ("Try these.\n" + items("<1>", "<2>"), "1: 2:"),
    "list with solutions apart": (
        "\\section{Problems}\n" + items("<1>", "<2>") + SOLUTIONS + items("[[1]]", "[[2]]"),
        "1:1 2:2",
    ),
    "list that skips a solution": (
        items("<1>", "<2>") + SOLUTIONS + items("[2.] [[2]]").replace("item [", "item["),
        "1: 2:2",
    ),
    "lists in two sections": (
        "".join(
            f"\\section{{Part}}\\subsection{{Problems}}{items(f'<{a}>', f'<{b}>')}"
            f"\\subsection{{Solutions}}{items(f'[[{a}]]', f'[[{b}]]')}"
            for a, b in ((1, 2), (3, 4))
        ),
        "1:1 2:2 3:3 4:4",
    ),
    "list of tips": (p(1) + items("Expand.", "Use $y > 0$."), "1:"),
    "Chinese heading over a list": ("\\subsection{練習題}\n" + items("<1>", "<2>"), "1: 2:"),
    "run-in label in an item": (items("<1>\n\n\\textbf{Solution.} [[1]]", "<2>"), "1:1 2:"),
    "exam class": (env("questions", "\\question[5] <1>" + s(1) + "\\question <2>"), "1:1 2:"),
    "run-in labels": (
        "\\noindent\\textbf{Problem 1.} <1>\n\n\\emph{Solution.} [[1]]\n\n"
        "\\medskip{\\bf Problem 2 (Folklore).} <2>\n\n{\\it Proof}: [[2]]",
        "1:1 2:2",
    ),
    "run-in problem, proof environment": ("\\textbf{Exercise 4.} <1>\n" + proof(1), "1:1"),
    "headings": (
        "\\section*{Problem 1}<1>\\subsection*{Solution}[[1]]\\paragraph{Problem 2.}<2>",
        "1:1 2:",
    ),
    "plain labels": ("Problem 1. <1>\n\nSolution. [[1]]\n\nProblem 2. <2>", "1:1 2:"),
    "own theorem names": (
        r"\newtheorem{zad}{Problem}\newenvironment{roz}{\begin{proof}[Solution]}{\end{proof}}"
        + env("zad", "<1>")
        + env("roz", "[[1]]"),
        "1:1",
    ),
    "own environment with an argument": (
        r"\newenvironment{pb}[1]{\par\textbf{Problem #1.}}{}" + env("pb", "<1>", "{IMO, day one}"),
        "1:",
    ),
    "tcolorbox": (
        r"\newtcbtheorem{box}{Example}{colback=red}{ex}" + env("box", "<1>", "{Easy}{e}") + s(1),
        "1:1",
    ),
    "unknown environment with a solution": (env("opgave", "<1>") + s(1), "1:1"),
    "macros for environments": (
        r"\def\bp{\begin{problem}}\def\ep{\end{problem}}"
        r"\newcommand{\sol}[1]{\begin{proof}#1\end{proof}}"
        "\n\\bp <1> \\ep \\sol{[[1]]}",
        "1:1",
    ),
    "macros for labels": (
        "\\newcommand{\\prob}[1]{\\noindent\\textbf{Problem #1.}}\n\\prob{1} <1>\n\n\\prob{2} <2>",
        "1: 2:",
    ),
    "commented out": (
        "".join(f"% {line}\n" for line in p(8).splitlines())
        + env("comment", p(7))
        + f"\\iffalse {p(6)} \\fi\n"
        + env("verbatim", p(5))
        + p(1),
        "1:",
    ),
    "outside the document": (env("document", p(1)) + p(2), "1:"),
    "unclosed problem": ("\\begin{problem}<9>\n" + s(9) + p(2) + s(2), "broken_row 2:2"),
    "unclosed solution": (p(1) + "\\begin{solution}[[1]]\n" + p(2) + s(2), f"1: {UNPAIRED} 2:2"),
    "bare problem": ("\\documentclass{article}\n" + env("document", "<1>\n" + proof(1)), "1:1"),
    "only macros": (r"\newcommand{\R}{\mathbb{R}}", "no_problem"),
    "only theorems": (env("theorem", "<1>") + proof(1), "no_problem"),
}

MARKDOWN = {
    "bare": ("<1>", "1:"),
    "recommended": ("---\ntitle: T\n---\n## Problem\n<1>\n## Solution\n[[1]]", "1:1"),
    "no problem heading": ("---\ntitle: T\n---\n<1>\n\n## Proof\n[[1]]", "1:1"),
    "title above": ("# Squares\n\n## Statement\n<1>\n## Solution\n[[1]]", "1:1"),
    "title as the only heading": ("# Squares\n\n<1>\n\n**Proof.** [[1]]", "1:1"),
    "two solutions": ("## Problem\n<1>\n## Solution 1\n[[1a]]\n## Solution 2\n[[1b]]", "1:1a,1b"),
    "cases in a solution": (
        "## Problem\n<1>\n## Solution\n### Case 1\n[[1a]]\n### Case 2\n[[1b]]\n## Remark\n[[9]]",
        "1:1a+1b",
    ),
    "numbered headings": (
        "# Sheet\nGood luck.\n## Problem 1\n<1>\n## Problem 2: Squares\n<2>\n"
        "### Solution 1\n[[2a]]\n### Solution 2\n[[2b]]",
        "1: 2:2a,2b",
    ),
    "titled headings": ("## One\n<1>\n### Solution\n[[1]]\n## Two\n<2>", "1:1 2:"),
    "underlined headings": ("Problem\n-------\n<1>\n\nSolution\n--------\n[[1]]", "1:1"),
    "bold labels": (
        "**Problem 1.** <1>\n\n*Hint.* Square.\n\n*Proof.* [[1]]\n\n**Problem 2** (Old). <2>",
        "1:1 2:",
    ),
    "plain labels": ("Problem: <1>\nSolution: [[1]]\n\nProblem: <2>", "1:1 2:"),
    "a mention is no label": (
        "Problem 1. <1>\n\nSolution. As in\nProblem 3. [[1a]]\n\nProblem 4 gives [[1b]]",
        "1:1a+1b",
    ),
    "claim in a solution": (
        "**Problem.** <1>\n\n**Solution.**\n\n**Claim.** $y>0$\n\n*Proof.* [[1a]]\n\n[[1b]]",
        "1:1a+1b",
    ),
    "a theorem's proof": ("**Problem.** <1>\n\n**Theorem.** $y>0$\n\n*Proof.* [[9]]", "1:"),
    "quoted": ("> **Problem 1.**\n> <1>\n\n**Solution.** [[1]]", "1:1"),
    "details": (
        "### Problem 1\n<1>\n<details><summary>Solution</summary>\n[[1]]\n</details>",
        "1:1",
    ),
    "list": ("# Exercises\n\n1. <1>\n2. <2>\n   *Solution.* [[2]]\n3. <3>", "1: 2:2 3:"),
    "list of ones": ("1. <1>\n1. <2>\n\n## Solutions\n\n1. [[1]]\n1. [[2]]", "1:1 2:2"),
    "steps in a listed solution": (
        "1. <1>\n\nSolution:\n\n1. [[1a]]\n2. [[1b]]\n\n2. <2>",
        "1:1a+1b 2:",
    ),
    "solutions apart": (
        "## Problem 1\n<1>\n## Problem 2\n<2>\n# Solutions\n## Solution to Problem 2\n[[2]]",
        "1: 2:2",
    ),
    "solutions apart under the problems' names": (
        "# Problems\n## Problem 1\n<1>\n## Problem 2\n<2>\n# Solutions\n## Problem 2\n[[2]]",
        "1: 2:2",
    ),
    "problems restated with their solutions": (
        "## Problem 1\n<1>\n## Problem 2\n<2>\n# Solutions\n## Problem 1\n<1>\n### Proof\n[[1]]",
        "1:1 2:",
    ),
    "solutions by number": (
        "**Problem 1.** <1>\n\n**Problem 2.** <2>\n\n**Solution 1.** [[1]]\n**Solution 2.** [[2]]",
        "1:1 2:2",
    ),
    "solution to nothing": ("## Problem 1\n<1>\n## Solution to Problem 5\n[[5]]", f"1: {UNPAIRED}"),
    "rules between": ("<1>\n\n---\n\n<2>\n\nProof. [[2a]]\n\n---\n\n[[2b]]", "1: 2:2a+2b"),
    "front matter each": (
        "---\nid: a\n---\n<1>\n\n---\nid: b\n---\n<2>\n## Proof\n[[2]]",
        "1: 2:2",
    ),
    "one broken front matter": ("---\nid: [a\n---\n<1>\n---\nid: b\n---\n<2>", "broken_file 2:"),
    "comment and code": (
        "<!-- ## Problem\n<9> -->\n## Problem\n<1>\n## Solution\n```\n# Problem 2\n```\n[[1]]",
        "1:1",
    ),
    "Chinese": ("## 例题\n\n例1 <1>\n\n证明：[[1]]\n\n【例2】<2>\n\n【解答】[[2]]", "1:1 2:2"),
    "Chinese solutions apart": ("## 习题\n1. <1>\n2. <2>\n## 解答\n1. [[1]]\n2. [[2]]", "1:1 2:2"),
}


@pytest.mark.parametrize(("template", "expected"), LATEX.values(), ids=LATEX)
def test_latex_style(load, template, expected):
    assert summary(load("sheet.tex", filled(template))) == expected


@pytest.mark.parametrize(("template", "expected"), MARKDOWN.values(), ids=MARKDOWN)
def test_markdown_style(load, template, expected):
    assert summary(load("sheet.md", filled(template))) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## Problem\nShow $a>1$.\n### Conditions\nHYPOTHESIS $a>2$\n## Solution\nClear."),
        ("a.md", "## Given\nHYPOTHESIS $a>2$\n## Problem\nShow that $a>1$."),
        ("a.md", "## Problem\nShow $a>1$.\n## Constraints\nHYPOTHESIS $a>2$\n## Solution\nClear."),
        ("a.md", "**Problem.** Show $a>1$.\n\n**Remark.** HYPOTHESIS $a>2$"),
        ("a.md", "Let $a$ satisfy\n\n1. HYPOTHESIS $a>2$\n2. $a<5$\n\nProve that $a>1$."),
        ("a.md", "## Exercises\nHYPOTHESIS $a>2$. Prove:\n\n1. $a>1$\n2. $a>0$"),
        ("a.md", "## Problem 1: HYPOTHESIS $a>2$\nShow $a>1$."),
        ("a.md", "## Problem 1 (HYPOTHESIS $a>2$)\nShow $a>1$."),
        ("a.md", "设 HYPOTHESIS $a>2$，\n\n证明：$a>1$。"),
        ("a.tex", env("problem", "Show $a>1$." + env("remark", "HYPOTHESIS $a>2$"))),
        ("a.tex", env("problem", "Show $a>1$.", "[HYPOTHESIS $a>2$]")),
        ("a.tex", env("problem", "Show $a>1$ (100\\% HYPOTHESIS) % not this")),
        ("a.tex", "\\section{Problems} HYPOTHESIS $a>2$.\n" + items("$a>1$", "$a>0$")),
        ("a.tex", "\\section{Problems} HYPOTHESIS: all are positive.\n" + items("$a>0$")),
    ],
)
def test_a_hypothesis_is_never_cut_off(load, name, text):
    records = load(name, text)
    assert records
    assert all("HYPOTHESIS" in record.text for record in records)


def test_places_titles_and_ids(load):
    text = "\\newcommand{\\x}{a\n\nb}\n% note\n" + p(1, "[Old]") + "\\x\n" + p(2)
    first, second = load("week/one.tex", filled(text))
    assert (first.id, str(first.place), first.title) == ("week/one-1", "week/one.tex:5", "Old")
    assert (second.id, second.place.line, second.title) == ("week/one-2", 9, None)


def test_further_environments_come_from_the_settings(load):
    text = filled(env("theorem", "<1>") + proof(1))
    assert summary(load("a.tex", text, environments=["theorem"])) == "1:1"


def test_an_answer_is_kept_apart(load):
    (problem,) = load("a.md", "## Problem\nFind the minimum of $x^2$.\n\n**Answer:** $0$.")
    assert (problem.text, problem.answer) == ("Find the minimum of $x^2$.", "$0$")


MACROS = [
    (r"\newcommand{\R}{\mathbb{R}}", r"$x \in \R, \Re$", r"$x \in \mathbb{R}, \Re$"),
    (r"\newcommand\f[2]{\frac{#1}{#2}}", r"$\f a{\f12}$", r"$\frac{a}{\frac{1}{2}}$"),
    (r"\newcommand*{\rt}[2][2]{\sqrt[#1]{#2}}", r"$\rt{a}\rt[3]b$", r"$\sqrt[2]{a}\sqrt[3]{b}$"),
    (r"\def\sq#1{(#1)^2}\def\s{\sq}", r"$\s{a}$", "$(a)^2$"),
    (r"\def\s{a+b}", r"$\frac\s2 \frac{1}\s \sqrt\s$", r"$\frac{a+b}2 \frac{1}{a+b} \sqrt{a+b}$"),
    (r"\def\t#1{a\cdot#1}\def\g{\ge}", r"$\t b\g{}c$", r"$a\cdot b\ge{}c$"),
    (r"\let\old\le \let\le\ge \let\ge\old", r"$a \le b \ge c$", r"$a \ge b \le c$"),
    (r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1}}", r"$\sqrt a$", r"$\sqrt{a}$"),
    (r"\def\k{1}{\def\k{2}}\begin{center}\def\k{3}\end{center}", r"$\k$", "$1$"),
    (r"\def\k{1}\providecommand{\k}{2}", r"$\k$ \renewcommand{\k}{3}$\k$", "$1$ $3$"),
    (r"\DeclareMathOperator{\cyc}{cyc}", r"$\cyc$", r"$\operatorname{cyc}$"),
    (r"\DeclarePairedDelimiter\abs{|}{|}", r"$\abs*{a}$", r"$\left| a \right|$"),
    (r"\NewDocumentCommand{\pw}{O{2} m}{#2^#1}", r"$\pw{a}\pw[3]{b}$", "$a^2b^3$"),
    (r"\newcommand{\abc}{\ensuremath{a,b}\xspace}", r"Let \abc be", "Let $a,b$ be"),
    (r"\newenvironment{eq}{\[}{\]}", r"\begin{eq}a\end{eq}", r"\[a\]"),
    ("\\newcommand{\\h}{%\n  \\frac12% half\n}", r"$\h$", "$\n\\frac12\n$"),
]


@pytest.mark.parametrize(("preamble", "written", "expanded"), MACROS)
def test_macros(load, preamble, written, expanded):
    (problem,) = load("a.tex", preamble + env("problem", written))
    assert problem.text == expanded


def test_a_macro_that_cannot_be_followed_costs_only_its_problem(load):
    text = r"\def\frac(#1,#2){#2/#1}" + env("problem", r"$\frac(a,b)$") + p(2)
    assert summary(load("a.tex", filled(text))) == "broken_row 2:"


def test_macros_are_loaded_from_inside_the_folder_only(tmp_path):
    (tmp_path / "raw/week").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text(r"\def\b{outside}")
    (tmp_path / "raw/style.sty").write_text(r"\def\a{inside}\input{../style}")
    text = r"\usepackage{amsmath,../style}\input{../../outside}" + env("problem", r"\a, \b")
    (tmp_path / "raw/week/a.tex").write_text(text)
    texts = [r.text for r in load_folder(tmp_path / "raw") if isinstance(r, Problem)]
    assert texts == [r"inside, \b"]
