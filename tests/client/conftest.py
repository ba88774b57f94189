import json
import threading
from contextlib import contextmanager, suppress
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from commonbrain_client import Client

from tests.client.laptop import Laptop
from tests.support.server import new_team


class Team:
    def __init__(self, server):
        self.server, self.slug = server, new_team()

    @cached_property
    def admin(self):
        return Client(self.server.url, self.server.token(self.slug))

    @cached_property
    def member(self):
        return Client(self.server.url, self.server.token(self.slug, role="member", scope="propose"))

    @cached_property
    def own(self):
        """The member again, with the scope that lets a person decide about their own space."""
        return Client(self.server.url, self.server.token(self.slug, role="member", agent="Own"))

    @cached_property
    def rest(self):
        return self.server.api(self.admin.token)

    @property
    def members_agent(self):
        spaces = self.server.api(self.member.token).get("/spaces").json()["results"]
        return next(space["id"] for space in spaces if space["kind"] == "agent")

    @contextmanager
    def recalling(self, space="team", **settings):
        self.rest.patch(f"/spaces/{space}/recall", json=settings).raise_for_status()
        try:
            yield
        finally:
            self.rest.patch(f"/spaces/{space}/recall", json=dict.fromkeys(settings)).raise_for_status()

    def known(self, **filters):
        return {fact["text"] for fact in self.admin.facts(**filters)}

    def waiting(self):
        return {proposal["text"] for proposal in self.admin.proposals()}


@pytest.fixture(scope="module")
def shared_team(server):
    return Team(server)


@pytest.fixture
def team(shared_team):
    """Emptied, not made anew. Forgotten wording stays taken."""
    for proposal in list(shared_team.admin.proposals()):
        shared_team.admin.dismiss(proposal["id"], version=proposal["version"])
    for fact in list(shared_team.admin.facts()):
        shared_team.admin.forget(fact["id"])
    return shared_team


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path / "home")


@pytest.fixture
def as_member(laptop, team):
    return laptop.use(team.member.url, team.member.token)


@pytest.fixture
def as_admin(laptop, team):
    return laptop.use(team.admin.url, team.admin.token)


@pytest.fixture
def stand_in():
    """For what the real server can't be made to do. `answer(path, body)` gives (status, JSON, headers)."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status, body, headers = answer(self.path, self.rfile.read(int(self.headers["Content-Length"] or 0)))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                with suppress(ConnectionError):  # a hook may have given up
                    self.end_headers()
                    self.wfile.write(json.dumps(body).encode())

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
