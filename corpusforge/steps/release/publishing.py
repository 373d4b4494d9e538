"""`forge publish`: a validated release to the Hugging Face Hub, as one commit and a tag."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import polars as pl

from corpusforge.dataset.commands import command
from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.figures import Figures
from corpusforge.dataset.folder import Dataset
from corpusforge.dataset.manifest import MANIFEST
from corpusforge.dataset.options import Option
from corpusforge.quality.validation import SuiteFiles, load_suites, validate_dataset

from .history import WITHDRAWALS
from .metadata.licences import UNKNOWN
from .versions import facts_of, label_of

if TYPE_CHECKING:
    from huggingface_hub import HfApi

_HUBS_OWN = ".gitattributes"


@command
def publish(
    release: Annotated[Dataset, Option("A release's folder.")],
    *,
    repo: Annotated[
        str | None,
        Option(
            "The dataset repository; by default the release's name, under your account.",
            metavar="OWNER/NAME",
        ),
    ] = None,
    public: Annotated[bool, Option("Let anyone download it; otherwise it is private.")] = False,
    suite: SuiteFiles = None,
) -> Figures:
    """Validate a release, upload it to the Hugging Face Hub, and tag its version.

    The login is the one from `hf auth login` or $HF_TOKEN, and $HF_ENDPOINT names another Hub.
    """
    facts = facts_of(release)
    verdict = validate_dataset(release, load_suites("pairs", suite))
    if verdict.failures:
        raise ForgeError(f"{release} is not valid, so nothing was uploaded.\n{verdict}")
    if count := release.scan().select((~pl.col("redistributable")).sum()).collect().item():
        raise ForgeError(
            f"{release} has {count:,} rows that may not be redistributed, even privately, so "
            "nothing was uploaded. Make a version without their sources."
        )
    if public:
        _require_licence(release, "--public was given")

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import HfApi

    hub = HfApi()
    try:
        repo = repo or facts["name"]
        repo = repo if "/" in repo else f"{hub.whoami()['name']}/{repo}"
        figures = _upload(hub, release, repo, public)
    except ForgeError:
        raise
    except Exception as error:  # the client raises its own, its HTTP library's and Python's
        raise ForgeError(
            f"Publishing to {hub.endpoint} failed: {' '.join(str(error).split())} Check the "
            "connection, --repo, and that `hf auth login` or $HF_TOKEN lets you write there. Then "
            "run the same command again."
        ) from error
    return Figures(figures, _summary(release, figures))


def _upload(hub: "HfApi", release: Dataset, repo: str, public: bool) -> dict[str, Any]:
    from huggingface_hub.errors import RepositoryNotFoundError

    version = facts_of(release)["version"]
    try:
        found = hub.dataset_info(repo)
    except RepositoryNotFoundError:
        hub.create_repo(repo, repo_type="dataset", private=not public, exist_ok=True)
        found = hub.dataset_info(repo)  # the Hub ignores `private` if someone else came first
    if not found.private:
        _require_licence(release, f"{repo} is already public")
    tags = {tag.name for tag in hub.list_repo_refs(repo, repo_type="dataset").tags}
    opening = public and bool(found.private)
    if opening:
        _require_clean_history(release, repo, tags - {version})
    if version not in tags:
        _commit(hub, release, repo)
    elif not _is_uploaded(hub, release, repo):
        raise ForgeError(
            f"{repo} already has another release tagged {version}, and a version never changes. "
            "Release this one under a new version."
        )
    if opening:
        hub.update_repo_settings(repo, repo_type="dataset", private=False)
    return {
        "repo": repo,
        "url": f"{hub.endpoint}/datasets/{repo}",
        "tag": version,
        "private": bool(found.private) and not public,
        "uploaded": version not in tags,
        "earlier_tags": sorted(tags - {version}),
    }


def _commit(hub: "HfApi", release: Dataset, repo: str) -> None:
    """One commit adds and deletes, so the main branch never holds a mixture of versions."""
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete

    names = [*release.manifest.files, MANIFEST]
    stale = set(hub.list_repo_files(repo, repo_type="dataset")) - {*names, _HUBS_OWN}
    commit = hub.create_commit(
        repo,
        [
            *(CommitOperationDelete(name) for name in sorted(stale)),
            *(CommitOperationAdd(name, release.path / name) for name in names),
        ],
        commit_message=f"Release {label_of(release)}",
        repo_type="dataset",
    )
    hub.create_tag(repo, tag=facts_of(release)["version"], revision=commit.oid, repo_type="dataset")


def _is_uploaded(hub: "HfApi", release: Dataset, repo: str) -> bool:
    """Whether the tag holds this very release: its card's YAML has a digest of the rows."""
    facts = facts_of(release)
    card = hub.dataset_info(repo, revision=facts["version"]).card_data
    return facts["content"] in str(card and card.get("configs"))


def _require_licence(release: Dataset, why_public: str) -> None:
    if facts_of(release)["license"] == UNKNOWN:
        raise ForgeError(
            f"The licence of {release} is unknown and {why_public}, so nothing was uploaded. "
            "Publish to a private repository, or give each source's --license to `forge ingest` "
            "and release again."
        )


def _require_clean_history(release: Dataset, repo: str, tags: set[str]) -> None:
    """Making a repository public opens its earlier versions too."""
    previous = facts_of(release)["previous"]
    licensed = {each["version"] for each in previous if each["license"] != UNKNOWN}
    if doubtful := sorted(tags if WITHDRAWALS in release.manifest.files else tags - licensed):
        raise ForgeError(
            f"Making {repo} public would also open {', '.join(doubtful)}, which may hold withdrawn "
            "rows or rows of unknown licence, so nothing was uploaded. Publish to a new --repo."
        )


def _summary(release: Dataset, figures: dict[str, Any]) -> str:
    state = "is published" if figures["uploaded"] else "was already published"
    access = "private" if figures["private"] else "public"
    lines = [
        f"{label_of(release)} {state} at {figures['url']} ({access}).",
        f'  datasets.load_dataset("{figures["repo"]}", revision="{figures["tag"]}")',
    ]
    if figures["earlier_tags"] and WITHDRAWALS in release.manifest.files:
        lines.append(
            "Withdrawn rows remain in the repository's history. To remove them there, delete the "
            f"tags {', '.join(figures['earlier_tags'])} and squash the history on the Hub."
        )
    return "\n".join(lines)
