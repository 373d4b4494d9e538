"""Mining through `align`, on model-written sentences and on the public sets where present."""

import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpusforge
from corpusforge.dataset.folder import Dataset
from corpusforge.similarity.overlap import Words
from corpusforge.steps.align.mining import DEFAULT_MIN_SCORE, pairs, postings, stages
from corpusforge.steps.align.mining.corpus import Corpus
from corpusforge.text.languages import language

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PAIRS = {
    "The harbour authority, citing persistent silting, has resolved to deepen the northern channel "
    "before winter.": "The harbour authority will deepen the northern channel before winter.",
    "Owing to an unprecedented drought, farmers in the eastern valley harvested barely half of "
    "their wheat.": "Farmers in the eastern valley harvested half of their wheat.",
    "The museum's collection of medieval tapestries will be inaccessible to visitors throughout "
    "the renovation.": "Visitors cannot see the museum's medieval tapestries in the renovation.",
    "Nurses at the regional hospital commenced a strike on Monday, demanding substantially "
    "shorter shifts.": "Nurses at the regional hospital began a strike for shorter shifts.",
    "Astronomers have detected a faint comet which, they anticipate, will pass near Jupiter next "
    "spring.": "Astronomers found a faint comet that will pass near Jupiter.",
    "The library has abolished fines for overdue books in an endeavour to attract younger "
    "readers.": "The library ended fines for overdue books to attract younger readers.",
}
HARD = [
    "Negotiations over the fishing quota collapsed after delegates refused further concessions.",
    "A landslide has obstructed the mountain railway, stranding several hundred passengers.",
    "The orchestra appointed a conductor renowned for her interpretations of baroque opera.",
]
EASY = [
    "Owls hunt small mice at night.",
    "My uncle bakes bread every day.",
    "Snow is cold and wet.",
]
TEMPLATES = [
    "Valdoria is a small market town on the river Ost, with a population of 4,210 people.",
    "Merrowby is a small market town on the river Lune, with a population of 9,876 people.",
]


@pytest.fixture
def mine(tmp_path):
    def run(*inputs, name="pairs", encoder="none", workers=1, **options):
        return corpusforge.align(
            *inputs,
            pair_by="none",
            encoder=encoder,
            output=tmp_path / name,
            workers=workers,
            **options,
        )

    return run


def found(dataset):
    return dict(dataset.read().select("complex", "simple").rows())


def dropped(dataset):
    return [account.dropped for account in dataset.manifest.lineage[-1].accounts]


