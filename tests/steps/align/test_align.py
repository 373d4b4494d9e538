import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpusforge
from corpusforge.dataset.errors import ForgeError
from corpusforge.steps.align import bundles
from tests.steps.align.articles import BEES, LIGHTHOUSE, LIGHTHOUSE_PAIRS, made_up, side

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def align(sentences, tmp_path):
    def run(complex_, simple, name="pairs", columns=({}, {}), **options):
        sides = sentences(complex_, "hard", **columns[0]), sentences(simple, "easy", **columns[1])
        options = {"encoder": "none", "overwrite": True} | options
        return corpusforge.align(*sides, output=tmp_path / name, **options)

    return run


def positions(pairs):
    return pairs.read().select("complex_positions", "simple_positions").rows()


def lighthouse(align, **options):
    return align({"Light": LIGHTHOUSE[0]}, {"Light": LIGHTHOUSE[1]}, **options)


def test_finds_splits_merges_and_crossings_and_leaves_the_rest(align):
    pairs = lighthouse(align)
    assert positions(pairs) == LIGHTHOUSE_PAIRS
    split = pairs.read().row(1, named=True)
    assert split["simple"] == " ".join(LIGHTHOUSE[1][1:3])
    assert (split["origin"], split["complex_source"], split["simple_doc"]) == (
        "aligned",
        "hard",
        "Light",
    )


def test_order_finds_a_sentence_with_no_word_in_common(align):
    assert positions(align({"Bee": BEES[0]}, {"Bee": BEES[1]}))[-1] == ([5], [5])


def test_one_title_for_two_things_gives_no_pair(align):
    assert align({"Keeper": LIGHTHOUSE[0]}, {"Keeper": BEES[1]}).rows == 0


def test_copies_are_kept(align):
    assert positions(align({"Bee": BEES[0]}, {"Bee": BEES[0]})) == [([n], [n]) for n in range(6)]


def test_a_pair_with_a_damaged_sentence_is_rejected_whole(align):
    pairs = lighthouse(align, columns=({}, {"damaged": pl.col("position") == 2}))
    assert ([1], [1, 2]) not in positions(pairs)
    assert pairs.rejected().filter(reason="damaged")["simple_positions"].to_list() == [[1, 2]]
    assert [a.dropped["damaged"] for a in pairs.manifest.lineage[-1].accounts] == [1, 2]


def test_a_pair_is_redistributable_only_if_both_sides_are(align):
    pairs = lighthouse(align, columns=({"redistributable": False}, {}))
    assert pairs.read()["redistributable"].to_list() == [False] * 5


def test_a_stricter_score_moves_pairs_to_rejected_unchanged(align):
    records = made_up(10)
    loose = align(side(records, "complex"), side(records, "simple")).read()
    strict = align(side(records, "complex"), side(records, "simple"), min_score=0.9)
    assert 0 < strict.rows < len(loose)
    assert strict.read().equals(loose.filter(pl.col("score") >= 0.9))
    near = strict.rejected().filter(reason="low_score")
    assert set(loose.filter(pl.col("score") < 0.9).select("id", "score").rows()) <= set(
        near.select("id", "score").rows()
    )


SENTENCE = st.sampled_from([*BEES[0], *BEES[1], "…", "7", "ข้าว", "a " * 300])
DOCUMENTS = st.dictionaries(st.sampled_from("ABC"), st.lists(SENTENCE, min_size=1, max_size=8))


@settings(max_examples=20)
@given(DOCUMENTS, DOCUMENTS)
def test_every_sentence_is_in_at_most_one_pair_and_accounted_for(align, complex_, simple):
    pairs = align(complex_, simple)
    rows = pl.concat([pairs.read(), pairs.rejected()], how="diagonal_relaxed")
    accounts = pairs.manifest.lineage[-1].accounts
    for name, documents, account in zip(
        ("complex", "simple"), (complex_, simple), accounts, strict=True
    ):
        used = rows.select(f"{name}_doc", f"{name}_positions").explode(f"{name}_positions")
        assert not used.is_duplicated().any()
        assert account.read == sum(map(len, documents.values()))
        assert account.kept == pairs.read()[f"{name}_positions"].list.len().sum()
        for title, places, text in rows.select(f"{name}_doc", f"{name}_positions", name).rows():
            assert text == " ".join(documents[title][place] for place in places)


