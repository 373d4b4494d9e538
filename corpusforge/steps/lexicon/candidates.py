"""The edits in pairs that could be lexicon entries, and how often their phrases occur at all.

Punctuation is aligned along with the words, so that the edits which merely join or split
sentences (`, and` to `. It`) touch a mark and can be told from changes of wording.
"""

import polars as pl

from corpusforge.dataset.schemas import SIDES
from corpusforge.text.edits import edit_table
from corpusforge.text.keys import fold
from corpusforge.text.languages import Language
from corpusforge.text.words import WORD, spaced_out

ENTRY = ("language", "complex_key", "simple_key")
_KIND = pl.col("kind")


def candidates(pairs: pl.DataFrame, language: Language, longest: int) -> pl.DataFrame:
    """A row for each entry in each pair: `ENTRY`, `complex_id`, and both phrases as written."""
    tokens = pairs.select(_tokens(side, language) for side in SIDES)
    edits = _anchored(edit_table(tokens["complex"], tokens["simple"]))
    next_token = pl.lit(tokens["complex"]).gather("pair").list.get("complex_end", null_on_oob=True)
    # In "History The town grew", a heading has run into the sentence.
    heading = (pl.col("complex_start") == 0) & next_token.str.contains(r"^\p{Lu}").fill_null(False)
    phrases = edits.filter(~((_KIND == "delete") & heading)).select(
        "pair", "kind", *(_phrase(tokens[side], language).alias(side) for side in SIDES)
    )
    set_off = pl.when(_KIND == "delete").then(pl.col("complex").str.strip_chars(" ,،"))
    # Names, numbers and marks change for reasons that do not carry over to other sentences.
    unfit = r"(^| )\P{L}|\d" + (r"|(^| )\p{Lu}" if language.capitals == "names" else "")
    return (
        phrases.with_columns(complex=set_off.otherwise("complex"))
        .filter(
            pl.col("complex") != "",
            ~pl.any_horizontal(pl.col(SIDES).str.contains(unfit)),
            pl.all_horizontal(pl.col(SIDES).str.count_matches(" ") < longest),
        )
        .select(
            "pair",
            pl.col(SIDES).str.replace_all(" ", " " if language.spaced else ""),
            *(fold(pl.col(side), language).alias(f"{side}_key") for side in SIDES),
            complex_id=pl.lit(pairs["complex_id"]).gather("pair"),
            language=pl.lit(language.code),
        )
        .filter(_letters("complex_key") != _letters("simple_key"))
        .unique(["pair", *ENTRY], keep="first", maintain_order=True)
        .drop("pair")
    )


def occurrences(pairs: pl.DataFrame, language: Language, phrases: pl.Series) -> pl.DataFrame:
    """How many pairs have each of `phrases` (as `complex_key`) in their complex text."""
    texts = pairs.group_by("complex").len("seen")
    spaced = pl.format(" {} ", fold(_tokens("complex", language).list.join(" "), language))
    found = spaced.str.extract_many((" " + phrases + " ").to_list(), overlapping=True)
    return (
        texts.select("seen", complex_key=found.list.unique())
        .explode("complex_key")
        .drop_nulls()
        .group_by(pl.col("complex_key").str.strip_chars(" "))
        .agg(pl.col("seen").sum())
        .with_columns(language=pl.lit(language.code))
    )


def _tokens(side: str, language: Language) -> pl.Expr:
    return spaced_out(pl.col(side), language).str.extract_all(rf"{WORD}|[^\s\p{{Cf}}]")


def _phrase(tokens: pl.Series, language: Language) -> pl.Expr:
    """An edit's tokens on one side, without the capital that only opens a sentence."""
    start, end = pl.col(f"{tokens.name}_start"), pl.col(f"{tokens.name}_end")
    sentence = pl.lit(tokens).gather("pair")
    phrase = sentence.list.slice(start, end - start).list.join(" ")
    if language.capitals == "none":
        return phrase
    opens = (start == 0) & phrase.str.contains(r"^\p{Lu}\P{Lu}*$")
    return pl.when(opens).then(phrase.str.to_lowercase()).otherwise(phrase)


def _letters(key: str) -> pl.Expr:
    return pl.col(key).str.replace_all(r"[ '-]", "")


def _anchored(edits: pl.DataFrame) -> pl.DataFrame:
    """Changes between kept words. An insertion comes twice: with the word before, and after.

    Beside a moved phrase, what was dropped and what was added need not belong together.
    """
    neighbours = (_KIND.shift(step).over("pair").fill_null("keep") == "keep" for step in (1, -1))
    changes = edits.filter(_KIND.is_in(["replace", "delete", "insert"]), *neighbours)
    inserted = changes.filter(_KIND == "insert")
    return pl.concat(
        [
            changes.filter(_KIND != "insert"),
            inserted.filter(pl.col("complex_start") > 0).with_columns(pl.col("^.*_start$") - 1),
            inserted.with_columns(pl.col("^.*_end$") + 1),
        ]
    )
