"""Made-up pairs, and a search for leaks that shares no code with the product's."""

import random
from itertools import combinations

import corpusforge
from tests.datasets_by_hand import write_pairs

LICENSED = {"complex_license": "CC-BY-SA-4.0", "simple_license": "CC-BY-SA-4.0"}


def sentence(seed, length=12):
    letters = random.Random(f"{seed}")
    words = ("".join(letters.choices("bcdfgklmnprstaeiou", k=6)) for _ in range(length))
    return " ".join(words).capitalize() + "."


def nearly(text):
    """Another text, with a Jaccard similarity of about 0.9."""
    return text[:-1] + " too."


def rows(count, start=0, per_document=1):
    return [
        {
            "complex": sentence(f"hard {n}"),
            "simple": sentence(f"easy {n}", 9),
            "complex_doc": f"d{n // per_document}",
            "simple_doc": f"d{n // per_document}",
        }
        for n in range(start, start + count)
    ]


def release_of(folder, pairs, version="1.0.0", columns=(), **options):
    """Import `pairs` and release them as `folder/releases/made-up/VERSION`."""
    columns = {"origin": "imported"} | dict(columns)
    stated = {name: value for name, value in columns.items() if name not in pairs[0]}
    dataset = write_pairs(folder / f"pairs-{version}", pairs, **stated)
    return again(folder, dataset, version=version, **options)


def again(folder, *datasets, version, **options):
    options = {"name": "made-up", "output": folder / "releases", "workers": 1} | options
    return corpusforge.release(list(datasets), version=version, **options)


def leaks(pairs):
    """Every two rows of different splits that share a document or a near-equal side."""

    def grams(text):
        return {text.lower()[at : at + 5] for at in range(max(len(text) - 4, 1))}

    sides = ("complex", "simple")
    described = [
        (
            row,
            {(row[f"{s}_source"], row[f"{s}_doc"]) for s in sides if row[f"{s}_doc"]},
            [grams(row[side]) for side in sides],
        )
        for row in pairs.to_dicts()
    ]
    return [
        (one["id"], other["id"])
        for (one, docs, texts), (other, their_docs, theirs) in combinations(described, 2)
        if one["split"] != other["split"]
        and (
            docs & their_docs
            or any(9 * len(a & b) >= 4 * (len(a) + len(b)) for a in texts for b in theirs)
        )
    ]


def everything_in(release):
    """The text of all its files, with Parquet decoded."""
    import polars as pl

    return "\n".join(
        str(pl.read_parquet(path).rows()) if path.suffix == ".parquet" else path.read_text("utf-8")
        for path in release.path.rglob("*")
        if path.is_file()
    )
