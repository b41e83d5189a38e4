"""What the workers of proving.py do with one proved claim: spoil it in several ways."""

import json
import random
from dataclasses import replace
from fractions import Fraction

from curation.records.verdicts import Budget
from curation.statement.codec import expr_from_json, from_json, to_json
from curation.statement.expr import WEAK, number, rewrite, walk
from curation.statement.ground import size_parameters
from curation.statement.model import Question
from curation.verification.checker import obligations
from curation.verification.checker.answers import check_holding, read_point, relations_to_prove
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.provers.strategy import prove_by_theorems

_AT_A_TIME = 20


def claim_of(part):
    question, certificate = from_json(Question, part["question"]), part["certificate"]
    proofs = [*certificate.get("classical", []), *certificate.get("holds", [])]
    proof = next((p for p in proofs if '"theorem"' in json.dumps(p)), None)
    points = [
        read_point(certificate[n]) for n in ("equality", "above", "below") if certificate.get(n)
    ]
    if question.constant and proof:
        values = {question.constant: expr_from_json(certificate["constant"])}
        return obligations.with_values(question.statement, values), question.relation, proof, points
    relation = relations_to_prove(certificate["relation"])[0] if proof else None
    return question.statement, relation, proof, points


def lowered(proof, loss):
    """The proof with the loss carried along its main branch, so that only its end is false."""
    fields = {k: to_json(expr_from_json(proof[k]) - loss) for k in ("rest", "target") if k in proof}
    if following := proof.get("then"):
        fields["then"] = [*following[:-1], lowered(following[-1], loss)]
    return proof | fields


def renumbered(data, old, new):
    if isinstance(data, dict):
        return {key: renumbered(value, old, new) for key, value in data.items()}
    if isinstance(data, list):
        return [renumbered(item, old, new) for item in data]
    return new if data == old else data


def spoilt(statement, relation, proof, draw):
    """A statement and a relation, and a proof that is changed to go with them."""
    size = Fraction(draw.randint(1, 9), 10 ** draw.randint(0, 9))
    smaller = "right" if ">" in relation else "left"
    side = getattr(statement, smaller)
    numbers = [
        n for n in walk(statement.left - statement.right) if n.op == "num" and n.name.isdigit()
    ]
    match draw.choice(["shifted", "scaled", "renumbered", "renumbered", "strict"]):
        case "renumbered" if numbers:
            old = draw.choice(numbers)
            new = number(abs(int(old.name) + draw.choice([-1, 1, 1, 2, 3])))
            sides = {
                name: rewrite(getattr(statement, name), lambda node: new if node == old else node)
                for name in draw.choice([["left"], ["right"], ["left", "right"]])
            }
            return replace(statement, **sides), relation, renumbered(proof, old.name, new.name)
        case "strict" if relation in WEAK.values():
            return statement, relation[0], proof
        case "scaled":
            loss = side * number(size)
        case _:
            loss = number(size)
    return replace(statement, **{smaller: side + loss}), relation, lowered(proof, loss)


def is_false(statement, relation, points):
    for point in points:
        try:
            if obligations.sign_at(statement, point) not in ALLOWED_SIGNS[relation]:
                return True
        except Rejected:
            continue
    return False


_seen = set()


def mutated(job, checkpoint):
    """A word for each thing that happened. "PROVED" is what must not."""
    (part, seed), found = job, []
    statement, relation, proof, points = claim_of(part)
    draw = random.Random(seed)
    for _ in range(_AT_A_TIME if proof else 0):
        *claim, forged = spoilt(statement, relation, proof, draw)
        if (key := hash((*claim,))) in _seen or not is_false(*claim, points):
            continue
        _seen.add(key)
        found += ["false", *["of n variables"] * bool(size_parameters(statement))]
        try:
            check_holding(*claim, forged)
            found.append("PROVED")
        except Rejected:
            found.append("rejected")
        if draw.random() < 0.01:
            found.append(
                "PROVED" if prove_by_theorems(*claim, [], Budget()) else "searched in vain"
            )
    return found
