import argparse
import gc
import socket
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandParser
from django.urls import get_resolver

from brain.embeddings.model import current_embedder
from commonbrain.management.base import ProductCommand, add_address_arguments, listen


class Command(ProductCommand):
    help = "Runs one web server process."

    def add_arguments(self, parser: CommandParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--socket", type=int, help=argparse.SUPPRESS)  # the one that `serve` listens on

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = socket.socket(fileno=options["socket"]) if options["socket"] else listen(host, port)
        # Loaded now, so that the first request is as quick as the rest.
        get_resolver().check()
        current_embedder()
        config = uvicorn.Config(
            "commonbrain.asgi:application",
            log_config=None,
            access_log=False,  # addresses hold queries and invitation keys
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
            ws="none",
            lifespan="on",
        )
        config.load()
        gc.freeze()  # what is loaded by now stays, so a full collection need not pause a request to walk it
        uvicorn.Server(config).run([listener])
