"""Earlier steps' records, as a release may carry them."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from corpusforge.dataset.manifest import Record


def public(record: Record) -> Record:
    """Without its notes, which were advice to one person and may quote paths and dropped text."""
    return replace(record, options=_without_places(record.options), notes=[])


def estimated_precision(lineage: list[Record]) -> list[dict[str, Any]]:
    """What each review of a random sample found."""
    return [
        r.details["estimated_precision"] for r in lineage if r.details.get("estimated_precision")
    ]


def _without_places(value: Any) -> Any:
    """Files are recorded by name already. This is for paths and logins given as plain text."""
    match value:
        case dict():
            return {key: _without_places(inner) for key, inner in value.items()}
        case list():
            return [_without_places(inner) for inner in value]
        case str() if value.startswith(("http://", "https://")) and "@" in urlsplit(value).netloc:
            return value.replace(urlsplit(value).netloc.rpartition("@")[0] + "@", "", 1)
        case str() if value.startswith(("./", "../", "~/")) or _is_local(Path(value)):
            return Path(value).name
    return value


def _is_local(path: Path) -> bool:
    tops = {top.name for top in Path(path.anchor).iterdir()} if path.is_absolute() else set()
    return len(path.parts) > 2 and path.parts[1] in tops
