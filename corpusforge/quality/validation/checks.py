"""Everything that `forge validate` checks, in the order that it reports them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.progress import progress_bar
from corpusforge.dataset.schemas import TABLES
from corpusforge.dataset.shards import DATA, Shard
from corpusforge.quality.leaks import KEYS, NONE, TEXTS, Nearness, Role, Ties, index_pairs
from corpusforge.quality.validation.expectations import run_suites
from corpusforge.quality.validation.integrity import RowDigests, check_files
from corpusforge.quality.validation.suites import Suite
from corpusforge.quality.validation.verdict import EXAMPLES, Check, Verdict

_NO_LEAK = "No document, item, or equal or near-equal sentence stands in two splits."


def validate_dataset(
    dataset: Dataset, suites: Sequence[Suite], nearness: Nearness | None = None
) -> Verdict:
    """Check a dataset or a release. `nearness`, if it covers all the texts, saves finding it.

    Files that have changed are read all the same, so that the verdict says what is wrong in them.
    """
    checks = [check_files(dataset)]
    try:
        for check in _check_contents(dataset, suites, nearness):
            checks.append(check)
    except Exception:  # a changed byte can make nonsense of anything, and is reported already
        if checks[0].passed:
            raise
    return Verdict(checks)


def _check_contents(
    dataset: Dataset, suites: Sequence[Suite], nearness: Nearness | None
) -> Iterator[Check]:
    shards, unreadable = _open(dataset)
    yield Check.of("parquet", "Every data file can be read.", unreadable)
    yield _check_count(dataset, shards)
    if not shards:
        return
    yield (types := _check_types(dataset, shards))
    if not types.passed:
        return
    yield from run_suites(suites, shards, released=bool(dataset.manifest.release))
    if TABLES[dataset.kind].dtypes.keys() <= set(shards[0].scan().collect_schema()):
        yield _check_ids(shards)
        if dataset.manifest.release:
            yield from _check_release(dataset, shards)
        if dataset.kind == "pairs":
            yield _check_leaks(shards, nearness)


def _open(dataset: Dataset) -> tuple[list[Shard], list[str]]:
    """The data files that are there and can be read, and what is wrong with the others."""
    listed = dataset.manifest.files
    present = {path.relative_to(dataset.path).as_posix() for path in dataset.path.glob(f"{DATA}/*")}
    shards, faults = [], []
    for name in (name for name in [*listed, *sorted(present - listed.keys())] if name in present):
        shard = Shard(dataset.path / name, listed.get(name, ""))
        try:
            if name.endswith(".parquet"):
                shards.append(shard if shard.is_intact() else _readable(shard))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            faults.append(f"{name}: {str(error).splitlines()[0]}")
    return shards, faults


def _readable(shard: Shard) -> Shard:
    shard.read()
    return shard


def _check_types(dataset: Dataset, shards: Sequence[Shard]) -> Check:
    expected = {column.name: column.dtype for column in TABLES[dataset.kind].columns}
    first = shards[0].scan().collect_schema()
    faults = []
    for shard in shards:
        schema, name = shard.scan().collect_schema(), f"{DATA}/{shard.path.name}"
        faults += [
            f"{name}: {column} is {dtype}, not {expected[column]}"
            for column, dtype in schema.items()
            if expected.get(column, dtype) != dtype
        ]
        if differing := sorted({column for column, _ in schema.items() ^ first.items()}):
            faults.append(f"{name} differs from {shards[0].path.name} in {', '.join(differing)}")
    return Check.of("schema", "Columns have their declared types in every file.", faults)


def _check_count(dataset: Dataset, shards: Sequence[Shard]) -> Check:
    found = sum(shard.rows for shard in shards)
    faults = [f"it says {dataset.rows:,}, and there are {found:,}"] if found != dataset.rows else []
    return Check.of("row count", "The manifest gives the number of rows.", faults)


def _check_ids(shards: Sequence[Shard]) -> Check:
    ids = pl.concat(shard.read(["id"]) for shard in shards)
    repeated = ids.filter(pl.col("id").is_duplicated()).group_by("id").len().sort("id")
    faults = [f"row {id_} occurs {times} times" for id_, times in repeated.head(EXAMPLES).rows()]
    return Check.of("unique ids", "No two rows have the same id.", faults, repeated.height)


def _check_release(dataset: Dataset, shards: Sequence[Shard]) -> list[Check]:
    stated = (dataset.manifest.release or {}).get("row_digests", {})
    digests = RowDigests()
    for shard in shards:
        digests.add(shard.read())
    found = digests.by_split()
    changed = [
        f"those of {name} differ" for name in stated | found if stated.get(name) != found.get(name)
    ]
    strays = [
        f"row {id_} of {split} lies in {DATA}/{shard.path.name}"
        for shard in shards
        for id_, split in shard.read(["id", "split"])
        .filter(pl.col("split").ne_missing(_split_of(shard)))
        .iter_rows()
    ]
    return [
        Check.of("row digests", "Each split has the rows that it was released with.", changed),
        Check.of("splits", "Every row lies in its own split's file.", strays),
    ]


def _split_of(shard: Shard) -> str:
    return shard.path.name.rpartition("-")[0]


def _check_leaks(shards: Sequence[Shard], nearness: Nearness | None) -> Check:
    rows = pl.concat(_placed(shard) for shard in shards)
    splits = rows["split"].drop_nulls().value_counts().sort("count", "split")["split"]
    if len(splits) < 2:
        return Check.of("leaks", _NO_LEAK, [])
    ties = _ties(shards, nearness)
    faults, count = [], 0
    # Each split is held against the larger ones, so that a leak is reported once.
    for done, split in enumerate(splits[:-1], start=1):
        others = rows["split"].is_in(splits[done:].implode()).fill_null(False).to_numpy()
        touched = ties.touching(rows["split"].eq_missing(split).to_numpy(), ties.nodes_of(others))
        leaking = np.flatnonzero(touched != NONE)
        count += len(leaking)
        for row in leaking[:EXAMPLES]:
            other = ties.row[(ties.node == touched[row]) & others[ties.row]][0]
            one, another = (f"row {id_} of {name}" for id_, name in rows[[row, other]].rows())
            faults.append(f"{one} shares {Role(ties.role[touched[row]]).noun} with {another}")
    return Check.of("leaks", _NO_LEAK, faults, count)


def _placed(shard: Shard) -> pl.DataFrame:
    """Each row's id and split. In a release, loaders go by the file's name."""
    rows = shard.read(["id", "split"])
    return rows.with_columns(split=pl.lit(name)) if (name := _split_of(shard)) else rows


def _ties(shards: Sequence[Shard], nearness: Nearness | None) -> Ties:
    keys: list[pl.DataFrame] = []
    texts: list[pl.LazyFrame] = []
    with TemporaryDirectory() as folder, progress_bar("leaks", len(shards)) as bar:
        for shard in shards:
            tables = index_pairs(shard.read(), sketched=nearness is None)
            keys.append(tables[KEYS])
            if TEXTS in tables:
                texts.append(Shard.write(tables[TEXTS], Path(folder, str(len(texts)))).scan())
            bar.update()
        return Ties(keys, nearness or Nearness(texts))
