import pytest

from tests.steps.release.corpora import LICENSED, release_of, rows

ATTACK = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> | [a](b)"
PASHTO = {"complex": "UNESCO دا ښار ډېر لرغونی او ستر بولي.", "simple": "دا ښار زوړ دی."}


@pytest.fixture(scope="package")
def released(tmp_path_factory):
    """Two languages, an item with three references, and a title that tries to be HTML."""
    folder = tmp_path_factory.mktemp("released")
    pairs = [row | {"language": "en", "complex_title": ATTACK} for row in rows(60, per_document=2)]
    pairs += [pairs[0] | {"simple": "It is short."}] * 2 + [PASHTO | {"language": "ps"}]
    card = folder / "card.toml"
    card.write_text('authors = ["The Corpus Group"]\ndescription = "Made **up**."\n')
    return release_of(folder, pairs, columns=LICENSED, card=card)


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    cache = str(tmp_path / "hf")
    return lambda release, *config: datasets.load_dataset(
        str(release.path), *config, cache_dir=cache
    )
