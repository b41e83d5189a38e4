"""The entries of the report's list. Every text is escaped or typeset on its way in."""

from __future__ import annotations

import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape

from curation.html.evidence import evidence_html
from curation.html.maths import plain_html, typeset, typeset_inline
from curation.records.items import Item
from curation.records.problems import Place, Problem, SetAside
from curation.records.reviews import Case, Decision
from curation.release.report.listing import Entry


def case_entry(
    case: Case,
    released: Collection[str],
    ended: Sequence[SetAside],
    notes: Sequence[SetAside],
    decisions: Sequence[Decision],
) -> Entry:
    """A family, or a problem that was set aside. `released` has the keys of the items that ship."""
    shipped = [item for item in case.items if item.key in released]
    blocks = any(i.review_status == "awaiting_review" and not i.held_back for i in shipped)
    marks = {
        str(case.split): bool(shipped),
        "set aside": bool(ended),
        "with a repair": bool(case.repairs),
        "lacks a domain": any("default_domain" in loss.message for loss in ended),
        "keeps the release a draft": blocks,
        "awaits review": case.state == "open" and bool(case.items),
        "disputed": case.state == "disputed",
        "reviewed": bool(decisions),
        "restated": any(problem.former for problem in case.problems),
        "with a note": bool(notes),
    }
    filters = [mark for mark, holds in marks.items() if holds]
    filters += dict.fromkeys([*(x.reason for x in ended), *(f"note/{x.reason}" for x in notes)])
    pieces = [
        *map(_source, case.problems),
        *(_loss(loss, "reason") for loss in ended),
        *(html for problem in case.problems for html in _repairs(case, problem.id)),
        *(_item(item, item.key in released) for item in case.items),
        *(_loss(note, "note") for note in notes),
        *(_decision(decision, case.ticket.seen) for decision in decisions),
    ]
    texts = [case.id, *(loss.message for loss in (*ended, *notes))]
    texts += [text for d in decisions for text in (d.reviewer, d.name, d.reason)]
    for problem in case.problems:
        texts += filter(None, (problem.text, problem.formal, *_credit(problem), problem.id))
    for item in case.items:
        texts += [_question(item), item.id, item.answer, *_labels(item)]
        texts += [tag.theorem or "" for tag in item.tags]
    return _entry(filters, [problem.place for problem in case.problems], pieces, texts)


def loss_entry(loss: SetAside, ended: bool) -> Entry:
    """Of something that never became a problem: a broken row, say, or a line of the edits."""
    heading = f"<h3>{escape(loss.id)} <small>{escape(str(loss.place))}</small></h3>"
    filters = ["set aside", loss.reason] if ended else ["with a note", f"note/{loss.reason}"]
    body = _loss(loss, "reason" if ended else "note")
    return _entry(filters, [loss.place], [heading, body], [loss.id, loss.message])


def _credit(problem: Problem) -> list[str]:
    return list(filter(None, (problem.title, problem.author, problem.source)))


def _source(problem: Problem) -> str:
    facts = escape(" · ".join([str(problem.place), *_credit(problem)]))
    html = f"<h3>{escape(problem.id)} <small>{facts}</small></h3>"
    if problem.former is None:
        return html + typeset(problem.text)
    former = f'<div class="former"><b>Before it was restated:</b>{typeset(problem.former)}</div>'
    return html + typeset(problem.formal or problem.text) + former


def _loss(loss: SetAside, kind: str) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in (loss.witness or {}).items())
    witness = f" <b>Counterexample:</b> {escape(point)}" if point else ""
    return f'<p class="{kind}">{plain_html(loss.message)}{witness}</p>'


def _repairs(case: Case, name: str) -> Iterator[str]:
    for number, repair in enumerate(case.repairs_of(name), 1):
        command = shlex.join(["curate", "edit", name, "--repair", str(number)])
        why = typeset_inline(" ".join(filter(None, (repair.change, repair.support))))
        yield (
            f'<div class="repair"><p><b>Repair {number}, proved.</b> {why}</p>'
            f'{typeset(repair.statement)}<code class="command">{escape(command)}</code></div>'
        )


def _question(item: Item) -> str:
    return item.problem.partition("\n\nOptions:")[0]


def _labels(item: Item) -> list[str]:
    labels = [item.type, item.evidence, item.variant]
    labels += [item.review_status or ""] * (item.review_status != "not_required")
    labels += dict.fromkeys(tag.category for tag in item.tags)
    return [label.replace("_", " ") for label in labels]


def _item(item: Item, released: bool) -> str:
    where = "left out" if not released else "held back" if item.held_back else str(item.split)
    erratum = f"<p><b>Erratum.</b> {typeset_inline(item.erratum)}</p>" if item.erratum else ""
    return (
        f'<section class="item">{_badges([where, *_labels(item), item.id])}'
        f'{typeset(_question(item))}<p class="answer">{typeset_inline(item.answer)}</p>{erratum}'
        f"<details><summary>Evidence</summary>{evidence_html(item)}</details></section>"
    )


def _decision(decision: Decision, seen: str) -> str:
    fix = decision.fix
    said = [decision.reason, fix.words if fix else ""]
    said += [f"Tags: {', '.join(fix.tags) or 'none'}."] if fix and fix.tags is not None else []
    verb = f"settled to {decision.decision}" if decision.settles else decision.decision
    when = decision.time[:10] + (", on an earlier version" if decision.seen != seen else "")
    return (
        f'<p class="decision"><b>{escape(decision.reviewer)}: {verb}</b> ({escape(when)}) '
        f"{typeset_inline(' '.join(filter(None, said)))}</p>"
    )


def _badges(labels: Iterable[str]) -> str:
    return f"<header>{''.join(f'<span>{escape(label)}</span>' for label in labels)}</header>"


def _entry(
    filters: list[str], places: Sequence[Place], pieces: Iterable[str], texts: Iterable[str]
) -> Entry:
    # report.js folds a query in the same way, so that "Holder" finds "Hölder".
    text = unicodedata.normalize("NFKD", " ".join((*filters, *map(str, places), *texts)))
    words = dict.fromkeys(re.sub("[\u0300-\u036f]", "", text).lower().split())
    html = _badges(filters) + "".join(pieces)
    return Entry(filters, [(place.file, place.line) for place in places], " ".join(words), html)
