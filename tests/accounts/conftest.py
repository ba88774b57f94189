import pytest

from commonbrain.signin_settings import Oidc
from tests.support.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider


@pytest.fixture
def idp(settings, db):
    with IdentityProvider() as running:
        settings.OIDC = Oidc(running.url, CLIENT_ID, CLIENT_SECRET, "Oak ID", {"oak.example": "oak-lab"}, False)
        yield running


@pytest.fixture
def require_sso(idp, settings):
    def require():
        settings.OIDC = settings.OIDC._replace(is_required=True)

    return require
