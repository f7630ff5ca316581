import hashlib
import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from companion.config.extras import needing
from companion.devices.downloads import Download
from companion.problems import BadInput, CouldNotRun


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.devices.downloads.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache" / "models"


@pytest.fixture
def published(tmp_path, monkeypatch):
    """Describes a file of a folder that is served on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = tmp_path / "site"
    (site / "model").mkdir(parents=True)
    (site / "model" / "weights").write_text("123")
    shutil.make_archive(site / "model", "zip", site, "model")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def describe(name, **more):
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            checksum = hashlib.sha256((site / name).read_bytes()).hexdigest()
            return Download("vision", "mesh", name.split("/")[-1], url, checksum)._replace(**more)

        yield describe
        server.shutdown()


@pytest.mark.full
def test_a_fetched_file_is_found_and_a_damaged_one_is_fetched_again(published):
    download = published("model/weights")
    download.fetch().write_text("damaged")
    download.fetch()
    assert download.find().read_text() == "123"


@pytest.mark.full
def test_an_archive_is_found_as_its_folder(published):
    download = published("model.zip", folder="model")
    assert download.fetch() == download.fetch() == download.find()
    assert (download.find() / "weights").read_text() == "123"


@pytest.mark.full
def test_a_file_with_the_wrong_checksum_is_not_kept(published, cache):
    with pytest.raises(CouldNotRun, match=r'(?s)SHA256.*name your copy as "mesh"'):
        published("model/weights", sha256="0" * 64).fetch()
    assert list(cache.iterdir()) == []


def test_a_model_that_was_never_fetched_says_how_to_get_it(published):
    with pytest.raises(BadInput, match="companion fetch vision"):
        published("model/weights").find()


def test_a_misspelt_extra_gets_a_suggestion(cli):
    assert 'Did you mean "vision"?' in cli("fetch", "vison", status=2).stderr


def test_a_missing_library_names_its_extra():
    with pytest.raises(BadInput, match=r"pip install 'robot-companion\[vision\]'"), needing("vision"):
        import a_library_that_is_not_installed  # noqa: F401
