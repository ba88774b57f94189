from typing import Any

from django.conf import settings
from django.urls import reverse

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def public_link(route: str, *args: Any) -> str:
    """An absolute address that comes from the operator's setting, never from a request's Host header."""
    return settings.PUBLIC_URL + reverse(route, args=args)
