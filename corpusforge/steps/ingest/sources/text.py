"""A plain text file as one document, titled by its name."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from corpusforge.dataset.errors import ForgeError
from corpusforge.dataset.userfiles import MAX_RECORD, UserFile
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.reader import Document, Fit, Origin, Ready, RecordSource


def is_plain_text(file: UserFile) -> bool:
    markup = file.head_text.lstrip().startswith(("<?xml", "<!", "{\\rtf", "%PDF"))
    return file.is_text and not markup and file.suffix != ".xml"


class Text(RecordSource):
    name = "text"
    aliases = ("txt", "plain")

    def recognise(self, file: UserFile) -> Fit:
        return Fit.FALLBACK if is_plain_text(file) else Fit.NO

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        text = next(file.blocks(MAX_RECORD + 1), "")
        if len(text) > MAX_RECORD:
            raise ForgeError(
                f"{file.name} is over the limit of {MAX_RECORD >> 20} MB for one document. "
                "Split it, or give --format lines if it has a sentence a line."
            )
        name = names.file_id(origin)
        yield Document(name, (text,), title=PurePosixPath(name).name, wrapped=True)
