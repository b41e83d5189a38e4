"""Releases one after another. The items are worded and keyed as real ones, but not verified."""

import json
import random
import re
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache

import pytest

from curation.deriving.placement import with_constant
from curation.families.grouping import families
from curation.families.keys import family_keys
from curation.reading import read
from curation.records.items import Credit, Item
from curation.records.params import SplitParams
from curation.records.problems import Place
from curation.records.releases import path_of, write_record
from curation.splitting.assignment import Givens, assign
from curation.splitting.lineage import Past
from curation.statement.codec import from_json, to_json
from curation.statement.expr import number
from curation.statement.fingerprint import digest, statement_key
from curation.statement.model import OPTION_SPELLINGS
from curation.statement.prose import question_text
from curation.support.errors import CannotRun
from tests.pipeline.support import history, item, lines, run_stages
from tests.splitting.records import record_of

TEST, DEV, TRAIN = (SplitParams(dev=d, test=t) for d, t in ((0, 1.0), (1.0, 0), (0, 0)))
SHAPES = (
    r"{a}^{{{k}}} + \frac{{{k}}}{{{a}{b}}} + {b}",
    r"\sqrt{{{a} + {k}{b}^2}} \cdot ({a} - 1)({b} - {a}^3)^2 - \ln({b} + {k})",
)


@dataclass(frozen=True)
class Source:
    id: str
    k: int
    constant: int = 3
    letters: str = "ab"
    pin: str | None = None
    shape: int = 0

    @property
    def items(self):
        credit = Credit(self.id, Place("rows.csv", 1), split=self.pin)
        made = worded(self.k, self.constant, self.letters, self.shape)
        return [replace(one, credits=(credit,)) for one in made]


@cache
def worded(k, constant, letters, shape):
    a, b = letters
    side, given = SHAPES[shape].format(a=a, b=b, k=k), f"Let ${a},{b}>0$."
    (bound,) = read(rf"{given} Find the largest constant $C$ such that ${side} \ge C$.")
    statement = with_constant(bound, number(constant))
    keys = tuple(sorted(family_keys(bound, number(constant))))

    def made(question, answer, **fields):
        text = question_text(question)
        fields |= {"id": digest(text)[:16], "key": digest("key", text), "answer": answer}
        fields |= {"source_key": statement_key(statement), "question": to_json(question)}
        return replace(item("x", question.kind, keys, **fields), problem=text)

    items = [made(bound, f"$C = {constant}$", value=float(constant))]
    for change, value, option in (("faithful", constant, "B"), ("pushed", constant + 100, "F")):
        (claim,) = read(rf"{given} Prove that ${side} \ge {value}$.")
        question = replace(claim, kind="relation", relation=None)
        items.append(made(question, OPTION_SPELLINGS[option], change=change))
    return items


class Releases:
    def __init__(self):
        self.records, self.losses = [], []

    def publish(self, sources, params=TEST, edit=lambda one: one, **givens):
        grouped = families([edit(one) for source in sources for one in source.items])
        result = assign(grouped, params, Givens(history(), Past(self.records), **givens))
        self.records.append(record_of(result.items, f"1.{len(self.records)}.0"))
        self.losses = [(loss.id, loss.reason) for loss in result.losses]
        return result.items


def identities(items):
    return sorted((i.id, i.family, i.split, i.type, i.variant, i.held_back) for i in items)


def shown(items):
    return {i.credits[0].problem_id: i for i in items if not i.held_back}


def named(size):
    return [Source(f"p{k}x", k) for k in range(2, size + 2)]


