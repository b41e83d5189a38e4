"""Seeded properties over random questions."""

import random
import re
from dataclasses import replace

import pytest
from math_core import LatexToMathML

from curation.reading import Unreadable, canonical, read, reads_back
from curation.statement.expr import PI, Expr, call, compare, number, substitute, var
from curation.statement.model import Question, Statement, Variable
from curation.statement.prose import question_text

SEEDS = range(150)
UNARY = ("neg", "abs", "floor", "sin", "ln", "exp", "cyc_sum")


def term(chance, depth):
    if depth == 0:
        return chance.choice([*map(var, "abcabc"), number(2), number(37), PI])
    op = chance.choice(("add", "add", "mul", "mul", "div", "pow", "root", "max", *UNARY))
    first, second = (term(chance, chance.randrange(depth)) for _ in range(2))
    if op == "cyc_sum":
        return Expr(op, (first * var("a"), *map(var, "abc")))
    if op in ("pow", "root"):
        return call(op, first, chance.choice((2, 3, var("b"))))
    return call(op, first) if op in UNARY else call(op, first, second)


def question(seed):
    chance = random.Random(seed)
    relations = ("<", "<=", ">", ">=")
    hypotheses = [
        compare(var(name), chance.choice((*relations, "!=")), chance.choice((0, 0, 1, -2)))
        for name in chance.choices("abc", k=chance.randrange(5))
    ]
    hypotheses += [
        compare(term(chance, 2) + var("a"), chance.choice((*relations, "=")), term(chance, 1))
        for _ in range(chance.randrange(3))
    ]
    variables = tuple(map(Variable, "abc"))
    statement = Statement(term(chance, 4), term(chance, 3), variables, tuple(hypotheses))
    kind, relation = chance.choice(("proof", "relation", "bound")), chance.choice(relations)
    if kind == "bound":
        statement = replace(
            statement, left=statement.left + var("a"), right=var("C") * statement.right
        )
        return Question(kind, statement, relation, "C", chance.choice(("largest", "smallest")))
    return Question(kind, statement, relation if kind == "proof" else None)


def meaning(text):
    (found,) = read(text)
    return replace(found, assumptions=(), assumed_real=())


@pytest.mark.parametrize("seed", SEEDS)
def test_wording_reads_back_and_typesets(seed):
    text = question_text(question(seed))
    assert meaning(text) == canonical(question(seed))
    for formula in re.findall(r"\$+([^$]+)\$+", text):
        assert LatexToMathML().convert_with_local_state(formula, displaystyle=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_respacing_changes_nothing(seed):
    text, chance = question_text(question(seed)), random.Random(seed)
    spaced = re.sub(
        r" ?([+=]) ?| ", lambda m: (m[1] or " ") + chance.choice(("", " ", "\t ")), text
    )
    assert meaning(spaced) == meaning(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_renaming_changes_only_the_names(seed):
    original, names = question(seed), dict(zip("abc", "xyz", strict=True))
    text = re.sub(
        r"\$+[^$]+\$+",
        lambda maths: re.sub(
            r"\\text\{\w+\}|\\[a-z]+|[abc]", lambda m: names.get(m[0], m[0]), maths[0]
        ),
        question_text(original),
    )
    letters = {old: var(new) for old, new in names.items()}
    statement = original.statement
    renamed = Statement(
        substitute(statement.left, letters),
        substitute(statement.right, letters),
        tuple(map(Variable, "xyz")),
        tuple(substitute(hypothesis, letters) for hypothesis in statement.hypotheses),
    )
    assert meaning(text) == canonical(replace(original, statement=renamed))


@pytest.mark.parametrize("seed", SEEDS)
def test_an_unknown_word_is_never_skipped(seed):
    words = question_text(question(seed)).split(" ")
    prose = [k for k in range(len(words)) if "".join(words[:k]).count("$") == 0 or words[k] == "be"]
    words.insert(random.Random(seed).choice(prose), "harmonious")
    with pytest.raises(Unreadable):
        read(" ".join(words))


def test_a_question_that_the_text_cannot_say_does_not_read_back():
    statement = Statement(var("a") + var("b"), number(0), (Variable("a"),))
    assert not reads_back(Question("proof", statement, ">"))
