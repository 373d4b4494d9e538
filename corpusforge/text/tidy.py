"""The only changes made to text unasked: NFC, white space and stray invisible characters."""

import re
from unicodedata import normalize

# Controls, soft hyphens, zero-width spaces, byte-order marks and direction overrides. Joiners
# (U+200C, U+200D) spell words and direction marks (U+200E, U+200F) place stops, so those stay.
_STRAY = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)


def tidy(text: str) -> str:
    """`text` on one line, in NFC, with single spaces and no stray invisible characters."""
    if not text.isprintable():
        text = " ".join(_STRAY.sub("", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    return normalize("NFC", text.strip())
