"""`forge simplify`: one system's output, a line for each item."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from corpusforge.dataset.commands import Job, product
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures, table
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.options import Option
from corpusforge.metrics.items import read_items
from corpusforge.metrics.outputs import read_output

from .neural import revision
from .prompting.endpoint import check_address
from .systems import NAMES, Run, System, apply, find_system


def _chosen_system(options: Mapping[str, Any]) -> System:
    """The system, provided that it has the options it needs and none that it would ignore."""
    name = options["with_"]
    system = find_system(name)
    particular = {key for each in map(find_system, NAMES) for key in each.needs + each.takes}
    for key in sorted(particular):
        flag, given = f"--{key.replace('_', '-')}", options[key] is not None
        if key in system.needs and not given:
            raise ForgeError(f"--with {name} needs {flag}.")
        if given and key not in system.needs + system.takes:
            raise ForgeError(f"--with {name} makes no use of {flag}. Leave it out.")
    if options["sweep"] and options["temperature"]:
        raise ForgeError("--sweep chooses the temperature. Leave it out, or else --temperature.")
    return system


def _revisions(options: Mapping[str, Any]) -> dict[str, str]:
    names = find_system(options["with_"]).hub_models(options)
    return {name: revision(name) for name in names if not Path(name).is_absolute()}


@product
def simplify(
    job: Job,
    dataset: Annotated[Dataset, Option("Pairs, sentences or a release.")],
    *,
    with_: Annotated[
        str,
        Option(
            f"The system: {', '.join(NAMES)}.",
            metavar="SYSTEM",
            agrees=_chosen_system,
            pins=_revisions,
        ),
    ],
    model: Annotated[
        str | None, Option("The system's model: a name, a folder or a lexicon.", or_path=True)
    ] = None,
    split: Annotated[
        str | None, Option("The split to simplify, or `all`. On a release, `test` by default.")
    ] = None,
    language: Annotated[str | None, Option("Simplify only the items in this language.")] = None,
    after: Annotated[
        Path | None, Option("Start from this output of another system.", metavar="FILE")
    ] = None,
    endpoint: Annotated[
        str | None,
        Option(
            "llm: send the text to this OpenAI-compatible address. Its key is $FORGE_API_KEY.",
            metavar="URL",
            check=check_address,
        ),
    ] = None,
    shots: Annotated[
        int | None, Option("llm: examples in each prompt; none by default.", min=0, max=20)
    ] = None,
    examples_from: Annotated[
        Dataset | None, Option("llm: take the validation split from this dataset instead.")
    ] = None,
    prompt: Annotated[
        Path | None,
        Option("llm: a prompt with {sentence}, {examples} and {language}.", metavar="FILE"),
    ] = None,
    temperature: Annotated[
        list[float] | None,
        Option("llm: 0 by default. Of several, the best on validation.", min=0, max=2, commas=True),
    ] = None,
    sweep: Annotated[
        bool | None, Option("llm: choose among the temperatures 0.1, 0.2 ... 0.9 on validation.")
    ] = None,
    pivot: Annotated[
        str | None, Option("backtranslate: the language between; English, or German for English.")
    ] = None,
    back_model: Annotated[
        str | None, Option("backtranslate: the model for the way back.", or_path=True)
    ] = None,
    seed: Annotated[int | None, Option("llm, topic-front: 0 by default.", min=0)] = None,
) -> Figures:
    """Write a baseline's simplification of each complex sentence, for `forge evaluate`."""
    items = read_items(dataset, split, language)
    if after:
        items = items.with_columns(complex=read_output(after, items, str(dataset)))
    system, run = find_system(with_), Run(job, items, job.call.arguments)
    outputs = apply(job, with_, system, system.load(run), items)
    job.target.write_bytes("".join(f"{line}\n" for line in outputs).encode())

    counts = {
        "items": len(items),
        "changed": int((outputs != items["complex"]).sum()),
        "empty": int((outputs == "").sum()),
    }
    rows = [row for row in (counts | run.figures).items() if not isinstance(row[1], dict)]
    return Figures({"system": with_, **counts, **run.figures}, table(rows, (with_, "")))
