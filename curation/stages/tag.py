"""Items -> items with their theorems and structure."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby

from curation.editing.applying import load_applied
from curation.records.items import Credit, Item
from curation.records.params import Params
from curation.records.problems import COMPOSER, SetAside
from curation.records.solutions import CHECKED
from curation.records.steps import Step as CheckedStep
from curation.records.tags import Structure, Tag
from curation.runtime.anonymous import Aliases
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import (
    Encoded,
    encoded,
    folder_of,
    kept_file,
    load_counts,
    load_rows,
    store,
)
from curation.statement.codec import from_json, to_json
from curation.statement.model import Question
from curation.support.jsonl import Row, dumps, loads
from curation.support.terminal import progress
from curation.support.validation import validate
from curation.tagging.catalogue import CURATED, Catalogue, load_catalogue
from curation.tagging.people import given_by
from curation.tagging.structure import structure_of
from curation.tagging.tagger import find_tags

# A problem's items, under their aliases.
_Group = tuple[Aliases, list[Row]]


def run(params: Params) -> None:
    count, book = load_counts("items")["kept"], load_catalogue()
    step = Step("tag", partial(_tag, book), __name__, "item", settings=repr(book))
    with (
        indexed(kept_file("ingest"), lambda row: row["id"]) as problems,
        indexed(folder_of("items") / CHECKED, lambda row: row["id"]) as checked,
    ):
        found = results(step, _inputs(problems, checked), params.verify.jobs)
        store("tag", Item, _tagged(progress(found, count, "tag")))


def _inputs(problems: LineIndex, checked: LineIndex) -> Iterator[tuple[_Group, bytes]]:
    """A problem's items, which share its solutions, after their problems' texts and steps.

    An item's own text has a blank or a C where the claim that its solutions restate has none.
    """
    retagged = {name for name, one in load_applied().items() if one.edit.tags}
    for _, group in groupby(load_rows("items"), lambda row: row["credits"][0]["problem_id"]):
        aliases = Aliases()
        rows = list(map(aliases.hide_item, group))
        texts = [problems.rows(name)[-1]["text"] for name in aliases.ids()]
        steps = [
            [solution["steps"] for row in checked.rows(name) for solution in row["solutions"]]
            for name in aliases.ids()
        ]
        curated = [str(k) for k, name in enumerate(aliases.ids()) if name in retagged]
        yield (aliases, rows), dumps([texts, steps, rows, curated])


def _tagged(found: Iterator[tuple[_Group, bytes]]) -> Iterator[Encoded | SetAside]:
    notes: dict[SetAside, None] = {}
    for (aliases, rows), value in found:
        filled, unknown = loads(value)
        for row, fields in zip(rows, filled, strict=True):
            yield encoded(aliases.restore_item(row | fields))
        for alias, name in unknown:
            message = f"The tag `{name}` is not in the theorem catalogue. Add it under {CURATED}/."
            notes[SetAside(*aliases.original(alias), "tag", "unknown_tag", message)] = None
    yield from notes


def _tag(book: Catalogue, given: bytes) -> Computed:
    """Each item's two new fields, and the unknown tags with their problems."""
    texts, steps, rows, curated = loads(given)
    filled = []
    unknown: list[tuple[str, str]] = []

    @cache
    def tags_of(credit: Credit) -> tuple[Tag, ...]:
        alias = credit.problem_id
        checked = from_json(tuple[tuple[CheckedStep, ...], ...], steps[int(alias)])
        sound = [
            found if text else () for text, found in zip(credit.solutions, checked, strict=False)
        ]
        found = find_tags(texts[int(alias)], credit.solutions, book, alias, sound)
        given, names = given_by("author", credit.theorems, found, book)
        unknown.extend((alias, name) for name in names)
        return given or found

    for row in rows:
        item = from_json(Item, row)
        tags: dict[str, Tag] = {}
        # The curator's tags are for every item of the problem, and replace those of its duplicates.
        credits = [credit for credit in item.credits if credit.problem_id in curated]
        credits = credits or [credit for credit in item.credits if _solves(credit, item)]
        every = [tag for credit in credits for tag in tags_of(credit)]
        for tag in sorted(every, key=lambda tag: tag.basis != "author"):
            tags.setdefault(tag.theorem or tag.category, tag)
        filled.append(to_json({"tags": tuple(tags.values()), "structure": _structure(item)}))
        validate("item", row | filled[-1], f"The item {item.id}")
    return Computed(dumps([filled, unknown]))


def _solves(credit: Credit, item: Item) -> bool:
    """An item does not get the theorems of a proof that is not its solution."""
    if not credit.solutions or credit.author == COMPOSER:
        return item.option != "F"
    return any(solution.problem_id == credit.problem_id for solution in item.solutions)


def _structure(item: Item) -> Structure:
    question = from_json(Question, item.question)
    return structure_of(question, item.equality, item.limit, identity=item.option == "C")
