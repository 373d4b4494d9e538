"""Datasets with exactly the rows that a test or a benchmark asks for."""

from pathlib import Path
from typing import Annotated

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import step
from corpusforge.dataset.ids import with_pair_ids, with_sentence_ids
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import PAIRS, SENTENCES
from corpusforge.dataset.shards import SHARD_ROWS, Batch


def write_frame(path, frame, shard_rows=None):
    """A dataset of a frame that already has the columns of sentences or of pairs."""
    kind = "sentences" if "text" in frame else "pairs"

    @step
    def given(job, *, content: Annotated[str, Option("What tells one dataset from another.")]):
        pieces = frame.iter_slices(shard_rows) if shard_rows else in_shards(frame)
        stage = job.map("write", Batch, pieces, local=True)
        return Outcome(kind, [stage], [Account("input", "records", len(frame), len(frame), {})])

    content = f"{frame.with_row_index().hash_rows().sum()}/{shard_rows}"
    return given(content=content, output=path, overwrite=True)


def write_sentences(path, documents, shard_rows=None, **columns):
    """From sentences by title, or from a list in which each sentence is a document."""
    if isinstance(documents, dict):
        rows = [
            (title, title, position, text)
            for title, texts in documents.items()
            for position, text in enumerate(texts)
        ]
    else:
        rows = [(str(line), None, 0, text) for line, text in enumerate(documents)]
    schema = {"doc_id": pl.String, "title": pl.String, "position": pl.Int32, "text": pl.String}
    frame = pl.DataFrame(rows, schema=schema, orient="row")
    frame = _with(frame, {"source": Path(path).name, "language": "en"} | columns)
    return write_frame(path, SENTENCES.conform(with_sentence_ids(frame)), shard_rows)


def write_pairs(path, rows, shard_rows=None, **columns):
    """From (complex, simple) tuples, dictionaries or a frame. Each row is its own document."""
    if not isinstance(rows, pl.DataFrame):
        rows = [r if isinstance(r, dict) else {"complex": r[0], "simple": r[1]} for r in rows]
        rows = pl.DataFrame(rows, infer_schema_length=None) if rows else PAIRS.empty()
    line = pl.int_range(pl.len()).cast(pl.String)
    defaults = {"language": "en", "origin": "aligned", "score": 0.9}
    defaults |= {"complex_source": "hard", "simple_source": "easy"}
    defaults |= {"complex_doc": line, "simple_doc": line}
    absent = {name: value for name, value in defaults.items() if name not in rows}
    frame = _with(rows, absent | columns)
    return write_frame(path, PAIRS.conform(with_pair_ids(frame)), shard_rows)


def in_shards(frame):
    """Cut to shard size; sentences only between documents."""
    start = pl.col("row").min().over("source", "doc_id") if "text" in frame else pl.col("row")
    numbered = frame.with_row_index("row").with_columns(start // SHARD_ROWS)
    return numbered.partition_by("row", include_key=False) or [frame]


def _with(frame, columns):
    return frame.with_columns(
        (value if isinstance(value, pl.Expr) else pl.lit(value)).alias(name)
        for name, value in columns.items()
    )
