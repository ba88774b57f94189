"""One cast for every test: a team's owner, admin and two members, and the owner of another team."""

import json
from functools import cached_property

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.actions.connections import issue_token
from accounts.actions.provisioning import provision_member
from accounts.actors import Actor
from brain.embeddings import indexing
from brain.embeddings.model import current_embedder
from brain.transfer.importing import run_imports


class Api:
    def __init__(self, token=None):
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def call(self, method, path, body=None, **options):
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1{path}", data, "application/json", **options)

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def propose(self, text, **fields):
        return self.post("/proposals", text=text, **fields)

    def add(self, text, **fields):
        response = self.post("/facts", text=text, **fields)
        assert response.status_code == 201, response.content
        return response.json()

    def add_all(self, texts, **fields):
        return self.post("/facts/bulk", facts=[{"text": text, **fields} for text in texts]).json()["results"]

    def approve(self, id, version=1, **edits):
        return self.post(f"/proposals/{id}/approve", version=version, **edits)

    def dismiss(self, id, version=1, **fields):
        return self.post(f"/proposals/{id}/dismiss", version=version, **fields)

    def edit(self, fact, **edits):
        return self.call("PATCH", f"/facts/{fact['id']}", {"version": fact["version"], **edits})

    def forget(self, fact):
        return self.call("DELETE", f"/facts/{fact['id']}")

    def patch(self, path, **body):
        return self.call("PATCH", path, body)

    def fact(self, fact):
        """As it is listed, which is not a fetch."""
        return next(row for row in self.get("/facts", limit=1000).json()["results"] if row["id"] == fact["id"])

    def rate(self, fact, rating, **fields):
        return self.post(f"/facts/{fact['id']}/ratings", rating=rating, **fields)

    def upload(self, content, name="facts.csv", **fields):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return self.client.post("/api/v1/imports", {"file": file, **fields})

    def imported(self, *file, **fields):
        """The report, once the worker has had its turn."""
        response = self.upload(*file, **fields)
        assert response.status_code == 202, response.content
        run_imports(seconds=60)
        return self.get(f"/imports/{response.json()['id']}").json()

    def lines(self, **query):
        return [line[2:] for line in self.prompt(**query)["text"].splitlines() if line.startswith("- ")]

    def prompt(self, **query):
        return self.get("/prompt", **query).json()

    def search(self, q, **query):
        return self.texts("/search", q=q, **query)

    def texts(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200, response.content
        return [row["text"] for row in response.json()["results"]]


class Someone:
    def __init__(self, name, role, team="oak-lab"):
        self.membership = provision_member(team_slug=team, email=f"{name}@{team}.example".replace("_", "."), role=role)
        self.person, self.team = self.membership.person, self.membership.team
        self.actor = Actor.in_person(self.membership)

    def token(self, scope, agent="API"):
        return Api(issue_token(self.actor, agent_name=agent, scope=scope))

    @cached_property
    def api(self):
        return self.token("propose" if self.membership.role == "member" else "admin")

    @cached_property
    def own_api(self):
        """With all the rights that the person has."""
        return self.token("admin")

    def rate_on_page(self, fact, rating, **fields):
        body = {"rating": rating, "version": fact["version"], **fields}
        return self.browser.post(f"/memory/facts/{fact['id']}/ratings", body)

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.person)
        return client


class Cast:
    def __init__(self):
        self.owner = Someone("owner", "owner")
        self.admin = Someone("admin", "admin")
        self.member = Someone("member", "member")
        self.colleague = Someone("colleague", "member")
        self.outsider = Someone("outsider", "owner", team="elm-lab")

    def group(self, name, *people, reviewers=()):
        addresses = {"people": people, "reviewers": reviewers}
        body = {field: [someone.person.email for someone in those] for field, those in addresses.items()}
        response = self.admin.api.post("/spaces", name=name, **body)
        assert response.status_code == 201, response.content
        return response.json()["id"]

    def waiting(self, text, **fields):
        """The id of a new proposal by the member."""
        response = self.member.api.propose(text, **fields)
        assert response.status_code == 201, response.content
        return response.json()["id"]


def index(embedder=None):
    """What the worker would do."""
    embedder = embedder or current_embedder()
    indexing.adopt_model(embedder.name)
    indexing.compute_vectors(embedder, seconds=60)
