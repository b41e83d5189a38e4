"""The card's licence, and what the owner set by hand on the Hub."""

import json

import pytest
import yaml
from huggingface_hub import DatasetCard

from curation.records.licences import HUB_IDS, card_fields, misspelt_id
from curation.release.card import card_header
from curation.release.recheck import recheck_release
from tests.hub_cards import card_faults
from tests.publishing.support import REPO, build, configure

GATE = """\
extra_gated_prompt: |
  Agree first: no training.
extra_gated_fields:
  Will you train on it?:
    type: select
    options: [Yes, No, '1e3']
"""
OWN = "license: other\nlicense_name: lab-terms\nlicense_link: LICENSE\n"


def accepted(licence, name="A benchmark"):
    manifest = {"name": name, "license": licence, "rows": "0", "splits": ["dev"]}
    text = f"---\n{yaml.safe_dump(card_header(manifest))}---\nText"
    return card_faults(text) == [] and DatasetCard(text).data.pretty_name == name


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        *((name, "gfdl") for name in ("GFDL", "GFDL-1.3-or-later", "GNU FDL v1.2")),
        ("GNU Free Documentation License", "gfdl"),
        ("GFDL-1.3-no-invariants-only", "gfdl"),
        ("CC BY-SA 4.0", "cc-by-sa-4.0"),
        ("https://creativecommons.org/licenses/by-nc/4.0/", "cc-by-nc-4.0"),
        ("Creative Commons Attribution 4.0 International (CC BY 4.0)", "cc-by-4.0"),
        ("CC0", "cc0-1.0"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("MIT License", "mit"),
        ("BSD 3-Clause", "bsd-3-clause"),
        ("GPL-3.0-only", "gpl-3.0"),
        ("GPLv2+", "gpl-2.0"),
        ("LGPL-2.0-only", "lgpl"),
        ("ODbL-1.0", "odbl"),
        ("ODC-By-1.0", "odc-by"),
    ],
)
def test_a_licence_gets_the_hubs_id(written, wanted):
    assert card_fields(written) == {"license": wanted} and not misspelt_id(written)


@pytest.mark.parametrize(
    ("written", "name", "link"),
    [
        ("CC BY-SA 2.0", "cc-by-sa-2.0", "https://spdx.org/licenses/CC-BY-SA-2.0.html"),
        ("MIT-0", "mit-0", "https://spdx.org/licenses/MIT-0.html"),
        ("Apache-1.1", "apache-1.1", "https://spdx.org/licenses/Apache-1.1.html"),
        ("MIT OR Apache-2.0", "mit-or-apache-2.0", None),
        ("Our school's terms", "our-school-s-terms", None),
        ("https://example.org/terms", "example.org-terms", "https://example.org/terms"),
        ("许可", None, None),
    ],
)
def test_one_without_an_id_is_other(written, name, link):
    fields = card_fields(written)
    assert [fields.get(f"license{end}") for end in ("", "_name", "_link")] == ["other", name, link]
    assert accepted(written) and not misspelt_id(written)


def test_every_id_and_an_awkward_name_pass_the_rules():
    assert all(accepted(name) and card_fields(name)["license"] == name for name in HUB_IDS)
    assert accepted("mit", "No: 1\n---\nlicense: x")


def test_the_stand_in_refuses_a_bad_card_through_the_real_client(hub, publish, workspace):
    hub.commit(REPO, {"README.md": b"---\nlicense: gfdl-1.3-or-later\n---\n"})
    assert "\"license\" cannot be 'gfdl-1.3-or-later'" in publish(workspace).refused()
    hub.commit(REPO, {"README.md": b"---\nlicense: [\n---\n"})
    assert "Mend it on the Hub" in publish(workspace).refused()
    assert hub.tags(REPO) == {}


def header(hub):
    return DatasetCard(hub.files(REPO)["README.md"].decode()).data.to_dict()