def test_rows_do_not_depend_on_workers_or_on_how_documents_are_bundled(align, monkeypatch):
    records = made_up(24)
    sides = side(records, "complex"), side(records[::-1], "simple")
    whole = align(*sides).read()
    monkeypatch.setattr(bundles, "_BUNDLE_SENTENCES", 60)
    sharded = {"shard_rows": 120}, {}
    one, two = (align(*sides, f"by-{n}", sharded, workers=n).read() for n in (1, 2))
    assert one.equals(two)
    assert one.drop("score").equals(whole.drop("score"))


def test_documents_past_the_limit_are_refused(align, monkeypatch):
    monkeypatch.setattr(bundles, "_MOST_SENTENCES", 6)
    with pytest.raises(ForgeError, match=r"'Light' has 7 sentences.*chapters"):
        lighthouse(align)


def test_an_encoder_that_knows_the_language_rescores_only_links_in_doubt(align):
    sides = [{"Light": LIGHTHOUSE[n], "Bee": BEES[n]} for n in (0, 1)]
    plain, informed = align(*sides).read(), align(*sides, "informed", encoder=MINILM)
    assert "100% of its full weight" in informed.summary
    both = plain.join(informed.read(), "id").filter(
        pl.col("simple_positions").list.len() == 1, pl.col("complex_positions").list.len() == 1
    )
    moved = both.filter(pl.col("score") != pl.col("score_right"))
    assert 0 < len(moved) < len(both)
    assert moved["score"].max() < 0.95


def test_an_encoder_that_does_not_know_the_language_changes_nothing(align):
    records = made_up(6, letters="කගචජටඩතදනපබමයරලවසහ")
    sides = side(records, "complex"), side(records, "simple")
    informed = align(*sides, "informed", encoder=MINILM)
    assert "seems not to know this language" in informed.summary
    assert informed.rows > 20
    assert informed.read().equals(align(*sides).read())


def test_the_command_needs_no_model_without_an_encoder(forge, sentences, tmp_path, monkeypatch):
    monkeypatch.setenv("FORGE_CACHE", str(tmp_path / "cache"))
    sides = sentences({"Light": LIGHTHOUSE[0]}, "hard"), sentences({"Light": LIGHTHOUSE[1]}, "easy")
    done = forge("align", *sides, "--encoder", "none", "-o", "pairs", "--json")
    assert json.loads(done.stdout)["details"]["documents_paired_by"] == {"title": 1}
    assert not (tmp_path / "cache").exists()


def test_options_that_do_not_apply_are_refused(align, sentences, pairs, tmp_path):
    with pytest.raises(ForgeError, match="--model is for paired documents"):
        lighthouse(align, pair_by="none", model=tmp_path / "hard")
    with pytest.raises(ForgeError, match="not an aligner"):
        lighthouse(align, model=tmp_path / "hard")
    with pytest.raises(ForgeError, match="holds pairs"):
        corpusforge.align(
            pairs([("A.", "B.")], "made"),
            sentences(["A."]),
            encoder="none",
            output=tmp_path / "out",
        )


@pytest.mark.parametrize(
    ("name", "least"), [("irekialf", 0.88), ("onestop", 0.97), ("plaba", 0.975)]
)
def test_quality_on_sets_that_were_not_fitted_on(shared, align, name, least):
    gold = shared / "alignment" / f"{name}.jsonl"
    records = [json.loads(line) for line in gold.read_text("utf-8").splitlines()]
    figures = corpusforge.evaluate(
        align(side(records, "complex"), side(records, "simple")), gold=gold
    )
    assert figures["link_f1"] >= least
    assert figures["confident_precision"] >= 0.9
    assert figures["confident_recall"] >= 0.5