@pytest.mark.parametrize("seed", range(12))
def test_any_history_keeps_its_promises(seed):
    draw, releases = random.Random(seed), Releases()
    fresh = iter(range(100, 10_000))
    sources, removed, listed, homes = named(14), [], {}, {}
    for _ in range(7):
        params = SplitParams(draw.randrange(9), draw.choice((0, 3, 0.3)), draw.choice((2, 0.5)))
        items = releases.publish(draw.sample(sources, len(sources)), params)
        assert {i.credits[0].problem_id for i in items} == {source.id for source in sources}
        assert len({i.id for i in items}) == len(items)
        assert set(Counter(i.family for i in items if i.split != "train").values()) <= {2}
        by_id, types = {source.id: source for source in sources}, defaultdict(list)
        for one in items:
            source = by_id[one.credits[0].problem_id]
            facts = (one.id, one.family, one.split, one.variant, one.held_back)
            what = (source.k, one.type, source.constant)
            assert listed.setdefault(what, facts) == facts
            # A source's name, less its primes, follows it through every edit.
            assert homes.setdefault(source.id.rstrip("'"), one.split) == one.split
            assert (one.erratum is None) == (one.supersedes is None)
            types[one.family] += [one.type] * (not one.held_back)
        assert all(len(types[i.family]) == (2 if i.split == "train" else 1) for i in items)
        assert len({facts[0] for facts in listed.values()}) == len(listed)

        draw.shuffle(sources)
        one, two, three, four, five, six, *rest = sources
        sources = [
            replace(one, id=one.id + "'"),
            replace(two, letters=draw.choice(("xy", "ba", "uv"))),
            replace(three, pin=draw.choice(("train", "dev", "test"))),
            replace(four, k=next(fresh)),
            replace(five, constant=five.constant + 1),
            Source(f"new{(k := next(fresh))}x", k),
            *rest,
            *([removed.pop(0)] if len(removed) > 1 else []),
        ]
        removed.append(six)


def test_an_upgrade_of_wording_keys_and_family_names_changes_no_identity():
    def upgraded(one):
        text = re.sub(r"\bC\b(?!\))", "K", one.problem).replace("Let", "Let ")
        fields = {"id": digest(text)[:16], "key": digest(one.key), "problem": text}
        return replace(
            one, answer=one.answer.replace("C =", "K ="), source_key="z" + one.source_key, **fields
        )

    releases = Releases()
    first = releases.publish(named(12), SplitParams(dev=4, test=4))
    assert identities(releases.publish(named(12), TRAIN, upgraded)) == identities(first)


@pytest.mark.parametrize("change", [{"k": 50}, {"constant": 4}, {"shape": 1}])
def test_a_correction_supersedes_in_place_and_its_erratum_is_carried(change):
    releases, sources = Releases(), named(6)
    old = shown(releases.publish(sources))
    corrected = [replace(s, **change | {"k": s.k + change.get("k", 0)}) for s in sources]
    for _ in range(2):
        for name, new in shown(releases.publish(corrected, TRAIN)).items():
            before = old[name]
            assert (new.split, new.type, new.variant) == ("test", before.type, before.variant)
            assert new.supersedes == before.id != new.id and new.family == before.family
            assert new.erratum.startswith(f"Supersedes {before.id} of version 1.0.0: the ")
            assert "$" not in new.erratum
    assert identities(shown(releases.publish(sources)).values()) == identities(old.values())


def test_a_new_id_does_not_depend_on_the_corrected_answer():
    def corrected_to(constant):
        releases = Releases()
        releases.publish([Source("p", 2)], TRAIN)
        return releases.publish([Source("p", 2, constant)], TRAIN)[0]

    four, five = corrected_to(4), corrected_to(5)
    assert (four.type, four.id, four.erratum) == ("bound", five.id, five.erratum)


def test_shifted_row_numbers_are_no_corrections_but_an_edited_row_is_found():
    def rows(*sources):
        return [replace(source, id=f"rows-{n}") for n, source in enumerate(sources, 1)]

    releases, (one, two, three) = Releases(), named(3)
    old = shown(releases.publish(rows(one, two, three)))
    other, another = Source("", 70, shape=1), Source("", 80, shape=1)
    new = shown(releases.publish(rows(other, one, another, replace(three, k=44)), TRAIN))
    assert new["rows-2"].id == old["rows-1"].id
    assert new["rows-4"].supersedes in (old["rows-2"].id, old["rows-3"].id)
    assert {(new[n].split, new[n].supersedes) for n in ("rows-1", "rows-3")} == {("train", None)}


@pytest.mark.parametrize(("params", "split"), [(TRAIN, "train"), (DEV, "dev")])
def test_a_family_that_was_public_never_goes_to_test(params, split):
    releases = Releases()
    releases.publish([Source("old", 2)], params)
    releases.publish([Source("old", 9)])
    releases.publish([Source("other", 3)])
    items = releases.publish([Source("commissioned", 2, 7, "xy", pin="test")])
    assert {i.split for i in items} == {split}
    assert ("commissioned", "pin_overruled") in releases.losses


