import pytest

from curation.records.params import load_params
from curation.sources.arguments import source_settings
from curation.support.errors import CannotRun


def load(tmp_path, text):
    (tmp_path / "params.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    params = load_params(tmp_path / "params.yaml")
    source_settings(params)
    return params


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Verify: {}", "There is no key `Verify`. Did you mean `verify`?"),
        ("split: {mix: {target: {a: 1}}}", "Did you mean `A`?"),
        ("release: {version: 1.0}", "release.version: It cannot be `1.0`. Write it as in `1.0.0`."),
        ("release: {version: v1.0.0}", "Write it as in `1.0.0`."),
        ("release: {license: apahce-2.0}", "Did you mean `apache-2.0`?"),
        ("release: {license: CC-BI-4.0}", "Did you mean `cc-by-4.0`?"),
        ("release: {name: }", "release.name: It has no value."),
        ("publish: {private: ture}", "Did you mean `true`?"),
        ("publish: {repo: lab}", "Write it as in `owner/name`."),
        ("split: {dev: 15%}", "Write it as in `0.15`."),
        ("split: {least_difficulty: hrad}", "Did you mean `hard`?"),
        ("split: {least_difficulty: {train: hard}}", "There is no key `train`."),
        ("verify: {seconds: '60'}", "write 60 without quotes"),
        ("verify: {seconds: 1:30}", "params.yaml:1: `1:30` can be read in two ways"),
        ("split: {seed: 010}", "`010` can be read in two ways"),
        ("verify: {effort: .nan}", "not a finite number"),
        ("release: {version: 2026-13-01}", "cannot be read"),
        ("split: {seed: 1}\n\nsplit: {}", "params.yaml:3: `split` is also on line 1."),
        ("split:\n\tseed: 1", "indent with spaces"),
        ("release: {name: é}".encode("cp1252"), "Save it as UTF-8."),
        ("sources: {defaults: {default_domain: postive}}", "Did you mean `positive`?"),
        ("sources: {files: {a.md: {split: tset}}}", "Did you mean `test`?"),
        ("false", "is not of type 'object'"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(CannotRun) as caught:
        load(tmp_path, text)
    assert message in str(caught.value)


def test_what_has_one_meaning_is_read(tmp_path):
    text = "verify: &v {seconds: 1e2}\nrelease: {license: CC-BY-4.0}\nsplit: {seed: 0}"
    params = load(tmp_path, text.encode("utf-16"))
    assert (params.verify.seconds, params.release.license) == (100, "CC-BY-4.0")


def test_a_missing_file_points_to_init(tmp_path):
    with pytest.raises(CannotRun, match="curate init"):
        load_params(tmp_path / "params.yaml")


@pytest.mark.parametrize(
    ("setting", "levels"), [("hard", ("hard", "hard")), ("{test: medium}", ("easy", "medium"))]
)
def test_the_least_difficulty_is_for_both_splits_or_for_each(tmp_path, setting, levels):
    least = load(tmp_path, f"split: {{least_difficulty: {setting}}}").split.least_difficulty
    assert (least.dev, least.test) == levels
