"""Items -> items with their theorems, structure and difficulty."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby

from curation.records.items import Credit, Item
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.tags import Profile, Tag
from curation.runtime.anonymous import Names, first_credited, id_of
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.store import Encoded, folder_of, load_counts, load_lines, store
from curation.statement.codec import from_json, to_json
from curation.statement.model import Question
from curation.support.jsonl import json_bytes
from curation.support.terminal import progress
from curation.support.validation import validate
from curation.tagging.catalogue import CURATED, Catalogue, load_catalogue
from curation.tagging.difficulty import difficulty_of
from curation.tagging.people import given_by
from curation.tagging.structure import structure_of
from curation.tagging.tagger import find_tags

# The only part of an item's line that this stage changes.
_UNTAGGED = b'"tags": [], "profile": null'


def run(params: Params) -> None:
    count, book = load_counts("items")["kept"], load_catalogue()
    step = Step("tag", partial(_tag, book), __name__, "item", settings=repr(book))
    store(
        "tag", Item, _tagged(progress(results(step, _inputs(), params.verify.jobs), count, "tag"))
    )


def _inputs() -> Iterator[tuple[tuple[Names, list[bytes]], bytes]]:
    """A problem's items, which share its solutions, after a line of their problems' texts.

    An item's own text has a blank or a C where the claim that its solutions restate has none.
    """
    offsets, offset = {}, 0
    for line in load_lines("ingest"):
        offsets[id_of(line)] = offset
        offset += len(line)
    with (folder_of("ingest") / "kept.jsonl").open("rb") as problems:
        for _, group in groupby(load_lines("items"), first_credited):
            lines, names, texts = list(group), Names(), []
            hidden = names.hide_credits(b"".join(lines))
            for name in names.ids():
                problems.seek(offsets[name])
                texts.append(json.loads(problems.readline())["text"])
            yield (names, lines), json_bytes(texts) + b"\n" + hidden


def _tagged(
    found: Iterator[tuple[tuple[Names, list[bytes]], bytes]],
) -> Iterator[Encoded | SetAside]:
    notes: dict[SetAside, None] = {}
    for (names, lines), value in found:
        heading, *fields = names.restore_credits(value).splitlines()
        (credited, unknown), ids = json.loads(heading), names.ids()
        for line, filled, numbers in zip(lines, fields, credited, strict=True):
            before, untagged, after = line.rpartition(_UNTAGGED)
            assert untagged
            yield Encoded(before + filled + after, tuple(ids[number] for number in numbers))
        for number, name in unknown:
            message = f"The tag `{name}` is not in the theorem catalogue. Add it under {CURATED}/."
            notes[SetAside(ids[number], names.place(number), "tag", "unknown_tag", message)] = None
    yield from notes


def _tag(book: Catalogue, given: bytes) -> Computed:
    """A line with each item's problems and the unknown tags, then each item's two new fields."""
    texts, *rows = map(json.loads, given.splitlines())
    credited, lines = [], []
    unknown: list[tuple[int, str]] = []

    @cache
    def tags_of(credit: Credit) -> tuple[Tag, ...]:
        number = int(credit.problem_id)
        found = find_tags(texts[number], credit.solutions, book, credit.problem_id)
        given, names = given_by("author", credit.theorems, found, book)
        unknown.extend((number, name) for name in names)
        return given or found

    for row in rows:
        item = from_json(Item, row)
        tags: dict[str, Tag] = {}
        every = [tag for credit in item.credits if _solves(credit, item) for tag in tags_of(credit)]
        for tag in sorted(every, key=lambda tag: tag.basis != "author"):
            tags.setdefault(tag.theorem or tag.category, tag)
        fields = to_json({"tags": tuple(tags.values()), "profile": _profile(item)})
        validate("item", row | fields, f"The item {item.id}")
        credited.append([int(credit.problem_id) for credit in item.credits])
        lines.append(json_bytes(fields)[1:-1])
    return Computed(b"\n".join([json_bytes([credited, unknown]), *lines]))


def _solves(credit: Credit, item: Item) -> bool:
    """An item does not get the theorems of a proof that is not its solution."""
    if not credit.solutions:
        return item.option != "F"
    return any(solution.problem_id == credit.problem_id for solution in item.solutions)


def _profile(item: Item) -> Profile:
    question = from_json(Question, item.question)
    structure = structure_of(question, item.equality, item.limit, identity=item.option == "C")
    solutions = [solution.text for solution in item.solutions if solution.text]
    difficulty = difficulty_of(structure.equality_case, item.provers, item.is_proved, solutions)
    return Profile(structure, difficulty)
