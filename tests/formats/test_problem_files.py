import json

import pandas as pd
import pytest

from curation.sources import load_file, parse_settings

TEXT = "Let $x>0$. Prove that $x+1>1$."


def write(path, version):
    row = {"format": version, "problem": TEXT}
    if path.suffix == ".md":
        path.write_text(f"---\nformat: {version}\n---\n\n## Problem\n\n{TEXT}\n")
    elif path.suffix == ".json":
        wrapped = {
            "row": row,
            "array": [row],
            "wrapper": {"format": version, "problems": [{"problem": TEXT}]},
            "by-id": {"format": version, "p": {"problem": TEXT}},
        }
        path.write_text(json.dumps(wrapped[path.stem]))
    elif path.suffix == ".jsonl":
        path.write_text(json.dumps(row))
    else:
        kind = {".csv": "csv", ".parquet": "parquet", ".xlsx": "excel"}[path.suffix]
        getattr(pd.DataFrame([row]), f"to_{kind}")(path, index=False)


def load(path, **settings):
    (record,) = load_file(path, parse_settings({"defaults": settings}), path.name)
    return record


NAMES = ["a.md", "row.json", "array.json", "wrapper.json", "by-id.json", "a.jsonl"]
NAMES += ["a.csv", "a.parquet", "a.xlsx"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("version", [1, "1", 1.0, "latex", "2-column"])
def test_ours_and_other_peoples_formats_are_read(tmp_path, name, version):
    write(tmp_path / name, version)
    assert load(tmp_path / name).text == TEXT


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("version", [2, "2", 1.5])
def test_a_newer_one_is_set_aside(tmp_path, name, version):
    write(tmp_path / name, version)
    loss = load(tmp_path / name)
    assert loss.reason == "newer_format" and f"has format {version}," in loss.message


@pytest.mark.parametrize("name", ["a.md", "wrapper.json", "a.jsonl", "a.csv", "a.parquet"])
def test_a_foreign_column_of_numbers_can_be_disowned(tmp_path, name):
    write(tmp_path / name, 3)
    assert load(tmp_path / name, columns={"format": "none"}).text == TEXT