def by_hand(hub, old, new, files=None):
    card = hub.files(REPO)["README.md"].decode()
    assert old in card
    card = card.replace(old, new, 1).encode()
    hub.commit(REPO, hub.files(REPO) | {"README.md": card} | (files or {}))


def release(publish, workspace, version, **settings):
    configure(workspace, release={"version": version, **settings})
    build(workspace, "release")
    return publish(workspace).succeeded()


def test_a_first_version_keeps_what_the_repository_was_made_with(hub, publish, workspace):
    card = f"---\nlicense: mit\n{GATE}---\nComing soon.".replace("\n", "\r\n")
    hub.commit(REPO, {"README.md": card.encode(), "data/own.csv": b"1"})
    said = publish(workspace).succeeded()
    assert header(hub)["extra_gated_prompt"] == "Agree first: no training.\n"
    assert hub.files(REPO)["data/own.csv"] == b"1" and "Move data/own.csv" in said
    assert "written by hand, and is replaced" in said and "keeps its licence" not in said


@pytest.mark.slow
def test_later_versions_keep_the_owners_fields_and_files(hub, publish, workspace, tmp_path):
    publish(workspace).succeeded()
    more = "dataset_info: {splits: [{name: dev, num_examples: 99}]}\n"
    files = {"LICENSE": b"Our terms.", "extra/notes.csv": b"a\n1\n"}
    by_hand(hub, "license: mit\n", OWN + GATE + more, files)
    by_hand(hub, "configs:\n", "configs:\n- {config_name: notes, data_files: extra/notes.csv}\n")
    by_hand(hub, "- math\n", "- math\n- olympiad\n")
    assert "Nothing to publish" in publish(workspace).succeeded()

    said = release(publish, workspace, "1.0.1", name="A new name")
    assert "license_link, extra_gated_prompt, extra_gated_fields, tags, configs." in said
    assert "no part of the release: LICENSE, extra/notes.csv." in said
    assert "its licence, `other lab-terms`, but the release is under `mit`" in said
    assert "`dataset_info` is left out" in said and "written by hand" not in said
    assert not any("/resolve/" in path and "notes" in path for _, path, _ in hub.requests)

    said = release(publish, workspace, "1.0.2", license="other")
    assert "keeps its licence" not in said and "See that LICENSE on the Hub agrees" in said
    now = header(hub)
    assert yaml.safe_load(OWN + GATE).items() <= now.items() and "dataset_info" not in now
    assert b"options: [Yes, No, '1e3']" in hub.files(REPO)["README.md"]
    assert (now["pretty_name"], now["tags"][1]) == ("A new name", "olympiad")
    assert [config["config_name"] for config in now["configs"]] == ["default", "notes"]
    assert files.items() <= hub.files(REPO).items()
    for name, content in hub.files(REPO).items():
        (tmp_path / "download" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "download" / name).write_bytes(content)
    replays = list(recheck_release(tmp_path / "download", workspace / "keys/v1.0.2"))
    assert replays and [replay.fault for replay in replays if replay.fault] == []
    assert "Nothing to publish" in publish(workspace).succeeded()


@pytest.mark.slow
def test_fields_that_the_owner_left_alone_follow_the_settings(hub, publish, workspace):
    release(publish, workspace, "1.0.0", license="CC BY-SA 2.0")
    assert header(hub)["license_name"] == "cc-by-sa-2.0"
    assert "Kept" not in release(publish, workspace, "1.0.1", license="GFDL-1.3-or-later")
    assert header(hub)["license"] == "gfdl" and "license_name" not in header(hub)
    assert json.loads(hub.files(REPO)["manifest.json"])["license"] == "GFDL-1.3-or-later"
    # As earlier versions of the package wrote it.
    by_hand(hub, "license: gfdl", "license: gfdl-1.3-or-later")
    assert "Kept" not in release(publish, workspace, "1.0.2")
    assert header(hub)["license"] == "gfdl"
