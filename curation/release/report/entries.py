"""The entries of the report's list. Every text is escaped or typeset on its way in."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from html import escape

from curation.html.evidence import evidence_html
from curation.html.maths import typeset, typeset_inline
from curation.records.items import Item
from curation.records.problems import SetAside
from curation.release.report.page import Entry, group_of


def item_entry(item: Item) -> Entry:
    question = item.problem.partition("\n\nOptions:")[0]
    labels = [item.type, item.evidence, item.variant, (item.review_status or "").replace("_", " ")]
    labels += dict.fromkeys(tag.category.replace("_", " ") for tag in item.tags)
    sources = [f"{credit.problem_id} ({credit.place})" for credit in item.credits]
    facts = [f"id {item.id}", f"family {item.family}", f"from {', '.join(sources)}"]
    body = typeset(question) + f'<p class="answer">{typeset_inline(item.answer)}</p>'
    if item.erratum:
        body += f"<p><b>Erratum.</b> {typeset_inline(item.erratum)}</p>"
    body += f"<details><summary>Evidence</summary>{evidence_html(item)}</details>"
    hidden = [credit.author or "" for credit in item.credits]
    hidden += [credit.title or "" for credit in item.credits] + [t.theorem or "" for t in item.tags]
    group = group_of(item.held_back, item.split)
    return _entry(group, labels, body, facts, [question, item.answer, *hidden])


def loss_entry(group: str, loss: SetAside, text: str) -> Entry:
    """`text` is the problem as written, or empty if its file could not be loaded."""
    body = typeset(text) + f'<p class="reason">{escape(loss.message)}</p>'
    point = ", ".join(f"{name} = {value}" for name, value in (loss.witness or {}).items())
    if point:
        body += f"<p><b>Counterexample:</b> {escape(point)}</p>"
    facts = [f"{loss.id} ({loss.place})"]
    return _entry(group, [loss.stage, loss.reason], body, facts, [text, loss.message])


def _entry(
    group: str, labels: Sequence[str], body: str, facts: Sequence[str], texts: Iterable[str]
) -> Entry:
    badges = "".join(f"<span>{escape(label)}</span>" for label in (group, *labels))
    html = f"<header>{badges}</header>{body}<footer>{escape(' · '.join(facts))}</footer>"
    words = " ".join(" ".join((group, *labels, *facts, *texts)).lower().split())
    line = json.dumps([group, words, html], ensure_ascii=False)
    # No text may end the element that holds it, or open a comment there.
    line = line.replace("</", "<\\/").replace("<!", "\\u003c!") + "\n"
    return Entry(group, line.encode("utf-8", "replace"))
