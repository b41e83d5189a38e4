"""The record that publishing these items would leave."""

from curation.records.releases import Published, Record


def record_of(items, version="1.0.0"):
    entries = tuple(
        Published(
            *(i.id, i.split, i.type, i.variant, i.held_back, i.key, i.source_key, i.family),
            tuple(credit.problem_id for credit in i.credits),
            *(i.problem, i.answer, "row", i.supersedes, i.erratum),
        )
        for i in items
    )
    return Record(1, version, "rows", "key", "salt", False, entries)
