"""Items -> items with their theorems, structure and difficulty."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from curation.items.records import Credit, Item
from curation.params import Params
from curation.records import Problem, SetAside
from curation.stages.store import load, store
from curation.statement.codec import from_json
from curation.statement.model import Question
from curation.tagging.catalogue import CURATED, Catalogue, load_catalogue
from curation.tagging.difficulty import difficulty_of
from curation.tagging.people import given_by
from curation.tagging.records import Profile, Tag
from curation.tagging.structure import structure_of
from curation.tagging.tagger import find_tags


def run(params: Params) -> None:
    store("tag", Item, tagged(load("items", Item), _problem_texts(), load_catalogue()))


def _problem_texts() -> dict[str, str]:
    """An item's own text has a blank or a C where the claim that its solutions restate has none."""
    return {problem.id: problem.text for problem in load("ingest", Problem)}


def tagged(
    items: Iterable[Item], texts: dict[str, str], book: Catalogue
) -> Iterator[Item | SetAside]:
    unknown: dict[SetAside, None] = {}

    # A problem's items come together, and share its solutions.
    @lru_cache(maxsize=256)
    def found_in(problem_id: str, solutions: tuple[str, ...]) -> tuple[Tag, ...]:
        return find_tags(texts[problem_id], solutions, book, problem_id)

    def tags_of(credit: Credit) -> tuple[Tag, ...]:
        found = found_in(credit.problem_id, credit.solutions)
        given, names = given_by("author", credit.theorems, found, book)
        for name in names:
            message = f"The tag `{name}` is not in the theorem catalogue. Add it under {CURATED}/."
            unknown[SetAside(credit.problem_id, credit.place, "tag", "unknown_tag", message)] = None
        return given or found

    for item in items:
        tags: dict[str, Tag] = {}
        every = [tag for credit in item.credits if _solves(credit, item) for tag in tags_of(credit)]
        for tag in sorted(every, key=lambda tag: tag.basis != "author"):
            tags.setdefault(tag.theorem or tag.category, tag)
        yield replace(item, tags=tuple(tags.values()), profile=_profile(item))
    yield from unknown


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
