import subprocess
import time

import hypothesis
import pytest
import time_machine
from django.conf import settings as django_settings
from django.core.cache import cache

from brain.actions import notebook
from brain.embeddings import model, remote, reviewing
from brain.embeddings.files import fetch_files
from brain.embeddings.local import LocalEmbedder
from brain.embeddings.onnx import ModelSlot
from commonbrain.embedded.services import start_services
from commonbrain.embedded.supervisor import Supervisor
from tests.support.cast import Cast
from tests.support.chat_model import ChatModel
from tests.support.model_server import ModelServer
from tests.support.server import Server

pytest_plugins = ["tests.support.browser", "tests.support.scratch"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The long files go first, so that no process is left with one when the others have finished."""
    long = ("tests/serving/", "tests/browser/", "tests/test_permissions", "tests/brain/test_state_machine")
    items.sort(key=lambda item: not item.nodeid.startswith(long))


@pytest.fixture(scope="session")
def embedding_model():
    assert fetch_files(django_settings.EMBEDDING_MODEL), "The tests need the embedding model, which can't be fetched."


@pytest.fixture(scope="session")
def django_db_modify_db_settings(embedding_model):
    """Starts Postgres and Redis before pytest-django makes its database. No worker runs: tests call `index()`."""
    with Supervisor(django_settings.DATA_DIR) as supervisor:
        start_services(supervisor)
        yield


@pytest.fixture(autouse=True)
def empty_notebook():
    notebook._given.clear()
    notebook._gaps.clear()


@pytest.fixture
def stopped_clock():
    """For counting queries, since a new minute or a worker's long silence each cost one."""
    with time_machine.travel(time.time(), tick=False):
        yield


@pytest.fixture
def chat_model(settings):
    with ChatModel() as running:
        settings.BACKGROUND_URL, settings.BACKGROUND_MODEL, settings.BACKGROUND_TIMEOUT = (
            f"{running.url}/v1",
            "stand-in",
            30,
        )
        yield running


@pytest.fixture
def cast(db):
    cache.clear()  # its table is no model's, so what a test with commits left there stays
    return Cast()


@pytest.fixture
def committed_cast(transactional_db):
    """For tests with threads, or with statements that can't run inside a transaction."""
    cache.clear()
    return Cast()


@pytest.fixture
def use_local_model(monkeypatch, settings):
    def use(name):
        settings.EMBEDDING_MODEL = str(name)
        monkeypatch.setattr(model, "_slot", ModelSlot("EMBEDDING_MODEL", LocalEmbedder))

    return use


@pytest.fixture
def no_model(use_local_model, tmp_path):
    use_local_model(tmp_path / "empty-folder")


@pytest.fixture(params=["ollama", "openai"])
def provider(request, settings, monkeypatch):
    """A stand-in for each kind of server, with the settings aimed at it. Nothing has called it yet."""
    with ModelServer(request.param) as stand_in:
        for name, value in stand_in.settings.items():
            setattr(settings, name, value)
        monkeypatch.setattr(reviewing, "_remembered", {})
        remote.forget_remote()
        yield stand_in


@pytest.fixture(scope="session")
def new_server(tmp_path_factory, embedding_model):
    """Makes servers with a copy of one migrated database, since migrating is half of a first start."""
    original = Server(tmp_path_factory.mktemp("original"))
    original.run("prepare").check_returncode()

    def make(folder, **environment):
        server = Server(folder, **environment)
        server.data.mkdir()
        subprocess.run(["cp", "-a", original.data / "postgres", server.data], check=True)  # shutil loses the owner
        return server

    return make


@pytest.fixture(scope="session")
def server(tmp_path_factory, new_server):
    """`serve` itself, with two web processes, shared by the end-to-end tests. Each makes its own team."""
    with new_server(tmp_path_factory.mktemp("server"), COMMONBRAIN_WEB_PROCESSES="2") as running:
        yield running