@pytest.mark.parametrize(
    ("public", "secret"), [("train", "test"), ("dev", "test"), ("train", "dev")]
)
def test_when_two_families_turn_out_to_be_one_the_less_public_item_is_retired(public, secret):
    releases, sources = Releases(), [Source("open", 2, pin=public), Source("closed", 3, pin=secret)]
    first = releases.publish(sources)
    keys = sources[0].items[0].family_keys
    for _ in range(2):
        items = releases.publish(sources, edit=lambda i: replace(i, family_keys=keys))
        assert identities(items) == identities(i for i in first if i.split == public)
        assert set(releases.losses) == {("closed", "retired"), ("closed", "pin_overruled")}


def test_a_published_test_family_in_a_public_corpus_is_retired():
    releases = Releases()
    releases.publish([Source("p", 2)])
    assert releases.publish([Source("p", 2)], in_public_corpora=lambda _: ["web/1"]) == []
    assert releases.losses == [("p", "retired")]


def test_a_new_twin_pinned_to_train_is_held_back_with_the_test_family():
    releases = Releases()
    first = releases.publish([Source("p", 2)])
    items = releases.publish([Source("p", 2), Source("book", 2, letters="xy", pin="train")])
    assert {i.split for i in items} == {"test"}
    assert identities(shown(items).values()) == identities(shown(first).values())
    assert releases.losses == [("book", "pin_overruled")]


def test_a_bound_item_is_not_shown_after_its_twin_has_printed_the_answer():
    releases, source = Releases(), Source("p", 2)
    assert shown(releases.publish([source]))["p"].type == "relation"
    result = assign(families(source.items[:1]), TEST, Givens(history(), Past(releases.records)))
    assert (result.items, [loss.reason for loss in result.losses]) == ([], ["retired"])


def test_the_stage_follows_an_edit_of_a_published_problem(built, tmp_path):
    workspace = shutil.copytree(built, tmp_path / "copy")

    def items():
        return [
            from_json(Item, row) for row in lines(workspace / "processed/stages/split/kept.jsonl")
        ]

    first = items()
    write_record(record_of(first), path_of("1.0.0", workspace / "raw/releases"))
    problems = workspace / "raw/problems/set.jsonl"
    text = problems.read_text().replace("18671041", "49").replace('"test"', '"train"')
    problems.unlink()
    problems.with_name("moved.jsonl").write_text(text)
    run_stages(workspace)
    assert identities(i for i in items() if i.split != "test") == identities(
        i for i in first if i.split != "test"
    )
    old, new = shown(first)["SECRET-id"], shown(items())["SECRET-id"]
    assert (new.split, new.supersedes, new.type) == ("test", old.id, old.type)
    assert new.certificate and new.ending and new.credits[0].solutions


def test_the_stage_reads_other_datasets_and_reports_their_unread_rows(built, tmp_path, capsys):
    workspace = shutil.copytree(built, tmp_path / "copy")
    (workspace / "params.yaml").write_text("split: {benchmarks: [b.jsonl]}")
    with pytest.raises(CannotRun, match="benchmarks: there is no `b"):
        run_stages(workspace, "split")
    benchmark = workspace / "raw/overlap/b.jsonl"
    benchmark.parent.mkdir(exist_ok=True)
    benchmark.write_text('{"problem": "A riddle."}\n')
    with pytest.raises(CannotRun, match="no problem in raw/overlap/b"):
        run_stages(workspace, "split")
    row = {"problem": r"Let $x,y\ge0$. Prove that $\sqrt{xy}\le\frac{x+y}{2}$."}
    benchmark.write_text(benchmark.read_text() + json.dumps(row))
    run_stages(workspace, "split")
    ended = lines(workspace / "processed/stages/split/set_aside.jsonl")
    # x^2 + 1 >= 2x is a relative.
    assert {(e["id"], e["reason"]) for e in ended} == {
        (n, "in_benchmark") for n in ("means", "twin", "chain")
    }
    assert "1 row under raw/overlap/ went unread" in capsys.readouterr().out
