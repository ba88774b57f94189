"""Stand-ins for outside servers, all on loopback."""

import json
import socket
import ssl
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer

import trustme
import urllib3.util.connection

A_PUBLIC_ADDRESS = "100.0.0.1"  # only ever compared: the stub connects to loopback whatever it is given


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(
            (self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        )
        self.send_response(self.server.status)
        for name, value in {"Content-Type": "application/json", "Location": "/elsewhere", "Retry-After": "120"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.document).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass


@contextmanager
def stand_in_host(name, monkeypatch, folder):
    """A stubbed resolver, and an HTTPS server that gets every connection."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "ca.pem"))
    with HTTPServer(("127.0.0.1", 0), Handler) as host:
        host.socket = context.wrap_socket(host.socket, server_side=True)
        host.status, host.document, host.resolves_to, host.dialled, host.requests = 200, {}, [A_PUBLIC_ADDRESS], [], []

        def dial(address, *args, **kwargs):
            host.dialled.append(address[0])
            connection = socket.socket()
            connection.connect(host.server_address)
            return connection

        monkeypatch.setattr(
            socket, "getaddrinfo", lambda *a, **k: [(0, 0, 0, "", (ip, 443)) for ip in host.resolves_to]
        )
        monkeypatch.setattr(urllib3.util.connection, "create_connection", dial)
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield host
        host.shutdown()


class Inbox(list):
    """A handler for aiosmtpd."""

    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
