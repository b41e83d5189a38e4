"""How much of the public data the reader reads, how faithfully, and how fast.

python -m benchmarks.reading DATA_FOLDER [--refusals] [--edits] [--audit SEED]
"""

from __future__ import annotations

import argparse
import ast
import json
import math
import operator
import random
import re
import statistics
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from math_core import LatexError, LatexToMathML

from curation.reading import Unreadable, limits, read, read_answer, reads_back
from curation.statement.expr import Expr
from curation.statement.ground import ground, size_parameters
from curation.statement.model import Question
from curation.statement.prose import question_text
from tests.reading.edits import outcomes

Row = dict[str, Any]
Point = Mapping[str, float]

COLLECTIONS = ("ineqmath/dev.json", "ineqmath/train.json", "proofs/*.jsonl", "extrema/*.jsonl")
FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sqrt", "floor", "exp")},
    **dict.fromkeys(["add"], lambda *terms: sum(terms)),
    **dict.fromkeys(["mul"], lambda *factors: math.prod(factors)),
    **dict.fromkeys(["abs", "Abs"], abs),
    **dict.fromkeys(["max", "Max"], max),
    **dict.fromkeys(["min", "Min"], min),
    **dict.fromkeys(["div", "Div", "Rational"], operator.truediv),
    **dict.fromkeys(["pow", "Pow"], math.pow),
    **dict.fromkeys(["neg", "USub"], operator.neg),
    **dict.fromkeys(["root", "real_root"], lambda x, n: real_root(x, n)),
    "cbrt": math.cbrt,
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "pi": lambda: math.pi,
}
KEY_RELATIONS = {"Gt": ">", "GtE": ">=", "Lt": "<", "LtE": "<=", "Eq": "=", "Ne": "!="}


def real_root(radicand: float, index: float) -> float:
    if radicand < 0 and index % 2 == 1:
        return -math.pow(-radicand, 1 / index)
    return math.pow(radicand, 1 / index)


def load(folder: Path, pattern: str) -> list[Row]:
    rows: list[Row] = []
    for path in sorted(folder.glob(pattern)):
        text = path.read_text(encoding="utf-8")
        rows += json.loads(text) if path.suffix == ".json" else map(json.loads, text.splitlines())
    return rows


def row_id(row: Row) -> str:
    return str(row.get("id", row.get("data_id")))


def our_value(expr: Expr, point: Point) -> float:
    if expr.op in ("num", "var"):
        return float(expr.name) if expr.op == "num" else point[expr.name]
    return float(OPERATIONS[expr.op](*(our_value(arg, point) for arg in expr.args)))


def key_value(node: ast.expr, point: Point) -> float:
    """The key's SymPy strings are walked as syntax trees, and never run."""
    match node:
        case ast.Constant(value=int() | float() as value):
            return float(value)
        case ast.Name(id=name):
            return math.pi if name == "pi" else point[name]
        case ast.UnaryOp(op=op, operand=operand):
            name, arguments = type(op).__name__, [operand]
        case ast.BinOp(op=op, left=left, right=right):
            name, arguments = type(op).__name__, [left, right]
        case ast.Call(func=ast.Name(id=name), args=arguments):
            pass
        case _:
            raise NotImplementedError(ast.dump(node))
    return float(OPERATIONS[name](*(key_value(argument, point) for argument in arguments)))


def key_conditions(text: str) -> list[tuple[ast.expr, str, ast.expr]]:
    node = ast.parse(text, mode="eval").body
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return [(node.args[0], KEY_RELATIONS[node.func.id], node.args[1])]
    assert isinstance(node, ast.Compare)
    operands = [node.left, *node.comparators]
    relations = [KEY_RELATIONS[type(op).__name__] for op in node.ops]
    return list(zip(operands, relations, operands[1:], strict=False))


def attempt(evaluate: Callable[[Any, Point], float], formula: Any, point: Point) -> float:
    try:
        return evaluate(formula, point)
    except (ValueError, ZeroDivisionError, OverflowError):
        return math.nan


def domain_test(gaps: list[tuple[str, float]]) -> tuple[bool, list[str]]:
    """Whether the inequalities hold, and by how much each equation is missed."""
    tests = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
    tests["!="] = operator.ne
    inside = all(tests[relation](gap, 0) for relation, gap in gaps if relation != "=")
    return inside, sorted(f"{abs(gap):.7g}" for relation, gap in gaps if relation == "=")


def difference_from_key(question: Question, key: Row) -> str | None:
    """Sides and hypotheses are compared at seeded points, of which many lie on a boundary."""
    statement = question.statement
    sizes = dict.fromkeys(size_parameters(statement), len(key["variables"]))
    plain = ground(statement, sizes)
    ours = sorted(plain.variables)
    theirs = sorted(key["variables"])
    # The key calls the angle C by a later letter, so letters are paired in order.
    if len(ours) != len(theirs):
        return f"variables {ours} against {theirs}"
    if question.kind == "bound":
        sense = "max" if question.sense == "largest" else "min"
        if (question.relation, sense) != (key["relation"], key["sense"]):
            return "the relation or the sense"
    sides = [ast.parse(key[side], mode="eval").body for side in ("lhs", "rhs")]
    conditions = [link for text in key["constraints"] for link in key_conditions(text)]
    chance, compared = random.Random(0), 0
    for _ in range(400):
        low, high = chance.choice([(0, 1), (0, 1.6), (0, 6), (-4, 4), (1, 12)])
        values = [
            chance.randint(-1, 4)
            if name in plain.integers or chance.random() < 0.15
            else chance.uniform(low, high)
            for name in ours
        ]
        constant = chance.uniform(1, 3)
        mine = {**dict(zip(ours, values, strict=True)), question.constant or "": constant}
        other = {"C": constant, **dict(zip(theirs, values, strict=True))}
        for side, tree in zip((plain.left, plain.right), sides, strict=True):
            first, second = attempt(our_value, side, mine), attempt(key_value, tree, other)
            if not math.isnan(first + second):
                compared += 1
                if not math.isclose(first, second, rel_tol=1e-7, abs_tol=1e-9):
                    return f"a side at {mine}"
        our_gaps = [
            (h.op, attempt(our_value, h.args[0] - h.args[1], mine)) for h in plain.hypotheses
        ]
        key_gaps = [
            (relation, attempt(key_value, ast.BinOp(left, ast.Sub(), right), other))
            for left, relation, right in conditions
        ]
        if domain_test(our_gaps) != domain_test(key_gaps):
            return f"the hypotheses at {mine}"
    return None if compared >= 100 else "too few points where the sides are defined"


