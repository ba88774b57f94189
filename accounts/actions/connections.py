from uuid import UUID

from django.db.models import Value
from django.db.models.functions import Lower

from accounts import directory
from accounts.actors import Actor, team_transaction
from accounts.models import Connection, Scope
from accounts.models.people import NAME_LIMIT
from accounts.tokens import API_PREFIX, digest_of, new_secret
from foundation.refusals import Invalid, NotFound
from foundation.text.intake import accept_name


def issue_token(actor: Actor, *, agent_name: str, scope: str) -> str:
    """Returns the secret, which is kept nowhere. Its rights never exceed its holder's role at the time of use."""
    secret = new_secret(API_PREFIX)
    connect(actor, kind=Connection.Kind.TOKEN, agent_name=agent_name, scope=scope, secret=secret)
    return secret


def connect(actor: Actor, *, kind: Connection.Kind, agent_name: str, scope: str, secret: str) -> None:
    """A name that the team has not seen makes a new agent."""
    actor.require_scope(Scope.ADMIN)
    if scope not in Scope.values:
        raise Invalid("scope", f"Choose one of: {', '.join(Scope.values)}.")
    name = accept_name("agent_name", agent_name, limit=NAME_LIMIT)
    with team_transaction(actor) as team:
        connection = Connection.objects.create(
            membership=directory.own_membership(actor),
            agent=team.agents.alias(key=Lower("name")).filter(key=Lower(Value(name))).first()
            or team.agents.create(name=name),
            kind=kind,
            scope=scope,
            digest=digest_of(secret),
            last_characters=secret[-4:] if kind == Connection.Kind.TOKEN else "",
        )
        actor.event("connection.made", connection.id, kind=kind, scope=scope, agent=str(connection.agent_id)).save()


def disconnect(actor: Actor, connection_id: UUID) -> Connection:
    actor.require_scope(Scope.ADMIN)
    with team_transaction(actor):
        connection = directory.connections(actor).filter(id=connection_id).first()
        if connection is None:
            raise NotFound("connection")
        actor.event("connection.ended", connection_id, agent=str(connection.agent_id)).save()
        connection.delete()
    return connection
