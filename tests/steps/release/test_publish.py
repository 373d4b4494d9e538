"""`forge publish`, against a stand-in."""

import shutil
import threading

import pytest

import corpusforge
from corpusforge import ForgeError
from tests.steps.release.corpora import LICENSED, release_of, rows
from tests.steps.release.stand_in_hub import Hub, Repo


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    with Hub() as server:
        monkeypatch.setenv("HF_TOKEN", "made-up")
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def files_of(release):
    names = [*release.manifest.files, "manifest.json"]
    return {".gitattributes": b""} | {name: (release.path / name).read_bytes() for name in names}


def test_a_version_is_private_tagged_final_and_replaced_whole_by_the_next(hub, released, tmp_path):
    assert corpusforge.publish(released)["private"]
    repo = hub.repos["team/made-up"]
    assert repo.private and repo.files == repo.tags["1.0.0"] == files_of(released)
    assert not corpusforge.publish(released)["uploaded"]
    with pytest.raises(ForgeError, match="another release tagged"):
        corpusforge.publish(release_of(tmp_path / "other", rows(3)))

    second = release_of(tmp_path, rows(3), "2.0.0", LICENSED, previous=released.path)
    corpusforge.publish(second, public=True)
    assert not repo.private and repo.files == files_of(second)
    assert repo.tags["1.0.0"] == files_of(released)


def test_an_unknown_licence_never_becomes_public(hub, released, tmp_path):
    unknown = release_of(tmp_path, rows(3), "0.9.0")
    with pytest.raises(ForgeError, match="--public was given"):
        corpusforge.publish(unknown, public=True)
    hub.repos["team/open"] = Repo(private=False)
    with pytest.raises(ForgeError, match="team/open is already public"):
        corpusforge.publish(unknown, repo="team/open")
    assert hub.repos == {"team/open": Repo(private=False)}

    corpusforge.publish(unknown)
    with pytest.raises(ForgeError, match=r"would also open 0\.9\.0"):
        corpusforge.publish(released, public=True)
    assert hub.repos["team/made-up"].private


def test_nothing_is_sent_of_a_restricted_or_altered_release(hub, released, tmp_path):
    restricted = release_of(tmp_path, rows(3), columns={"redistributable": False})
    with pytest.raises(ForgeError, match="3 rows that may not be redistributed"):
        corpusforge.publish(restricted)
    altered = shutil.copytree(released.path, tmp_path / "altered")
    (altered / "report.html").unlink()
    with pytest.raises(ForgeError, match=r"report\.html is missing"):
        corpusforge.publish(altered)
    assert hub.requests == []


def test_a_refusal_by_the_hub_is_explained(hub, released):
    hub.refusing = True
    with pytest.raises(ForgeError, match=r"No rights.*hf auth login"):
        corpusforge.publish(released, repo="team/made-up")
