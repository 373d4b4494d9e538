"""`forge ingest`: its options, and the order of its work."""

import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl
from xxhash import xxh3_128_hexdigest

from corpusforge.dataset.assembly import Outcome
from corpusforge.dataset.commands import Job, step
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import shown
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import Account
from corpusforge.dataset.options import Option
from corpusforge.dataset.schemas import Kind
from corpusforge.dataset.shards import REJECTED, Stage
from corpusforge.dataset.userfiles import codec_named, column_key, read_text
from corpusforge.steps.ingest.columns import parse_columns
from corpusforge.steps.ingest.frames import compile_patterns
from corpusforge.steps.ingest.inputs import Inputs, identify
from corpusforge.steps.ingest.pieces import all_redirects, shard_work
from corpusforge.steps.ingest.plan import Plan, make_plan
from corpusforge.steps.ingest.reader import Fit, Settings, Source
from corpusforge.steps.ingest.repeats import without_repeated_ids
from corpusforge.steps.ingest.rows import DETAIL, KEPT, READ, SKIPPED, Converter
from corpusforge.steps.ingest.sources import all_sources, format_named
from corpusforge.text import languages


@step
def ingest(
    job: Job,
    paths: Annotated[
        list[Path],
        Option("Files, folders, globs or archives, compressed or not.", identify=identify),
    ],
    *,
    format: Annotated[
        str | None,
        Option(
            f"One of {', '.join(all_sources())}. Recognised from each file by default.",
            check=format_named,
        ),
    ] = None,
    language: Annotated[
        str | None,
        Option(
            "BCP 47 code, such as en or pnb. Needed where the source names none. It overrides "
            "the source, unless that labels its files or rows with several languages.",
            metavar="CODE",
            check=languages.language,
        ),
    ] = None,
    source: Annotated[
        str | None,
        Option("Name of the collection, for all but wikis. The input's stem by default."),
    ] = None,
    license: Annotated[str | None, Option("Licence of the text, such as CC-BY-4.0.")] = None,
    restricted: Annotated[bool, Option("Mark the rows as not redistributable.")] = False,
    encoding: Annotated[
        str | None,
        Option("Encoding of files that are not Unicode, such as cp1256.", check=codec_named),
    ] = None,
    column: Annotated[
        dict[str, str] | None,
        Option(
            "The table column that plays a role, such as text=Content or simple=easy,easier.",
            metavar="ROLE=NAME",
            check=parse_columns,
        ),
    ] = None,
    keep_columns: Annotated[
        list[str] | None,
        Option("Further columns of a table to copy into the rows.", metavar="NAME", commas=True),
    ] = None,
    strip: Annotated[
        list[str] | None,
        Option(
            "Remove what this regular expression matches in each paragraph, such as a dateline.",
            metavar="PATTERN",
            check=compile_patterns,
        ),
    ] = None,
    matching: Annotated[
        Dataset | None,
        Option("Read only documents that match one in this dataset, by title or by redirect."),
    ] = None,
    document_pairs: Annotated[
        Path | None, Option("A table of complex and simple titles that also match.")
    ] = None,
    templates: Annotated[
        Path | None, Option("A TOML file of further inline templates for your wiki.")
    ] = None,
) -> Outcome:
    """Read raw files into sentences, or an existing parallel corpus into pairs."""
    if document_pairs and not matching:
        raise ForgeError("--document-pairs needs --matching, the dataset with the other side.")
    inputs = Inputs(paths, encoding, one_source=source is not None)
    settings = Settings(
        language=language and languages.language(language).code,
        columns=parse_columns(column or {}),
        keep=tuple(dict.fromkeys(map(column_key, keep_columns or ()))),
        templates=_read_templates(templates) if templates else None,
        one_file=inputs.is_one_file,
        workers=job.workers,
    )
    plan = make_plan(inputs, _sources(settings), format and format_named(format))
    _refuse_idle_options(plan, settings, matching)
    settings = replace(settings, own_languages=plan.is_multilingual)
    if matching:
        from corpusforge.steps.ingest.matching import wanted_titles

        redirects = partial(all_redirects, inputs, plan, _sources(settings))
        settings = replace(settings, wanted=wanted_titles(matching.path, document_pairs, redirects))

    convert = Converter(
        plan.kind, settings, plan.columns, source, license, restricted, tuple(strip or ())
    )
    # What shapes a shard's rows, besides its own pieces and the options.
    context = [
        plan.is_multilingual,
        plan.columns,
        xxh3_128_hexdigest(pickle.dumps(settings.wanted)),
    ]
    stage = job.map(
        "ingest",
        convert,
        shard_work(inputs, plan, _sources(settings)),
        key=lambda work: (context, work.key()),
        total=inputs.size,
        size=lambda work: work.stored,
        unit="B",
    )
    _refuse_nothing_read(plan, stage)
    stage, renamed = without_repeated_ids(job, stage, plan.kind)
    return _outcome(plan, stage, renamed, convert)


