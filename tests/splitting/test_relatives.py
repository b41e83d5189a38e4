"""Where relatives go. A problem `p1` is a relative of `p2` by their letter, unless told more."""

import json
import shutil
from collections import defaultdict
from contextlib import chdir
from dataclasses import replace

import pytest

from curation.families.grouping import families
from curation.families.kinship import CLAIM, MOST_CHAINED, QUOTIENT
from curation.records.items import Item
from curation.records.params import SplitParams
from curation.records.releases import path_of, write_record
from curation.release.hub.build import copy_build
from curation.splitting.assignment import Givens, assign
from curation.splitting.lineage import Past
from curation.splitting.relatives import RelativeKeys
from curation.statement.codec import from_json
from curation.support.errors import CannotRun
from tests.pipeline.support import history, item, lines, run_stages
from tests.splitting.records import record_of

TEST = SplitParams(dev=0, test=1.0)
BY_LETTER = {f"{letter}{k}": [QUOTIENT + letter] for letter in "pqrstuvw" for k in range(4)}


def split(pins, params=TEST, past=(), keys=BY_LETTER, **more):
    items = [item(n, kind, pin=pin) for n, pin in pins.items() for kind in ("bound", "relation")]
    records = [record_of(result.items, f"1.{k}.0") for k, result in enumerate(past)]
    givens = Givens(history(), Past(records), relatives=RelativeKeys(keys, **more))
    return assign(families(items), params, givens)


def homes(items):
    """By problem. Brackets mean that all of it is held back."""
    found = {}
    for one in sorted(items, key=lambda one: not one.held_back):
        found[one.credits[0].problem_id] = f"({one.split})" if one.held_back else one.split
    return found


def reasons(result):
    return sorted((loss.id, loss.reason) for loss in result.losses)


@pytest.mark.parametrize("seed", range(5))
def test_relatives_share_a_split_and_dev_and_test_show_one_of_them(seed):
    result = split(dict.fromkeys(BY_LETTER), SplitParams(seed=seed, dev=2, test=3))
    groups = defaultdict(list)
    for name, home in homes(result.items).items():
        groups[name[0]].append(home)
    held = [[*[f"({home})"] * 3, home] for home in ("dev", "dev", "test", "test", "test")]
    assert sorted(map(sorted, groups.values())) == held + [["train"] * 4] * 3
    assert [reason for _, reason in reasons(result)] == ["relative_held_back"] * 15


def test_families_without_relatives_are_preferred():
    result = split(dict.fromkeys([*BY_LETTER, "a", "b"]), SplitParams(dev=0, test=2))
    assert {name for name, home in homes(result.items).items() if home != "train"} == {"a", "b"}


def test_the_more_public_pin_wins_and_a_pinned_family_is_the_one_shown():
    result = split({"p0": "test", "p1": "train", "p2": None, "q0": None, "q1": "dev", "q2": None})
    expected = dict.fromkeys(["p0", "p1", "p2"], "train")
    assert homes(result.items) == expected | {"q0": "(dev)", "q1": "dev", "q2": "(dev)"}
    (note,) = (loss for loss in result.losses if loss.reason == "pin_overruled")
    assert note.message == "It is pinned to test, but its relative `p1` is pinned to train."


def test_a_group_with_relatives_outside_it_stays_in_train():
    keys = {f"f{k}": [CLAIM] for k in range(MOST_CHAINED + 1)}
    assert set(homes(split(dict.fromkeys(keys), keys=keys).items).values()) == {"train"}


def test_relatives_of_other_datasets_are_kept_out():
    outside = {"in_benchmarks": {"1p": "`7` in b"}, "in_public_corpora": {"1p": "`7` in b"}}
    outside["in_public_corpora"]["1q"] = "`8` in c"
    result = split({"p0": None, "q0": "test", "r0": None}, **outside)
    assert homes(result.items) == {"q0": "train", "r0": "test"}
    assert reasons(result) == [("p0", "in_benchmark"), ("q0", "pin_overruled")]


