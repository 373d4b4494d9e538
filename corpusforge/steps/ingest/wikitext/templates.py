"""Replace each template with the text that it shows, or with a mark for what it was.

One pattern finds a whole template with all that is nested in it, so an infobox costs one look-up
of its name. Only templates that show text have their arguments read.
"""

import re
from functools import lru_cache

from corpusforge.steps.ingest.wikitext.marks import ASIDE, BLOCK, GONE, LOST
from corpusforge.steps.ingest.wikitext.renderers import Arguments, fill
from corpusforge.steps.ingest.wikitext.rules import Rule, Rules, name_key

MAX_NESTING = 12
"""Templates nested deeper count as broken markup. The bound also keeps matching linear."""


def _template_pattern() -> re.Pattern[str]:
    flat = r"\{\{\{[^{}]*+\}\}\}|\{(?!\{)|\}(?!\})"
    body = rf"[^{{}}]*+(?:(?:{flat})[^{{}}]*+)*+"
    for _ in range(MAX_NESTING - 1):
        body = rf"[^{{}}]*+(?:(?:{flat}|\{{\{{{body}\}}\}})[^{{}}]*+)*+"
    return re.compile(rf"\{{\{{(?:\{{[^{{}}]*+\}}\}}\}}|([^{{}}|:]*+)({body})\}}\}})")


_TEMPLATE = _template_pattern()
_BROKEN = re.compile(r"\{\{(?:[^\n.]|\.(?! |\n|\Z))*+")
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAMED = re.compile(r"([^=\[<]++)=")
_AFTER_A_NAME = re.compile(r"(?<=[^:](?:''|\}\}) )")
# Maintenance tags are too many to list, but they alone cling to a word and take nothing except a
# month and a reason.
_DATED = re.compile(
    r"(?:\|\s*reason\s*=[^|]*+)?\|\s*date\s*=\s*[^\W\d]+ \d{4}\s*(?:\|\s*reason.*)?"
)


class Templates:
    """Expands templates by one language's rules."""

    def __init__(self, rules: Rules, namespace: str = "template") -> None:
        self._rules = rules
        self._prefixes = {"template", "subst", "safesubst", name_key(namespace)}
        # Later entries, the user's among them, win over earlier ones.
        names = reversed(rules.templates)
        self._families = [name.partition("*") for name in names if "*" in name]
        self._rule = lru_cache(maxsize=50_000)(self._find_rule)
        self._title = ""

    def expand(self, text: str, title: str) -> str:
        """`text` without templates. Braces that pair with nothing leave a mark of loss."""
        self._title = title[:255]  # MediaWiki's own limit
        text = _TEMPLATE.sub(self._replace, text)
        if "{" in text:
            text = _BROKEN.sub(LOST, text)
        return text.replace("}}", LOST) if "}" in text else text

    def _find_rule(self, name: str) -> Rule | None:
        key = name_key(name.replace(GONE, ""))
        if key in self._prefixes:
            return ()
        if key in self._rules.templates:
            return self._rules.templates[key]
        for start, star, end in self._families:
            if key.startswith(start) and key.endswith(end):
                return self._rules.templates[start + star + end]
        return None

    def _replace(self, match: re.Match[str]) -> str:
        name, rest = match.groups()
        if name is None:
            return LOST
        rule = self._rule(name)
        if rest[:1] == ":":
            if rule == ():  # {{Template:Name|...}}
                name, bar, rest = rest[1:].partition("|")
                rule, rest = self._rule(name), bar + rest
            else:  # A parser function, whose first argument follows the colon.
                rule = self._rule(name + rest.partition("|")[0]) if name == "#tag" else rule
                rest = "|" + rest[1:]
        if rule is None:
            return _unknown(match, rest)
        if rule == ASIDE and _AFTER_A_NAME.match(match.string, match.start()):
            return GONE  # It only says how the name or foreign word before it sounds.
        if isinstance(rule, str):
            return rule
        arguments = self._arguments(rest)
        for pattern in rule:
            given = {"page": self._title} if pattern == "{page}" else arguments
            if (shown := fill(pattern, given, self._rules)) is not None:
                return shown
        return LOST

    def _arguments(self, text: str) -> Arguments:
        if "{" in text:
            text = _TEMPLATE.sub(self._replace, text)
        arguments, count = {}, 0
        for argument in _ARGUMENT.findall(text.replace(GONE, "")):
            if named := _NAMED.match(argument):
                arguments[named[1].strip()] = argument[named.end() :].strip()
            else:
                count += 1
                arguments[str(count)] = argument.strip()
        return arguments


def _unknown(template: re.Match[str], arguments: str) -> str:
    """The mark for a template with no rule: a loss, unless its form shows it to be none."""
    text, (start, end) = template.string, template.span()
    heads_article = text.startswith("'''", end) and text.endswith(("\n", "}}"), 0, start)
    if heads_article or "\n" in arguments:
        return BLOCK
    between_words = text[start - 1] == " " and not text.endswith(". ", 0, start)
    return GONE if _DATED.fullmatch(arguments) and not between_words else LOST