def _sources(settings: Settings) -> dict[str, Source]:
    return {name: source(settings) for name, source in all_sources().items()}


def _read_templates(path: Path) -> str:
    from corpusforge.steps.ingest.wikitext import check_rules

    check_rules(text := read_text(path), shown(path))
    return text


def _refuse_idle_options(plan: Plan, settings: Settings, matching: Dataset | None) -> None:
    if matching and plan.kind == "pairs":
        raise ForgeError(f"--matching chooses documents, but {plan.read[0].name} holds pairs.")
    if (settings.columns or settings.keep) and all(found.source != "table" for found in plan.read):
        first = plan.read[0]
        raise ForgeError(
            f"--column and --keep-columns are for tables, but {first.name} reads as "
            f"{first.source}. If it is a table, add --format table."
        )


def _refuse_nothing_read(plan: Plan, stage: Stage) -> None:
    first = plan.read[0].name
    if not stage.counts[READ]:
        raise ForgeError(f"{first} holds no records. Check the file, and --format if you gave it.")
    if stage.rows(REJECTED) - stage.reasons["no_language"] == stage.counts[READ]:
        example = stage.scan(REJECTED).head(1).collect()["detail"].item()
        raise ForgeError(
            f"No record gives a row. The first: {example}. Check --column and --format."
        )
    if stage.reasons["no_language"] and not stage.rows():
        raise ForgeError(f"{first} does not say what language it is in. Give --language.")


def _doubts_of_language(stage: Stage, kind: Kind) -> Iterator[str]:
    """An export may carry its template's language, and a site its theme's."""
    if not stage.rows():
        return
    text = pl.col("complex" if kind == "pairs" else "text")
    samples = stage.scan().head(500).group_by("language", maintain_order=True).agg(text)
    for code, sample in samples.collect().rows():
        profile, joined = languages.language(code), pl.Series([" ".join(sample)])
        own = "|".join(rf"\p{{sc={name}}}" for name in profile.scripts) or "."
        if 4 * joined.str.count_matches(own).item() < joined.str.count_matches(r"\pL").item():
            yield (
                f"The text was read as {profile.name}, but is not in its script. "
                "Give the right --language."
            )


def _outcome(plan: Plan, stage: Stage, renamed: int, convert: Converter) -> Outcome:
    counts = stage.counts

    def under(prefix: str) -> Counter[str]:
        return Counter(
            {k.removeprefix(prefix): n for k, n in counts.items() if k.startswith(prefix)}
        )

    dropped = dict(sorted((under(SKIPPED) + stage.reasons).items()))
    files = Counter(found.source or "passed_over" for found in plan.files)
    also = under(DETAIL) + Counter(repeated_ids=renamed if plan.kind == "sentences" else 0)
    notes = []
    if renamed and plan.kind == "sentences":
        notes.append("Documents that repeat an id have #2, #3... after it.")
    if convert.settings.own_languages and convert.settings.language:
        notes.append("The input names several languages, so --language only filled its gaps.")
    if convert.strip and not also["stripped_paragraphs"]:
        notes.append("--strip matched nothing.")
    if stage.reasons["no_language"]:
        notes.append("Pages that name no language were rejected. --language keeps them.")
    notes += _doubts_of_language(stage, plan.kind)
    if any(found.fit == Fit.LIKELY and found.source == "lines" for found in plan.files):
        notes.append("Each line was read as one sentence. If it is running text: --format text.")
    return Outcome(
        plan.kind,
        [stage],
        [Account("input", "records", counts[READ], counts[KEPT], dropped)],
        details={"files": dict(sorted(files.items())), "also": dict(sorted(also.items()))},
        notes=notes,
    )
