"""One sentence a line, each a document of its own. Leipzig files number their lines."""

import re
from collections.abc import Iterator

from corpusforge.dataset.userfiles import NOT_DECODED, UserFile, undecoded_at
from corpusforge.steps.ingest import names
from corpusforge.steps.ingest.reader import BadRecord, Document, Fit, Origin, Ready, RecordSource
from corpusforge.steps.ingest.sources.text import is_plain_text
from corpusforge.text.languages import language
from corpusforge.text.paragraphs import split_paragraphs
from corpusforge.text.sentences import split_sentences

MANY_LINES = 300
"""Among other files, one with fewer lines is taken for an article of short paragraphs."""

_NUMBERED = re.compile(r"(\d+)\t")
_LEIPZIG_NAME = re.compile(r"([a-z]{3})(-[a-z]+)?_.*-sentences")


class Lines(RecordSource):
    name = "lines"
    aliases = ("leipzig",)

    def recognise(self, file: UserFile) -> Fit:
        if not is_plain_text(file):
            return Fit.NO
        if _is_numbered(file):
            return Fit.CERTAIN if _LEIPZIG_NAME.match(file.plain_name.name) else Fit.LIKELY
        lines = _opening(file)
        is_alone = self.settings.one_file and file.path
        has_paragraphs = 20 * lines.count("") >= len(lines)
        if has_paragraphs or (len(lines) < MANY_LINES and not is_alone):
            return Fit.NO
        sample = [line[:2000] for line in lines[:200] if line]
        # The sample is short, and Thai would need its model loaded: general rules are enough.
        rules = language("und")
        single = sum(len(line) < 600 and len(split_sentences(line, rules)) == 1 for line in sample)
        unwrapped = len(split_paragraphs("\n".join(sample), rules))
        return Fit.LIKELY if min(single, unwrapped) >= 0.7 * len(sample) > 0 else Fit.NO

    def records(self, file: UserFile, origin: Origin) -> Iterator[Ready]:
        numbered = _is_numbered(file)
        leipzig = _LEIPZIG_NAME.match(file.plain_name.name)
        code = (names.known_language(leipzig[1]) or leipzig[1]) if leipzig and numbered else None
        for number, line in enumerate(file.lines(tolerant=True), 1):
            if numbered and (own := _NUMBERED.match(line)):
                number, line = int(own[1][:18]), line[own.end() :]
            if undecoded_at(line):
                yield BadRecord(f"line {number}", NOT_DECODED, line)
            elif line.strip():
                name = names.record_id(origin, number)
                yield Document(name, (line,), language=code, already_split=True)
            else:
                yield "empty"


def _opening(file: UserFile) -> list[str]:
    return [line.strip() for line in re.split(r"\r\n?|\n", file.head_text.strip())]


def _is_numbered(file: UserFile) -> bool:
    lines = list(filter(None, _opening(file)))[:100]
    return 10 * sum(bool(_NUMBERED.match(line)) for line in lines) >= 9 * len(lines) > 0