def made_up(count, seed=0):
    """Complex sentences of nonsense words, and for two in three a shortened one."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abcdefghiklmnoprstu", k=rng.randint(3, 9))) for _ in range(900)]
    hard = [rng.sample(words, 16) for _ in range(count)]
    easy = [
        text[:9] + rng.sample(words, 2) if at % 3 else rng.sample(words, 10)
        for at, text in enumerate(hard)
    ]
    return [" ".join(text) for text in hard], [" ".join(text) for text in easy]


@pytest.mark.parametrize("encoder", ["none", MODEL])
def test_two_corpora_give_their_true_pairs_and_no_others(sentences, mine, encoder):
    hard = sentences([*PAIRS, *HARD, TEMPLATES[0]], "hard")
    easy = sentences([*EASY, TEMPLATES[1], *reversed(PAIRS.values())], "easy")
    mined = mine(hard, easy, encoder=encoder)
    assert found(mined) == PAIRS
    assert dropped(mined) == [{"no_link": 3, "same_template": 1}] * 2
    first = mined.read().row(0, named=True)
    assert (first["origin"], first["complex_doc"], first["simple_doc"]) == ("mined", "0", "9")


@pytest.mark.parametrize("encoder", ["none", MODEL])
def test_one_corpus_drops_copies_and_templates_and_finds_the_simpler_side(sentences, mine, encoder):
    reprints = [HARD[0].upper(), HARD[1].replace("has obstructed", "obstructed")]
    texts = [*PAIRS, *PAIRS.values(), *HARD, *EASY, *TEMPLATES, *reprints, "* * *"]
    mined = mine(sentences(random.Random(0).sample(texts, len(texts))), encoder=encoder)
    assert found(mined) == PAIRS
    assert mined.manifest.rejected == {"copy": 1, "same_template": 1}
    assert dropped(mined) == [
        {"no_link": 5, "no_words": 1, "duplicate": 1, "same_template": 2, "copy": 2}
    ]


def test_a_template_is_seen_in_a_script_without_capitals(sentences, mine):
    frame = "{} د هېواد په شمال کې یو کوچنی ښار دی چې ډېر خلک پکې کرنه او مالداري کوي."
    texts = [
        frame.format("زرغونکوټ"),
        frame.format("سپینغونډۍ"),
        "نن باران اورېږي.",
        "زه کتاب لولم.",
    ]
    mined = mine(sentences(texts, language="ps"))
    assert (mined.rows, mined.manifest.rejected) == (0, {"same_template": 1})


def test_sentences_of_one_passage_need_more_evidence(sentences, mine):
    texts = [
        "Quillon Rally is a racing game in which foxes drive carts on roads from Quillon books.",
        "Quillon Rally is a racing game made and published by Ostmark.",
    ]
    others = {text: [text] for text in [*PAIRS, *PAIRS.values(), *HARD]}
    odds = []
    for documents in ({"A": texts[:1], "B": texts[1:]}, {"A": texts}):
        scores = mine(sentences(documents | others), min_score=0, overwrite=True).read()["score"]
        odds.append(scores[0] / (1 - scores[0]))
    assert odds[0] / odds[1] == pytest.approx(20, rel=0.05)


def test_a_reprint_does_not_cost_a_sentence_its_partner(sentences, mine):
    hard, easy = next(iter(PAIRS.items()))
    texts = [*PAIRS, *PAIRS.values(), hard.replace("has resolved", "resolved")]
    assert easy in found(mine(sentences(texts))).values()


def test_copies_across_corpora_are_kept(sentences, mine):
    mined = mine(sentences(HARD, "hard"), sentences([HARD[0], *EASY], "easy"))
    assert found(mined) == {HARD[0]: HARD[0]}


def test_unrelated_corpora_give_nothing(sentences, mine):
    hard, easy = sentences([*PAIRS, *HARD], "hard"), sentences(EASY + TEMPLATES, "easy")
    assert mine(hard, easy, encoder=MODEL).rows == 0


def test_damaged_sentences_and_near_misses_are_rejected_with_their_scores(sentences, mine):
    hard = sentences(list(PAIRS), "hard", damaged=pl.col("doc_id") == "0")
    easy = sentences(list(PAIRS.values()), "easy")
    mined = mine(hard, easy)
    assert mined.rejected().select("complex", "reason").rows() == [(next(iter(PAIRS)), "damaged")]
    weakest, following = mined.read()["score"].sort()[:2]
    strict = mine(hard, easy, name="strict", min_score=following)
    assert (weakest, "low_score") in strict.rejected().select("score", "reason").rows()
    assert strict.rows == mined.rows - 1


def test_an_intact_printing_stands_for_a_damaged_one(sentences, mine):
    hard = sentences([next(iter(PAIRS)), *PAIRS], "hard", damaged=pl.col("doc_id") == "0")
    assert found(mine(hard, sentences(list(PAIRS.values()), "easy"))) == PAIRS


def test_languages_are_mined_apart_and_an_unstated_one_joins_in(sentences, mine):
    hard = sentences(list(PAIRS), "hard", language="en-GB")
    unstated = mine(hard, sentences(list(PAIRS.values()), "easy", language="und"))
    assert found(unstated) == PAIRS
    other = mine(hard, sentences(list(PAIRS.values()), "other", language="de"), name="none")
    assert dropped(other) == [{"language_not_on_other_side": 6}] * 2
    assert "no language in common" in other.summary


def test_an_encoder_that_cannot_read_the_script_is_left_out(sentences, mine):
    sinhala = str.maketrans("abcdefghiklmnoprstu", "කගචජටඩතදනපබමයරලවසහළ")
    sides = [
        sentences([text.translate(sinhala) for text in texts], name, language="si")
        for name, texts in zip(("hard", "easy"), made_up(90), strict=True)
    ]
    ignorant = mine(*sides, encoder=MODEL)
    assert ignorant.rows >= 60
    assert ignorant.read().equals(mine(*sides, name="plain").read())
    assert "not to know this language" in ignorant.summary


def test_rows_survive_other_shards_two_workers_and_an_interruption(sentences, mine, monkeypatch):
    hard, easy = made_up(150)
    whole = mine(sentences(hard, "a/hard"), sentences(easy, "a/easy"), name="whole")
    monkeypatch.setattr(stages, "_BLOCK", 64)
    monkeypatch.setattr(pairs, "_CHUNK", 30)
    sides = sentences(hard, "b/hard", shard_rows=40), sentences(easy, "b/easy", shard_rows=70)
    assert mine(*sides, name="two", workers=2).read().equals(whole.read())

    compare, compared = stages._compare, []

    def interrupted(*arguments):
        compared.append(arguments[-1][0])
        if len(compared) == 4:
            raise KeyboardInterrupt
        return compare(*arguments)

    monkeypatch.setattr(stages, "_compare", interrupted)
    with pytest.raises(KeyboardInterrupt):
        mine(*sides)
    assert mine(*sides).read().equals(whole.read())
    assert (len(compared), len(set(compared))) == (7, 6)
    assert whole.rows >= 100


def test_the_index_is_the_same_however_many_passes_build_it(monkeypatch):
    hard, easy = made_up(40)
    corpus = Corpus.of([Words.of(pl.Series(texts), language("en")) for texts in (hard, easy)], 40)
    once = postings.Postings.of(corpus)
    monkeypatch.setattr(postings, "_WORDS_A_PASS", 100)
    assert all(
        map(np.array_equal, vars(once).values(), vars(postings.Postings.of(corpus)).values())
    )


TEXTS = st.lists(
    st.sampled_from([*list(PAIRS)[:2], *PAIRS.values(), "Yes.", "1 2", "—"]), max_size=6
)


@settings(max_examples=20)
@given(TEXTS, st.none() | TEXTS, st.sampled_from(["none", MODEL]))
def test_any_small_input_balances_and_uses_a_sentence_once(sentences, mine, hard, easy, encoder):
    inputs = [sentences(hard, "hard")] + ([] if easy is None else [sentences(easy, "easy")])
    mined = mine(*inputs, encoder=encoder, overwrite=True)
    rows, accounts = mined.read(), mined.manifest.lineage[-1].accounts
    used = [row for side in ("complex", "simple") for row in rows[f"{side}_source", side].rows()]
    assert len(set(used)) == len(used) == sum(account.kept for account in accounts)
    assert [account.read for account in accounts] == [dataset.rows for dataset in inputs]
    assert rows["score"].is_between(DEFAULT_MIN_SCORE, 1).all()


@pytest.mark.parametrize(("code", "least"), [("en", 0.94), ("si", 0.96), ("th", 0.94)])
def test_wording_alone_mines_the_public_sets(shared, sentences, mine, code, least):
    stored = json.loads((shared / "mining" / f"{code}.json").read_bytes())
    mined = mine(*(sentences(stored[side], side, language=code) for side in ("complex", "simple")))
    links = set(mined.read().select(pl.col("complex_doc", "simple_doc").cast(int)).rows())
    gold = set(map(tuple, stored["links"]))
    assert 2 * len(links & gold) / (len(links) + len(gold)) >= least


def test_the_news_recipe_runs_from_articles_to_simplifications(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    articles = [[*PAIRS, *HARD, TEMPLATES[0]], [*PAIRS.values(), *EASY, TEMPLATES[1], HARD[0]]]
    lines = [json.dumps({"id": at, "text": " ".join(texts)}) for at, texts in enumerate(articles)]
    Path("news.jsonl").write_text("\n".join(lines))
    variables = {"input": "news.jsonl", "language": "en", "encoder": "none"}
    corpusforge.run("news-mining", set=variables, workers=1)
    assert found(Dataset("work/news-mining/mined")) == PAIRS
    assert Dataset("work/news-mining/pairs").rows >= 5
