"""What validation found, as data and as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from textwrap import indent

from corpusforge.dataset.figures import Figures

EXAMPLES = 20


@dataclass(frozen=True)
class Check:
    """`count` rows or files are at fault, and `examples` names the first of them.

    A check that is not `critical` gives a warning.
    """

    name: str
    rule: str
    passed: bool
    count: int = 0
    examples: list[str] = field(default_factory=list)
    critical: bool = True

    @classmethod
    def of(cls, name: str, rule: str, faults: Sequence[str], count: int | None = None) -> "Check":
        """The check that passes when there are no faults."""
        return cls(name, rule, not faults, count or len(faults), [*faults[:EXAMPLES]])

    def __str__(self) -> str:
        examples = self.examples if self.critical else self.examples[:2]
        more = self.count - len(examples)
        lines = [*examples, *([f"and {more:,} more"] if more > 0 else [])]
        head = f"{'FAILED' if self.critical else 'warning'} {self.name}: {self.rule}"
        return "\n".join([head, *(indent(line, "  ") for line in lines)])


@dataclass(frozen=True)
class Verdict:
    checks: list[Check]

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.critical and not check.passed]

    @property
    def warnings(self) -> list[Check]:
        return [check for check in self.checks if not (check.critical or check.passed)]

    @property
    def passed(self) -> dict[str, int]:
        """The number of checks under each name, where all of them passed."""
        faulty = {check.name for check in self.checks if not check.passed}
        return dict(Counter(check.name for check in self.checks if check.name not in faulty))

    def __str__(self) -> str:
        return "\n".join(map(str, [*self.failures, *self.warnings]))

    def figures(self, subject: str) -> Figures:
        valid, total = not self.failures, len(self.checks)
        if valid:
            last = f"{subject} is valid. Passed: {', '.join(self.passed)}."
        else:
            last = f"{subject} is not valid: {len(self.failures)} of {total} checks failed."
        found = {"valid": valid, "checks": [asdict(check) for check in self.checks]}
        return Figures(found, f"{self}\n{last}".lstrip(), ok=valid)
