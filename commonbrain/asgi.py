"""Sends /mcp to the connector and everything else to Django."""

import os
from typing import Any

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonbrain.settings")
handler = get_wsgi_application()

from brain.connector.app import Connector  # noqa: E402  (these need Django set up)
from commonbrain.bridge import Bridge  # noqa: E402
from commonbrain.notes import writing_notes  # noqa: E402
from commonbrain.operating.requests import observed  # noqa: E402

connector = Connector()
django, mcp = observed(Bridge(handler)), observed(connector, route="/mcp")


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "lifespan":
        await receive()
        async with connector.sessions.run(), writing_notes():
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})
    else:
        # Both spellings, since clients don't follow a redirect for a POST.
        await (mcp if scope["path"] in ("/mcp", "/mcp/") else django)(scope, receive, send)