def typesets(text: str, converter: LatexToMathML) -> bool:
    try:
        for display, inline in FORMULA.findall(text):
            converter.convert_with_local_state(display or inline, displaystyle=True)
    except LatexError:
        return False
    return True


def answer_is_read(row: Row, question: Question) -> bool:
    try:
        read_answer(row["answer"], question)
    except Unreadable:
        return False
    return True


def survey(folder: Path, *, refusals: bool) -> list[tuple[Row, tuple[Question, ...]]]:
    converter, readings = LatexToMathML(), []
    files = (path for pattern in COLLECTIONS for path in sorted(folder.glob(pattern)))
    for pattern in (str(path.relative_to(folder)) for path in files):
        rows, found, seconds = load(folder, pattern), [], []
        reasons: Counter[str] = Counter()
        for row in rows:
            started = time.process_time()
            try:
                found.append((row, read(row["problem"])))
            except Unreadable as refusal:
                reasons[refusal.reason] += 1
                if refusals:
                    print(f"  {row_id(row)}: {refusal.reason}: {refusal.message}")
            seconds.append(time.process_time() - started)
        questions = [question for _, several in found for question in several]
        answered = [(row, q) for row, several in found for q in several if q.kind != "proof"]
        answered = [(row, question) for row, question in answered if row.get("answer")]
        print(
            f"{pattern}: read {len(found)}/{len(rows)} ({len(found) / len(rows):.1%});"
            f" of {len(questions)} questions, {sum(map(reads_back, questions))} read back"
            f" and {sum(typesets(question_text(q), converter) for q in questions)} typeset;"
            f" answers read {sum(answer_is_read(*pair) for pair in answered)}/{len(answered)};"
            f" median {statistics.median(seconds) * 1000:.1f} ms, most {max(seconds) * 1000:.0f} ms"
            f"; refused {dict(reasons.most_common())}"
        )
        readings += found
    return readings


def compare_with_key(folder: Path) -> None:
    keys = {row_id(key): key for key in load(folder, "ineqmath/dev_key.jsonl")}
    rows, differing = load(folder, "ineqmath/dev.json"), 0
    for row in rows:
        try:
            difference = difference_from_key(read(row["problem"])[0], keys[row_id(row)])
        except Unreadable:
            difference = "not read"
        if difference:
            differing += 1
            print(f"  dev {row_id(row)} differs from the key: {difference}")
    print(f"dev readings that differ from the key: {differing}/{len(rows)}")


def edits(rows: list[Row]) -> None:
    """An added hypothesis or claim, or a changed number, must show in the reading or be refused."""
    counts: Counter[tuple[str, str]] = Counter()
    for row in rows:
        for kind, text, shown in outcomes(row["problem"]):
            if text:
                counts[kind, {True: "shown", None: "refused", False: "LOST"}[shown]] += 1
            if shown is False:
                print(f"  {row_id(row)}: {' '.join(text.split())}")
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind} {outcome}: {count:,}")


def cost(text: str) -> str:
    def outcome() -> str:
        try:
            read(text)
        except Unreadable as refusal:
            return refusal.reason
        return "read"

    started = time.process_time()
    result, seconds = outcome(), time.process_time() - started
    tracemalloc.start()
    outcome()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{len(text):,} characters, {result}, {seconds * 1000:.0f} ms, {peak / 1e6:.1f} MB"


def scaling() -> None:
    def claim(side: str) -> str:
        return f"Let $a, b > 0$. Prove that ${side} \\ge 0$."

    for terms in (10, 100, 1000):
        print(f"{terms} terms:", cost(claim("+".join([r"\frac{a^2}{a+b}"] * terms))))
    many = ", ".join(f"x_{{{k}}}" for k in range(limits.MOST_VARIABLES + 1))
    for name, text in {
        "length": claim("a+" * 5_000_000 + "a"),
        "nesting": claim("(" * 5000 + "a" + ")" * 5000),
        "exponent": claim("5^{5^{5^{5^5}}}"),
        "variables": f"Let ${many} > 0$. Prove that $x_1 > 0$.",
    }.items():
        print(f"past the limit on {name}:", cost(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--refusals", action="store_true", help="say why each row is refused")
    parser.add_argument("--edits", action="store_true", help="edit each row, and read it again")
    parser.add_argument("--audit", type=int, metavar="SEED", help="show 100 random readings")
    options = parser.parse_args()
    readings = survey(options.data, refusals=options.refusals)
    compare_with_key(options.data)
    scaling()
    if options.edits:
        edits([row for row, _ in readings])
    if options.audit is not None:
        for row, questions in random.Random(options.audit).sample(readings, 100):
            print(f"\n{row_id(row)}: {' '.join(row['problem'].split())}")
            for question in questions:
                print("  ->", " ".join(question_text(question).split()), *question.assumptions)


if __name__ == "__main__":
    main()
