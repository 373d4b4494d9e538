"""The options of `forge filter`, and the checks that a rule can apply to the dataset at all."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, Any, Literal, get_args

import polars as pl

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.errors import ForgeError, unknown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import SIDES, Label, Operation
from corpusforge.steps.filter.rules import Limits, Rule, TextRules, pair_rules
from corpusforge.steps.filter.shapes import SHAPES
from corpusforge.steps.filter.sieve import GLOSSES, Sieve, measures_in
from corpusforge.text.frequency import Reference, count_words, languages_of
from corpusforge.text.languages import Language, language
from corpusforge.text.measures import NEED_FREQUENCIES, Band
from corpusforge.text.readability import FORMULAS, has_formulas
from corpusforge.text.scripts import check_scripts, scripts_of
from corpusforge.text.tokens import StoredTokens

Shape: Any = Literal[*SHAPES, "special"]

_READABILITY = (*FORMULAS, "word_rank")
_LIMITS = "FORMULA=NUMBER"


def _check_formulas(limits: Mapping[str, float]) -> None:
    for name in _by_formula(limits):
        if name not in _READABILITY:
            raise unknown("readability formula", name, _READABILITY)


def _require_sense(given: Mapping[str, Any]) -> None:
    if given["script"] and given["min_script_share"] is None and not given["remove_glosses"]:
        raise ForgeError("--script alone rejects nothing. Add --min-script-share, such as 0.8.")
    ranges = {"length ratio": (given["min_length_ratio"], given["max_length_ratio"])}
    for name, (least, most) in {**_limits(given), **ranges}.items():
        if least is not None and most is not None and least > most:
            raise ForgeError(
                f"Nothing is at least {least:g} and at most {most:g} in {name}. Swap the limits."
            )


@step
def filter(
    job: Job,
    dataset: Annotated[Dataset, Option("Sentences or pairs.", agrees=_require_sense)],
    *,
    side: Annotated[
        Literal["both", "complex", "simple"], Option("The side of a pair that rules on text read.")
    ] = "both",
    min_chars: Annotated[int | None, Option("Least length in characters.", min=0)] = None,
    max_chars: Annotated[int | None, Option("Greatest length in characters.", min=0)] = None,
    min_words: Annotated[int | None, Option("Least length in words.", min=0)] = None,
    max_words: Annotated[int | None, Option("Greatest length in words.", min=0)] = None,
    min_script_share: Annotated[
        float | None, Option("Least share of letters in the language's script.", min=0, max=1)
    ] = None,
    script: Annotated[
        list[str] | None,
        Option("Unicode scripts in place of the language's.", commas=True, check=check_scripts),
    ] = None,
    rare_words: Annotated[
        str | None,
        Option("Require a word seen this often, as in 5-50.", metavar="MIN-MAX", check=Band.parse),
    ] = None,
    everyday: Annotated[
        int | None, Option("Allow only words among this many of the commonest.", min=1)
    ] = None,
    frequencies: Reference = None,
    max_proper_nouns: Annotated[int | None, Option("Most words in names.", min=0)] = None,
    drop: Annotated[
        list[Shape] | None, Option("Kinds of text to reject; special is for special characters.")
    ] = None,
    special_characters: Annotated[
        str | None, Option("Reject these characters, in place of the usual special ones.")
    ] = None,
    keep_damaged: Annotated[bool, Option("Keep sentences that lost words in extraction.")] = False,
    min_readability: Annotated[
        dict[str, float] | None,
        Option("Least score, as in fre=30.", metavar=_LIMITS, check=_check_formulas),
    ] = None,
    max_readability: Annotated[
        dict[str, float] | None,
        Option("Greatest score, as in fkgl=12.", metavar=_LIMITS, check=_check_formulas),
    ] = None,
    min_length_ratio: Annotated[
        float | None, Option("Least ratio of simple to complex characters.", min=0)
    ] = None,
    max_length_ratio: Annotated[
        float | None, Option("Greatest ratio of simple to complex characters.", min=0)
    ] = None,
    min_score: Annotated[float | None, Option("Least alignment score.", min=0, max=1)] = None,
    labels: Annotated[list[str] | None, Option("Keep only these labels.", commas=True)] = None,
    operations: Annotated[list[Operation] | None, Option("Require one of these edits.")] = None,
    without_operations: Annotated[list[Operation] | None, Option("Reject these edits.")] = None,
    remove_glosses: Annotated[
        bool, Option("First remove bracketed words in another script, keeping the original.")
    ] = False,
) -> Outcome:
    """Keep the rows that pass every rule. A rejected row lists all the rules that it failed."""
    limits = _limits(job.call.arguments)
    text_rules = TextRules(limits, bool(rare_words), everyday, special_characters, drop or [])
    ratio = (min_length_ratio, max_length_ratio)
    row_rules = list(pair_rules(ratio, min_score, labels, operations, without_operations))
    if row_rules or side != "both":
        _check_pairs(dataset, row_rules, labels or [])
    if dataset.kind == "sentences" and not keep_damaged:
        row_rules.append(Rule("damaged", pl.col("damaged")))
    columns = ["text"] if dataset.kind == "sentences" else [*SIDES] if side == "both" else [side]

    languages = {code: language(code) for code in sorted(languages_of(dataset))}
    notes = _unmeasured(limits, list(languages.values()))
    by_script = remove_glosses or min_script_share is not None
    scripts = {
        each.code: script or (scripts_of(dataset, each, columns[0]) if by_script else ())
        for each in languages.values()
    }
    rules = [r for each in languages.values() for r in text_rules.rules(each)]
    band = Band.parse(rare_words) if rare_words else None
    sieve = Sieve(columns, text_rules, row_rules, scripts, remove_glosses, band, None)
    tokens: list[StoredTokens] = []
    if measures_in(rules) & NEED_FREQUENCIES:
        table, tokens = count_words(job, dataset, frequencies)
        sieve = replace(sieve, frequencies=table)
    elif frequencies and rules:
        notes.append("No rule read --frequencies: --rare-words, --everyday and word_rank do.")

    stage = job.map("filter", sieve, list(zip_longest(dataset.shards(), tokens)))
    details = {"failed_each_rule": {r.name: stage.counts[r.name] for r in [*row_rules, *rules]}}
    if remove_glosses:
        notes.append(f"Glosses were removed from {stage.counts[GLOSSES]:,} texts.")
    return Outcome(dataset.kind, [stage], details=details, notes=notes)


def _limits(given: Mapping[str, Any]) -> Limits:
    least, most = _by_formula(given["min_readability"]), _by_formula(given["max_readability"])
    limits = {
        "chars": (given["min_chars"], given["max_chars"]),
        "length": (given["min_words"], given["max_words"]),
        "script_share": (given["min_script_share"], None),
        "proper_nouns": (None, given["max_proper_nouns"]),
        **{name: (least.get(name), most.get(name)) for name in _READABILITY},
    }
    return {name: pair for name, pair in limits.items() if pair != (None, None)}


def _by_formula(limits: Mapping[str, float] | None) -> dict[str, float]:
    return {name.lower().replace("-", "_"): limit for name, limit in (limits or {}).items()}


def _check_pairs(dataset: Dataset, rules: Sequence[Rule], labels: Sequence[str]) -> None:
    if dataset.kind != "pairs":
        raise ForgeError(
            f"{dataset} holds sentences, and --side and the rules on length ratio, score, labels "
            "and operations are for pairs. Leave those options out."
        )
    rows = dataset.scan()
    needed = {name for rule in rules for name in rule.fails.meta.root_names()}
    if missing := needed - set(rows.collect_schema()):
        raise ForgeError(
            f"{dataset} has no column {min(missing)}. Run `forge classify` on it first."
        )
    if not dataset.rows:
        return
    if "score" in needed and not rows.select(pl.col("score").count()).collect().item():
        raise ForgeError(
            f"No pair in {dataset} has a score, so --min-score would reject nothing. Only aligned "
            "and mined pairs have one."
        )
    if labels:
        used = rows.select(pl.col("label").drop_nulls().unique()).collect().to_series()
        known = sorted({*used, *get_args(Label)})
        for label in labels:
            if label not in known:
                raise unknown("label", label, known)


def _unmeasured(limits: Limits, languages: Sequence[Language]) -> list[str]:
    """A note for each limit that means nothing in some language; an error if in all of them."""
    notes = []
    for name in limits:
        if name == "proper_nouns":
            lacking = [each.name for each in languages if each.capitals != "names"]
            cause = f"Capitals do not mark proper nouns in {', '.join(lacking)}"
        else:
            lacking = [
                each.name for each in languages if name in FORMULAS and not has_formulas(each)
            ]
            cause = f"{name} means nothing in {', '.join(lacking)}"
        if lacking and len(lacking) == len(languages):
            raise ForgeError(f"{cause}. Leave that limit out; word_rank holds in any language.")
        notes += [f"{cause}, so those rows were not held to that limit."] if lacking else []
    return notes
