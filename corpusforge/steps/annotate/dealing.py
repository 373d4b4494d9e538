"""Who gets which question: equal loads, a chosen overlap, and counterbalanced conditions."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from corpusforge.steps.annotate.collecting import Collected
from corpusforge.steps.annotate.forms import Design
from corpusforge.steps.annotate.questions import cells, narrowed
from corpusforge.steps.annotate.study import Question

Hands = dict[str, list[Question]]


class Slot(NamedTuple):
    """One answer that is wanted, from anyone who is not `barred`."""

    question: Question
    barred: Collection[str] = ()


def slots_for(
    questions: Sequence[Question], overlap: float, writers: Mapping[str, str], seed: int
) -> list[Slot]:
    """`overlap` slots a question on average. `writers` gives names by pseudonym."""
    whole, part = divmod(overlap, 1)
    extra = set(random.Random(seed).sample(range(len(questions)), round(part * len(questions))))
    return [
        Slot(question, _author(question, writers))
        for number, question in enumerate(questions)
        for _ in range(int(whole) + (number in extra))
    ]


def open_slots(
    collected: Collected, people: Sequence[str], writers: Mapping[str, str]
) -> list[Slot]:
    """The first round's slots that no round has filled."""
    answered = defaultdict(set)
    for code in collected.answered:
        assignment = collected.assignments[code]
        answered[assignment.question].add(assignment.person)
    first = {
        a.code: a for study in collected.studies if study.round == 1 for a in study.assignments
    }
    spare = Counter(
        collected.assignments[code].question for code in collected.answered - set(first)
    )
    readers = defaultdict(set)
    for assignment in collected.assignments.values():
        readers[assignment.question.item].add(assignment.person)

    slots = []
    for code, assignment in first.items():
        question, holder = assignment.question, assignment.person
        if code in collected.answered:
            continue
        if spare[question]:
            spare[question] -= 1
        elif collected.task != "compare":
            slots.append(Slot(question, answered[question] | _author(question, writers)))
        elif holder in people:
            slots.append(Slot(question, set(people) - {holder}))
        else:
            slots.append(Slot(question, readers[question.item]))
    return slots


def _author(question: Question, writers: Mapping[str, str]) -> set[str]:
    return {name for pseudonym, name in writers.items() if pseudonym == question.writer}


def deal(slots: Iterable[Slot], people: Sequence[str], seed: int, *, by_item: bool) -> Hands:
    """Each slot goes to the least busy person who may have it, if there is one.

    No one gets a question twice, nor with `by_item` two versions of one item.
    """
    chance, hands = random.Random(seed), Hands({name: [] for name in people})
    holders: dict[object, set[str]] = defaultdict(set)
    for question, barred in slots:
        taken = holders[question.item if by_item else question]
        free = [name for name in people if name not in taken and name not in barred]
        if free:
            # Ties fall at random, so that everyone overlaps with everyone.
            person = min(free, key=lambda name: (len(hands[name]), chance.random()))
            hands[person].append(question)
            taken.add(person)
    return hands


def counterbalanced(hands: Hands, design: Design) -> Hands:
    """Each item gets its conditions equally often, and each reader too as far as that allows.

    When everyone reads every item, this is a Latin square.
    """
    balanced = Hands({name: [] for name in hands})
    uses: Counter[tuple[str, tuple[int, ...]]] = Counter()  # by item, and by reader
    for reader, (name, hand) in enumerate(hands.items()):
        for number, question in enumerate(hand):
            ways = cells(len(question.conditions), design)
            turn = (reader + number) % len(ways)
            way = min(
                ways[turn:] + ways[:turn], key=lambda w: (uses[question.item, w], uses[name, w])
            )
            uses.update([(question.item, way), (name, way)])
            balanced[name].append(narrowed(question, way))
    return balanced


def shuffled(hands: Hands, seed: int) -> Hands:
    """In an order of each person's own, so that half a batch is still a random sample."""
    chance = random.Random(seed)
    return {name: chance.sample(hand, len(hand)) for name, hand in hands.items()}
