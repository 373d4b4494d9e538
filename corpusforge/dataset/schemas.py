"""The two tables, written once. `schemas/` and the reference are generated from here."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import polars as pl

Kind = Literal["sentences", "pairs"]
Origin = Literal["aligned", "mined", "imported", "written", "generated"]
Label = Literal["simplification", "copy", "not_simpler", "not_parallel"]
Operation = Literal["split", "merge", "deletion", "insertion", "paraphrase", "reordering"]

SIDES = ("complex", "simple")

_TEXT, _FLAG, _INDEX, _SHARE = pl.String(), pl.Boolean(), pl.Int32(), pl.Float64()


@dataclass(frozen=True)
class Column:
    """`default` fills the column where a step gives none. An `optional` one may be absent."""

    name: str
    dtype: pl.DataType
    description: str
    nullable: bool = True
    default: object = None
    choices: tuple[str, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class Table:
    kind: Kind
    description: str
    columns: tuple[Column, ...]

    @property
    def dtypes(self) -> dict[str, pl.DataType]:
        """The type of each column that is always present."""
        return {column.name: column.dtype for column in self.columns if not column.optional}

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.dtypes)

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Fill, cast and order this table's columns. Any others follow, untouched."""
        if not frame.width:
            return self.empty()
        known = {
            column.name: (
                pl.col(column.name) if column.name in frame else pl.lit(column.default)
            ).cast(column.dtype)
            for column in self.columns
            if column.name in frame or not column.optional
        }
        others = [name for name in frame.columns if name not in known]
        return frame.with_columns(**known)[[*known, *others]]

    def json_schema(self) -> dict[str, Any]:
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": self.kind,
            "description": self.description,
            "type": "object",
            "properties": {column.name: _json_property(column) for column in self.columns},
            "required": list(self.dtypes),
        }


def _json_property(column: Column) -> dict[str, Any]:
    names = {_TEXT: "string", _FLAG: "boolean", _INDEX: "integer", _SHARE: "number"}
    allowed = {"enum": list(column.choices)} if column.choices else {}
    if isinstance(column.dtype, pl.List):
        (inner,) = (name for dtype, name in names.items() if dtype == column.dtype.inner)
        name, allowed = "array", {"items": {"type": inner, **allowed}}  # type: ignore[dict-item]
    else:
        name = names[column.dtype]
    kind = [name, "null"] if column.nullable else name
    return {"description": column.description, "type": kind, **allowed}


_LANGUAGE = Column("language", _TEXT, "BCP 47 code of the text's language.", nullable=False)
_REDISTRIBUTABLE = Column(
    "redistributable",
    _FLAG,
    "False when the source forbids passing its text on.",
    nullable=False,
    default=True,
)

SENTENCES = Table(
    "sentences",
    "One sentence of a document. A document is keyed by `source` and `doc_id`.",
    (
        Column("id", _TEXT, "Hash of the source, document, text and occurrence.", nullable=False),
        Column("source", _TEXT, "The collection, such as a wiki's database name.", nullable=False),
        Column("doc_id", _TEXT, "The document's id within its source.", nullable=False),
        Column("title", _TEXT, "The document's title."),
        Column("paragraph", _INDEX, "Paragraph number, from 0.", nullable=False, default=0),
        Column("position", _INDEX, "Place in the document, from 0.", nullable=False, default=0),
        Column("text", _TEXT, "The sentence, in NFC and without markup.", nullable=False),
        _LANGUAGE,
        Column("damaged", _FLAG, "Extraction lost words here.", nullable=False, default=False),
        Column("categories", pl.List(_TEXT), "The document's categories.", default=[]),
        Column("url", _TEXT, "Where the document was published."),
        Column("revision", _TEXT, "The version of the document that was read."),
        Column("license", _TEXT, "The document's licence; null when unknown."),
        _REDISTRIBUTABLE,
    ),
)


def _provenance(side: str) -> tuple[Column, ...]:
    return (
        Column(f"{side}_doc", _TEXT, f"Id of the {side} side's document within its source."),
        Column(f"{side}_positions", pl.List(_INDEX), f"Places of the {side} side's sentences."),
        Column(f"{side}_title", _TEXT, f"Title of the {side} side's document."),
        Column(f"{side}_source", _TEXT, f"The collection that the {side} side comes from."),
        Column(f"{side}_url", _TEXT, f"Where the {side} side's document was published."),
        Column(f"{side}_revision", _TEXT, f"Version of the {side} side's document."),
        Column(f"{side}_license", _TEXT, f"Licence of the {side} side; null when unknown."),
    )


PAIRS = Table(
    "pairs",
    "A complex text and one simplification. A split or merge is one row, joined by spaces.",
    (
        Column("id", _TEXT, "Hash of the sources, documents, texts and occurrence.", False),
        Column("complex_id", _TEXT, "Shared by the references of one item.", nullable=False),
        Column("complex", _TEXT, "The original text.", nullable=False),
        Column("simple", _TEXT, "Its simplification.", nullable=False),
        _LANGUAGE,
        Column("origin", _TEXT, "How the pair was made.", False, choices=get_args(Origin)),
        Column("score", _SHARE, "Probability that the link is right, if aligned or mined."),
        Column("split", _TEXT, "The split that the row belongs to, if it has one."),
        _REDISTRIBUTABLE,
        *_provenance("complex"),
        *_provenance("simple"),
        Column("label", _TEXT, "The classifier's verdict.", optional=True),
        Column("parallel", _SHARE, "Probability that both sides say the same.", optional=True),
        Column("operations", pl.List(_TEXT), "The edits that were made.", optional=True),
        Column("several_operations", _FLAG, "More than one kind of edit.", optional=True),
        Column("facts_changed", _FLAG, "A number or a name differs.", optional=True),
        Column("writer", _TEXT, "Pseudonym of whoever wrote the simple side.", optional=True),
        Column("human_operations", pl.List(_TEXT), "The edits that people marked.", optional=True),
        Column("human_parallel", _FLAG, "People judged the pair parallel.", optional=True),
        Column("reviewed", _FLAG, "Accepted or corrected in review.", optional=True),
        Column("corrected", _FLAG, "A reviewer changed the simple side.", optional=True),
        Column("generated_from", _TEXT, "Id of the pair that this one varies.", optional=True),
        Column("for_testing", _FLAG, "Generated, and let into a test split.", optional=True),
    ),
)

TABLES: dict[Kind, Table] = {"sentences": SENTENCES, "pairs": PAIRS}
