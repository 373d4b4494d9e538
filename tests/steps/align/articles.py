"""Model-written articles at two levels, and made-up documents in any number."""

import random

LIGHTHOUSE = (
    [
        "The Skerry Point lighthouse was constructed in 1871 from granite quarried nearby.",
        "Its lamp originally burned whale oil, and it was converted to electricity after the war.",
        "Several architectural historians have disputed the attribution of the gallery railings.",
        "The final keeper departed in 1988.",
        "The station has operated automatically ever since.",
        "Puffins and guillemots nest on the surrounding cliffs throughout the summer.",
        "Visitors may ascend the tower on weekends, weather permitting.",
    ],
    [
        "The Skerry Point lighthouse was built of granite in 1871.",
        "At first its lamp burned whale oil.",
        "After the war it was changed to electricity.",
        "The final keeper left in 1988, and the station has worked automatically ever since.",
        "Visitors can climb the tower on weekends.",
        "Puffins and guillemots nest on the cliffs in summer.",
        "Do you like drawing pictures?",
    ],
)
LIGHTHOUSE_PAIRS = [([0], [0]), ([1], [1, 2]), ([3, 4], [3]), ([5], [5]), ([6], [4])]

BEES = (
    [
        "Honey bees inhabit colonies comprising a single queen and thousands of workers.",
        "Foragers gather nectar from flowers and transport it back to the hive.",
        "A returning forager performs a dance that indicates the direction of the food.",
        "During winter the colony clusters together to conserve warmth.",
        "Beekeepers harvest the surplus honey in late summer.",
        "Parasitic mites have devastated numerous colonies.",
    ],
    [
        "Honey bees live in colonies with one queen and thousands of workers.",
        "Foragers collect nectar from flowers and carry it to the hive.",
        "A forager does a dance to show the direction of the food.",
        "In winter the colony huddles together to stay warm.",
        "Beekeepers take the extra honey in late summer.",
        "Tiny pests have killed many of them.",
    ],
)


def made_up(count, seed=0, letters="abcdefghijklmnoprstuvwz"):
    """Gold records in no real language: most simple sentences reword a complex one."""
    chance = random.Random(seed)

    def fresh(length):
        return ["".join(chance.choices(letters, k=chance.randint(3, 8))) for _ in range(length)]

    records = []
    for number in range(count):
        topic = fresh(25)
        complex_ = [chance.sample(topic, 5) + fresh(7) for _ in range(10)]
        simple, links = [], []
        for index, words in enumerate(complex_):
            if chance.random() < 0.7:
                links.append([index, len(simple)])
                kept = chance.randint(2, 8)
                simple.append(chance.sample(words, kept) + fresh(9 - kept))
            if chance.random() < 0.3:
                simple.append(chance.sample(topic, 4) + fresh(5))
        sides = {"complex": complex_, "simple": simple}
        texts = {side: [" ".join(words) + "." for words in each] for side, each in sides.items()}
        records.append({"id": f"{seed}-{number}", **texts, "links": links})
    return records


def side(records, name):
    return {record["id"]: record[name] for record in records}
