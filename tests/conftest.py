import hypothesis
import pytest
from django.conf import settings as django_settings

from brain.actions import notebook
from brain.embeddings import model
from brain.embeddings.files import fetch_files
from brain.embeddings.onnx import ModelSlot
from commonbrain.embedded.services import start_services
from commonbrain.embedded.supervisor import Supervisor
from tests.support.cast import Cast
from tests.support.server import Server

pytest_plugins = ["tests.support.browser"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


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
def cast(db):
    return Cast()


@pytest.fixture
def committed_cast(transactional_db):
    """For tests with threads, or with statements that can't run inside a transaction."""
    return Cast()


@pytest.fixture
def no_model(monkeypatch, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path / "empty-folder")
    monkeypatch.setattr(model, "_slot", ModelSlot("EMBEDDING_MODEL", model.Embedder))


@pytest.fixture(scope="session")
def server(tmp_path_factory, embedding_model):
    """`serve` itself, with two web processes, shared by the end-to-end tests. Each makes its own team."""
    with Server(tmp_path_factory.mktemp("server"), COMMONBRAIN_WEB_PROCESSES="2") as running:
        yield running