def test_what_was_published_stays_although_it_is_related_to_other_datasets():
    first = split({"p0": "train", "q0": "test"})
    outside = {"in_benchmarks": {"1p": "`7` in b"}, "in_public_corpora": {"1q": "`8` in c"}}
    result = split({"p0": None, "q0": None}, past=[first], **outside)
    assert result.items == [
        replace(i, credits=(replace(i.credits[0], split=None),)) for i in first.items
    ]
    assert reasons(result) == [("p0", "related_to_benchmark"), ("q0", "leak")]


def test_a_new_relative_follows_what_was_published_in_every_later_version():
    first = split({"p1": "test", "q1": "train"})
    pins = {"p0": "train", "p1": None, "q0": "test", "q1": None}
    second = split(pins, past=[first])
    third = split(pins, past=[first, second])
    expected = {"p0": "(test)", "p1": "test", "q0": "train", "q1": "train"}
    assert homes(second.items) == homes(third.items) == expected
    assert not second.leaks and not third.leaks


def test_a_published_item_that_is_gone_still_keeps_its_relatives_out_of_test():
    first = split({"p0": "train"})
    result = split({"p1": None}, past=[first], of_published=lambda gone: [["1p"] for _ in gone])
    assert homes(result.items) == {"p1": "train"}


@pytest.mark.parametrize("secret", ["dev", "test"])
def test_a_leak_is_reported_until_the_curator_retires_the_item(secret):
    first = split({"p0": "train", "p1": secret}, keys={})
    (name,) = (i.id for i in first.items if i.split == secret and not i.held_back)
    pins = dict.fromkeys(["p0", "p1", "p2"])
    result = split(pins, past=[first])
    assert homes(result.items) == {"p0": "train", "p1": secret, "p2": f"({secret})"}
    (note,) = (loss for loss in result.losses if loss.reason == "leak")
    assert "`p0`, published in train" in note.message
    assert f'add "{name}" to split.retired' in note.message

    retired = split(pins, replace(TEST, retired=(name,)), past=[first])
    assert homes(retired.items) == {"p0": "train", "p2": "train"}
    assert reasons(retired) == [("p1", "retired")]
    later = split(pins, replace(TEST, retired=(name,)), past=[first, result])
    assert homes(later.items) == {"p0": "train", "p2": f"({secret})"}


def test_two_relatives_that_test_has_shown_both_stay_and_are_reported():
    first = split({"p0": None, "p1": None}, keys={})
    result = split({"p0": None, "p1": None}, past=[first])
    assert (result.items, reasons(result)) == (first.items, [("p0", "leak"), ("p1", "leak")])


@pytest.mark.parametrize("name", ["typo", "p0-bound"])
def test_only_a_published_dev_or_test_item_can_be_retired(name):
    with pytest.raises(CannotRun, match=f"split.retired: `{name}` is not the id"):
        split({"p0": None}, replace(TEST, retired=(name,)), past=[split({"p0": "train"})])


def test_a_build_holds_back_relatives_and_tells_of_a_leak(built, tmp_path):
    workspace = shutil.copytree(built, tmp_path / "copy")
    kept = workspace / "processed/stages/split/kept.jsonl"
    first = [from_json(Item, row) for row in lines(kept)]
    write_record(record_of(first), path_of("1.0.0", workspace / "raw/releases"))
    path = workspace / "raw/problems/set.jsonl"
    path.write_text(
        path.read_text().replace('"id": "SECRET-id"', '"varies": "chain", "id": "SECRET-id"')
    )
    shifted = {"id": "shifted", "problem": r"Let $t$ be real. Prove that $(t-1)^4+3\ge4(t-1)$."}
    path.with_name("new.jsonl").write_text(json.dumps(shifted))
    run_stages(workspace)
    assert homes(from_json(Item, row) for row in lines(kept)) == homes(first) | {"shifted": "(dev)"}
    with chdir(workspace):
        (leak,) = copy_build(tmp_path).leaks
    assert f"Leak: {leak}" in (workspace / "processed/report.txt").read_text()
    assert not any(b"given away" in f.read_bytes() for f in workspace.glob("processed/release/*.*"))
