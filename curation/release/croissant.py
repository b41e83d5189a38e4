"""The release described in Croissant 1.0, the JSON-LD that dataset catalogues read."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import pyarrow as pa

from curation.release.rows import COLUMNS, PUBLIC_IN_TEST

_TERMS = (
    "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate "
    "separator source subField transform equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
# Columns of nested records are left to the Parquet files' own schema.
_TYPES: dict[Any, dict[str, Any]] = {
    pa.string(): {"dataType": "sc:Text"},
    pa.float64(): {"dataType": "sc:Float"},
    pa.int32(): {"dataType": "sc:Integer"},
    pa.bool_(): {"dataType": "sc:Boolean"},
    pa.list_(pa.string()): {"dataType": "sc:Text", "repeated": True},
}


def croissant(manifest: dict[str, Any], folder: Path) -> dict[str, Any]:
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": manifest["name"],
        "description": "Inequality problems that ask for a best constant or the strongest "
        f"relation. Test answers are withheld. Canary GUID {manifest['canary']}.",
        "version": manifest["version"],
        "license": manifest["license"],
        "keywords": ["mathematics", "inequalities", "benchmark"],
        "distribution": [_file(split, folder) for split in manifest["splits"]],
        "recordSet": [_records(split) for split in manifest["splits"]],
    }


def _file(split: str, folder: Path) -> dict[str, Any]:
    path = f"data/{split}.parquet"
    with (folder / path).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {
        "@type": "cr:FileObject",
        "@id": f"{split}.parquet",
        "name": f"{split}.parquet",
        "contentUrl": path,
        "encodingFormat": "application/x-parquet",
        "sha256": digest,
    }


def _records(split: str) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{split}/{column.name}",
            "name": column.name,
            **_TYPES[column.type],
            "source": {
                "fileObject": {"@id": f"{split}.parquet"},
                "extract": {"column": column.name},
            },
        }
        for column in COLUMNS
        if column.type in _TYPES and (split != "test" or column.name in PUBLIC_IN_TEST)
    ]
    return {
        "@type": "cr:RecordSet",
        "@id": split,
        "name": split,
        "key": {"@id": f"{split}/data_id"},
        "field": fields,
    }
