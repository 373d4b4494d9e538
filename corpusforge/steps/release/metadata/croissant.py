"""Croissant 1.0 metadata (mlcommons.org/croissant): the files and fields, for dataset search."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.schemas import PAIRS

from ..tables import folder_of
from .card import citation_of, summary_of, title_of
from .licences import Licence

_PARQUET = "application/x-parquet"
_DESCRIPTIONS = {column.name: column.description for column in PAIRS.columns} | {
    "references": "The simplifications of the complex text."
}


def write_croissant(release: Dataset, facts: dict[str, Any], path: Path) -> None:
    about, licence = facts["about"], Licence(facts["license"], facts["license_name"])
    folders = {config: folder_of(config) for config in facts["configs"]}
    creators = [{"@type": "sc:Person", "name": name} for name in about.get("authors", [])]
    metadata = {
        "@context": json.loads(Path(__file__).with_name("croissant_context.json").read_bytes()),
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": facts["name"],
        "alternateName": title_of(facts),
        "description": about.get("description") or summary_of(facts),
        "version": facts["version"],
        "datePublished": facts["date"],
        "license": licence.url or licence.name,
        "url": about.get("homepage", "README.md"),
        "creator": creators or [{"@type": "sc:Organization", "name": "not stated"}],
        "citeAs": citation_of(facts),
        "inLanguage": list(facts["statistics"]["languages"]),
        "keywords": ["text simplification", "parallel corpus"],
        "distribution": [
            {
                "@type": "cr:FileSet",
                "@id": f"{config}-files",
                "name": f"{config}-files",
                "encodingFormat": _PARQUET,
                "includes": f"{folder}/*.parquet",
            }
            for config, folder in folders.items()
        ]
        + [
            {
                "@type": "cr:FileObject",
                "@id": name,
                "name": name,
                "contentUrl": name,
                "contentSize": f"{(release.path / name).stat().st_size} B",
                "encodingFormat": _PARQUET,
                "sha256": checksum,
            }
            for name, checksum in release.manifest.files.items()
            if name.rpartition("/")[0] in folders.values()
        ],
        "recordSet": [
            _record_set(config, release.scan(folder).collect_schema())
            for config, folder in folders.items()
        ],
    }
    path.write_bytes(f"{json.dumps(metadata, indent=2, ensure_ascii=False)}\n".encode())


def _record_set(config: str, schema: pl.Schema) -> dict[str, Any]:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{config}/{name.replace(' ', '_')}",
            "name": name,
            "description": _DESCRIPTIONS.get(name, name),
            "dataType": _data_type(dtype.inner if isinstance(dtype, pl.List) else dtype),
            **({"repeated": True} if isinstance(dtype, pl.List) else {}),
            "source": {"fileSet": {"@id": f"{config}-files"}, "extract": {"column": name}},
        }
        for name, dtype in schema.items()
    ]
    key = {"@id": f"{config}/{'id' if 'id' in schema else 'complex_id'}"}
    return {"@type": "cr:RecordSet", "@id": config, "name": config, "key": key, "field": fields}


def _data_type(dtype: Any) -> str:
    if dtype.is_numeric():
        return "sc:Integer" if dtype.is_integer() else "sc:Float"
    return "sc:Boolean" if dtype == pl.Boolean else "sc:Text"
