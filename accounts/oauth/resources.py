"""The one resource that our tokens are for, under the names that it goes by."""

from urllib.parse import urlsplit

from django.conf import settings

from foundation.links import LOOPBACK_HOSTS


def own_origins() -> list[str]:
    """On a laptop, people write localhost for 127.0.0.1, and a client insists on the name that it was given."""
    public = urlsplit(settings.PUBLIC_URL)
    if public.hostname not in LOOPBACK_HOSTS:
        return [settings.PUBLIC_URL]
    port = f":{public.port}" if public.port else ""
    return [settings.PUBLIC_URL, *(f"{public.scheme}://{host}{port}" for host in ("localhost", "127.0.0.1", "[::1]"))]


def origin_at(host: str) -> str:
    return next((origin for origin in own_origins() if origin.endswith(f"//{host}")), settings.PUBLIC_URL)


def resource_at(host: str) -> str:
    return f"{origin_at(host)}/mcp"


def is_ours(resource: str) -> bool:
    return resource.lower().rstrip("/").removesuffix("/mcp") in own_origins()
