"""What may happen to whatever is already at `-o`: keep it, replace it, or refuse."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from .call import Call
from .digests import checksums
from .errors import ForgeError
from .figures import shown
from .manifest import MANIFEST, Manifest
from .staging import write_atomically


@dataclass(frozen=True)
class Receipt:
    """What a manifest is to a dataset, for a model, a lexicon or a folder of tasks.

    It lies hidden beside the output, so that people can edit and pass on the output itself.
    """

    fingerprint: str
    files: dict[str, str]
    recipe: str | None
    figures: dict[str, Any]
    text: str

    @classmethod
    def read(cls, output: Path) -> Self | None:
        try:
            return cls(**json.loads(_receipt_path(output).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, output: Path) -> None:
        write_atomically(_receipt_path(output), json.dumps(asdict(self)).encode())


def _receipt_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.receipt")


def finished_dataset(call: Call, output: Path) -> bool:
    """True if `output` is up to date, False if the call may write it, and otherwise an error."""
    if _is_vacant(output):
        return False
    if not (output / MANIFEST).is_file():
        raise _refusal(output, "exists and is not a dataset folder")
    manifest = Manifest.read(output)
    if manifest.release:
        raise ForgeError(
            f"{shown(output)} is a release, which never changes. Choose another output."
        )
    found = checksums(output)
    changed = [name for name, sha in manifest.files.items() if found.get(name) != sha]
    if manifest.fingerprint == call.fingerprint and not changed:
        return True
    if added := sorted(found.keys() - manifest.files.keys() - {MANIFEST}):
        raise _refusal(output, f"holds {added[0]}, which corpusforge did not write")
    if changed and not call.arguments["overwrite"]:
        raise ForgeError(
            f"{shown(output / changed[0])} was changed or removed after it was written. "
            "Add --overwrite to make the folder again."
        )
    _require_leave(call, output, manifest.recipe)
    return False


def finished_product(call: Call, output: Path) -> Receipt | None:
    """The receipt if `output` is up to date, None if the call may write it, or else an error.

    People's edits do not make a product stale, and nothing replaces them.
    """
    if _is_vacant(output):
        return None
    receipt = Receipt.read(output)
    if not receipt:
        raise _refusal(output, "exists, and corpusforge did not write it")
    found = checksums(output)
    edited = [name for name, sha in found.items() if receipt.files.get(name) != sha]
    if receipt.fingerprint == call.fingerprint:
        return receipt if edited or found == receipt.files else None
    if edited:
        raise _refusal(output / edited[0], "was changed after it was written")
    _require_leave(call, output, receipt.recipe)
    return None


def protect_inputs(call: Call, output: Path) -> None:
    """Refuse an output whose writing would replace an input, or change one."""
    written = output.resolve()
    for parameter in call.parameters:
        for path in (
            [] if parameter.option.written else parameter.paths(call.arguments[parameter.name])
        ):
            if path.resolve().is_relative_to(written):
                raise ForgeError(
                    f"Writing {shown(output)} would replace the input {shown(path)}. "
                    "Choose another output."
                )
    for dataset in call.datasets():
        if written.is_relative_to(dataset.path.resolve()):
            raise ForgeError(
                f"{shown(output)} lies inside the input {dataset}. Choose another output."
            )
    # An output is renamed into place, which would leave the user's shell in a deleted folder.
    if written == Path.cwd().resolve():
        raise ForgeError(
            "The output is the current folder, which cannot be replaced while it is in use. "
            "Name a new folder within it, such as -o result."
        )


def protect_releases(call: Call) -> None:
    """Refuse to write within any release, since one more file would make it fail validation."""
    for parameter in call.parameters:
        for path in parameter.paths(call.arguments[parameter.name]):
            try:
                parents = path.resolve().parents
            except RuntimeError as error:
                raise ForgeError(
                    f"{shown(path)} leads to a loop of symbolic links. Mend or remove the link."
                ) from error
            if parameter.option.written and (release := next(filter(_is_release, parents), None)):
                raise ForgeError(
                    f"{shown(path)} lies inside the release {shown(release)}, which must not "
                    "change. Choose a path outside that folder."
                )


def _is_release(folder: Path) -> bool:
    try:
        return bool(Manifest.read(folder).release)
    except (ForgeError, OSError):  # most folders are no dataset at all
        return False


def _is_vacant(output: Path) -> bool:
    if output.is_dir():
        return not any(output.iterdir())
    return not output.exists() or (output.is_file() and output.stat().st_size == 0)


def _require_leave(call: Call, output: Path, recipe: str | None) -> None:
    if not (call.arguments["overwrite"] or (call.recipe and call.recipe == recipe)):
        raise ForgeError(
            f"{shown(output)} exists, and was made from other inputs or options. "
            "Add --overwrite to replace it, or choose another output."
        )


def _refusal(path: Path, cause: str) -> ForgeError:
    return ForgeError(
        f"{shown(path)} {cause}, so it is never replaced. Move it away, or choose another output."
    )
