"""The licence of a whole release, from those of its documents. It is `unknown` unless certain."""

import re
from collections.abc import Collection
from typing import NamedTuple

UNKNOWN, OTHER = "unknown", "other"

_CREATIVE_COMMONS = re.compile(r"cc-by(-nc)?(-sa|-nd)?(?:-(\d\.\d))?")
_SPELLED_OUT = {
    r"^(https?://)?(www\.)?creativecommons\.org/(licenses|publicdomain)/": "cc-",
    r"/(deed|legalcode).*|\b(international|unported|generic|universal|licen[cs]e)\b": "",
    r"creative[ -]commons": "cc",
    r"\battribution": "by",
    r"share[ -]?alike": "sa",
    r"non[ -]?commercial": "nc",
    r"no[ -]?deriv\w*": "nd",
    r"[\s_/-]+": "-",
    r"^(cc-zero|cc-?0)(-1\.0)?-?$": "cc0-1.0",
}
_UNSTATED = re.compile(r"|unknown|none(-stated)?|n-?a|null|unspecified|noassertion")
_NO_CONDITIONS = {"cc0-1.0", "public-domain", "pddl", "unlicense"}
# Those that the Hub has a name for, and that corpora use.
_ON_THE_HUB = re.compile(
    r"cc-by-(2\.0|2\.5|3\.0|4\.0)|cc-by-(sa|nc-nd)-[34]\.0|cc-by-nc(-sa)?-[234]\.0|cc-by-nd-4\.0"
    r"|cc0-1\.0|pddl|unlicense|mit|apache-2\.0|bsd-[23]-clause|gfdl|odbl|odc-by|[al]?gpl-3\.0|gpl-2\.0"
)


class Licence(NamedTuple):
    """`id` is the Hub's word for it, which may be `other` or `unknown`."""

    id: str
    name: str

    @property
    def url(self) -> str | None:
        if terms := re.fullmatch(r"cc-(by.*)-(\d\.\d)", self.name):
            return f"https://creativecommons.org/licenses/{terms[1]}/{terms[2]}/"
        return (
            "https://creativecommons.org/publicdomain/zero/1.0/" if self.id == "cc0-1.0" else None
        )


def combined_licence(stated: Collection[str | None]) -> Licence:
    names = {_usual_name(name or "") for name in stated}
    if not names or any(map(_UNSTATED.fullmatch, names)):
        return Licence(UNKNOWN, UNKNOWN)
    binding = names - _NO_CONDITIONS or {max(names)}
    if not (name := binding.pop() if len(binding) == 1 else _strictest(binding)):
        return Licence(UNKNOWN, UNKNOWN)
    return Licence(name if _ON_THE_HUB.fullmatch(name) else OTHER, name)


def _usual_name(stated: str) -> str:
    name = stated.strip().lower()
    for pattern, replacement in _SPELLED_OUT.items():
        name = re.sub(pattern, replacement, name)
    return name.strip("-")


def _strictest(names: Collection[str]) -> str | None:
    """The one among Creative Commons licences under which text from all of them may be shared."""
    matches = [_CREATIVE_COMMONS.fullmatch(name) for name in names]
    terms = [(match[1] or "", match[2] or "", match[3]) for match in matches if match]
    if len(terms) < len(names) or any(alike == "-nd" or not version for _, alike, version in terms):
        return None
    commercial, alike, _ = max(terms)
    # Share-alike admits no further condition, and only its versions from 2.0 admit later ones.
    if any(a and (c != commercial or v < "2.0") for c, a, v in terms):
        return None
    return (
        f"cc-by{commercial}{alike}-{max(v for c, a, v in terms if (c, a) == (commercial, alike))}"
    )
