"""The harness asks with the standard prompt, and marks as `curate score` does."""

from dataclasses import asdict
from pathlib import Path

from datasets import Dataset, DatasetDict

from curation.items.prompts import standard_prompt
from curation.release.manifest import read_manifest
from curation.scoring.files import read_items, split_file
from curation.scoring.training.rewards import compute_score


def load(release="processed/release", **_):
    folder = Path(release)
    return DatasetDict(
        (split, Dataset.from_list([asdict(item) for item in read_items(split_file(folder, split))]))
        for split in read_manifest(folder)["splits"]
        if split != "train"
    )


def prompt(doc):
    return standard_prompt(doc["problem"], doc["type"])


def target(doc):
    return f"The answer is {doc['answer']}" if doc["answer"] else ""


def process_results(doc, results):
    return {"accuracy": compute_score("inequalities", results[0], doc["answer"], doc)}
